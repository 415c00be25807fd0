"""Delays each allocation, within its block, until something needs the cell."""

from jsengine.jit.graph.nodes cimport Graph

# True if some load was answered, which may let more be simplified.
cdef bint delay_allocations(Graph* g) noexcept nogil
