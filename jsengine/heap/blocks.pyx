"""A spare block begins with the address of the next."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from jsengine.heap.heap cimport Heap
from jsengine.heap.spaces cimport Spaces, spaces_of

cdef enum:
    LARGEST_SPARE = 256
    MOST_SPARE_BYTES = 1 << 20

cdef struct SpareBlocks:
    size_t bytes
    (void**)[<int>LARGEST_SPARE + 1] first


cdef void* take_block(Heap* heap, size_t size) noexcept nogil:
    cdef SpareBlocks* spares = <SpareBlocks*>spaces_of(heap).spare_blocks
    cdef void** block = spares.first[size] if spares != NULL and size <= LARGEST_SPARE else NULL
    if block == NULL:
        # An empty buffer needs an address too, since NULL means detached.
        return calloc(max(size, <size_t>1), 1)
    spares.first[size] = <void**>block[0]
    spares.bytes -= size + BLOCK_OVERHEAD
    return memset(block, 0, size)


cdef void free_block(void* data) noexcept nogil:
    free(data)


cdef void recycle_block(Spaces* spaces, void* data, size_t size) noexcept nogil:
    cdef bint is_wanted = sizeof(void*) <= size <= LARGEST_SPARE
    if is_wanted and spaces.spare_blocks == NULL:
        spaces.spare_blocks = calloc(1, sizeof(SpareBlocks))
    cdef SpareBlocks* spares = <SpareBlocks*>spaces.spare_blocks
    if not is_wanted or spares == NULL or spares.bytes > MOST_SPARE_BYTES:
        free(data)
        return
    (<void**>data)[0], spares.first[size] = spares.first[size], <void**>data
    spares.bytes += size + BLOCK_OVERHEAD


cdef void free_spare_blocks(Spaces* spaces) noexcept nogil:
    cdef SpareBlocks* spares = <SpareBlocks*>spaces.spare_blocks
    cdef size_t size
    cdef void** block
    for size in range(LARGEST_SPARE + 1 if spares != NULL else 0):
        while spares.first[size] != NULL:
            block, spares.first[size] = spares.first[size], <void**>spares.first[size][0]
            free(block)
    free(spares)
    spaces.spare_blocks = NULL
