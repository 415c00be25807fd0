"""Truths: as one test, as a jump, and as a check."""

from jsengine.backend.low.ir cimport LowBlock, LowFunction, LowValue, Test
from jsengine.jit.graph.nodes cimport Node
from jsengine.jit.lowering.values cimport Lowering

cdef Test cell_test(LowFunction* f, LowValue* value) noexcept nogil
cdef Test int32_test(LowFunction* f, LowValue* value) noexcept nogil
cdef Test number_test(LowFunction* f, LowValue* value) noexcept nogil
cdef Test kind_test(Lowering* l, int op, LowValue* cell) noexcept nogil
cdef Test test_of(Lowering* l, Node* node) noexcept nogil
cdef Test failure_test(LowFunction* f, LowValue* status) noexcept nogil
cdef void branch_on(Lowering* l, Node* node, LowBlock* yes, LowBlock* no) noexcept nogil
# For the current node.
cdef void check_test(Lowering* l, Test test) noexcept nogil
cdef void check_truth(Lowering* l, Node* node, bint wanted) noexcept nogil
cdef void branch_on_truth(Lowering* l, Node* node, LowBlock* yes, LowBlock* no) noexcept nogil
