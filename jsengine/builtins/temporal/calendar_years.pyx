"""The years of each calendar: https://tc39.es/proposal-intl-era-monthcode/#table-calendar-types"""

from libc.math cimport M_PI, floor, fmod, sin
from libc.stdint cimport INT64_MAX, int16_t, int64_t
from libc.string cimport memcpy

from jsengine.base.gregorian cimport day_from_gregorian, floor_divide, floor_modulo, is_gregorian_leap_year
from jsengine.base.platform cimport likely
from jsengine.builtins.temporal.lunar_years_gen cimport (
    CHINESE_FIRST_YEAR, CHINESE_LAST_YEAR, CHINESE_YEARS, DANGI_FIRST_YEAR, DANGI_LAST_YEAR, DANGI_YEARS, PublishedYear,
    UMM_AL_QURA_FIRST_YEAR, UMM_AL_QURA_LAST_YEAR, UMM_AL_QURA_YEARS,
)

cdef enum:
    # Days from 1970 to the start of year 1.
    PERSIAN_EPOCH = -492268
    COPTIC_EPOCH = -615558
    ISLAMIC_CIVIL_EPOCH = -492148
    HEBREW_EPOCH = -2092590
    # The Indian year starts this many days into a Gregorian one.
    INDIAN_NEW_YEAR = 80
    # A bit for each month of 30 days, where they alternate with those of 29.
    ALTERNATING_MONTHS = 0b010101010101
    HEBREW_LEAP_YEAR_MONTHS = 0b0101010110101
    ADAR_I = 6
    # The Hebrew calendar divides a day into this many parts.
    PARTS_PER_DAY = 25920

cdef const double GREGORIAN_YEAR = 365.2425
cdef const double LUNATION = 29.530588861
# The mean new moon of 6 January 2000, and noon on the first of that month, in days since 1970.
cdef const double FIRST_NEW_MOON = 10962.59766
cdef const double J2000 = 10957.5

cdef const int16_t* COMMON_YEAR_STARTS = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365]
cdef const int16_t* LEAP_YEAR_STARTS = [0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335, 366]
# By calendar, the number of the year that is current in the middle of 1970.
cdef const int* YEARS_AT_EPOCH = [
    1970, 1970, 1970, 2513, 59, 1892, 1349, 1686, 1962, 7462, 1390, 1390, 1390, 5730, 1970, 1970,
]


cdef inline int64_t renumbered(CalendarYear* year, int calendar) noexcept nogil:
    """Its number in a calendar that has the same years."""
    return year.number - YEARS_AT_EPOCH[year.calendar] + YEARS_AT_EPOCH[calendar]


cdef void set_lunar_months(CalendarYear* year, int long_months) noexcept nogil:
    cdef int index
    for index in range(year.month_count):
        year.starts[index + 1] = year.starts[index] + 29 + (long_months >> index & 1)


cdef void set_solar_months(CalendarYear* year, int long_month_count, int length) noexcept nogil:
    """Months of 31 days and then of 30, but for the last, which ends the year."""
    cdef int month
    for month in range(1, year.month_count):
        year.starts[month] = 30 * month + min(month, long_month_count)
    year.starts[year.month_count] = length


# Solar calendars

cdef inline void describe_gregorian_year(CalendarYear* year) noexcept nogil:
    cdef int64_t number = renumbered(year, ISO_CALENDAR)
    year.first_day = day_from_gregorian(number, 1, 1)
    cdef const int16_t* starts = LEAP_YEAR_STARTS if is_gregorian_leap_year(number) else COMMON_YEAR_STARTS
    memcpy(year.starts, starts, 13 * sizeof(int16_t))


cdef void describe_indian_year(CalendarYear* year) noexcept nogil:
    cdef int64_t gregorian = renumbered(year, ISO_CALENDAR)
    cdef int month
    year.first_day = day_from_gregorian(gregorian, 1, 1) + INDIAN_NEW_YEAR
    set_solar_months(year, 6, 366)
    if not is_gregorian_leap_year(gregorian):
        for month in range(1, 13):
            year.starts[month] -= 1


cdef inline int64_t persian_new_year(int64_t number) noexcept nogil:
    # Eight leap years in 33 agree with all the years that Iran has published.
    return PERSIAN_EPOCH + 365 * (number - 1) + floor_divide(8 * number + 21, 33)


cdef void describe_persian_year(CalendarYear* year) noexcept nogil:
    year.first_day = persian_new_year(year.number)
    set_solar_months(year, 6, persian_new_year(year.number + 1) - year.first_day)


cdef void describe_coptic_year(CalendarYear* year) noexcept nogil:
    cdef int64_t number = renumbered(year, COPTIC_CALENDAR)
    year.first_day = COPTIC_EPOCH + 365 * (number - 1) + floor_divide(number, 4)
    year.month_count = 13
    year.first_month = 13 * year.number
    set_solar_months(year, 0, 365 + (floor_modulo(number, 4) == 3))


# Lunar calendars

cdef void describe_published_year(CalendarYear* year, const PublishedYear* published) noexcept nogil:
    year.first_day = published.first_day
    year.leap_month = published.leap_month
    year.month_count = 13 if published.leap_month else 12
    set_lunar_months(year, published.long_months)


cdef inline int64_t islamic_new_year(int64_t number) noexcept nogil:
    return ISLAMIC_CIVIL_EPOCH + 354 * (number - 1) + floor_divide(11 * number + 3, 30)


cdef void describe_islamic_year(CalendarYear* year) noexcept nogil:
    if year.calendar == ISLAMIC_UMALQURA_CALENDAR and UMM_AL_QURA_FIRST_YEAR <= year.number <= UMM_AL_QURA_LAST_YEAR:
        describe_published_year(year, &UMM_AL_QURA_YEARS[year.number - UMM_AL_QURA_FIRST_YEAR])
        return
    year.first_day = islamic_new_year(year.number) - (year.calendar == ISLAMIC_TBLA_CALENDAR)
    set_lunar_months(year, ALTERNATING_MONTHS)
    year.starts[12] = islamic_new_year(year.number + 1) - islamic_new_year(year.number)


cdef inline int64_t hebrew_months_before(int64_t number) noexcept nogil:
    return floor_divide(235 * number - 234, 19)


cdef int64_t hebrew_days_before(int64_t number) noexcept nogil:
    """To the day of the year's first mean new moon, or the next if that is a Sunday, Wednesday or Friday."""
    cdef int64_t months = hebrew_months_before(number)
    cdef int64_t days = 29 * months + floor_divide(12084 + 13753 * months, PARTS_PER_DAY)
    return days + (floor_modulo(3 * (days + 1), 7) < 3)


cdef int64_t hebrew_new_year(int64_t number) noexcept nogil:
    # It is put off again where a year would have a length that none may have.
    cdef int64_t days = hebrew_days_before(number)
    if hebrew_days_before(number + 1) - days == 356:
        return HEBREW_EPOCH + days + 2
    return HEBREW_EPOCH + days + (days - hebrew_days_before(number - 1) == 382)


cdef void describe_hebrew_year(CalendarYear* year) noexcept nogil:
    year.first_day = hebrew_new_year(year.number)
    year.first_month = hebrew_months_before(year.number)
    year.month_count = hebrew_months_before(year.number + 1) - year.first_month
    year.leap_month = ADAR_I if year.month_count == 13 else 0
    cdef int long_months = HEBREW_LEAP_YEAR_MONTHS if year.leap_month else ALTERNATING_MONTHS
    cdef int last_digit = (hebrew_new_year(year.number + 1) - year.first_day) % 10
    # A long year lengthens its second month, and a short one shortens its third.
    set_lunar_months(year, long_months ^ (last_digit == 5) << 1 ^ (last_digit == 3) << 2)


# The Chinese and Korean calendars. Beyond the published years their rule is applied to the largest terms of the
# motions of the moon and the sun (Meeus, Astronomical Algorithms, chapters 25 and 49). The sun keeps the Gregorian
# year, so that the new year never drifts.

cdef inline double sine(double degrees) noexcept nogil:
    return sin(fmod(degrees, 360) * M_PI / 180)


cdef inline double meridian(int calendar) noexcept nogil:
    """The part of a day by which its midnight comes before UTC's."""
    return (9 if calendar == DANGI_CALENDAR else 8) / 24.0


cdef int64_t new_moon_day(int calendar, int64_t month) noexcept nogil:
    cdef double sun = 2.5534 + 29.1053567 * month
    cdef double moon = 201.5643 + 385.81693528 * month
    cdef double node = 160.7108 + 390.67050284 * month
    cdef double time = FIRST_NEW_MOON + LUNATION * month - 0.4072 * sine(moon) + 0.17241 * sine(sun)
    time += 0.01608 * sine(2 * moon) + 0.01039 * sine(2 * node) + 0.00208 * sine(2 * sun)
    time += 0.00739 * sine(moon - sun) - 0.00514 * sine(moon + sun)
    return <int64_t>floor(time + meridian(calendar))


cdef int64_t solar_term_at(int calendar, int64_t month) noexcept nogil:
    """How many twelfths of its path the sun has completed since the winter solstice of 1999, as the month begins."""
    cdef double days = new_moon_day(calendar, month) - meridian(calendar) - J2000
    cdef double anomaly = 357.52911 + 0.98560028 * days
    cdef double longitude = 280.46077 + 360 * days / GREGORIAN_YEAR + 1.9146 * sine(anomaly) + 0.02 * sine(2 * anomaly)
    return <int64_t>floor((longitude - 270) / 30)


cdef int64_t solstice_month(int calendar, int64_t number) noexcept nogil:
    """The month, always an eleventh, of the last winter solstice before that year."""
    cdef int64_t month = <int64_t>floor((number - 2000) * GREGORIAN_YEAR / LUNATION) + 1
    while solar_term_at(calendar, month) >= 12 * (number - 2000):
        month -= 1
    return month


cdef int64_t chinese_first_month(int calendar, int64_t number, int64_t* leap_month) noexcept nogil:
    """Also finds the leap month between the solstices around that new year, or else sets INT64_MAX."""
    cdef int64_t eleventh = solstice_month(calendar, number), month = eleventh + 1
    leap_month[0] = INT64_MAX
    if solstice_month(calendar, number + 1) - eleventh == 13:
        while solar_term_at(calendar, month) != solar_term_at(calendar, month + 1):
            month += 1
        leap_month[0] = month
    return eleventh + 2 + (leap_month[0] <= eleventh + 2)


cdef void describe_chinese_year(CalendarYear* year) noexcept nogil:
    cdef const PublishedYear* published = NULL
    if year.calendar == CHINESE_CALENDAR and CHINESE_FIRST_YEAR <= year.number <= CHINESE_LAST_YEAR:
        published = &CHINESE_YEARS[year.number - CHINESE_FIRST_YEAR]
    elif year.calendar == DANGI_CALENDAR and DANGI_FIRST_YEAR <= year.number <= DANGI_LAST_YEAR:
        published = &DANGI_YEARS[year.number - DANGI_FIRST_YEAR]
    if published:
        describe_published_year(year, published)
        year.first_month = <int64_t>floor((year.first_day - FIRST_NEW_MOON) / LUNATION + 0.5)
        return
    cdef int64_t leap_month, next_leap_month
    cdef int index
    year.first_month = chinese_first_month(year.calendar, year.number, &leap_month)
    year.month_count = chinese_first_month(year.calendar, year.number + 1, &next_leap_month) - year.first_month
    if year.month_count == 13:
        year.leap_month = min(leap_month, next_leap_month) - year.first_month + 1
    year.first_day = new_moon_day(year.calendar, year.first_month)
    for index in range(1, year.month_count + 1):
        year.starts[index] = new_moon_day(year.calendar, year.first_month + index) - year.first_day


# All calendars

cdef inline bint is_islamic(int calendar) noexcept nogil:
    return ISLAMIC_CIVIL_CALENDAR <= calendar <= ISLAMIC_UMALQURA_CALENDAR


cdef inline bint is_coptic(int calendar) noexcept nogil:
    return COPTIC_CALENDAR <= calendar <= ETHIOAA_CALENDAR


cdef void describe_year(int calendar, int64_t number, CalendarYear* year) noexcept nogil:
    year.calendar = calendar
    year.number = number
    year.first_month = 12 * number
    year.month_count = 12
    year.leap_month = 0
    year.starts[0] = 0
    if likely(calendar <= ROC_CALENDAR):
        describe_gregorian_year(year)
    elif calendar == INDIAN_CALENDAR:
        describe_indian_year(year)
    elif calendar == PERSIAN_CALENDAR:
        describe_persian_year(year)
    elif is_coptic(calendar):
        describe_coptic_year(year)
    elif is_islamic(calendar):
        describe_islamic_year(year)
    elif calendar == HEBREW_CALENDAR:
        describe_hebrew_year(year)
    else:
        describe_chinese_year(year)


cdef void describe_date(int calendar, int64_t day, CalendarDate* date) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-calendarisotodate
    cdef CalendarYear* year = &date.year
    cdef double years_per_day = 1 / (12 * LUNATION) if is_islamic(calendar) else 1 / GREGORIAN_YEAR
    describe_year(calendar, YEARS_AT_EPOCH[calendar] + <int64_t>(day * years_per_day) - (day < 0), year)
    while day < year.first_day:
        describe_year(calendar, year.number - 1, year)
    while day >= year.first_day + year_length(year):
        describe_year(calendar, year.number + 1, year)
    cdef int elapsed = day - year.first_day
    date.month = elapsed // 31 + 1
    while elapsed >= year.starts[date.month]:
        date.month += 1
    date.day = elapsed - year.starts[date.month - 1] + 1


cdef int move_to_month(CalendarYear* year, int64_t month) noexcept nogil:
    # Dividing by the most months that a year can have never goes too far forwards, and soon gets there.
    cdef int most = 13 if year.calendar >= HEBREW_CALENDAR else year.month_count
    cdef int64_t years
    while not 0 <= month - year.first_month < year.month_count:
        years = floor_divide(month - year.first_month, most)
        describe_year(year.calendar, year.number + (years if years else 1), year)
    return month - year.first_month + 1


cdef bint is_leap_year(CalendarYear* year) noexcept nogil:
    return year_length(year) > (354 if is_islamic(year.calendar) else 365)
