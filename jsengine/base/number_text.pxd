"""Exact conversions between doubles and text. Output is ASCII with no terminator; formatters return its length."""

from libc.stdint cimport int64_t, uint32_t

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

cdef enum:
    # Room for format_number and format_integer, and for a terminator after them.
    NUMBER_TEXT_SIZE = 32
    # Room for every other formatter: radix 2 takes up to 1,077 characters.
    LONG_NUMBER_TEXT_SIZE = 1100
    NOT_A_DIGIT = 36
    # The readers here poll only within long texts; their callers count this many characters as a unit of work.
    CHARACTERS_PER_POLL_UNIT = 8


cdef inline uint32_t digit_value(uint32_t unit) noexcept nogil:
    """What a character is worth in radix 36, or NOT_A_DIGIT; so `digit_value(unit) < radix` tests for a digit."""
    if unit - <uint32_t>c'0' < 10:
        return unit - c'0'
    if (unit | 0x20) - <uint32_t>c'a' < 26:
        return (unit | 0x20) - c'a' + 10
    return NOT_A_DIGIT


cdef inline char digit_character(uint32_t digit) noexcept nogil:
    return digit + (c'0' if digit < 10 else c'a' - 10)


# Number::toString in radix 10.
cdef int format_number(double number, char* out) noexcept nogil
cdef int format_integer(int64_t integer, char* out) noexcept nogil
cdef int format_number_in_radix(double number, int radix, char* out) noexcept nogil
# The next three take a finite number and at most 100 digits; format_fixed takes one below 1e21 in magnitude.
cdef int format_fixed(double number, int fraction_digits, char* out) noexcept nogil
# Negative `fraction_digits` means as many as necessary.
cdef int format_exponential(double number, int fraction_digits, char* out) noexcept nogil
cdef int format_precision(double number, int precision, char* out) noexcept nogil
# The shortest digits of a finite magnitude, times a power of ten, rounded half up to at most 100 fraction digits.
cdef int format_rounded(double magnitude, int exponent, int least, int most, char* out) noexcept nogil

# StringToNumber.
cdef int text_to_number(Limits* limits, Text text, double* number) except -1 nogil
# The same for fewer than NUMBER_TEXT_SIZE units, which is too few to poll.
cdef double short_text_to_number(Text text) noexcept nogil
# The value of an unsigned decimal literal that is known to be well formed (`1_000.5e-3`, `.5`, `5.`, `089`).
cdef double decimal_text_to_number(Limits* limits, Text literal) except -1 nogil
# The value of digits with no prefix or sign, skipping `_`. Correctly rounded in radix 10 and in powers of two.
cdef double radix_text_to_number(Limits* limits, Text digits, int radix) except -1 nogil
# What parseFloat and parseInt make of a text; a radix of zero means that none was given.
cdef int parse_float_prefix(Limits* limits, Text text, double* number) except -1 nogil
cdef int parse_integer_prefix(Limits* limits, Text text, int radix, double* number) except -1 nogil
# Takes a StringIntegerLiteral apart; false if the text is none. A blank text has no digits, and means zero.
cdef bint find_integer_digits(Limits* limits, Text text, Text* digits, int* radix, bint* negative) except -1 nogil
# For exponents from 0 to 22.
cdef double exact_power_of_ten(int exponent) noexcept nogil
