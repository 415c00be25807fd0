"""Reading the texts of dates, times, offsets and durations."""

from libc.stdint cimport int64_t, uint16_t, uint32_t

from jsengine.base.gregorian cimport GregorianDate
from jsengine.base.text cimport Text, text_at
from jsengine.objects.isolate cimport Isolate

# The grammars that a text may follow.
cdef enum:
    DATE_TIME_SYNTAX = 1
    ZONED_SYNTAX = 2
    INSTANT_SYNTAX = 4
    TIME_SYNTAX = 8
    MONTH_DAY_SYNTAX = 16
    YEAR_MONTH_SYNTAX = 32
    ANY_TEMPORAL_SYNTAX = 63

cdef enum OffsetForm:
    NO_OFFSET
    UTC_DESIGNATOR
    OFFSET_IN_MINUTES
    EXACT_OFFSET

# An absent annotation is empty.
cdef struct ParsedDateTime:
    GregorianDate date
    bint has_time
    int64_t time
    OffsetForm offset_form
    int64_t offset
    Text zone
    Text calendar


cdef inline bint spells(Text text, const char* word) noexcept nogil:
    cdef uint32_t index
    for index in range(text.length):
        if word[index] == 0 or text_at(text, index) != <uint16_t>word[index]:
            return False
    return word[text.length] == 0


# The word is in lower case.
cdef bint spells_in_any_case(Text text, const char* word) noexcept nogil
# These say whether the text is valid.
cdef bint parse_date_time(Isolate* vm, Text text, int syntaxes, ParsedDateTime* parsed) except -1 nogil
cdef bint parse_duration(Isolate* vm, Text text, double* fields) except -1 nogil
cdef bint is_zone_name(Isolate* vm, Text text) except -1 nogil
# NO_OFFSET if the text is none. `offset` is in nanoseconds.
cdef OffsetForm parse_offset(Text text, int64_t* offset) noexcept nogil
# -1 if the text is none.
cdef int parse_month_code(Text text) noexcept nogil
