"""Rounding relative to a date: https://tc39.es/proposal-temporal/#sec-temporal-roundrelativeduration"""

from libc.stdint cimport int64_t

from jsengine.builtins.temporal.calendars cimport DateDuration, calendar_date_add, calendar_date_until
from jsengine.builtins.temporal.duration_records cimport (
    InternalDuration, duration_of_time, sign_of_date_duration, sign_of_duration, time_with_days,
)
from jsengine.builtins.temporal.objects cimport epoch_time_of
from jsengine.builtins.temporal.time_zones cimport CHOOSE_COMPATIBLE, epoch_time_for, offset_at
from jsengine.builtins.temporal.units cimport (
    DAY_UNIT, MONTH_UNIT, NANOSECOND_UNIT, NO_TIME, NS_PER_DAY, NS_PER_SECOND, Nanoseconds, TemporalRounding,
    TemporalUnit, WEEK_UNIT, WallTime, YEAR_UNIT, divide_time, exact_quotient, join_wall_time, round_to_increment,
    rounds_away, sign_of_time, split_wall_time, unit_length,
)
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.heap.value cimport from_number
from jsengine.objects.isolate cimport Isolate

# The two multiples of a rounding increment that a duration lies between, and the times that they lead to.
cdef struct NudgeWindow:
    int64_t count  # of the unit, in `start`
    bint is_shifted
    DateDuration start
    DateDuration end
    Nanoseconds start_time
    Nanoseconds end_time

cdef struct Nudge:
    InternalDuration duration
    Nanoseconds time
    bint did_expand


cdef Nanoseconds time_on_day(Isolate* vm, TemporalObject* origin, int64_t day) except NO_TIME nogil:
    """When the clock shows the origin's time on that day."""
    if origin.zone == NULL:
        return join_wall_time(day, origin.time)
    return epoch_time_for(vm, origin.zone, WallTime(day, origin.time), CHOOSE_COMPATIBLE)


cdef Nanoseconds time_after(Isolate* vm, TemporalObject* origin, DateDuration duration) except NO_TIME nogil:
    return time_on_day(vm, origin, calendar_date_add(vm, origin.calendar, origin.days, duration, False))


cdef int exact_difference(
    Isolate* vm, TemporalObject* origin, Nanoseconds end, TemporalUnit largest, InternalDuration* result
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-differencezoneddatetime, and DifferenceISODateTime.
    cdef int64_t offset = offset_at(vm, origin.zone, end) * NS_PER_SECOND if origin.zone != NULL else 0
    cdef WallTime wall = split_wall_time(end + offset)
    result[0] = duration_of_time(end - epoch_time_of(origin))
    if wall.days == origin.days:
        return 0
    cdef int sign = sign_of_time(result.time)
    cdef int64_t day = wall.days - sign * (sign_of_time(wall.time - origin.time) == -sign)
    result.time = end - time_on_day(vm, origin, day)
    while sign_of_time(result.time) == -sign:
        day -= sign
        result.time = end - time_on_day(vm, origin, day)
    result.date = calendar_date_until(origin.calendar, origin.days, day, largest)
    return 0


cdef DateDuration cut_at(DateDuration date, TemporalUnit unit, int64_t count) noexcept nogil:
    """With that count of the unit, and none of the smaller ones."""
    if unit == YEAR_UNIT:
        return DateDuration(count, 0, 0, 0)
    if unit == MONTH_UNIT:
        return DateDuration(date.years, count, 0, 0)
    if unit == WEEK_UNIT:
        return DateDuration(date.years, date.months, count, 0)
    return DateDuration(date.years, date.months, date.weeks, count)


cdef int64_t count_of(DateDuration date, TemporalUnit unit) noexcept nogil:
    if unit == WEEK_UNIT:
        return date.weeks + date.days // 7
    return date.years if unit == YEAR_UNIT else date.months if unit == MONTH_UNIT else date.days


cdef int find_window(
    Isolate* vm, TemporalObject* origin, Nanoseconds end, DateDuration date, TemporalUnit unit, int64_t step,
    NudgeWindow* window,
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-computenudgewindow
    window.count = count_of(date, unit) // step * step
    window.is_shifted = False
    while True:
        window.start = cut_at(date, unit, window.count)
        window.end = cut_at(date, unit, window.count + step)
        window.start_time = epoch_time_of(origin)
        if sign_of_date_duration(window.start):
            window.start_time = time_after(vm, origin, window.start)
        window.end_time = time_after(vm, origin, window.end)
        # A month's end that was cut short, or a day that a zone skipped, can leave the end beyond the window.
        if window.end_time != window.start_time and sign_of_time(end - window.end_time) * step <= 0:
            return 0
        window.count += step
        window.is_shifted = True


cdef int nudge_to_calendar_unit(
    Isolate* vm, TemporalObject* origin, int sign, TemporalRounding* rounding, Nudge* nudge
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-nudgetocalendarunit
    cdef NudgeWindow window
    find_window(vm, origin, nudge.time, nudge.duration.date, rounding.smallest, sign * rounding.increment, &window)
    cdef Nanoseconds part = (nudge.time - window.start_time) * sign
    cdef Nanoseconds whole = (window.end_time - window.start_time) * sign
    if rounds_away(rounding.mode, sign < 0, part, whole, window.count // rounding.increment % 2 != 0):
        nudge[0] = Nudge(InternalDuration(window.end, 0), window.end_time, True)
    else:
        nudge[0] = Nudge(InternalDuration(window.start, 0), window.start_time, window.is_shifted)
    return 0


cdef inline Nanoseconds round_time(Nanoseconds time, TemporalRounding* rounding) noexcept nogil:
    return round_to_increment(time, rounding.smallest, rounding.increment, rounding.mode)


cdef int nudge_to_zoned_time(
    Isolate* vm, TemporalObject* origin, int sign, TemporalRounding* rounding, Nudge* nudge
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-nudgetozonedtime
    cdef int64_t day = calendar_date_add(vm, origin.calendar, origin.days, nudge.duration.date, False)
    cdef Nanoseconds start = time_on_day(vm, origin, day), end = time_on_day(vm, origin, day + sign)
    cdef Nanoseconds rounded = round_time(nudge.duration.time, rounding)
    nudge.did_expand = sign_of_time(start + rounded - end) != -sign
    if nudge.did_expand:
        rounded = round_time(start + rounded - end, rounding)
        start = end
        nudge.duration.date.days += sign
    nudge.duration.time = rounded
    nudge.time = start + rounded
    return 0


cdef void nudge_to_day_or_time(int sign, TemporalRounding* rounding, Nudge* nudge) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-nudgetodayortime
    cdef Nanoseconds time = time_with_days(nudge.duration), rounded = round_time(time, rounding)
    cdef int64_t days = <int64_t>divide_time(rounded, NS_PER_DAY)
    nudge.did_expand = (days - nudge.duration.date.days) * sign > 0
    nudge.time += rounded - time
    nudge.duration.date.days = days
    nudge.duration.time = rounded - join_wall_time(days, 0)


cdef int bubble(
    Isolate* vm, TemporalObject* origin, int sign, TemporalRounding* rounding, Nudge* nudge
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-bubblerelativeduration
    cdef DateDuration date
    cdef TemporalUnit unit
    for unit in range(min(rounding.smallest, <int>DAY_UNIT) - 1, rounding.largest - 1, -1):
        if unit != WEEK_UNIT or rounding.largest == WEEK_UNIT:
            date = nudge.duration.date
            date = cut_at(date, unit, (date.weeks if unit == WEEK_UNIT else count_of(date, unit)) + sign)
            if sign_of_time(nudge.time - time_after(vm, origin, date)) == -sign:
                break
            nudge.duration = InternalDuration(date, 0)
    return 0


cdef inline bint has_irregular_length(TemporalObject* origin, TemporalUnit unit) noexcept nogil:
    return unit < DAY_UNIT or (unit == DAY_UNIT and origin.zone != NULL)


cdef int rounded_difference(
    Isolate* vm, TemporalObject* origin, Nanoseconds end, TemporalRounding* rounding, InternalDuration* result
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-differencezoneddatetimewithrounding, and its plain twin.
    if not has_irregular_length(origin, rounding.largest):
        result[0] = duration_of_time(round_time(end - epoch_time_of(origin), rounding))
        return 0
    exact_difference(vm, origin, end, rounding.largest, result)
    if rounding.smallest == NANOSECOND_UNIT and rounding.increment == 1:
        return 0
    cdef int sign = sign_of_duration(result[0]) or 1
    cdef Nudge nudge = Nudge(result[0], end, False)
    if has_irregular_length(origin, rounding.smallest):
        nudge_to_calendar_unit(vm, origin, sign, rounding, &nudge)
    elif origin.zone != NULL:
        nudge_to_zoned_time(vm, origin, sign, rounding, &nudge)
    else:
        nudge_to_day_or_time(sign, rounding, &nudge)
    if nudge.did_expand and rounding.smallest != WEEK_UNIT:
        bubble(vm, origin, sign, rounding, &nudge)
    result[0] = nudge.duration
    return 0


cdef Value total_difference(Isolate* vm, TemporalObject* origin, Nanoseconds end, TemporalUnit unit) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-totalrelativeduration
    if not has_irregular_length(origin, unit):
        return from_number(exact_quotient(end - epoch_time_of(origin), unit_length(unit)))
    cdef InternalDuration duration
    cdef NudgeWindow window
    exact_difference(vm, origin, end, unit, &duration)
    cdef int sign = sign_of_duration(duration) or 1
    find_window(vm, origin, end, duration.date, unit, sign, &window)
    cdef int64_t length = <int64_t>(window.end_time - window.start_time) * sign
    return from_number(exact_quotient(<Nanoseconds>window.count * length + (end - window.start_time), length))
