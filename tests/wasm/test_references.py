"""Structs, arrays and tail calls under the collector and the limits."""

import pytest

import jsengine
from tests.wasm.suite import assemble, instantiate

TYPES = f"""(type $node (struct (field (mut (ref null $node))) (field i64) (field (mut externref))))
    (type $large (struct {"(field (mut externref)) (field f64)" * 600}))
    (type $list (array (mut anyref))) (type $bytes (array (mut i8)))"""
HOARDS = {
    "structs": "(local.set 0 (struct.new $node (local.get 0) (i64.const 0) (ref.null extern)))",
    "arrays": "(local.set 1 (array.new $list (local.get 1) (i32.const 3000)))",
    "one array": "(drop (array.new_default $bytes (i32.const 0x20000000)))",
}


@pytest.mark.parametrize("hoard", HOARDS)
def test_memory_limit(tiered: jsengine.Context, hoard: str) -> None:
    text = f'{TYPES} (func (export "run") (local (ref null $node) anyref) (loop {HOARDS[hoard]} (br 0)))'
    with pytest.raises(jsengine.MemoryLimitError):
        instantiate(tiered, text).run()


def test_old_objects_keep_what_they_are_given(js_in_every_mode: jsengine.Context) -> None:
    js = js_in_every_mode
    text = f"""{TYPES} (global $list (ref $list) (array.new_default $list (i32.const 5000)))
        (global $large (ref $large) (struct.new_default $large))
        (func (export "put") (param i32 externref)
          (struct.set $large 1198 (global.get $large) (local.get 1))
          (array.set $list (global.get $list) (local.get 0)
            (struct.new $node (ref.null none) (i64.const 0x7f0000001000) (local.get 1))))
        (func (export "get") (param i32) (result externref)
          (struct.get $node 2 (ref.cast (ref $node) (array.get $list (global.get $list) (local.get 0)))))
        (func (export "last") (result externref) (struct.get $large 1198 (global.get $large)))"""
    js["exports"] = instantiate(js, text)
    js.collect_garbage()
    js.eval("for (let n = 0; n < 5000; n += 50) exports.put(n, { n, ballast: new Array(4000).fill(n) })")
    js.collect_garbage()
    assert js.eval("Array.from({ length: 100 }, (_, n) => exports.get(n * 50).n / 50).every((each, n) => each === n)")
    assert js.eval("exports.last().n") == 4950


def test_a_list_is_whole_after_many_collections(tiered: jsengine.Context) -> None:
    text = f"""{TYPES} (func (export "run") (param $left i64) (result i64)
        (local $head (ref null $node)) (local $sum i64)
        (loop
          (local.set $head (struct.new $node (local.get $head) (local.get $left) (ref.null extern)))
          (drop (array.new_default $bytes (i32.const 200)))
          (br_if 0 (i64.ne (local.tee $left (i64.sub (local.get $left) (i64.const 1))) (i64.const 0))))
        (block (loop
          (local.set $sum (i64.add (struct.get $node 1 (br_on_null 1 (local.get $head))) (local.get $sum)))
          (local.set $head (struct.get $node 0 (local.get $head))) (br 0)))
        (local.get $sum))"""
    assert instantiate(tiered, text).run(jsengine.BigInt(200_000)) == 100_000 * 200_001


def test_types_are_shared_while_in_use_and_then_freed() -> None:
    def module(fields: int) -> bytes:
        return assemble(f"""(module (type $t (struct {"(field i8)" * fields}))
            (func (export "make") (result anyref) (struct.new_default $t))
            (func (export "fits") (param anyref) (result i32) (ref.test (ref $t) (local.get 0))))""")

    with jsengine.Context(memory_limit=16 << 20) as js:
        js.eval("var load = (bytes) => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports")
        js["kept"] = js["load"](module(1)).make()
        assert all(js.call("WebAssembly.validate", module(fields)) for fields in range(9000, 9200))
        js.collect_garbage()
        assert [js["load"](module(fields)).fits(js["kept"]) for fields in (1, 2)] == [1, 0]


def test_scripts_and_python_see_opaque_objects(js: jsengine.Context) -> None:
    js["made"] = instantiate(js, f'{TYPES} (func (export "run") (result anyref) (struct.new_default $node))').run()
    assert js.eval("JSON.stringify([made, { ...made }, Object.keys(made), Object.isFrozen(made)])") == "[{},{},[],true]"
    assert repr(js["made"])


def test_tail_calls_between_narrow_and_wide_functions(js_in_every_mode: jsengine.Context) -> None:
    text = """(import "host" "end" (func $end (param i32 externref i32 i32 i32 i32 f64) (result externref f64)))
        (func $few (export "run") (param i32 externref) (result externref f64)
          (return_call $many (local.get 0) (v128.const f64x2 1 2.5) (local.get 1)))
        (func $many (param i32 v128 externref) (result externref f64)
          (if (local.get 0) (then (return_call $few (i32.sub (local.get 0) (i32.const 1)) (local.get 2))))
          (return_call $end (i32.const 0) (local.get 2) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)
            (f64x2.extract_lane 1 (local.get 1))))
        (func $narrow (export "count") (param i32) (result i32)
          (return_call $wide (v128.const i64x2 0 0) (local.get 0)))
        (func $wide (param v128 i32) (result i32)
          (if (local.get 1) (then (return_call $narrow (i32.sub (local.get 1) (i32.const 1))))) (i32.const 7))"""
    exports = instantiate(js_in_every_mode, text, end=lambda *given: [given[1], given[6]])
    assert (list(exports.run(100_000, "kept")), exports.count(100_000)) == (["kept", 2.5], 7)


def test_time_limit_ends_endless_tail_calls(tiered: jsengine.Context) -> None:
    tiered["run"] = instantiate(tiered, '(func $again (export "run") (return_call $again))').run
    with pytest.raises(jsengine.TimeLimitError):
        tiered.eval("run()", time_limit=0.1)
