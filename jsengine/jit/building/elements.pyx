# cython: infer_types=True
"""What depends only on the receiver comes before the checks of the index, so that it can leave a loop."""

from libc.stdint cimport INT32_MAX, uint64_t

from jsengine.backend.low.ir cimport (
    IS_AT_LEAST, IS_BELOW, IS_EQUAL, STORED_DOUBLE, STORED_INT16, STORED_INT32, STORED_INT8, STORED_SINGLE,
    STORED_UINT16, STORED_UINT8, STORED_WORD,
)
from jsengine.bytecode.constants_gen cimport (
    HINT_DOUBLE, HINT_OUT_OF_BOUNDS, RECEIVER_ARRAY, RECEIVER_GROWN, RECEIVER_STRING, RECEIVER_TYPED_ARRAY,
)
from jsengine.heap.core_cells_gen cimport KIND_ARRAY, KIND_STRING, KIND_SYMBOL, KIND_TYPED_ARRAY
from jsengine.jit.building.arithmetic cimport NOT_NUMERIC
from jsengine.jit.building.assembler cimport (
    as_int32, as_number, assume, close_choice, compare, compare_with, converted_number, differ, end_way, enters_way,
    has_flags, load_field, load_indexed, open_choice, open_fast_path, origin_of, require, require_kind_of, store_field,
    store_indexed,
)
from jsengine.jit.building.bigints cimport as_bigint, bigint_of_word, low_bits_of
from jsengine.jit.building.builder cimport builder_of, current_code, hints_at, is_cautious
from jsengine.jit.building.enumeration cimport enumerated_value, enumerator_of
from jsengine.jit.building.properties cimport access_by_symbol
from jsengine.jit.building.walker cimport call_runtime, never_ran, or_else_runtime, runtime3, strictness
from jsengine.jit.graph.image cimport copied_kind, copied_word, is_intact
from jsengine.jit.graph.nodes cimport (
    Graph, LIKELY_TRUE, Node, address_node, emit1, emit2, emit3, emit_comparison, emit_node, int32_node,
    is_constant_cell, nodes_of, unique_field, word_field, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_FLOAT, AS_INT32, AS_WORD, DO_ADD_WORDS, DO_BARRIER, DO_CLAMP_TO_BYTE, DO_CODE_UNIT, DO_COMPARE_WORD,
    DO_CONSTANT, DO_EXACT_ADD, DO_FLOAT_TO_INT32, DO_HAS_ROOM, DO_ODDBALL_TO_NUMBER, DO_SAME_INT32, DO_SIGN_EXTEND,
    DO_STRING_DATA, DO_SUBTRACT, DO_TRUNCATE, DO_UNIT_STRING, DO_UNSIGNED_TO_FLOAT, DO_VIEW_LENGTH, DO_WIDEN_FOR_VALUE,
    REGION_BYTES, REGION_CONSTANT, REGION_ITEMS, TYPE_ANY, TYPE_NUMBER,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport (
    FIELD_BUFFER, FIELD_BUFFER_BYTES, FIELD_BUFFER_DATA, FIELD_BYTE_OFFSET, FIELD_COUNT, FIELD_ELEMENT_TYPE,
    FIELD_FAST_LENGTH, FIELD_ITEMS, FIELD_LENGTH, FIELD_STRING_LENGTH, FIELD_TYPED_DATA, FIELD_VECTOR, RUN_LOAD_KEYED,
    RUN_PUSH, RUN_STORE_KEYED, RUN_STORE_PAST_END,
)
from jsengine.objects.object cimport ARRAY_PLAIN, ELEMENTS_FROZEN
from jsengine.runtime.behaviours.typed_array cimport holds_bigints
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_BIGINT64, ELEMENT_BIGUINT64, ELEMENT_FLOAT16, ELEMENT_FLOAT32, ELEMENT_FLOAT64, ELEMENT_UINT32,
    ELEMENT_UINT8_CLAMPED,
)

cdef enum:
    # How far past the end of an array a store may be and certainly leave it dense.
    SMALL_GAP = 256


cdef Field* bytes_field(Graph* g, int storage) noexcept nogil:
    rep = <int>AS_FLOAT if storage >= STORED_SINGLE else <int>AS_WORD if storage == STORED_WORD else <int>AS_INT32
    return unique_field(g, Field("element", 0, storage, rep, TYPE_NUMBER * (rep != AS_WORD), False, REGION_BYTES))


cdef Field* typed_field(Graph* g, int element_type) noexcept nogil:
    cdef int[12] storages = [
        STORED_INT8, STORED_UINT8, STORED_UINT8, STORED_INT16, STORED_UINT16, STORED_INT32, STORED_INT32, 0,
        STORED_SINGLE, STORED_DOUBLE, STORED_WORD, STORED_WORD,
    ]
    cdef bint is_handled = 0 <= element_type <= ELEMENT_BIGUINT64 and element_type != ELEMENT_FLOAT16
    return bytes_field(g, storages[element_type]) if is_handled else NULL


cdef Field* in_region(Graph* g, Field* field, uint64_t region) noexcept nogil:
    cdef Field moved = field[0]
    moved.region = region
    return field if region == REGION_CONSTANT else unique_field(g, moved)


cdef Field* item_field(Graph* g) noexcept nogil:
    return word_field(g, "item", 0, REGION_ITEMS, TYPE_ANY)


cdef Node* as_index(Graph* g, Node* key) noexcept nogil:
    if hints_at(g, 0) & HINT_DOUBLE and builder_of(g).fallback == NULL:
        return emit1(g, DO_FLOAT_TO_INT32, as_number(g, key))
    return as_int32(g, key)


cdef bint inherits_no_elements(Graph* g) noexcept nogil:
    return is_intact(g.image, g.image.request.no_inherited_elements)


cdef void require_plain_array(Graph* g, Node* array) noexcept nogil:
    require(g, has_flags(g, array, ARRAY_PLAIN, True))
    assume(g, g.image.request.no_inherited_elements)


cdef bint may_pass_bounds(Graph* g) noexcept nogil:
    return hints_at(g, 0) & HINT_OUT_OF_BOUNDS and inherits_no_elements(g)


cdef Node* item_of(Graph* g, Node* array, Node* items, Node* index) noexcept nogil:
    require(g, compare(g, index, IS_BELOW, load_field(g, FIELD_COUNT, array)))
    item = load_indexed(g, item_field(g), items, index)
    require(g, differ(g, item, g.hole))
    return item


cdef Node* present_item(Graph* g, Node* array, Node* index) noexcept nogil:
    return item_of(g, array, load_field(g, FIELD_ITEMS, array), index)


cdef void widen_for(Graph* g, Node* array, Node* value) noexcept nogil:
    emit2(g, DO_WIDEN_FOR_VALUE, array, value)


cdef void store_item(Graph* g, Field* item, Node* vector, Node* items, Node* index, Node* value) noexcept nogil:
    store_indexed(g, item, items, index, value)
    emit_node(g, DO_BARRIER, nodes_of(g, 4, vector, value, items, index), 0)


cdef void put_item(Graph* g, Node* array, Node* index, Node* value, uint64_t region) noexcept nogil:
    vector = load_field(g, in_region(g, FIELD_VECTOR, region), array)
    items = load_field(g, in_region(g, FIELD_ITEMS, region), array)
    widen_for(g, array, value)
    store_item(g, in_region(g, item_field(g), region), vector, items, index, value)


cdef void set_length(Graph* g, Node* array, Node* length) noexcept nogil:
    store_field(g, FIELD_COUNT, array, length)
    store_field(g, FIELD_LENGTH, array, length)


cdef Node* append_item(Graph* g, Node* array, Node* value) noexcept nogil:
    choice = open_fast_path(g)
    if enters_way(g, choice):
        count, vector = load_field(g, FIELD_COUNT, array), load_field(g, FIELD_VECTOR, array)
        require(g, emit3(g, DO_HAS_ROOM, vector, load_field(g, FIELD_ITEMS, array), count))
        put_item(g, array, count, value, REGION_CONSTANT)
        length = emit2(g, DO_EXACT_ADD, count, int32_node(g, 1))
        set_length(g, array, length)
        end_way(g, choice, length)
    return or_else_runtime(g, choice, RUN_PUSH, nodes_of(g, 2, array, value))


cdef Node* load_from_array(Graph* g, Node* array, Node* key) noexcept nogil:
    require_kind_of(g, array, KIND_ARRAY)
    load_field(g, FIELD_COUNT, array)
    items = load_field(g, FIELD_ITEMS, array)
    index, choice = as_index(g, key), open_choice(g, 1 + may_pass_bounds(g))
    if enters_way(g, choice):
        end_way(g, choice, item_of(g, array, items, index))
    if may_pass_bounds(g) and enters_way(g, choice):
        require_plain_array(g, array)
        require(g, compare_with(g, index, IS_AT_LEAST, 0))
        end_way(g, choice, g.undefined)
    return close_choice(g, choice)


cdef void store_in_array(Graph* g, Node* array, Node* key, Node* value) noexcept nogil:
    require_kind_of(g, array, KIND_ARRAY)
    if may_pass_bounds(g):
        require_plain_array(g, array)
    else:
        require(g, has_flags(g, array, ELEMENTS_FROZEN, False))
    count, vector = load_field(g, FIELD_COUNT, array), load_field(g, FIELD_VECTOR, array)
    items = load_field(g, FIELD_ITEMS, array)
    widen_for(g, array, value)
    cdef bint may_grow = may_pass_bounds(g) and hints_at(g, 1) & RECEIVER_GROWN != 0
    index, choice = as_index(g, key), open_choice(g, 1 + 2 * may_grow)
    if enters_way(g, choice):
        if may_pass_bounds(g):
            require(g, compare(g, index, IS_BELOW, count))
        else:
            item_of(g, array, items, index)
        store_item(g, item_field(g), vector, items, index, value)
        end_way(g, choice, value)
    if may_grow and enters_way(g, choice):
        choice.likelihood = LIKELY_TRUE
        require(g, compare(g, index, IS_EQUAL, count))
        require(g, compare(g, load_field(g, FIELD_LENGTH, array), IS_EQUAL, count))
        require(g, emit3(g, DO_HAS_ROOM, vector, items, count))
        store_item(g, item_field(g), vector, items, index, value)
        set_length(g, array, emit2(g, DO_EXACT_ADD, count, int32_node(g, 1)))
        end_way(g, choice, value)
    if may_grow and enters_way(g, choice):
        require(g, compare_with(g, emit2(g, DO_SUBTRACT, index, count), IS_BELOW, SMALL_GAP))
        runtime3(g, RUN_STORE_PAST_END, array, index, value)
        end_way(g, choice, value)
    close_choice(g, choice)


cdef bint may_be_resized(Graph* g, Node* view) noexcept nogil:
    """Until a script has indexed a resizable buffer, code counts on meeting none."""
    length = copied_word(g.image, <void*>view.data, FIELD_FAST_LENGTH.offset) if is_constant_cell(view) else NULL
    return g.image.request.has_resizable_views and (length == NULL or length[0] == 0)


cdef Node* view_length(Graph* g, Node* view) noexcept nogil:
    if may_be_resized(g, view):
        return emit1(g, DO_VIEW_LENGTH, view)
    require(g, differ(g, load_field(g, FIELD_BUFFER_DATA, load_field(g, FIELD_BUFFER, view)), word_node(g, 0)))
    return load_field(g, FIELD_FAST_LENGTH, view)


cdef Node* view_data(Graph* g, Node* view) noexcept nogil:
    if not may_be_resized(g, view):
        return load_field(g, FIELD_TYPED_DATA, view)
    start = load_field(g, FIELD_BUFFER_BYTES, load_field(g, FIELD_BUFFER, view))
    return emit2(g, DO_ADD_WORDS, start, load_field(g, FIELD_BYTE_OFFSET, view))


cdef Node* value_of_element(Graph* g, int element_type, Node* loaded) noexcept nogil:
    if holds_bigints(element_type):
        return bigint_of_word(g, loaded, element_type == ELEMENT_BIGINT64)
    return emit1(g, DO_UNSIGNED_TO_FLOAT, loaded) if element_type == ELEMENT_UINT32 else loaded


cdef Node* typed_number(Graph* g, int element_type, Node* value) noexcept nogil:
    if holds_bigints(element_type):
        return low_bits_of(g, as_bigint(g, value))
    if value.rep == AS_BOOL or (hints_at(g, 0) & HINT_OUT_OF_BOUNDS and builder_of(g).fallback == NULL):
        value = emit1(g, DO_ODDBALL_TO_NUMBER, value)
    if element_type in (ELEMENT_FLOAT32, ELEMENT_FLOAT64):
        return as_number(g, value)
    if element_type == ELEMENT_UINT8_CLAMPED:
        return emit1(g, DO_CLAMP_TO_BYTE, as_number(g, value))
    return emit1(g, DO_SAME_INT32, converted_number(g, value, DO_TRUNCATE))


cdef Node* access_typed_array(Graph* g, Node* view, Node* key, Node* value) noexcept nogil:
    cdef int element_type = hints_at(g, 2) - 1
    cdef bint may_pass = hints_at(g, 0) & HINT_OUT_OF_BOUNDS != 0
    field = typed_field(g, element_type)
    require_kind_of(g, view, KIND_TYPED_ARRAY)
    require(g, compare_with(g, load_field(g, FIELD_ELEMENT_TYPE, view), IS_EQUAL, element_type))
    length = view_length(g, view)
    data = view_data(g, view)
    index = as_index(g, key)
    number = typed_number(g, element_type, value) if value != NULL else NULL
    choice = open_choice(g, 1 + may_pass)
    if enters_way(g, choice):
        if length.op == DO_CONSTANT and length.data <= INT32_MAX:
            require(g, compare_with(g, index, IS_BELOW, length.data))
        else:
            require(g, emit_comparison(g, DO_COMPARE_WORD, emit1(g, DO_SIGN_EXTEND, index), IS_BELOW, length))
        if value != NULL:
            store_indexed(g, field, data, index, number)
            end_way(g, choice, value)
        else:
            end_way(g, choice, value_of_element(g, element_type, load_indexed(g, field, data, index)))
    if may_pass and enters_way(g, choice):
        # A view of a buffer that can shrink has no fast elements at all.
        require(g, differ(g, length, word_node(g, 0)))
        end_way(g, choice, value if value != NULL else g.undefined)
    return close_choice(g, choice)


cdef Node* build_code_unit(Graph* g, Node* string, Node* index) noexcept nogil:
    length, data = load_field(g, FIELD_STRING_LENGTH, string), emit1(g, DO_STRING_DATA, string)
    require(g, compare(g, index, IS_BELOW, length))
    return emit3(g, DO_CODE_UNIT, string, data, index)


cdef Node* access_by_any_key(Graph* g, Node* owner, Node* key, Node* value) noexcept nogil:
    hints = address_node(g, current_code(g).live_hints + builder_of(g).instruction.offset)
    inputs = nodes_of(g, 3 if value == NULL else 5, hints, owner, key, value, strictness(g))
    if is_constant_cell(key) and copied_kind(g.image, <void*>key.data) == KIND_SYMBOL:
        return access_by_symbol(g, owner, key, value, inputs)
    if value == NULL:
        return call_runtime(g, RUN_LOAD_KEYED, inputs)
    call_runtime(g, RUN_STORE_KEYED, inputs)
    return value


cdef Node* translate_element(Graph* g, Node* owner, Node* key, Node* value) noexcept nogil:
    cdef int hints = hints_at(g, 0), receivers = hints_at(g, 1) & ~RECEIVER_GROWN, handled = RECEIVER_ARRAY
    if value == NULL and receivers and not hints:
        if owner.note != NULL and origin_of(g, owner).is_unmapped_arguments:
            return present_item(g, owner, as_int32(g, key))
    if value == NULL and enumerator_of(key) != NULL:
        choice = open_fast_path(g)
        if enters_way(g, choice):
            end_way(g, choice, enumerated_value(g, owner, enumerator_of(key)))
        if enters_way(g, choice):
            end_way(g, choice, access_by_any_key(g, owner, key, NULL))
        return close_choice(g, choice)
    if not receivers and not hints & NOT_NUMERIC:
        never_ran(g)
    handled |= <int>RECEIVER_STRING if value == NULL else 0
    handled |= <int>RECEIVER_TYPED_ARRAY if typed_field(g, hints_at(g, 2) - 1) != NULL else 0
    cdef bint passes_string = receivers & RECEIVER_STRING != 0 and hints & HINT_OUT_OF_BOUNDS != 0
    cdef bint needs_runtime = hints & NOT_NUMERIC != 0 or passes_string or is_cautious(g) or receivers & ~handled != 0
    receivers &= handled
    choice = open_choice(g, (receivers & 1) + (receivers >> 1 & 1) + (receivers >> 2 & 1) + needs_runtime)
    if receivers & RECEIVER_ARRAY and enters_way(g, choice):
        if value != NULL:
            store_in_array(g, owner, key, value)
        end_way(g, choice, value if value != NULL else load_from_array(g, owner, key))
    if receivers & RECEIVER_TYPED_ARRAY and enters_way(g, choice):
        end_way(g, choice, access_typed_array(g, owner, key, value))
    if receivers & RECEIVER_STRING and enters_way(g, choice):
        require_kind_of(g, owner, KIND_STRING)
        end_way(g, choice, emit1(g, DO_UNIT_STRING, build_code_unit(g, owner, as_index(g, key))))
    if needs_runtime and enters_way(g, choice):
        end_way(g, choice, access_by_any_key(g, owner, key, value))
    return close_choice(g, choice)
