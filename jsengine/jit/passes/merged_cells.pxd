"""Turns a phi of new cells into one new cell of phis, which escape analysis may then take apart."""

from jsengine.jit.graph.nodes cimport Graph

# True if there was any.
cdef bint merge_new_cells(Graph* g) noexcept nogil
