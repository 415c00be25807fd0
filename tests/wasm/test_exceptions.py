"""What modules can and cannot catch."""

import pytest

import jsengine
from tests.wasm.suite import instantiate

CATCHERS = {
    "table": "(block (try_table (catch_all 0) {} (return (i32.const 0)))) (i32.const 1)",
    "legacy": "try (result i32) {} i32.const 0 catch_all i32.const 1 end",
}


@pytest.fixture(params=CATCHERS)
def catching(request: pytest.FixtureRequest) -> str:
    """`run` gives 1 if it catches what `$work` throws."""
    return f'(func (export "run") (result i32) {CATCHERS[request.param].format("(call $work)")})'


@pytest.mark.parametrize("thrown", ["null", "undefined", "1.5", "new Error()"])
def test_any_value_is_caught(tiered: jsengine.Context, catching: str, thrown: str) -> None:
    work = tiered.eval(f"() => {{ throw {thrown} }}")
    assert instantiate(tiered, f'(import "host" "work" (func $work)) {catching}', work=work).run() == 1


@pytest.mark.parametrize(("body", "name"), [("unreachable", "RuntimeError"), ("(call $work)", "RangeError")])
def test_traps_are_not_caught(tiered: jsengine.Context, catching: str, body: str, name: str) -> None:
    with pytest.raises(jsengine.JSError, match=name):
        instantiate(tiered, f"(func $work {body}) {catching}").run()


@pytest.mark.parametrize("is_script", [False, True])
def test_stops_are_not_caught(tiered: jsengine.Context, catching: str, is_script: bool) -> None:
    work = '(import "host" "work" (func $work))' if is_script else "(func $work (loop (br 0)))"
    tiered["run"] = instantiate(tiered, work + catching, work=tiered.eval("() => { for (;;); }")).run
    with pytest.raises(jsengine.TimeLimitError):
        tiered.eval("run()", time_limit=0.1)


def test_payload_of_every_type_survives_collections(js_in_every_mode: jsengine.Context) -> None:
    js = js_in_every_mode
    text = """(import "host" "collect" (func $collect)) (tag $tag (export "tag") (param i64 externref v128 f32 f64))
        (func $throw (export "throw") (param externref)
          (throw $tag (i64.const 4096) (local.get 0) (v128.const i64x2 8192 -1) (f32.const 0.5) (f64.const 0x1p-1070)))
        (func (export "run") (param externref) (result i64 externref i64 f64) (local $last f64)
          try (result i64 externref v128 f32 f64)
            try (call $throw (local.get 0)) catch_all (call $collect) rethrow 0 end unreachable
          catch $tag end
          (local.set $last) drop (i64x2.extract_lane 0) (local.get $last))"""
    js["exports"] = exports = instantiate(js, text, collect=js.collect_garbage)
    assert list(exports.run("kept")) == [4096, "kept", 8192, 2.0**-1070]
    script = "try { exports.throw('x') } catch (error) { [0, 1, 3].map((n) => error.getArg(exports.tag, n)).join() }"
    assert js.eval(script) == "4096,x,0.5"


def test_a_guarded_call_is_one_frame(tiered: jsengine.Context) -> None:
    text = '(func $inner unreachable) (func $outer (export "run") try (call $inner) catch_all end)'
    with pytest.raises(jsengine.JSError) as caught:
        instantiate(tiered, text).run()
    assert [line.split()[1] for line in str(caught.value.stack).splitlines()[1:]] == ["inner", "outer"]


def test_stack_of_an_exception(js: jsengine.Context) -> None:
    js.eval("function make(traceStack) { return new WebAssembly.Exception(tag, [], { traceStack }).stack }")
    js.eval("var tag = new WebAssembly.Tag({ parameters: [] })")
    assert "at make" in js.call("make", True)
    assert js.eval("make(false) === undefined")
