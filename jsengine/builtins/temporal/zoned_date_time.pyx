"""https://tc39.es/proposal-temporal/#sec-temporal-zoneddatetime-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from libc.stdint cimport int64_t

from jsengine.base.gregorian cimport floor_divide
from jsengine.builtins.define cimport require_new
from jsengine.builtins.intl.environment cimport next_zone_transition, previous_zone_transition
from jsengine.builtins.temporal.arguments cimport (
    read_choice, read_rejects_overflow, require_options_or_string, require_string, to_epoch_nanoseconds,
)
from jsengine.builtins.temporal.conversions cimport calendar_from_name
from jsengine.builtins.temporal.duration_records cimport InternalDuration, read_addend
from jsengine.builtins.temporal.objects cimport (
    epoch_milliseconds_of, epoch_time_of, finish_construction, new_zoned, with_epoch_time,
)
from jsengine.builtins.temporal.parsing cimport EXACT_OFFSET
from jsengine.builtins.temporal.plain_time cimport round_wall_time
from jsengine.builtins.temporal.prototypes cimport (
    TemporalClass, define_conversion, define_temporal_class, define_temporal_method, direction_of, this_temporal,
    time_or_midnight,
)
from jsengine.builtins.temporal.time_zones cimport (
    CHOOSE_COMPATIBLE, PREFER_OFFSET, add_to_zoned, epoch_time_for, interpret_offset, start_of_day, to_time_zone,
    zone_from_identifier,
)
from jsengine.builtins.temporal.units cimport (
    DAY_UNIT, NANOSECOND_UNIT, NO_TIME, NS_PER_SECOND, Nanoseconds, TemporalRounding, WallTime, is_valid_epoch_time,
    rounds_away,
)
from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport (
    KIND_INSTANT, KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_TIME, KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport NULL_VALUE, UNDEFINED
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_direction
from jsengine.objects.string cimport text_of

cdef const char** DIRECTIONS = ["next", "previous", NULL]


cdef Value construct_zoned_date_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.zoneddatetime
    require_new(vm, args)
    cdef Nanoseconds time = to_epoch_nanoseconds(vm, argument(args, 0))
    cdef String* name = require_string(vm, argument(args, 1), "time zone")
    cdef TimeZone* zone = zone_from_identifier(vm, text_of(name), <Value>name)
    return finish_construction(vm, args, new_zoned(vm, time, zone, calendar_from_name(vm, argument(args, 2))))


cdef Value add_to_zoned_date_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-adddurationtozoneddatetime
    cdef TemporalObject* start = this_temporal(vm, args)
    cdef InternalDuration duration
    read_addend(vm, argument(args, 0), direction_of(args), &duration)
    cdef Nanoseconds time = add_to_zoned(vm, start, duration, read_rejects_overflow(vm, argument(args, 1)))
    return <Value>new_zoned(vm, time, start.zone, start.calendar)


cdef Nanoseconds round_zoned(Isolate* vm, TemporalObject* source, TemporalRounding* rounding) except NO_TIME nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.zoneddatetime.prototype.round
    cdef Nanoseconds time = epoch_time_of(source), start, end
    if rounding.smallest == NANOSECOND_UNIT and rounding.increment == 1:
        return time
    if rounding.smallest != DAY_UNIT:
        return interpret_offset(
            vm, source.zone, round_wall_time(source, rounding), EXACT_OFFSET, source.offset * NS_PER_SECOND,
            PREFER_OFFSET, CHOOSE_COMPATIBLE,
        )
    start = start_of_day(vm, source.zone, source.days)
    end = start_of_day(vm, source.zone, source.days + 1)
    # Where clocks went back across midnight, some of a day comes after the next has started.
    if time >= end:
        time = end - 1
    return end if rounds_away(rounding.mode, False, time - start, end - start, False) else start


cdef TemporalObject* zoned_on_day(Isolate* vm, TemporalObject* date, TimeZone* zone, Value time) except NULL nogil:
    if time == UNDEFINED:
        return new_zoned(vm, start_of_day(vm, zone, date.days), zone, date.calendar)
    cdef WallTime wall = WallTime(date.days, time_or_midnight(vm, time))
    return new_zoned(vm, epoch_time_for(vm, zone, wall, CHOOSE_COMPATIBLE), zone, date.calendar)


cdef Value zoned_with_plain_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.zoneddatetime.prototype.withplaintime
    cdef TemporalObject* source = this_temporal(vm, args)
    return <Value>zoned_on_day(vm, source, source.zone, argument(args, 0))


cdef Value zoned_start_of_day(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.zoneddatetime.prototype.startofday
    cdef TemporalObject* source = this_temporal(vm, args)
    return <Value>zoned_on_day(vm, source, source.zone, UNDEFINED)


cdef Value in_time_zone(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.zoneddatetime.prototype.withtimezone
    cdef TemporalObject* source = this_temporal(vm, args)
    return <Value>new_zoned(vm, epoch_time_of(source), to_time_zone(vm, argument(args, 0)), source.calendar)


cdef Value get_time_zone_transition(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.zoneddatetime.prototype.gettimezonetransition
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef int64_t second = floor_divide(epoch_milliseconds_of(source), 1000)
    cdef bint exists
    if read_choice(vm, require_options_or_string(vm, argument(args, 0)), NAME_direction, DIRECTIONS, -1):
        exists = previous_zone_transition(vm, source.zone, second + (source.time % NS_PER_SECOND != 0), &second)
    else:
        exists = next_zone_transition(vm, source.zone, second, &second)
    cdef Nanoseconds time = <Nanoseconds>second * NS_PER_SECOND
    return <Value>with_epoch_time(vm, source, time) if exists and is_valid_epoch_time(time) else NULL_VALUE


cdef void install_zoned_date_time(Isolate* vm) noexcept nogil:
    cdef TemporalClass owner = define_temporal_class(
        vm, KIND_ZONED_DATE_TIME, construct_zoned_date_time, 2, add_to_zoned_date_time
    )
    define_temporal_method(vm, &owner, "withPlainTime", zoned_with_plain_time, 0)
    define_temporal_method(vm, &owner, "withTimeZone", in_time_zone, 1)
    define_temporal_method(vm, &owner, "startOfDay", zoned_start_of_day, 0)
    define_temporal_method(vm, &owner, "getTimeZoneTransition", get_time_zone_transition, 1)
    define_conversion(vm, &owner, "toInstant", KIND_INSTANT, 0)
    define_conversion(vm, &owner, "toPlainDate", KIND_PLAIN_DATE, 0)
    define_conversion(vm, &owner, "toPlainTime", KIND_PLAIN_TIME, 0)
    define_conversion(vm, &owner, "toPlainDateTime", KIND_PLAIN_DATE_TIME, 0)
