"""The top tier: a function's steps (wasm/steps.pxd) as LLVM IR, on the compiler's thread.

Locals, and the values that jumps carry, are stack variables that LLVM turns into registers. The one analysis done here
is of bounds checks, since only this side knows that a memory never shrinks.
"""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from jsengine.backend.llvm import TRIPLE, Effort, optimized_machine_code
from jsengine.backend.worker import give_way
from jsengine.tables.abi.structs import WASM_REQUEST, WASM_STEP
from jsengine.wasm import abi
from jsengine.wasm.abi import CONTROL_STEPS, IN_RUNTIME, RARELY, SLOT_BYTES, TRAPS, field, helper, load_at
from jsengine.wasm.operations import OPERATIONS
from jsengine.wasm.operations.model import FAKE_USE, SWIZZLES, Operation

TYPES = [abi.LLVM_TYPES[name] for name in abi.VALUE_TYPES]
I32, I64, F32, F64, V128 = range(len(TYPES))
ACTIONS = {name: number for number, name in enumerate(CONTROL_STEPS)}
CALLS = [number for name, number in ACTIONS.items() if "call" in name]
TAIL_CALL = ACTIONS["tail_call"]
ATTRIBUTES = '#0 nounwind "no-builtins"'
IS_X86 = str(TRIPLE).startswith("x86")
FRAME_POINTER = "{0} = call ptr @llvm.frameaddress.p0(i32 0)"
# x86 cannot spare a register, so a function that calls no other has no frame pointer. But one that claims to change
# that register saves it first of all, just below the return address, and so has all that one would point at.
SPARED_FRAME_POINTER = """{0}.return = call ptr @llvm.addressofreturnaddress.p0()
{0} = getelementptr i8, ptr {0}.return, i64 -8
call void asm sideeffect "", "~{{rbp}}"()"""

# A frame is not checked against the stack's bound until it has been made, so it must fit the margin below that.
MAX_SLOTS = 1500
# Beyond this, LLVM's full pipeline doubles the wait, and hoists more out of loops than there are registers for.
MAX_THOROUGH_STEPS = 1500
LARGEST_MEMORY = 1 << 32
MAX_CARRIED_VALUES = 100_000
# Loops count their turns in a register, and poll when they have used this many.
LOOP_FUEL = 4096
STEPS_PER_FUEL = 256
STEPS_BETWEEN_PAUSES = 128

# Saves all registers, so that the loop around it need not. What a poll does is hidden from the code that asked for it.
POLL = f"""define preserve_allcc void @poll(ptr %instance, i64 %work) {ATTRIBUTES} {{
{helper("%poll", "poll")}
%outcome = call hostcc i64 %poll(ptr %instance, i64 %work)
{abi.unless_failed("%outcome")}
ret void
}}"""


class Step(NamedTuple):
    action: int
    detail: int
    a: int
    b: int
    c: int
    d: int


assert Step._fields == tuple(WASM_STEP.fields)


@dataclass(eq=False, slots=True)
class Value:
    """`reach` is how many bytes are known to lie in memory from this address on."""

    name: str
    type: int
    reach: int = 0
    constant: int | None = None


class Writer:
    def __init__(self, request: bytes) -> None:
        header = WASM_REQUEST.read(request)
        self.entries, self.limits = header["entries"], header["limits"]
        self.loop_entry, self.has_loop_without_calls = header["loop"], header["has_loop_without_calls"]
        self.least_bytes, self.is_memory_fixed = header["least_pages"] * abi.PAGE_BYTES, header["is_memory_fixed"]
        self.steps = list(map(Step._make, WASM_STEP.packer.iter_unpack(request[WASM_REQUEST.size :])))
        self.enter = self.steps[0]
        self.calls = [step for step in self.steps if step.action in CALLS]
        self.writes_cells = any(
            OPERATIONS[each.action].writes_cells for each in self.steps if each.action in OPERATIONS
        )
        self.keeps_frame_pointer = bool(self.calls) or not IS_X86
        self.position = 0
        self.polls = False
        self.count = 0
        self.lines: list[str] = []
        self.variables: dict[str, str] = {}
        self.traps: set[str] = set()
        self.stack: list[Value] = []
        self.local_types: list[int] = []
        # Since the last label: the values of locals, and the reach of those not read yet.
        self.known: dict[int, Value] = {}
        self.reaches: dict[int, int] = {}
        self.reaches_at: dict[int, dict[int, int]] = {}
        # The lines of bounds checks that nothing observable has followed, which can still be made stricter.
        self.open_checks: dict[Value, tuple[int, str]] = {}
        # For a loop that begins by switching on a local: that local, and the jumps of the switch.
        self.dispatchers: dict[int, tuple[int, list[Step]]] = {}
        self.placed: set[int] = set()
        self.writes: dict[int, list[int]] = defaultdict(list)
        for position, step in enumerate(self.steps):
            if step.action in (ACTIONS["local_set"], ACTIONS["local_tee"]):
                self.writes[step.a].append(position)

    def is_too_large(self) -> bool:
        carried = sum(step.c for step in self.steps[1:] if step.action < ACTIONS["drop"])
        return self.enter.a + self.enter.d > MAX_SLOTS or carried > MAX_CARRIED_VALUES

    def effort(self) -> Effort:
        """A module has been through an optimizer already, so only what runs between calls has anything left to gain."""
        if self.calls:
            return Effort.TIDY if self.has_loop_without_calls else Effort.REGISTERS
        return Effort.THOROUGH if len(self.steps) <= MAX_THOROUGH_STEPS else Effort.TIDY

    def fresh(self) -> str:
        self.count += 1
        return f"%t{self.count}"

    def compute(self, expression: str) -> str:
        name = self.fresh()
        self.lines.append(f"{name} = {expression}")
        return name

    def variable(self, name: str, type_name: str) -> str:
        self.variables[name] = type_name
        return name

    def take(self, count: int) -> list[Value]:
        taken = self.stack[len(self.stack) - count :]
        del self.stack[len(self.stack) - count :]
        return taken

    def results(self, count: int) -> list[int]:
        return [step.detail for step in self.steps[self.position + 1 : self.position + 1 + count]]

    # Words and slots, as calls pass them

    def to_word(self, value: Value) -> str:
        name = self.compute(f"bitcast float {value.name} to i32") if value.type == F32 else value.name
        if value.type in (I32, F32):
            return self.compute(f"zext i32 {name} to i64")
        return self.compute(f"bitcast double {name} to i64") if value.type == F64 else name

    def from_word(self, word: str, kind: int) -> Value:
        name = self.compute(f"trunc i64 {word} to i32") if kind in (I32, F32) else word
        if kind in (F32, F64):
            name = self.compute(f"bitcast {'i32' if kind == F32 else 'i64'} {name} to {TYPES[kind]}")
        return Value(name, kind)

    def slot(self, row: str, index: int) -> str:
        return self.compute(f"getelementptr i8, ptr {row}, i64 {index * SLOT_BYTES}")

    def read_slot(self, row: str, index: int, kind: int) -> Value:
        return Value(self.compute(f"load {TYPES[kind]}, ptr {self.slot(row, index)}, align 8"), kind)

    def write_slots(self, row: str, values: list[Value]) -> None:
        for index, value in enumerate(values):
            stored = f"{TYPES[V128]} {value.name}" if value.type == V128 else f"i64 {self.to_word(value)}"
            self.lines.append(f"store {stored}, ptr {self.slot(row, index)}, align 8")

    # Operations

    def bounds_check(self, name: str, reach: int) -> str:
        """`name` is the address as an i64."""
        least = self.least_bytes - reach
        if self.is_memory_fixed:
            bound = f"{name}.bound = add i64 {least}, 0"
        elif reach < abi.MEMORY_BOUNDS:
            # The range lets LLVM drop the checks of addresses that it knows to be small.
            facts = f"{IN_RUNTIME}, !range !{{i64 {least}, i64 {LARGEST_MEMORY + 1}}}"
            bound = load_at(f"{name}.bound", "i64", "%memory", -8 * (reach + 1), facts)
        else:
            size = load_at(f"{name}.size", "i64", "%memory", -8, IN_RUNTIME)
            bound = f"{size}\n{name}.bound = sub i64 {name}.size, {reach}"
        return (
            f"{bound}\n{name}.outside = icmp sgt i64 {name}, {name}.bound\n"
            f"br i1 {name}.outside, label %trap.memory, label {name}.inside, {RARELY}\n{name[1:]}.inside:"
        )

    def address(self, base: Value, offset: int, size: int) -> str:
        wide, reach = self.compute(f"zext i32 {base.name} to i64"), offset + size
        if base.constant is not None:
            base.reach = max(base.reach, self.least_bytes - base.constant)
        if reach > base.reach:
            base.reach = reach
            self.traps.add("memory")
            if base not in self.open_checks:
                self.open_checks[base] = len(self.lines), wide
                self.lines.append("")
            line, checked = self.open_checks[base]
            self.lines[line] = self.bounds_check(checked, reach)
        start = self.compute(f"getelementptr i8, ptr %memory, i64 {wide}")
        return self.compute(f"getelementptr i8, ptr {start}, i64 {offset}") if offset else start

    def far_address(self, base: Value, step: Step, size: int) -> str:
        past, reach = self.fresh(), (step.detail << 32 | step.a) + size
        self.lines.append(abi.checked_place(past, self.to_word(base), str(reach), step.c))
        self.traps.add("memory")
        return self.compute(f"getelementptr i8, ptr {past}, i64 {-size}")

    def apply(self, operation: Operation, step: Step) -> None:
        operands = self.take(len(operation.operands))
        place = ""
        if operation.access and step.c:
            place = self.far_address(operands[0], step, operation.access)
            # Helpers are passed this operand too, but ignore it.
            operands[0] = Value("0", I32)
        elif operation.access:
            place = self.address(operands[0], step.a, operation.access)
        names = [
            self.to_word(operand) if shape.name == "i64" else operand.name
            for operand, shape in zip(operands, operation.operands, strict=True)
        ]
        self.count += 1
        self.lines.append(operation.template.format(*names, x=step.a, y=step.b, p=place, n=self.count))
        if operation.has_effects:
            self.traps |= operation.traps
            self.open_checks.clear()
        if operation.result:
            self.stack.append(Value(f"%r.{self.count}", abi.VALUE_TYPES.index(operation.result.value_type)))

    def do_constant(self, step: Step) -> None:
        low, high = step.a | step.b << 32, step.c | step.d << 32
        spellings = (
            low,
            low,
            f"bitcast (i32 {low} to float)",
            f"bitcast (i64 {low} to double)",
            f"<i64 {low}, i64 {high}>",
        )
        self.stack.append(Value(str(spellings[step.detail]), step.detail, constant=low))

    def do_drop(self, step: Step) -> None:
        self.stack.pop()

    def do_pick(self, step: Step) -> None:
        self.stack.append(self.stack[step.a])

    def do_local_get(self, step: Step) -> None:
        if step.a not in self.known:
            name = self.compute(f"load {TYPES[step.detail]}, ptr %local{step.a}")
            self.known[step.a] = Value(name, step.detail, self.reaches.pop(step.a, 0))
        self.stack.append(self.known[step.a])

    def do_local_tee(self, step: Step) -> None:
        self.known[step.a] = value = self.stack[-1]
        self.reaches.pop(step.a, None)
        self.lines.append(f"store {TYPES[value.type]} {value.name}, ptr %local{step.a}")

    def do_local_set(self, step: Step) -> None:
        self.do_local_tee(step)
        self.stack.pop()

    # Control

    def shortcut(self, jump: Step) -> Step:
        """Go's compiler writes a goto as setting a local and going back to a switch. Only a jump back needs that."""
        local, cases = self.dispatchers.get(jump.a, (-1, []))
        chosen = self.known[local].constant if local in self.known else None
        if chosen is None:
            return jump
        case = cases[min(chosen, len(cases) - 1)]
        return jump if case.a in self.placed else case

    def depart(self, jump: Step) -> str:
        """Leaves what a jump carries where its label will look. Harmless if the jump is then not taken."""
        jump = self.shortcut(jump)
        for index, value in enumerate(self.stack[len(self.stack) - jump.c :]):
            place = self.variable(f"%carried{jump.a}.{index}", TYPES[value.type])
            self.lines.append(f"store {TYPES[value.type]} {value.name}, ptr {place}")
        reaches = self.reaches | {local: value.reach for local, value in self.known.items() if value.reach}
        if (others := self.reaches_at.get(jump.a)) is not None:
            reaches = {local: min(reach, others[local]) for local, reach in reaches.items() if local in others}
        self.reaches_at[jump.a] = reaches
        self.open_checks.clear()
        return f"label %label{jump.a}"

    def do_jump(self, step: Step) -> None:
        self.lines.append(f"br {self.depart(step)}")

    def branch(self, step: Step, predicate: str) -> None:
        taken = self.compute(f"icmp {predicate} i32 {self.stack.pop().name}, 0")
        self.lines.append(f"br i1 {taken}, {self.depart(step)}, label {taken}.not\n{taken[1:]}.not:")

    def do_jump_if(self, step: Step) -> None:
        self.branch(step, "ne")

    def do_jump_unless(self, step: Step) -> None:
        self.branch(step, "eq")

    def do_switch(self, step: Step) -> None:
        index = self.stack.pop().name
        jumps = self.steps[self.position + 1 : self.position + 2 + step.a]
        self.position += len(jumps)
        labels = {jump: self.depart(jump) for jump in dict.fromkeys(jumps)}
        cases = " ".join(f"i32 {case}, {labels[jump]}" for case, jump in enumerate(jumps[:-1]))
        self.lines.append(f"switch i32 {index}, {labels[jumps[-1]]} [{cases}]")

    def do_label(self, step: Step) -> None:
        if step.detail:
            self.do_jump(step)
        self.lines.append(f"label{step.a}:")
        self.placed.add(step.a)
        self.known, self.reaches = {}, self.reaches_at.pop(step.a)
        self.stack = [Value(value.name, value.type, constant=value.constant) for value in self.stack[: step.b]]
        for index, kind in enumerate(self.results(step.c)):
            self.stack.append(Value(self.compute(f"load {TYPES[kind]}, ptr %carried{step.a}.{index}"), kind))

    def is_written(self, local: int, steps: int) -> bool:
        writes = self.writes[local]
        return bisect_left(writes, self.position) != bisect_left(writes, self.position + steps)

    def do_loop(self, step: Step) -> None:
        self.do_label(step)
        first, *others = self.steps[self.position + 1 : self.position + 3]
        if step.b + step.c == 0 and first.action == ACTIONS["local_get"] and others[0].action == ACTIONS["switch"]:
            self.dispatchers[step.a] = first.a, self.steps[self.position + 3 : self.position + 4 + others[0].a]
        self.reaches = {local: reach for local, reach in self.reaches.items() if not self.is_written(local, step.d)}
        left = self.compute(f"sub i32 {self.compute('load i32, ptr %fuel')}, {1 + step.d // STEPS_PER_FUEL}")
        self.lines.append(f"store i32 {left}, ptr %fuel")
        self.poll_if_negative(left, LOOP_FUEL, f"store i32 {LOOP_FUEL}, ptr %fuel")

    def poll_if_negative(self, count: str, work: int, afterwards: str = "") -> None:
        self.polls = True
        spent = self.compute(f"icmp slt i32 {count}, 0")
        effects = "" if self.writes_cells else "memory(inaccessiblemem: readwrite)"
        self.lines += [
            f"br i1 {spent}, label {spent}.poll, label {spent}.on, {RARELY}\n{spent[1:]}.poll:",
            f"notail call preserve_allcc void @poll(ptr %instance, i64 {work}) {effects}",
            f"{afterwards}\nbr label {spent}.on\n{spent[1:]}.on:",
        ]

    def do_unreachable(self, step: Step) -> None:
        self.traps.add("unreachable")
        self.lines.append("br label %trap.unreachable")
        self.open_checks.clear()

    def do_return(self, step: Step) -> None:
        values = self.take(step.c)
        is_wide = self.enter.detail & abi.WIDE_RESULTS
        if is_wide:
            self.write_slots("%results", values)
        self.lines.append(f"ret i64 {self.to_word(values[0]) if values and not is_wide else 'undef'}")
        self.open_checks.clear()

    def call(self, code: str, receiver: str, step: Step) -> None:
        arguments, results = self.take(step.b), self.results(step.c)
        self.open_checks.clear()
        if step.detail:
            self.write_slots("%outgoing", arguments)
            words = ", ptr %outgoing, ptr %outgoing"
        else:
            words = "".join(f", i64 {self.to_word(argument)}" for argument in arguments)
        # A tail call would let endless recursion run for ever, where it must overflow the stack.
        word = self.compute(f"notail call i64 {code}(ptr {receiver}{words})")
        if step.detail & abi.WIDE_RESULTS:
            self.stack += [self.read_slot("%outgoing", index, kind) for index, kind in enumerate(results)]
        else:
            self.stack += [self.from_word(word, kind) for kind in results]

    def tail_call(self, code: str, receiver: str, step: Step) -> None:
        arguments = self.take(step.b)
        self.open_checks.clear()
        if step.detail:
            row = self.fresh()
            self.lines.append(abi.tail_row(row))
            self.write_slots(row, arguments)
            words = [self.compute(f"ptrtoint ptr {each} to i64") for each in (row, "%results")]
        else:
            words = list(map(self.to_word, arguments))
        passed = "".join(f", i64 {word}" for word in [*words, *["undef"] * (abi.REGISTER_ARGUMENTS - len(words))])
        self.lines.append(f"ret i64 {self.compute(f'musttail call i64 {code}(ptr {receiver}{passed})')}")

    def function_target(self, step: Step) -> tuple[str, str]:
        entry = f"inttoptr (i64 {self.entries + step.a * abi.ENTRY_BYTES} to ptr)"
        return self.compute(f"load ptr, ptr {entry}, {IN_RUNTIME}"), "%instance"

    def reference_target(self) -> tuple[str, str]:
        code = self.fresh()
        self.lines.append(abi.reference_target(code, self.stack.pop().name))
        return code, f"{code}.receiver"

    def do_call(self, step: Step) -> None:
        self.call(*self.function_target(step), step)

    def do_call_reference(self, step: Step) -> None:
        self.call(*self.reference_target(), step)

    def do_tail_call(self, step: Step) -> None:
        self.tail_call(*self.function_target(step), step)

    def do_tail_call_reference(self, step: Step) -> None:
        self.tail_call(*self.reference_target(), step)

    # The function

    def do_locals(self, step: Step) -> None:
        for index in range(len(self.local_types), len(self.local_types) + step.a):
            self.variable(f"%local{index}", TYPES[step.detail])
        self.local_types += [step.detail] * step.a

    def check_limits(self) -> None:
        has_loop = any(step.action == ACTIONS["loop"] for step in self.steps)
        if self.calls:
            # Nothing else may be left of the instance, and the collector must find its code in use.
            self.lines.append(f"store volatile ptr %instance, ptr {self.variable('%running', 'ptr')}")
            bound = self.compute(f"load ptr, ptr inttoptr (i64 {self.limits + abi.STACK_BOUND} to ptr), {IN_RUNTIME}")
            full = self.compute(f"icmp ult ptr {self.compute('call ptr @llvm.stacksave.p0()')}, {bound}")
            self.lines.append(f"br i1 {full}, label %trap.stack, label %room, {RARELY}\nroom:")
            self.traps.add("stack")
        if self.calls or has_loop or len(self.steps) > STEPS_PER_FUEL:
            countdown = f"ptr inttoptr (i64 {self.limits + abi.COUNTDOWN} to ptr), {IN_RUNTIME}"
            work = 1 + len(self.steps) // STEPS_PER_FUEL**2 + 4 * has_loop
            left = self.compute(f"sub i32 {self.compute(f'load i32, {countdown}')}, {work}")
            self.lines.append(f"store i32 {left}, {countdown}")
            self.poll_if_negative(left, 0)

    def initial_value(self, index: int, kind: int) -> str:
        if self.loop_entry:
            return self.read_slot("%first", index, kind).name
        if index >= self.enter.b:
            return "zeroinitializer"
        if self.enter.detail:
            return self.read_slot("%first", index, kind).name
        return self.from_word(f"%word{index}", kind).name

    def prologue(self) -> None:
        """At a loop, the first word is the baseline's frame."""
        self.lines += [
            field("%memory", "ptr", "%instance", "WasmContext.memory_base"),
            "%first = inttoptr i64 %word0 to ptr",
        ]
        results = "%word1"
        if self.loop_entry:
            results = self.read_slot(self.compute("getelementptr i8, ptr %first, i64 8"), self.enter.a, I64).name
        self.lines += [
            f"%results = inttoptr i64 {results} to ptr",
            f"store i32 {LOOP_FUEL}, ptr {self.variable('%fuel', 'i32')}",
        ]
        for index, kind in enumerate(self.local_types):
            self.lines.append(f"store {TYPES[kind]} {self.initial_value(index, kind)}, ptr %local{index}")
        self.check_limits()
        if self.loop_entry:
            self.lines.append(f"br label %label{self.loop_entry - 1}\nskipped:")

    def write(self) -> str:
        handlers: list[Callable[[Step], None] | None] = [getattr(self, f"do_{name}", None) for name in CONTROL_STEPS]
        self.position = 1
        while self.steps[self.position].action == ACTIONS["locals"]:
            self.do_locals(self.steps[self.position])
            self.position += 1
        self.prologue()
        while self.position < len(self.steps):
            step = self.steps[self.position]
            if step.action in OPERATIONS:
                self.apply(OPERATIONS[step.action], step)
            elif handler := handlers[step.action]:
                handler(step)
            self.position += 1
            if self.position % STEPS_BETWEEN_PAUSES == 0:
                give_way()
        return self.module_text()

    def trap_block(self, kind: str) -> str:
        frame = f"%frame.{kind}"
        finding = (FRAME_POINTER if self.keeps_frame_pointer else SPARED_FRAME_POINTER).format(frame)
        return f"trap.{kind}:\n{finding}\n{abi.raise_trap(f'%raise.{kind}', list(TRAPS).index(kind), frame)}"

    def module_text(self) -> str:
        attributes = f'{ATTRIBUTES} "frame-pointer"="all"' if self.keeps_frame_pointer else ATTRIBUTES
        if rows := [max(step.b, step.c) for step in self.calls if step.detail and step.action < TAIL_CALL]:
            self.variable("%outgoing", f"[{max(rows)} x {TYPES[V128]}]")
        words = "".join(f", i64 %word{index}" for index in range(abi.REGISTER_ARGUMENTS))
        return "\n".join(
            [
                f"define i64 @function(ptr %instance{words}) {attributes} {{",
                *(f"{name} = alloca {type_name}" for name, type_name in self.variables.items()),
                *self.lines,
                *map(self.trap_block, sorted(self.traps)),
                "}",
                FAKE_USE,
                "declare hidden preserve_allcc void @poll(ptr, i64) nounwind",
                SWIZZLES["x86_64" if IS_X86 else "aarch64"],
            ]
        )


def machine_code(text: str, effort: Effort, library: dict[str, bytes] | None = None) -> bytes:
    return optimized_machine_code(abi.for_system(text, sys.platform == "win32"), effort, library)


@cache
def poll_code() -> bytes:
    return machine_code(POLL, Effort.REGISTERS)


def compile_request(request: bytes) -> bytes | None:
    writer = Writer(request)
    if writer.is_too_large():
        return None
    text = writer.write()
    return machine_code(text, writer.effort(), {"poll": poll_code()} if writer.polls else None)
