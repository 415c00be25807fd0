"""The optimizer's graph: basic blocks of nodes in SSA form.

Blocks are kept in an order in which every edge goes forwards, except those to the header of a loop. The successors of
a branch have no other predecessor and no phis. Constants belong to no block.

A node's representation says how its value is held. Widening is implicit: any number may be used where a float is
wanted, and anything where a tagged value is. Only narrowing takes a node, because only that can fail.
"""

from __future__ import annotations

import struct
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jsengine.jit import operations as ops
from jsengine.jit.heap_image import CodeImage, HeapImage, Site
from jsengine.jit.native import K
from jsengine.jit.operations import BOOL, FLOAT, INT, TAGGED, WORD, Operation
from jsengine.tables.abi import value_types as types

INT32_MIN, INT32_MAX = -(1 << 31), (1 << 31) - 1
QUIET_NAN = 0x7FF8 << 48
SPECIAL_TYPES = {K.UNDEFINED: types.UNDEFINED, K.NULL_VALUE: types.NULL, K.HOLE: types.HOLE}
SPECIAL_NAMES = {K.UNDEFINED: "undefined", K.NULL_VALUE: "null", K.HOLE: "hole"}


class Unsupported(Exception):
    """The function is left to the interpreter."""


def float_bits(number: float) -> int:
    return QUIET_NAN if number != number else struct.unpack("=Q", struct.pack("=d", number))[0]


def wrap_int32(number: int) -> int:
    return (number - INT32_MIN & 0xFFFFFFFF) + INT32_MIN


class Node:
    """One operation and its result.

    `state` is where the interpreter takes over if a check fails or a call throws. `after` is the check that makes a
    load or another check safe. `replacement` is set when a pass has found a better node, which users then adopt.
    """

    __slots__ = ("after", "block", "data", "inputs", "name", "op", "rep", "replacement", "site", "state", "type")

    def __init__(self, op: Operation, inputs: list[Node], data: Any = None) -> None:
        self.op = op
        self.inputs = inputs
        self.data = data
        self.rep = op.result
        self.type = op.type
        self.state: FrameState | None = None
        self.site: Any = None
        self.after: Node | None = None
        self.block: Block | None = None
        self.replacement: Node | None = None
        self.name = ""

    def resolved(self) -> Node:
        node = self
        while node.replacement is not None:
            node = node.replacement
        return node

    def is_cell_constant(self) -> bool:
        return self.op is ops.CONSTANT and bool(self.type & types.CELL)


def constant_bits(node: Node) -> int:
    """Of the tagged value, or of the word."""
    if node.rep == INT:
        return int(K.INT_TAG | node.data & 0xFFFFFFFF)
    if node.rep == FLOAT:
        return int(float_bits(node.data) + K.DOUBLE_OFFSET)
    return int(K.FALSE | node.data if node.rep == BOOL else node.data)


# The `after` of what is safe only because of a branch, and so must stay where it is.
PINNED = Node(ops.ANCHOR, [])


def resolve_all(nodes: list[Node]) -> None:
    for node in nodes:
        if node.replacement is not None:
            nodes[:] = [each.resolved() for each in nodes]
            return


@dataclass(eq=False)
class Activation:
    """One run of a function: the one being compiled, or one inlined into it at `caller_offset` of `caller`."""

    code: CodeImage
    caller: Activation | None = None
    caller_offset: int = 0
    depth: int = 0

    def chain(self) -> tuple[Activation, ...]:
        """From the outermost to this one."""
        return (*self.caller.chain(), self) if self.caller else (self,)


class Position(NamedTuple):
    """Where a call is made, for the frames that it must link. If it is `caught`, a FAILED node follows it."""

    activation: Activation
    offset: int
    caught: bool


FrameOutline = tuple[Activation | None, int, list[int]]


@dataclass(eq=False)
class FrameState:
    """The interpreter frames that an exit rebuilds, outermost first.

    Each frame names the offset to go on from and its live registers. `values` has a node for each of those in turn,
    and then the accumulator. An allocation among them that is in no block is made by the exit. A frame without an
    activation is a NativeFrame.
    """

    kind: int
    frames: list[FrameOutline]
    values: list[Node]
    # The sites whose checks have been left to others, and the loop that checks were moved out of.
    implied_sites: list[Site] = field(default_factory=list)
    loop_site: Site | None = None


@dataclass(eq=False)
class Loop:
    """`entry_state` holds on entry to the loop; it is None if guessing there has failed before."""

    activation: Activation
    site: Site
    entry_state: FrameState | None
    blocks: list[Block] = field(default_factory=list)

    def writes(self) -> set[Hashable]:
        return {region for block in self.blocks for node in block.nodes for region in regions_written(node)}


class Block:
    """The last of `nodes` is a terminator. A loop is entered from the first predecessor of its header."""

    __slots__ = ("dominators", "index", "loop", "nodes", "phis", "predecessors", "successors")

    def __init__(self) -> None:
        self.phis: list[Node] = []
        self.nodes: list[Node] = []
        self.predecessors: list[Block] = []
        self.successors: list[Block] = []
        self.loop: Loop | None = None
        self.index = 0
        self.dominators = 0  # bit n is set if block n dominates this one

    def dominates(self, other: Block) -> bool:
        return bool(other.dominators >> self.index & 1)

    def link(self, successor: Block) -> None:
        self.successors.append(successor)
        successor.predecessors.append(self)

    def insert_before_end(self, node: Node) -> None:
        node.block = self
        self.nodes.insert(-1, node)


def regions_written(node: Node) -> tuple[Hashable, ...]:
    op = node.op
    if op is ops.STORE:
        return (node.data.region,)
    return node.data.writes if op is ops.RUNTIME else op.writes


class Graph:
    def __init__(self, image: HeapImage, root: Activation) -> None:
        self.image = image
        self.root = root
        self.blocks: list[Block] = []
        # The watchpoints that the code relies on, and the cells that it must keep alive.
        self.assumptions: set[int] = set()
        self.cells: set[int] = set()
        # What each register of the root holds when the code is entered; exits need not pass those on.
        self.initial: dict[int, Node] = {}
        # The number of nodes, if the code is to be generated quickly and to count its work; otherwise 0.
        self.quick_size = 0
        self._constants: dict[tuple[str, int], Node] = {}
        self.undefined = self.value(K.UNDEFINED)
        self.hole = self.value(K.HOLE)

    def _constant(self, rep: str, key: int, data: object, value_type: int) -> Node:
        node = self._constants.get((rep, key))
        if node is None:
            node = self._constants[rep, key] = Node(ops.CONSTANT, [], data)
            node.rep, node.type = rep, value_type
        return node

    def int32(self, number: int) -> Node:
        return self._constant(INT, number, number, types.NUMBER)

    def float64(self, number: float) -> Node:
        return self._constant(FLOAT, float_bits(number), number, types.NUMBER)

    def boolean(self, truth: object) -> Node:
        return self._constant(BOOL, bool(truth), bool(truth), types.BOOLEAN)

    def word(self, bits: int) -> Node:
        return self._constant(WORD, bits, bits, 0)

    def value(self, bits: int) -> Node:
        """The constant for a Value of the image."""
        if bits >= K.INT_TAG:
            return self.int32(wrap_int32(bits))
        if bits & K.INT_TAG:
            return self.float64(struct.unpack("=d", struct.pack("=Q", bits - K.DOUBLE_OFFSET))[0])
        if bits in (K.TRUE, K.FALSE):
            return self.boolean(bits == K.TRUE)
        if bits in SPECIAL_TYPES:
            return self._constant(TAGGED, bits, bits, SPECIAL_TYPES[bits])
        self.cells.add(bits)
        return self._constant(TAGGED, bits, bits, types.of_kind(self.image.kind(bits)))

    def nodes(self) -> Iterator[Node]:
        for block in self.blocks:
            yield from block.phis
            yield from block.nodes

    def dismantle(self) -> None:
        """Breaks the cycles, which Python would otherwise collect in long pauses that hold the GIL."""
        for block in self.blocks:
            for phi in block.phis:
                phi.inputs = []
            block.phis = block.nodes = []
            block.predecessors = block.successors = []
            block.loop = None

    def analyze(self) -> None:
        """Numbers the blocks, and finds their dominators and the blocks of each loop."""
        for index, block in enumerate(self.blocks):
            block.index = index
        for block in self.blocks:
            common = -1 if block.predecessors else 0
            for predecessor in block.predecessors[:1] if block.loop else block.predecessors:
                common &= predecessor.dominators
            block.dominators = common | 1 << block.index
            if block.loop and len(block.predecessors) == 1:
                block.loop = None
            elif block.loop:
                block.loop.blocks = _natural_loop(block)


def changed_values(graph: Graph, state: FrameState) -> list[Node]:
    """Those that an exit has to pass on or make."""
    registers = state.frames[0][2]
    changed = [
        value
        for register, value in zip(registers, state.values, strict=False)
        if graph.initial.get(register) is not value
    ]
    return changed + state.values[len(registers) :]


def _natural_loop(header: Block) -> list[Block]:
    members, pending = {header}, header.predecessors[1:]
    while pending:
        block = pending.pop()
        if block not in members:
            members.add(block)
            pending += block.predecessors
    return sorted(members, key=lambda block: block.index)


def joined_representation(first: str | None, second: str | None) -> str | None:
    """One that can hold both; None stands for no value yet."""
    if first is None or first == second:
        return second
    if second is None:
        return first
    return FLOAT if {first, second} == {INT, FLOAT} else TAGGED


def add_phi(block: Block, sources: list[Node]) -> Node:
    phi = Node(ops.PHI, sources)
    rep, phi.type = None, 0
    for source in sources:
        rep = joined_representation(rep, source.rep)
        phi.type |= source.type
    phi.rep, phi.block = rep or TAGGED, block
    block.phis.append(phi)
    return phi


def format_blocks(graph: Graph, names: Mapping[int, str]) -> list[list[str]]:
    """The lines of each block, its heading first. `names` says what is at an address."""
    numbers = {node: number for number, node in enumerate(graph.nodes())}

    def name(node: Node) -> str:
        node = node.resolved()
        if node.op is not ops.CONSTANT:
            return f"v{numbers.get(node, '?')}"
        if node.rep not in (TAGGED, WORD):
            return repr(node.data)
        special = SPECIAL_NAMES.get(node.data) if node.rep == TAGGED else None
        return special or names.get(node.data) or hex(node.data)

    def describe(node: Node) -> str:
        result = "" if node.rep == ops.VOID else f"{name(node)}:{node.rep} = "
        data = None if node.op in (ops.POLL, ops.CHECK_ASSUMPTIONS) else getattr(node.data, "name", node.data)
        detail = "" if data is None else f" [{names.get(data, data) if isinstance(data, int) else data}]"
        return f"  {result}{node.op.name}{detail} {', '.join(map(name, node.inputs))}".rstrip()

    def lines(block: Block) -> list[str]:
        sources = "".join(f" b{other.index}" for other in block.predecessors)
        heading = f"b{block.index}{' loop' if block.loop else ''}:{sources and ' from'}{sources}"
        *before, last = heading, *map(describe, (*block.phis, *block.nodes))
        return [*before, last + "".join(f" -> b{other.index}" for other in block.successors)]

    return [lines(block) for block in graph.blocks]


def format_graph(graph: Graph, names: Mapping[int, str] | None = None) -> str:
    return "\n".join(line for lines in format_blocks(graph, names or {}) for line in lines)
