"""Hashing, comparing and copying text of either width."""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy

from jsengine.base.hashing cimport hash_word, mix_hash

cdef enum:
    # A loop of this many turns over a local block is one that the C compiler makes vector instructions of.
    LANES = 16


cdef uint32_t text_hash(Text text) noexcept nogil:
    return seeded_text_hash(text, 0)


cdef uint32_t seeded_text_hash(Text text, uint64_t seed) noexcept nogil:
    # Four units at a time, each widened to 16 bits.
    cdef uint64_t state = seed + text.length
    cdef uint64_t word
    cdef size_t index = 0
    while index + 4 <= text.length:
        if text.wide:
            word = (<const uint64_t*>text.data)[index // 4]
        else:
            word = (<const uint32_t*>text.data)[index // 4]
            word = (word | word << 16) & 0x0000FFFF0000FFFFULL
            word = (word | word << 8) & 0x00FF00FF00FF00FFULL
        state = mix_hash(state, word)
        index += 4
    word = 0
    while index < text.length:
        word = word << 16 | text_at(text, index)
        index += 1
    return hash_word(state, word) | 0x80000000U


cdef bint text_equals(Text a, Text b) noexcept nogil:
    if a.length != b.length:
        return False
    if a.wide == b.wide:
        return memcmp(a.data, b.data, <size_t>a.length << a.wide) == 0
    return text_compare(a, b) == 0


cdef int text_compare(Text a, Text b) noexcept nogil:
    cdef uint32_t shared = min(a.length, b.length)
    cdef uint32_t index
    cdef int order = 0
    if not a.wide and not b.wide:
        order = memcmp(a.data, b.data, shared)
    else:
        for index in range(shared):
            order = <int>text_at(a, index) - <int>text_at(b, index)
            if order:
                break
    return order if order else (a.length > b.length) - (a.length < b.length)


cdef bint text_fits_latin1(Text text) noexcept nogil:
    cdef const uint16_t* units = <const uint16_t*>text.data
    cdef size_t index = 0, lane
    cdef uint16_t all_bits = 0
    if not text.wide:
        return True
    while index + LANES <= text.length and all_bits <= 0xFF:
        for lane in range(<size_t>LANES):
            all_bits |= units[index + lane]
        index += LANES
    while index < text.length and all_bits <= 0xFF:
        all_bits |= units[index]
        index += 1
    return all_bits <= 0xFF


cdef inline void widen_units(uint16_t* out, const uint8_t* units, size_t length) noexcept nogil:
    cdef uint8_t[LANES] block
    cdef size_t index = 0, lane
    while index + LANES <= length:
        memcpy(block, units + index, sizeof(block))
        for lane in range(<size_t>LANES):
            out[index + lane] = block[lane]
        index += LANES
    for lane in range(index, length):
        out[lane] = units[lane]


cdef inline void narrow_units(uint8_t* out, const uint16_t* units, size_t length) noexcept nogil:
    cdef uint16_t[LANES] block
    cdef size_t index = 0, lane
    while index + LANES <= length:
        memcpy(block, units + index, sizeof(block))
        for lane in range(<size_t>LANES):
            out[index + lane] = <uint8_t>block[lane]
        index += LANES
    for lane in range(index, length):
        out[lane] = <uint8_t>units[lane]


cdef void text_copy(void* destination, bint wide, Text text) noexcept nogil:
    if wide == text.wide:
        memcpy(destination, text.data, <size_t>text.length << wide)
    elif wide:
        widen_units(<uint16_t*>destination, <const uint8_t*>text.data, text.length)
    else:
        narrow_units(<uint8_t*>destination, <const uint16_t*>text.data, text.length)


cdef uint32_t text_code_point_at(Text text, uint32_t index) noexcept nogil:
    cdef uint32_t unit = text_at(text, index)
    if is_lead_surrogate(unit) and index + 1 < text.length and is_trail_surrogate(text_at(text, index + 1)):
        return combine_surrogates(unit, text_at(text, index + 1))
    return unit


cdef int64_t text_to_index(Text text) noexcept nogil:
    cdef int64_t value = 0
    cdef uint32_t index, digit
    if not 1 <= text.length <= 10 or (text.length > 1 and text_at(text, 0) == c'0'):
        return -1
    for index in range(text.length):
        digit = text_at(text, index) - c'0'
        if digit > 9:
            return -1
        value = value * 10 + digit
    return value if value < 0xFFFFFFFFLL else -1
