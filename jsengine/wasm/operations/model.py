"""How an operation is written down.

A body is LLVM IR in which `$a`, `$b` and `$c` are the operands, `$r` the result, `$x` and `$y` the immediates (as i64)
and `$p` the address of a memory access, already checked. Any other `$name` is a temporary or a label, and the
line `trap $condition, kind` leaves if the condition holds. `%instance` and `%memory` are always at hand. An operand
that is an i64 may be given an i32, which is zero-extended.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from jsengine.wasm.abi import IN_CELL, IN_HEADER, LLVM_TYPES, RARELY

# A code is its prefix times this, plus the number after the prefix.
CODES_PER_PREFIX = 0x200
MISCELLANEOUS, VECTOR, ATOMIC = (prefix * CODES_PER_PREFIX for prefix in (0xFC, 0xFD, 0xFE))
TRAP = re.compile(r"^trap (\S+), (\w+)$", re.M)
FAKE_USE = "declare void @llvm.fake.use(...)"
# The instructions that pick bytes of a vector by the bytes of another, giving zero for an index above 15.
SWIZZLES = {
    "x86_64": """define internal <16 x i8> @swizzle(<16 x i8> %bytes, <16 x i8> %indices) alwaysinline {
%marked = call <16 x i8> @llvm.uadd.sat.v16i8(<16 x i8> %indices, <16 x i8> splat (i8 112))
%picked = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %bytes, <16 x i8> %marked)
ret <16 x i8> %picked
}""",
    "aarch64": """define internal <16 x i8> @swizzle(<16 x i8> %bytes, <16 x i8> %indices) alwaysinline {
%picked = call <16 x i8> @llvm.aarch64.neon.tbl1.v16i8(<16 x i8> %bytes, <16 x i8> %indices)
ret <16 x i8> %picked
}""",
}


@dataclass(frozen=True)
class Shape:
    """A value type, or a view of a vector as lanes: "f32", "i16x8". It prints as its LLVM type."""

    name: str

    @cached_property
    def lanes(self) -> int:
        return int(self.name.partition("x")[2] or 0)

    @cached_property
    def lane(self) -> "Shape":
        return Shape(self.name.partition("x")[0])

    @cached_property
    def bits(self) -> int:
        return int(self.lane.name[1:])

    @cached_property
    def value_type(self) -> str:
        return "v128" if self.lanes else self.name

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.lane}>" if self.lanes else LLVM_TYPES.get(self.name, self.name)

    @property
    def suffix(self) -> str:
        """As the names of intrinsics spell it."""
        return f"v{self.lanes}{self.lane.name}" if self.lanes else self.name

    def of(self, lane: str) -> "Shape":
        """As many lanes of another type."""
        return Shape(f"{lane}x{self.lanes}" if self.lanes else lane)

    def all(self, number: object) -> str:
        return f"splat ({self.lane} {number})" if self.lanes else str(number)

    def call(self, intrinsic: str, *operands: str, extra: str = "") -> str:
        return f"call {self} @llvm.{intrinsic}.{self.suffix}({', '.join(f'{self} {each}' for each in operands)}{extra})"


@dataclass(frozen=True)
class Operation:
    """`code` is None for an operation that the validator picks itself, by a type or as part of an instruction.

    `access` is the number of bytes that it touches at its first operand plus `$x`, and `lanes` bounds a lane in `$y`.
    `takes_constant` asks for a stencil with the last operand built in, and `is_condition` for ones that branch.
    """

    code: int | None
    name: str
    signature: str
    body: str
    access: int = 0
    lanes: int = 0
    takes_constant: bool = False
    is_condition: bool = False

    @cached_property
    def operands(self) -> list[Shape]:
        return [Shape(name) for name in self.signature.partition("->")[0].split()]

    @cached_property
    def result(self) -> Shape | None:
        name = self.signature.partition("->")[2].strip()
        return Shape(name) if name else None

    @cached_property
    def traps(self) -> frozenset[str]:
        return frozenset(kind for _, kind in TRAP.findall(self.template_source))

    @cached_property
    def has_effects(self) -> bool:
        return bool(self.traps) or "store " in self.body or "seq_cst" in self.body

    @cached_property
    def writes_cells(self) -> bool:
        """Such code must not be moved across a collection."""
        return "store " in self.body and (IN_CELL in self.body or IN_HEADER in self.body)

    @cached_property
    def template_source(self) -> str:
        """The body between casts, since vectors travel as <2 x i64>."""
        lines = [line.strip() for line in self.body.strip().splitlines()]
        for letter, shape in zip("abc", self.operands, strict=False):
            if shape.lanes:
                lines = [re.sub(rf"\${letter}\b", f"$lanes_{letter}", line) for line in lines]
                lines.insert(0, f"$lanes_{letter} = bitcast <2 x i64> ${letter} to {shape}")
        if self.result and self.result.lanes:
            lines = [re.sub(r"\$r\b", "$lanes_r", line) for line in lines]
            lines.append(f"$r = bitcast {self.result} $lanes_r to <2 x i64>")
        return "\n".join(lines)

    @cached_property
    def template(self) -> str:
        """For str.format, with the operands by position, and `x`, `y`, `p` and a unique `n`. The result is `%r.{n}`."""
        text = TRAP.sub(rf"br i1 \1, label %trap.\2, label \1.passed, {RARELY}\n\1.passed:", self.template_source)
        text = re.sub(r"^\$(\w+)(\.passed|):", r"\1.{n}\2:", text, flags=re.M)
        inputs = {"a": "{0}", "b": "{1}", "c": "{2}", "x": "{x}", "y": "{y}", "p": "{p}"}
        return re.sub(r"\$(\w+)", lambda match: inputs.get(match[1], f"%{match[1]}.{{n}}"), text)
