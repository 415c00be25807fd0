"""Calendar arithmetic, and the step between UTC and local time."""

from libc.math cimport NAN, fabs, isfinite, trunc
from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.system cimport epoch_milliseconds
from jsengine.base.zones cimport LocalZone, offset_in_zone

cdef enum:
    # The calendar repeats every 400 years. Here its years begin in March, so that a leap day is a last day.
    YEARS_PER_ERA = 400
    DAYS_PER_ERA = 146097
    DAYS_PER_FOUR_YEARS = 1461
    DAYS_PER_FIVE_MONTHS = 153
    DAYS_FROM_YEAR_ZERO_TO_EPOCH = 719468
    MARCH = 2
    EPOCH_WEEKDAY = 4

cdef const double LAST_TIME = 8.64e15
# Far beyond the last time, since a negative count of days can bring a date back; and far from overflowing.
cdef const double LAST_YEAR_OR_MONTH = 1e14


cdef inline int64_t floor_divide(int64_t dividend, int64_t divisor) noexcept nogil:
    return dividend // divisor - (dividend % divisor < 0)


cdef inline int64_t floor_modulo(int64_t dividend, int64_t divisor) noexcept nogil:
    return dividend - floor_divide(dividend, divisor) * divisor


cdef double current_time() noexcept nogil:
    return <double>epoch_milliseconds()


cdef double time_clip(double time) noexcept nogil:
    # https://tc39.es/ecma262/#sec-timeclip
    return <double><int64_t>time if fabs(time) <= LAST_TIME else NAN


cdef int64_t first_day_of_month(int64_t year, int64_t month) noexcept nogil:
    year += floor_divide(month - MARCH, 12)
    month = floor_modulo(month - MARCH, 12)
    cdef int64_t year_of_era = floor_modulo(year, YEARS_PER_ERA)
    cdef int64_t day_of_era = year_of_era * DAYS_PER_FOUR_YEARS // 4 - year_of_era // 100
    day_of_era += (DAYS_PER_FIVE_MONTHS * month + 2) // 5
    return floor_divide(year, YEARS_PER_ERA) * DAYS_PER_ERA + day_of_era - DAYS_FROM_YEAR_ZERO_TO_EPOCH


cdef double time_from_fields(const double* fields) noexcept nogil:
    # https://tc39.es/ecma262/#sec-makedate fixes the order of these roundings.
    if not (fabs(fields[<int>DATE_YEAR]) < LAST_YEAR_OR_MONTH and fabs(fields[<int>DATE_MONTH]) < LAST_YEAR_OR_MONTH):
        return NAN
    cdef double day = first_day_of_month(<int64_t>fields[<int>DATE_YEAR], <int64_t>fields[<int>DATE_MONTH])
    day += trunc(fields[<int>DATE_DAY]) - 1
    cdef double time = trunc(fields[<int>DATE_HOUR]) * <double>MS_PER_HOUR
    time += trunc(fields[<int>DATE_MINUTE]) * <double>MS_PER_MINUTE
    time += trunc(fields[<int>DATE_SECOND]) * <double>MS_PER_SECOND
    time += trunc(fields[<int>DATE_MILLISECOND])
    time += day * <double>MS_PER_DAY
    return time if isfinite(time) else NAN


cdef inline void date_from_day(int64_t day, int32_t* fields) noexcept nogil:
    # Counting in quarters of days makes centuries, and the years within one, equally long.
    cdef int64_t quarters = 4 * (day + DAYS_FROM_YEAR_ZERO_TO_EPOCH) + 3
    cdef uint32_t quarters_of_century = floor_modulo(quarters, DAYS_PER_ERA) | 3
    cdef uint32_t day_of_year = quarters_of_century % DAYS_PER_FOUR_YEARS // 4
    cdef uint32_t month = (5 * day_of_year + 2) // DAYS_PER_FIVE_MONTHS
    cdef int64_t year = floor_divide(quarters, DAYS_PER_ERA) * 100 + quarters_of_century // DAYS_PER_FOUR_YEARS
    fields[<int>DATE_YEAR] = year + (month + MARCH) // 12
    fields[<int>DATE_MONTH] = (month + MARCH) % 12
    fields[<int>DATE_DAY] = day_of_year - (DAYS_PER_FIVE_MONTHS * month + 2) // 5 + 1


cdef inline void clock_from_time(int64_t time, int32_t* fields) noexcept nogil:
    cdef uint32_t within_day = floor_modulo(time, MS_PER_DAY)
    fields[<int>DATE_HOUR] = within_day // MS_PER_HOUR
    fields[<int>DATE_MINUTE] = within_day // MS_PER_MINUTE % 60
    fields[<int>DATE_SECOND] = within_day // MS_PER_SECOND % 60
    fields[<int>DATE_MILLISECOND] = within_day % MS_PER_SECOND
    fields[<int>DATE_WEEKDAY] = floor_modulo(floor_divide(time, MS_PER_DAY) + EPOCH_WEEKDAY, 7)


cdef void fields_from_time(int64_t time, int32_t* fields) noexcept nogil:
    date_from_day(floor_divide(time, MS_PER_DAY), fields)
    clock_from_time(time, fields)


cdef int32_t field_from_time(int64_t time, DateField field) noexcept nogil:
    cdef int32_t[<int>DATE_FIELD_COUNT] fields
    if field <= DATE_DAY:
        date_from_day(floor_divide(time, MS_PER_DAY), fields)
    else:
        clock_from_time(time, fields)
    return fields[<int>field]


cdef int32_t local_offset(LocalZone zone, int64_t time) noexcept nogil:
    if zone.named == NULL:
        return zone.offset * MS_PER_SECOND
    return offset_in_zone(zone.named, floor_divide(time, MS_PER_SECOND)) * MS_PER_SECOND


cdef double utc_from_local(LocalZone zone, double local) noexcept nogil:
    # https://tc39.es/ecma262/#sec-utc-t: a repeated or a skipped hour takes the offset from before the change.
    if not fabs(local) <= LAST_TIME + <double>MS_PER_DAY:
        return NAN
    if zone.named == NULL:
        return local - zone.offset * MS_PER_SECOND
    cdef int64_t time = <int64_t>local
    cdef int32_t earlier = local_offset(zone, time - MS_PER_DAY)
    cdef int32_t later = local_offset(zone, time - earlier)
    if later != earlier and local_offset(zone, time - later) == later:
        return local - later
    return local - earlier
