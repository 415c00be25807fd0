"""Equality, order and tests of type."""

from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* translate_comparison(Graph* g, int opcode, Node* left, Node* right) noexcept nogil
cdef Node* translate_type_test(Graph* g, Node* value, int name) noexcept nogil
cdef Node* translate_instance_of(Graph* g, Node* value, Node* constructor, int slot) noexcept nogil
