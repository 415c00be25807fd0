"""UTF-8, as https://encoding.spec.whatwg.org/#utf-8 has it. A lone surrogate is written as U+FFFD."""

from libc.stdint cimport int64_t, uint32_t, uint8_t

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

cdef enum:
    REPLACEMENT_CHARACTER = 0xFFFD
    # What take_utf8 gives in place of a code point.
    MALFORMED_UTF8 = 0x110000
    UNFINISHED_UTF8 = 0x110001

# The text that some bytes make, provided that they are well formed.
cdef struct Utf8Measure:
    size_t units
    uint8_t greatest_byte


cdef inline uint8_t* put_utf8(uint8_t* out, uint32_t point) noexcept nogil:
    if point < 0x80:
        out[0] = point
        return out + 1
    if point < 0x800:
        out[0], out[1] = 0xC0 | point >> 6, 0x80 | point & 0x3F
        return out + 2
    if point < 0x10000:
        out[0], out[1], out[2] = 0xE0 | point >> 12, 0x80 | point >> 6 & 0x3F, 0x80 | point & 0x3F
        return out + 3
    out[0], out[1] = 0xF0 | point >> 18, 0x80 | point >> 12 & 0x3F
    out[2], out[3] = 0x80 | point >> 6 & 0x3F, 0x80 | point & 0x3F
    return out + 4


cdef size_t ascii_prefix_length(const uint8_t* data, size_t length) noexcept nogil
cdef int64_t utf8_length(Limits* limits, Text text) except -1 nogil
# Writes whole characters while they fit. Gives the bytes written, and in `read` the units that they stand for.
cdef int64_t write_utf8(Limits* limits, Text text, uint8_t* out, size_t room, size_t* read) except -1 nogil
# Moves `cursor`, which is before `end`, past a character, or past the longest start of one.
cdef uint32_t take_utf8(const uint8_t** cursor, const uint8_t* end) noexcept nogil
cdef int measure_utf8(Limits* limits, const uint8_t* data, size_t length, Utf8Measure* measure) except -1 nogil
# Fills `out`, which has been measured. False if the bytes are malformed, or another thread has changed them since.
cdef bint read_utf8(Limits* limits, const uint8_t* data, size_t length, Text out) except -1 nogil
cdef bint is_utf8(Limits* limits, const uint8_t* data, size_t length) except -1 nogil
# How many of the last bytes are the start of a character that more bytes could finish.
cdef size_t unfinished_utf8_length(const uint8_t* data, size_t length) noexcept nogil
