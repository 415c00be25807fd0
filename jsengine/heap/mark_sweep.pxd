"""Collection of the old generation."""

from jsengine.heap.spaces cimport Spaces

# Directly after a scavenge that promoted all it could.
cdef void mark_and_sweep(Spaces* spaces) noexcept nogil
