"""Operators that compute: on int32s while only those have been seen, then on floats, and at last in the runtime."""

from jsengine.bytecode.constants_gen cimport HINT_DOUBLE, HINT_ODDBALL, HINT_OTHER, HINT_STRING
from jsengine.jit.graph.nodes cimport Graph, Node
from jsengine.jit.graph.rows cimport RuntimeFunction

cdef enum:
    NOT_NUMERIC = HINT_STRING | HINT_OTHER
    OPERAND_HINTS = HINT_DOUBLE | HINT_ODDBALL | NOT_NUMERIC

# Whatever makes arithmetic on floats leave, the interpreter notes; so caution need go no further than floats.
cdef int operands_seen(Graph* g) noexcept nogil
cdef Node* as_float(Graph* g, Node* value, int hints) noexcept nogil
cdef Node* build_power(Graph* g, Node* base, Node* exponent) noexcept nogil
cdef Node* translate_arithmetic(Graph* g, Node* left, Node* right) noexcept nogil
cdef Node* translate_bitwise(Graph* g, Node* left, Node* right) noexcept nogil
cdef Node* translate_step(Graph* g, Node* value, int amount) noexcept nogil
cdef Node* translate_negation(Graph* g, Node* value) noexcept nogil
cdef Node* translate_bit_not(Graph* g, Node* value) noexcept nogil
cdef Node* translate_to_number(Graph* g, Node* value, RuntimeFunction* function) noexcept nogil
cdef Node* translate_to_key(Graph* g, Node* owner, Node* key) noexcept nogil
