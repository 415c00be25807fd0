"""For the test mode JSENGINE_FORCE_DEOPT: now and then, each exit is taken although its check would have passed."""

from jsengine.jit.graph.nodes cimport Graph

cdef void force_exits(Graph* g) noexcept nogil
