"""Walks bytecode in order, once, with a node in each register; an inlined call is a walk within the walk.

Each opcode has a translator. It is given the builder and the instruction's operands, with nodes for the registers that
it reads, and returns the new accumulator, if there is one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from jsengine.backend.worker import give_way
from jsengine.jit import operations as ops
from jsengine.jit.building.assembler import Assembler, Checkpoint, Label, Unreachable
from jsengine.jit.bytecode_map import ACCUMULATOR, Instruction, members
from jsengine.jit.graph import Activation, Block, FrameOutline, FrameState, Graph, Loop, Node, Position, Unsupported
from jsengine.jit.heap_image import CodeImage, Site
from jsengine.jit.native import K
from jsengine.jit.operations import EVERYTHING, YOUTH
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types
from jsengine.tables.abi.runtimes import Runtime

# A frame needs these for stack traces and for its Return, whatever its bytecode reads.
ALWAYS_LIVE = 1 << K.FUNCTION_REGISTER | 1 << K.THIS_REGISTER | 1 << K.NEW_TARGET_REGISTER
MOST_NODES = 24000

Translator = TypeVar("Translator", bound=Callable[..., "Node | None"])
TRANSLATORS: dict[str, Callable[..., Node | None]] = {}


def translates(*names: str) -> Callable[[Translator], Translator]:
    def register(translator: Translator) -> Translator:
        TRANSLATORS.update(dict.fromkeys(names, translator))
        return translator

    return register


def saved_registers(live: int) -> list[int]:
    """Those that a frame must be given."""
    return members((live | ALWAYS_LIVE) & ~(1 << ACCUMULATOR | 1 << K.UNDEFINED_REGISTER))


class NativeFrame(NamedTuple):
    """What has to be finished after an inlined call, and is no bytecode. See jit/exit_format.pxd."""

    offset: int
    words: list[Node]


class Catcher(NamedTuple):
    """A handler that has caught something before, and so is worth compiling."""

    walk: Walk
    offset: int


@dataclass(eq=False)
class Walk:
    """The state of the walk through one activation."""

    activation: Activation
    registers: list[Node]
    # The frames around this one, as an exit would rebuild them, and where an exception goes that this does not catch.
    outer_frames: list[FrameOutline] = field(default_factory=list)
    outer_values: list[Node] = field(default_factory=list)
    outer_handler: FrameState | Catcher | None = None
    # The function and `this` of each inlined activation, down to this one.
    inlined: list[Node] = field(default_factory=list)
    labels: dict[int, Label] = field(default_factory=dict)
    headers: dict[int, tuple[Block, list[int]]] = field(default_factory=dict)
    returns: Label = field(default_factory=list)
    loop_depth: int = 0

    def state(self, kind: int, offset: int, live: int, registers: list[Node], undefined: Node) -> FrameState:
        kept = saved_registers(live)
        accumulator = registers[ACCUMULATOR] if live >> ACCUMULATOR & 1 else undefined
        values = [*self.outer_values, *[registers[register] for register in kept], accumulator]
        return FrameState(kind, [*self.outer_frames, (self.activation, offset, kept)], values)


class Builder(Assembler):
    walk: Walk
    code: CodeImage
    instruction: Instruction

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.inlined_units = 0
        self.root_offset = 0
        # A callee that the current instruction has found to be a closure of that Code.
        self.checked_closure: tuple[Node, int] | None = None
        # The Code of each closure that this code makes.
        self.closures: dict[Node, int] = {}
        self.unmapped_arguments: set[Node] = set()
        self._sites: dict[tuple[CodeImage, int], Site] = {}
        self._handlers: dict[tuple[object, ...], FrameState] = {}

    # The current instruction

    @property
    def accumulator(self) -> Node:
        return self.walk.registers[ACCUMULATOR]

    @property
    def name(self) -> str:
        return self.instruction.form.name

    def hints(self, byte: int = 0) -> int:
        return self.code.hints[self.instruction.offset + byte]

    @property
    def cautious(self) -> bool:
        """Whether a guess here has failed in a way that feedback does not show."""
        return bool(self.hints() & K.HINT_DEOPTIMIZED)

    @property
    def strictness(self) -> Node:
        return self.graph.word(1 if self.code.flags & K.FUNCTION_STRICT else 0)

    def slot_address(self, slot: int) -> Node:
        return self.graph.word(self.code.slot_address(slot))

    def site(self) -> Site:
        return self._site_at(self.instruction.offset)

    def _site_at(self, offset: int) -> Site:
        key = (self.code, offset)
        if key not in self._sites:
            self._sites[key] = Site(self.code, offset)
        return self._sites[key]

    def never_ran(self) -> None:
        """For an instruction without feedback: compiles nothing from here on, unless that has been tried."""
        if not self.cautious:
            raise self.give_up()

    def leave(self) -> Unreachable:
        """Hands the current instruction to the interpreter, which is no failure. Raise the result."""
        self._leave_at(self.instruction.offset)
        return Unreachable()

    def _leave_at(self, offset: int) -> None:
        end = Node(ops.EXIT, [])
        end.state = self.walk.state(
            K.EXIT_LEAVE, offset, self.code.map.live[offset], self.walk.registers, self.graph.undefined
        )
        self.terminate(end)

    def throw_unless(self, truth: Node) -> None:
        """For a check whose failure is an error, which the interpreter can throw."""
        if not self.cautious:
            self.insist(truth)
            return
        yes, no = self.fork(truth, [], likely=True)
        if no:
            self.bind(no)
            self.leave()
        self.bind(yes)

    # Calls

    def call_value(self, callee: Node, this: Node, arguments: list[Node], may_inline: bool) -> Node:
        raise NotImplementedError

    def call_setter(self, setter: Node, this: Node, value: Node) -> None:
        raise NotImplementedError

    def runtime(self, runtime: Runtime, *inputs: Node) -> Node:
        assert runtime.accepts(len(inputs)), runtime.name
        node = Node(ops.RUNTIME, list(inputs), runtime)
        node.rep, node.type = runtime.rep, runtime.type
        return self.add_call(node, runtime.throws, runtime.writes)

    def add_call(self, node: Node, throws: bool, writes: tuple[object, ...]) -> Node:
        handler = self.handler() if throws else None
        if throws:
            node.site = Position(self.walk.activation, self.instruction.offset + 1, isinstance(handler, Catcher))
            node.state = handler if isinstance(handler, FrameState) else None
            node.inputs += self.walk.inlined
        self.add(node)
        if EVERYTHING in writes:
            self.shapes = {}
        if any(region != YOUTH for region in writes):
            self.checkpoint = None
        if isinstance(handler, Catcher):
            failed, returned = self.fork(self.emit(ops.FAILED, node), [], likely=False)
            self.bind(failed)
            self.checkpoint = None
            self.catch(handler, self.runtime(runtimes.CATCH))
            self.bind(returned)
        return node

    def handler(self) -> FrameState | Catcher | None:
        """Where an exception goes: to the interpreter, to compiled code, or out of the unit."""
        walk, instruction = self.walk, self.instruction
        if instruction.handler is None:
            return walk.outer_handler
        if self.code.hints[instruction.handler] & K.HINT_CAUGHT:
            return Catcher(walk, instruction.handler)
        live = self.code.map.live_in_handler(instruction)
        state = walk.state(K.EXIT_THROW, instruction.offset + 1, live, walk.registers, self.graph.undefined)
        return self._handlers.setdefault((walk.activation, instruction.handler, *state.values), state)

    def catch(self, catcher: Catcher, exception: Node) -> None:
        registers = catcher.walk.registers[:]
        registers[ACCUMULATOR] = exception
        catcher.walk.labels.setdefault(catcher.offset, []).append(self.edge(registers))

    def start_walk(self, walk: Walk) -> None:
        self.walk, self.code = walk, walk.activation.code
        self.graph.cells.add(self.code.address)

    def waiting_state(self, native: NativeFrame | None) -> FrameState:
        """The frames that wait for the current call."""
        walk, instruction, undefined = self.walk, self.instruction, self.graph.undefined
        live = self.code.map.live_across(instruction)
        state = walk.state(K.EXIT_GUESS, instruction.end, live, walk.registers, undefined)
        if native:
            state.frames.append((None, native.offset, list(range(len(native.words)))))
            state.values[-1:] = [*native.words, undefined]
        return state

    def inline(self, code: CodeImage, registers: list[Node], native: NativeFrame | None) -> Node:
        outer, instruction, fallback = self.walk, self.instruction, self.fallback
        waiting = self.waiting_state(native)
        activation = Activation(code, outer.activation, instruction.offset + 1, outer.activation.depth + 1)
        inlined = [*outer.inlined, registers[K.FUNCTION_REGISTER], registers[K.THIS_REGISTER]]
        walk = Walk(activation, registers, waiting.frames, waiting.values[:-1], self.handler(), inlined)
        walk.loop_depth = outer.loop_depth
        self.inlined_units += code.length
        self.fallback = None
        self.start_walk(walk)
        self.continue_at(0)
        self.run(0, code.length)
        self.start_walk(outer)
        self.instruction, self.fallback = instruction, fallback
        return self.bind(walk.returns)[0]

    # The walk

    def go(self, offset: int, label: Label) -> None:
        """Sends edges, whose values are the registers, to an instruction further on."""
        if label:
            self.walk.labels.setdefault(offset, []).extend(label)

    def continue_at(self, offset: int) -> None:
        self.go(offset, [self.edge(self.walk.registers)])

    def branch(self, yes: Label, no: Label, target: int, sense: int = 1) -> Unreachable:
        """Ends a conditional jump. Raise the result."""
        self.go(target, yes if sense else no)
        self.go(self.instruction.end, no if sense else yes)
        return Unreachable()

    def run(self, start: int, end: int) -> None:
        """Translates a range of the bytecode. Where control goes out of it, the interpreter takes over."""
        self.translate_range(start, end)
        for offset, label in self.walk.labels.items():
            if start <= offset < end:
                raise Unsupported("a jump into a loop")
            self._join(offset, label)
            self._leave_at(offset)

    def translate_range(self, start: int, end: int) -> None:
        walk, code_map = self.walk, self.code.map
        reachable = False
        for instruction in code_map.between(start, end):
            offset = instruction.offset
            if label := walk.labels.pop(offset, None):
                give_way()
                self._join(offset, [self.edge(walk.registers), *label] if reachable else label)
            elif not reachable:
                walk.loop_depth -= self._closes_loop(instruction)
                continue
            self.instruction = instruction
            if walk.activation.caller is None:
                self.root_offset = offset
            if offset in code_map.loops:
                self._open_loop(offset)
            reachable = self._translate(instruction)
            walk.loop_depth -= self._closes_loop(instruction)

    def _closes_loop(self, instruction: Instruction) -> bool:
        if instruction.form.name != "Loop" or instruction.targets[0] not in self.walk.headers:
            return False
        return self.code.map.loops[instruction.targets[0]].last is instruction

    def _join(self, offset: int, label: Label) -> None:
        wanted = members(self.code.map.live[offset] | ALWAYS_LIVE) if len(label) > 1 else None
        self.walk.registers = self.bind(label, wanted)
        if self.size > MOST_NODES:
            raise Unsupported("too large")

    def take_checkpoint(self, offset: int) -> Checkpoint:
        walk, live = self.walk, self.code.map.live[offset]
        self.checkpoint = Checkpoint(
            partial(walk.state, K.EXIT_GUESS, offset, live, walk.registers[:], self.graph.undefined)
        )
        return self.checkpoint

    def _translate(self, instruction: Instruction) -> bool:
        """False if control does not fall through."""
        form, operands, walk = instruction.form, instruction.operands, self.walk
        suspected = self.code.hints[instruction.offset] & K.HINT_SUSPECTED
        if suspected or self.checkpoint is None:
            self.take_checkpoint(instruction.offset)
        self.after = self.checked_closure = None
        arguments: list[Any] = list(operands[: len(form.kinds)])
        for index, _ in form.read_operands:
            if form.kinds[index] == "read":
                arguments[index] = walk.registers[operands[index]]
        if form.target_operand is not None:
            arguments[form.target_operand] += instruction.offset
        if (listed := form.list_operand) is not None:
            first, count = operands[listed : listed + 2]
            arguments[listed : listed + 2] = [walk.registers[first : first + count]]
        try:
            result = TRANSLATORS[form.name](self, *arguments)
        except Unreachable:
            self.fallback = None
            return False
        if result is not None:
            walk.registers[ACCUMULATOR] = result
            if form.has_copy:
                walk.registers[operands[-1]] = result
        if suspected:
            self.checkpoint = None
        return True

    # Loops

    def start_loop(self, site: Site, entry_state: FrameState | None) -> Block:
        header = Block()
        header.loop = Loop(self.walk.activation, site, entry_state)
        self.jump_to(header)
        self.block, self.checkpoint, self.shapes, self.untouched = header, None, {}, {}
        return header

    def open_phi(self, first: Node) -> Node:
        """One whose other inputs are still to come."""
        phi = self.phi([first])
        phi.rep, phi.type = ops.TAGGED, types.ANY
        return phi

    def poll(self, checkpoint: Checkpoint) -> None:
        poll = Node(ops.POLL, [], self.graph.root.code.units_address + (self.root_offset + 1) * 2)
        poll.state = checkpoint.state()
        self.add(poll)

    def _open_loop(self, offset: int) -> None:
        walk, extent = self.walk, self.code.map.loops[offset]
        site = self._site_at(extent.last.offset)
        # With an exit of its own, what is moved out of the loop can be told from what was there before.
        header = self.start_loop(site, None if site.has_failed else self.take_checkpoint(offset).state())
        changing = members(extent.written & (self.code.map.live[offset] | ALWAYS_LIVE))
        for register in changing:
            walk.registers[register] = self.open_phi(walk.registers[register])
        walk.headers[offset] = (header, changing)
        walk.loop_depth += 1
        self.poll(self.take_checkpoint(offset))

    def close_loop(self, offset: int) -> None:
        if offset in self.walk.headers:
            header, changing = self.walk.headers[offset]
            for phi, register in zip(header.phis, changing, strict=True):
                phi.inputs.append(self.walk.registers[register])
            self.jump_to(header)
        elif self.image.resumed_offset is not None:
            self.continue_at(offset)
        else:
            # It is a loop around the one that is being compiled.
            self._leave_at(self.instruction.offset)
