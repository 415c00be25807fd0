"""`map`, `reduce` and the other array methods with callbacks, as loops into which the callback is inlined."""

from jsengine.jit.building.builder cimport Invocation
from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* inline_visit_elements(Graph* g, Invocation* call) noexcept nogil
