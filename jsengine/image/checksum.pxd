"""The checksum of stored forms."""

from libc.stdint cimport uint64_t

# XXH64 with the seed 0.
cdef uint64_t checksum_of(const void* data, size_t size) noexcept nogil
