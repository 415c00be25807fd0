"""Escape analysis: does without the cells that only this code reads and writes, whatever branches they cross."""

from jsengine.jit.graph.nodes cimport Graph, Node

# Which word of a new cell a load or a store touches, or -1. A store must fill it with a value.
cdef int word_index(Node* access) noexcept nogil
# True if anything changed. A cell that another held may then be seen to be unshared too.
cdef bint replace_unshared_cells(Graph* g) noexcept nogil
