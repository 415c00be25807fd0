# cython: infer_types=True
"""A cell moves, with its parts, to the block that dominates every use but loads and exits. Outside that block's
dominion it is still as it was made, so loads there are answered, and an exit there makes a cell of its own.

That holds only if no path leads from the block to such a use. A block's `note` is the cell whose block leads to it.
"""

from libc.stdint cimport uint32_t

from jsengine.backend.workspace cimport append_to, insert_at, position_in
from jsengine.jit.graph.folding cimport value_of_field
from jsengine.jit.graph.nodes cimport (
    Block, FrameState, Graph, Node, NodeList, common_dominator, dominates, drop_unplaced, field_of, input_of,
    new_frame_state, new_graph_node, resolved, room_for_nodes,
)
from jsengine.jit.graph.numbers_gen cimport DO_ALLOCATE, DO_LOAD
from jsengine.jit.passes.cell_uses cimport CellUse, is_holder, is_part_of, list_cell_uses, uses_of
from jsengine.jit.passes.escapes cimport word_index

cdef enum:
    # The uses are listed again after each.
    MOST_MOVES = 16


cdef Node* loaded_word(Graph* g, CellUse* use) noexcept nogil:
    if use.user == NULL or use.user.op != DO_LOAD or word_index(use.user) < 0:
        return NULL
    word = resolved(input_of(input_of(use.user, 0), word_index(use.user)))
    return NULL if is_holder(word) else value_of_field(g, word, field_of(use.user))


cdef Block* block_of_escapes(Graph* g, Node* cell) noexcept nogil:
    cdef Block* block = NULL
    use = uses_of(g, cell).first
    while use != NULL:
        if use.user != NULL and loaded_word(g, use) == NULL:
            block = use.block if block == NULL else common_dominator(block, use.block)
        use = use.next
    while block != NULL and block.innermost != cell.block.innermost and block != cell.block:
        block = block.dominator
    return block


cdef bint leads_to_other_use(Graph* g, Node* cell, Block* block) noexcept nogil:
    cdef uint32_t last = 0
    use = uses_of(g, cell).first
    while use != NULL:
        last = last if dominates(block, use.block) else max(last, use.block.index)
        use = use.next
    block.note = cell
    for later in g.blocks.items[block.index:max(last, block.index)]:
        for successor in later.successors.items[:later.successors.count if later.note == <void*>cell else 0]:
            successor.note = cell if successor.index > later.index else successor.note
    use = uses_of(g, cell).first
    while use != NULL and (use.block.note != <void*>cell or dominates(block, use.block)):
        use = use.next
    return use != NULL


cdef Node* described_anew(Graph* g, Node* value, NodeList* moving, NodeList* copies) noexcept nogil:
    """`copies` has pairs of a node and its description, since a cell that is named twice is made once."""
    if not is_holder(value) or (value.block != NULL and position_in(moving, value) < 0):
        return value
    for index in range(0, copies.count, 2):
        if copies.items[index] == value:
            return copies.items[index + 1]
    copy = new_graph_node(g, value.op, room_for_nodes(g, value.inputs.count), value.data)
    for word in value.inputs.items[:value.inputs.count]:
        append_to(g.space, &copy.inputs, described_anew(g, resolved(word), moving, copies))
    append_to(g.space, copies, value)
    append_to(g.space, copies, copy)
    return copy


cdef FrameState* state_without(Graph* g, FrameState* state, NodeList* moving) noexcept nogil:
    copy, copies = new_frame_state(g, state.kind, state.frame, room_for_nodes(g, state.values.count)), no_nodes()
    copy.loop_site = state.loop_site
    for value in state.values.items[:state.values.count]:
        append_to(g.space, &copy.values, described_anew(g, resolved(value), moving, &copies))
    return copy


cdef inline NodeList no_nodes() noexcept nogil:
    return NodeList(NULL, 0, 0)


cdef bint move_cell(Graph* g, Node* cell, Block* block) noexcept nogil:
    cdef FrameState* old = NULL
    cdef FrameState* new = NULL
    cdef bint has_answered = False
    home, moving, use = cell.block, no_nodes(), uses_of(g, cell).first
    for node in home.nodes.items[:position_in(&home.nodes, cell)]:
        if is_holder(node) and position_in(&cell.inputs, node) >= 0 and is_part_of(g, node, cell):
            append_to(g.space, &moving, node)
    append_to(g.space, &moving, cell)
    while use != NULL:
        if not dominates(block, use.block) and use.user != NULL:
            use.user.replacement, has_answered = loaded_word(g, use), True
            drop_unplaced(&use.block.nodes, use.block)
        elif not dominates(block, use.block):
            if use.place[0] != old:
                old, new = use.place[0], state_without(g, use.place[0], &moving)
            use.place[0] = new
        use = use.next
    for index in range(moving.count):
        moving.items[index].block = block
        insert_at(g.space, &block.nodes, index, moving.items[index])
    drop_unplaced(&home.nodes, home)
    return has_answered


cdef bint sink_allocations(Graph* g) noexcept nogil:
    cdef bint has_answered = False
    cdef int moves = 0
    cells = no_nodes()
    for home in g.blocks.items[:g.blocks.count]:
        for node in home.nodes.items[:home.nodes.count if home.successors.count else 0]:
            if node.op == DO_ALLOCATE:
                append_to(g.space, &cells, node)
    if cells.count:
        list_cell_uses(g)
    for index in range(<int>cells.count - 1, -1, -1):
        cell = cells.items[index]
        block = block_of_escapes(g, cell)
        if block != NULL and block != cell.block and moves < MOST_MOVES and not leads_to_other_use(g, cell, block):
            has_answered |= move_cell(g, cell, block)
            moves += 1
            list_cell_uses(g)
    return has_answered
