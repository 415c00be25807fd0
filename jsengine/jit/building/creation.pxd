"""Literals, closures, arguments objects, and the helpers of tables/helpers.py."""

from jsengine.jit.graph.nodes cimport Graph, Node, NodeList

cdef enum:
    LONGEST_INLINE_ARRAY = 6

cdef Node* build_vector(Graph* g, NodeList items) noexcept nogil
cdef Node* build_with_shape(
    Graph* g, int kind, int flags, void* shape, NodeList overflow, NodeList rest
) noexcept nogil
# A plain object, or NULL if it is too large to allocate inline.
cdef Node* build_object(Graph* g, void* shape, NodeList values) noexcept nogil
cdef Node* build_array(Graph* g, NodeList values) noexcept nogil
cdef void translate_append(Graph* g, Node* array, Node* value) noexcept nogil
cdef Node* translate_object_literal(Graph* g, int slot, NodeList values) noexcept nogil
cdef Node* translate_closure(Graph* g, int slot) noexcept nogil
cdef Node* translate_helper(Graph* g, int helper, NodeList values) noexcept nogil
