"""Turns decided branches into jumps, drops the blocks that nothing reaches, and joins blocks that form a line."""

from jsengine.jit.graph.nodes cimport Graph

# True if any block was unreachable.
cdef bint remove_unreachable(Graph* g) noexcept nogil
