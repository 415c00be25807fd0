"""Makes a cell only on the paths where something else may see it."""

from jsengine.jit.graph.nodes cimport Graph

# True if a load was answered.
cdef bint sink_allocations(Graph* g) noexcept nogil
