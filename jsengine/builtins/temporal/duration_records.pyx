"""https://tc39.es/proposal-temporal/#sec-temporal-duration-abstract-ops"""

from libc.math cimport fabs, isfinite, trunc
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from jsengine.builtins.temporal.arguments cimport require_string
from jsengine.builtins.temporal.objects cimport allocate_temporal
from jsengine.builtins.temporal.parsing cimport parse_duration
from jsengine.builtins.temporal.units cimport (
    DAY_UNIT, HOUR_UNIT, MICROSECOND_UNIT, MILLISECOND_UNIT, MINUTE_UNIT, MONTH_UNIT, NANOSECOND_UNIT, NO_TIME,
    NS_PER_HOUR, NS_PER_MICROSECOND, NS_PER_MILLISECOND, NS_PER_MINUTE, NS_PER_SECOND, Nanoseconds, SECOND_UNIT,
    TEMPORAL_UNIT_COUNT, TemporalUnit, WEEK_UNIT, YEAR_UNIT, absolute_time, divide_time, exact_quotient, join_wall_time,
    time_from_double, unit_length,
)
from jsengine.heap.core_cells_gen cimport Key, Object, Value
from jsengine.heap.temporal_cells_gen cimport DurationObject, KIND_DURATION
from jsengine.heap.value cimport UNDEFINED, as_double, has_kind, is_int, is_object
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport (
    NAME_days, NAME_hours, NAME_microseconds, NAME_milliseconds, NAME_minutes, NAME_months, NAME_nanoseconds,
    NAME_seconds, NAME_weeks, NAME_years,
)
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_number
from jsengine.runtime.operations.properties cimport get_property

cdef const double MOST_CALENDAR_UNITS = 4294967295.0
# More nanoseconds than a duration can have, and few enough to be added exactly.
cdef const double TOO_MANY_NANOSECONDS = 1e25

# The units in the order of their names.
cdef int* READING_ORDER = [
    DAY_UNIT, HOUR_UNIT, MICROSECOND_UNIT, MILLISECOND_UNIT, MINUTE_UNIT, MONTH_UNIT, NANOSECOND_UNIT, SECOND_UNIT,
    WEEK_UNIT, YEAR_UNIT,
]


cdef TemporalUnit largest_unit_of(DurationObject* duration) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-defaulttemporallargestunit
    cdef TemporalUnit unit = YEAR_UNIT
    while unit < NANOSECOND_UNIT and duration_fields(duration)[unit] == 0:
        unit += 1
    return unit


cdef Value throw_long_duration(Isolate* vm) except NULL nogil:
    return throw_range_error(vm, "The duration is outside the range of Temporal")


cdef Nanoseconds check_duration_time(Isolate* vm, Nanoseconds time) except NO_TIME nogil:
    if absolute_time(time) >= <Nanoseconds>NS_PER_SECOND << 53:
        throw_long_duration(vm)
    return time


cdef DurationObject* new_duration(Isolate* vm, const double* fields) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-isvalidduration
    cdef DurationObject* duration = <DurationObject*>allocate_temporal(vm, KIND_DURATION)
    cdef Nanoseconds time = 0
    cdef double last = 0
    cdef TemporalUnit unit
    for unit in range(TEMPORAL_UNIT_COUNT):
        if fields[unit] == 0:
            continue
        if fields[unit] * last < 0:
            throw_range_error(vm, "The fields of a duration must all have the same sign")
        last = duration_fields(duration)[unit] = fields[unit]
        if fabs(last) > (MOST_CALENDAR_UNITS if unit < DAY_UNIT else TOO_MANY_NANOSECONDS / unit_length(unit)):
            throw_long_duration(vm)
        if unit > DAY_UNIT:
            time += time_from_double(last) * unit_length(unit)
    check_duration_time(vm, time + join_wall_time(<int64_t>duration.days, 0))
    duration.time_low = <uint64_t>time
    duration.time_high = <int64_t>(time >> 64)
    return duration


cdef DurationObject* duration_from_internal(
    Isolate* vm, InternalDuration duration, TemporalUnit largest
) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-temporaldurationfrominternal
    cdef TemporalUnit top = max(largest, <int>DAY_UNIT)
    cdef Nanoseconds count = divide_time(duration.time, unit_length(top))
    cdef int64_t rest = <int64_t>(duration.time - count * unit_length(top))
    cdef double[10] fields = [
        duration.date.years, duration.date.months, duration.date.weeks, duration.date.days, rest // NS_PER_HOUR,
        rest // NS_PER_MINUTE % 60, rest // NS_PER_SECOND % 60, rest // NS_PER_MILLISECOND % 1000,
        rest // NS_PER_MICROSECOND % 1000, rest % 1000,
    ]
    fields[top] += exact_quotient(count, 1)
    return new_duration(vm, fields)


cdef int to_duration_field(Isolate* vm, Value value, double* field) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-tointegerifintegral
    field[0] = as_double(to_number(vm, value))
    if not is_int(value) and (not isfinite(field[0]) or trunc(field[0]) != field[0]):
        throw_range_error(vm, "The fields of a duration must be whole numbers, not %v", value)
    return 0


cdef int read_duration_fields(Isolate* vm, Value item, double* fields) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-totemporalpartialdurationrecord
    cdef Key[10] names = [
        NAME_days, NAME_hours, NAME_microseconds, NAME_milliseconds, NAME_minutes, NAME_months, NAME_nanoseconds,
        NAME_seconds, NAME_weeks, NAME_years,
    ]
    cdef bint has_any = False
    cdef Value value
    cdef int index
    for index in range(TEMPORAL_UNIT_COUNT if is_object(item) else 0):
        value = get_property(vm, <Object*>item, names[index])
        if value != UNDEFINED:
            to_duration_field(vm, value, &fields[READING_ORDER[index]])
            has_any = True
    if not has_any:
        throw_type_error(vm, "A duration needs at least one property, such as days or hours, and %v has none", item)
    return 0


cdef DurationObject* to_temporal_duration(Isolate* vm, Value item) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-totemporalduration
    if has_kind(item, KIND_DURATION):
        return <DurationObject*>item
    cdef double[TEMPORAL_UNIT_COUNT] fields
    memset(fields, 0, sizeof(fields))
    if is_object(item):
        read_duration_fields(vm, item, fields)
    elif not parse_duration(vm, text_of(require_string(vm, item, "Temporal.Duration")), fields):
        throw_range_error(vm, "%v is not a valid string for a Temporal.Duration", item)
    return new_duration(vm, fields)


cdef int read_addend(Isolate* vm, Value item, int sign, InternalDuration* duration) except -1 nogil:
    duration[0] = scale_duration(internal_duration(to_temporal_duration(vm, item)), sign)
    return 0
