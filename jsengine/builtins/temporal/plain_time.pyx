"""https://tc39.es/proposal-temporal/#sec-temporal-plaintime-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport require_new
from jsengine.builtins.temporal.calendar_years cimport ISO_CALENDAR
from jsengine.builtins.temporal.duration_records cimport InternalDuration, read_addend
from jsengine.builtins.temporal.fields cimport CalendarFields, time_from_clock_fields
from jsengine.builtins.temporal.objects cimport finish_construction, new_plain, with_epoch_time
from jsengine.builtins.temporal.prototypes cimport (
    define_temporal_class, direction_of, read_clock_arguments, this_temporal,
)
from jsengine.builtins.temporal.units cimport (
    DAY_UNIT, TemporalRounding, WallTime, join_wall_time, round_to_increment, split_wall_time, unit_length,
)
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport KIND_PLAIN_TIME, TemporalObject
from jsengine.objects.isolate cimport Arguments, Isolate, argument


cdef WallTime round_wall_time(TemporalObject* source, TemporalRounding* rounding) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-roundtime
    # Which multiples are even is counted from the start of the next larger unit.
    cdef int64_t rest = source.time % unit_length(max(rounding.smallest - 1, <int>DAY_UNIT))
    cdef int64_t rounded = <int64_t>round_to_increment(rest, rounding.smallest, rounding.increment, rounding.mode)
    return split_wall_time(join_wall_time(source.days, source.time - rest + rounded))


cdef Value construct_plain_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaintime
    cdef CalendarFields fields
    require_new(vm, args)
    read_clock_arguments(vm, args, 0, &fields)
    cdef WallTime wall = WallTime(0, time_from_clock_fields(vm, &fields, True))
    return finish_construction(vm, args, new_plain(vm, KIND_PLAIN_TIME, wall, ISO_CALENDAR))


cdef Value add_to_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-adddurationtotime
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef InternalDuration duration
    read_addend(vm, argument(args, 0), direction_of(args), &duration)
    return <Value>with_epoch_time(vm, source, duration.time + source.time)


cdef void install_plain_time(Isolate* vm) noexcept nogil:
    define_temporal_class(vm, KIND_PLAIN_TIME, construct_plain_time, 0, add_to_time)
