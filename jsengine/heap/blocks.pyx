"""A spare block begins with the address of the next."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from jsengine.heap.heap cimport Heap
from jsengine.heap.spaces cimport Spaces, spaces_of

cdef enum:
    LARGEST_SMALL = 256
    MOST_SMALL_BYTES = 1 << 20
    # Between these, the C library hands freed blocks back to the system, and has to fault each page in again.
    LEAST_LARGE = 1 << 14
    MOST_LARGE = 1 << 21
    MOST_LARGE_BYTES = 1 << 24

cdef struct SpareList:
    void** first
    size_t count

cdef struct SpareBlocks:
    size_t small_bytes
    SpareList[<int>LARGEST_SMALL + 1] small
    # All of the last such size that was asked for.
    SpareList large
    size_t large_size


cdef void free_list(SpareList* spares) noexcept nogil:
    cdef void** block
    while spares.first != NULL:
        block, spares.first = spares.first, <void**>spares.first[0]
        free(block)
    spares.count = 0


cdef void* take_block(Heap* heap, size_t size) noexcept nogil:
    cdef SpareBlocks* spares = <SpareBlocks*>spaces_of(heap).spare_blocks
    cdef SpareList* fitting = NULL
    if spares != NULL and size <= LARGEST_SMALL:
        fitting = &spares.small[size]
    elif spares != NULL and size == spares.large_size:
        fitting = &spares.large
    elif spares != NULL and LEAST_LARGE <= size <= MOST_LARGE:
        free_list(&spares.large)
        spares.large_size = size
    if fitting == NULL or fitting.first == NULL:
        # An empty buffer needs an address too, since NULL means detached.
        return calloc(max(size, <size_t>1), 1)
    cdef void** block = fitting.first
    fitting.first, fitting.count = <void**>block[0], fitting.count - 1
    spares.small_bytes -= size + BLOCK_OVERHEAD if size <= LARGEST_SMALL else 0
    return memset(block, 0, size)


cdef void free_block(void* data) noexcept nogil:
    free(data)


cdef void recycle_block(Spaces* spaces, void* data, size_t size) noexcept nogil:
    cdef bint is_small = sizeof(void*) <= size <= LARGEST_SMALL
    cdef SpareList* fitting
    if spaces.spare_blocks == NULL and (is_small or LEAST_LARGE <= size <= MOST_LARGE):
        spaces.spare_blocks = calloc(1, sizeof(SpareBlocks))
    cdef SpareBlocks* spares = <SpareBlocks*>spaces.spare_blocks
    if spares != NULL and is_small and spares.small_bytes < MOST_SMALL_BYTES:
        fitting = &spares.small[size]
        spares.small_bytes += size + BLOCK_OVERHEAD
    elif spares != NULL and size and size == spares.large_size and spares.large.count * size < MOST_LARGE_BYTES:
        fitting = &spares.large
    else:
        free(data)
        return
    (<void**>data)[0], fitting.first, fitting.count = fitting.first, <void**>data, fitting.count + 1


cdef void free_spare_blocks(Spaces* spaces) noexcept nogil:
    cdef SpareBlocks* spares = <SpareBlocks*>spaces.spare_blocks
    cdef size_t size
    if spares != NULL:
        for size in range(LARGEST_SMALL + 1):
            free_list(&spares.small[size])
        free_list(&spares.large)
    free(spares)
    spaces.spare_blocks = NULL
