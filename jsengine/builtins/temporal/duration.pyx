"""https://tc39.es/proposal-temporal/#sec-temporal-duration-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from libc.string cimport memcmp, memcpy

from jsengine.builtins.define cimport define_accessor, define_method, require_new
from jsengine.builtins.temporal.arguments cimport (
    check_rounding, check_unit, read_rounding, read_unit, require_options, require_options_or_string,
)
from jsengine.builtins.temporal.calendars cimport DateDuration, calendar_date_add
from jsengine.builtins.temporal.conversions cimport read_relative_to
from jsengine.builtins.temporal.differences cimport largest_fixed_unit, rounded_difference, total_difference
from jsengine.builtins.temporal.duration_records cimport (
    InternalDuration, check_duration_time, duration_fields, duration_from_internal, duration_of_time, internal_duration,
    largest_unit_of, new_duration, read_duration_fields, sign_of_duration, time_with_days, to_duration_field,
    to_temporal_duration,
)
from jsengine.builtins.temporal.objects cimport epoch_time_of, finish_construction
from jsengine.builtins.temporal.plain_date_time cimport add_to_wall_time
from jsengine.builtins.temporal.prototypes cimport (
    TemporalClass, define_temporal_class, define_temporal_method, direction_of, own_variant, this_temporal,
)
from jsengine.builtins.temporal.time_zones cimport add_to_zoned
from jsengine.builtins.temporal.units cimport (
    ABSENT_UNIT, AUTO_UNIT, DAY_UNIT, NANOSECOND_UNIT, NO_TIME, Nanoseconds, TEMPORAL_UNIT_COUNT, TOWARDS_HALF_EXPAND,
    TemporalRounding, TemporalUnit, WallTime, YEAR_UNIT, exact_quotient, is_valid_wall_time, join_wall_time,
    round_to_increment, sign_of_time, unit_length,
)
from jsengine.heap.core_cells_gen cimport NativeFunction, Value
from jsengine.heap.temporal_cells_gen cimport DurationObject, KIND_DURATION, KIND_ZONED_DATE_TIME, TemporalObject
from jsengine.heap.value cimport UNDEFINED, from_bool, from_int, from_number, has_kind
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_largestUnit, NAME_smallestUnit, NAME_unit
from jsengine.runtime.errors cimport throw_range_error

cdef const char** FIELD_NAMES = [
    "years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds",
]


cdef inline DurationObject* this_duration(Isolate* vm, Arguments* args) except NULL nogil:
    return <DurationObject*>this_temporal(vm, args)


cdef Value construct_duration(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration
    cdef double[TEMPORAL_UNIT_COUNT] fields
    cdef TemporalUnit unit
    require_new(vm, args)
    for unit in range(TEMPORAL_UNIT_COUNT):
        fields[unit] = 0
        if argument(args, unit) != UNDEFINED:
            to_duration_field(vm, argument(args, unit), &fields[unit])
    return finish_construction(vm, args, new_duration(vm, fields))


cdef Value duration_from(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration.from
    cdef DurationObject* duration = to_temporal_duration(vm, argument(args, 0))
    return <Value>(new_duration(vm, duration_fields(duration)) if <Value>duration == argument(args, 0) else duration)


# Fields

cdef Value get_duration_field(Isolate* vm, Arguments* args) except NULL nogil:
    return from_number(duration_fields(this_duration(vm, args))[own_variant(args)])


cdef Value get_sign(Isolate* vm, Arguments* args) except NULL nogil:
    return from_int(sign_of_duration(internal_duration(this_duration(vm, args))))


cdef Value get_blank(Isolate* vm, Arguments* args) except NULL nogil:
    return from_bool(get_sign(vm, args) == from_int(0))


cdef Value duration_with(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.with
    cdef double[TEMPORAL_UNIT_COUNT] fields
    memcpy(fields, duration_fields(this_duration(vm, args)), sizeof(fields))
    read_duration_fields(vm, argument(args, 0), fields)
    return <Value>new_duration(vm, fields)


cdef Value multiply_fields(Isolate* vm, DurationObject* duration, int sign) except NULL nogil:
    cdef double[TEMPORAL_UNIT_COUNT] fields
    cdef TemporalUnit unit
    for unit in range(TEMPORAL_UNIT_COUNT):
        fields[unit] = duration_fields(duration)[unit] * sign
    return <Value>new_duration(vm, fields)


cdef Value duration_negated(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.negated
    return multiply_fields(vm, this_duration(vm, args), -1)


cdef Value duration_abs(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.abs
    cdef DurationObject* duration = this_duration(vm, args)
    return multiply_fields(vm, duration, sign_of_duration(internal_duration(duration)))


# Arithmetic

cdef int require_fixed_unit(Isolate* vm, TemporalUnit unit) except -1 nogil:
    if unit < DAY_UNIT:
        throw_range_error(vm, "The option relativeTo is required for %s, whose length varies", FIELD_NAMES[unit])
    return 0


cdef Value add_durations(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-adddurations
    cdef DurationObject* one = this_duration(vm, args)
    cdef DurationObject* two = to_temporal_duration(vm, argument(args, 0))
    cdef TemporalUnit largest = min(largest_unit_of(one), largest_unit_of(two))
    if largest < DAY_UNIT:
        throw_range_error(vm, "Durations with %s cannot be added; add each to a date", FIELD_NAMES[largest])
    cdef Nanoseconds time = time_with_days(internal_duration(two)) * direction_of(args)
    return <Value>duration_from_internal(vm, duration_of_time(time_with_days(internal_duration(one)) + time), largest)


cdef Nanoseconds length_from(Isolate* vm, Value relative, DurationObject* source) except NO_TIME nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-datedurationdays
    cdef TemporalObject* origin = <TemporalObject*>relative
    cdef InternalDuration duration = internal_duration(source)
    cdef DateDuration date = duration.date
    if largest_unit_of(source) < DAY_UNIT:
        if relative == UNDEFINED:
            require_fixed_unit(vm, largest_unit_of(source))
        date.days = 0
        duration.date.days += calendar_date_add(vm, origin.calendar, origin.days, date, False) - origin.days
    return check_duration_time(vm, time_with_days(duration))


cdef Value compare_durations(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration.compare
    cdef DurationObject* one = to_temporal_duration(vm, argument(args, 0))
    cdef DurationObject* two = to_temporal_duration(vm, argument(args, 1))
    cdef Value origin = read_relative_to(vm, require_options(vm, argument(args, 2)))
    if memcmp(duration_fields(one), duration_fields(two), TEMPORAL_UNIT_COUNT * sizeof(double)) == 0:
        return from_int(0)
    if has_kind(origin, KIND_ZONED_DATE_TIME) and min(largest_unit_of(one), largest_unit_of(two)) <= DAY_UNIT:
        return from_int(sign_of_time(end_after(vm, origin, one) - end_after(vm, origin, two)))
    return from_int(sign_of_time(length_from(vm, origin, one) - length_from(vm, origin, two)))


cdef Nanoseconds end_after(Isolate* vm, Value relative, DurationObject* duration) except NO_TIME nogil:
    cdef TemporalObject* origin = <TemporalObject*>relative
    cdef WallTime wall
    if origin.zone != NULL:
        return add_to_zoned(vm, origin, internal_duration(duration), False)
    add_to_wall_time(vm, origin, internal_duration(duration), False, &wall)
    cdef Nanoseconds end = join_wall_time(wall.days, wall.time)
    if end != epoch_time_of(origin) and not (is_valid_wall_time(end) and is_valid_wall_time(epoch_time_of(origin))):
        throw_range_error(vm, "The date and time are outside the range of Temporal")
    return end


cdef int settle_rounding(Isolate* vm, DurationObject* duration, TemporalRounding* rounding) except -1 nogil:
    check_unit(vm, rounding.smallest, NAME_smallestUnit, YEAR_UNIT, NANOSECOND_UNIT)
    if rounding.smallest == ABSENT_UNIT and rounding.largest == ABSENT_UNIT:
        throw_range_error(vm, "The option smallestUnit or largestUnit is required")
    rounding.smallest = min(rounding.smallest, <int>NANOSECOND_UNIT)
    if rounding.largest >= AUTO_UNIT:
        rounding.largest = min(largest_unit_of(duration), rounding.smallest)
    if rounding.increment > 1 and rounding.largest < rounding.smallest <= DAY_UNIT:
        throw_range_error(vm, "To round to several %s, make them the largestUnit", FIELD_NAMES[rounding.smallest])
    return check_rounding(vm, rounding)


cdef Value round_duration(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.round
    cdef DurationObject* duration = this_duration(vm, args)
    cdef Value options = require_options_or_string(vm, argument(args, 0))
    cdef TemporalRounding rounding
    rounding.largest = read_unit(vm, options, NAME_largestUnit, False)
    cdef Value relative = read_relative_to(vm, options)
    read_rounding(vm, options, TOWARDS_HALF_EXPAND, False, &rounding)
    settle_rounding(vm, duration, &rounding)
    cdef Nanoseconds time
    if relative == UNDEFINED:
        require_fixed_unit(vm, rounding.largest)
        time = length_from(vm, relative, duration)
        time = round_to_increment(time, rounding.smallest, rounding.increment, rounding.mode)
        return <Value>duration_from_internal(vm, duration_of_time(time), rounding.largest)
    cdef TemporalObject* origin = <TemporalObject*>relative
    cdef InternalDuration result = duration_of_time(0)
    time = end_after(vm, relative, duration)
    if origin.zone != NULL or time != epoch_time_of(origin):
        rounded_difference(vm, origin, time, &rounding, &result)
    return <Value>duration_from_internal(vm, result, largest_fixed_unit(origin, rounding.largest))


cdef Value total_of_duration(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.total
    cdef DurationObject* duration = this_duration(vm, args)
    cdef Value options = require_options_or_string(vm, argument(args, 0))
    cdef Value relative = read_relative_to(vm, options)
    cdef TemporalUnit unit = read_unit(vm, options, NAME_unit, True)
    check_unit(vm, unit, NAME_unit, YEAR_UNIT, NANOSECOND_UNIT)
    if relative == UNDEFINED:
        require_fixed_unit(vm, unit)
        return from_number(exact_quotient(length_from(vm, relative, duration), unit_length(unit)))
    cdef TemporalObject* origin = <TemporalObject*>relative
    cdef Nanoseconds end = end_after(vm, relative, duration)
    if origin.zone == NULL and end == epoch_time_of(origin):
        return from_int(0)
    return total_difference(vm, origin, end, unit)


cdef void install_duration(Isolate* vm) noexcept nogil:
    cdef TemporalClass owner = define_temporal_class(vm, KIND_DURATION, construct_duration, 0, add_durations)
    cdef NativeFunction* getter
    cdef TemporalUnit unit
    define_method(vm, owner.constructor, "from", duration_from, 1)
    define_method(vm, owner.constructor, "compare", compare_durations, 2)
    for unit in range(TEMPORAL_UNIT_COUNT):
        getter = define_accessor(vm, owner.prototype, FIELD_NAMES[unit], get_duration_field, NULL)
        getter.variant = owner.kind | unit << 8
    define_accessor(vm, owner.prototype, "sign", get_sign, NULL).variant = owner.kind
    define_accessor(vm, owner.prototype, "blank", get_blank, NULL).variant = owner.kind
    define_temporal_method(vm, &owner, "with", duration_with, 1)
    define_temporal_method(vm, &owner, "negated", duration_negated, 0)
    define_temporal_method(vm, &owner, "abs", duration_abs, 0)
    define_temporal_method(vm, &owner, "round", round_duration, 1)
    define_temporal_method(vm, &owner, "total", total_of_duration, 1)
