"""The getters and setters of DataView, where the byte order is known. Each is an Inliner."""

from jsengine.jit.building.builder cimport Invocation
from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* inline_get_view_value(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_set_view_value(Graph* g, Invocation* call) noexcept nogil
