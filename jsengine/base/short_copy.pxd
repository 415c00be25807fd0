"""Copying text without a call, where it is short enough for the call to cost more than the copy."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.base.platform cimport likely
from jsengine.base.text cimport Text, text_copy


cdef inline void copy_short_bytes(char* out, const char* source, size_t size) noexcept nogil:
    """Up to two words. The moves overlap rather than overrun."""
    if size >= sizeof(uint64_t):
        memcpy(out, source, sizeof(uint64_t))
        memcpy(out + size - sizeof(uint64_t), source + size - sizeof(uint64_t), sizeof(uint64_t))
    elif size >= sizeof(uint32_t):
        memcpy(out, source, sizeof(uint32_t))
        memcpy(out + size - sizeof(uint32_t), source + size - sizeof(uint32_t), sizeof(uint32_t))
    elif size:
        out[0] = source[0]
        out[size // 2] = source[size // 2]
        out[size - 1] = source[size - 1]


cdef inline void copy_piece(void* destination, bint wide, Text text) noexcept nogil:
    """Does what text_copy does."""
    if likely(wide == text.wide and <size_t>text.length << wide <= 2 * sizeof(uint64_t)):
        copy_short_bytes(<char*>destination, <const char*>text.data, <size_t>text.length << wide)
    else:
        text_copy(destination, wide, text)
