"""https://tc39.es/proposal-temporal/#sec-temporal-plaindatetime-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport require_new
from jsengine.builtins.temporal.arguments cimport read_disambiguation, read_rejects_overflow, to_truncated_integer
from jsengine.builtins.temporal.calendars cimport calendar_date_add
from jsengine.builtins.temporal.conversions cimport calendar_from_name
from jsengine.builtins.temporal.duration_records cimport InternalDuration, read_addend, time_with_days
from jsengine.builtins.temporal.fields cimport CalendarFields, time_from_clock_fields
from jsengine.builtins.temporal.objects cimport finish_construction, new_plain, new_zoned, wall_time_of
from jsengine.builtins.temporal.prototypes cimport (
    TemporalClass, day_from_iso_numbers, define_conversion, define_temporal_class, define_temporal_method, direction_of,
    read_clock_arguments, this_temporal, time_or_midnight,
)
from jsengine.builtins.temporal.time_zones cimport Disambiguation, epoch_time_for, to_time_zone
from jsengine.builtins.temporal.units cimport WallTime, split_wall_time
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_TIME, TemporalObject
from jsengine.objects.isolate cimport Arguments, Isolate, argument


cdef Value construct_plain_date_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime
    cdef CalendarFields fields
    require_new(vm, args)
    cdef int64_t year = to_truncated_integer(vm, argument(args, 0))
    cdef int64_t month = to_truncated_integer(vm, argument(args, 1))
    cdef int64_t day = to_truncated_integer(vm, argument(args, 2))
    read_clock_arguments(vm, args, 3, &fields)
    cdef int calendar = calendar_from_name(vm, argument(args, 9))
    cdef WallTime wall = WallTime(day_from_iso_numbers(vm, year, month, day), time_from_clock_fields(vm, &fields, True))
    return finish_construction(vm, args, new_plain(vm, KIND_PLAIN_DATE_TIME, wall, calendar))


cdef int add_to_wall_time(
    Isolate* vm, TemporalObject* start, InternalDuration duration, bint rejects, WallTime* wall
) except -1 nogil:
    wall[0] = split_wall_time(time_with_days(duration) + start.time)
    duration.date.days = wall.days
    wall.days = calendar_date_add(vm, start.calendar, start.days, duration.date, rejects)
    return 0


cdef Value add_to_date_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-adddurationtodatetime
    cdef TemporalObject* start = this_temporal(vm, args)
    cdef InternalDuration duration
    cdef WallTime wall
    read_addend(vm, argument(args, 0), direction_of(args), &duration)
    add_to_wall_time(vm, start, duration, read_rejects_overflow(vm, argument(args, 1)), &wall)
    return <Value>new_plain(vm, KIND_PLAIN_DATE_TIME, wall, start.calendar)


cdef Value at_plain_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.withplaintime
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef WallTime wall = WallTime(source.days, time_or_midnight(vm, argument(args, 0)))
    return <Value>new_plain(vm, KIND_PLAIN_DATE_TIME, wall, source.calendar)


cdef Value date_time_to_zoned(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.tozoneddatetime
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef TimeZone* zone = to_time_zone(vm, argument(args, 0))
    cdef Disambiguation choice = <Disambiguation>read_disambiguation(vm, argument(args, 1))
    return <Value>new_zoned(vm, epoch_time_for(vm, zone, wall_time_of(source), choice), zone, source.calendar)


cdef void install_plain_date_time(Isolate* vm) noexcept nogil:
    cdef TemporalClass owner = define_temporal_class(
        vm, KIND_PLAIN_DATE_TIME, construct_plain_date_time, 3, add_to_date_time
    )
    define_temporal_method(vm, &owner, "withPlainTime", at_plain_time, 0)
    define_temporal_method(vm, &owner, "toZonedDateTime", date_time_to_zoned, 1)
    define_conversion(vm, &owner, "toPlainDate", KIND_PLAIN_DATE, 0)
    define_conversion(vm, &owner, "toPlainTime", KIND_PLAIN_TIME, 0)
