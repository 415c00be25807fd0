"""BigInts, and the words that stand for them."""

from jsengine.backend.low.ir cimport LowValue
from jsengine.jit.graph.nodes cimport Node
from jsengine.jit.lowering.values cimport Lowering

cdef LowValue* lower_bigint(Lowering* l, Node* node) noexcept nogil
