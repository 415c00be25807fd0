# cython: infer_types=True
"""None of these runs a script, so what is known of other objects outlives a step."""

from libc.stdint cimport INT32_MAX, int64_t, uint64_t

from jsengine.backend.low.ir cimport IS_BELOW, IS_EQUAL, IS_NOT_ABOVE, IS_UNEQUAL
from jsengine.base.platform cimport trailing_zeros64
from jsengine.builtins.indexed.array_iterator cimport (
    ITERATE_ARRAY_ENTRIES, ITERATE_ARRAY_KEYS, iterate_array_like, step_array_iterator,
)
from jsengine.builtins.indexed.typed_array_prototype cimport iterate_typed_array
from jsengine.builtins.keyed.collection_iterator cimport step_map, step_set
from jsengine.builtins.keyed.collections cimport collection_entries, collection_keys, collection_values
from jsengine.builtins.text.string_iterator cimport iterate_string, step_string_iterator
from jsengine.heap.builtins_cells_gen cimport KIND_ARRAY_ITERATOR
from jsengine.heap.collections_cells_gen cimport KIND_MAP, KIND_MAP_ITERATOR, KIND_SET_ITERATOR, OrderedTable
from jsengine.heap.core_cells_gen cimport KIND_ARRAY, KIND_STRING, KIND_TYPED_ARRAY, NativeFunction, Value
from jsengine.heap.text_cells_gen cimport KIND_STRING_ITERATOR
from jsengine.ic.iterators cimport EVERY_MODE, SOURCE_ARRAY, SOURCE_SHIFT, SOURCE_TYPED_ARRAY
from jsengine.jit.building.assembler cimport (
    add_label, are_same, bind_edges, close_choice, compare, compare_with, differ, edge_from_here, end_way, enters_way,
    fork_on, go_on_at, insist, load_field, load_indexed, no_edges, no_values, open_choice, open_fast_path, require,
    require_kind_of, store_field,
)
from jsengine.jit.building.builder cimport Invocation, Label, builder_of, is_cautious
from jsengine.jit.building.creation cimport build_array, build_object, build_with_shape
from jsengine.jit.building.elements cimport present_item, typed_field, value_of_element, view_data, view_length
from jsengine.jit.building.numbers cimport variant_of
from jsengine.jit.building.walker cimport or_else_runtime, runtime1
from jsengine.jit.graph.image cimport copied_realm, copy_of
from jsengine.jit.graph.nodes cimport (
    EITHER_WAY, Graph, Node, bool_node, copied_nodes, emit1, emit2, emit3, emit_node, int32_node, nodes_of, word_field,
    word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_BIT_AND, DO_CODE_UNIT, DO_EXACT_ADD, DO_MULTIPLY, DO_SELECT_VALUE, DO_STORE, DO_STRING_DATA, DO_UNIT_STRING,
    DO_WORD_TO_INT32, DO_ZERO_EXTEND, REGION_TABLES, TYPE_ANY,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport (
    FIELD_CURSOR_POSITION, FIELD_CURSOR_TABLE, FIELD_CURSOR_VIEW, FIELD_ELEMENT_TYPE, FIELD_HAS_CURSORS,
    FIELD_ITERATED_INDEX, FIELD_ITERATED_SOURCE, FIELD_ITERATED_STRING, FIELD_ITERATION_MODE, FIELD_LENGTH,
    FIELD_STRING_LENGTH, FIELD_STRING_POSITION, FIELD_SUCCESSOR, FIELD_TABLE, FIELD_TABLE_USED, RUN_IS_EMPTY_VIEW,
    RUN_SETTLE_CURSOR, RUN_STEP_STRING,
)
from jsengine.runtime.data.bulk_iteration cimport COLLECTION_ENTRIES, COLLECTION_KEYS, COLLECTION_VALUES

cdef enum:
    FIRST_LEAD_SURROGATE = 0xD800
    SURROGATE_MASK = 0xFC00


cdef void finish_unless(Graph* g, Node* truth, Label* done) noexcept nogil:
    fork = fork_on(g, truth, no_values(), EITHER_WAY)
    add_label(done, fork.no)
    go_on_at(g, fork.yes)


cdef void finish_iterator_unless(Graph* g, Node* truth, Node* iterator, Field* source, Label* done) noexcept nogil:
    fork = fork_on(g, truth, no_values(), EITHER_WAY)
    go_on_at(g, fork.no)
    store_field(g, source, iterator, word_node(g, 0))
    add_label(done, edge_from_here(g, no_values()))
    go_on_at(g, fork.yes)


cdef Node* checked_mode(Graph* g, Node* iterator, Field* field, int modes) noexcept nogil:
    mode = load_field(g, field, iterator)
    if modes & (modes - 1) == 0:
        insist(g, compare_with(g, mode, IS_EQUAL, trailing_zeros64(modes)))
        return int32_node(g, trailing_zeros64(modes))
    if modes != EVERY_MODE:
        insist(g, compare_with(g, mode, IS_UNEQUAL, trailing_zeros64(~modes)))
    return mode


cdef Node* viewed_entry(Graph* g, Node* mode, int modes, int keys_mode, Node* key, Node* value) noexcept nogil:
    """Both kinds of iterator number the mode for entries last."""
    choice = open_choice(g, 1 + (modes >> ITERATE_ARRAY_ENTRIES & 1))
    if modes >> ITERATE_ARRAY_ENTRIES & 1 and enters_way(g, choice):
        require(g, compare_with(g, mode, IS_EQUAL, ITERATE_ARRAY_ENTRIES))
        end_way(g, choice, build_array(g, nodes_of(g, 2, key, value)))
    if enters_way(g, choice):
        end_way(g, choice, emit3(g, DO_SELECT_VALUE, compare_with(g, mode, IS_EQUAL, keys_mode), key, value))
    return close_choice(g, choice)


cdef Node* entry_word(Graph* g, Node* table, Node* position, int width, int word) noexcept nogil:
    field = word_field(g, "entry", sizeof(OrderedTable) + word * sizeof(Value), REGION_TABLES, TYPE_ANY)
    return load_indexed(g, field, table, emit2(g, DO_MULTIPLY, position, int32_node(g, width)))


cdef Node* step_collection(Graph* g, Node* iterator, bint is_map, int modes, Label* done) noexcept nogil:
    cdef int width = 2 + is_map
    require_kind_of(g, iterator, KIND_MAP_ITERATOR if is_map else KIND_SET_ITERATOR)
    view, choice = checked_mode(g, iterator, FIELD_CURSOR_VIEW, modes), open_fast_path(g)
    if enters_way(g, choice):
        table, position = load_field(g, FIELD_CURSOR_TABLE, iterator), load_field(g, FIELD_CURSOR_POSITION, iterator)
        require(g, differ(g, table, word_node(g, 0)))
        require(g, are_same(g, load_field(g, FIELD_SUCCESSOR, table), word_node(g, 0)))
        require(g, compare(g, position, IS_BELOW, load_field(g, FIELD_TABLE_USED, table)))
        require(g, differ(g, entry_word(g, table, position, width, 1), g.hole))
        end_way(g, choice, g.undefined)
    if enters_way(g, choice):
        finish_unless(g, runtime1(g, RUN_SETTLE_CURSOR, iterator), done)
        end_way(g, choice, g.undefined)
    close_choice(g, choice)
    table, position = load_field(g, FIELD_CURSOR_TABLE, iterator), load_field(g, FIELD_CURSOR_POSITION, iterator)
    key, value = entry_word(g, table, position, width, 1), entry_word(g, table, position, width, width - 1)
    store_field(g, FIELD_CURSOR_POSITION, iterator, emit2(g, DO_EXACT_ADD, position, int32_node(g, 1)))
    return viewed_entry(g, view, modes, COLLECTION_KEYS, key, value)


cdef Node* typed_length(Graph* g, Node* view, int element_type) noexcept nogil:
    require_kind_of(g, view, KIND_TYPED_ARRAY)
    insist(g, compare_with(g, load_field(g, FIELD_ELEMENT_TYPE, view), IS_EQUAL, element_type))
    return emit1(g, DO_WORD_TO_INT32, view_length(g, view))


cdef void insist_on_true_end(Graph* g, Node* view, Node* length) noexcept nogil:
    """A view that is out of bounds, or that the code does not expect to be resizable, has the length 0 too."""
    choice = open_fast_path(g)
    if enters_way(g, choice):
        require(g, compare_with(g, length, IS_UNEQUAL, 0))
        end_way(g, choice, g.undefined)
    if enters_way(g, choice):
        insist(g, runtime1(g, RUN_IS_EMPTY_VIEW, view))
        end_way(g, choice, g.undefined)
    close_choice(g, choice)


cdef Node* step_array(Graph* g, Node* iterator, int hint, Label* done) noexcept nogil:
    cdef int modes = hint & EVERY_MODE, element_type = (hint >> SOURCE_SHIFT) - SOURCE_TYPED_ARRAY
    cdef Node* data = NULL
    require_kind_of(g, iterator, KIND_ARRAY_ITERATOR)
    mode = checked_mode(g, iterator, FIELD_ITERATION_MODE, modes)
    source = load_field(g, FIELD_ITERATED_SOURCE, iterator)
    insist(g, differ(g, source, word_node(g, 0)))
    if element_type >= 0:
        length = typed_length(g, source, element_type)
        data = view_data(g, source)
    else:
        require_kind_of(g, source, KIND_ARRAY)
        length = load_field(g, FIELD_LENGTH, source)
        insist(g, compare_with(g, length, IS_NOT_ABOVE, INT32_MAX))
    index = emit1(g, DO_WORD_TO_INT32, load_field(g, FIELD_ITERATED_INDEX, iterator))
    if element_type >= 0:
        insist_on_true_end(g, source, length)
    finish_iterator_unless(g, compare(g, index, IS_BELOW, length), iterator, FIELD_ITERATED_SOURCE, done)
    if modes == 1 << ITERATE_ARRAY_KEYS:
        value = index
    elif element_type >= 0:
        value = value_of_element(g, element_type, load_indexed(g, typed_field(g, element_type), data, index))
    else:
        value = present_item(g, source, index)
    following = emit2(g, DO_EXACT_ADD, index, int32_node(g, 1))
    store_field(g, FIELD_ITERATED_INDEX, iterator, emit1(g, DO_ZERO_EXTEND, following))
    return viewed_entry(g, mode, modes, ITERATE_ARRAY_KEYS, index, value)


cdef Node* step_string(Graph* g, Node* iterator, Label* done) noexcept nogil:
    require_kind_of(g, iterator, KIND_STRING_ITERATOR)
    subject = load_field(g, FIELD_ITERATED_STRING, iterator)
    insist(g, differ(g, subject, word_node(g, 0)))
    length, data = load_field(g, FIELD_STRING_LENGTH, subject), emit1(g, DO_STRING_DATA, subject)
    position = load_field(g, FIELD_STRING_POSITION, iterator)
    finish_iterator_unless(g, compare(g, position, IS_BELOW, length), iterator, FIELD_ITERATED_STRING, done)
    unit, choice = emit3(g, DO_CODE_UNIT, subject, data, position), open_fast_path(g)
    if enters_way(g, choice):
        masked = emit2(g, DO_BIT_AND, unit, int32_node(g, SURROGATE_MASK))
        require(g, compare_with(g, masked, IS_UNEQUAL, FIRST_LEAD_SURROGATE))
        store_field(g, FIELD_STRING_POSITION, iterator, emit2(g, DO_EXACT_ADD, position, int32_node(g, 1)))
        end_way(g, choice, emit1(g, DO_UNIT_STRING, unit))
    return or_else_runtime(g, choice, RUN_STEP_STRING, nodes_of(g, 1, iterator))


cdef bint has_inline_step(Graph* g, void* step, int hint) noexcept nogil:
    cdef int source = hint >> SOURCE_SHIFT
    if step == <void*>step_array_iterator:
        return source == SOURCE_ARRAY or typed_field(g, source - SOURCE_TYPED_ARRAY) != NULL
    if step == <void*>step_map or step == <void*>step_set:
        return hint & EVERY_MODE != 0
    return step == <void*>step_string_iterator


cdef Node* build_builtin_step(Graph* g, void* step, Node* iterator, int hint, Label* done) noexcept nogil:
    if step == <void*>step_array_iterator:
        return step_array(g, iterator, hint, done)
    if step == <void*>step_string_iterator:
        return step_string(g, iterator, done)
    return step_collection(g, iterator, step == <void*>step_map, hint & EVERY_MODE, done)


cdef Node* inline_next_by_step(Graph* g, Invocation* call) noexcept nogil:
    cdef int hint = SOURCE_ARRAY << SOURCE_SHIFT | EVERY_MODE
    cdef Label done = no_edges(), results
    step = (<NativeFunction*>copy_of(g.image, <void*>call.callee.data)).step
    if is_cautious(g) or builder_of(g).fallback != NULL or not has_inline_step(g, step, hint):
        return NULL
    value = build_builtin_step(g, step, call.this, hint, &done)
    results = edge_from_here(g, nodes_of(g, 2, value, bool_node(g, False)))
    go_on_at(g, done)
    add_label(&results, edge_from_here(g, nodes_of(g, 2, g.undefined, bool_node(g, True))))
    values = bind_edges(g, results, 2, NULL)
    if values == NULL:
        return g.undefined
    return build_object(g, copied_realm(g.image).result_shape, copied_nodes(g, values, 2))


cdef bint makes_iterator(void* entry) noexcept nogil:
    return (
        entry == <void*>iterate_array_like or entry == <void*>iterate_typed_array or entry == <void*>iterate_string
        or entry == <void*>collection_entries or entry == <void*>collection_keys or entry == <void*>collection_values
    )


cdef Node* build_array_iterator(Graph* g, Invocation* call, int kind) noexcept nogil:
    shape = g.image.request.array_iterator_shape
    if shape == NULL:
        return NULL
    require_kind_of(g, call.this, kind)
    if kind == KIND_TYPED_ARRAY:
        insist_on_true_end(g, call.this, emit1(g, DO_WORD_TO_INT32, view_length(g, call.this)))
    words = nodes_of(g, 3, call.this, word_node(g, 0), word_node(g, variant_of(g, call)))
    return build_with_shape(g, KIND_ARRAY_ITERATOR, 0, shape, no_values(), words)


cdef Node* inline_iterate_array_like(Graph* g, Invocation* call) noexcept nogil:
    return build_array_iterator(g, call, KIND_ARRAY)


cdef Node* inline_iterate_typed_array(Graph* g, Invocation* call) noexcept nogil:
    return NULL if is_cautious(g) else build_array_iterator(g, call, KIND_TYPED_ARRAY)


cdef Node* inline_iterate_string(Graph* g, Invocation* call) noexcept nogil:
    shape = g.image.request.string_iterator_shape
    if shape == NULL:
        return NULL
    require_kind_of(g, call.this, KIND_STRING)
    return build_with_shape(g, KIND_STRING_ITERATOR, 0, shape, no_values(), nodes_of(g, 2, call.this, word_node(g, 0)))


cdef Node* build_collection_iterator(Graph* g, Invocation* call, uint64_t view) noexcept nogil:
    cdef bint is_map = variant_of(g, call) == KIND_MAP
    shape = g.image.request.map_iterator_shape if is_map else g.image.request.set_iterator_shape
    if shape == NULL:
        return NULL
    require_kind_of(g, call.this, variant_of(g, call))
    table = load_field(g, FIELD_TABLE, call.this)
    # No script can tell that this was done, so it is no effect.
    emit_node(g, DO_STORE, nodes_of(g, 2, table, int32_node(g, True)), <int64_t>FIELD_HAS_CURSORS)
    words = nodes_of(g, 2, table, word_node(g, view << FIELD_CURSOR_VIEW.offset % 8 * 8))
    return build_with_shape(g, KIND_MAP_ITERATOR if is_map else KIND_SET_ITERATOR, 0, shape, no_values(), words)


cdef Node* inline_collection_entries(Graph* g, Invocation* call) noexcept nogil:
    return build_collection_iterator(g, call, COLLECTION_ENTRIES)


cdef Node* inline_collection_keys(Graph* g, Invocation* call) noexcept nogil:
    return build_collection_iterator(g, call, COLLECTION_KEYS)


cdef Node* inline_collection_values(Graph* g, Invocation* call) noexcept nogil:
    return build_collection_iterator(g, call, COLLECTION_VALUES)
