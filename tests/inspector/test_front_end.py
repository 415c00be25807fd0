"""Tokens, ESTree and scopes."""

import gc
import json
from collections.abc import Iterator

import pytest

import jsengine
from benchmarks import workloads
from jsengine import inspector
from jsengine.api.files import read_source

MODERN_MODULE = r"""
import a, { b, "c d" as c } from "one" with { type: "json" };
import * as all from "two";
export { a as default, b };
export * as rest from "three";
class K extends (a ?? b) {
  static #count = 0; field; static { K.#count++; }
  constructor(x = 1, { y, ...z } = {}) { super(...z); new.target; }
  get [c]() { return super.c?.[0]?.(1) ?? #count in this; }
  async *"quoted"() { for await (const [p, , q = 2] of all) yield* p; }
}
outer: for (let i = 0; i < 1e3; i++) { if (i) continue outer; else break; }
[a.x, { y: b.y = 3 }] = await import(import.meta.url), tag`one${a}\u{`, async (m) => ({ m, set n(v) {} });
try { switch ("é🚀") { case /[/]/gu: default: } } catch { do; while (0) } finally { throw -(2 ** 3); }
"""
needs_workloads = pytest.mark.skipif(not workloads.are_installed(), reason=workloads.HOW_TO_GET)


@pytest.fixture
def no_cycle_collection() -> Iterator[None]:
    """Python's collector would take most of the time that it takes to build trees of a million nodes."""
    gc.disable()
    yield
    gc.enable()


def parse_with_acorn(js: jsengine.Context, source: str, source_type: str) -> object:
    js.load(workloads.PACKAGES / "acorn" / "dist" / "acorn.js")
    parse = js.eval(
        """(source, sourceType) => JSON.stringify(
            acorn.parse(source, { ecmaVersion: "latest", sourceType }),
            (key, value) => value instanceof RegExp ? null : value,
        )"""
    )
    return json.loads(parse(source, source_type))


@needs_workloads
@pytest.mark.usefixtures("no_cycle_collection")
@pytest.mark.parametrize("library", workloads.LIBRARIES)
def test_tree_of_a_library_is_acorns(js: jsengine.Context, library: str) -> None:
    _, *bundles, _ = workloads.library_files(library)
    for bundle in bundles:
        source = read_source(bundle)
        # Outside the assertion, since pytest would take minutes to show how such trees differ.
        are_equal = inspector.parse(source) == parse_with_acorn(js, source, "script")
        assert are_equal, bundle


@needs_workloads
def test_tree_of_modern_syntax_is_acorns(js: jsengine.Context) -> None:
    assert inspector.parse(MODERN_MODULE, module=True) == parse_with_acorn(js, MODERN_MODULE, "module")


def test_tree_may_be_deeper_than_pythons_stack() -> None:
    node = inspector.parse("a" + " + a" * 5000)["body"][0]["expression"]
    for _ in range(5000):
        node = node["left"]
    assert node == {"type": "Identifier", "start": 0, "end": 1, "name": "a"}


def test_token_types() -> None:
    types = [token["type"] for token in inspector.tokens("const a = 'hello world'")]
    assert types == ["Keyword", "Identifier", "Punctuator", "String"]


def test_tokens_that_depend_on_context_appear_once() -> None:
    values = [token["value"] for token in inspector.tokens("export default async (a = /=/) => `x${a / 2}y` // end")]
    assert values == "export default async ( a = /=/ ) => `x${ a / 2 }y`".split()


def test_scopes_say_where_variables_live() -> None:
    listing = inspector.scopes("function counter(step) {\n  let count = 0, unused;\n  return (by) => count += by;\n}")
    assert listing.splitlines() == [
        "script at 1:1",
        "  function counter: global",
        "  function counter at 1:1, on the heap",
        "    parameter step: register",
        "    let count: slot 0, captured, reassigned",
        "    let unused: register",
        "    function at 3:10",
        "      parameter by: register",
    ]
