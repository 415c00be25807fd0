"""Computes each value once, and drops the loads, checks, branches and barriers whose outcome is already known.

What is known on every way into a merge, or on all but one, is taken from a phi. The last way then computes it too,
which makes a partial redundancy a whole one.
"""

from collections.abc import Hashable

from jsengine.backend.worker import give_way
from jsengine.jit import operations as ops
from jsengine.jit.folding import Emitter
from jsengine.jit.graph import Block, Graph, Node, add_phi, regions_written, resolve_all
from jsengine.jit.operations import CONSTANT, LOAD, STORE
from jsengine.tables.abi import value_types as types

# What is known of the heap at one point: for each region, the nodes that hold what was read there. Blocks share the
# inner dictionaries, so those are replaced and never changed.
Memory = dict[Hashable, dict[Hashable, Node]]
NOTHING: dict[Hashable, Node] = {}
MOST_KNOWN = 64
MOST_WAYS = 4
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
        self.at_end: dict[Block, Memory] = {}
        # Whether the block is a merge in which nothing has been checked or written yet.
        self.is_at_merge = False

    def run(self) -> None:
        for block in self.graph.blocks:
            give_way()
            self.block = block
            self.memory = _on_entry(block, self.at_end)
            self.is_at_merge = 1 < len(block.predecessors) <= MOST_WAYS and not block.loop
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
            self.at_end[block] = self.memory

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
        self.is_at_merge &= not (op.exits or op.kept or op.writes)
        node.block = self.block
        self.block.nodes.append(node)
        return node

    def _note(self, region: Hashable, key: Hashable, node: Node) -> None:
        known = self.memory.get(region, NOTHING)
        self.memory[region] = {**known, key: node} if len(known) < MOST_KNOWN else {key: node}

    def _find_or_note(self, node: Node) -> Node | None:
        key = (node.op, node.data, *node.inputs)
        region = node.data.region if node.op is LOAD else node.op.reads
        if earlier := self._find(key, region, self.block, self.memory):
            return earlier
        merged = self._merge(node, key, region) if self.is_at_merge else None
        if region is None:
            self.values.setdefault(key, []).append(merged or node)
        else:
            self._note(region, key, merged or node)
        return merged

    def _find(self, key: Hashable, region: Hashable, block: Block, memory: Memory) -> Node | None:
        if region is not None:
            return memory.get(region, NOTHING).get(key)
        for earlier in self.values.get(key, ()):
            if earlier.block and earlier.block.dominates(block):
                return earlier
        return None

    def _merge(self, node: Node, key: Hashable, region: Hashable) -> Node | None:
        # A test costs less than a phi of truths, and a word may be an address that escape analysis has to follow.
        if node.op.exits or node.op.writes or node.rep in (ops.BOOL, ops.VOID, ops.WORD):
            return None
        ways = self.block.predecessors
        found = [self._find(key, region, way, self.at_end[way]) for way in ways]
        if found.count(None) > 1:
            return None
        sources = [known or Node(node.op, node.inputs[:], node.data) for known in found]
        for way, known, source in zip(ways, found, sources, strict=True):
            if known is None:
                source.rep, source.type = node.rep, node.type
                way.insert_before_end(source)
        return add_phi(self.block, sources)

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
