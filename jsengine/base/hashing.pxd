"""The step of every hash whose keys a script or its input may choose."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.base.digits cimport DoubleDigit


cdef inline uint64_t mix_hash(uint64_t state, uint64_t word) noexcept nogil:
    """The product's halves are folded together, so no change to `word` has an effect known without `state`."""
    cdef DoubleDigit product = <DoubleDigit>(state ^ word) * 0x9E3779B97F4A7C15ULL
    return <uint64_t>product ^ <uint64_t>(product >> 64)


cdef inline uint32_t hash_word(uint64_t state, uint64_t word) noexcept nogil:
    """The last step, or the only one."""
    return mix_hash(state, word) * 0x9E3779B97F4A7C15ULL >> 32
