"""Computes each value once, and drops the loads, checks, branches and barriers whose outcome is already known."""

from collections.abc import Hashable

from jsengine.backend.worker import give_way
from jsengine.jit import operations as ops
from jsengine.jit import value_types as types
from jsengine.jit.folding import Emitter
from jsengine.jit.graph import Block, Graph, Node, regions_written, resolve_all
from jsengine.jit.operations import CONSTANT, LOAD, STORE

# What is known of the heap at one point: for each region, the nodes that hold what was read there. Blocks share the
# inner dictionaries, so those are replaced and never changed.
Memory = dict[Hashable, dict[Hashable, Node]]
NOTHING: dict[Hashable, Node] = {}
MOST_KNOWN = 64
# A narrower store changes the value.
FORWARDED_STORAGE = ("i64", "i32", "double")


def number_values(graph: Graph) -> None:
    ValueNumbering(graph).run()


class ValueNumbering(Emitter):
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.block = graph.blocks[0]
        self.memory: Memory = {}
        self.values: dict[Hashable, list[Node]] = {}
        # The blocks from which on a condition is known to be true or false.
        self.truths: dict[Node, list[tuple[Block, bool]]] = {}

    def run(self) -> None:
        at_end: dict[Block, Memory] = {}
        for block in self.graph.blocks:
            give_way()
            self.block = block
            self.memory = _on_entry(block, at_end)
            if block.loop:
                self._forget(tuple(block.loop.writes()))
            elif len(block.predecessors) == 1 and (branch := block.predecessors[0].nodes[-1]).op is ops.BRANCH:
                self._learn(branch.inputs[0], block is block.predecessors[0].successors[0])
            nodes, block.nodes = block.nodes, []
            for node in nodes:
                resolve_all(node.inputs)
                result = self.add(node)
                if result is not node:
                    node.replacement = result
            at_end[block] = self.memory

    def add(self, node: Node) -> Node:
        op = node.op
        if op is ops.GUARD or op is ops.BRANCH:
            node.inputs[0] = self._decided(node.inputs[0])
        if op.fold and (simpler := op.fold(self, node)):
            return simpler  # type: ignore[no-any-return]
        if node.op is not op and not node.op.exits:
            node.state = None
        op = node.op
        if op is ops.GUARD:
            self._learn(node.inputs[0], True)
        elif op.pure:
            if earlier := self._find_or_note(node):
                return earlier
        elif op in ops.BARRIERS:
            if self._note_barrier(node):
                return self.graph.undefined
        elif op is ops.ALLOCATE:
            self._note(ops.YOUTH, node, node)
        elif op is STORE and self._note_store(node):
            return self.graph.undefined
        if op is not STORE and (regions := regions_written(node)):
            self._forget(regions)
        node.block = self.block
        self.block.nodes.append(node)
        return node

    def _note(self, region: Hashable, key: Hashable, node: Node) -> None:
        known = self.memory.get(region, NOTHING)
        self.memory[region] = {**known, key: node} if len(known) < MOST_KNOWN else {key: node}

    def _find_or_note(self, node: Node) -> Node | None:
        key = (node.op, node.data, *node.inputs)
        region = node.data.region if node.op is LOAD else node.op.reads
        if region is not None:
            earlier = self.memory.get(region, NOTHING).get(key)
            if earlier is None:
                self._note(region, key, node)
            return earlier
        candidates = self.values.setdefault(key, [])
        for earlier in candidates:
            if earlier.block and earlier.block.dominates(self.block):
                return earlier
        candidates.append(node)
        return None

    def _note_store(self, store: Node) -> bool:
        """True if the place holds that value already."""
        *address, value = store.inputs
        field = store.data
        key = (LOAD, field, *address)
        known = self.memory.get(field.region, {})
        if known.get(key) is value:
            return True
        base = address[0]
        self.memory[field.region] = known = {
            other: held
            for other, held in known.items()
            if _are_distinct(base, other[2])  # type: ignore[index]
        }
        if field.storage in FORWARDED_STORAGE:
            known[key] = value
        return False

    def _note_barrier(self, barrier: Node) -> bool:
        """True if it is needless: its owner is young, or it is for a shape and the owner has had a barrier."""
        owner, known = barrier.inputs[0], self.memory.get(ops.YOUTH, NOTHING)
        is_for_shape = barrier.op is ops.BARRIER_FOR_OLD and barrier.inputs[1].type == types.INTERNAL
        if owner in known or (is_for_shape and (ops.BARRIER, owner) in known):
            return True
        self._note(ops.YOUTH, (ops.BARRIER, owner), owner)
        return False

    def _forget(self, regions: tuple[Hashable, ...]) -> None:
        if ops.EVERYTHING in regions:
            self.memory = {}
        for region in regions:
            self.memory.pop(region, None)

    def _decided(self, condition: Node) -> Node:
        for block, truth in self.truths.get(condition, ()):
            if block.dominates(self.block):
                return self.graph.boolean(truth)
        return condition

    def _learn(self, condition: Node, truth: bool) -> None:
        self.truths.setdefault(condition, []).append((self.block, truth))
        if condition.op is ops.COMPARE_WORD and condition.data == ("eq" if truth else "ne"):
            loaded, expected = condition.inputs
            if loaded.op is LOAD and expected.op is CONSTANT and loaded.rep == expected.rep:
                known, key = self.memory.get(loaded.data.region, {}), (LOAD, loaded.data, *loaded.inputs)
                if known.get(key) is loaded:
                    self._note(loaded.data.region, key, expected)


def _are_distinct(first: Node, second: Node) -> bool:
    """Two different cells, each either new or a constant."""
    return first is not second and all(
        node.op is ops.ALLOCATE or (node.op is CONSTANT and node.rep == ops.TAGGED) for node in (first, second)
    )


def _on_entry(block: Block, at_end: dict[Block, Memory]) -> Memory:
    if not block.predecessors:
        return {}
    first, *others = [at_end[other] for other in block.predecessors if other in at_end]
    common = first.copy()
    for other in others:
        common = {
            region: known if other[region] is known else dict(known.items() & other[region].items())
            for region, known in common.items()
            if region in other
        }
    return common
