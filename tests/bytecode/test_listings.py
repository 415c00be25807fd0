"""What the generator makes of common code, and the promises that all its output keeps."""

from pathlib import Path

import pytest

from jsengine.inspector.compiled import CompiledFunction
from jsengine.inspector.disassembler import disassemble_source
from jsengine.inspector.templates import compile_text
from tests.bytecode.programs import random_program
from tests.bytecode.verifier import verify

SCRIPTS = sorted((Path(__file__).parents[1] / "js" / "language").glob("*.js"))


def compile_body(body: str) -> CompiledFunction:
    _, function, *_ = compile_text(f"(function (a, b) {{ {body} }})", False).with_inner_functions()
    return function


def plain_opcodes(body: str) -> str:
    opcodes = (instruction.opcode for instruction in compile_body(body).instructions())
    return " ".join(opcode.fuses[0] if opcode.fuses else opcode.name for opcode in opcodes)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return a + b", "LoadRegister Add Return"),
        ("return a(b, b)", "Call2 Return"),
        ("return a + (a = 1)", "Move LoadInt Add Return"),
        ("return 2 * 3 + -1", "LoadInt Return"),
        ("a++; return a", "Increment Return"),
        ("return 1; a(); b()", "LoadInt Return"),
        ("if (false) a(); return b", "LoadRegister Return"),
        ("let c = a.x; return c", "GetProperty Return"),
        ("return 1 < a ? a : b", "LoadInt JumpIfGreater LoadRegister Return LoadRegister Return"),
        ("return a == null ? 1 : 2", "LoadRegister JumpIfNullish LoadInt Return LoadInt Return"),
        ("return typeof a === 'string'", "LoadRegister TestType Return"),
        ("return [1, 2, 'x']", "CloneArray Return"),
        ("return { x: a, y: 1 }", "Move LoadInt CreateObject Return"),
        ("for (;;) if (a) break; return b", "LoadRegister JumpIfTruthy Loop LoadRegister Return"),
    ],
)
def test_instructions(body: str, expected: str) -> None:
    assert plain_opcodes(body) == expected


def test_dead_zone_is_checked_only_where_it_can_be_met() -> None:
    assert "CheckInitialized" not in plain_opcodes("let c = 1; for (const d of a) c += d; return c")
    assert "CheckInitialized" in plain_opcodes("a(c); let c = 1")


def test_this_is_checked_until_super_has_surely_run() -> None:
    def checks(body: str) -> int:
        return disassemble_source(f"(class extends A {{ constructor(a) {{ {body} }} }})").count("CheckInitialized")

    assert checks("super(); this.x = this.y") == 0
    assert checks("if (a) super(); this.x = 1") == 2


def test_only_dense_cases_get_a_table() -> None:
    assert "Switch" in plain_opcodes("switch (a) { case 1: case 2: case 4: case 5: b() }")
    assert "Switch" not in plain_opcodes("switch (a) { case 1: case 2: case 4: case 5000: b() }")


def test_loads_of_one_name_from_one_variable_share_a_site() -> None:
    instructions = compile_body("return a.x + a.x + b.x").instructions()
    first, second, third = (each.operands["site"] for each in instructions if "site" in each.operands)
    assert first == second != third


def test_temporaries_are_reused() -> None:
    assert compile_body("a.f(b.x, b.y);" * 100).register_count == compile_body("a.f(b.x, b.y)").register_count


def test_listing() -> None:
    assert disassemble_source("(function scale(point) { return point.x * 2 })").split("\n\n")[1].splitlines() == [
        "function scale at 1:2 (parameters: 1, registers: 1)",
        "  // 1: (function scale(point) { return point.x * 2 })",
        '     0  GetProperty a0, "x" -> r0',
        "     5  LoadIntThenMultiply 2",
        "     9  Multiply r0",
        "    12  Return",
    ]


def test_bytecode_is_well_formed() -> None:
    for source in [*(path.read_text("utf-8") for path in SCRIPTS), *map(random_program, range(40))]:
        for function in compile_text(source, False).with_inner_functions():
            verify(function)
