"""Adds nodes and blocks to a graph, and keeps track of where a failed check resumes.

A checkpoint is a place in the bytecode since which nothing observable has happened. All checks up to the next effect
share its exit, and the interpreter repeats the work in between. Within an instruction, every check must therefore come
before the first effect.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.folding import Emitter
from jsengine.jit.graph import PINNED, Block, FrameState, Graph, Node, add_phi
from jsengine.jit.heap_image import Site
from jsengine.jit.native import K
from jsengine.jit.operations import CONSTANT, GUARD, Field, Operation
from jsengine.tables.abi import value_types as types


class Unreachable(Exception):
    """Control does not go on from here, so there is no block to add to."""


class Checkpoint:
    """Most are never needed, so the frame state is made on demand."""

    __slots__ = ("_describe", "_state", "born")

    def __init__(self, describe: Callable[[], FrameState]) -> None:
        self._describe = describe
        self._state: FrameState | None = None
        # The cells allocated since, which the interpreter would allocate afresh: storing into them is no effect.
        self.born: set[Node] = set()

    def state(self) -> FrameState:
        if self._state is None:
            self._state = self._describe()
        return self._state


class KnownShapes(NamedTuple):
    shapes: frozenset[int]
    proof: Node | None  # the `after` for whatever relies on it


class Edge(NamedTuple):
    block: Block
    values: list[Node]
    checkpoint: Checkpoint | None
    shapes: dict[Node, KnownShapes]
    after: Node | None


# The edges that lead to a place further on. Their blocks stay open until it is bound.
Label = list[Edge]
Way = Callable[[], Node]


class Assembler(Emitter):
    def __init__(self, graph: Graph) -> None:
        self.graph, self.image = graph, graph.image
        self.block = Block()
        self.checkpoint: Checkpoint | None = None
        self.shapes: dict[Node, KnownShapes] = {}
        # The last check of the current instruction.
        self.after: Node | None = None
        # Where `require` goes when it fails, if not to the interpreter.
        self.fallback: Label | None = None
        # Arguments objects and arrays without holes that nothing has been done with, and their elements.
        self.untouched: dict[Node, list[Node]] = {}
        self.size = 0

    def site(self) -> Site:
        raise NotImplementedError

    def add(self, node: Node) -> Node:
        op = node.op
        if op.fold and (simpler := op.fold(self, node)):
            return simpler  # type: ignore[no-any-return]
        op = node.op
        if op.exits and node.state is None:
            assert self.checkpoint, "a check follows an effect"
            node.state, node.site = self.checkpoint.state(), self.site()
        if op.ordered:
            node.after = self.after
            if op is GUARD:
                self.after = node
        if self.untouched:
            self._touch(node.inputs)
        node.block = self.block
        self.block.nodes.append(node)
        self.size += 1
        return node

    def _touch(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.untouched.pop(node, None)

    # Control

    def terminate(self, node: Node) -> None:
        self.add(node)
        self.graph.blocks.append(self.block)

    def edge(self, values: list[Node]) -> Edge:
        return Edge(self.block, values, self.checkpoint, self.shapes, self.after)

    def split(self, node: Node, count: int, values: list[Node]) -> list[Edge]:
        """Ends the block with a branch, and gives an edge for each way."""
        self.terminate(node)
        edges = [Edge(Block(), values[:], self.checkpoint, self.shapes.copy(), PINNED) for _ in range(count)]
        for edge in edges:
            self.block.link(edge.block)
        return edges

    def fork(self, truth: Node, values: list[Node], likely: bool | None = None) -> tuple[Label, Label]:
        """Where control goes if it is true, and if it is false."""
        if truth.op is CONSTANT:
            return ([self.edge(values)], []) if truth.data else ([], [self.edge(values)])
        yes, no = self.split(Node(ops.BRANCH, [truth], likely), 2, values)
        return [yes], [no]

    def bind(self, label: Label, wanted: Iterable[int] | None = None) -> list[Node]:
        """Goes on where the edges meet. Gives their values, merged at the `wanted` indices and undefined elsewhere."""
        if not label:
            raise Unreachable
        self.block, values, self.checkpoint, self.shapes, self.after = label[0]
        if len(label) == 1:
            return values
        joint = Block()
        for edge in label:
            self.block = edge.block
            self.jump_to(joint)
            if edge.checkpoint is not self.checkpoint:
                self.checkpoint = None
            self.shapes = dict(self.shapes.items() & edge.shapes.items())
        self.block, self.after = joint, PINNED
        merged = [self.graph.undefined] * len(values)
        for index in range(len(values)) if wanted is None else wanted:
            sources = [edge.values[index] for edge in label]
            merged[index] = sources[0] if sources.count(sources[0]) == len(sources) else self.phi(sources)
        return merged

    def jump_to(self, target: Block) -> None:
        self.terminate(Node(ops.JUMP, []))
        self.block.link(target)

    def phi(self, sources: list[Node]) -> Node:
        self._touch(sources)
        return add_phi(self.block, sources)

    def give_up(self) -> Unreachable:
        """Leaves for the interpreter. Raise the result."""
        self.terminate(Node(ops.EXIT, []))
        return Unreachable()

    def require(self, truth: Node) -> None:
        """What follows may rely on it. If it is false, the next way is tried, or else the interpreter takes over."""
        if self.fallback is not None:
            yes, no = self.fork(truth, [])
            self.fallback += no
            self.bind(yes)
        else:
            self.insist(truth)

    def insist(self, truth: Node) -> None:
        if truth.op is CONSTANT and not truth.data:
            raise self.give_up()
        self.emit(GUARD, truth)

    def first_of(self, *ways: Way) -> Node:
        """The result of the first way whose requirements hold."""
        if len(ways) == 1:
            return ways[0]()
        done: Label = []
        outer = self.fallback
        for number, way in enumerate(ways, 1):
            following: Label = []
            self.fallback = following if number < len(ways) else outer
            try:
                done.append(self.edge([way()]))
            except Unreachable:
                pass
            if not following:
                break
            self.bind(following)
        self.fallback = outer
        return self.bind(done)[0]

    # Values

    def assume(self, watchpoint: int) -> None:
        """What follows may rely on what the watchpoint stands for, until the next call."""
        self.graph.assumptions.add(watchpoint)
        assert self.checkpoint
        check = Node(ops.CHECK_ASSUMPTIONS, [], self.image.request.watchpoint + K.WATCHPOINT_INTACT)
        check.state = self.checkpoint.state()
        self.add(check)

    def same(self, left: Node, right: Node) -> Node:
        return self.emit(ops.COMPARE_WORD, left, right, data="eq")

    def differ(self, left: Node, right: Node) -> Node:
        return self.emit(ops.COMPARE_WORD, left, right, data="ne")

    def compare(self, left: Node, predicate: str, right: Node | int) -> Node:
        right = self.graph.int32(right) if isinstance(right, int) else right
        return self.emit(ops.COMPARE_INT32, left, right, data=predicate)

    def has_bits(self, flags: Node, mask: int, wanted: bool = True) -> Node:
        return self.compare(self.emit(ops.BIT_AND, flags, self.graph.int32(mask)), "ne" if wanted else "eq", 0)

    def as_int32(self, value: Node) -> Node:
        if self.fallback is None or value.rep == ops.INT:
            return self.emit(ops.TO_INT32, value)
        self.require(self.emit(ops.IS_INT32, value))
        return self.emit(ops.UNBOX_INT32, value)

    def as_number(self, value: Node, conversion: Operation = ops.TO_FLOAT) -> Node:
        if self.fallback is not None:
            self.require(self.emit(ops.IS_NUMBER, value))
        return self.emit(conversion, value)

    def rely_on(self, known: KnownShapes) -> None:
        self.after = known.proof if self.after in (None, known.proof) else PINNED

    def require_kind(self, value: Node, kind: int) -> None:
        wanted, known = types.of_kind(kind), self.shapes.get(value)
        if known and all(self.image.field(shape, "Shape", "object_kind") == kind for shape in known.shapes):
            self.rely_on(known)
            return
        if not value.type & wanted:
            self.require(self.graph.boolean(False))
        if value.type != wanted or wanted == types.OBJECT:
            self.require(self.emit(ops.IS_CELL, value))
            self.require(self.compare(self.load(fields.KIND, value), "eq", kind))

    # Memory

    def load(self, field: Field, *address: Node) -> Node:
        node = Node(ops.LOAD, list(address), field)
        node.rep, node.type = field.rep, field.type
        return self.add(node)

    def store(self, field: Field, base: Node, *index_and_value: Node) -> None:
        self.emit(ops.STORE, base, *index_and_value, data=field)
        if self.checkpoint and base not in self.checkpoint.born:
            self.checkpoint = None

    def store_traced(self, field: Field, owner: Node, value: Node) -> None:
        self.store(field, owner, value)
        self.emit(ops.BARRIER, owner, value, owner, self.graph.int32(0), data=field.offset)

    def allocate(self, kind: int, second_half: int, words: list[Node]) -> Node:
        """A young cell, from what is in its header besides its kind and size, and the words after that."""
        node = Node(ops.ALLOCATE, [self.graph.word(fields.header(kind, len(words) + 1, second_half)), *words])
        node.type = types.of_kind(kind)
        if self.checkpoint:
            self.checkpoint.born.add(node)
        return self.add(node)
