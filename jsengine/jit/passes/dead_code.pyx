# cython: infer_types=True
"""Afterwards every input is resolved, and an allocation that only exits need is in no block. A `mark` is a need."""

from jsengine.backend.workspace cimport append_to
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, clear_notes, drop_unplaced, has_trait, is_unchanged, resolve_all,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_ALLOCATE, DO_CHECKED_MULTIPLY, DO_OFFSET, DO_POLL, IS_KEPT, IS_MODULAR, MAY_EXIT,
)
from jsengine.jit.graph.ranges cimport needs_whole_inputs, without_check


cdef int effective_need(int op, int need) noexcept nogil:
    cdef bint can_use = op in (DO_ALLOCATE, DO_OFFSET) if need == NEEDED_BY_EXITS else without_check(op) != op
    return need if can_use else <int>NEEDED_WHOLE


cdef int need_of_inputs(int op, int need) noexcept nogil:
    if has_trait(op, IS_MODULAR):
        return NEEDED_IN_LOW_BITS
    return <int>NEEDED_WHOLE if needs_whole_inputs(op) else need + (NEEDED_BY_EXITS < need < NEEDED_WHOLE)


cdef inline void add_need(Graph* g, NodeList* pending, Node* node, int need) noexcept nogil:
    need = effective_need(node.op, need)
    if node.mark < need:
        node.mark = need
        append_to(g.space, pending, node)


cdef void pass_need_on(Graph* g, NodeList* pending, Node* node) noexcept nogil:
    resolve_all(&node.inputs)
    for source in node.inputs.items[:node.inputs.count]:
        add_need(g, pending, source, need_of_inputs(node.op, node.mark))
    state = node.state
    if state != NULL and state.note == NULL and (node.mark == NEEDED_WHOLE or node.op == DO_CHECKED_MULTIPLY):
        state.note = node
        resolve_all(&state.values)
        for index in range(state.values.count):
            if not is_unchanged(g, state, index):
                add_need(g, pending, state.values.items[index], NEEDED_BY_EXITS)


cdef void remove_dead_code(Graph* g) noexcept nogil:
    pending = NodeList(NULL, 0, 0)
    clear_notes(g)
    for block in g.blocks.items[:g.blocks.count]:
        for node in block.nodes.items[:block.nodes.count]:
            # A loop may have turned out never to go round.
            if has_trait(node.op, IS_KEPT) and (node.op != DO_POLL or block.loop != NULL):
                add_need(g, &pending, node, NEEDED_WHOLE)
    while pending.count:
        pending.count -= 1
        pass_need_on(g, &pending, pending.items[pending.count])
    for block in g.blocks.items[:g.blocks.count]:
        for phi in block.phis.items[:block.phis.count]:
            phi.block = block if phi.mark else NULL
        for node in block.nodes.items[:block.nodes.count]:
            if node.mark <= NEEDED_BY_EXITS:
                node.block = NULL
            elif node.mark < NEEDED_WHOLE:
                node.op = without_check(node.op)
                node.state = node.state if has_trait(node.op, MAY_EXIT) else NULL
        drop_unplaced(&block.phis, block)
        drop_unplaced(&block.nodes, block)
