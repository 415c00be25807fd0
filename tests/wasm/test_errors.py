"""What errors say: the frames in their stacks."""

import re
import traceback

import pytest

import jsengine
from tests.modes import ALL_MODES
from tests.wasm import binary
from tests.wasm.suite import TIERS, assemble, instantiate

FAILURES = {
    "trap": "unreachable",
    "access": "(drop (i32.load (i32.const -1)))",
    "helper": "(memory.fill (i32.const 0) (i32.const 0) (i32.const -1))",
}


def stack_of(js: jsengine.Context, call: str) -> str:
    return str(js.eval(f"(function catcher() {{ try {{ {call} }} catch (error) {{ return error.stack }} }})()"))


def names_in(stack: str) -> list[str]:
    return re.findall(r"^    at (\S+) \(", stack, re.M)


@pytest.mark.parametrize("failure", FAILURES)
def test_frames_of_a_trap(tiered: jsengine.Context, failure: str) -> None:
    tiered["run"] = instantiate(
        tiered,
        f"""$demo (memory 1) (table funcref (elem $inner)) (func $inner {FAILURES[failure]})
        (func $wide (param v128) (call_indirect (i32.const 0)))
        (func (export "run") (call $wide (v128.const i64x2 0 0)))""",
    ).run
    assert names_in(stack_of(tiered, "run()")) == ["demo.inner", "demo.wide", "demo", "catcher"]


def test_frames_alternate_with_those_of_scripts_and_other_modules(tiered: jsengine.Context) -> None:
    text = '(import "host" "next" (func $next)) (func ${} (export "run") (call $next))'
    tiered.eval("function thrower() { throw new Error() } function between() { second() }")
    first = instantiate(tiered, text.format("first"), next=tiered["thrower"]).run
    tiered["second"] = instantiate(tiered, text.format("second"), next=first).run
    tiered["third"] = instantiate(tiered, text.format("third"), next=tiered["between"]).run
    assert names_in(stack_of(tiered, "third()")) == ["thrower", "first", "second", "between", "third", "catcher"]
    tiered.eval("second = () => { const error = {}; Error.captureStackTrace(error, between); throw error }")
    assert names_in(stack_of(tiered, "third()")) == ["third", "catcher"]


def test_frames_of_an_overflow(tiered: jsengine.Context) -> None:
    tiered["run"] = instantiate(tiered, '(func $again (export "run") (call $again))').run
    assert names_in(stack_of(tiered, "run()")) == ["again"] * 10


@pytest.mark.parametrize("names", [b"", b"\x01\x7f", b"\x01\x04\x01\x00\x01\xff", b"\x00\x05\x09"])
def test_format_without_usable_names(js: jsengine.Context, names: bytes) -> None:
    code = assemble('(module (func (export "run") unreachable))')
    js["bytes"] = whole = code + b"\0" + binary.sized(binary.sized(b"name") + names)
    stack = stack_of(js, "new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.run()")
    assert stack.splitlines()[1] == f"    at wasm://wasm/{len(whole):08x}:wasm-function[0]:{len(code) - 2:#x}"


def test_call_sites(js: jsengine.Context) -> None:
    js["run"] = instantiate(js, '(func $fail (export "run") unreachable)').run
    js.eval("""Error.prepareStackTrace = (error, [site]) => [
        site.getFunctionName(), site.getFileName().slice(0, 12), site.getLineNumber(), site.isEval(), site.getThis(),
        site.getColumnNumber() - site.getPosition(), site.getTypeName(), site.getMethodName(), site.isConstructor(),
    ].join()""")
    assert stack_of(js, "run()") == "fail,wasm://wasm/,1,false,,1,,,false"


def test_python_traceback(js: jsengine.Context) -> None:
    with pytest.raises(jsengine.JSError) as caught:
        instantiate(js, '(func $fail unreachable) (func (export "run") (call $fail))').run()
    frames = traceback.extract_tb(caught.value.__traceback__)
    assert [frame.name for frame in frames if frame.filename == "<wasm>"] == ["wasm-function[1]", "fail"]


@pytest.mark.parametrize("tier", ["baseline", "quick"])
def test_offsets_are_those_of_the_instructions(tier: str) -> None:
    code = assemble("""(module (func $divide (param i32) nop (drop (i32.div_u (i32.const 1) (local.get 0))))
        (func (export "run") (call $divide (i32.const 1)) (call $divide (i32.const 0))
          (call $divide (i32.const 2))))""")
    mode = ALL_MODES[TIERS[tier]]
    with mode.active(), jsengine.Context(jit=mode.jit) as js:
        js["bytes"] = code
        stack = stack_of(js, "new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.run()")
    division, call = (int(offset, 16) for offset in re.findall(r"\]:(0x\w+)", stack))
    assert (code[division], code[call - 2 : call + 2]) == (0x6E, b"\x41\0\x10\0")
