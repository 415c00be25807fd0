"""From the options of a DateTimeFormat to one of ICU's patterns, and back. Skeletons are ASCII, with a terminator."""

from libc.stdint cimport int32_t, uint16_t

from jsengine.builtins.intl.parts cimport Span
from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef enum:
    PATTERN_SIZE = 256
    CALENDAR_COUNT = 16

# In the order in which they are read.
cdef enum Component:
    COMPONENT_WEEKDAY
    COMPONENT_ERA
    COMPONENT_YEAR
    COMPONENT_MONTH
    COMPONENT_DAY
    COMPONENT_DAY_PERIOD
    COMPONENT_HOUR
    COMPONENT_MINUTE
    COMPONENT_SECOND
    COMPONENT_FRACTION
    COMPONENT_ZONE
    COMPONENT_COUNT

# What is formatted: each of Temporal's kinds in their order, or else a Date.
cdef enum DateForm:
    FORM_PLAIN_DATE
    FORM_PLAIN_DATE_TIME
    FORM_PLAIN_YEAR_MONTH
    FORM_PLAIN_MONTH_DAY
    FORM_ZONED_DATE_TIME
    FORM_PLAIN_TIME
    FORM_INSTANT
    FORM_DATE
    FORM_COUNT

# Who asks for a format, which decides what it must have and what it has by default.
cdef enum DateRequest:
    REQUEST_OF_CONSTRUCTOR
    REQUEST_DATE
    REQUEST_TIME
    REQUEST_DATE_AND_TIME

# Up to `icu_locale`, in the order of resolvedOptions. `components` are as they were asked for.
cdef struct DateSettings:
    Value locale
    Value calendar
    Value numbering_system
    Value time_zone
    Value hour_cycle
    Value hour12
    Value[<int>COMPONENT_COUNT] components
    Value date_style
    Value time_style
    Value icu_locale
    Value request

# A pattern that is that of two styles may come with numerals of its own. Any other has UDAT_PATTERN for both.
cdef struct DatePattern:
    int date_style
    int time_style
    int32_t length
    uint16_t[PATTERN_SIZE] units

cdef const char* CALENDARS
# In the order of UDateFormatHourCycle.
cdef const char* HOUR_CYCLES

# The index among HOUR_CYCLES for K, h, H or k; else -1.
cdef int hour_cycle_of_symbol(int symbol) noexcept nogil
# The isolate's UDateTimePatternGenerator for a locale. Valid until the next poll.
cdef void* pattern_generator(Isolate* vm, Value icu_locale) except NULL nogil
# From `weekday` to `timeStyle`. The request must have been set.
cdef int read_date_components(Isolate* vm, DateSettings* settings, Value options) except -1 nogil
# Moves on to the next run of one symbol that is not in quotes. Start with an empty span.
cdef bint next_field(const DatePattern* pattern, Span* field) noexcept nogil
# Throws if the options ask for nothing that the form has.
cdef int choose_pattern(Isolate* vm, const DateSettings* settings, DateForm form, DatePattern* pattern) except -1 nogil
# Replaces the components with those that a pattern shows.
cdef void read_back_components(Isolate* vm, DateSettings* settings, const DatePattern* pattern) noexcept nogil
