"""Sweeping of the old generation, a page at a time."""

from jsengine.heap.spaces cimport SizeClass, Spaces

# Directly after marking. Frees large cells and externals, and sets `old_bytes` to what lives.
cdef void start_sweeping(Spaces* spaces) noexcept nogil
# False if the size class has no unswept page.
cdef bint sweep_next_page(Spaces* spaces, SizeClass* size_class) noexcept nogil
# Sweeps about `budget` bytes; true if nothing is left.
cdef bint sweep_some(Spaces* spaces, size_t budget) noexcept nogil
