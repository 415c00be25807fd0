"""Moves out of a loop what every turn would compute alike, checks included."""

from jsengine.jit.graph.nodes cimport Graph

cdef void hoist_invariants(Graph* g) noexcept nogil
