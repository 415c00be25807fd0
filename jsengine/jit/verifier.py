"""Checks the rules of jit/graph.py. The test modes run it after each pass."""

from jsengine.jit import operations as ops
from jsengine.jit.graph import Block, FrameState, Graph, Node, changed_values
from jsengine.jit.operations import BOOL, FLOAT, INT, VOID

# None stands for any number.
SUCCESSOR_COUNTS = {
    **{ops.JUMP: 1, ops.BRANCH: 2, ops.BRANCH_ON_TRUTH: 2, ops.SWITCH: None},
    **{ops.RETURN: 0, ops.EXIT: 0, ops.UNWIND: 0},
}
# Anything can be widened to the representations that are not listed.
ACCEPTED = {INT: {INT}, FLOAT: {INT, FLOAT}, BOOL: {BOOL}}


class BrokenGraph(Exception):
    """A fault in the compiler."""


def _require(truth: object, block: Block, rule: str) -> None:
    if not truth:
        raise BrokenGraph(f"b{block.index}: {rule}")


def verify(graph: Graph) -> None:
    verifier = Verifier(graph)
    for block in graph.blocks:
        _verify_edges(block)
        verifier.verify_nodes(block)


def _verify_edges(block: Block) -> None:
    *body, end = block.nodes
    _require(not any(node.op in SUCCESSOR_COUNTS for node in body), block, "a terminator is not last")
    _require(SUCCESSOR_COUNTS.get(end.op, -1) in (None, len(block.successors)), block, f"it ends badly, in {end.op}")
    _require(all(block in other.successors for other in block.predecessors), block, "a predecessor leads elsewhere")
    for successor in block.successors:
        _require(block in successor.predecessors, block, "a successor does not know it")
        is_back_edge = successor.loop and successor.dominates(block)
        _require(successor.index > block.index or is_back_edge, block, "an edge goes backwards to no loop")
        is_own = len(successor.predecessors) == 1 and not successor.phis
        _require(end.op is ops.JUMP or is_own, block, "a branch leads to a merge")


class Verifier:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.places = {
            node: (block, position)
            for block in graph.blocks
            for position, node in enumerate((*block.phis, *block.nodes))
        }

    def verify_nodes(self, block: Block) -> None:
        for phi in block.phis:
            _require(len(phi.inputs) == len(block.predecessors), block, "a phi has the wrong number of inputs")
            for source, predecessor in zip(phi.inputs, block.predecessors, strict=True):
                self._verify_use(source, phi.rep, predecessor.nodes[-1])
        for node in block.nodes:
            _require(node.block is block and node.replacement is None, block, f"{node.op} does not belong here")
            _require(node.state or not node.op.exits, block, f"{node.op} has no exit")
            for source, rep in zip(node.inputs, _wanted(node), strict=False):
                self._verify_use(source, rep, node)
            if node.state:
                self._verify_state(node.state, node)

    def _verify_use(self, source: Node, rep: str, user: Node) -> None:
        source, (block, position) = source.resolved(), self.places[user]
        _require(source.rep in ACCEPTED.get(rep, source.rep), block, f"{user.op} wants {rep} of {source.op}")
        _require(source.rep != VOID or user.op is ops.FAILED, block, f"{user.op} uses {source.op}, which gives nothing")
        if source.op is not ops.CONSTANT:
            _require(source in self.places, block, f"{user.op} uses {source.op}, which is in no block")
            home, earlier = self.places[source]
            is_before = earlier < position if home is block else home.dominates(block)
            _require(is_before, block, f"{user.op} is not dominated by {source.op}")

    def _verify_state(self, state: FrameState, user: Node) -> None:
        count = sum(len(registers) for _, _, registers in state.frames) + 1
        _require(len(state.values) == count, self.places[user][0], "an exit has the wrong number of values")
        pending, seen = changed_values(self.graph, state), set()
        while pending:
            value = pending.pop().resolved()
            if value.block is not None or value.op not in (ops.ALLOCATE, ops.OFFSET):
                self._verify_use(value, value.rep, user)
            elif value not in seen:
                seen.add(value)
                pending += value.inputs


def _wanted(node: Node) -> str:
    if node.op is ops.LOAD or node.op is ops.STORE:
        address = "pi"[: len(node.inputs) - (node.op is ops.STORE)]
        return f"{address}{node.data.rep}"
    return node.op.operands.ljust(len(node.inputs), ops.TAGGED)
