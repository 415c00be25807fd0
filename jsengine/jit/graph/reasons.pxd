"""The name of what a node checks."""

from jsengine.jit.graph.nodes cimport Graph, Node

# An ExitReason.
cdef int reason_to_exit(Graph* g, Node* node) noexcept nogil
