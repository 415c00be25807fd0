"""Iteration. The second register of a pair is an int32 exactly while an array is iterated without an iterator."""

from jsengine.jit.building.builder cimport Fork
from jsengine.jit.graph.nodes cimport Graph, Node

cdef void translate_iterator_open(Graph* g, int pair) noexcept nogil
# The instruction's second operand is where to go when it is done.
cdef void go_on_or_finish(Graph* g, Fork fork) noexcept nogil
cdef Node* unless_done(Graph* g, Node* value) noexcept nogil
cdef Node* translate_iterator_step(Graph* g, int pair) noexcept nogil
cdef void translate_iterator_close(Graph* g, int pair, int quiet) noexcept nogil
