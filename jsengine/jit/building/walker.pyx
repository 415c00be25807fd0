# cython: infer_types=True
"""A frame always needs its function, `this` and `new.target`, for stack traces and for its Return."""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcmp

from jsengine.backend.workspace cimport WordList, append_to, append_word, has_bit, refuse, take_zeroed
from jsengine.base.platform cimport trailing_zeros64
from jsengine.bytecode.constants_gen cimport (
    FUNCTION_REGISTER, HINT_CAUGHT, NEW_TARGET_REGISTER, THIS_REGISTER, UNDEFINED_REGISTER,
)
from jsengine.bytecode.format cimport FUNCTION_STRICT
from jsengine.bytecode.opcodes_gen cimport OP_LOOP
from jsengine.jit.building.assembler cimport (
    add_label, add_to_block, bare_node, bind_edges, bind_value, checkpoint_state, close_choice, edge_from_here,
    end_block, end_way, enters_way, fork_on, give_up, go_on_at, insist, jump_to_block, merge_values, no_edges,
    no_values, site_of,
)
from jsengine.jit.building.builder cimport (
    Catcher, Checkpoint, Choice, Fork, Label, NativeFrame, OpenLoop, Walk, builder_of, current_code, is_cautious,
    is_reachable, operand_at, registers_of,
)
from jsengine.jit.building.translation cimport translate_instruction
from jsengine.jit.exit_format cimport EXIT_GUESS, EXIT_LEAVE, EXIT_THROW
from jsengine.jit.graph.bytecode_map cimport ACCUMULATOR, Decoded, add_live_in_handler, live_across, new_register_set
from jsengine.jit.graph.image cimport CodeImage, map_of, report_fault
from jsengine.jit.graph.nodes cimport (
    Activation, Block, FrameOutline, FrameState, Graph, LIKELY_FALSE, LIKELY_TRUE, Loop, Node, NodeList, Position, Site,
    address_node, append_nodes, copied_nodes, emit1, keep_cell, new_block, new_frame_state, new_graph_node, nodes_of,
    room_for_nodes, site_has_failed, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_TAGGED, DO_EXIT, DO_FAILED, DO_POLL, DO_RUNTIME, REGION_EVERYTHING, REGION_YOUTH, TYPE_ANY,
)
from jsengine.jit.graph.rows cimport RuntimeFunction
from jsengine.jit.graph.tables_gen cimport RUN_CATCH

cdef enum:
    MOST_NODES = 24000


cdef WordList saved_registers(Graph* g, Walk* walk, const uint64_t* live) noexcept nogil:
    kept = WordList(NULL, 0, 0)
    for word in range(walk.code.map.words):
        bits = live[word]
        if word == 0:
            bits = (bits | (2 << NEW_TARGET_REGISTER) - 1) & ~(1ULL << ACCUMULATOR | 1ULL << UNDEFINED_REGISTER)
        while bits:
            append_word(g.space, &kept, word * 64 + trailing_zeros64(bits))
            bits &= bits - 1
    return kept


cdef FrameOutline* new_outline(
    Graph* g, FrameOutline* outer, Activation* activation, uint32_t offset, WordList kept
) noexcept nogil:
    frame = <FrameOutline*>take_zeroed(g.space, sizeof(FrameOutline))
    frame[0] = FrameOutline(outer, activation, offset, kept)
    return frame


cdef FrameState* state_of_walk(
    Graph* g, Walk* walk, int kind, uint32_t offset, const uint64_t* live, Node** registers
) noexcept nogil:
    kept = saved_registers(g, walk, live)
    values = room_for_nodes(g, walk.outer_values.count + kept.count + 1)
    append_nodes(g, &values, walk.outer_values.items, walk.outer_values.count)
    for register in kept.items[:kept.count]:
        append_to(g.space, &values, registers[register])
    append_to(g.space, &values, registers[<int>ACCUMULATOR] if has_bit(live, ACCUMULATOR) else g.undefined)
    return new_frame_state(g, kind, new_outline(g, walk.outer_frame, walk.activation, offset, kept), values)


cdef Walk* new_walk(Graph* g, Activation* activation) noexcept nogil:
    walk, count = <Walk*>take_zeroed(g.space, sizeof(Walk)), map_of(g.image, activation.code).count + 1
    walk.activation, walk.code, walk.register_count = activation, activation.code, activation.code.copy.register_count
    walk.registers = room_for_nodes(g, walk.register_count).items
    for register in range(walk.register_count):
        walk.registers[register] = g.undefined
    walk.labels = <Label*>take_zeroed(g.space, count * sizeof(Label))
    walk.loops = <OpenLoop**>take_zeroed(g.space, count * sizeof(OpenLoop*))
    keep_cell(g, walk.code.address)
    return walk


# The current instruction

cdef NodeList all_registers(Graph* g) noexcept nogil:
    return NodeList(registers_of(g), builder_of(g).walk.register_count, 0)


cdef NodeList listed_operands(Graph* g, int index) noexcept nogil:
    return copied_nodes(g, registers_of(g) + operand_at(g, index), operand_at(g, index + 1))


cdef Node* strictness(Graph* g) noexcept nogil:
    return word_node(g, current_code(g).copy.flags & FUNCTION_STRICT != 0)


cdef Node* slot_address_node(Graph* g, int slot) noexcept nogil:
    return address_node(g, current_code(g).live_feedback + slot)


cdef void never_ran(Graph* g) noexcept nogil:
    if not is_cautious(g):
        give_up(g)


cdef void leave_at(Graph* g, Decoded* instruction) noexcept nogil:
    if is_reachable(g):
        end = bare_node(g, DO_EXIT)
        walk = builder_of(g).walk
        end.state = state_of_walk(g, walk, EXIT_LEAVE, instruction.offset, instruction.live, registers_of(g))
        end_block(g, end)


cdef void throw_unless(Graph* g, Node* truth) noexcept nogil:
    if not is_cautious(g):
        insist(g, truth)
        return
    fork = fork_on(g, truth, no_values(), LIKELY_TRUE)
    go_on_at(g, fork.no)
    leave_at(g, builder_of(g).instruction)
    go_on_at(g, fork.yes)


# Calls

cdef Catcher current_catcher(Graph* g) noexcept nogil:
    walk, instruction = builder_of(g).walk, builder_of(g).instruction
    if instruction.handler == NULL:
        return walk.outer_catcher
    if walk.code.hints[instruction.handler.offset] & HINT_CAUGHT:
        return Catcher(NULL, walk, instruction.handler)
    live = new_register_set(g.space, walk.code.map)
    add_live_in_handler(walk.code.map, instruction, live)
    state, last = state_of_walk(g, walk, EXIT_THROW, instruction.offset + 1, live, walk.registers), walk.last_throw
    if last != NULL and walk.code.map.at[last.frame.offset - 1].handler == instruction.handler:
        if memcmp(last.values.items, state.values.items, state.values.count * sizeof(Node*)) == 0:
            state = last
    walk.last_throw = state
    return Catcher(state, NULL, NULL)


cdef void catch_in(Graph* g, Catcher catcher, Node* exception) noexcept nogil:
    registers = copied_nodes(g, catcher.walk.registers, catcher.walk.register_count)
    registers.items[<int>ACCUMULATOR] = exception
    add_label(label_at(catcher.walk, catcher.handler), edge_from_here(g, registers))


cdef Node* add_call(Graph* g, Node* node, bint throws, uint32_t writes) noexcept nogil:
    if not is_reachable(g):
        return node
    b, catcher = builder_of(g), current_catcher(g) if throws else Catcher(NULL, NULL, NULL)
    if throws:
        node.position, node.state = <Position*>take_zeroed(g.space, sizeof(Position)), catcher.state
        node.position[0] = Position(b.walk.activation, b.instruction.offset + 1, catcher.walk != NULL)
        append_nodes(g, &node.inputs, b.walk.inlined.items, b.walk.inlined.count)
    add_to_block(g, node)
    if writes >> REGION_EVERYTHING & 1:
        b.shapes = NULL
    if writes & ~(1U << REGION_YOUTH):
        b.checkpoint = NULL
    if catcher.walk != NULL:
        fork = fork_on(g, emit1(g, DO_FAILED, node), no_values(), LIKELY_FALSE)
        go_on_at(g, fork.yes)
        b.checkpoint = NULL
        catch_in(g, catcher, call_runtime(g, RUN_CATCH, no_values()))
        go_on_at(g, fork.no)
    return node


cdef Node* call_runtime(Graph* g, RuntimeFunction* function, NodeList inputs) noexcept nogil:
    if <int>inputs.count != function.parameters if function.listed < 0 else <int>inputs.count < function.listed:
        report_fault(g.image, "jsengine: the optimizer miscounted the arguments of a runtime function")
    node = new_graph_node(g, DO_RUNTIME, inputs, <int64_t>function)
    node.rep, node.type = function.rep, function.type
    return add_call(g, node, function.throws, function.writes)


cdef Node* runtime1(Graph* g, RuntimeFunction* function, Node* first) noexcept nogil:
    return call_runtime(g, function, nodes_of(g, 1, first))


cdef Node* runtime2(Graph* g, RuntimeFunction* function, Node* first, Node* second) noexcept nogil:
    return call_runtime(g, function, nodes_of(g, 2, first, second))


cdef Node* runtime3(Graph* g, RuntimeFunction* function, Node* first, Node* second, Node* third) noexcept nogil:
    return call_runtime(g, function, nodes_of(g, 3, first, second, third))


cdef Node* runtime_with_list(Graph* g, RuntimeFunction* function, NodeList inputs, NodeList listed) noexcept nogil:
    append_nodes(g, &inputs, listed.items, listed.count)
    return call_runtime(g, function, inputs)


cdef Node* or_else_runtime(Graph* g, Choice* choice, RuntimeFunction* function, NodeList inputs) noexcept nogil:
    if enters_way(g, choice):
        end_way(g, choice, call_runtime(g, function, inputs))
    return close_choice(g, choice)


cdef FrameState* waiting_state(Graph* g, NativeFrame* native) noexcept nogil:
    walk, instruction = builder_of(g).walk, builder_of(g).instruction
    live = live_across(g.space, walk.code.map, instruction)
    state = state_of_walk(g, walk, EXIT_GUESS, instruction.end, live, walk.registers)
    if native != NULL:
        state.frame = new_outline(g, state.frame, NULL, native.offset, WordList(NULL, 0, 0))
        state.values.count -= 1
        for index in range(native.words.count):
            append_word(g.space, &state.frame.registers, index)
            append_to(g.space, &state.values, native.words.items[index])
        append_to(g.space, &state.values, g.undefined)
    return state


cdef Walk* new_inner_walk(Graph* g, CodeImage* code) noexcept nogil:
    b, activation = builder_of(g), <Activation*>take_zeroed(g.space, sizeof(Activation))
    activation[0] = Activation(code, b.walk.activation, b.instruction.offset + 1, b.walk.activation.depth + 1)
    return new_walk(g, activation)


cdef Node* walk_inlined(Graph* g, Walk* walk, NativeFrame* native) noexcept nogil:
    b, waiting = builder_of(g), waiting_state(g, native)
    outer, instruction, fallback = b.walk, b.instruction, b.fallback
    walk.outer_frame, walk.outer_values, walk.outer_catcher = waiting.frame, waiting.values, current_catcher(g)
    walk.outer_values.count -= 1
    if walk.resumed != NULL:
        # Whatever it throws must finish the generator.
        walk.outer_catcher = Catcher(waiting_state(g, native), NULL, NULL)
        walk.outer_catcher.state.kind = EXIT_THROW
    walk.inlined, walk.loop_depth = copied_nodes(g, outer.inlined.items, outer.inlined.count), outer.loop_depth
    append_to(g.space, &walk.inlined, walk.registers[<int>FUNCTION_REGISTER])
    append_to(g.space, &walk.inlined, walk.registers[<int>THIS_REGISTER])
    b.inlined_units += walk.code.annex.length
    b.walk, b.fallback = walk, NULL
    continue_at(g, walk.resumed + 1 if walk.resumed != NULL else walk.code.map.instructions)
    walk_to_end(g)
    b.walk, b.instruction, b.fallback = outer, instruction, fallback
    return bind_value(g, walk.returns)


# The walk

cdef Label* label_at(Walk* walk, Decoded* instruction) noexcept nogil:
    return &walk.labels[instruction - walk.code.map.instructions]


cdef Decoded* instruction_at_offset(Graph* g, uint32_t offset) noexcept nogil:
    return current_code(g).map.at[offset]


cdef void send_to(Graph* g, Decoded* instruction, Label label) noexcept nogil:
    add_label(label_at(builder_of(g).walk, instruction), label)


cdef void continue_at(Graph* g, Decoded* instruction) noexcept nogil:
    send_to(g, instruction, edge_from_here(g, copied_nodes(g, registers_of(g), all_registers(g).count)))


cdef void end_jump(Graph* g, Fork fork, uint32_t target, bint sense) noexcept nogil:
    send_to(g, instruction_at_offset(g, target), fork.yes if sense else fork.no)
    send_to(g, builder_of(g).instruction + 1, fork.no if sense else fork.yes)


cdef void bind_registers(Graph* g, Label label, const uint64_t* live) noexcept nogil:
    walk = builder_of(g).walk
    registers = bind_edges(g, label, walk.register_count, live)
    walk.registers = registers if registers != NULL else walk.registers


cdef void join_at(Graph* g, Decoded* instruction) noexcept nogil:
    label, arriving = label_at(builder_of(g).walk, instruction), edge_from_here(g, all_registers(g))
    add_label(&arriving, label[0])
    label[0] = no_edges()
    bind_registers(g, arriving, instruction.live)
    if builder_of(g).size > MOST_NODES:
        refuse(g.space, "it is too large")


cdef void take_checkpoint(Graph* g, Decoded* instruction) noexcept nogil:
    b = builder_of(g)
    b.checkpoint = <Checkpoint*>take_zeroed(g.space, sizeof(Checkpoint))
    registers = copied_nodes(g, registers_of(g), b.walk.register_count)
    b.checkpoint[0] = Checkpoint(b.walk, instruction, registers.items, NULL)


cdef void translate_at(Graph* g, Decoded* instruction) noexcept nogil:
    b = builder_of(g)
    if b.checkpoint == NULL:
        take_checkpoint(g, instruction)
    b.after = b.checked_closure = NULL
    result = translate_instruction(g)
    if result != NULL and is_reachable(g):
        b.walk.registers[<int>ACCUMULATOR] = result
        if instruction.form.has_copy:
            b.walk.registers[instruction.operands[instruction.form.operand_count - 1]] = result


cdef void translate_range(Graph* g, Decoded* first, Decoded* end) noexcept nogil:
    b, walk = builder_of(g), builder_of(g).walk
    for number in range(end - first):
        instruction = first + number
        if label_at(walk, instruction).first != NULL:
            join_at(g, instruction)
        if is_reachable(g):
            b.instruction = instruction
            b.root_offset = instruction.offset if walk.activation.caller == NULL else b.root_offset
            if instruction.loop_end != NULL:
                open_loop(g, instruction)
            translate_at(g, instruction)
        if instruction.opcode == OP_LOOP:
            header = walk.code.map.at[instruction.operands[0]]
            walk.loop_depth -= header.loop_end == instruction and open_loop_at(walk, header)[0] != NULL


cdef void walk_range(Graph* g, Decoded* first, Decoded* end) noexcept nogil:
    translate_range(g, first, end)
    map = current_code(g).map
    for number in range(map.count):
        instruction = map.instructions + number
        if label_at(builder_of(g).walk, instruction).first != NULL:
            if first <= instruction < end:
                refuse(g.space, "it has a jump into a loop")
            join_at(g, instruction)
            leave_at(g, instruction)


cdef void walk_to_end(Graph* g) noexcept nogil:
    """Each loop around a Suspend is entered in the middle, so the rest of its first turn is translated by itself."""
    map, suspend = current_code(g).map, builder_of(g).walk.resumed
    start = suspend + 1 if suspend != NULL else map.instructions
    for number in range(suspend - map.instructions if suspend != NULL else -1, -1, -1):
        header = map.instructions + number
        if header.loop_end != NULL and suspend <= header.loop_end:
            translate_range(g, start, header.loop_end + 1)
            start = header
    walk_range(g, start, map.instructions + map.count)


# Loops

cdef OpenLoop** open_loop_at(Walk* walk, Decoded* header) noexcept nogil:
    return &walk.loops[header - walk.code.map.instructions]


cdef Block* start_loop(Graph* g, Site* site, FrameState* entry_state) noexcept nogil:
    b, header = builder_of(g), new_block(g)
    header.loop = <Loop*>take_zeroed(g.space, sizeof(Loop))
    header.loop.activation, header.loop.site, header.loop.entry_state = b.walk.activation, site, entry_state
    jump_to_block(g, header)
    g.block, b.checkpoint, b.shapes = header, NULL, NULL
    b.epoch += 1
    return header


cdef Node* open_phi(Graph* g, Node* first) noexcept nogil:
    phi = merge_values(g, nodes_of(g, 1, first))
    phi.rep, phi.type = AS_TAGGED, TYPE_ANY
    return phi


cdef void add_poll(Graph* g) noexcept nogil:
    poll = bare_node(g, DO_POLL)
    poll.data, poll.state = <int64_t>(g.root.code.copy.units + builder_of(g).root_offset + 1), checkpoint_state(g)
    add_to_block(g, poll)


cdef void open_loop(Graph* g, Decoded* first) noexcept nogil:
    walk, site = builder_of(g).walk, site_of(g, first.loop_end)
    # With an exit of its own, what is moved out of the loop can be told from what was there before.
    take_checkpoint(g, first)
    loop = <OpenLoop*>take_zeroed(g.space, sizeof(OpenLoop))
    loop.header = start_loop(g, site, NULL if site_has_failed(site) else checkpoint_state(g))
    for register in range(walk.register_count):
        is_written = has_bit(first.written_in_loop, register)
        if is_written and (register <= NEW_TARGET_REGISTER or has_bit(first.live, register)):
            append_word(g.space, &loop.changing, register)
            walk.registers[register] = open_phi(g, walk.registers[register])
    open_loop_at(walk, first)[0] = loop
    walk.loop_depth += 1
    take_checkpoint(g, first)
    add_poll(g)


cdef void close_loop(Graph* g, Decoded* first) noexcept nogil:
    loop = open_loop_at(builder_of(g).walk, first)[0]
    if loop != NULL:
        for index in range(loop.changing.count):
            append_to(g.space, &loop.header.phis.items[index].inputs, registers_of(g)[loop.changing.items[index]])
        jump_to_block(g, loop.header)
    elif builder_of(g).walk.resumed != NULL:
        continue_at(g, first)
    else:
        # It is a loop around the one that is being compiled.
        leave_at(g, builder_of(g).instruction)
