"""The baseline compiler's stencils, and the steps that run one instruction for it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from jsengine.tables.opcodes import BINARY_OPERATORS, COMPARISONS, PLAIN_OPCODES, Opcode
from tools.build.library import cached
from tools.build.sources import PACKAGE, read
from tools.build.stencils import stencil_architecture, stencil_maker
from tools.build.toolchain import find_toolchain
from tools.generate.opcodes import enum_name, snake_case
from tools.generate.wasm import enum, verbatim

if TYPE_CHECKING:
    from jsengine.backend.stencils import StencilModule

ARGUMENTS = "vm, regs, ip"
# The calls that decide comparisons.
DECISIONS = {
    "Equal": f"is_equal({ARGUMENTS}, False, acc)",
    "StrictEqual": f"is_equal({ARGUMENTS}, True, acc)",
    "Less": f"is_ordered({ARGUMENTS}, ORDER_LESS, acc)",
    "Greater": f"is_ordered({ARGUMENTS}, ORDER_GREATER, acc)",
    "LessEqual": f"is_ordered({ARGUMENTS}, ORDER_LESS | ORDER_EQUAL, acc)",
    "GreaterEqual": f"is_ordered({ARGUMENTS}, ORDER_GREATER | ORDER_EQUAL, acc)",
}
STEP_IMPORTS = """\
# jsengine: cflags -DALWAYS_INLINE
from libc.stdint cimport uint32_t
from jsengine.baseline.steps cimport *
from jsengine.bytecode.opcodes_gen cimport *
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.value cimport from_bool
from jsengine.interpreter.handover cimport STEP_JUMPED
from jsengine.interpreter.instructions cimport *
from jsengine.interpreter.operations cimport *
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.operations.operators cimport *
"""


def step_body(opcode: Opcode, shared: str) -> list[str]:
    """Empty unless the interpreter has the whole instruction as a function."""
    name, jumped = opcode.name, "return <Value><size_t>STEP_JUMPED"
    if name in BINARY_OPERATORS:
        return [f"return binary({ARGUMENTS}, OPERATOR_{snake_case(name).upper()}, acc)"]
    if name in COMPARISONS:
        return [f"acc = from_bool({DECISIONS[name]})", f"regs[ip.{name}.copy] = acc", "return acc"]
    if name.removeprefix("JumpIf") in COMPARISONS:
        return [f"{jumped} if <int>{DECISIONS[name.removeprefix('JumpIf')]} == ip.{name}.sense else acc"]
    function = f"run_{snake_case(name)}"
    if f" {function}(" not in shared:
        return []
    return [f"if {function}(vm, regs, frame_of(regs).code.feedback.items, ip, &acc):", f"    {jumped}", "return acc"]


def steps() -> Iterator[str]:
    shared = read(PACKAGE / "interpreter/instructions.pxd")
    bodies = {opcode.name: body for opcode in PLAIN_OPCODES if (body := step_body(opcode, shared))}
    yield STEP_IMPORTS
    for name, body in bodies.items():
        yield f"cdef Value step_{name}(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:"
        yield from (f"    {line}" for line in ("cdef Instruction* ip = instruction_at(regs, offset)", *body))
    yield "cdef InstructionStep shared_step(int opcode) noexcept nogil:"
    for name in bodies:
        yield f"    if opcode == {enum_name(name)}:\n        return step_{name}"
    yield "    return NULL"


def stencil_module(architecture: str, is_windows: bool) -> "StencilModule":
    from jsengine.backend.stencils import StencilModule, for_system
    from jsengine.baseline.stencils import LABEL_HOLES, VALUE_HOLES, module_text

    text = for_system(module_text(architecture), is_windows)
    return StencilModule(text, VALUE_HOLES, LABEL_HOLES, architecture, as_written=True)


def stencil_tables(architecture: str | None, module: "StencilModule") -> str:
    from jsengine.backend.stencils import Stencil, StencilSet, make_stencils
    from jsengine.baseline.stencils import LABEL_HOLES, SMALL_HOLES, VALUE_HOLES, stencil_names

    names = stencil_names()
    if architecture:
        made = make_stencils(module)
        for stencil in made.stencils.values():
            stencil.narrow(range(len(SMALL_HOLES)))
    else:
        made = StencilSet({name: Stencil(bytearray()) for name in names}, [])
    arrays = [f"const void* BASELINE_STENCIL_{part}" for part in ("CODE", "PATCHES", "INDEX", "POOL")]
    return "".join(
        [
            f"cdef enum:\n    HAS_BASELINE_STENCILS = {int(bool(architecture))}\n",
            enum("JS", names),
            enum("JS_HOLE", [name.removesuffix(".far") for name in (*VALUE_HOLES, *LABEL_HOLES)]),
            verbatim(made.c_source("BASELINE_STENCIL", names), arrays),
        ]
    )


def generate() -> Iterator[tuple[str, str]]:
    architecture = stencil_architecture()
    module = stencil_module(architecture or "x86_64", find_toolchain().is_for_windows)
    inputs = [stencil_maker(), module.text, read(PACKAGE / "backend/stencils.py"), read(Path(__file__))]
    made = cached("baseline-stencils", ".pxd", inputs, lambda to: to.write_text(stencil_tables(architecture, module)))
    yield "baseline/stencils_gen.pxd", made.read_text()
    yield "baseline/steps_gen.pyx", "\n".join(steps()) + "\n"
    yield (
        "baseline/steps_gen.pxd",
        "from jsengine.baseline.steps cimport InstructionStep\n"
        "cdef InstructionStep shared_step(int opcode) noexcept nogil\n",
    )
