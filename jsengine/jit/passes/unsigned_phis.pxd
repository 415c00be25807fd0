"""Holds a variable that is always a uint32, such as a hash, as its 32 bits and not as a float."""

from jsengine.jit.graph.nodes cimport Graph

cdef void hold_unsigned_as_bits(Graph* g) noexcept nogil
