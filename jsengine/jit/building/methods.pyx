# cython: infer_types=True
"""The methods of Map and Set run no script, so what is known of other objects outlives them."""

from libc.stdint cimport INT32_MAX

from jsengine.backend.low.ir cimport IS_AT_LEAST, IS_EQUAL, IS_LESS, IS_NOT_ABOVE, IS_UNEQUAL
from jsengine.backend.workspace cimport append_to
from jsengine.heap.collections_cells_gen cimport KIND_MAP, KIND_SET
from jsengine.heap.core_cells_gen cimport KIND_ARRAY, KIND_PROXY, KIND_STRING, KIND_TYPED_ARRAY
from jsengine.heap.host_cells_gen cimport KIND_HOST_LIST
from jsengine.jit.building.assembler cimport (
    are_same, as_int32, compare, compare_with, differ, end_way, enters_way, insist, load_field, no_values, open_choice,
    open_fast_path, or_else_constant, require, require_kind_of, store_field, store_indexed, untouched_elements,
)
from jsengine.jit.building.builder cimport Invocation, argument_of
from jsengine.jit.building.calls cimport build_call
from jsengine.jit.building.creation cimport LONGEST_INLINE_ARRAY, build_array
from jsengine.jit.building.elements cimport (
    append_item, build_code_unit, inherits_no_elements, item_field, item_of, present_item, require_plain_array,
    view_length,
)
from jsengine.jit.building.numbers cimport truncated_argument, variant_of
from jsengine.jit.building.walker cimport or_else_runtime, runtime1, runtime2, runtime3
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, bool_node, copied_nodes, emit1, emit2, emit3, emit_comparison, int32_node, nodes_of,
    word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_ADD, DO_BIT_AND, DO_COMPARE_WORD, DO_CONSTANT, DO_EXACT_SUBTRACT, DO_IS_CELL, DO_SELECT_INT32, DO_SELECT_VALUE,
    DO_UNIT_STRING, DO_VIEW_LENGTH, DO_WORD_TO_INT32, TYPE_NUMBER,
)
from jsengine.jit.graph.tables_gen cimport (
    FIELD_COUNT, FIELD_ITEMS, FIELD_KIND, FIELD_LENGTH, FIELD_TABLE, FIELD_TABLE_COUNT, RUN_COLLECTION_DELETE,
    RUN_COLLECTION_GET, RUN_COLLECTION_HAS, RUN_COLLECTION_PUT, RUN_NEW_ARRAY_OF_HOLES, RUN_POP,
)

cdef enum:
    FIRST_LEAD_SURROGATE = 0xD800
    SURROGATE_MASK = 0xFC00


cdef Node* inline_string_char_code_at(Graph* g, Invocation* call) noexcept nogil:
    require_kind_of(g, call.this, KIND_STRING)
    index = as_int32(g, argument_of(call, 0)) if call.arguments.count else int32_node(g, 0)
    return build_code_unit(g, call.this, index)


cdef Node* inline_string_char_at(Graph* g, Invocation* call) noexcept nogil:
    return emit1(g, DO_UNIT_STRING, inline_string_char_code_at(g, call))


cdef Node* inline_string_code_point_at(Graph* g, Invocation* call) noexcept nogil:
    unit = inline_string_char_code_at(g, call)
    masked = emit2(g, DO_BIT_AND, unit, int32_node(g, SURROGATE_MASK))
    require(g, compare_with(g, masked, IS_UNEQUAL, FIRST_LEAD_SURROGATE))
    return unit


cdef Node* inline_string_from_char_code(Graph* g, Invocation* call) noexcept nogil:
    if call.arguments.count > 1:
        return NULL
    return emit1(g, DO_UNIT_STRING, emit2(g, DO_BIT_AND, truncated_argument(g, call, 0), int32_node(g, 0xFFFF)))


cdef void require_fast_array(Graph* g, Node* array) noexcept nogil:
    require_kind_of(g, array, KIND_ARRAY)
    require_plain_array(g, array)
    require(g, compare(g, load_field(g, FIELD_COUNT, array), IS_EQUAL, load_field(g, FIELD_LENGTH, array)))


cdef Node* inline_array_prototype_push(Graph* g, Invocation* call) noexcept nogil:
    if call.arguments.count > 1 or not inherits_no_elements(g):
        return NULL
    require_fast_array(g, call.this)
    return append_item(g, call.this, argument_of(call, 0))


cdef Node* inline_array_prototype_pop(Graph* g, Invocation* call) noexcept nogil:
    if not inherits_no_elements(g):
        return NULL
    require_fast_array(g, call.this)
    array, choice = call.this, open_fast_path(g)
    if enters_way(g, choice):
        last = emit2(g, DO_EXACT_SUBTRACT, load_field(g, FIELD_COUNT, array), int32_node(g, 1))
        items = load_field(g, FIELD_ITEMS, array)
        item = item_of(g, array, items, last)
        store_indexed(g, item_field(g), items, last, g.hole)
        store_field(g, FIELD_COUNT, array, last)
        store_field(g, FIELD_LENGTH, array, last)
        end_way(g, choice, item)
    return or_else_runtime(g, choice, RUN_POP, nodes_of(g, 1, array))


cdef Node* inline_array_prototype_at(Graph* g, Invocation* call) noexcept nogil:
    require_kind_of(g, call.this, KIND_ARRAY)
    index, length = as_int32(g, argument_of(call, 0)), load_field(g, FIELD_LENGTH, call.this)
    require(g, compare_with(g, length, IS_AT_LEAST, 0))
    from_end = emit2(g, DO_ADD, length, index)
    return present_item(g, call.this, emit3(g, DO_SELECT_INT32, compare_with(g, index, IS_LESS, 0), from_end, index))


cdef Node* inline_construct_array(Graph* g, Invocation* call) noexcept nogil:
    cdef NodeList holes = no_values()
    if call.arguments.count != 1 or not argument_of(call, 0).type & TYPE_NUMBER:
        return build_array(g, call.arguments)
    length = as_int32(g, argument_of(call, 0))
    if length.op == DO_CONSTANT and 0 <= length.data <= LONGEST_INLINE_ARRAY:
        for _ in range(length.data):
            append_to(g.space, &holes, g.hole)
        return build_array(g, holes)
    require(g, compare_with(g, length, IS_AT_LEAST, 0))
    return runtime1(g, RUN_NEW_ARRAY_OF_HOLES, length)


cdef Node* inline_array_is_array(Graph* g, Invocation* call) noexcept nogil:
    value, choice = argument_of(call, 0), open_choice(g, 2)
    if enters_way(g, choice):
        require(g, emit1(g, DO_IS_CELL, value))
        kind = load_field(g, FIELD_KIND, value)
        insist(g, compare_with(g, kind, IS_UNEQUAL, KIND_PROXY))
        insist(g, compare_with(g, kind, IS_UNEQUAL, KIND_HOST_LIST))
        end_way(g, choice, compare_with(g, kind, IS_EQUAL, KIND_ARRAY))
    return or_else_constant(g, choice, bool_node(g, False))


cdef Node* inline_typed_array_length_getter(Graph* g, Invocation* call) noexcept nogil:
    require_kind_of(g, call.this, KIND_TYPED_ARRAY)
    length = view_length(g, call.this)
    if length.op != DO_VIEW_LENGTH:
        require(g, differ(g, length, word_node(g, 0)))
    require(g, emit_comparison(g, DO_COMPARE_WORD, length, IS_NOT_ABOVE, word_node(g, INT32_MAX)))
    return emit1(g, DO_WORD_TO_INT32, length)


cdef Node* inline_function_prototype_call(Graph* g, Invocation* call) noexcept nogil:
    if call.arguments.count == 0:
        return build_call(g, call.this, g.undefined, no_values(), True)
    rest = copied_nodes(g, call.arguments.items + 1, call.arguments.count - 1)
    return build_call(g, call.this, argument_of(call, 0), rest, True)


cdef Node* inline_function_prototype_apply(Graph* g, Invocation* call) noexcept nogil:
    known = untouched_elements(g, argument_of(call, 1))
    return NULL if known == NULL else build_call(g, call.this, argument_of(call, 0), known[0], True)


cdef Node* receiver_of_kind(Graph* g, Invocation* call, int kind) noexcept nogil:
    require_kind_of(g, call.this, kind)
    return call.this


cdef Node* inline_map_prototype_get(Graph* g, Invocation* call) noexcept nogil:
    value = runtime2(g, RUN_COLLECTION_GET, receiver_of_kind(g, call, KIND_MAP), argument_of(call, 0))
    return emit3(g, DO_SELECT_VALUE, are_same(g, value, g.hole), g.undefined, value)


cdef Node* inline_map_prototype_set(Graph* g, Invocation* call) noexcept nogil:
    runtime3(g, RUN_COLLECTION_PUT, receiver_of_kind(g, call, KIND_MAP), argument_of(call, 0), argument_of(call, 1))
    return call.this


cdef Node* inline_set_prototype_add(Graph* g, Invocation* call) noexcept nogil:
    runtime3(g, RUN_COLLECTION_PUT, receiver_of_kind(g, call, KIND_SET), argument_of(call, 0), g.undefined)
    return call.this


# The methods that Map and Set share have the kind as their variant.

cdef Node* inline_collection_prototype_has(Graph* g, Invocation* call) noexcept nogil:
    return runtime2(g, RUN_COLLECTION_HAS, receiver_of_kind(g, call, variant_of(g, call)), argument_of(call, 0))


cdef Node* inline_collection_prototype_delete(Graph* g, Invocation* call) noexcept nogil:
    return runtime2(g, RUN_COLLECTION_DELETE, receiver_of_kind(g, call, variant_of(g, call)), argument_of(call, 0))


cdef Node* inline_collection_size_getter(Graph* g, Invocation* call) noexcept nogil:
    return load_field(g, FIELD_TABLE_COUNT, load_field(g, FIELD_TABLE, receiver_of_kind(g, call, variant_of(g, call))))
