# cython: infer_types=True
"""A state's `note` lists those that it names, itself or within the cells that only its exit makes."""

from jsengine.backend.workspace cimport append_to, position_in, take_zeroed
from jsengine.jit.graph.nodes cimport Block, FrameState, Graph, Node, NodeList, clear_notes, input_of, resolve_all
from jsengine.jit.graph.numbers_gen cimport DO_OFFSET, DO_PHI


cdef CellUses* uses_of(Graph* g, Node* holder) noexcept nogil:
    if holder.note == NULL:
        holder.note = take_zeroed(g.space, sizeof(CellUses))
    return <CellUses*>holder.note


cdef void add_use(Graph* g, Node* holder, Block* block, Node* user, FrameState** place) noexcept nogil:
    uses, use = uses_of(g, holder), <CellUse*>take_zeroed(g.space, sizeof(CellUse))
    use[0] = CellUse(uses.first, block, user, place)
    uses.first = use
    uses.user_count += user != NULL


cdef void gather_holders(Graph* g, NodeList* values, NodeList* found) noexcept nogil:
    resolve_all(values)
    for value in values.items[:values.count]:
        if is_holder(value) and position_in(found, value) < 0:
            append_to(g.space, found, value)
            if value.block == NULL:
                gather_holders(g, &value.inputs, found)


cdef void list_state_uses(Graph* g, FrameState** place, Block* block) noexcept nogil:
    state = place[0]
    if state == NULL:
        return
    if state.note == NULL:
        state.note = take_zeroed(g.space, sizeof(NodeList))
        gather_holders(g, &state.values, <NodeList*>state.note)
    for holder in (<NodeList*>state.note).items[:(<NodeList*>state.note).count]:
        add_use(g, holder, block, NULL, place)


cdef void list_input_uses(Graph* g, Node* node) noexcept nogil:
    resolve_all(&node.inputs)
    for index in range(node.inputs.count):
        if is_holder(input_of(node, index)):
            block = node.block.predecessors.items[index] if node.op == DO_PHI else node.block
            add_use(g, input_of(node, index), block, node, NULL)


cdef void list_cell_uses(Graph* g) noexcept nogil:
    clear_notes(g)
    for block in g.blocks.items[:g.blocks.count]:
        if block.loop != NULL:
            list_state_uses(g, &block.loop.entry_state, block.predecessors.items[0])
        for node in block.phis.items[:block.phis.count]:
            list_input_uses(g, node)
        for node in block.nodes.items[:block.nodes.count]:
            list_input_uses(g, node)
            list_state_uses(g, &node.state, block)


cdef bint is_part_of(Graph* g, Node* part, Node* cell) noexcept nogil:
    if not is_holder(part) or part.block != cell.block:
        return False
    use = uses_of(g, part).first
    while use != NULL:
        if use.user != cell and (use.user == NULL or use.user.op != DO_OFFSET or not is_part_of(g, use.user, cell)):
            return False
        use = use.next
    return True
