"""Promise integration."""

import asyncio

import pytest

import jsengine
from tests.wasm.suite import instantiate

MODULE = """(import "host" "wait" (func $wait (param i32) (result i32)))
    (import "host" "plain" (func $plain (param i32) (result i32))) (type $box (struct (field i32)))
    (func $sum (export "sum") (param i32) (result i32) (local $kept (ref $box))
      (local.set $kept (struct.new $box (call $plain (local.get 0))))
      (if (i32.eqz (local.get 0)) (then (return (i32.const 0))))
      (i32.add (call $wait (local.get 0)) (call $sum (i32.sub (local.get 0) (i32.const 1))))
      (i32.add (struct.get $box 0 (local.get $kept))))
    (func (export "recover") (result i32) try (result i32) (call $wait (i32.const 1)) catch_all i32.const -1 end)
    (func $fail (export "fail") (drop (call $wait (i32.const 1))) unreachable)
    (func (export "spin") (drop (call $wait (i32.const 1))) (loop (br 0)))
    (func $deep (export "deep") (call $deep))"""


def load(js: jsengine.Context, wait: object = "async (n) => n * 100", plain: object = "(n) => n") -> None:
    """Defines `direct`, which has the exports, and `promised`."""
    wait, plain = (js.eval(each) if isinstance(each, str) else each for each in (wait, plain))
    js["direct"] = instantiate(js, MODULE, wait=js.globals.WebAssembly.Suspending.new(wait), plain=plain)
    js.eval("var promised = new Proxy({}, { get: (_, name) => WebAssembly.promising(direct[name]) })")


def test_calls_interleave(js_in_every_mode: jsengine.Context) -> None:
    js = js_in_every_mode
    load(js, "async (n) => { order.push(n); return { valueOf: () => n * 100 } }")
    assert (
        js.eval("var order = []; Promise.all([3, 2, 0].map((n) => promised.sum(n))).then(String)").result()
        == "606,303,0"
    )
    assert js.eval("order.join()") == "3,2,2,1,1"


def test_rejections_are_thrown_where_it_waits(tiered: jsengine.Context) -> None:
    load(tiered, "async () => { throw 'refused' }")
    assert tiered.eval("promised.recover()").result() == -1
    assert tiered.eval("promised.sum(1).catch(String)").result() == "refused"


def test_traps_reject(tiered: jsengine.Context) -> None:
    load(tiered)
    assert "at fail (wasm://" in tiered.eval("promised.fail().catch((error) => error.stack)").result()
    assert tiered.eval("promised.deep().catch((error) => error.name)").result() == "RangeError"


def test_no_script_may_lie_between(js: jsengine.Context) -> None:
    load(js, plain="(n) => n && direct.fail()")
    for call in ("(async () => direct.fail())()", "promised.sum(1)"):
        assert js.eval(f"{call}.catch((error) => error instanceof WebAssembly.SuspendError)").result()


def test_calls_nest(js: jsengine.Context) -> None:
    load(js, "(n) => promised.sum(n - 1)")
    assert js.eval("promised.sum(4)").result() == 26


def test_time_limit(tiered: jsengine.Context) -> None:
    load(tiered)
    with pytest.raises(jsengine.TimeLimitError):
        tiered.eval("promised.spin()", time_limit=0.1).result()
    assert tiered.eval("promised.sum(1)").result() == 101


def test_memory_limit() -> None:
    with jsengine.Context(memory_limit=16 << 20) as js:
        load(js, "() => new Promise(() => {})")
        with pytest.raises(jsengine.MemoryLimitError):
            js.eval("for (;;) promised.sum(1)")


def test_python_coroutines_are_awaited() -> None:
    async def wait(number: int) -> int:
        await asyncio.sleep(0)
        return number * 100

    async def main() -> list[int]:
        with jsengine.Context() as js:
            load(js, wait, lambda number: number)
            return await asyncio.gather(*(js.eval_async(f"promised.sum({n})") for n in (200, 2)))

    assert asyncio.run(main()) == [101 * 20100, 303]
