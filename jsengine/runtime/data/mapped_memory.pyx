"""A memory reserves addresses for all that it may grow to. Where addresses are limited it takes only those that it
uses, far from everything else.
"""

from libc.stdint cimport int64_t, uint8_t

from jsengine.base.platform cimport atomic_add
from jsengine.base.reserve cimport system_can_spare
from jsengine.base.system cimport (
    addresses_are_limited, make_writable, map_pages, map_pages_at, reserve_pages, unmap_pages,
)
from jsengine.runtime.data.array_buffer cimport FIXED_LENGTH, SharedMemory, release_shared_memory

cdef enum:
    # Places 8 GiB apart, from 32 TiB on. Systems put programs below that or above 64 TiB.
    LONELY_SHIFT = 33
    LONELY_PLACES = 4096

cdef int64_t lonely_places_tried


cdef uint8_t* map_lonely_pages(size_t size) noexcept nogil:
    cdef size_t place
    cdef void* start
    if not system_can_spare(size):
        return NULL
    for _ in range(LONELY_PLACES):
        place = LONELY_PLACES + atomic_add(&lonely_places_tried, 1) % LONELY_PLACES
        start = map_pages_at(<void*>(place << LONELY_SHIFT), size)
        if start != NULL:
            return <uint8_t*>start
    return <uint8_t*>map_pages(size)


cdef SharedMemory* map_memory(size_t size, size_t wanted) noexcept nogil:
    cdef size_t mapped = wanted
    cdef uint8_t* start = NULL if addresses_are_limited() else <uint8_t*>reserve_pages(wanted)
    if start == NULL:
        start, mapped = map_lonely_pages(size), size
    elif not make_writable(start, size):
        unmap_pages(start, wanted)
        return NULL
    cdef SharedMemory* header = <SharedMemory*>start
    if header != NULL:
        header.references, header.max_byte_length, header.is_mapped = 1, FIXED_LENGTH, True
        header.data[<int>MAPPED_BYTES], header.data[<int>WANTED_BYTES] = mapped, wanted
    return header


cdef bint extend_memory(SharedMemory* header, size_t size, size_t growth) noexcept nogil:
    cdef char* end = <char*>header + size
    if size < header.data[<int>MAPPED_BYTES]:
        return make_writable(end, growth)
    if not system_can_spare(growth) or map_pages_at(end, growth) == NULL:
        return False
    header.data[<int>MAPPED_BYTES] += growth
    return True


cdef void release_mapped_memory(void* header) noexcept nogil:
    release_shared_memory(header)
