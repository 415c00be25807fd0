"""Writes one stencil. Every value is an integer, and addresses are words.

Stencils hand on seven registers. The first four survive a call to C: the tag of int32s, the frame's registers, the
isolate and the BaselineCode. `acc` is the accumulator, which is never NULL; `left` and `right` carry a value from one
stencil of an instruction to the next.

The holes A to C are below 2**16, and hold the byte offsets of registers and of the BaselineCode's cells. X has 32 bits,
and WIDE has 64. A stencil that fails goes to SLOW with nothing changed.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jsengine.backend import ir_text
from jsengine.backend.stencils import ATTRIBUTES
from jsengine.tables.abi.facts import constant, field, register, size
from jsengine.tables.abi.model import WORD_BYTES
from jsengine.tables.layouts import FIRST_OBJECT_KIND

NULL, FALSE, TRUE, UNDEFINED, HOLE = map(constant, ("NULL_VALUE", "FALSE", "TRUE", "UNDEFINED", "HOLE"))
FIRST_PARAMETER = register("FIRST_PARAMETER")
FRAME_BYTES = size("Frame")
WORD = WORD_BYTES
SMALL_HOLES = ("A", "B", "C")
VALUE_HOLES = (*SMALL_HOLES, "X", "WIDE.far")
LABEL_HOLES = ("TARGET", "SLOW", "CASES.far")
STATE = ("tag", "regs", "vm", "unit", "left", "acc", "right")
# What a function returns: the result or NULL, its registers, and the isolate.
RESULT = "{i64, i64, i64}"
DECLARATIONS = f"""\
@WIDE.far = extern_weak dso_local global i8, code_model "large"
@CASES.far = external dso_local global i8, code_model "large"
declare ptr @llvm.stacksave()
{ir_text.DECLARATIONS}"""
# Any x86-64 processor runs baseline code.
PROCESSORS = {"x86_64": '"target-cpu"="x86-64" "tune-cpu"="generic"', "aarch64": ""}
SPECIAL_BIT = 2

Operand = str | int


class Writer:
    def __init__(self, architecture: str) -> None:
        self.architecture = architecture
        self.lines: list[str] = []
        self.exits: set[str] = set()
        self.names = 0

    def fresh(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def op(self, text: str) -> str:
        name = f"%{self.fresh()}"
        self.lines.append(f"{name} = {text}")
        return name

    def do(self, name: str, a: Operand, b: Operand, type_name: str = "i64") -> str:
        return self.op(f"{name} {type_name} {a}, {b}")

    def test(self, a: Operand, relation: str, b: Operand, type_name: str = "i64") -> str:
        return self.op(f"icmp {relation} {type_name} {a}, {b}")

    def has_bits(self, word: Operand, bits: Operand) -> str:
        return self.test(self.do("and", word, bits), "ne", 0)

    def lacks_bits(self, word: Operand, bits: Operand) -> str:
        return self.test(self.do("and", word, bits), "eq", 0)

    def negate(self, condition: str) -> str:
        return self.do("xor", condition, 1, "i1")

    def choose(self, condition: str, a: Operand, b: Operand, type_name: str = "i64") -> str:
        return self.op(f"select i1 {condition}, {type_name} {a}, {type_name} {b}")

    def hole(self, name: str, type_name: str = "i64") -> str:
        value = f"ptrtoint (ptr @{name} to {type_name})"
        # Left to itself, LLVM would call or store a wide hole as if it had 32 bits.
        return self.op(f'call i64 asm "", "=r,0"(i64 {value}) nounwind memory(none)') if name == "WIDE.far" else value

    # Memory

    def address(self, base: Operand, offset: Operand) -> str:
        return self.op(f"getelementptr i8, ptr {self.op(f'inttoptr i64 {base} to ptr')}, i64 {offset}")

    def load(self, base: Operand, offset: Operand, type_name: str = "i64") -> str:
        return self.op(f"load {type_name}, ptr {self.address(base, offset)}, align 1")

    def store(self, value: Operand, base: Operand, offset: Operand, type_name: str = "i64") -> None:
        self.lines.append(f"store {type_name} {value}, ptr {self.address(base, offset)}, align 1")

    def get(self, base: Operand, path: str) -> str:
        """A field, zero-extended."""
        offset, size = field(path)
        value = self.load(base, offset, f"i{size * 8}")
        return value if size == 8 else self.op(f"zext i{size * 8} {value} to i64")

    def set(self, base: Operand, path: str, value: Operand) -> None:
        offset, size = field(path)
        narrow = value if size == 8 else self.op(f"trunc i64 {value} to i{size * 8}")
        self.store(narrow, base, offset, f"i{size * 8}")

    def item(self, base: Operand, index: Operand, size: int = 8) -> str:
        return self.do("add", base, self.do("mul", index, size))

    def register(self, hole: str) -> str:
        return self.load("%regs", self.hole(hole))

    def cell(self, hole: str) -> str:
        return self.load("%unit", self.hole(hole))

    def frame(self) -> str:
        return self.do("sub", "%regs", FRAME_BYTES)

    # Values

    def is_int(self, value: str) -> str:
        return self.test(value, "uge", "%tag")

    def is_number(self, value: str) -> str:
        return self.has_bits(value, "%tag")

    def is_cell(self, value: str) -> str:
        return self.lacks_bits(value, self.do("add", "%tag", SPECIAL_BIT))

    def has_kind(self, cell: str, kind: str) -> str:
        return self.test(self.get(cell, "Cell.kind"), "eq", constant(f"KIND_{kind}"))

    def is_object(self, cell: str) -> str:
        return self.test(self.get(cell, "Cell.kind"), "uge", FIRST_OBJECT_KIND)

    def as_int(self, value: Operand) -> str:
        return self.op(f"trunc i64 {value} to i32")

    def as_index(self, value: str) -> str:
        return self.op(f"zext i32 {self.as_int(value)} to i64")

    def from_int(self, number: Operand) -> str:
        return self.do("or", self.op(f"zext i32 {number} to i64"), "%tag")

    def as_double(self, number: str) -> str:
        # Adding the tag takes away the offset of doubles.
        unboxed = self.op(f"bitcast i64 {self.do('add', number, '%tag')} to double")
        return self.choose(
            self.is_int(number), self.op(f"sitofp i32 {self.as_int(number)} to double"), unboxed, "double"
        )

    def from_double(self, number: str) -> str:
        return self.do("sub", self.op(f"bitcast double {number} to i64"), "%tag")

    def from_number(self, number: str) -> str:
        """An int32 where that is exact. Fails for NaN."""
        self.require(self.op(f"fcmp ord double {number}, {number}"))
        whole = self.truncate(number, "i32")
        back = self.op(f"sitofp i32 {whole} to double")
        bits = [self.op(f"bitcast double {each} to i64") for each in (number, back)]
        return self.choose(self.test(bits[0], "eq", bits[1]), self.from_int(whole), self.from_double(number))

    def truncate(self, number: str, type_name: str) -> str:
        """What does not fit gives the least or the greatest integer."""
        if self.architecture != "x86_64":
            return self.op(f"call {type_name} @llvm.fptosi.sat.{type_name}.f64(double {number})")
        vector = self.op(f"insertelement <2 x double> poison, double {number}, i32 0")
        width = "64" if type_name == "i64" else ""
        return self.op(f"call {type_name} @llvm.x86.sse2.cvttsd2si{width}(<2 x double> {vector})")

    # Control

    def branch(self, condition: str, label: str, weights: str = "") -> None:
        onward = self.fresh()
        self.exits.add(label)
        self.lines.append(f"br i1 {condition}, label %{label}, label %{onward}{weights and ', '}{weights}\n{onward}:")

    def jump(self, label: str) -> None:
        self.exits.add(label)
        self.lines.append(f"br label %{label}")

    def place(self, label: str) -> None:
        self.lines.append(f"{label}:")

    def forbid(self, condition: str) -> None:
        self.branch(condition, "SLOW", ir_text.UNLIKELY)

    def require(self, condition: str) -> None:
        self.forbid(self.negate(condition))

    @contextmanager
    def when(self, condition: str) -> Iterator[None]:
        after = self.fresh()
        self.branch(self.negate(condition), after)
        yield
        if not self.has_ended():
            self.jump(after)
        self.place(after)

    def has_ended(self) -> bool:
        return bool(self.lines) and self.lines[-1].startswith(("ret ", "br label"))

    def state(self, changes: dict[str, Operand]) -> str:
        return ", ".join(f"i64 {changes.get(name, f'%{name}')}" for name in STATE)

    def go(self, target: str = "@NEXT", **changes: Operand) -> None:
        result = self.op(f"musttail call preserve_nonecc {RESULT} {target}({self.state(changes)})")
        self.lines.append(f"ret {RESULT} {result}")

    def produce(self, value: Operand, target: str = "@NEXT", **changes: Operand) -> None:
        """Goes on with a new accumulator, and nothing in `left` and `right`."""
        self.go(target, acc=value, left="poison", right="poison", **changes)

    def give(self, result: Operand, regs: Operand = "%regs", vm: Operand = "%vm") -> None:
        returned = "poison"
        for index, value in enumerate((result, regs, vm)):
            returned = self.op(f"insertvalue {RESULT} {returned}, i64 {value}, {index}")
        self.lines.append(f"ret {RESULT} {returned}")

    def call(self, function: str, *arguments: Operand) -> str:
        listed = ", ".join(f"i64 {argument}" for argument in arguments)
        return self.op(f"call hostcc i64 {self.op(f'inttoptr i64 {function} to ptr')}({listed})")

    def call_baseline(self, function: str, **changes: Operand) -> list[str]:
        returned = self.op(f"call preserve_nonecc {RESULT} {function}({self.state(changes)})")
        return [self.op(f"extractvalue {RESULT} {returned}, {index}") for index in range(3)]

    # Whole functions

    def define(self, signature: str) -> str:
        return "\n".join([f"define {signature} {ATTRIBUTES} {PROCESSORS[self.architecture]} {{", *self.lines, "}"])

    def stencil(self, name: str) -> str:
        if not self.has_ended():
            self.jump("NEXT")
        for label in ("TARGET", "SLOW", "NEXT"):
            if label in self.exits:
                self.place(label)
                self.go(f"@{label}")
        return self.define(f'preserve_nonecc {RESULT} @"{name}"({self.state({})})')

    def entrance(self, name: str) -> str:
        """A BaselineEntry that starts at TARGET."""
        result, *_ = self.call_baseline("@TARGET", tag=constant("INT_TAG"), left="poison", right="poison")
        self.lines.append(f"ret i64 {result}")
        return self.define(f'hostcc i64 @"{name}"(i64 %vm, i64 %regs, i64 %unit, i64 %acc)')


Source = Callable[[Writer], object]


class Catalogue(dict[str, Source]):
    """Stencils by name, in the order of their numbers."""

    def add(self, source: Source) -> Source:
        self[source.__name__] = source
        return source


def definitions(stencils: dict[str, Source], architecture: str) -> Iterator[str]:
    for name, source in stencils.items():
        writer = Writer(architecture)
        source(writer)
        yield writer.stencil(name)
