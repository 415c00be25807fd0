"""Calendars' names, eras, month codes and arithmetic. A calendar is a number from calendar_years.pxd.

A month code is twice the number that it shows, plus one for a leap month, so that codes sort as their texts do.
"""

from libc.stdint cimport int64_t

from jsengine.base.text cimport Text
from jsengine.builtins.temporal.calendar_years cimport CHINESE_CALENDAR, CalendarDate, CalendarYear, ISO_CALENDAR
from jsengine.builtins.temporal.units cimport NO_DAY, TemporalUnit
from jsengine.objects.isolate cimport Isolate

cdef enum:
    # The ISO year of a month and day that have none: the first leap year after 1970.
    REFERENCE_YEAR = 1972

cdef struct DateDuration:
    int64_t years
    int64_t months
    int64_t weeks
    int64_t days


cdef inline bint has_eras(int calendar) noexcept nogil:
    return ISO_CALENDAR < calendar < CHINESE_CALENDAR


cdef const char* calendar_identifier(int calendar) noexcept nogil
# Ignores ASCII case. Gives -1 for an unknown name.
cdef int find_calendar(Text name) noexcept nogil
# Sets `era_year` and gives the era's name, for a calendar that has eras.
cdef const char* era_of_date(CalendarDate* date, int64_t* era_year) noexcept nogil
# Sets `year`, if the calendar has that era.
cdef bint year_from_era(int calendar, Text name, int64_t era_year, int64_t* year) noexcept nogil
cdef int month_code_of(CalendarYear* year, int month) noexcept nogil
cdef bint is_valid_month_code(int calendar, int code) noexcept nogil
# The position of that month, or of the one that stands in for a leap month that the year lacks.
cdef int month_from_code(CalendarYear* year, int code) noexcept nogil
# These throw for a year, or a day, that no date has.
cdef int describe_valid_year(Isolate* vm, int calendar, int64_t number, CalendarYear* year) except -1 nogil
cdef int64_t check_date_range(Isolate* vm, int64_t day) except NO_DAY nogil
# Cuts a number down to `most`, or throws if `rejects`. `what` names it.
cdef int constrain_field(Isolate* vm, int64_t number, int most, bint rejects, const char* what) except -1 nogil
cdef int64_t calendar_date_add(
    Isolate* vm, int calendar, int64_t start, DateDuration duration, bint rejects
) except NO_DAY nogil
cdef DateDuration calendar_date_until(int calendar, int64_t start, int64_t end, TemporalUnit largest) noexcept nogil
# The day that stands for a month and day in a PlainMonthDay.
cdef int64_t month_day_reference(Isolate* vm, int calendar, int code, int64_t wanted, bint rejects) except NO_DAY nogil
