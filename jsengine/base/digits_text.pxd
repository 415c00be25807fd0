"""Magnitudes to and from text, in any radix from 2 to 36."""

from libc.stdint cimport int64_t

from jsengine.base.digits cimport Digit, Digits
from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

# Bounds from above the room, in characters, that format_digits needs.
cdef size_t digits_text_room(Digits a, int radix) noexcept nogil
# Writes `a` at the end of `room` characters, and returns how many of them it takes.
cdef int64_t format_digits(Limits* limits, char* out, size_t room, Digits a, int radix) except -1 nogil
# Bounds from above the room, in digits, that parse_digits needs.
cdef size_t parsed_digits_room(Text text, int radix) noexcept nogil
# Reads valid digits with no sign or prefix, skipping `_`, and returns the magnitude's length.
cdef int64_t parse_digits(Limits* limits, Digit* out, Text text, int radix) except -1 nogil
