# cython: infer_types=True
"""These spell out what runtime/operations/bigint.pyx does in C."""

from libc.stdint cimport uint64_t

from jsengine.backend.low.ir cimport (
    IS_EQUAL, IS_LESS, IS_UNEQUAL, LOW_SUBTRACT, LOW_WORD, LowFunction, LowValue, STORED_UINT8, jump_if, load_word,
    low_address, low_binary, low_call, low_copy, low_guard, low_load, low_move, low_select, low_store, low_truth,
    low_word, negated, new_low_block, store_word, test_against,
)
from jsengine.heap.core_cells_gen cimport BigInt, KIND_BIGINT
from jsengine.heap.heap cimport GC_YOUNG, HEADER_FIELD_SHIFT, cell_header
from jsengine.heap.value cimport HOLE
from jsengine.jit.graph.nodes cimport Node
from jsengine.jit.graph.numbers_gen cimport (
    AT_BIG_INT_NEGATIVE, AT_BIG_INT_NOT_SHAPE, DO_BIGINT_LOW_BITS, DO_BIGINT_OF_WORD, DO_KNOWN_BIGINT,
    DO_WORD_OPERATION,
)
from jsengine.jit.graph.tables_gen cimport FIELD_BIGINT_LENGTH
from jsengine.jit.lowering.conditions cimport check_test, failure_test
from jsengine.jit.lowering.exits cimport unwinding_exit
from jsengine.jit.lowering.memory cimport take_young_room
from jsengine.jit.lowering.values cimport Lowering, finish_with, load_at, operand_value, variable_from
from jsengine.jit.support cimport apply_unless_too_large


cdef LowValue* negated_word(LowFunction* f, LowValue* word) noexcept nogil:
    return low_binary(f, LOW_SUBTRACT, low_word(f, 0), word)


cdef LowValue* lower_low_bits(Lowering* l, LowValue* number) noexcept nogil:
    f, done = l.function, new_low_block(l.function, False)
    bits = variable_from(f, low_word(f, 0))
    jump_if(f, test_against(f, load_at(l, FIELD_BIGINT_LENGTH, number), IS_EQUAL, 0), done, False)
    low_move(f, bits, load_word(f, number, sizeof(BigInt)))
    jump_if(f, test_against(f, low_load(f, STORED_UINT8, number, NULL, AT_BIG_INT_NEGATIVE), IS_EQUAL, 0), done, False)
    finish_with(f, bits, negated_word(f, bits), done)
    return bits


cdef LowValue* lower_bigint_of_word(Lowering* l, LowValue* word, bint is_signed) noexcept nogil:
    cdef size_t size = sizeof(BigInt) + sizeof(uint64_t)
    cdef uint64_t header = cell_header(KIND_BIGINT, GC_YOUNG, size)
    f, cell = l.function, take_young_room(l, size)
    headers = low_word(f, header), low_word(f, header | 1ULL << HEADER_FIELD_SHIFT)
    store_word(f, cell, 0, low_select(f, test_against(f, word, IS_EQUAL, 0), headers[0], headers[1]))
    store_word(f, cell, AT_BIG_INT_NOT_SHAPE, low_word(f, 1))
    if is_signed:
        is_negative = test_against(f, word, IS_LESS, 0)
        low_store(f, STORED_UINT8, cell, NULL, AT_BIG_INT_NEGATIVE, low_truth(f, is_negative))
        word = low_select(f, is_negative, negated_word(f, word), word)
    store_word(f, cell, sizeof(BigInt), word)
    return cell


cdef LowValue* lower_bigint(Lowering* l, Node* node) noexcept nogil:
    f, first = l.function, operand_value(l, node, 0)
    if node.op == DO_KNOWN_BIGINT:
        return low_copy(f, first)
    if node.op == DO_BIGINT_LOW_BITS:
        return lower_low_bits(l, first)
    if node.op == DO_BIGINT_OF_WORD:
        return lower_bigint_of_word(l, first, node.data)
    second = operand_value(l, node, 1)
    if node.op == DO_WORD_OPERATION:
        return low_binary(f, node.data, first, second)
    cdef (LowValue*)[4] arguments = [l.vm, low_word(f, node.data), first, second]
    result = low_call(f, LOW_WORD, low_address(f, <void*>apply_unless_too_large), arguments, 4)
    low_guard(f, negated(failure_test(f, result)), unwinding_exit(l))
    check_test(l, test_against(f, result, IS_UNEQUAL, <uint64_t>HOLE))
    return result
