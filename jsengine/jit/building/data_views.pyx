# cython: infer_types=True
"""Floats are moved as integers, so that their bytes can be reversed."""

from libc.stdint cimport uint32_t

from jsengine.backend.low.ir cimport IS_AT_LEAST, IS_NOT_ABOVE, STORED_INT32, STORED_UINT16, STORED_WORD, storage_shift
from jsengine.heap.core_cells_gen cimport KIND_DATA_VIEW
from jsengine.jit.building.assembler cimport (
    as_int32, as_number, compare_with, load_field, require, require_kind_of, store_field,
)
from jsengine.jit.building.bigints cimport as_bigint, low_bits_of
from jsengine.jit.building.builder cimport Invocation, argument_of
from jsengine.jit.building.elements cimport bytes_field, typed_field, value_of_element, view_data, view_length
from jsengine.jit.building.numbers cimport truncated_argument, variant_of
from jsengine.jit.graph.nodes cimport Graph, Node, bool_node, emit1, emit2, emit_comparison, int32_node, word_node
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_WORD, DO_ADD_WORDS, DO_BITS_OF_DOUBLE, DO_BITS_OF_SINGLE, DO_COMPARE_WORD, DO_CONSTANT,
    DO_DOUBLE_OF_BITS, DO_REVERSE_INT32, DO_REVERSE_WORD, DO_SHIFT_RIGHT, DO_SHIFT_RIGHT_UNSIGNED, DO_SINGLE_OF_BITS,
    DO_ZERO_EXTEND,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.runtime.behaviours.typed_array cimport holds_bigints
from jsengine.runtime.data.typed_elements cimport ELEMENT_FLOAT32, ELEMENT_FLOAT64


cdef Field* raw_field(Graph* g, int element_type) noexcept nogil:
    if element_type in (ELEMENT_FLOAT32, ELEMENT_FLOAT64):
        return bytes_field(g, STORED_INT32 if element_type == ELEMENT_FLOAT32 else STORED_WORD)
    return typed_field(g, element_type)


cdef Node* little_endian_flag(Graph* g, Invocation* call, uint32_t index) noexcept nogil:
    """A constant, or NULL."""
    if call.arguments.count <= index or argument_of(call, index) == g.undefined:
        return bool_node(g, False)
    flag = argument_of(call, index)
    return flag if flag.op == DO_CONSTANT and flag.rep == AS_BOOL else NULL


cdef Node* view_address(Graph* g, Invocation* call, Field* field) noexcept nogil:
    require_kind_of(g, call.this, KIND_DATA_VIEW)
    length = view_length(g, call.this)
    data = view_data(g, call.this)
    index = as_int32(g, argument_of(call, 0))
    require(g, compare_with(g, index, IS_AT_LEAST, 0))
    offset = emit1(g, DO_ZERO_EXTEND, index)
    end = emit2(g, DO_ADD_WORDS, offset, word_node(g, 1 << storage_shift(field.storage)))
    require(g, emit_comparison(g, DO_COMPARE_WORD, end, IS_NOT_ABOVE, length))
    return emit2(g, DO_ADD_WORDS, data, offset)


cdef Node* in_byte_order(Graph* g, Node* value, Field* field, bint is_little_endian) noexcept nogil:
    cdef int bits = 8 << storage_shift(field.storage)
    if is_little_endian or bits == 8:
        return value
    if field.rep == AS_WORD:
        return emit1(g, DO_REVERSE_WORD, value)
    shift = DO_SHIFT_RIGHT_UNSIGNED if field.storage == STORED_UINT16 else DO_SHIFT_RIGHT
    return emit2(g, shift, emit1(g, DO_REVERSE_INT32, value), int32_node(g, 32 - bits))


cdef Node* inline_get_view_value(Graph* g, Invocation* call) noexcept nogil:
    element_type, flag = variant_of(g, call), little_endian_flag(g, call, 1)
    field = raw_field(g, element_type)
    if field == NULL or flag == NULL:
        return NULL
    value = in_byte_order(g, load_field(g, field, view_address(g, call, field)), field, flag.data)
    if element_type in (ELEMENT_FLOAT32, ELEMENT_FLOAT64):
        return emit1(g, DO_SINGLE_OF_BITS if element_type == ELEMENT_FLOAT32 else DO_DOUBLE_OF_BITS, value)
    return value_of_element(g, element_type, value)


cdef Node* inline_set_view_value(Graph* g, Invocation* call) noexcept nogil:
    element_type, flag = variant_of(g, call), little_endian_flag(g, call, 2)
    field = raw_field(g, element_type)
    if field == NULL or flag == NULL:
        return NULL
    if element_type in (ELEMENT_FLOAT32, ELEMENT_FLOAT64):
        op = DO_BITS_OF_SINGLE if element_type == ELEMENT_FLOAT32 else DO_BITS_OF_DOUBLE
        value = emit1(g, op, as_number(g, argument_of(call, 1)))
    elif holds_bigints(element_type):
        value = low_bits_of(g, as_bigint(g, argument_of(call, 1)))
    else:
        value = truncated_argument(g, call, 1)
    value = in_byte_order(g, value, field, flag.data)
    store_field(g, field, view_address(g, call, field), value)
    return g.undefined
