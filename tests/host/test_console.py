"""The console prints what Node's prints."""

import io
import logging
import os
import shutil
import subprocess

import pytest

from jsengine import Context

ARGUMENTS = r"""
"text", 1, -0, 1n, null, undefined, true, Symbol("s")
[], {}, [[]], [1, "two", [3]], { a: 1, "b-c": "it's", [Symbol("s")]: 'say "it\'s"' }
{ a: { b: { c: { d: 1 }, list: [1] } } }, [[[[1]]]]
[, 1, , , 2, ,], Object.assign([1], { extra: 2 }), new Array(1e9)
Array.from({ length: 120 }, (_, i) => i * 3)
[..."abcdefghijklmnopqrstuvwxyz"], Array.from({ length: 9 }, (_, i) => "word".repeat(i % 3 + 1))
Array.from({ length: 8 }, (_, id) => ({ id })), [{ id: 1, name: "alpha ".repeat(12), tags: ["a", "b"] }]
new Map([[1, { a: 2 }]]), new Set("ab"), new Map(), new WeakMap(), new WeakSet()
(() => { const o = { list: [] }; o.self = o; o.list.push(o); return o })()
function named() {}, () => {}, async function* both() {}, class A {}, class B extends Array {}
Object.assign(function f() {}, { a: 1 }), { get a() {}, set b(x) {}, get c() {}, set c(x) {} }
new (class Point { x = 1 })(), Object.create(null), { [Symbol.toStringTag]: "T" }, [1].values(), Math
Object.setPrototypeOf(new (class Point { x = 1 })(), null), Object.setPrototypeOf({}, null)
new (class List extends Array {})(2), (function* () {})(), new Proxy({ a: 1 }, { ownKeys() { throw 1 } })
new Date(0), new Date(NaN), /a/gi, Object(1), Object("s"), Object(true)
Promise.resolve([4]), new Promise(() => {})
new Uint8Array(3), new Float64Array(0), new ArrayBuffer(2), new DataView(new ArrayBuffer(1))
["a\nb\t\x01", "\udc00"], { long: "x".repeat(70) + "\n" + "y".repeat(30) }
Object.assign(new TypeError("x"), { stack: "TypeError: x", code: 1 })
"%s|%d|%i|%f|%j|%O|%c|%%|%z", "a", "4.5", 4.5, "1.5x", { a: 1 }, { b: 2 }, "color: red", "rest"
"%s %s %s", [1, [2]], { toString() { return "mine" } }
"100%", "%"
{ [Symbol.for("nodejs.util.inspect.custom")]: () => "custom" }
""".strip().splitlines()


def printed(source: str) -> list[tuple[str, str]]:
    lines: list[tuple[str, str]] = []
    Context(console=lambda *line: lines.append(line)).eval(source)
    return lines


@pytest.mark.skipif(not shutil.which("node"), reason="Node is the oracle")
def test_formatting_is_nodes() -> None:
    # Earlier releases of Node differ in how they show these.
    recent = ("Symbol(", "ArrayBuffer", "Proxy", "Symbol.toStringTag")
    version = int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"], text=True))
    cases = [each for each in ARGUMENTS if version >= 26 or not any(word in each for word in recent)]
    program = "".join(f"console.log({each});" for each in cases)
    expected = subprocess.run(["node"], input=program, capture_output=True, text=True, check=True).stdout
    assert "\n".join(text for _, text in printed(program)).splitlines() == expected.splitlines()


def test_a_program_may_reuse_the_names_of_builtins() -> None:
    source = "class Map {}; var Object, Symbol; let Set = 1; console.log([new Map], new URL('a:b').href)"
    assert printed(source) == [("log", "[ Map {} ] a:b")]


def test_the_default_console_prints(capsys: pytest.CaptureFixture[str]) -> None:
    Context().eval("console.log('x', { a: [1] }); console.error('\\udc00')")
    assert capsys.readouterr() == ("x { a: [ 1 ] }\n", "\ufffd\n")


def test_a_stream_that_cannot_encode_the_text(monkeypatch: pytest.MonkeyPatch) -> None:
    written = io.BytesIO()
    monkeypatch.setattr("sys.stdout", stream := io.TextIOWrapper(written, "ascii", write_through=True))
    Context().eval("console.log('é')")
    assert written.getvalue() == f"\\xe9{os.linesep}".encode() and not stream.closed


def test_a_logger(caplog: pytest.LogCaptureFixture) -> None:
    caplog.set_level(logging.DEBUG)
    Context(console=logging.getLogger("script")).eval("console.debug('a'); console.log('%'); console.warn('c')")
    assert [(each.levelname, each.message) for each in caplog.records] == [
        ("DEBUG", "a"),
        ("INFO", "%"),
        ("WARNING", "c"),
    ]


def test_the_other_methods() -> None:
    lines = printed("""
        const { group, groupEnd, count, assert } = console;
        group("g"); count(); count(); console.info("a\\nb"); groupEnd();
        assert(true); assert(false, "%d", 1); console.dir({ a: {b: 1} }, { depth: 0 });
        console.table([{ a: 1 }]); console.time(); console.timeEnd(); console.trace("here")""")
    assert [text for _, text in lines[:6]] == [
        *("g", "  default: 1", "  default: 2", "  a\n  b", "Assertion failed: 1", "{ a: [Object] }")
    ]
    assert lines[6][1].splitlines()[1:4:2] == ["│ (index) │ a │", "│ 0       │ 1 │"]
    assert lines[7][1].startswith("default: ") and lines[8] == ("error", "Trace: here\n    at <script>:5:79")
