"""The memory of buffers is kept for the next of the same size, since the C library's costs as much as the rest."""

from jsengine.heap.heap cimport Heap
from jsengine.heap.spaces cimport Spaces

cdef enum:
    # What the allocator and the collector keep for each block, however small. An External's size includes it.
    BLOCK_OVERHEAD = 48

# Zeroed memory that `realloc` takes, or NULL.
cdef void* take_block(Heap* heap, size_t size) noexcept nogil
# The `release` of an External that owns a block.
cdef void free_block(void* data) noexcept nogil
cdef void recycle_block(Spaces* spaces, void* data, size_t size) noexcept nogil
cdef void free_spare_blocks(Spaces* spaces) noexcept nogil
