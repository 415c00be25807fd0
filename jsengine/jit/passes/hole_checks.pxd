"""Drops the check that a value is not the hole where a stronger check of it follows, with the same exit."""

from jsengine.jit.graph.nodes cimport Graph

cdef void remove_implied_hole_checks(Graph* g) noexcept nogil
