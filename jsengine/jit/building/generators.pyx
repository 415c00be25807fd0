# cython: infer_types=True
"""The generator's registers stay in its Vector between steps, so any tier may take the next."""

from jsengine.backend.low.ir cimport IS_EQUAL, IS_UNEQUAL
from jsengine.backend.workspace cimport PointerList, append_to
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, NEW_TARGET_REGISTER
from jsengine.bytecode.opcodes_gen cimport OP_SUSPEND
from jsengine.bytecode.resumption cimport RESUME_NEXT, SUSPEND_DELEGATE, SUSPEND_NONE
from jsengine.heap.core_cells_gen cimport Code, Function, KIND_CODE, KIND_FUNCTION, KIND_GENERATOR
from jsengine.jit.building.assembler cimport (
    add_label, are_same, bind_value, close_choice, compare_with, differ, edge_from_here, end_way, enters_way, insist,
    load_field, no_values, open_choice, require, require_kind_of, store_field,
)
from jsengine.jit.building.builder cimport Label, NativeFrame, Walk, builder_of
from jsengine.jit.building.calls cimport is_worth_inlining, require_callee
from jsengine.jit.building.control cimport live_while_suspended, saved_register
from jsengine.jit.building.walker cimport new_inner_walk, saved_registers, walk_inlined
from jsengine.jit.graph.bytecode_map cimport ACCUMULATOR, Decoded
from jsengine.jit.graph.image cimport CodeImage, code_image, copied_kind, copy_of, map_of
from jsengine.jit.graph.nodes cimport Graph, Node, int32_node, room_for_nodes, value_node, word_node
from jsengine.jit.graph.numbers_gen cimport DO_CONSTANT
from jsengine.jit.graph.tables_gen cimport (
    FIELD_COROUTINE_STATE, FIELD_REALM, FIELD_RESUME_OFFSET, FIELD_SAVED_REGISTERS, FIELD_SUSPEND_REASON,
)
from jsengine.runtime.execution.coroutine cimport COROUTINE_DONE, COROUTINE_RUNNING, COROUTINE_YIELDED

cdef enum:
    # With the one at its start.
    MOST_SUSPENDS = 4


cdef CodeImage* code_of_target(Graph* g, void* function) noexcept nogil:
    kind = copied_kind(g.image, function)
    if kind == KIND_FUNCTION:
        function = (<Function*>copy_of(g.image, function)).code
    return code_image(g.image, <Code*>function) if kind in (KIND_FUNCTION, KIND_CODE) else NULL


cdef PointerList suspends_of(Graph* g, CodeImage* code) noexcept nogil:
    map, found = map_of(g.image, code), PointerList(NULL, 0, 0)
    for number in range(<int>map.count - 1, -1, -1):
        if map.instructions[number].opcode == OP_SUSPEND:
            append_to(g.space, &found, map.instructions + number)
    return found


cdef bint is_inlineable_generator(Graph* g, void* function) noexcept nogil:
    code = code_of_target(g, function)
    if code == NULL or not is_worth_inlining(g, code, 0):
        return False
    suspends = suspends_of(g, code)
    for suspend in (<Decoded**>suspends.items)[:suspends.count]:
        if suspend.operands[1] == SUSPEND_DELEGATE:
            return False
    return suspends.count <= MOST_SUSPENDS


cdef Walk* resumed_walk(Graph* g, CodeImage* code, Decoded* suspend, Node* generator, Node* function) noexcept nogil:
    walk, saved = new_inner_walk(g, code), load_field(g, FIELD_SAVED_REGISTERS, generator)
    walk.resumed, walk.initial = suspend, room_for_nodes(g, walk.register_count).items
    kept = saved_registers(g, walk, live_while_suspended(g, code, suspend))
    for register in kept.items[:kept.count]:
        if register == FUNCTION_REGISTER or register == <size_t>suspend.operands[0]:
            walk.registers[register] = function if register == FUNCTION_REGISTER else generator
        elif register != NEW_TARGET_REGISTER:
            walk.registers[register] = load_field(g, saved_register(g, register), saved)
        walk.initial[register] = walk.registers[register]
    walk.registers[suspend.operands[2]] = int32_node(g, RESUME_NEXT)
    walk.registers[<int>ACCUMULATOR] = g.undefined
    return walk


cdef Node* run_stretch(Graph* g, Walk* walk, Node* generator, NativeFrame* frame, Label* done) noexcept nogil:
    store_field(g, FIELD_COROUTINE_STATE, generator, int32_node(g, COROUTINE_RUNNING))
    walk_inlined(g, walk, frame)
    store_field(g, FIELD_COROUTINE_STATE, generator, int32_node(g, COROUTINE_DONE))
    store_field(g, FIELD_SUSPEND_REASON, generator, int32_node(g, SUSPEND_NONE))
    store_field(g, FIELD_SAVED_REGISTERS, generator, word_node(g, 0))
    add_label(done, edge_from_here(g, no_values()))
    value = bind_value(g, walk.yields)
    store_field(g, FIELD_COROUTINE_STATE, generator, int32_node(g, COROUTINE_YIELDED))
    return value


cdef Node* build_generator_step(
    Graph* g, Node* generator, void* function, NativeFrame* frame, Label* done
) noexcept nogil:
    b, code = builder_of(g), code_of_target(g, function)
    require_kind_of(g, generator, KIND_GENERATOR)
    saved = load_field(g, FIELD_SAVED_REGISTERS, generator)
    require(g, differ(g, saved, word_node(g, 0)))
    running = require_callee(g, load_field(g, saved_register(g, FUNCTION_REGISTER), saved), function)
    if running.op == DO_CONSTANT:
        require(g, are_same(g, load_field(g, FIELD_REALM, running), value_node(g, g.image.realm)))
    b.fallback = NULL
    insist(g, compare_with(g, load_field(g, FIELD_COROUTINE_STATE, generator), IS_UNEQUAL, COROUTINE_RUNNING))
    suspends, offset = suspends_of(g, code), load_field(g, FIELD_RESUME_OFFSET, generator)
    choice = open_choice(g, suspends.count)
    for suspend in (<Decoded**>suspends.items)[:suspends.count]:
        if enters_way(g, choice):
            if choice.ways_left:
                require(g, compare_with(g, offset, IS_EQUAL, suspend.end))
            walk = resumed_walk(g, code, suspend, generator, running)
            end_way(g, choice, run_stretch(g, walk, generator, frame, done))
    return close_choice(g, choice)
