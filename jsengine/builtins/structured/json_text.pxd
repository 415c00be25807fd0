"""Finding the stretches of a string that JSON takes as they are, a word at a time."""

from libc.stdint cimport UINT64_MAX, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.base.platform cimport trailing_zeros64

ctypedef fused JsonUnit:
    uint8_t
    uint16_t


cdef inline bint is_json_special(uint32_t unit) noexcept nogil:
    return unit < 0x20 or unit == c'"' or unit == c'\\'


cdef inline uint64_t json_special_lanes(uint64_t word, uint64_t ones, uint64_t tops) noexcept nogil:
    """The top bit of the lowest lane that is a quote, a backslash or a control character; higher bits mean nothing."""
    return ((word - ones * 0x20) | ((word ^ ones * c'"') - ones) | ((word ^ ones * c'\\') - ones)) & ~word & tops


cdef inline bint copy_json_plain(char* out, const char* source, size_t length) noexcept nogil:
    """Copies Latin-1 text and says whether all of it was plain. The last load overlaps rather than overruns."""
    cdef uint64_t ones = UINT64_MAX // 0xFF, word, found = 0
    cdef uint32_t head, tail
    cdef size_t index = 0
    if length >= sizeof(word):
        while True:
            memcpy(&word, source + index, sizeof(word))
            memcpy(out + index, &word, sizeof(word))
            found = json_special_lanes(word, ones, ones << 7)
            if found or index == length - sizeof(word):
                return not found
            index = min(index + sizeof(word), length - sizeof(word))
    if length >= sizeof(head):
        memcpy(&head, source, sizeof(head))
        memcpy(&tail, source + length - sizeof(tail), sizeof(tail))
        memcpy(out, &head, sizeof(head))
        memcpy(out + length - sizeof(tail), &tail, sizeof(tail))
        return not json_special_lanes(<uint64_t>head << 32 | tail, ones, ones << 7)
    for index in range(length):
        out[index] = source[index]
        found |= is_json_special(<uint8_t>source[index])
    return not found


cdef inline const JsonUnit* skip_json_plain(const JsonUnit* at, const JsonUnit* end) noexcept nogil:
    cdef int lane_bits = 8 * sizeof(JsonUnit)
    cdef uint64_t ones = UINT64_MAX // ((1 << lane_bits) - 1), word, found
    while <size_t>(end - at) >= sizeof(word) // sizeof(JsonUnit):
        memcpy(&word, at, sizeof(word))
        found = json_special_lanes(word, ones, ones << (lane_bits - 1))
        if found:
            return at + trailing_zeros64(found) // lane_bits
        at += sizeof(word) // sizeof(JsonUnit)
    while at < end and not is_json_special(at[0]):
        at += 1
    return at
