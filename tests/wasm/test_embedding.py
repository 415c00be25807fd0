"""WebAssembly as a Python program meets it: imports, views, limits and tiers."""

import gc
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

import pytest

import jsengine
from tests.modes import ALL_MODES
from tests.wasm.suite import assemble, instantiate

PAGE = 65536
ENDLESS = {
    "loop": "(loop (br 0))",
    "gotos": "(local i32) (loop (block (block (br_table 0 1 (local.get 0))) (local.set 0 (i32.const 1)) (br 1)) "
    "(local.set 0 (i32.const 0)) (br 0))",
    "recursion": "(call $split (i32.const 60))",
    "fills": "(loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 0x1000000)) (br 0))",
}
SPLIT = """(func $split (param i32) (if (local.get 0) (then
    (call $split (i32.sub (local.get 0) (i32.const 1))) (call $split (i32.sub (local.get 0) (i32.const 1))))))"""


def test_python_functions_are_imports(tiered: jsengine.Context) -> None:
    text = """(import "host" "split" (func $split (param i64 f64) (result i32 f32)))
        (func (export "run") (param i64) (result i32 f32) (call $split (local.get 0) (f64.const 1.5)))"""
    exports = instantiate(tiered, text, split=lambda whole, part: [whole >> 40, part * 3])
    assert list(exports.run(jsengine.BigInt(7 << 40))) == [7, 4.5]


def test_python_exception_passes_through(tiered: jsengine.Context) -> None:
    def fail() -> None:
        raise LookupError("from the import")

    exports = instantiate(tiered, '(import "host" "fail" (func $f)) (func (export "run") (call $f))', fail=fail)
    for _ in range(2):
        with pytest.raises(LookupError, match="from the import"):
            exports.run()


def test_inner_trap_leaves_the_outer_call_running(tiered: jsengine.Context) -> None:
    def recover() -> int:
        with pytest.raises(jsengine.JSError, match="divide by zero"):
            exports.divide(0)
        return 5

    text = """(import "host" "recover" (func $recover (result i32)))
        (func $divide (export "divide") (param i32) (result i32) (i32.div_u (i32.const 100) (local.get 0)))
        (func (export "run") (result i32) (call $divide (call $recover)))"""
    exports = instantiate(tiered, text, recover=recover)
    assert exports.run() == 20


def test_view_is_shared_and_survives_growth_and_the_instance(js: jsengine.Context) -> None:
    text = """(memory (export "memory") 1)
        (func (export "double") (i32.store8 (i32.const 1) (i32.mul (i32.load8_u (i32.const 0)) (i32.const 2))))"""
    exports = instantiate(js, text)
    buffer = exports.memory.buffer
    view = memoryview(buffer)
    exports.memory.grow(1000)
    view[0] = 21
    exports.double()
    assert (view[1], len(view), buffer.byteLength, exports.memory.buffer.byteLength) == (42, PAGE, 0, 1001 * PAGE)
    del exports
    gc.collect()
    js.collect_garbage()
    assert view[1] == 42


def test_buffer_cannot_be_transferred(js: jsengine.Context) -> None:
    with pytest.raises(jsengine.JSError, match="TypeError"):
        js.eval("new WebAssembly.Memory({ initial: 1 }).buffer.transfer()")


@pytest.mark.parametrize("work", ENDLESS)
def test_time_limit(tiered: jsengine.Context, work: str) -> None:
    tiered["exports"] = instantiate(tiered, f'(memory 256) {SPLIT} (func (export "run") {ENDLESS[work]})')
    with pytest.raises(jsengine.TimeLimitError):
        tiered.eval("try { exports.run() } catch {}", time_limit=0.3)
    assert tiered.eval("6 * 7") == 42


def stopped_by(js: jsengine.Context, stop: Callable[[], object]) -> None:
    text = '(import "host" "begun" (func $begun)) (func (export "run") (call $begun) (loop (br 0)))'
    instantiate(js, text, begun=threading.Timer(0.05, stop).start).run()


def test_terminate(tiered: jsengine.Context) -> None:
    with pytest.raises(jsengine.Terminated):
        stopped_by(tiered, tiered.terminate)


def test_keyboard_interrupt(tiered: jsengine.Context) -> None:
    if threading.current_thread() is not threading.main_thread():
        pytest.skip("only the main thread runs signal handlers")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            stopped_by(tiered, lambda: signal.raise_signal(signal.SIGINT))
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    "growth", ["(memory.grow (i32.const 16))", "(table.grow 0 (ref.null extern) (i32.const 100000))"]
)
def test_memory_limit(tiered: jsengine.Context, growth: str) -> None:
    exports = instantiate(tiered, f'(memory 1) (table 1 externref) (func (export "run") (loop (drop {growth}) (br 0)))')
    with pytest.raises(jsengine.MemoryLimitError):
        exports.run()


def test_dropped_instances_give_their_memory_back(tiered: jsengine.Context) -> None:
    # Stale words on the native stack may keep a few, so the limit has room for 24 of the 120.
    tiered["bytes"] = assemble('(module (memory 40) (func (export "size") (result i32) memory.size))')
    script = "Array.from({ length: 120 }, () => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.size())"
    assert list(tiered.eval(script)) == [40] * 120


@pytest.mark.parametrize("local_count", [0, 1400, 49000])
def test_stack_limit_on_a_small_thread(tiered: jsengine.Context, local_count: int) -> None:
    exports = instantiate(tiered, f'(func $run (export "run") (local {"v128 " * local_count}) (call $run))')
    names = []

    def overflow() -> None:
        try:
            exports.run()
        except jsengine.JSError as error:
            names.append(error.name)

    before = threading.stack_size(256 << 10)
    thread = threading.Thread(target=overflow)
    thread.start()
    threading.stack_size(before)
    thread.join()
    assert names == ["RangeError"]


def test_references_in_frames_and_tables_survive_collections(js_in_every_mode: jsengine.Context) -> None:
    js = js_in_every_mode
    text = """(import "host" "make" (func $make (param i32) (result externref)))
        (table $kept (export "kept") 0 externref)
        (func $run (export "run") (param $depth i32) (local $mine externref)
          (local.set $mine (call $make (local.get $depth)))
          (if (local.get $depth) (then (call $run (i32.sub (local.get $depth) (i32.const 1)))))
          (drop (table.grow $kept (local.get $mine) (i32.const 1))))"""
    exports = instantiate(js, text, make=js.eval("(depth) => ({ depth, ballast: new Array(5000).fill(depth) })"))
    exports.run(100)
    js.collect_garbage()
    assert [exports.kept.get(index).depth for index in range(101)] == list(range(101))


def test_running_loop_moves_to_optimized_code(monkeypatch: pytest.MonkeyPatch) -> None:
    from jsengine.wasm import optimizer

    loop_entries = []
    write = optimizer.Writer.write

    def marked(writer: optimizer.Writer) -> str:
        """The code that starts at the loop gives 2 where the module says 1."""
        loop_entries.append(writer.loop_entry)
        return write(writer).replace("i32 123001", "i32 123002") if writer.loop_entry else write(writer)

    monkeypatch.setattr(optimizer.Writer, "write", marked)
    text = """(func (export "run") (param $seed f64) (result i64 f64 i64)
        (local $turns i64) (local $lanes v128) (local $mark i32)
        (loop
          (local.set $turns (i64.add (local.get $turns) (i64.const 1)))
          (local.set $lanes (i64x2.add (local.get $lanes) (v128.const i64x2 0 3)))
          (local.set $mark (i32.const 123001))
          (br_if 0 (i32.and (local.get $mark) (i32.const 1))))
        (local.get $turns) (local.get $seed) (i64x2.extract_lane 1 (local.get $lanes)))"""
    with jsengine.Context(time_limit=60) as js:
        turns, seed, lane = instantiate(js, text).run(0.25)
    assert (seed, lane) == (0.25, 3 * turns)
    assert [bool(entry) for entry in loop_entries] == [False, True]


def test_running_loop_climbs_through_every_tier(monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture) -> None:
    from jsengine.wasm import optimizer

    write = optimizer.Writer.write
    monkeypatch.setenv("JSENGINE_JIT_LOG", "units")
    monkeypatch.setattr(
        optimizer.Writer, "write", lambda writer: write(writer).replace("123001", "0" if writer.loop_entry else "1")
    )
    text = """(type $Box (struct (field i32)))
        (func (export "run") (param $a f32) (param $b f64) (result i64 f32 f64 i32 i32)
        (local $turns i64) (local $thrice i32) (local $box (ref null $Box))
        (local.set $box (struct.new $Box (i32.const 7)))
        (loop
          (local.set $box (struct.new $Box (struct.get $Box 0 (local.get $box))))
          (loop
            (local.set $turns (i64.add (local.get $turns) (i64.const 1)))
            (local.set $thrice (i32.sub (local.get $thrice) (i32.const 3)))
            (br_if 0 (i32.and (local.get $thrice) (i32.const 15))))
          (br_if 0 (i32.const 123001)))
        (local.get $turns) (local.get $a) (local.get $b) (local.get $thrice) (struct.get $Box 0 (local.get $box)))"""
    with jsengine.Context(time_limit=60) as js:
        turns, *others, thrice, kept = instantiate(js, text).run(0.5, 0.25)
    assert (others, (thrice + 3 * turns) % 2**32, kept) == ([0.5, 0.25], 0, 7)
    assert re.search(r"@0: quick.*@[1-9]: quick", capfd.readouterr().err, re.S)


def test_a_function_too_large_for_llvm_gets_quick_code(
    monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture
) -> None:
    turn = "(if (i32.and (local.get 0) (i32.const 1)) (then (local.set 1 (i32.add (local.get 1) (local.get 0)))))"
    monkeypatch.setenv("JSENGINE_JIT_LOG", "units")
    with ALL_MODES["eager-quick"].active(), jsengine.Context() as js:
        run = instantiate(
            js, f'(func (export "run") (param i32) (result i32) (local i32) {turn * 25_000} local.get 1)'
        ).run
        assert run(3) == 75_000
    assert ": quick" in capfd.readouterr().err


def test_a_call_that_has_moved_is_one_frame(monkeypatch: pytest.MonkeyPatch) -> None:
    from jsengine.wasm import optimizer

    write = optimizer.Writer.write
    monkeypatch.setattr(
        optimizer.Writer, "write", lambda writer: write(writer).replace("123001", "0" if writer.loop_entry else "1")
    )
    text = '(func $spin (loop (br_if 0 (i32.const 123001))) unreachable) (func $run (export "run") (call $spin))'
    with jsengine.Context(time_limit=60) as js, pytest.raises(jsengine.JSError) as caught:
        instantiate(js, text).run()
    assert re.findall(r"at (\w+) \(wasm", str(caught.value.stack)) == ["spin", "run"]


def test_no_llvm_without_jit_and_no_signal_handlers() -> None:
    binary = assemble("""(module (memory 1) (func (export "run") (param i32)
        (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))) (drop (i32.load (i32.const -1)))))""")
    program = f"""import faulthandler, sys, jsengine
faulthandler.enable()
api = jsengine.Context(jit=False).globals.WebAssembly
try:
    api.Instance.new(api.Module.new({binary!r})).exports.run(100_000_000)
except jsengine.JSError as error:
    print(error.name, error.message, "llvmlite" in sys.modules)"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("RuntimeError memory access out of bounds False\n", "")
