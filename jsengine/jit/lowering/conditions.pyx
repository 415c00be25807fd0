# cython: infer_types=True
"""A test node has no code where it stands. Each user compares for itself, so flags never have to be kept."""

from libc.stdint cimport uint64_t

from jsengine.backend.low.ir cimport (
    IS_ABOVE, IS_AT_LEAST, IS_EQUAL, IS_LESS, IS_NOT_ABOVE, IS_NOT_BELOW, IS_UNEQUAL, LOW_AND, LOW_OR, LOW_SHIFT_RIGHT,
    LOW_SUBTRACT, LOW_WORD, LowBlock, LowFunction, LowValue, SHARES_BITS, SHARES_NO_BITS, STORED_INT32, Test, fall_into,
    jump_if, low_address, low_binary, low_branch, low_float, low_guard, low_immediate, low_load, low_move, low_select,
    low_test, low_truth, low_word, negated, new_low_block, start_low_block, test_against,
)
from jsengine.heap.core_cells_gen cimport FIRST_OBJECT_KIND, KIND_STRING, KIND_SYMBOL
from jsengine.heap.value cimport HOLE, INT_TAG, NULL_VALUE, TRUE, UNDEFINED
from jsengine.jit.graph.nodes cimport Node, has_trait, input_of
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_TAGGED, AT_VECTOR_CAPACITY, DO_BOTH, DO_COMPARE_FLOAT, DO_COMPARE_INT32, DO_COMPARE_WORD, DO_CONSTANT,
    DO_EITHER, DO_FAILED, DO_HAS_BITS, DO_HAS_ROOM, DO_IS_BOOLEAN, DO_IS_CELL, DO_IS_INT32, DO_IS_NULLISH, DO_IS_OBJECT,
    DO_IS_STRING, DO_NEEDS_NO_CLOSING, DO_NOT, IS_TEST, TYPE_NUMBER,
)
from jsengine.jit.graph.tables_gen cimport FIELD_KIND, FIELD_STRING_LENGTH
from jsengine.jit.lowering.exits cimport current_exit
from jsengine.jit.lowering.numbers cimport low_half, untagged_double
from jsengine.jit.lowering.values cimport Lowering, load_at, lowered, operand_value, value_as
from jsengine.jit.support cimport BLANK_CELL


cdef bint is_computed_here(Lowering* l, Node* node) noexcept nogil:
    return has_trait(node.op, IS_TEST) and not lowered(l, node).is_given


cdef Test cell_test(LowFunction* f, LowValue* value) noexcept nogil:
    return test_against(f, value, SHARES_NO_BITS, INT_TAG | <uint64_t>NULL_VALUE)


cdef Test int32_test(LowFunction* f, LowValue* value) noexcept nogil:
    return test_against(f, value, IS_NOT_BELOW, INT_TAG)


cdef Test number_test(LowFunction* f, LowValue* value) noexcept nogil:
    return test_against(f, value, SHARES_BITS, INT_TAG)


cdef LowValue* cell_or_blank(LowFunction* f, LowValue* value) noexcept nogil:
    """What is no cell becomes one that passes no test."""
    return low_select(f, cell_test(f, value), value, low_address(f, &BLANK_CELL[0]))


cdef Test kind_test(Lowering* l, int op, LowValue* cell) noexcept nogil:
    kind = load_at(l, FIELD_KIND, cell)
    if op == DO_IS_OBJECT:
        return test_against(l.function, kind, IS_NOT_BELOW, FIRST_OBJECT_KIND)
    return test_against(l.function, kind, IS_EQUAL, KIND_STRING)


cdef Test room_test(Lowering* l, Node* node) noexcept nogil:
    f = l.function
    vector, items, count = operand_value(l, node, 0), operand_value(l, node, 1), operand_value(l, node, 2)
    room = low_binary(f, LOW_SUBTRACT, low_load(f, STORED_INT32, vector, NULL, AT_VECTOR_CAPACITY), count)
    skipped = low_half(f, low_immediate(f, LOW_SHIFT_RIGHT, low_binary(f, LOW_SUBTRACT, items, vector), 3))
    # The header counts as one word skipped, which makes this strict.
    return low_test(IS_AT_LEAST, room, skipped)


cdef Test test_of(Lowering* l, Node* node) noexcept nogil:
    f, op = l.function, node.op
    if not is_computed_here(l, node):
        return test_against(f, value_as(l, node, AS_BOOL), IS_UNEQUAL, 0)
    if op == DO_NOT:
        return negated(test_of(l, input_of(node, 0)))
    if op == DO_FAILED:
        return failure_test(f, lowered(l, input_of(node, 0)).status)
    if op == DO_HAS_ROOM:
        return room_test(l, node)
    value = operand_value(l, node, 0)
    if op in (DO_COMPARE_INT32, DO_COMPARE_FLOAT, DO_COMPARE_WORD):
        return low_test(node.data, value, operand_value(l, node, 1))
    elif op in (DO_BOTH, DO_EITHER):
        joined = low_binary(f, LOW_AND if op == DO_BOTH else LOW_OR, value, operand_value(l, node, 1))
        return test_against(f, joined, IS_UNEQUAL, 0)
    elif op == DO_HAS_BITS:
        return test_against(f, value, SHARES_BITS, node.data)
    elif op == DO_IS_NULLISH:
        either = <uint64_t>UNDEFINED ^ <uint64_t>NULL_VALUE
        return test_against(f, low_immediate(f, LOW_OR, value, either), IS_EQUAL, <uint64_t>UNDEFINED)
    elif op == DO_IS_BOOLEAN:
        return test_against(f, low_immediate(f, LOW_OR, value, 1), IS_EQUAL, <uint64_t>TRUE)
    elif op in (DO_IS_OBJECT, DO_IS_STRING):
        return kind_test(l, op, cell_or_blank(f, value))
    elif op == DO_NEEDS_NO_CLOSING:
        is_finished = test_against(f, value, IS_EQUAL, <uint64_t>HOLE)
        return int32_test(f, low_select(f, is_finished, low_word(f, INT_TAG), value))
    elif op == DO_IS_CELL:
        return cell_test(f, value)
    return int32_test(f, value) if op == DO_IS_INT32 else number_test(f, value)


cdef Test failure_test(LowFunction* f, LowValue* status) noexcept nogil:
    return test_against(f, status, IS_EQUAL if status.type == LOW_WORD else IS_LESS, 0)


cdef void branch_on(Lowering* l, Node* node, LowBlock* yes, LowBlock* no) noexcept nogil:
    f, op = l.function, node.op if is_computed_here(l, node) else <int>DO_CONSTANT
    if op == DO_NOT:
        branch_on(l, input_of(node, 0), no, yes)
    elif op in (DO_BOTH, DO_EITHER):
        second = new_low_block(f, False)
        branch_on(l, input_of(node, 0), second if op == DO_BOTH else yes, no if op == DO_BOTH else second)
        start_low_block(f, second)
        l.conditional_depth += 1
        branch_on(l, input_of(node, 1), yes, no)
        l.conditional_depth -= 1
    elif op in (DO_IS_OBJECT, DO_IS_STRING):
        value = operand_value(l, node, 0)
        jump_if(f, negated(cell_test(f, value)), no, False)
        low_branch(f, kind_test(l, op, value), yes, no)
    else:
        low_branch(f, test_of(l, node), yes, no)


cdef void check_test(Lowering* l, Test test) noexcept nogil:
    f = l.function
    if l.failure != NULL:
        low_move(f, l.failure, low_binary(f, LOW_OR, l.failure, low_truth(f, negated(test))))
    elif l.refusal != NULL:
        jump_if(f, negated(test), l.refusal, False)
    else:
        low_guard(f, test, current_exit(l))


cdef void check_truth(Lowering* l, Node* node, bint wanted) noexcept nogil:
    f, op = l.function, node.op if is_computed_here(l, node) else <int>DO_CONSTANT
    if op == DO_NOT:
        check_truth(l, input_of(node, 0), not wanted)
    elif op == DO_EITHER and wanted:
        done, second = new_low_block(f, False), new_low_block(f, False)
        branch_on(l, input_of(node, 0), done, second)
        start_low_block(f, second)
        l.conditional_depth += 1
        check_truth(l, input_of(node, 1), True)
        l.conditional_depth -= 1
        fall_into(f, done)
    elif op in (DO_IS_OBJECT, DO_IS_STRING) and wanted:
        value = operand_value(l, node, 0)
        check_test(l, cell_test(f, value))
        check_test(l, kind_test(l, op, value))
    else:
        test = test_of(l, node)
        check_test(l, test if wanted else negated(test))


cdef void branch_on_truth(Lowering* l, Node* node, LowBlock* yes, LowBlock* no) noexcept nogil:
    f, value = l.function, value_as(l, node, AS_TAGGED)
    primitive, number = new_low_block(f, True), new_low_block(f, True)
    jump_if(f, test_against(f, value, IS_EQUAL, <uint64_t>TRUE), yes, False)
    jump_if(f, test_against(f, value, IS_NOT_ABOVE, <uint64_t>UNDEFINED), no, False)
    if node.type & TYPE_NUMBER:
        jump_if(f, number_test(f, value), number, False)
    low_branch(f, kind_test(l, DO_IS_OBJECT, value), yes, primitive)
    start_low_block(f, primitive)
    # A string's and a BigInt's length are in the same place.
    jump_if(f, test_against(f, load_at(l, FIELD_STRING_LENGTH, value), IS_UNEQUAL, 0), yes, False)
    low_branch(f, test_against(f, load_at(l, FIELD_KIND, value), IS_EQUAL, KIND_SYMBOL), yes, no)
    if node.type & TYPE_NUMBER:
        start_low_block(f, number)
        jump_if(f, test_against(f, value, IS_ABOVE, INT_TAG), yes, False)
        # The int32 0 reads as a NaN.
        low_branch(f, low_test(IS_UNEQUAL, untagged_double(f, value), low_float(f, 0)), yes, no)
