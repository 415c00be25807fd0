"""Every calendar as a series of years, each a list of months. All else about calendars is worked out from that."""

from libc.stdint cimport int16_t, int64_t

cdef enum:
    ISO_CALENDAR
    GREGORY_CALENDAR
    JAPANESE_CALENDAR
    BUDDHIST_CALENDAR
    ROC_CALENDAR
    INDIAN_CALENDAR
    PERSIAN_CALENDAR
    COPTIC_CALENDAR
    ETHIOPIC_CALENDAR
    ETHIOAA_CALENDAR
    ISLAMIC_CIVIL_CALENDAR
    ISLAMIC_TBLA_CALENDAR
    ISLAMIC_UMALQURA_CALENDAR
    HEBREW_CALENDAR
    CHINESE_CALENDAR
    DANGI_CALENDAR
    TEMPORAL_CALENDAR_COUNT

cdef enum:
    # In no calendar does a valid date have a year beyond this.
    FURTHEST_CALENDAR_YEAR = 300000

# Months count from one. Month n has the days from `starts[n - 1]` up to `starts[n]`, counted from `first_day`.
cdef struct CalendarYear:
    int calendar
    int64_t number
    int64_t first_day  # since 1970
    int64_t first_month  # in a count that runs on through the years
    int month_count
    int leap_month  # or 0
    int16_t[14] starts

cdef struct CalendarDate:
    CalendarYear year
    int month
    int day


cdef inline int month_length(CalendarYear* year, int month) noexcept nogil:
    return year.starts[month] - year.starts[month - 1]


cdef inline int year_length(CalendarYear* year) noexcept nogil:
    return year.starts[year.month_count]


cdef inline int64_t day_in_year(CalendarYear* year, int month, int day) noexcept nogil:
    """As days since 1970."""
    return year.first_day + year.starts[month - 1] + day - 1


cdef void describe_year(int calendar, int64_t number, CalendarYear* year) noexcept nogil
cdef void describe_date(int calendar, int64_t day, CalendarDate* date) noexcept nogil
# Makes `year` the one that has the month of that running number, and gives the month's position in it.
cdef int move_to_month(CalendarYear* year, int64_t month) noexcept nogil
cdef bint is_leap_year(CalendarYear* year) noexcept nogil
