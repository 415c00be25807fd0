# cython: infer_types=True
"""Their words become values of the graph, with phis where paths meet. An exit that needs such a cell makes it.

An access to a known word of a new cell has its `mark` set. A block's `note` is the contents at its end.
"""

from libc.stdint cimport uint32_t

from jsengine.backend.workspace cimport append_to, position_in, take_copy, take_zeroed
from jsengine.jit.graph.folding cimport value_of_field
from jsengine.jit.graph.nodes cimport (
    Block, FrameState, Graph, Node, NodeList, add_phi, append_nodes, clear_notes, copied_nodes, drop_unplaced, field_of,
    input_of, is_in_loop, last_of, new_frame_state, new_graph_node, nodes_of, resolve_all, resolved, room_for_nodes,
)
from jsengine.jit.graph.numbers_gen cimport AS_TAGGED, DO_ALLOCATE, DO_BARRIER, DO_BARRIER_FOR_OLD, DO_LOAD, DO_STORE
from jsengine.jit.passes.cell_uses cimport is_holder

# Of an allocation, or of an address within one.
cdef struct Holder:
    bint is_shared
    uint32_t number  # among the cells that are stored into, from 1 on
    Node* copy
    FrameState* copied_for

# For each cell that is stored into, its words at one point, or NULL. Arrays of words are never changed.
ctypedef Node*** Contents

# How a state was last described, and for which contents.
cdef struct Description:
    Contents contents
    FrameState* state
    NodeList cells

cdef struct Replacement:
    NodeList stores
    NodeList changing
    Contents contents
    NodeList loop_stores
    NodeList loop_phis


cdef Holder* holder_of(Graph* g, Node* node) noexcept nogil:
    if node.note == NULL:
        node.note = take_zeroed(g.space, sizeof(Holder))
    return <Holder*>node.note


cdef int word_index(Node* access) noexcept nogil:
    cdef bint is_store = access.op == DO_STORE
    cell = input_of(access, 0)
    if cell.op != DO_ALLOCATE or access.inputs.count != 1 + <uint32_t>is_store:
        return -1
    index = field_of(access).offset // 8
    return index if index < <int>cell.inputs.count and (not is_store or field_of(access).rep == AS_TAGGED) else -1


cdef void note_uses(Graph* g, Node* node, NodeList* accesses, NodeList* shared) noexcept nogil:
    resolve_all(&node.inputs)
    if is_holder(node) or node.inputs.count == 0:
        return
    cell = input_of(node, 0)
    if node.op in (DO_BARRIER, DO_BARRIER_FOR_OLD) and cell.op == DO_ALLOCATE and input_of(node, 2) == cell:
        append_to(g.space, accesses, node)
        append_to(g.space, shared, input_of(node, 1))
    elif node.op in (DO_LOAD, DO_STORE) and word_index(node) >= 0:
        append_to(g.space, accesses, node)
        # Until a load is answered, its users have what it loads.
        word = input_of(node, 1) if node.op == DO_STORE else resolved(input_of(cell, word_index(node)))
        append_to(g.space, shared, word)
        if node.op == DO_LOAD and value_of_field(g, word, field_of(node)) == NULL:
            append_to(g.space, shared, cell)
    else:
        for source in node.inputs.items[:node.inputs.count]:
            if is_holder(source):
                append_to(g.space, shared, source)


cdef NodeList find_accesses(Graph* g) noexcept nogil:
    """Of new cells, having marked those that something else may see."""
    accesses = shared = NodeList(NULL, 0, 0)
    for block in g.blocks.items[:g.blocks.count]:
        for node in block.phis.items[:block.phis.count]:
            note_uses(g, node, &accesses, &shared)
        for node in block.nodes.items[:block.nodes.count]:
            note_uses(g, node, &accesses, &shared)
    while shared.count:
        shared.count -= 1
        node = resolved(shared.items[shared.count])
        if is_holder(node) and not holder_of(g, node).is_shared:
            holder_of(g, node).is_shared = True
            append_nodes(g, &shared, node.inputs.items, node.inputs.count)
    return accesses


cdef Contents copied_contents(Graph* g, Replacement* work, Contents contents) noexcept nogil:
    cdef size_t size = (work.changing.count + 1) * sizeof(Node**)
    return <Contents>take_copy(g.space, contents, size if contents != NULL else 0, size)


cdef Node** present_words(Graph* g, Replacement* work, Node* cell) noexcept nogil:
    """NULL unless it is stored into and has been made."""
    return work.contents[holder_of(g, cell).number]


cdef void write_word(Graph* g, Replacement* work, Node* cell, int index, Node* value) noexcept nogil:
    words = copied_nodes(g, present_words(g, work, cell), cell.inputs.count).items
    words[index] = value
    work.contents[holder_of(g, cell).number] = words


cdef Node* described_value(Graph* g, Replacement* work, Node* value, FrameState* state) noexcept nogil:
    cdef bint is_same
    value = resolved(value)
    if not is_holder(value):
        return value
    holder, present = holder_of(g, value), present_words(g, work, value)
    if holder.copied_for != state:
        words = copied_nodes(g, present if present != NULL else value.inputs.items, value.inputs.count)
        is_same = present == NULL
        for index in range(words.count):
            word = resolved(words.items[index])
            words.items[index] = described_value(g, work, word, state)
            is_same = is_same and words.items[index] == word
        holder.copy, holder.copied_for = value if is_same else new_graph_node(g, value.op, words, value.data), state
    return holder.copy


cdef void find_changing_cells(Graph* g, NodeList values, FrameState* state, NodeList* found) noexcept nogil:
    for index in range(values.count):
        node = resolved(values.items[index])
        if is_holder(node) and holder_of(g, node).copied_for != state:
            holder_of(g, node).copied_for = state
            if holder_of(g, node).number:
                append_to(g.space, found, node)
            find_changing_cells(g, node.inputs, state, found)


cdef FrameState* described_state(Graph* g, Replacement* work, FrameState* state) noexcept nogil:
    """One in which the cells have their present contents."""
    if state.note == NULL:
        state.note = take_zeroed(g.space, sizeof(Description))
        find_changing_cells(g, state.values, state, &(<Description*>state.note).cells)
    last = <Description*>state.note
    for cell in last.cells.items[:last.cells.count]:
        if last.state == NULL or last.contents[holder_of(g, cell).number] != present_words(g, work, cell):
            last.state = new_frame_state(g, state.kind, state.frame, room_for_nodes(g, state.values.count))
            last.contents, last.state.loop_site = copied_contents(g, work, work.contents), state.loop_site
            for value in state.values.items[:state.values.count]:
                append_to(g.space, &last.state.values, described_value(g, work, value, last.state))
            break
    return last.state if last.state != NULL else state


cdef Node** merged_words(Graph* g, Block* block, Node* cell) noexcept nogil:
    cdef bint are_same
    ways, number = block.predecessors, holder_of(g, cell).number
    first, are_same = (<Contents>ways.items[0].note)[number], True
    for way in ways.items[:ways.count]:
        if (<Contents>way.note)[number] == NULL:
            return NULL
        are_same = are_same and (<Contents>way.note)[number] == first
    if are_same:
        return first
    words = room_for_nodes(g, cell.inputs.count)
    for index in range(cell.inputs.count):
        sources, are_same = room_for_nodes(g, ways.count), True
        for way in ways.items[:ways.count]:
            append_to(g.space, &sources, (<Contents>way.note)[number][index])
            are_same = are_same and last_of(&sources) == first[index]
        append_to(g.space, &words, first[index] if are_same else add_phi(g, block, sources))
    return words.items


cdef void enter_block(Graph* g, Replacement* work, Block* block) noexcept nogil:
    work.contents = copied_contents(g, work, <Contents>block.predecessors.items[0].note)
    if block.loop == NULL:
        for cell in work.changing.items[:work.changing.count if block.predecessors.count > 1 else 0]:
            work.contents[holder_of(g, cell).number] = merged_words(g, block, cell)
        return
    if block.loop.entry_state != NULL:
        block.loop.entry_state = described_state(g, work, block.loop.entry_state)
    first_new = work.loop_phis.count
    for store in work.stores.items[:work.stores.count]:
        cell, index = input_of(store, 0), word_index(store)
        if is_in_loop(store.block, block.loop) and present_words(g, work, cell) != NULL:
            word = present_words(g, work, cell)[index]
            if position_in(&work.loop_phis, word) < <int>first_new:
                append_to(g.space, &work.loop_stores, store)
                append_to(g.space, &work.loop_phis, add_phi(g, block, nodes_of(g, 1, word)))
                write_word(g, work, cell, index, last_of(&work.loop_phis))


cdef void replace_at(Graph* g, Replacement* work, Node* node) noexcept nogil:
    if node.op == DO_ALLOCATE and holder_of(g, node).number:
        work.contents[holder_of(g, node).number] = copied_nodes(g, node.inputs.items, node.inputs.count).items
    elif node.mark:
        cell, node.block = input_of(node, 0), NULL
        if node.op == DO_STORE:
            write_word(g, work, cell, word_index(node), resolved(input_of(node, 1)))
        elif node.op == DO_LOAD:
            words = present_words(g, work, cell) if holder_of(g, cell).number else cell.inputs.items
            node.replacement = value_of_field(g, resolved(words[word_index(node)]), field_of(node))
    elif node.state != NULL and work.changing.count:
        node.state = described_state(g, work, node.state)


cdef bint replace_unshared_cells(Graph* g) noexcept nogil:
    cdef bint has_any
    clear_notes(g)
    work, accesses, has_any = <Replacement*>take_zeroed(g.space, sizeof(Replacement)), find_accesses(g), False
    for node in accesses.items[:accesses.count]:
        holder = holder_of(g, input_of(node, 0))
        node.mark = not holder.is_shared
        has_any = has_any or node.mark
        if node.mark and node.op == DO_STORE:
            append_to(g.space, &work.stores, node)
            if holder.number == 0:
                append_to(g.space, &work.changing, input_of(node, 0))
                holder.number = work.changing.count
    work.contents = copied_contents(g, work, NULL)
    for block in g.blocks.items[:g.blocks.count if has_any else 0]:
        if work.changing.count and block.predecessors.count:
            enter_block(g, work, block)
        for node in block.nodes.items[:block.nodes.count]:
            replace_at(g, work, node)
        drop_unplaced(&block.nodes, block)
        block.note = work.contents
    for index in range(work.loop_phis.count):
        phi, store = work.loop_phis.items[index], work.loop_stores.items[index]
        for latch in phi.block.predecessors.items[1:phi.block.predecessors.count]:
            words = (<Contents>latch.note)[holder_of(g, input_of(store, 0)).number]
            append_to(g.space, &phi.inputs, words[word_index(store)])
    return has_any
