"""Drops the nodes whose results are not needed, and the overflow checks of those needed only modulo 2**32.

Afterwards every input is resolved, and an allocation that only exits need is in no block.
"""

from jsengine.jit import operations as ops
from jsengine.jit.graph import Block, FrameState, Graph, Node, changed_values, resolve_all

# How much of a value is needed. Between LOW_BITS and WHOLE, only its low 32 bits are, but the sums that it goes into
# add that many more bits to it, and JavaScript would round them if they passed 53.
DESCRIBED, LOW_BITS, WHOLE = 0, 1, 17
WEAKENED = ops.UNCHECKED | ops.SIGNLESS
DESCRIBABLE = (ops.ALLOCATE, ops.OFFSET)


def effective_need(op: ops.Operation, need: int) -> int:
    """Most operations can make no use of being needed less than wholly."""
    return need if op in (DESCRIBABLE if need == DESCRIBED else WEAKENED) else WHOLE


def need_of_inputs(op: ops.Operation, need: int) -> int:
    if op.modular:
        return LOW_BITS
    return WHOLE if op in ops.SIGNLESS else need + (DESCRIBED < need < WHOLE)


def _is_kept(node: Node, block: Block) -> bool:
    # A loop may have turned out never to go round.
    return node.op.kept and (node.op is not ops.POLL or block.loop is not None)


def remove_dead_code(graph: Graph) -> None:
    needs: dict[Node, int] = {}
    seen_states: set[FrameState] = set()
    pending = [(node, WHOLE) for block in graph.blocks for node in block.nodes if _is_kept(node, block)]
    while pending:
        node, need = pending.pop()
        op = node.op
        need = effective_need(op, need)
        if needs.get(node, -1) >= need:
            continue
        needs[node] = need
        resolve_all(node.inputs)
        passed_on = need_of_inputs(op, need)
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
            elif need < WHOLE:
                node.op = WEAKENED[node.op]
                node.state = node.state if node.op.exits else None
        block.nodes = [node for node in block.nodes if node.block]
