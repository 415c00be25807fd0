"""Writes a finished graph as one LLVM function with the signature of an Entry.

A function's code is given its Arguments, and a loop's the interpreter's Frame. Before a call, the code links a Frame
record for each activation that it is in, as far as the paths that lead there have not done so already; code that
calls nothing links nothing.
"""

from typing import NamedTuple

from jsengine.backend import ir_text
from jsengine.backend.ir_text import UNLIKELY, pointer
from jsengine.backend.worker import give_way
from jsengine.jit import operations as ops
from jsengine.jit.bulk_lowering import write_bulk_call
from jsengine.jit.exits import Exit
from jsengine.jit.graph import Activation, Block, FrameState, Graph, Node, Position, Unsupported
from jsengine.jit.heap_image import Site
from jsengine.jit.llvm_writer import LLVM_TYPES, POINTER, Writer
from jsengine.jit.native import FUNCTIONS, K
from jsengine.jit.operations import BOOL, FLOAT, INT, TAGGED, VOID
from jsengine.jit.templates import Template, expand

READING_FLOATS = (ops.LOAD, ops.SINGLE_OF_BITS, ops.DOUBLE_OF_BITS)
RECORD_WORDS = K.FRAME_REGISTERS // K.WORD_BYTES + 2
ARGUMENTS_WORDS = 5
# Of a long stretch of code, any one run takes only a few of the branches.
MOST_WORK = 400
# By all the exits together. Nothing can interrupt LLVM, and an exit of the process waits for it.
MOST_PASSED = 40000

ALLOCATION = expand(
    """%.top = getelementptr i8, ptr %vm, i64 #ISOLATE_TOP; %.free = load ptr, ptr %.top
    %.limit = getelementptr i8, ptr %vm, i64 #ISOLATE_END; %.end = load ptr, ptr %.limit
    %.past = getelementptr i8, ptr %.free, i64 {size}; %.full = icmp ugt ptr %.past, %.end
    br i1 %.full, label %.refill, label %.room, unlikely
    .refill:
    %.page = call ptr @next_young_page(ptr %vm); br label %.room
    .room:
    %.cell = phi ptr [%.free, %{here}], [%.page, %.refill]; %.next = getelementptr i8, ptr %.cell, i64 {size}
    store ptr %.next, ptr %.top; %r = ptrtoint ptr %.cell to i64"""
)
COUNT_DOWN = """%.at = getelementptr i8, ptr %vm, i64 #ISOLATE_COUNTDOWN; %.old = load i32, ptr %.at
    %.left = add i32 %.old, -1; store i32 %.left, ptr %.at; %.due = icmp slt i32 %.left, 0"""
INTERRUPT = """
    .interrupt:
    %.status = call i32 {handler}(ptr %vm, ptr %base, ptr {caller}, i64 {pc}, i64 {unit}, i64 {inlined})
    %.failed = icmp slt i32 %.status, 0; br i1 %.failed, label %unwind, label %.resume
    .resume:
    %.replaced = icmp ne i32 %.status, 0; br i1 %.replaced, label {replaced}, label %.go
    .go:"""
LOOP_POLL = expand(f"{COUNT_DOWN}; br i1 %.due, label %.interrupt, label %.go, unlikely{INTERRUPT}")
ENTRY_POLL = expand(
    f"""{COUNT_DOWN}; br i1 %.due, label %.interrupt, label %.stack, unlikely
    .stack:
    %.field = getelementptr i8, ptr %vm, i64 #ISOLATE_STACK_BOUND; %.bound = load ptr, ptr %.field
    %.deep = icmp ult ptr %keep, %.bound; br i1 %.deep, label %.interrupt, label %.go, unlikely{INTERRUPT}"""
)


class Links(NamedTuple):
    """The activations whose records are filled in, outermost first, and the depth of the one that is `vm.frame`."""

    filled: tuple[Activation, ...]
    current: int | None  # None if that is not known


NOT_LINKED = -1


class Lowered(NamedTuple):
    text: str
    bulk_text: str  # of the functions that it calls for many turns of a loop, if any
    exits: list[Exit]


def lower(graph: Graph) -> Lowered:
    return Lowering(graph).run()


def needs_frames(node: Node) -> bool:
    return isinstance(node.site, Position)


class Lowering(Writer):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.is_loop = graph.image.loop_offset is not None
        nodes = list(graph.nodes())
        for number, node in enumerate(nodes):
            node.name = f"%v{number}"
        self.has_raw_floats = any(node.op in READING_FLOATS and node.rep == FLOAT for node in nodes)
        self.calls = [node for node in nodes if needs_frames(node)]
        self.may_collect = bool(self.calls) or any(node.op.writes or node.op is ops.RUNTIME for node in nodes)
        self.links = Links((graph.root,), 0) if self.is_loop else Links((), NOT_LINKED)
        self.exit_sites: dict[FrameState, dict[Site, None]] = {}
        self.exit_labels: dict[FrameState, str] = {}
        self.keepers: dict[Node, str] = {}
        self.list_words = 1
        self.bulk_functions: dict[str, str] = {}
        self.special |= {
            **{ops.LOAD: self._load_and_keep, ops.ALLOCATE: self._allocate, ops.POLL: self._poll},
            **{ops.RUNTIME: self._runtime, ops.CALL: self._call, ops.BULK_TURNS: self._bulk_turns},
            **{ops.SWITCH: self._switch, ops.RETURN: self._return, ops.EXIT: self._exit, ops.FAILED: self._failed},
        }

    def run(self) -> Lowered:
        self._prologue()
        at_end: dict[Block, Links] = {}
        for block in self.graph.blocks:
            give_way()
            self.start_block(block)
            if block.predecessors:
                self.links = self._links_on_entry(block, at_end)
            for node in block.nodes:
                self.write(node)
            at_end[block] = self.links
        self.lines = self.finish()
        self.start("unwind")
        self._leave("0", linked=bool(self.calls))
        exits = [self._write_exit(number, state) for number, state in enumerate(self.exit_labels)]
        if sum(len(each.passed) for each in exits) > MOST_PASSED:
            raise Unsupported("too many live values")
        unit = ir_text.function("i64 @unit(ptr %vm, ptr %base)", ["start:", *self._slots(), *self.lines])
        bulk_text = ir_text.module(*self.bulk_functions.values()) if self.bulk_functions else ""
        return Lowered(ir_text.module(unit, *self.bulk_functions), bulk_text, exits)

    def _slots(self) -> list[str]:
        sizes = {"%keep": 1, "%list": self.list_words} | dict.fromkeys(self.keepers.values(), 1)
        if self.calls:
            deepest = max(node.site.activation.depth for node in self.calls)
            sizes |= {self._record(depth): RECORD_WORDS for depth in range(self.is_loop, deepest + 1)}
        if any(node.op is ops.CALL for node in self.calls):
            sizes["%arguments"] = ARGUMENTS_WORDS
        return [f"{name} = alloca [{words} x i64]" for name, words in sizes.items()]

    def _prologue(self) -> None:
        self._count_work(self.graph.blocks)
        if self.may_collect:
            # Whatever replaces this code must not free it while it runs.
            self.lines.append(f"store volatile i64 {self.graph.image.request.unit}, ptr %keep")
        if self.calls and not self.is_loop:
            self.lines.append(f"%caller = load ptr, ptr {self.past('%vm', K.ISOLATE_FRAME)}")
            if any(node.op is ops.CALL or ops.EVERYTHING in node.data.writes for node in self.calls):
                self._write_poll(ENTRY_POLL, self.graph.root.code.units_address)
            looping = {block for header in self.graph.blocks if header.loop for block in header.loop.blocks}
            if any(node.block in looping for node in self.calls):
                self._fill_record(self.graph.root, [])
                self.links = Links((self.graph.root,), NOT_LINKED)
        self.lines.append("br label %b0")

    # Control

    def _switch(self, node: Node) -> None:
        *cases, default = self.successors(node)
        listed = " ".join(f"i32 {number}, label {label}" for number, label in enumerate(cases))
        self.lines.append(f"switch i32 {self.spell(node.inputs[0], INT)}, label {default} [{listed}]")

    def _return(self, node: Node) -> None:
        self._leave(self.spell(node.inputs[0], TAGGED), linked=self.links.current != NOT_LINKED)

    def _leave(self, result: str, linked: bool) -> None:
        if linked:
            self.put("%vm", K.ISOLATE_FRAME, "ptr %base" if self.is_loop else "ptr %caller")
        self.lines.append(f"ret i64 {result}")

    def _poll(self, node: Node) -> None:
        assert node.block
        loop = node.block.loop
        self._count_work(loop.blocks if loop else [])
        inlined = self._inlined_codes(loop.activation) if loop else 0
        self._write_poll(LOOP_POLL, node.data, self.exit_label(node) if node.state else None, inlined)

    def _inlined_codes(self, activation: Activation) -> int:
        """As Observation.inlined has them, leaving out what does not fit."""
        word = 0
        for each in activation.chain()[1:]:
            index = self.graph.image.table_index(each.code.address)
            if not index >> K.INLINED_INDEX_BITS:
                word = word << K.INLINED_INDEX_BITS | index
        return word % (1 << K.WORD_BYTES * 8)

    def _count_work(self, blocks: list[Block]) -> None:
        if self.graph.quick_size:
            inner = {member for block in blocks[1:] if block.loop for member in block.loop.blocks}
            place = pointer(self.graph.image.request.unit + K.COMPILEDUNIT_WORK)
            work = sum(len(block.nodes) for block in blocks if block not in inner)
            total = self.compute(f"add i64 {self.compute(f'load i64, ptr {place}')}, {min(work, MOST_WORK)}")
            self.lines.append(f"store i64 {total}, ptr {place}")

    def _caller(self) -> str:
        return "%caller" if self.calls and not self.is_loop else pointer(K.FRAME_UNCHANGED)

    def _write_poll(self, template: Template, pc: int, replaced: str | None = None, inlined: int = 0) -> None:
        name = self.fresh()
        handler = pointer(FUNCTIONS["interrupt_compiled_loop" if self.is_loop else "interrupt_compiled_call"])
        unit, replaced = self.graph.image.request.unit, replaced or f"%{name}.go"
        self.apply(
            template,
            n=name,
            handler=handler,
            caller=self._caller(),
            pc=pc,
            unit=unit,
            inlined=inlined,
            replaced=replaced,
        )

    # Exits

    def exit_label(self, node: Node) -> str:
        state = node.state
        assert state
        if state not in self.exit_labels:
            self.exit_labels[state] = f"%exit{len(self.exit_labels)}"
            self.exit_sites[state] = dict.fromkeys(state.implied_sites)
        if isinstance(node.site, Site):
            self.exit_sites[state][node.site] = None
        return self.exit_labels[state]

    def _exit(self, node: Node) -> None:
        self.lines.append(f"br label {self.exit_label(node)}")

    def _write_exit(self, number: int, state: FrameState) -> Exit:
        described = Exit(self.graph, state, list(self.exit_sites[state]))
        self.start(self.exit_labels[state][1:])
        passed = "".join(
            f", i32 {self.compute(f'zext i1 {node.name} to i32')}"
            if node.rep == BOOL
            else f", {LLVM_TYPES[node.rep]} {node.name}"
            for node in described.passed
        )
        token = self.graph.image.request.unit | number << K.EXIT_NUMBER_SHIFT
        callee = f"i64 (i64, ptr, ptr, ...) {pointer(FUNCTIONS['deoptimize'])}"
        result = self.compute(f"call {callee}(i64 {token}, ptr %base, ptr {self._caller()}{passed})")
        self.lines.append(f"ret i64 {result}")
        return described

    # Memory

    def _load_and_keep(self, node: Node) -> None:
        self.load(node)
        if node.data.borrowed and self.may_collect:
            keeper = self.keepers.setdefault(node.inputs[0], f"%keep{len(self.keepers)}")
            self.lines.append(f"store volatile i64 {self.spell(node.inputs[0], TAGGED)}, ptr {keeper}")

    def _bulk_turns(self, node: Node) -> None:
        self.list_words = max(self.list_words, len(node.data.totals))
        declaration, definition = write_bulk_call(self, node)
        self.bulk_functions[declaration] = definition

    def _allocate(self, node: Node) -> None:
        words = [self.spell(source, TAGGED) for source in node.inputs]
        name = node.name[1:]
        self.apply(ALLOCATION, n=name, size=len(words) * K.WORD_BYTES, here=self.label)
        self._put_words(f"{node.name}.cell", words)
        self.spellings[node, POINTER] = f"{node.name}.cell"

    def _put_words(self, base: str, words: list[str]) -> None:
        for index, word in enumerate(words):
            self.put(base, index * K.WORD_BYTES, f"i64 {word}")

    # Calls

    def _links_on_entry(self, block: Block, at_end: dict[Block, Links]) -> Links:
        filled, current = at_end[block.predecessors[0]]
        if block.loop:
            if any(needs_frames(node) for member in block.loop.blocks for node in member.nodes):
                return Links(tuple(each for each in filled if each in block.loop.activation.chain()), None)
            return Links(filled, current)
        for other in map(at_end.__getitem__, block.predecessors[1:]):
            filled = tuple(each for each in filled if each in other.filled)
            current = current if current == other.current else None
        return Links(filled, current)

    def _record(self, depth: int) -> str:
        return "%base" if depth == 0 and self.is_loop else f"%record{depth}"

    def _fill_record(self, activation: Activation, inlined: list[Node]) -> None:
        record, depth = self._record(activation.depth), activation.depth
        if activation.caller:
            self._put_position(activation.caller, activation.caller_offset)
            function, this = (self.spell(node, TAGGED) for node in inlined[depth * 2 - 2 : depth * 2])
        else:
            function, this = (
                self.compute(f"load i64, ptr {self.past('%base', offset)}") for offset in (0, K.WORD_BYTES)
            )
        self.put(record, K.FRAME_CALLER, f"ptr {self._record(depth - 1) if depth else '%caller'}")
        self.put(record, K.FRAME_CODE, f"i64 {activation.code.address}")
        self.put(record, K.FRAME_REGISTERS + K.FUNCTION_REGISTER * K.WORD_BYTES, f"i64 {function}")
        self.put(record, K.FRAME_REGISTERS + K.THIS_REGISTER * K.WORD_BYTES, f"i64 {this}")

    def _put_position(self, activation: Activation, offset: int) -> None:
        self.put(self._record(activation.depth), K.FRAME_PC, f"i64 {activation.code.units_address + offset * 2}")

    def _link(self, node: Node) -> list[Node]:
        """Makes the frames right for a call, and gives the inputs that are not just for that."""
        if not needs_frames(node):
            return node.inputs
        activation, offset, _ = node.site
        own = len(node.inputs) - activation.depth * 2
        chain = activation.chain()
        for each in chain:
            if each not in self.links.filled:
                self._fill_record(each, node.inputs[own:])
        self._put_position(activation, offset)
        if self.links.current != activation.depth:
            self.put("%vm", K.ISOLATE_FRAME, f"ptr {self._record(activation.depth)}")
        self.links = Links(chain, activation.depth)
        return node.inputs[:own]

    def _list(self, values: list[Node]) -> None:
        self.list_words = max(self.list_words, len(values))
        self._put_words("%list", [self.spell(value, TAGGED) for value in values])

    def _check_result(self, node: Node, failed: str) -> None:
        if node.site and node.site.caught:
            self.lines.append(f"{node.name}.fails = {failed}")
            return
        label = f"{node.name[1:]}.ok"
        handler = self.exit_label(node) if node.state else "%unwind"
        self.lines.append(f"br i1 {self.compute(failed)}, label {handler}, label %{label}, {UNLIKELY}")
        self.start(label)

    def _failed(self, node: Node) -> None:
        node.name = f"{node.inputs[0].name}.fails"

    def _runtime(self, node: Node) -> None:
        runtime, inputs = node.data, self._link(node)
        passed = "".join(f", i64 {self.spell(source, TAGGED)}" for source in inputs[: runtime.listed])
        if runtime.listed is not None:
            self._list(inputs[runtime.listed :])
            passed += f", ptr %list, i64 {len(inputs) - runtime.listed}"
        returned = "i64" if runtime.rep == TAGGED else "i32"
        result = f"{node.name}.status" if runtime.rep in (BOOL, VOID) else node.name
        self.lines.append(f"{result} = call {returned} {pointer(FUNCTIONS[runtime.name])}(ptr %vm{passed})")
        if runtime.can_fail:
            self._check_result(
                node, f"icmp eq i64 {result}, 0" if runtime.rep == TAGGED else f"icmp slt i32 {result}, 0"
            )
        if runtime.rep == BOOL:
            self.lines.append(f"{node.name} = icmp ne i32 {result}, 0")

    def _call(self, node: Node) -> None:
        entry, *inputs = self._link(node)
        head, values = inputs[:3], inputs[3:]
        self._list(values)
        self._put_words("%arguments", [self.spell(source, TAGGED) for source in head])
        self.put("%arguments", K.ARGUMENTS_VALUES, "ptr %list")
        self.put("%arguments", K.ARGUMENTS_COUNT, f"i64 {len(values)}")
        self.lines.append(f"{node.name} = call i64 {self.spell(entry, POINTER)}(ptr %vm, ptr %arguments)")
        self._check_result(node, f"icmp eq i64 {node.name}, 0")
