"""`for…in`, and what is known of its key."""

from jsengine.jit.building.builder cimport Invocation
from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* translate_for_in_next(Graph* g, Node* enumerator) noexcept nogil
# NULL unless that is the key of a `for…in`.
cdef Node* enumerator_of(Node* key) noexcept nogil
cdef Node* enumerated_value(Graph* g, Node* owner, Node* enumerator) noexcept nogil

cdef Node* inline_object_prototype_has_own_property(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_object_has_own(Graph* g, Invocation* call) noexcept nogil
