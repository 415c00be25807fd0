"""https://github.com/Cyan4973/xxHash/blob/dev/doc/xxhash_spec.md

zlib's CRC would take longer than all the rest of opening a snapshot.
"""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy

cdef const uint64_t PRIME_1 = 0x9E3779B185EBCA87ULL
cdef const uint64_t PRIME_2 = 0xC2B2AE3D27D4EB4FULL
cdef const uint64_t PRIME_3 = 0x165667B19E3779F9ULL
cdef const uint64_t PRIME_4 = 0x85EBCA77C2B2AE63ULL
cdef const uint64_t PRIME_5 = 0x27D4EB2F165667C5ULL

cdef enum:
    STRIPE_BYTES = 32


cdef inline uint64_t rotated(uint64_t bits, int count) noexcept nogil:
    return bits << count | bits >> (64 - count)


cdef inline uint64_t read_lane(const uint8_t* bytes, size_t size) noexcept nogil:
    cdef uint64_t lane = 0
    memcpy(&lane, bytes, size)
    return lane


cdef inline uint64_t accumulate(uint64_t accumulator, uint64_t lane) noexcept nogil:
    return rotated(accumulator + lane * PRIME_2, 31) * PRIME_1


cdef inline uint64_t merge(uint64_t hash, uint64_t accumulator) noexcept nogil:
    return (hash ^ accumulate(0, accumulator)) * PRIME_1 + PRIME_4


cdef uint64_t hash_stripes(const uint8_t* bytes, const uint8_t* end) noexcept nogil:
    cdef uint64_t first = PRIME_1 + PRIME_2, second = PRIME_2, third = 0, fourth = 0 - PRIME_1
    while bytes < end:
        first = accumulate(first, read_lane(bytes, 8))
        second = accumulate(second, read_lane(bytes + 8, 8))
        third = accumulate(third, read_lane(bytes + 16, 8))
        fourth = accumulate(fourth, read_lane(bytes + 24, 8))
        bytes += STRIPE_BYTES
    cdef uint64_t hash = rotated(first, 1) + rotated(second, 7) + rotated(third, 12) + rotated(fourth, 18)
    return merge(merge(merge(merge(hash, first), second), third), fourth)


cdef uint64_t checksum_of(const void* data, size_t size) noexcept nogil:
    cdef const uint8_t* end = <const uint8_t*>data + size
    cdef const uint8_t* bytes = end - size % STRIPE_BYTES
    cdef uint64_t hash = size + (hash_stripes(<const uint8_t*>data, bytes) if size >= STRIPE_BYTES else PRIME_5)
    while end - bytes >= 8:
        hash = rotated(hash ^ accumulate(0, read_lane(bytes, 8)), 27) * PRIME_1 + PRIME_4
        bytes += 8
    if end - bytes >= 4:
        hash = rotated(hash ^ read_lane(bytes, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3
        bytes += 4
    while bytes < end:
        hash = rotated(hash ^ bytes[0] * PRIME_5, 11) * PRIME_1
        bytes += 1
    hash = (hash ^ hash >> 33) * PRIME_2
    hash = (hash ^ hash >> 29) * PRIME_3
    return hash ^ hash >> 32
