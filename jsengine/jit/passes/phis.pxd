"""Removes the phis that choose nothing, and picks how the others are held."""

from jsengine.jit.graph.nodes cimport Graph, NodeList

cdef void remove_redundant_phis(Graph* g) noexcept nogil
cdef NodeList all_phis(Graph* g) noexcept nogil
# A phi is held as its inputs are. A loop that treats a variable as a number also checks on entry that it is.
cdef void select_representations(Graph* g) noexcept nogil
