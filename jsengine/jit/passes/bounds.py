"""Range analysis: removes the overflow and bounds checks that the comparisons on the way to them have settled.

So in `for (let i = 0; i < a.length; i++) a[i]` the increment is not checked, nor the index into a string or a typed
array. A plain array may hold fewer items than its length.
"""

from jsengine.jit import operations as ops
from jsengine.jit.folding import is_constant
from jsengine.jit.graph import Block, Graph, Node, resolve_all
from jsengine.jit.ranges import range_of

# For each predicate and outcome: the positions of the operand that is then the smaller, and of the larger.
STRICT_ORDERS = {("slt", True): (0, 1), ("sge", False): (0, 1), ("sgt", True): (1, 0), ("sle", False): (1, 0)}
INCREMENTS = (ops.CHECKED_ADD, ops.EXACT_ADD)
DEPTH = 4


def remove_settled_checks(graph: Graph) -> None:
    if any(block.loop for block in graph.blocks):
        Bounds().run(graph)


def _is_natural(node: Node, depth: int = DEPTH, assumed: tuple[Node, ...] = ()) -> bool:
    """Whether it is certainly not negative. A counter is not if it starts so and only grows, by induction."""
    node = node.resolved()
    if node in assumed or (node.rep == ops.INT and range_of(node)[0] >= 0):
        return True
    if not depth or (node.op is not ops.PHI and node.op not in INCREMENTS):
        return False
    return all(_is_natural(source, depth - 1, (*assumed, node)) for source in node.inputs)


class Bounds:
    def __init__(self) -> None:
        # For each value: the blocks from which on it is less than another, or greater than some other.
        self.limits: dict[Node, list[tuple[Block, Node]]] = {}
        self.floors: dict[Node, list[Block]] = {}

    def run(self, graph: Graph) -> None:
        for block in graph.blocks:
            if len(block.predecessors) == 1 and (branch := block.predecessors[0].nodes[-1]).op is ops.BRANCH:
                self._learn(block, branch.inputs[0].resolved(), block is block.predecessors[0].successors[0])
            if self.limits:
                block.nodes = [node for node in block.nodes if not self._settle(block, node)]

    def _learn(self, block: Block, test: Node, outcome: bool) -> None:
        if test.op is ops.COMPARE_INT32 and (order := STRICT_ORDERS.get((test.data, outcome))):
            smaller, larger = (test.inputs[position].resolved() for position in order)
            self.limits.setdefault(smaller, []).append((block, larger))
            self.floors.setdefault(larger, []).append(block)

    def _limits_of(self, value: Node, block: Block) -> list[Node]:
        return [limit for start, limit in self.limits.get(value, ()) if start.dominates(block)]

    def _settle(self, block: Block, node: Node) -> bool:
        """True if the node is needless."""
        resolve_all(node.inputs)
        if node.op is ops.CHECKED_ADD or node.op is ops.CHECKED_SUBTRACT:
            (value, amount), up = node.inputs, 1 if node.op is ops.CHECKED_ADD else -1
            has_floor = any(start.dominates(block) for start in self.floors.get(value, ()))
            if (is_constant(amount, up) and self._limits_of(value, block)) or (is_constant(amount, -up) and has_floor):
                node.op, node.state = ops.EXACT_ADD if up == 1 else ops.EXACT_SUBTRACT, None
        elif node.op is ops.GUARD and (test := node.inputs[0]).data == "ult":
            index, length = test.inputs
            index = index.inputs[0] if index.op is ops.SIGN_EXTEND else index
            return any(_is_at_most(limit, length) for limit in self._limits_of(index, block)) and _is_natural(index)
        return False


def _is_at_most(limit: Node, length: Node) -> bool:
    if limit.op is ops.CONSTANT and length.op is ops.CONSTANT:
        return bool(limit.data <= length.data)
    return limit is length or (limit.op is ops.WORD_TO_INT32 and limit.inputs[0] is length)
