"""The proleptic Gregorian calendar, whose days are counted from 1 January 1970 and whose months from one."""

from libc.stdint cimport int32_t, int64_t, uint32_t

cdef enum:
    # The calendar repeats every 400 years. Here its years begin in March, so that a leap day is a last day.
    YEARS_PER_ERA = 400
    DAYS_PER_ERA = 146097
    DAYS_PER_FOUR_YEARS = 1461
    DAYS_PER_FIVE_MONTHS = 153
    DAYS_FROM_YEAR_ZERO_TO_EPOCH = 719468
    MARCH = 3

cdef struct GregorianDate:
    int32_t year
    int32_t month
    int32_t day


cdef inline int64_t floor_divide(int64_t dividend, int64_t divisor) noexcept nogil:
    return dividend // divisor - (dividend % divisor < 0)


cdef inline int64_t floor_modulo(int64_t dividend, int64_t divisor) noexcept nogil:
    return dividend - floor_divide(dividend, divisor) * divisor


cdef inline bint is_gregorian_leap_year(int64_t year) noexcept nogil:
    return year % 4 == 0 and (year % 100 != 0 or year % YEARS_PER_ERA == 0)


cdef inline int gregorian_month_length(int64_t year, int month) noexcept nogil:
    if month == 2:
        return 28 + is_gregorian_leap_year(year)
    return 30 + (month + month // 8) % 2


cdef inline int64_t day_from_gregorian(int64_t year, int64_t month, int64_t day) noexcept nogil:
    """The month and the day may lie outside the year."""
    year += floor_divide(month - MARCH, 12)
    month = floor_modulo(month - MARCH, 12)
    cdef int64_t year_of_era = floor_modulo(year, YEARS_PER_ERA)
    cdef int64_t day_of_era = year_of_era * DAYS_PER_FOUR_YEARS // 4 - year_of_era // 100
    day_of_era += (DAYS_PER_FIVE_MONTHS * month + 2) // 5 + day - 1
    return floor_divide(year, YEARS_PER_ERA) * DAYS_PER_ERA + day_of_era - DAYS_FROM_YEAR_ZERO_TO_EPOCH


cdef inline GregorianDate gregorian_from_day(int64_t day) noexcept nogil:
    # Counting in quarters of days makes centuries, and the years within one, equally long.
    cdef int64_t quarters = 4 * (day + DAYS_FROM_YEAR_ZERO_TO_EPOCH) + 3
    cdef uint32_t quarters_of_century = floor_modulo(quarters, DAYS_PER_ERA) | 3
    cdef uint32_t day_of_year = quarters_of_century % DAYS_PER_FOUR_YEARS // 4
    cdef uint32_t month = (5 * day_of_year + 2) // DAYS_PER_FIVE_MONTHS
    cdef GregorianDate date
    date.year = floor_divide(quarters, DAYS_PER_ERA) * 100 + quarters_of_century // DAYS_PER_FOUR_YEARS
    date.year += (month + MARCH - 1) // 12
    date.month = (month + MARCH - 1) % 12 + 1
    date.day = day_of_year - (DAYS_PER_FIVE_MONTHS * month + 2) // 5 + 1
    return date
