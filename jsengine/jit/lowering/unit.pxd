"""Lowers a finished graph to one function with the signature of an Entry."""

from jsengine.jit.graph.nodes cimport Block, Graph, Node
from jsengine.jit.lowering.values cimport Lowering

cdef void prepare_block(Lowering* l, Block* block) noexcept nogil
cdef int storage_of(int rep) noexcept nogil
cdef void lower_node(Lowering* l, Node* node, int op) noexcept nogil
cdef void start_lowered_block(Lowering* l, Block* block) noexcept nogil
cdef Lowering* lower_graph(Graph* g) noexcept nogil
