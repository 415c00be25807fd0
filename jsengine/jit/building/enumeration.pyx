# cython: infer_types=True
"""An object that has the shape whose keys are being listed has the current key too."""

from jsengine.backend.low.ir cimport IS_BELOW
from jsengine.jit.building.assembler cimport (
    are_same, close_choice, compare, differ, end_way, enters_way, fork_on, load_field, load_indexed, open_fast_path,
    origin_of, require, store_field, vector_word,
)
from jsengine.jit.building.builder cimport Invocation, Origin, argument_of, is_reachable, operand_at
from jsengine.jit.building.calls cimport build_call
from jsengine.jit.building.walker cimport all_registers, bind_registers, instruction_at_offset, or_else_runtime, send_to
from jsengine.jit.graph.nodes cimport EITHER_WAY, Graph, Node, bool_node, emit1, emit2, int32_node, nodes_of
from jsengine.jit.graph.numbers_gen cimport (
    DO_EXACT_ADD, DO_EXACT_SUBTRACT, DO_IS_CELL, DO_LOAD_SLOT, REGION_CONSTANT, TYPE_STRING,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport (
    FIELD_CAPACITY, FIELD_ENUMERATED, FIELD_ENUMERATED_SHAPE, FIELD_KEYS, FIELD_KEY_POSITION, FIELD_PLAIN_SHAPE,
    FIELD_SHAPE, RUN_NEXT_ENUMERATED,
)


cdef void require_shape_in(Graph* g, Node* owner, Field* field, Node* enumerator) noexcept nogil:
    require(g, emit1(g, DO_IS_CELL, owner))
    require(g, are_same(g, load_field(g, FIELD_SHAPE, owner), load_field(g, field, enumerator)))


cdef void go_on_or_finish(Graph* g, Node* truth) noexcept nogil:
    fork = fork_on(g, truth, all_registers(g), EITHER_WAY)
    send_to(g, instruction_at_offset(g, operand_at(g, 1)), fork.no)
    bind_registers(g, fork.yes, NULL)


cdef Node* translate_for_in_next(Graph* g, Node* enumerator) noexcept nogil:
    keys, position = load_field(g, FIELD_KEYS, enumerator), load_field(g, FIELD_KEY_POSITION, enumerator)
    has_more = compare(g, position, IS_BELOW, load_field(g, FIELD_CAPACITY, keys))
    go_on_or_finish(g, has_more)
    choice = open_fast_path(g)
    if enters_way(g, choice):
        require_shape_in(g, load_field(g, FIELD_ENUMERATED, enumerator), FIELD_ENUMERATED_SHAPE, enumerator)
        store_field(g, FIELD_KEY_POSITION, enumerator, emit2(g, DO_EXACT_ADD, position, int32_node(g, 1)))
        end_way(g, choice, load_indexed(g, vector_word(g, "key", 0, REGION_CONSTANT, TYPE_STRING), keys, position))
    key = or_else_runtime(g, choice, RUN_NEXT_ENUMERATED, nodes_of(g, 1, enumerator))
    go_on_or_finish(g, differ(g, key, g.hole))
    if is_reachable(g):
        origin_of(g, key).enumerator = enumerator
    return key


cdef Node* enumerator_of(Node* key) noexcept nogil:
    return (<Origin*>key.note).enumerator if key.note != NULL else NULL


cdef Node* enumerated_value(Graph* g, Node* owner, Node* enumerator) noexcept nogil:
    require_shape_in(g, owner, FIELD_PLAIN_SHAPE, enumerator)
    slot = emit2(g, DO_EXACT_SUBTRACT, load_field(g, FIELD_KEY_POSITION, enumerator), int32_node(g, 1))
    return emit2(g, DO_LOAD_SLOT, owner, slot)


cdef Node* has_enumerated_key(Graph* g, Invocation* call, Node* owner, Node* key) noexcept nogil:
    if enumerator_of(key) == NULL:
        return NULL
    choice = open_fast_path(g)
    if enters_way(g, choice):
        require_shape_in(g, owner, FIELD_ENUMERATED_SHAPE, enumerator_of(key))
        end_way(g, choice, bool_node(g, True))
    if enters_way(g, choice):
        end_way(g, choice, build_call(g, call.callee, call.this, call.arguments, False))
    return close_choice(g, choice)


cdef Node* inline_object_prototype_has_own_property(Graph* g, Invocation* call) noexcept nogil:
    return has_enumerated_key(g, call, call.this, argument_of(call, 0))


cdef Node* inline_object_has_own(Graph* g, Invocation* call) noexcept nogil:
    return has_enumerated_key(g, call, argument_of(call, 0), argument_of(call, 1))
