"""Building and comparing guards."""

from libc.stdint cimport UINT64_MAX, uint32_t, uint64_t
from libc.string cimport memcmp

from jsengine.base.platform cimport trailing_zeros64
from jsengine.base.unicode_data cimport CodePointSet


cdef bint guards_overlap(const UnitGuard* left, const UnitGuard* right) noexcept nogil:
    cdef int index
    for index in range(GUARD_WORDS):
        if left.words[index] & right.words[index]:
            return True
    return False


cdef void set_bit_range(uint64_t* words, uint32_t start, uint32_t end) noexcept nogil:
    cdef uint32_t count
    while start < end:
        count = min(end - start, 64 - start % 64)
        words[start // 64] |= UINT64_MAX >> (64 - count) << start % 64
        start += count


cdef void guard_add_code_points(UnitGuard* guard, CodePointSet members, bint is_unicode) noexcept nogil:
    cdef uint32_t index, start, end, unit
    for index in range(0, members.count, 2):
        start = members.bounds[index]
        end = members.bounds[index + 1]
        set_bit_range(guard.words, start, min(end, <uint32_t>GUARD_NARROW_CLASSES))
        start = max(start, <uint32_t>GUARD_NARROW_CLASSES)
        if end >= start + GUARD_WIDE_CLASSES or (is_unicode and end > 0x10000):
            set_bit_range(guard.words, GUARD_NARROW_CLASSES, GUARD_END)
            return
        for unit in range(start, end):
            guard_add(guard, guard_class(unit))


cdef uint32_t guard_next_class(const UnitGuard* guard, uint32_t unit_class) noexcept nogil:
    cdef uint64_t rest
    while unit_class < GUARD_CLASSES:
        rest = guard.words[unit_class // 64] >> unit_class % 64
        if rest:
            return unit_class + trailing_zeros64(rest)
        unit_class = (unit_class | 63) + 1
    return unit_class


cdef bint guard_is_full(const UnitGuard* guard) noexcept nogil:
    cdef UnitGuard full
    guard_fill(&full)
    return memcmp(guard, &full, sizeof(UnitGuard)) == 0


cdef bint guard_is_only_unit(const UnitGuard* guard, uint32_t unit) noexcept nogil:
    return (
        unit < GUARD_NARROW_CLASSES and guard_next_class(guard, 0) == unit
        and guard_next_class(guard, unit + 1) >= GUARD_CLASSES
    )
