"""Range analysis: removes the overflow and bounds checks that the comparisons on the way to them have settled."""

from jsengine.jit.graph.nodes cimport Graph, Node

cdef bint is_bounds_test(Node* test) noexcept nogil
cdef void remove_settled_checks(Graph* g) noexcept nogil
