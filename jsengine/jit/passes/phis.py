"""Removes the phis that choose nothing, and picks how the others are held."""

from jsengine.jit import operations as ops
from jsengine.jit.graph import Graph, Node, joined_representation, resolve_all
from jsengine.jit.operations import FLOAT, INT, PHI, TAGGED, WORD

WANTED_BY = {ops.TO_INT32: INT, ops.TO_FLOAT: FLOAT, ops.TRUNCATE: FLOAT}


def remove_redundant_phis(graph: Graph) -> None:
    changed = True
    while changed:
        changed = False
        for block in graph.blocks:
            for phi in block.phis:
                resolve_all(phi.inputs)
                sources = set(phi.inputs) - {phi}
                if len(sources) == 1:
                    phi.replacement = sources.pop()
                    changed = True
            if changed:
                block.phis = [phi for phi in block.phis if phi.replacement is None]


def select_representations(graph: Graph) -> None:
    """A phi is held as its inputs are. A loop that treats a variable as a number also checks on entry that it is."""
    phis = [phi for block in graph.blocks for phi in block.phis if phi.rep != WORD]
    guesses = _entry_guesses(graph)
    reps: dict[Node, str | None] = dict.fromkeys(phis)
    for phi in phis:
        phi.type = 0
    changed = True
    while changed:
        changed = False
        for phi in phis:
            rep, possible = reps[phi], phi.type
            for index, source in enumerate(phi.inputs):
                held = reps.get(source, source.rep)
                if index == 0 and held == TAGGED and phi in guesses and source.op is not ops.CONSTANT:
                    held = guesses[phi]
                rep = joined_representation(rep, held)
                possible |= source.type
            if rep != reps[phi] or possible != phi.type:
                reps[phi], phi.type, changed = rep, possible, True
    for phi in phis:
        phi.rep = reps[phi] or TAGGED
        if phi.rep != TAGGED:
            phi.type = ops.TYPE_OF_REPRESENTATION[phi.rep]
    for phi in phis:
        if phi.rep != TAGGED and phi.inputs[0].rep == TAGGED:
            _check_on_entry(phi)


def _entry_guesses(graph: Graph) -> dict[Node, str]:
    wanted: dict[Node, str] = {}
    pending = [
        (node.inputs[0].resolved(), WANTED_BY[node.op])
        for block in graph.blocks
        for node in block.nodes
        if node.op in WANTED_BY
    ]
    while pending:
        node, rep = pending.pop()
        # A use that insists on an int32 has never met anything else.
        if node.op is PHI and wanted.get(node) not in (rep, INT):
            wanted[node] = rep
            pending += [(source, rep) for source in node.inputs]
    return {phi: rep for phi, rep in wanted.items() if phi.block and phi.block.loop and phi.block.loop.entry_state}


def _check_on_entry(phi: Node) -> None:
    assert phi.block and phi.block.loop and phi.block.loop.entry_state
    loop = phi.block.loop
    check = Node(ops.TO_INT32 if phi.rep == INT else ops.TO_FLOAT, [phi.inputs[0]])
    check.state, check.site = phi.block.loop.entry_state, loop.site
    check.state.loop_site = loop.site
    phi.block.predecessors[0].insert_before_end(check)
    phi.inputs[0] = check
