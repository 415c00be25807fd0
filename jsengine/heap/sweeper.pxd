"""Sweeping of the old generation, a page at a time, by the heap's own thread and by one that helps all heaps."""

from jsengine.heap.spaces cimport Spaces

# Directly after marking. Frees large cells and externals, and sets `old_bytes` to what lives.
cdef void start_sweeping(Spaces* spaces) noexcept nogil
# For a size class whose free list is empty. It may stay so.
cdef void find_free_cells(Spaces* spaces, int size_class) noexcept nogil
# Sees that about `budget` more bytes are swept; true if nothing is left. SIZE_MAX leaves nothing.
cdef bint sweep_some(Spaces* spaces, size_t budget) noexcept nogil
# Before a heap is freed: takes back all its pages, swept or not.
cdef void abandon_sweeping(Spaces* spaces) noexcept nogil
