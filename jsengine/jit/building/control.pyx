# cython: infer_types=True
"""Each stretch of a coroutine from one Suspend to the next is a unit, called like a function.

Such a unit reads the registers that it needs from the coroutine, and writes back only those that it has changed.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.workspace cimport append_to, clear_bit, position_in
from jsengine.bytecode.constants_gen cimport THIS_REGISTER
from jsengine.jit.building.assembler cimport (
    add_label, as_int32, bare_node, bind_value, branch_edge, edge_from_here, end_block, end_way, enters_way, fork_on,
    load_field, open_fast_path, split_block, store_field, store_traced, vector_word,
)
from jsengine.jit.building.builder cimport Fork, accumulator, builder_of, operand_at
from jsengine.jit.building.creation cimport build_vector
from jsengine.jit.building.walker cimport (
    all_registers, catch_in, continue_at, current_catcher, end_jump, leave_at, or_else_runtime, runtime1,
    saved_registers, send_to,
)
from jsengine.jit.graph.bytecode_map cimport Decoded, new_register_set, unite
from jsengine.jit.graph.folding cimport known_truth
from jsengine.jit.graph.image cimport CodeImage
from jsengine.jit.graph.nodes cimport (
    EITHER_WAY, Graph, Node, NodeList, bool_node, emit1, emit2, int32_node, new_graph_node, nodes_of, room_for_nodes,
    word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_BRANCH_ON_TRUTH, DO_CONSTANT, DO_NOT, DO_RETURN_VALUE, DO_SUBTRACT, DO_SWITCH, DO_UNWIND, REGION_CONSTANT,
    REGION_COROUTINES, TYPE_ANY,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport (
    FIELD_RESUME_OFFSET, FIELD_SAVED_REGISTERS, FIELD_SUSPEND_REASON, RUN_SWITCH_NUMBER, RUN_THROW,
)

cdef enum:
    MOST_REGISTERS_SAVED_INLINE = 64


cdef Fork fork_on_truth(Graph* g, Node* value, NodeList values) noexcept nogil:
    truth = known_truth(g, value)
    if truth != NULL:
        return fork_on(g, truth, values, EITHER_WAY)
    return split_block(g, new_graph_node(g, DO_BRANCH_ON_TRUTH, nodes_of(g, 1, value), 0), values)


cdef void jump_on(Graph* g, Node* truth, int sense_operand) noexcept nogil:
    fork = fork_on(g, truth, all_registers(g), EITHER_WAY)
    end_jump(g, fork, operand_at(g, sense_operand + 1), operand_at(g, sense_operand))


cdef Node* translate_not(Graph* g, Node* value) noexcept nogil:
    truth = known_truth(g, value)
    if truth != NULL:
        return emit1(g, DO_NOT, truth)
    fork = fork_on_truth(g, value, nodes_of(g, 1, bool_node(g, False)))
    fork.no.first.values[0] = bool_node(g, True)
    add_label(&fork.yes, fork.no)
    return bind_value(g, fork.yes)


cdef void translate_switch(Graph* g, Node* value, int32_t low, int count) noexcept nogil:
    first_case, choice = builder_of(g).instruction + 1, open_fast_path(g)
    if enters_way(g, choice):
        end_way(g, choice, as_int32(g, value))
    number = or_else_runtime(g, choice, RUN_SWITCH_NUMBER, nodes_of(g, 2, value, word_node(g, <uint32_t>(low + count))))
    case = emit2(g, DO_SUBTRACT, number, int32_node(g, low))
    if case.op == DO_CONSTANT:
        continue_at(g, first_case + (case.data if 0 <= case.data < count else count))
        return
    ended = end_block(g, new_graph_node(g, DO_SWITCH, nodes_of(g, 1, case), 0))
    for index in range(count + 1):
        send_to(g, first_case + index, branch_edge(g, ended, all_registers(g)))


cdef void translate_return(Graph* g, Node* value) noexcept nogil:
    b = builder_of(g)
    if b.walk.activation.caller != NULL:
        add_label(&b.walk.returns, edge_from_here(g, nodes_of(g, 1, value)))
    elif g.entered_loop == NULL:
        end_block(g, new_graph_node(g, DO_RETURN_VALUE, nodes_of(g, 1, value), 0))
    else:
        leave_at(g, b.instruction)


cdef void translate_throw(Graph* g, Node* value) noexcept nogil:
    catcher = current_catcher(g)
    if catcher.walk != NULL:
        catch_in(g, catcher, value)
    else:
        runtime1(g, RUN_THROW, value)
        end_block(g, bare_node(g, DO_UNWIND))


cdef uint64_t* live_while_suspended(Graph* g, CodeImage* code, Decoded* suspend) noexcept nogil:
    live = new_register_set(g.space, code.map)
    unite(code.map, live, suspend[1].live)
    clear_bit(live, suspend.operands[2])
    return live


cdef Field* saved_register(Graph* g, int register) noexcept nogil:
    """The function and `this` stay as they were at the start."""
    region = <int>REGION_CONSTANT if register <= THIS_REGISTER else <int>REGION_COROUTINES
    return vector_word(g, "saved", register, region, TYPE_ANY)


cdef void translate_suspend(Graph* g, Node* coroutine, int reason) noexcept nogil:
    walk, instruction = builder_of(g).walk, builder_of(g).instruction
    kept = saved_registers(g, walk, live_while_suspended(g, walk.code, instruction))
    cdef bint is_kept, is_root = walk.activation == g.root
    if walk.resumed != NULL:
        saved = load_field(g, FIELD_SAVED_REGISTERS, coroutine)
        for register in kept.items[:kept.count]:
            if walk.registers[register] != walk.initial[register]:
                store_traced(g, saved_register(g, register), saved, walk.registers[register])
    elif walk.register_count > MOST_REGISTERS_SAVED_INLINE or (is_root and g.entered_loop != NULL):
        leave_at(g, instruction)
        return
    else:
        values = room_for_nodes(g, walk.register_count)
        for register in range(walk.register_count):
            is_kept = position_in(&kept, <void*>register) >= 0
            append_to(g.space, &values, walk.registers[register] if is_kept else g.undefined)
        store_traced(g, FIELD_SAVED_REGISTERS, coroutine, build_vector(g, values))
    store_field(g, FIELD_RESUME_OFFSET, coroutine, int32_node(g, instruction.end))
    store_field(g, FIELD_SUSPEND_REASON, coroutine, int32_node(g, reason))
    if walk.resumed != NULL and not is_root:
        add_label(&walk.yields, edge_from_here(g, nodes_of(g, 1, accumulator(g))))
    else:
        translate_return(g, accumulator(g))
