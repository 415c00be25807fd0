"""Copies of a snapshot go on where its instances stood, each by itself."""

import pickle

import pytest

import jsengine
from tests.modes import MODES
from tests.wasm.suite import assemble

TYPES = "(rec (type $box (sub (struct (field (mut i64))))) (type $step (func (result i32))))"
MODULE = f"""(module {TYPES}
    (import "host" "twice" (func $twice (param i32) (result i32)))
    (import "wasm:js-string" "length" (func $length (param externref) (result i32)))
    (memory (export "memory") 300) (memory $other (export "other") i64 1 2 shared) (data $later "\\07")
    (table 1 funcref) (elem (i32.const 0) $count) (tag $tag (export "tag"))
    (global $box (export "box") (ref $box) (struct.new $box (i64.const 10)))
    (func $count (type $step)
      (i32.store (i32.const 70000) (i32.add (i32.load (i32.const 70000)) (i32.const 1)))
      (struct.set $box 0 (global.get $box) (i64.add (struct.get $box 0 (global.get $box)) (i64.const 1)))
      (call $twice (i32.load (i32.const 70000))))
    (func (export "count") (result i32 i64)
      try (result i32) (call_indirect (type $step) (i32.const 0)) catch_all i32.const -1 end
      (struct.get $box 0 (global.get $box)))
    (func (export "fill") (memory.init $other $later (i64.const 5) (i32.const 0) (i32.const 1)))
    (func (export "length") (param externref) (result i32) (call $length (local.get 0)))
    (func $fail (export "fail") unreachable))"""
STRANGER = f'(module {TYPES} (func (export "fits") (param anyref) (result i32) (ref.test (ref $box) (local.get 0))))'
SCRIPT = """var module = new WebAssembly.Module(new Uint8Array({}), {{ builtins: ["js-string"] }});
    var make = () => new WebAssembly.Instance(module, {{ host: {{ twice: (n) => 2 * n }} }}).exports;
    var exports = make(), detached = exports.memory.buffer;
    exports.memory.grow(1);
    var words = new Int32Array(exports.memory.buffer, 70000), shared = new Uint8Array(exports.other.buffer);
    exports.other.grow(1n);
    exports.count();"""


@pytest.fixture(scope="module")
def snapshot() -> jsengine.Snapshot:
    return jsengine.Snapshot(SCRIPT.format(list(assemble(MODULE))))


@pytest.mark.parametrize("mode", ["default", "gc-stress", "eager-jit"])
def test_copies_go_on(snapshot: jsengine.Snapshot, mode: str) -> None:
    for _ in range(2):
        with MODES[mode].active(), jsengine.Context(snapshot=snapshot) as js:
            assert (
                js.eval("[exports.count(), words[0], make().count(), exports.length('abc')].join()") == "4,12,2,2,11,3"
            )
            assert js.eval("exports.fill(), [shared[5], shared.length, detached.byteLength].join()") == "7,65536,0"
            assert js.eval("exports.memory.grow(100), [words.length, exports.count()].join()") == "0,6,13"


def test_types_are_still_shared(snapshot: jsengine.Snapshot) -> None:
    with jsengine.Context(snapshot=snapshot) as js:
        js["bytes"] = assemble(STRANGER)
        assert js.eval("new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.fits(exports.box.value)") == 1


def test_traps_and_buffers_are_as_before(snapshot: jsengine.Snapshot) -> None:
    with jsengine.Context(snapshot=snapshot) as js:
        assert "at fail (wasm://" in js.eval("try { exports.fail() } catch (error) { error.stack }")
        with pytest.raises(jsengine.JSError, match="TypeError"):
            js.eval("exports.memory.buffer.transfer()")


def test_zeroes_are_left_out_but_count_against_the_limit(snapshot: jsengine.Snapshot) -> None:
    stored = pickle.dumps(snapshot)
    assert len(stored) < 2 << 20
    assert jsengine.Context(snapshot=pickle.loads(stored)).eval("words[0]") == 1
    with pytest.raises(jsengine.MemoryLimitError):
        jsengine.Context(snapshot=snapshot, memory_limit=16 << 20)


def test_a_snapshot_of_a_copy(snapshot: jsengine.Snapshot) -> None:
    later = jsengine.Snapshot("exports.count()", snapshot=snapshot)
    assert jsengine.Context(snapshot=later).eval("exports.count().join()") == "6,13"


def test_a_suspended_call_is_refused() -> None:
    code = list(assemble('(module (import "" "" (func)) (func (export "run") (call 0)))'))
    with pytest.raises(TypeError, match="a suspended call"):
        jsengine.Snapshot(f"""var never = new Promise(() => {{}}), wait = new WebAssembly.Suspending(() => never);
            const module = new WebAssembly.Module(new Uint8Array({code}));
            void WebAssembly.promising(new WebAssembly.Instance(module, {{ "": {{ "": wait }} }}).exports.run)()""")
