"""Shared memories, and the atomic instructions that wait. Random modules compare the others with Node."""

import pytest

import jsengine
from tests.wasm.suite import assemble, instantiate

WAITING = """(func (export "wait") (param i32 i32 i64) (result i32)
      (memory.atomic.wait32 offset=8 (local.get 0) (local.get 1) (local.get 2)))
    (func (export "wait64") (param i64) (result i32) (memory.atomic.wait64 (i32.const 8) (local.get 0) (i64.const 0)))
    (func (export "notify") (param i32 i32) (result i32)
      atomic.fence (memory.atomic.notify (local.get 0) (local.get 1)))"""
SHARED = f'(memory (export "memory") 1 2 shared) {WAITING}'
NOT_EQUAL, TIMED_OUT = 1, 2


def test_waiting(tiered: jsengine.Context) -> None:
    exports = instantiate(tiered, SHARED)
    memoryview(exports.memory.buffer)[8:16] = bytes([5, 0, 0, 0, 1, 0, 0, 0])
    assert [exports.wait(0, expected, jsengine.BigInt(1000)) for expected in (4, 5)] == [NOT_EQUAL, TIMED_OUT]
    assert [exports.wait64(jsengine.BigInt(expected)) for expected in (5, 5 + 2**32)] == [NOT_EQUAL, TIMED_OUT]


def test_time_limit_ends_an_endless_wait(tiered: jsengine.Context) -> None:
    tiered["exports"] = instantiate(tiered, SHARED)
    with pytest.raises(jsengine.TimeLimitError):
        tiered.eval("exports.wait(0, 0, -1n)", time_limit=0.3)


def test_notify_wakes_scripts_that_wait_on_an_older_buffer(tiered: jsengine.Context) -> None:
    tiered["exports"] = exports = instantiate(tiered, SHARED)
    waits = tiered.eval("[1, 1, 2].map((index) => Atomics.waitAsync(new Int32Array(exports.memory.buffer), index, 0))")
    exports.memory.grow(1)
    assert [exports.notify(4, -1), exports.notify(4, -1)] == [2, 0]
    assert waits[0].value.result() == "ok"


def test_a_waiter_may_outlive_its_memory(js: jsengine.Context) -> None:
    memory = "new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true })"
    wait = js.eval(f"Atomics.waitAsync(new Int32Array({memory}.buffer), 0, 0, 50).value")
    js.collect_garbage()
    assert wait.result() == "timed-out"


@pytest.mark.parametrize(
    ("memory", "address", "message"),
    [("1 1", 0, "not shared"), ("1 1 shared", 2, "unaligned"), ("1 1 shared", 65528, "out of bounds")],
)
def test_traps(tiered: jsengine.Context, memory: str, address: int, message: str) -> None:
    exports = instantiate(tiered, f"(memory {memory}) {WAITING}")
    assert exports.notify(0, 1) == 0
    with pytest.raises(jsengine.JSError, match=f"RuntimeError.*{message}"):
        exports.wait(address, 0, jsengine.BigInt(0))


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_import_must_be_shared_as_declared(js: jsengine.Context, is_shared: bool) -> None:
    memory = js.globals.WebAssembly.Memory.new({"initial": 1, "maximum": 1, "shared": is_shared})
    right, wrong = ("shared", "") if is_shared else ("", "shared")
    instantiate(js, f'(import "host" "memory" (memory 1 1 {right}))', memory=memory)
    with pytest.raises(jsengine.JSError, match="LinkError"):
        instantiate(js, f'(import "host" "memory" (memory 1 1 {wrong}))', memory=memory)


@pytest.mark.parametrize(
    "text", ["(memory 1 shared)", "(memory 1) (func (drop (i32.atomic.load align=2 (i32.const 0))))"]
)
def test_invalid_modules(js: jsengine.Context, text: str) -> None:
    assert not js.call("WebAssembly.validate", assemble(f"(module {text})"))


def test_a_shared_memory_needs_a_maximum(js: jsengine.Context) -> None:
    with pytest.raises(jsengine.JSError, match="TypeError"):
        js.eval("new WebAssembly.Memory({ initial: 1, shared: true })")
