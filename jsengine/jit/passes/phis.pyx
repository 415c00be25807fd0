# cython: infer_types=True
"""While representations are picked, a phi's `mark` is the one that its uses want, or AS_TAGGED for none."""

from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, append_nodes, drop_unplaced, input_of, insert_before_end, joined_representation,
    new_graph_node, nodes_of, resolve_all, resolved,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, AS_INT32, AS_TAGGED, AS_VOID, DO_CONSTANT, DO_PHI, DO_TO_FLOAT, DO_TO_INT32, DO_TRUNCATE, TYPE_NUMBER,
)


cdef Node* only_source(Node* phi) noexcept nogil:
    cdef Node* only = NULL
    resolve_all(&phi.inputs)
    for source in phi.inputs.items[:phi.inputs.count]:
        if source != phi and source != only:
            if only != NULL:
                return NULL
            only = source
    return only


cdef void remove_redundant_phis(Graph* g) noexcept nogil:
    cdef bint has_changed = True
    while has_changed:
        has_changed = False
        for block in g.blocks.items[:g.blocks.count]:
            for phi in block.phis.items[:block.phis.count]:
                phi.replacement = only_source(phi)
                has_changed |= phi.replacement != NULL
            drop_unplaced(&block.phis, block)


cdef NodeList all_phis(Graph* g) noexcept nogil:
    phis = NodeList(NULL, 0, 0)
    for block in g.blocks.items[:g.blocks.count]:
        append_nodes(g, &phis, block.phis.items, block.phis.count)
    return phis


cdef void note_wanted(Graph* g, Node* value, int rep) noexcept nogil:
    if value.op != DO_PHI:
        return
    pending = nodes_of(g, 1, value)
    while pending.count:
        pending.count -= 1
        node = pending.items[pending.count]
        # A use that insists on an int32 has never met anything else.
        if node.op == DO_PHI and node.mark != rep and node.mark != AS_INT32:
            node.mark = rep
            append_nodes(g, &pending, node.inputs.items, node.inputs.count)


cdef bint widen_phi(Node* phi) noexcept nogil:
    cdef int rep = phi.rep, type = phi.type, held
    cdef bint may_guess = phi.block.loop != NULL and phi.block.loop.entry_state != NULL
    for index in range(phi.inputs.count):
        source = input_of(phi, index)
        held = source.rep
        if index == 0 and held == AS_TAGGED and may_guess and source.op != DO_CONSTANT:
            held = phi.mark
        rep = joined_representation(rep, held)
        type |= source.type
    cdef bint has_changed = rep != phi.rep or type != phi.type
    phi.rep, phi.type = rep, type
    return has_changed


cdef void check_on_entry(Graph* g, Node* phi) noexcept nogil:
    loop = phi.block.loop
    check = new_graph_node(g, DO_TO_INT32 if phi.rep == AS_INT32 else DO_TO_FLOAT, nodes_of(g, 1, input_of(phi, 0)), 0)
    check.state, check.site, loop.entry_state.loop_site = loop.entry_state, loop.site, loop.site
    insert_before_end(g, phi.block.predecessors.items[0], check)
    phi.inputs.items[0] = check


cdef void select_representations(Graph* g) noexcept nogil:
    phis = all_phis(g)
    if phis.count == 0:
        return
    for phi in phis.items[:phis.count]:
        phi.mark, phi.rep, phi.type = AS_TAGGED, AS_VOID, 0
    for block in g.blocks.items[:g.blocks.count]:
        for node in block.nodes.items[:block.nodes.count]:
            if node.op in (DO_TO_INT32, DO_TO_FLOAT, DO_TRUNCATE):
                note_wanted(g, resolved(input_of(node, 0)), AS_INT32 if node.op == DO_TO_INT32 else AS_FLOAT)
    cdef bint has_changed = True
    while has_changed:
        has_changed = False
        for phi in phis.items[:phis.count]:
            has_changed |= widen_phi(phi)
    for phi in phis.items[:phis.count]:
        phi.rep = AS_TAGGED if phi.rep == AS_VOID else phi.rep
        phi.type = TYPE_NUMBER if phi.rep in (AS_INT32, AS_FLOAT) else phi.type
    for phi in phis.items[:phis.count]:
        if phi.rep in (AS_INT32, AS_FLOAT) and input_of(phi, 0).rep == AS_TAGGED:
            check_on_entry(g, phi)
