"""A guard is a small, conservative set of what may come next in the subject.

Each Latin-1 unit has a bit of its own, wider units share a few, and one stands for the end of the subject.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from jsengine.base.unicode_data cimport CodePointSet

cdef enum:
    GUARD_NARROW_CLASSES = 256
    GUARD_WIDE_CLASSES = 32
    GUARD_END = GUARD_NARROW_CLASSES + GUARD_WIDE_CLASSES
    GUARD_CLASSES = GUARD_END + 1
    GUARD_WORDS = 5

cdef struct UnitGuard:
    uint64_t[GUARD_WORDS] words


cdef inline uint32_t guard_class(uint32_t unit) noexcept nogil:
    return unit if unit < GUARD_NARROW_CLASSES else GUARD_NARROW_CLASSES + unit % GUARD_WIDE_CLASSES


cdef inline bint guard_has(const UnitGuard* guard, uint32_t unit_class) noexcept nogil:
    return guard.words[unit_class >> 6] >> (unit_class & 63) & 1


cdef inline void guard_add(UnitGuard* guard, uint32_t unit_class) noexcept nogil:
    guard.words[unit_class >> 6] |= <uint64_t>1 << (unit_class & 63)


cdef inline void guard_merge(UnitGuard* guard, const UnitGuard* other) noexcept nogil:
    cdef int index
    for index in range(GUARD_WORDS):
        guard.words[index] |= other.words[index]


cdef inline uint32_t guard_wide_bits(const UnitGuard* guard) noexcept nogil:
    return <uint32_t>guard.words[GUARD_NARROW_CLASSES // 64]


cdef inline void guard_drop_wide(UnitGuard* guard) noexcept nogil:
    guard.words[GUARD_NARROW_CLASSES // 64] ^= guard_wide_bits(guard)


cdef inline void guard_fill(UnitGuard* guard) noexcept nogil:
    memset(guard, 0xFF, sizeof(UnitGuard))


cdef void set_bit_range(uint64_t* words, uint32_t start, uint32_t end) noexcept nogil
cdef bint guards_overlap(const UnitGuard* left, const UnitGuard* right) noexcept nogil
# Adds the first code unit of each member.
cdef void guard_add_code_points(UnitGuard* guard, CodePointSet members, bint is_unicode) noexcept nogil
# The guard's first class from `unit_class` on, or at least GUARD_CLASSES.
cdef uint32_t guard_next_class(const UnitGuard* guard, uint32_t unit_class) noexcept nogil
cdef bint guard_is_full(const UnitGuard* guard) noexcept nogil
cdef bint guard_is_only_unit(const UnitGuard* guard, uint32_t unit) noexcept nogil
