"""A check of the whole heap, for the stress mode."""

from jsengine.heap.spaces cimport Spaces

# Aborts unless every pointer leads to a cell and the barrier has seen every old-to-young one. With `marked`, at the
# end of marking, it checks the marked cells, which must lead only to each other.
cdef void verify_heap(Spaces* spaces, bint marked) noexcept nogil
