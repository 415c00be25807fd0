"""Operations on vectors, as code for the quick back end to paste. Only the build runs this.

A snippet finds its operands in the first registers of each kind that it is lent, and leaves its result in the first.
All other registers pass through it, so LLVM saves any that it needs. A memory access is given its checked address.
"""

from collections.abc import Iterator
from typing import NamedTuple

from jsengine.backend.stencils import ATTRIBUTES
from jsengine.wasm import abi
from jsengine.wasm.operations import OPERATIONS, vector
from jsengine.wasm.operations.model import SWIZZLES, Operation, Shape
from jsengine.wasm.quick.recipes import recipe_for

NAMES = {operation.name for operation in vector.operations()}
VECTOR = abi.LLVM_TYPES["v128"]


class Registers(NamedTuple):
    """Of one kind, by the numbers of the processor's manual. Those with no name belong to the frame or the system."""

    names: list[str]
    lent: tuple[int, ...]

    def operand(self, index: int, shape: Shape) -> str:
        """AArch64 has other names for the parts of a vector register that hold scalars."""
        return self.names[self.lent[index]].replace("v", {"f32": "s", "f64": "d"}.get(shape.name, "v"))

    def kept(self) -> list[str]:
        return [name for number, name in enumerate(self.names) if name and number not in self.lent]


# For integers, and for floats and vectors. What the back end keeps for scratch anyway is lent first.
REGISTERS = {
    "x86_64": (
        Registers(["rax", "rcx", "rdx", "rbx", "", "", "rsi", "rdi", *(f"r{n}" for n in range(8, 16))], (0, 1)),
        Registers([f"xmm{n}" for n in range(16)], (5, 4, 3, 2)),
    ),
    "aarch64": (
        Registers([f"x{n}" if n != 18 else "" for n in range(29)], (16, 17)),
        Registers([f"v{n}" for n in range(32)], (31, 30, 29, 28)),
    ),
}
# In the middle of a frame, x86's stack pointer is not where a function would find it.
LOOSE_STACK = '!llvm.module.flags = !{!99}\n!99 = !{i32 1, !"override-stack-alignment", i32 8}'


def is_integer(shape: Shape) -> bool:
    return shape.value_type in ("i32", "i64")


def carrier(shape: Shape) -> str:
    return "i64" if is_integer(shape) else abi.LLVM_TYPES[shape.value_type]


def receive(passing: list[tuple[str, str]]) -> Iterator[str]:
    """Each is a type and a register, whose name its value takes."""
    types = ", ".join(t for t, _ in passing)
    yield f'%all = call {{{types}}} asm sideeffect "", "{",".join(f"={{{register}}}" for _, register in passing)}"()'
    yield from (f"%{register} = extractvalue {{{types}}} %all, {n}" for n, (_, register) in enumerate(passing))


def hand_on(passing: list[tuple[str, str]]) -> str:
    """Each is a typed value and a register."""
    constraints = ",".join(f"{{{register}}}" for _, register in passing)
    return f'call void asm sideeffect "", "{constraints}"({", ".join(value for value, _ in passing)})'


def snippet(name: str, operation: Operation, lane: int, architecture: str) -> str:
    integers, floats = REGISTERS[architecture]
    kept = [*(("i64", each) for each in integers.kept()), *((VECTOR, each) for each in floats.kept())]
    given, casts = [], []
    for index, shape in enumerate(operation.operands):
        earlier = sum(is_integer(each) == is_integer(shape) for each in operation.operands[:index])
        register = (integers if is_integer(shape) else floats).operand(earlier, shape)
        given.append((carrier(shape), register))
        cast = "trunc" if shape.name == "i32" else "bitcast"
        casts.append(f"%in{index} = {cast} {carrier(shape)} %{register} to {abi.LLVM_TYPES[shape.value_type]}")
    if operation.access:
        casts.append(f"%p = inttoptr i64 %{given[0][1]} to ptr")
    lines = [*receive(given + kept), *casts, operation.template.format("%in0", "%in1", "%in2", y=lane, p="%p", n=0)]
    leaving = [(f"{t} %{register}", register) for t, register in kept]
    if result := operation.result:
        cast = "zext" if result.name == "i32" else "bitcast"
        lines.append(f"%out = {cast} {abi.LLVM_TYPES[result.value_type]} %r.0 to {carrier(result)}")
        leaving.append((f"{carrier(result)} %out", (integers if is_integer(result) else floats).operand(0, result)))
    lines += [hand_on(leaving), "musttail call preserve_nonecc void @NEXT()", "ret void"]
    return "\n".join([f'define preserve_nonecc void @"{name}"() #0 {ATTRIBUTES} "no-realign-stack" {{', *lines, "}"])


def snippet_names(operation: Operation) -> list[str]:
    """One for each lane."""
    is_pasted = operation.name in NAMES and not recipe_for(operation)
    return [f"{operation.name}.{lane}" for lane in range(max(operation.lanes, 1) if is_pasted else 0)]


def module_text(architecture: str, is_windows: bool) -> str:
    snippets = [
        snippet(name, operation, lane, architecture)
        for operation in OPERATIONS.values()
        for lane, name in enumerate(snippet_names(operation))
    ]
    flags = LOOSE_STACK if architecture == "x86_64" else ""
    return abi.for_system("\n".join([*snippets, SWIZZLES[architecture], flags]), is_windows)
