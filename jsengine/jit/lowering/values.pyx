# cython: infer_types=True
"""An operation asks for its inputs before it branches, since a conversion serves the rest of its block."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from jsengine.backend.low.ir cimport (
    IS_EQUAL, IS_UNORDERED, LOW_FLOAT, LOW_INT32, LOW_OR, LOW_REINTERPRET, LOW_SUBTRACT, LOW_TO_FLOAT, LOW_TO_INTEGER,
    LOW_WORD, LOW_ZERO_EXTEND, LowBlock, LowFunction, LowValue, fall_into, load_word, low_address, low_constant,
    low_copy, low_float, low_immediate, low_int32, low_load, low_move, low_select, low_test, low_truth, low_unary,
    low_word,
)
from jsengine.backend.workspace cimport take_zeroed
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.value cimport DOUBLE_OFFSET, FALSE, INT_TAG
from jsengine.jit.graph.image cimport may_move, table_index_of
from jsengine.jit.graph.nodes cimport Block, Node, input_of, is_address_node, is_constant_cell, number_in, tagged_bits
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_FLOAT, AS_INT32, AS_TAGGED, AS_WORD, DO_ABSOLUTE, DO_CONSTANT, DO_FLOAT_ADD, DO_FLOAT_MULTIPLY,
    DO_FLOAT_SUBTRACT, DO_MATH_FUNCTION, DO_RANDOM, DO_SQUARE_ROOT,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport OPERATIONS
from jsengine.jit.lowering.conditions cimport test_of

cdef enum:
    FRACTIONAL_DEPTH = 4


cdef Lowered* lowered(Lowering* l, Node* node) noexcept nogil:
    if node.note == NULL:
        node.note = take_zeroed(l.graph.space, sizeof(Lowered))
    return <Lowered*>node.note


cdef LoweredBlock* lowered_block(Block* block) noexcept nogil:
    return <LoweredBlock*>block.note


cdef int low_type(int rep) noexcept nogil:
    return LOW_FLOAT if rep == AS_FLOAT else LOW_INT32 if rep in (AS_INT32, AS_BOOL) else LOW_WORD


cdef bint is_fractional(Node* node, int depth) noexcept nogil:
    """Whether the interpreter too would usually hold this float as a double, whole or not."""
    if node.op == DO_CONSTANT:
        return node.rep == AS_FLOAT
    if node.op == DO_FLOAT_MULTIPLY and input_of(node, 0).rep == AS_FLOAT and input_of(node, 1).rep == AS_FLOAT:
        return True
    if depth and node.op in (DO_FLOAT_ADD, DO_FLOAT_SUBTRACT, DO_FLOAT_MULTIPLY):
        return is_fractional(input_of(node, 0), depth - 1) or is_fractional(input_of(node, 1), depth - 1)
    return node.op in (DO_RANDOM, DO_MATH_FUNCTION, DO_SQUARE_ROOT, DO_ABSOLUTE)


cdef LowValue* tagged_small(LowFunction* f, LowValue* small, uint64_t tag) noexcept nogil:
    return low_immediate(f, LOW_OR, low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, small), tag)


cdef LowValue* bits_of_float(LowFunction* f, LowValue* number) noexcept nogil:
    return low_unary(f, LOW_REINTERPRET, LOW_WORD, number)


cdef LowValue* float_of(LowFunction* f, LowValue* integer) noexcept nogil:
    return low_unary(f, LOW_TO_FLOAT, LOW_FLOAT, integer)


cdef LowValue* tagged_double(LowFunction* f, LowValue* bits) noexcept nogil:
    """The negated offset is the tag of an int32, so one register may serve for both."""
    return low_immediate(f, LOW_SUBTRACT, bits, -DOUBLE_OFFSET)


cdef LowValue* tagged_float(Lowering* l, Node* node) noexcept nogil:
    f, number = l.function, lowered(l, node).value
    if l.has_raw_floats:
        # A NaN from a typed array may have any bits, and some of those would read as a pointer.
        plain = low_constant(f, LOW_FLOAT, 0x7FF8ULL << 48)
        number = low_select(f, low_test(IS_UNORDERED, number, number), plain, number)
    bits = bits_of_float(f, number)
    if is_fractional(node, FRACTIONAL_DEPTH):
        return tagged_double(f, bits)
    # The interpreter would have kept some of these results as int32s, and feedback elsewhere counts on that.
    whole = low_unary(f, LOW_TO_INTEGER, LOW_INT32, number)
    is_whole = low_test(IS_EQUAL, bits_of_float(f, float_of(f, whole)), bits)
    return low_select(f, is_whole, tagged_small(f, whole, INT_TAG), tagged_double(f, bits))


cdef LowValue* converted(Lowering* l, Node* node, int rep) noexcept nogil:
    f, image = l.function, l.graph.image
    if node.op == DO_CONSTANT:
        place = <Value*>(image.request.table + 1) + table_index_of(image, <void*>node.data)
        return load_word(f, low_address(f, place), 0)
    if rep == AS_BOOL:
        return low_truth(f, test_of(l, node))
    if rep == AS_FLOAT:
        return float_of(f, lowered(l, node).value)
    if node.rep == AS_FLOAT:
        return tagged_float(l, node)
    return tagged_small(f, value_as(l, node, node.rep), INT_TAG if node.rep == AS_INT32 else <uint64_t>FALSE)


cdef LowValue* value_as(Lowering* l, Node* node, int rep) noexcept nogil:
    rep = AS_TAGGED if rep == AS_WORD else rep
    if node.op == DO_CONSTANT:
        if rep == AS_FLOAT:
            return low_float(l.function, number_in(node))
        if rep != AS_TAGGED:
            return low_int32(l.function, node.data)
        if not is_constant_cell(node) and not is_address_node(l.graph, node):
            return low_word(l.function, tagged_bits(node))
        if node.rep == AS_WORD or not may_move(l.graph.image, <void*>node.data):
            return low_address(l.function, <void*>node.data)
    note = lowered(l, node)
    if note.value != NULL and (node.rep == rep or node.rep == AS_WORD):
        return note.value
    if note.converted_in == l.graph.block and note.conversions[rep] != NULL:
        return note.conversions[rep]
    value = converted(l, node, rep)
    if not l.conditional_depth:
        if note.converted_in != l.graph.block:
            memset(note.conversions, 0, sizeof(note.conversions))
        note.converted_in, note.conversions[rep] = l.graph.block, value
    return value


cdef LowValue* operand_value(Lowering* l, Node* node, int index) noexcept nogil:
    return value_as(l, input_of(node, index), OPERATIONS[node.op].operands >> index * 8 & 0xFF)


cdef LowValue* tagged_input(Lowering* l, Node* node, int index) noexcept nogil:
    return value_as(l, input_of(node, index), AS_TAGGED)


cdef LowValue* load_at(Lowering* l, Field* field, LowValue* base) noexcept nogil:
    return low_load(l.function, field.storage, base, NULL, field.offset)


cdef LowValue* variable_from(LowFunction* f, LowValue* first) noexcept nogil:
    return low_copy(f, first)


cdef void finish_with(LowFunction* f, LowValue* result, LowValue* value, LowBlock* done) noexcept nogil:
    low_move(f, result, value)
    fall_into(f, done)


cdef void reserve_list(Lowering* l, size_t words) noexcept nogil:
    l.function.area_bytes = max(l.function.area_bytes, <uint32_t>(l.list + words * sizeof(Value)))
