# jsengine: cflags -O3 -mavx2
"""Any code here may use AVX2, so nothing runs at import."""

from libc.stdint cimport uint32_t, uint64_t


cdef extern from "vectors.h" nogil:
    # Cython takes it for a number, and so lets C's operators through.
    ctypedef uint64_t Longs "js_longs"
    Longs load_longs "js_load_longs"(const void* place) noexcept
    Longs longs_equal "js_equal"(Longs vector, uint64_t value) noexcept
    uint32_t byte_signs "js_byte_signs"(Longs vector) noexcept

cdef enum:
    LANES = 4


cdef size_t count_other_words(const uint64_t* words, size_t length, uint64_t one, uint64_t other) noexcept nogil:
    cdef size_t done = 0
    cdef Longs first, second
    while done + 2 * LANES <= length:
        first, second = load_longs(words + done), load_longs(words + done + <size_t>LANES)
        if byte_signs(
            longs_equal(first, one) | longs_equal(first, other) | longs_equal(second, one) | longs_equal(second, other)
        ):
            break
        done += 2 * LANES
    return done
