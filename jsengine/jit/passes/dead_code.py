"""Drops the nodes whose results are not needed, and the overflow checks of those needed only modulo 2**32.

Afterwards every input is resolved, and an allocation that only exits need is in no block.
"""

from jsengine.jit import operations as ops
from jsengine.jit.graph import FrameState, Graph, Node, changed_values, resolve_all

DESCRIBED, LOW_BITS, WHOLE = range(3)
WEAKENED = ops.UNCHECKED | ops.SIGNLESS
# The operations that can make use of being needed less than wholly.
SATISFIED_BY = {DESCRIBED: {ops.ALLOCATE, ops.OFFSET}, LOW_BITS: set(WEAKENED), WHOLE: set()}


def remove_dead_code(graph: Graph) -> None:
    needs: dict[Node, int] = {}
    seen_states: set[FrameState] = set()
    pending = [(node, WHOLE) for block in graph.blocks for node in block.nodes if node.op.kept]
    while pending:
        node, need = pending.pop()
        op = node.op
        if op not in SATISFIED_BY[need]:
            need = WHOLE
        if needs.get(node, -1) >= need:
            continue
        needs[node] = need
        resolve_all(node.inputs)
        passed_on = LOW_BITS if op.modular else WHOLE if op in ops.SIGNLESS else need
        pending += [(source, passed_on) for source in node.inputs if source.op is not ops.CONSTANT]
        state = node.state
        if state and (need == WHOLE or op is ops.CHECKED_MULTIPLY) and state not in seen_states:
            seen_states.add(state)
            resolve_all(state.values)
            pending += [(value, DESCRIBED) for value in changed_values(graph, state)]
    for block in graph.blocks:
        block.phis = [phi for phi in block.phis if phi in needs]
        for node in block.nodes:
            need = needs.get(node, DESCRIBED)
            if need == DESCRIBED:
                node.block = None
            elif need == LOW_BITS:
                node.op = WEAKENED[node.op]
                node.state = node.state if node.op.exits else None
        block.nodes = [node for node in block.nodes if node.block]
