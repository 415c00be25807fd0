"""Finds the counted loops that only compute on typed arrays, and gives each a form that LLVM can vectorize.

At the top of each turn, such a loop calls a function that does many turns at once, with no checks and no polls. Its
indices are linear in the number of the turn, so what holds for them in the first turn and the last holds in all. If
that test fails the function does nothing, and the ordinary loop, which stays as it was, takes the next turn.

Checks on what is computed from the elements are made by a trial: the same turns, without their stores.
"""

from dataclasses import dataclass, field

from jsengine.jit import operations as ops
from jsengine.jit.graph import Block, Graph, Node
from jsengine.jit.operations import CONSTANT, FLOAT, INT
from jsengine.jit.passes.dead_code import LOW_BITS, WEAKENED, WHOLE, effective_need, need_of_inputs
from jsengine.jit.ranges import DIFFERENCES, PRODUCTS, SUMS

MOST_NODES = 400
MOST_ALIAS_TESTS = 64
LARGEST_STEP = 64
# For each predicate that keeps a counter's loop going: the counter's direction, and 1 if the bound is reached.
CONTINUING = {"slt": (1, 0), "sle": (1, 1), "sgt": (-1, 0), "sge": (-1, 1)}
OPPOSITE = {"slt": "sge", "sge": "slt", "sgt": "sle", "sle": "sgt"}


class Unsuited(Exception):
    """The loop stays as it is."""


@dataclass(eq=False)
class BulkLoop:
    """The nodes of a loop by how they vary. Its poll is in none of these collections."""

    header: Block
    blocks: list[Block]
    counters: dict[Node, int] = field(default_factory=dict)  # the phis that grow by a constant, and that constant
    totals: dict[Node, Node] = field(default_factory=dict)  # the other phis, and their values after a turn
    invariant: dict[Node, None] = field(default_factory=dict)  # those in the loop that were not moved out, in order
    linear: dict[Node, None] = field(default_factory=dict)  # without the counters
    bounds_checks: list[Node] = field(default_factory=list)  # comparisons that must hold
    computed: set[Node] = field(default_factory=set)  # in each turn
    tried: set[Node] = field(default_factory=set)  # those of them whose checks matter
    elements: list[Node] = field(default_factory=list)  # the loads and stores, in order
    outside: dict[Node, None] = field(default_factory=dict)  # what the loop uses from before it
    # The loop goes on while `tested + offset` has not reached `bound`.
    tested: Node | None = None
    bound: Node | None = None
    offset: int = 0
    # A check in a branch may fail in the last turn without that mattering, as in `i + 1 < n ? a[i + 1] : 0`.
    spares_last_turn: bool = False
    name = "bulk"


def add_bulk_loops(graph: Graph) -> None:
    if graph.quick_size and not graph.image.request.eager:
        return
    for header in graph.blocks:
        if header.loop and any(_is_element(node) for block in header.loop.blocks for node in block.nodes):
            try:
                _insert_call(graph, Analysis(header, header.loop.blocks).run())
            except Unsuited:
                continue


def _is_element(node: Node) -> bool:
    return node.op in (ops.LOAD, ops.STORE) and node.data.region == ops.BYTES


def _require(truth: object) -> None:
    if not truth:
        raise Unsuited


class Analysis:
    def __init__(self, header: Block, blocks: list[Block]) -> None:
        self.loop = BulkLoop(header, blocks)
        self.inside = set(blocks)
        self.nodes = [node for block in blocks for node in (*block.phis, *block.nodes)]

    def run(self) -> BulkLoop:
        loop, header = self.loop, self.loop.header
        _require(len(header.predecessors) == 2 and len(self.nodes) <= MOST_NODES)
        _require(all(not block.loop and self.inside.issuperset(block.successors) for block in loop.blocks[1:]))
        for phi in header.phis:
            self._classify_phi(phi)
        for node in self.nodes[len(header.phis) :]:
            loop.outside |= {source: None for source in node.inputs if self._is_outside(source)}
            self._classify(node)
        self._find_end()
        self._find_tried()
        if loop.tried:
            self._check_trial()
        # A load may be safe only because of such a branch, and these are done before any branch.
        branches = [node for node in self.nodes if node.op is ops.BRANCH and self._is_invariant(node.inputs[0])]
        _require(not branches or not any(node.op is ops.LOAD for node in loop.invariant))
        return loop

    def _is_outside(self, node: Node) -> bool:
        return node.op is not CONSTANT and node.block not in self.inside

    def _is_invariant(self, node: Node) -> bool:
        return node.block not in self.inside or node in self.loop.invariant

    def _is_linear(self, node: Node) -> bool:
        return node in self.loop.linear or node in self.loop.counters

    def _classify_phi(self, phi: Node) -> None:
        following = phi.inputs[1]
        _require(phi.rep == INT or (phi.rep == FLOAT and following.op is not ops.FLOAT_ADD))
        if following.op in SUMS + DIFFERENCES and following.inputs[0] is phi and following.inputs[1].op is CONSTANT:
            self.loop.counters[phi] = following.inputs[1].data * (1 if following.op in SUMS else -1)
            _require(abs(self.loop.counters[phi]) <= LARGEST_STEP)
        else:
            _require(not self._is_outside(following))
            self.loop.totals[phi] = following

    def _classify(self, node: Node) -> None:
        loop, op = self.loop, node.op
        varying = [source for source in node.inputs if not self._is_invariant(source)]
        if op is ops.POLL or op is ops.PHI:
            _require(node.rep != ops.TAGGED)
        elif op in (ops.JUMP, ops.BRANCH):
            loop.computed.add(node)
        elif _is_element(node):
            _require(node.inputs[0] not in varying and not (op is ops.STORE and node.block is loop.header))
            loop.elements.append(node)
            loop.computed.add(node)
        elif op.pure and not varying:
            _require(not op.writes and op is not ops.WIDEN_ELEMENTS and "%vm" not in op.template.hot + op.template.cold)
            loop.invariant[node] = None
        elif varying and all(map(self._is_linear, varying)) and _keeps_linear(node, len(varying)):
            loop.linear[node] = None
        elif op is ops.GUARD:
            test = node.inputs[0]
            _require(test.data == "ult" and self._is_linear(test.inputs[0]) and self._is_invariant(test.inputs[1]))
            assert node.block
            loop.spares_last_turn |= not node.block.dominates(loop.header.predecessors[1])
            loop.bounds_checks.append(test)
        else:
            _require(node.rep != ops.TAGGED and _is_straight(node))
            loop.computed.add(node)

    def _find_end(self) -> None:
        loop, end = self.loop, self.loop.header.nodes[-1]
        stays = [successor in self.inside for successor in loop.header.successors]
        _require(end.op is ops.BRANCH and sum(stays) == 1)
        test = end.inputs[0]
        _require(test.op is ops.COMPARE_INT32 and test.data in CONTINUING)
        tested, loop.bound = test.inputs
        if tested.op in SUMS and tested.inputs[1].op is CONSTANT:
            tested, loop.offset = tested.inputs[0], tested.inputs[1].data
        direction, is_reached = CONTINUING[test.data if stays[0] else OPPOSITE[test.data]]
        _require(loop.counters.get(tested, 0) * direction > 0 and loop.bound.block not in self.inside)
        loop.tested, loop.offset = tested, loop.offset - direction * is_reached

    def _find_tried(self) -> None:
        """Arithmetic on elements may have kept its checks for the sake of an exit. Here only its uses count."""
        loop = self.loop
        needs = dict.fromkeys(loop.totals.values(), WHOLE)
        for node in reversed(self.nodes):
            if node in loop.computed or node.op is ops.PHI:
                need = effective_need(node.op, needs.get(node, LOW_BITS))
                if node.op.exits and (need == WHOLE or WEAKENED[node.op].exits):
                    loop.tried.add(node)
                    need = WHOLE
                for source in node.inputs:
                    needs[source] = max(needs.get(source, LOW_BITS), need_of_inputs(node.op, need))

    def _check_trial(self) -> None:
        """A trial must read what the real turns will, and checks that wait for a total could not be vectorized."""
        loop = self.loop
        for indices in (node.inputs[1 : -1 if node.op is ops.STORE else None] for node in loop.elements):
            _require(indices and (self._is_linear(indices[0]) or self._is_invariant(indices[0])))
        stores = sum(node.op is ops.STORE for node in loop.elements)
        _require(stores * (len(loop.elements) - stores) <= MOST_ALIAS_TESTS)
        waiting = set(loop.totals)
        for node in self.nodes:
            if not waiting.isdisjoint(node.inputs):
                waiting.add(node)
        _require(waiting.isdisjoint(loop.tried))


def _keeps_linear(node: Node, varying: int) -> bool:
    if node.op is ops.SHIFT_LEFT:
        return node.inputs[1].op is CONSTANT
    if node.op in PRODUCTS:
        return varying == 1
    return node.op in SUMS + DIFFERENCES or node.op is ops.SAME_INT32 or node.op is ops.SIGN_EXTEND


def _is_straight(node: Node) -> bool:
    """Whether it is a few instructions that have vector forms."""
    text = node.op.straight_template
    calls_out = "inttoptr" in text.hot or (isinstance(node.data, str) and "inttoptr" in node.data)
    return bool(node.op.pure and text.hot and not text.last_label and not calls_out)


def _insert_call(graph: Graph, loop: BulkLoop) -> None:
    """Each phi becomes its own value after the call, so that its users need not change."""
    header, old_phis = loop.header, loop.header.phis
    starts = {old: Node(ops.PHI, old.inputs) for old in old_phis}
    call = Node(ops.BULK_TURNS, [*[starts[old] for old in (*loop.counters, *loop.totals)], *loop.outside], loop)
    added = [call]
    for old, start in starts.items():
        start.rep, start.type, start.block = old.rep, old.type, header
        if old in loop.counters:
            added.append(Node(ops.MULTIPLY, [call, graph.int32(loop.counters[old])]))
            old.op, old.inputs = ops.ADD, [start, added[-1]]
        else:
            old.op, old.inputs, old.data = ops.BULK_TOTALS[old.rep], [], list(loop.totals).index(old)
        added.append(old)
    for node in added:
        node.block = header
    header.phis, header.nodes = list(starts.values()), added + header.nodes
