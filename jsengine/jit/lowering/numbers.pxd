"""Arithmetic, and conversions between numbers."""

from jsengine.backend.low.ir cimport LowFunction, LowValue
from jsengine.builtins.intl.words cimport word
from jsengine.jit.graph.nodes cimport Node
from jsengine.jit.lowering.values cimport Lowering

cdef LowValue* low_half(LowFunction* f, LowValue* word) noexcept nogil
cdef LowValue* sign_extended(LowFunction* f, LowValue* small) noexcept nogil
cdef LowValue* untagged_double(LowFunction* f, LowValue* value) noexcept nogil
cdef int integer_operation(int op) noexcept nogil
# As that operation, which may be the node's own without its check. The ranges are sections of their table.
cdef LowValue* lower_number(Lowering* l, Node* node, int op) noexcept nogil
