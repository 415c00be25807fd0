"""A check of the whole heap, for the stress mode."""

from jsengine.heap.spaces cimport Spaces

# Aborts unless every pointer leads to a cell and the barrier has seen every old-to-young one.
cdef void verify_heap(Spaces* spaces) noexcept nogil
