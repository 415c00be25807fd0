"""BigInt arithmetic. What is then cut to 64 bits is done on words."""

from jsengine.jit.building.builder cimport Invocation
from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* as_bigint(Graph* g, Node* value) noexcept nogil
# The word that a BigInt is congruent to.
cdef Node* low_bits_of(Graph* g, Node* number) noexcept nogil
cdef Node* bigint_of_word(Graph* g, Node* word, bint is_signed) noexcept nogil
# NULL unless the current operator has met only BigInts.
cdef Node* translate_on_bigints(Graph* g, Node* left, Node* right) noexcept nogil

cdef Node* inline_bigint_constructor(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_as_n_bits(Graph* g, Invocation* call) noexcept nogil
