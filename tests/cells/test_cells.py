"""`run_cell` and `run_cell_async`."""

import asyncio
import gc
import pickle
import random
import weakref
from collections.abc import Callable
from pathlib import Path

import pytest

import jsengine
from jsengine import Cell, Context

Run = Callable[..., Cell]
MODULES = {"m": "export default 1; export let two = 2; console.log('loaded')", "types.ts": "export interface T {}"}
SLEEP = "const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));"


@pytest.fixture
def js() -> Context:
    return Context(module_loader=lambda name, referrer: MODULES.get(name))


@pytest.fixture(params=["synchronous", "asynchronous"])
def run(request: pytest.FixtureRequest, js: Context) -> Run:
    if request.param == "synchronous":
        return js.run_cell
    return lambda source, **options: asyncio.run(js.run_cell_async(source, **options))


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("", None),
        ("const a = 1", None),
        ("1; 2 // two", 2),
        ("[{ a: 1n }]", [{"a": 1}]),
        ("{a: 1, b: await 2}", {"a": 1, "b": 2}),
        ("{ let a = 1; a + 1 }", 2),
        ("if (await true) 'yes'; else 'no'", "yes"),
        ("(async () => 3)()", 3),
        ("new Promise((resolve) => setTimeout(resolve, 1, [4]))", [4]),
        ("for await (const x of [5]) return x; 6", 5),
        ("try { return 7 } finally { 8 }", 7),
        ("'use strict'; (function () { return this })()", None),
        ("export const a = 9; export function f() {} export { a as b }; export default a", 9),
        ("var log = []; using a = { [Symbol.dispose]() { log.push(1) } }; log", [1]),
    ],
)
def test_values(run: Run, source: str, value: object) -> None:
    cell = run(source)
    assert (cell.value, cell.output, cell.error, cell.error_text) == (value, "", None, "")


def test_a_value_that_cannot_be_copied_is_a_handle(run: Run) -> None:
    cell = run("const seen = new Map(); seen.set(1, 1).set(true, 2)")
    assert cell.error is None and cell.value.size == 2


DECLARATIONS = {
    "let x = N": "x",
    "const x = await N": "x",
    "var x = N": "x",
    "const { a: [x] } = { a: [N] }": "x",
    "function x() { return N }": "x()",
    "class x { static n = N }": "x.n",
    "enum x { n = N }": "x.n",
}


def test_any_declaration_replaces_any_other(js_in_every_mode: Context) -> None:
    js, choices = js_in_every_mode, random.Random(1)
    js.eval("const x = 0")
    js.run_cell("function read() { let last; for (let i = 0; i < 300; i++) last = x; return last }")
    for number in range(40):
        declaration, use = choices.choice([*DECLARATIONS.items()])
        assert js.run_cell(declaration.replace("N", str(number)), typescript=True).error is None
        assert js.run_cell(f"[{use}, read() === x]").value == [number, True]


def test_declarations_keep_their_rules(js: Context, run: Run) -> None:
    run("const a = 1; let b = 2; function f() {}")
    assert (js["a"], js.eval("++b"), js.eval("[globalThis.a, typeof globalThis.f].join()")) == (1, 3, ",function")
    assert "Assignment to constant variable" in run("a = 2").error_text
    assert run("let a = a + 1; a += 1").value == 3
    assert run("var a; a").value == 3
    assert "Cannot access 'c' before initialization" in run("c; let c").error_text
    for source in "let d; let d", "let undefined":
        assert "has already been declared" in run(source).error_text


def test_a_failure_destroys_nothing(js: Context, run: Run) -> None:
    run("const kept = 1, later = 2")
    assert run("const early = 3; const kept = await null.x, later = 0; let never = 4; class Never {}").error
    assert run("[kept, later, early, typeof never, typeof Never]").value == [1, 2, 3, "undefined", "undefined"]
    assert isinstance(run("const stopped = (() => { for (;;); })()", time_limit=0.02).error, jsengine.TimeLimitError)
    js["stopped"] = 5
    assert run("const never = stopped; never").value == 5


def test_a_cell_may_take_a_name_from_a_script_that_waits(js: Context) -> None:
    async def main() -> None:
        script = asyncio.create_task(js.eval_async("let x = await new Promise((resolve) => { go = resolve }); x"))
        while "go" not in js:
            await asyncio.sleep(0)
        assert (await js.run_cell_async("var x = 2; go(1)")).error is None
        assert await script == 2

    asyncio.run(main())


def test_imports(run: Run, tmp_path: Path) -> None:
    cell = run("console.log(one); import one, { two as b } from 'm'; import * as all from 'm'; [one, b, all.two]")
    assert (cell.value, cell.output) == ([1, 2, 2], "loaded\n1\n")
    assert run("import { two as one } from 'm'; import 'm'; one + b").value == 4
    assert run("import { three } from 'm'").error_text == (
        "SyntaxError: The requested module 'm' does not provide an export named 'three' (<cell 3>:1:10)\n"
        "    import { three } from 'm'\n"
        "             ^"
    )
    assert "Cannot find module 'n'" in run("import 'n'").error_text
    assert run("import { T } from 'types.ts'; const t: T = 1; t", typescript=True).value == 1
    (tmp_path / "a.json").write_text("[1]")
    (tmp_path / "b.cjs").write_text("module.exports = Object.create({ inherited: 2 })")
    source = f"""import a from '{tmp_path.as_posix()}/a.json' with {{ type: 'json' }};
        import {{ inherited }} from '{tmp_path.as_posix()}/b.cjs'; [a, inherited]"""
    assert Context(module_paths=[tmp_path]).run_cell(source).value == [[1], 2]


def test_output(run: Run, capsys: pytest.CaptureFixture[str]) -> None:
    cell = run("console.log('a', { b: 1 }); console.error('c'); process.stdout.write('d'); await 0; null.x")
    assert cell.output == "a { b: 1 }\nc\nd" and cell.error
    assert str(cell) == f"{cell.output}\n{cell.error}"
    assert str(run("console.log(1); [2]")) == "1\n[2]"
    assert run("void Promise.reject(new Error('lost'))").output.startswith("Uncaught (in promise) Error: lost")
    assert repr(run("console.log(1); process.exit(0)")) == "Cell(value=None, output='1\\n', error=None)"
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("piece", ["'x'.repeat(99)", "'€'.repeat(3e6)", "Buffer.alloc(5e5, 255)"])
def test_output_is_bounded(js: Context, piece: str) -> None:
    cell = js.run_cell(f"const a = {piece}; for (let n = 0; n < 2e6; n += a.length) process.stdout.write(a)")
    assert 1_000_000 < len(cell.output.encode()) <= 1 << 20 and "cut off" in cell.output[-60:]


def test_overlapping_cells_have_their_own_output() -> None:
    lines: list[str] = []
    js = Context(console=lambda level, text: lines.append(text))
    js.expose(asyncio.sleep)

    async def main() -> list[Cell]:
        loop = "for (let i = 0; i < 3; i++) { console.log(N); await sleep(0.001) }"
        cells = asyncio.gather(*(js.run_cell_async(loop.replace("N", str(number))) for number in range(5)))
        await js.eval_async("await sleep(0.001); console.log('other')")
        return await cells

    assert [cell.output for cell in asyncio.run(main())] == [f"{number}\n" * 3 for number in range(5)]
    assert lines == ["other"]


def test_cells_within_host_functions(js: Context) -> None:
    other = Context(console=lambda level, text: None)
    js["inner"] = lambda: js.run_cell("console.log('inner'); await 1").output + other.eval("console.log(1); 'x'")
    cell = js.run_cell("console.log('outer'); inner()")
    assert (cell.value, cell.output) == ("inner\nx", "outer\n")


def test_work_that_is_not_awaited(js: Context, run: Run, capsys: pytest.CaptureFixture[str]) -> None:
    js.expose(asyncio.sleep, "nap")
    cell = run("nap(0.002).then(() => setTimeout(console.log, 1, 'soon')); var late = setTimeout(() => {}, 1e6); 1")
    assert (cell.value, cell.output) == (1, "soon\n")
    assert "in a timer" in run("setTimeout(() => { throw new Error('in a timer') }); 1").error_text
    js.eval("clearTimeout(late)")
    assert run("new Promise((resolve) => { go = resolve }).then(() => console.log('later')); 2").value == 2
    assert run("go()").output == ""
    assert capsys.readouterr().out == "later\n"
    assert "never settle" in run("await new Promise(() => {})").error_text


def test_an_interval_does_not_hold_a_cell(run: Run, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("jsengine.host.loop.serving.LINGERING_SECONDS", 0.02)
    assert run("var timer = setInterval(() => {}, 1); 1").value == 1
    assert run("clearInterval(timer)").error is None


def test_error_text(run: Run) -> None:
    run("function total(order: Order): number {\n\treturn '🚀' && order.items.length;\n}", typescript=True)
    cell = run("await 0;\n[{}].map(total)")
    assert isinstance(cell.error, jsengine.JSError) and cell.error.name == "TypeError" and cell.value is None
    assert cell.error_text.splitlines() == [
        "TypeError: Cannot read properties of undefined (reading 'length') (<cell 1>:2:29)",
        "     return '🚀' && order.items.length;",
        "                               ^",
        "    at total (<cell 1>:2:29)",
        "    at <cell 2>:2:6",
    ]
    assert str(cell.error) == str(pickle.loads(pickle.dumps(cell.error))) == cell.error_text
    assert run("1;\r\n'🚀' + ;").error_text.splitlines() == [
        "SyntaxError: Unexpected token ';' (<cell 3>:2:8)",
        "    '🚀' + ;",
        "          ^",
    ]
    assert run("throw { code: 5 }").error_text.startswith("Uncaught { code: 5 }")
    _, line, caret = run(f"{'0, ' * 9999} missing {', 0' * 9999}").error_text.splitlines()
    assert len(line) < 130 and line[len(caret) - 1 :].startswith("missing")
    assert len(run("(function f() { f() })()").error_text.splitlines()) <= 6


def test_stops_are_errors_with_a_line(run: Run) -> None:
    cell = run("console.log('before')\nwhile (true) {}", time_limit=0.2)
    assert isinstance(cell.error, jsengine.TimeLimitError) and cell.output == "before\n"
    assert cell.error_text.startswith("TimeLimitError: The script ran past its time limit (<cell 1>:2:")
    assert "while (true) {}" in str(cell.error)
    assert isinstance(run(f"{SLEEP} await sleep(1e6)", time_limit=0.02).error, jsengine.TimeLimitError)
    small = Context(memory_limit=8 << 20)
    hoard = "{ const all = []; for (;;) all.push([all.length]) }"
    assert isinstance(small.run_cell(hoard).error, jsengine.MemoryLimitError) and small.run_cell("1").value == 1


def test_host_exceptions(js: Context, run: Run) -> None:
    secret, plain = OSError("/etc/secret"), ValueError("no such order")

    def fail() -> None:
        raise secret

    async def fail_later() -> None:
        raise plain

    js.expose(fail)
    js.expose(fail_later)
    cell = run("1 + fail()")
    assert cell.error is secret
    assert cell.error_text == "OSError: The host function failed (<cell 1>:1:5)\n    1 + fail()\n        ^"
    cell = run("await fail_later()")
    assert cell.error is plain
    assert cell.error_text == "ValueError: no such order (<cell 2>:1:7)\n    await fail_later()\n          ^"


def test_the_callers_mistakes_are_raised(js: Context, run: Run) -> None:
    def interrupt() -> None:
        raise KeyboardInterrupt

    with pytest.raises(TypeError, match="must be str"):
        run(b"1")
    with pytest.raises(ValueError, match="time_limit"):
        run("1", time_limit=-1)
    js.expose(interrupt)
    with pytest.raises(KeyboardInterrupt):
        js.run_cell("interrupt()")
    js.close()
    with pytest.raises(jsengine.ClosedError):
        run("1")


def test_cancelling_stops_the_script(js: Context) -> None:
    async def main() -> None:
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(js.run_cell_async("const a = 1; for (;;); const b = 2"), 0.02)
        assert (await js.run_cell_async("const b = 3; b")).value == 3

    asyncio.run(main())


def test_cells_leave_nothing_behind() -> None:
    js = Context(memory_limit=4 << 20)
    for number in range(3000):
        assert js.run_cell(f"const a = new Array(500).fill({number}); function f() {{}}; a[0]").value == number
    reference = weakref.ref(js)
    gc.disable()
    try:
        del js
        assert reference() is None
    finally:
        gc.enable()
