"""Computes each value once, and drops the loads, checks, branches and barriers whose outcome is already known."""

from jsengine.jit.graph.nodes cimport Graph

cdef void number_values(Graph* g) noexcept nogil
