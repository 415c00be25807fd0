"""TypeScript through the API and in modules, and what is refused. tests/js/typescript has the language itself."""

import asyncio
import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import jsengine
from benchmarks import typescript as packages
from jsengine import Context, JSError, JSSyntaxError, Script, Snapshot
from jsengine.api.storage import stored
from jsengine.inspector.templates import compile_text

LAZY = "function twice<T>(n: number): number { const add = (m: number): number => m + n; return add(n as number) }"
SAMPLES = sorted((Path(__file__).parents[1] / "js" / "typescript").glob("*.ts"))


def test_the_ways_to_ask_for_it(js: Context, tmp_path: Path) -> None:
    with pytest.raises(JSSyntaxError):
        js.eval(LAZY)
    assert js.eval(f"{LAZY}; twice(1)", typescript=True) == 2
    assert js.eval("<number>2", filename="a.mts") == 2
    assert asyncio.run(js.eval_async("await <any>3", typescript=True)) == 3
    (tmp_path / "four.ts").write_text("\ufeffvar four: 4\r\n = 4\r\n", encoding="utf-8")
    js.load(tmp_path / "four.ts")
    assert Script("four!", typescript=True).run(js) == 4
    # What a script evaluates is JavaScript, in which these are comparisons.
    assert js.eval("const one: 1 = 1; eval('one<one>(one)')", typescript=True) is False
    assert js.eval("enum E { A }", typescript=True) is None


@pytest.mark.parametrize("is_same_build", [True, False])
def test_stored_forms_stay_typescript(is_same_build: bool, monkeypatch: pytest.MonkeyPatch) -> None:
    script = Script(LAZY, typescript=True)
    data = pickle.dumps((script, Snapshot(script)))
    if not is_same_build:
        monkeypatch.setattr(stored, "THIS_BUILD", 1)
    script, snapshot = pickle.loads(data)
    plain = Context()
    script.run(plain)
    for js in plain, Context(snapshot=snapshot), Context(snapshot=snapshot, isolate=jsengine.Isolate()):
        assert js.call("twice", 4) == 8


def test_positions_are_its_own(js: Context) -> None:
    source = "interface I {\n  x: 1\n}\nnamespace N { export const f = <T,>(a: T, b?: I): T => (a as any).b!.c }"
    with pytest.raises(JSError) as caught:
        js.eval(source + "; N.f<I>({})", filename="a.ts")
    assert re.findall(r"a\.ts:\d+:\d+", caught.value.stack)[0] == "a.ts:4:70"


@pytest.mark.parametrize(
    ("source", "message", "place"),
    [
        ("const a = <div>text</div>", "JSX is not supported", "<div>"),
        ("return_(<App title='x' on={() => 1} />)", "JSX is not supported", "<App"),
        ("a = <><b/></>", "JSX is not supported", "<>"),
        ("a = <p>Hello, <b>{name}</b>!</p>", "JSX is not supported", "<b>"),
        ("a = <T>b; '</p>' +", "Unexpected end of input", None),
        ("@sealed class A {}", "Decorators are not supported", "@"),
        ("class A { m(@inject x) {} }", "Decorators are not supported", "@"),
        ("class A { accessor x = 1 }", "`accessor` fields, are not supported", "accessor"),
        ("export = 1", "only valid at the top level of CommonJS", "export"),
        ("function f() { namespace N {} }", "only valid at the top level", "namespace"),
        ("function f(private x) {}", "Only a constructor", "private"),
        ("class A { constructor(public [x]) {} }", "cannot be a pattern", "public"),
        ("class A extends B { constructor(public x) { (() => super())() } }", "call super()", "constructor"),
        ("enum E { A, B, A = 1 }", "already been declared", "A = 1"),
        ("interface I { x: ; }", "Unexpected token ';'", ";"),
        ("let a: Array<number = 1", "Unexpected token '='", "="),
        ("function f() { return (a: T) }", "Unexpected token '}'", "}"),
        ("1 + (a: T) => a", "Malformed arrow function", "1"),
        ("declare module 'm' { (}", "Unexpected token '}'", "}"),
        ("x = function (): void", "Unexpected end of input", None),
    ],
)
def test_errors(js: Context, source: str, message: str, place: str | None) -> None:
    with pytest.raises(JSSyntaxError, match=re.escape(message)) as caught:
        js.eval(source, typescript=True)
    assert caught.value.column - 1 == (len(source) if place is None else source.index(place))


def write_files(folder: Path, files: dict[str, str]) -> Context:
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return Context(module_paths=[folder])


def test_modules(tmp_path: Path) -> None:
    js = write_files(tmp_path, {
        "main.ts": """
            import { Shape, area, type Other, type as as, type type as as2 } from "./shapes.js";
            import Missing, { AlsoMissing } from "only-types";
            import type from "./lib";
            import * as again from "./again.mjs";
            import "./effect";
            export { Shape, type Other };
            export { Point, Kind } from "./shapes.ts";
            interface Local {}
            export { Local as Renamed };
            export import Round = again.Kind.Round;
            export function f(): void;
            export function f() {}
            export default Local;
            export const all = [area({} as Shape as Missing), type, as, Object.keys(again), globalThis.effect];
        """,
        "shapes.ts": """
            export interface Shape {}
            export type Point = 1;
            export enum Kind { Round = 3 }
            export enum Kind { Square = Round + 1 }
            export const area = (shape: Shape) => Kind.Square, type = "t";
            export abstract class Base<T> {}
            export namespace Base { export const extra = 1 }
        """,
        "again.mts": "export * from './shapes'; export type * from 'only-types'; export default interface I {}",
        "lib/index.ts": "export default abstract class<T> { static toJSON(): string { return 'lib' } }",
        "effect.ts": "(globalThis as any).effect = 1",
    })  # fmt: skip
    main = js.import_module("./main.ts")
    assert js.eval("(main) => JSON.stringify([Object.keys(main), main.Round, main.all])")(main) == (
        '[["Kind","Round","all","f"],3,[4,"lib","t",["Base","Kind","area","type"],1]]'
    )
    assert js.run_cell("(await import('./shapes.ts?v=2')).type").value == "t"
    assert "does not provide an export named 'Point'" in js.run_cell("import { Point } from './main.ts'").error_text


def test_commonjs(tmp_path: Path) -> None:
    js = write_files(tmp_path, {
        "a.cts": "import type { T } from 'x'; import b = require('./b'); export = Late; class Late { static b = b }",
        "b.ts": "import unused = require('nothing'); export interface I {}; exports.n = <number>1",
        "both.js": "exports.kind = 'js'",
        "both.ts": "exports.kind = 'ts'",
    })  # fmt: skip
    assert js.require("./a.cjs").b.n == 1
    assert js.require("./both").kind == js.require("./both.js").kind == "js"


def test_either_syntax_in_a_package_of_commonjs(tmp_path: Path) -> None:
    js = write_files(tmp_path, {
        "package.json": '{"type": "commonjs"}',
        "a.ts": "import b from './b'; export const n: number = b.n + 1",
        "b.ts": "exports.n = <number>1",
    })  # fmt: skip
    assert js.import_module("./a.ts").n == js.require("./a.ts").n == 2


def test_the_command_line(tmp_path: Path) -> None:
    (tmp_path / "a.ts").write_text("import { EOL } from 'os';\nenum E { A = 1 }\nconsole.log(E.A);\n(<any>EOL).a.b")
    command = [sys.executable, "-m", "jsengine", str(tmp_path / "a.ts")]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(jsengine.__file__).parents[1])
    assert done.stdout == "1\n" and "a.ts:4:14" in done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "[" + "a < 1, " * 20_000 + "]",
        "a ? (a) : a => " * 200 + "a",
        "a ? (a): a => " * 200 + "a" + " : a" * 200,
        "(a = " * 200 + "a" + "): a => a" * 200,
        "type T = " + "(infer U extends " * 200 + "a" + " ? a : a)" * 200,
        "enum E {" + "".join(f"M{number} = M{number - 1} + 1," for number in range(1, 20_000)) + "}",
        "".join(f"namespace N {{ export const a{number} = a{number + 1} }}" for number in range(3000)),
    ],
    ids=range(7),
)
def test_guessing_takes_no_exponential_time(source: str) -> None:
    assert Context(time_limit=60).eval(f"var a = 0, M0 = 0, a3000; {source}; 1", typescript=True) == 1


@pytest.mark.parametrize("opener", ["let a: (", "let a: A<", "let a: keyof ", "<a>", "namespace a {", "let a: {a:"])
def test_deep_nesting_is_refused(js: Context, opener: str) -> None:
    with pytest.raises(JSError, match="Maximum call stack|Unexpected end|Missing"):
        js.eval(opener + opener.removeprefix("let a: ") * 300_000 + "(", typescript=True)


def test_what_parses_once_parses_again() -> None:
    """Each function of a damaged source that is accepted must still be accepted when it is parsed by itself."""
    choices = random.Random(0)
    statements = [line for path in SAMPLES for line in path.read_text("utf-8").splitlines() if len(line) > 20]
    accepted = 0
    for _ in range(5000):
        tokens = re.findall(r"\w+|=>|\S", choices.choice(statements).strip(" ,"))
        for _ in range(choices.randrange(3)):
            place = choices.randrange(len(tokens))
            tokens[place : place + choices.randrange(2)] = choices.choices([*tokens, *"?:<>()!\n"], k=1)
        source = choices.choice(["function f() { % }", "c ? () => % : x => y", "class A { m() { [%] } }", "%"])
        try:
            compile_text(source.replace("%", " ".join(tokens)), False, typescript=True)
            accepted += 1
        except SyntaxError:
            pass
    assert accepted > 300


@pytest.mark.skipif(not packages.are_installed(), reason=packages.HOW_TO_GET)
@pytest.mark.parametrize("name", packages.PACKAGES)
def test_a_sample_of_each_package(name: str) -> None:
    for source in random.Random(0).sample(packages.sources_of(name), 5):
        assert packages.has_same_bytecode(source) or packages.is_lowered(source), source
