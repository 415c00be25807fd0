"""Writes the function that does many turns of a loop at once (jit/passes/bulk_loops.py), and the call of it.

It takes the distance to the loop's bound, the counters, and what the loop uses from outside. It updates the totals in
`%list`, and returns the turns done. Nothing in it can collect, so LLVM may optimize it freely.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import product
from typing import NamedTuple

from jsengine.backend import ir_text
from jsengine.backend.ir_text import UNLIKELY
from jsengine.jit import operations as ops
from jsengine.jit.graph import Graph, Node
from jsengine.jit.llvm_writer import LLVM_TYPES, Writer
from jsengine.jit.native import K
from jsengine.jit.operations import INT, WORD
from jsengine.jit.passes.bulk_loops import BulkLoop
from jsengine.jit.passes.dead_code import WEAKENED
from jsengine.jit.ranges import DIFFERENCES, PRODUCTS, SUMS
from jsengine.jit.templates import Template

FEWEST_TURNS = 12
# Between two polls.
MOST_TURNS = 1 << 16
# The real turns then find the elements in the cache.
MOST_TRIED_TURNS = 1 << 10
WIDE_INSTRUCTIONS = {
    **{**dict.fromkeys(SUMS, "add"), **dict.fromkeys(DIFFERENCES, "sub"), **dict.fromkeys(PRODUCTS, "mul")},
    ops.SHIFT_LEFT: "shl",
}
MAY_GIVE_MINUS_ZERO = (ops.CHECKED_MULTIPLY, ops.SMALL_MULTIPLY)
BYTES_OF_STORAGE = {"i8": 1, "u8": 1, "i16": 2, "u16": 2, "i32": 4, "float": 4, "double": 8}
ENDS = ("smin", "smax")


class Access(NamedTuple):
    """A load or a store, and its addresses in the first turn and the last."""

    node: Node
    first: str
    last: str


def _parameters(loop: BulkLoop, counters: Iterable[str]) -> str:
    outside = [f"{LLVM_TYPES[node.rep]} {node.name}" for node in loop.outside]
    return ", ".join([*[f"i32 {name}" for name in counters], *outside])


def write_bulk_call(writer: Writer, call: Node) -> tuple[str, str]:
    """Gives the function's declaration and its definition."""
    loop: BulkLoop = call.data
    assert loop.tested and loop.bound
    name, here = call.name[1:], writer.label
    starts = dict(zip((*loop.counters, *loop.totals), call.inputs, strict=False))
    for index, total in enumerate(loop.totals):
        writer.put("%list", index * K.WORD_BYTES, f"{LLVM_TYPES[total.rep]} {starts[total].name}")
    step = loop.counters[loop.tested]
    bound = writer.compute(f"sext i32 {writer.spell(loop.bound, INT)} to i64")
    gap = writer.compute(f"sub i64 {bound}, {writer.compute(f'sext i32 {starts[loop.tested].name} to i64')}")
    distance = writer.compute(f"sub i64 {gap}, {loop.offset}" if step > 0 else f"sub i64 {loop.offset}, {gap}")
    is_far = writer.compute(f"icmp sge i64 {distance}, {FEWEST_TURNS * abs(step)}")
    passed = _parameters(loop, [starts[counter].name for counter in loop.counters])
    writer.lines.append(f"br i1 {is_far}, label %{name}.call, label %{name}.go, {UNLIKELY}")
    writer.start(f"{name}.call")
    turns = writer.compute(f"call i32 @{name}(i64 {distance}, ptr %list, {passed})")
    writer.lines.append(f"br label %{name}.go")
    writer.start(f"{name}.go")
    writer.lines.append(f"{call.name} = phi i32 [0, %{here}], [{turns}, %{name}.call]")
    parameters = _parameters(loop, [f"{counter.name}.start" for counter in loop.counters])
    parameters = f"(i64 %distance, ptr noalias %list, {parameters})"
    trial = f"i32 @{name}.trial{parameters}"
    definitions = [ir_text.function(f"i32 @{name}{parameters}", BulkWriter(writer.graph, loop).run(trial))]
    if loop.tried:
        definitions.append(ir_text.function(trial, TrialWriter(writer.graph, loop).run(trial)))
    return f"declare i32 @{name}{parameters}", "\n".join(definitions)


class BulkWriter(Writer):
    def __init__(self, graph: Graph, loop: BulkLoop) -> None:
        super().__init__(graph)
        self.loop = loop
        # The linear nodes in one turn, as 64 bits.
        self.wide: dict[Node, str] = {}
        self.special |= {ops.JUMP: self._jump_within}

    def run(self, trial: str) -> list[str]:
        loop = self.loop
        assert loop.tested
        self.start("start")
        self.lines += ["%failed = alloca i1", "store i1 false, ptr %failed"]
        step, most = abs(loop.counters[loop.tested]), MOST_TRIED_TURNS if loop.tried else MOST_TURNS
        turns = self.compute(f"udiv i64 {self.compute(f'add i64 %distance, {step - 1}')}, {step}")
        turns = self.compute(f"sub i64 {turns}, {int(loop.spares_last_turn)}")
        self.lines += [f"%count = call i64 @llvm.umin.i64(i64 {turns}, i64 {most})", "%last = sub i64 %count, 1"]
        for node in loop.invariant:
            self.write(node)
        self._check(trial)
        self._write_turns()
        self.start("refuse")
        self.lines.append("ret i32 0")
        return self.finish()

    def _check(self, trial: str) -> None:
        if self.loop.tried:
            self._insist(f"icmp ne i32 {self.compute(f'call {trial}')}, 0")
            return
        for turn in ("0", "%last"):
            self._compute_linear(turn, "")
            self._check_linear()

    def _end(self, totals: list[tuple[str, str]]) -> None:
        self.lines += [f"store {value}, ptr {place}" for value, place in totals]

    def exit_label(self, node: Node) -> str:
        return "%refuse"

    def template_of(self, node: Node) -> Template:
        if node in self.loop.invariant:
            return node.op.template
        return (node.op if node in self.loop.tried else WEAKENED.get(node.op, node.op)).straight_template

    def wide_index(self, index: Node) -> str:
        return self.wide.get(index) or super().wide_index(index)

    def _widened(self, node: Node) -> str:
        if node in self.wide:
            return self.wide[node]
        return self.spell(node, WORD) if node.rep == WORD else self.compute(f"sext i32 {self.spell(node, INT)} to i64")

    def _compute_linear(self, turn: str, flags: str) -> None:
        self.wide = {}
        for counter, step in self.loop.counters.items():
            start, advance = f"sext i32 {counter.name}.start to i64", f"mul {flags} i64 {turn}, {step}"
            self.wide[counter] = self.compute(f"add {flags} i64 {self.compute(start)}, {self.compute(advance)}")
        for node in self.loop.linear:
            operands = ", ".join(map(self._widened, node.inputs))
            instruction = WIDE_INSTRUCTIONS.get(node.op)
            self.wide[node] = self.compute(f"{instruction} {flags} i64 {operands}") if instruction else operands

    def _insist(self, test: str) -> None:
        label = self.fresh()
        self.lines.append(f"br i1 {self.compute(test)}, label %{label}, label %refuse")
        self.start(label)

    def _check_linear(self) -> None:
        for node, value in self.wide.items():
            self._insist(f"icmp ult i64 {self.compute(f'add i64 {value}, {1 << 31}')}, {1 << 32}")
            for factor in node.inputs if node.op in MAY_GIVE_MINUS_ZERO else ():
                self._insist(f"icmp sge i64 {self._widened(factor)}, 0")
        for index, length in (test.inputs for test in self.loop.bounds_checks):
            self._insist(f"icmp sge i64 {self.wide[index]}, 0")
            self._insist(f"icmp slt i64 {self.wide[index]}, {self._widened(length)}")

    def _write_turns(self) -> None:
        loop, header = self.loop, self.loop.header
        places = {total: self.past("%list", index * K.WORD_BYTES) for index, total in enumerate(loop.totals)}
        firsts = {total: self.compute(f"load {LLVM_TYPES[total.rep]}, ptr {places[total]}") for total in places}
        entry = self.label
        self.lines.append("br label %turn")
        self.start("turn")
        self.lines.append(f"%number = phi i64 [0, %{entry}], [%next, %again]")
        for total, first in firsts.items():
            self.add_phi(total)
            self.incoming[total] = [f"[{first}, %{entry}]"]
        self._compute_linear("%number", "nsw")
        for node, value in self.wide.items():
            cast = "bitcast" if node.rep == WORD else "trunc"
            self.lines.append(f"{node.name} = {cast} i64 {value} to {LLVM_TYPES[node.rep]}")
        for block in loop.blocks:
            if block is not header:
                self.start_block(block)
            for node in block.nodes[: -1 if block is header else None]:
                if node in loop.computed:
                    self.write(node)
            if block is header:
                body = next(successor for successor in header.successors if successor in loop.blocks)
                self.lines.append(f"br label %b{body.index}")
        self.start("again")
        self.spellings = {}
        lasts = {total: self.spell(following, total.rep) for total, following in loop.totals.items()}
        self.lines.append("%next = add nuw nsw i64 %number, 1")
        self.lines.append(f"br i1 {self.compute('icmp ult i64 %next, %count')}, label %turn, label %done")
        self.start("done")
        for total, last in lasts.items():
            self.incoming[total].append(f"[{last}, %again]")
        self._end([(f"{LLVM_TYPES[total.rep]} {last}", places[total]) for total, last in lasts.items()])
        self.lines.append(f"ret i32 {self.compute('trunc i64 %count to i32')}")

    def _jump_within(self, node: Node) -> None:
        if node.block is self.loop.header.predecessors[1]:
            self.lines.append("br label %again")
        else:
            self.jump(node)


class TrialWriter(BulkWriter):
    def __init__(self, graph: Graph, loop: BulkLoop) -> None:
        super().__init__(graph, loop)
        self.special[ops.STORE] = lambda store: None

    def _check(self, trial: str) -> None:
        ends = []
        for turn in ("0", "%last"):
            self._compute_linear(turn, "")
            self._check_linear()
            ends.append([self._address(node) for node in self.loop.elements])
        accesses = [Access(node, *addresses) for node, *addresses in zip(self.loop.elements, *ends, strict=True)]
        for (load_order, load), (store_order, store) in product(enumerate(accesses), repeat=2):
            if load.node.op is ops.LOAD and store.node.op is ops.STORE:
                are_apart = self._are_apart(self._extent(load), self._extent(store))
                self._insist(f"or i1 {are_apart}, {self._trails(load, store, load_order < store_order)}")

    def _end(self, totals: list[tuple[str, str]]) -> None:
        self._insist(f"xor i1 {self.compute('load i1, ptr %failed')}, true")

    def _address(self, node: Node) -> str:
        offset = self.compute(f"mul i64 {self._widened(node.inputs[1])}, {BYTES_OF_STORAGE[node.data.storage]}")
        return self.compute(f"add i64 {self.spell(node.inputs[0], WORD)}, {offset}")

    def _past(self, access: Access, address: str) -> str:
        return self.compute(f"add i64 {address}, {BYTES_OF_STORAGE[access.node.data.storage]}")

    def _extent(self, access: Access) -> tuple[str, str]:
        low, high = (self.compute(f"call i64 @llvm.{end}.i64(i64 {access.first}, i64 {access.last})") for end in ENDS)
        return low, self._past(access, high)

    def _are_apart(self, one: tuple[str, str], other: tuple[str, str]) -> str:
        below, above = (self.compute(f"icmp sle i64 {a[1]}, {b[0]}") for a, b in ((one, other), (other, one)))
        return self.compute(f"or i1 {below}, {above}")

    def _trails(self, load: Access, store: Access, loads_first: bool) -> str:
        """Whether both move up at one pace, and the store never touches what is yet to be loaded."""
        span, other_span = (self.compute(f"sub i64 {each.last}, {each.first}") for each in (load, store))
        lead = self.compute(f"sub i64 {self._past(store, store.first)}, {load.first}")
        tests = [f"icmp eq i64 {span}, {other_span}", f"icmp sgt i64 {span}, 0"]
        tests.append(f"icmp sle i64 {self.compute(f'mul i64 {lead}, %last')}, {span}")
        truths = [self.compute(test) for test in tests]
        if not loads_first:
            truths.append(self._are_apart(*[(each.first, self._past(each, each.first)) for each in (load, store)]))
        return reduce(lambda one, other: self.compute(f"and i1 {one}, {other}"), truths)
