# cython: infer_types=True
"""Stores into a delayed cell become its initial contents. An exit that is taken meanwhile makes the cell itself.

A cell's `mark` says that it is delayed. This runs only once, since it does not look inside the descriptions that it
leaves for exits.
"""

from jsengine.backend.workspace cimport append_to, position_in, remove_at
from jsengine.jit.graph.folding cimport value_of_field
from jsengine.jit.graph.nodes cimport (
    FrameState, Graph, Node, NodeList, clear_notes, copied_nodes, field_of, has_trait, input_of, new_graph_node,
    resolve_all, resolved,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_ALLOCATE, DO_BARRIER, DO_BARRIER_FOR_OLD, DO_LOAD, DO_STORE, ENDS_BLOCK, MAY_EXIT,
)
from jsengine.jit.passes.escapes cimport word_index

cdef struct Sinking:
    NodeList placed
    NodeList delayed
    bint has_answered


cdef void place_cells(Graph* g, Sinking* sinking, Node** needed, size_t count) noexcept nogil:
    for node in needed[:count]:
        if node.mark:
            node.mark = False
            remove_at(&sinking.delayed, position_in(&sinking.delayed, node))
            append_to(g.space, &sinking.placed, node)


cdef void describe_delayed(Graph* g, Sinking* sinking, FrameState* state) noexcept nogil:
    for cell in sinking.delayed.items[:sinking.delayed.count]:
        cell.note = NULL
    resolve_all(&state.values)
    for index in range(state.values.count):
        cell = state.values.items[index]
        if cell.mark:
            if cell.note == NULL:
                cell.note = new_graph_node(g, DO_ALLOCATE, copied_nodes(g, cell.inputs.items, cell.inputs.count), 0)
            state.values.items[index] = <Node*>cell.note


cdef bint absorb(Graph* g, Sinking* sinking, Node* node) noexcept nogil:
    if node.inputs.count == 0 or not input_of(node, 0).mark:
        return False
    cell = input_of(node, 0)
    index = word_index(node) if node.op in (DO_LOAD, DO_STORE) else -1
    if node.op == DO_LOAD and index >= 0:
        node.replacement = value_of_field(g, resolved(input_of(cell, index)), field_of(node))
        sinking.has_answered |= node.replacement != NULL
        return node.replacement != NULL
    if node.op == DO_STORE and index > 0:
        place_cells(g, sinking, node.inputs.items + 1, 1)
        if cell.mark:
            cell.inputs.items[index] = input_of(node, 1)
        return cell.mark
    return node.op in (DO_BARRIER, DO_BARRIER_FOR_OLD)


cdef void keep_in_order(Graph* g, Sinking* sinking, Node* node) noexcept nogil:
    place_cells(g, sinking, node.inputs.items, node.inputs.count)
    if node.state != NULL and sinking.delayed.count:
        if has_trait(node.op, MAY_EXIT):
            describe_delayed(g, sinking, node.state)
        else:
            # Calls share their states across stores, so those cannot describe a cell's contents.
            resolve_all(&node.state.values)
            place_cells(g, sinking, node.state.values.items, node.state.values.count)
    while has_trait(node.op, ENDS_BLOCK) and sinking.delayed.count:
        place_cells(g, sinking, sinking.delayed.items, 1)
    node.mark = node.op == DO_ALLOCATE
    append_to(g.space, &sinking.delayed if node.mark else &sinking.placed, node)


cdef bint delay_allocations(Graph* g) noexcept nogil:
    cdef Sinking sinking = Sinking(NodeList(NULL, 0, 0), NodeList(NULL, 0, 0), False)
    clear_notes(g)
    for block in g.blocks.items[:g.blocks.count]:
        nodes = block.nodes
        # No node is placed before it has been read.
        sinking.placed = NodeList(nodes.items, 0, nodes.capacity)
        for node in nodes.items[:nodes.count]:
            resolve_all(&node.inputs)
            if not absorb(g, &sinking, node):
                keep_in_order(g, &sinking, node)
        block.nodes = sinking.placed
    return sinking.has_answered
