"""Iteration. The second register of a pair is an int32 exactly while an array is iterated without an iterator."""

from jsengine.jit.graph.nodes cimport Graph, Node

cdef void translate_iterator_open(Graph* g, int pair) noexcept nogil
cdef Node* translate_iterator_step(Graph* g, int pair) noexcept nogil
cdef void translate_iterator_close(Graph* g, int pair, int quiet) noexcept nogil
