"""A borrowed view of Latin-1 or UTF-16 code units: the one form of text that all layers share."""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport strlen

cdef struct Text:
    const void* data
    uint32_t length
    bint wide


cdef inline uint16_t text_at(Text text, size_t index) noexcept nogil:
    if text.wide:
        return (<const uint16_t*>text.data)[index]
    return (<const uint8_t*>text.data)[index]


cdef inline Text text_slice(Text text, uint32_t start, uint32_t end) noexcept nogil:
    return Text(<const char*>text.data + (<size_t>start << text.wide), end - start, text.wide)


cdef inline Text ascii_text(const char* characters) noexcept nogil:
    return Text(characters, strlen(characters), False)


cdef inline bint is_lead_surrogate(uint32_t unit) noexcept nogil:
    return unit >> 10 == 0xD800 >> 10


cdef inline bint is_trail_surrogate(uint32_t unit) noexcept nogil:
    return unit >> 10 == 0xDC00 >> 10


cdef inline uint32_t combine_surrogates(uint32_t lead, uint32_t trail) noexcept nogil:
    return 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00)


cdef inline uint16_t lead_surrogate_of(uint32_t code_point) noexcept nogil:
    return 0xD800 + ((code_point - 0x10000) >> 10)


cdef inline uint16_t trail_surrogate_of(uint32_t code_point) noexcept nogil:
    return 0xDC00 + (code_point & 0x3FF)


# These depend on the code units alone, not on their width. A hash is never zero.
cdef uint32_t text_hash(Text text) noexcept nogil
cdef uint32_t seeded_text_hash(Text text, uint64_t seed) noexcept nogil
cdef bint text_equals(Text a, Text b) noexcept nogil
cdef int text_compare(Text a, Text b) noexcept nogil
cdef bint text_fits_latin1(Text text) noexcept nogil
# Narrowing requires that the text fits.
cdef void text_copy(void* destination, bint wide, Text text) noexcept nogil
# A lone surrogate is its own code point.
cdef uint32_t text_code_point_at(Text text, uint32_t index) noexcept nogil
# The array index (below 2**32 - 1) that the text spells canonically, or -1.
cdef int64_t text_to_index(Text text) noexcept nogil
