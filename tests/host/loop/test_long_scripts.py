"""Scripts that compute for an asyncio loop. None here could end unless the loop went on beside it."""

import asyncio
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import pytest

from jsengine import ClosedError, Context, JSError, JSSyntaxError, MemoryLimitError, Terminated

# (module (func (export "spin") (loop (br 0))))
ENDLESS_WASM = "0061736d0100000001040160000003020100070801047370696e00000a0901070003400c000b0b"
ENDLESS = {
    "loop": "for (;;);",
    "allocation": "for (;;) Array(100).fill({})",
    "regular expression": "/(a+)+b/.test('a'.repeat(80))",
    "builtin": "Array.prototype.indexOf.call({ length: 2 ** 53 }, 1)",
    "WebAssembly": f"(await WebAssembly.instantiate(Uint8Array.fromHex('{ENDLESS_WASM}'))).instance.exports.spin()",
    "jobs": "for (;;) await null",
    "timer": "await sleep(1); for (;;);",
    "host calls": "for (;;) started()",
}


async def start(js: Context, source: str) -> asyncio.Future[object]:
    """Returns once the script has been running for a few turns of the loop."""
    has_started = asyncio.Event()
    js["started"] = has_started.set
    call = asyncio.ensure_future(js.eval_async(f"started(); {source}"))
    await has_started.wait()
    for _ in range(10):
        await asyncio.sleep(0.001)
    assert not call.done()
    return call


@pytest.mark.parametrize("name", ENDLESS)
def test_the_loop_goes_on_and_cancelling_stops_the_script(js: Context, name: str) -> None:
    async def main() -> object:
        call = await start(js, ENDLESS[name])
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        return await js.eval_async("1 + 1")

    assert asyncio.run(main()) == 2


def test_in_every_tier(js_in_every_mode: Context) -> None:
    js = js_in_every_mode
    flag = bytearray(1)
    js["flag"] = memoryview(flag)

    async def main() -> object:
        call = await start(js, "const kept = [{ a: 'b' }]; while (!Atomics.load(flag, 0)) kept[1] = [kept]; kept[0].a")
        flag[0] = 1
        return await call

    assert asyncio.run(main()) == "b"


@pytest.mark.parametrize(("stop", "error"), [(Context.terminate, Terminated), (Context.close, ClosedError)])
def test_other_stops(js: Context, stop: Callable[[Context], None], error: type[Exception]) -> None:
    async def main() -> None:
        running = await start(js, "for (;;);")
        queued = asyncio.ensure_future(js.eval_async("1"))
        await asyncio.sleep(0)
        stop(js)
        for call in (running, queued):
            with pytest.raises(error):
                await call

    asyncio.run(main())


def test_calls_that_find_a_script_running_keep_their_order(js: Context) -> None:
    async def main() -> object:
        running = await start(js, "var order = []; for (;;);")
        queued = [asyncio.ensure_future(js.call_async("order.push", number)) for number in range(5)]
        await asyncio.sleep(0)
        queued[2].cancel()
        running.cancel()
        await asyncio.wait(queued)
        return js.call("order.slice")

    assert asyncio.run(main()) == [0, 1, 3, 4]


def test_host_functions_stay_on_the_loop(js: Context) -> None:
    home: list[object] = []

    @js.expose
    def where(callback: Callable[[], object]) -> bool:
        js.collect_garbage()
        return callback() == "spun" and [threading.get_ident(), asyncio.get_running_loop()] == home

    async def main() -> object:
        home.extend([threading.get_ident(), asyncio.get_running_loop()])
        return await js.call_async("eval", "[5, 0, 5].map(ms => [spin(ms), where(() => spin(2))])")

    assert asyncio.run(main()) == [["spun", True]] * 3


def test_a_synchronous_use_waits_for_the_script(js: Context) -> None:
    async def main() -> object:
        js["note"] = lambda: None
        call = asyncio.ensure_future(js.eval_async("spin(20); note(); spin(20); var last = 'set'"))
        await asyncio.sleep(0)
        return js["last"], await call

    assert asyncio.run(main()) == ("set", "spun")


def test_collections_in_a_script_that_follows_a_cancellation(js: Context) -> None:
    async def main() -> object:
        cancelled = asyncio.ensure_future(js.call_async("sleep", 1e8))
        await asyncio.sleep(0.002)
        work = "for (let i = 0; i < 2e4; i++) globalThis.kept = Array(100).fill(i); spin(5)"
        running = asyncio.ensure_future(js.eval_async(f"await new Promise(done => setTimeout(done)); {work}"))
        await asyncio.sleep(0)
        cancelled.cancel()
        # The timer is then due in the visit that drops the cancelled call's.
        time.sleep(0.003)
        return await running

    assert asyncio.run(main()) == "spun"


def test_failures_of_a_long_script() -> None:
    js = Context(memory_limit=32 << 20)
    warm_up = "for (const end = Date.now() + 10; Date.now() < end;);"
    with pytest.raises(JSError, match="call stack"):
        asyncio.run(js.eval_async(warm_up + "(function deeper() { [0].map(deeper) })()"))
    with pytest.raises(MemoryLimitError):
        asyncio.run(js.eval_async(warm_up + "for (const all = [];;) all.push(new ArrayBuffer(1 << 20))"))
    assert asyncio.run(js.eval_async("1 + 1")) == 2


def test_a_fork_or_an_exit_in_the_middle_of_a_script() -> None:
    program = """if True:
        import asyncio, os, jsengine
        js, loop = jsengine.Context(), asyncio.new_event_loop()
        call = loop.create_task(js.eval_async("for (;;) Array(100).fill({})"))
        loop.run_until_complete(asyncio.sleep(0.05))
        if hasattr(os, "fork") and os.fork() == 0:
            print(repr(js).count("closed"), flush=True)
            os._exit(0)
        os.wait() if hasattr(os, "fork") else print(1)"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "1\n")


def test_ending_the_loop_stops_the_script(js: Context) -> None:
    asyncio.run(start(js, "for (;;);"))
    assert js.eval("1 + 1") == 2


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("await sleep(1, 5) + 1", 6),
        ("if (await 1) 'then'; else 'else'", "then"),
        ("let sum = 0; for await (const n of [sleep(1, 1), 2]) sum += n; sum", 3),
        ("var await = 4; await", 4),
        ("function f() { var await = 2; return await } await f()", 2),
        ("try { await Promise.reject(7) } catch (n) { n }", 7),
        ("await 0; this === globalThis", True),
        ("await 0; sleep(1, 'promised')", "promised"),
        ("let log = ''; { await using a = { async [Symbol.asyncDispose]() { log += await 'd' } } } log", "d"),
    ],
)
def test_top_level_await(js: Context, source: str, result: object) -> None:
    assert asyncio.run(js.eval_async(source)) == result


def test_declarations_beside_await_last(js_in_every_mode: Context) -> None:
    js = js_in_every_mode
    asyncio.run(js.eval_async("const a = await 1; let b = 2; var c = await 3; function d() { return a } class E {}"))
    assert js.eval("[a, b, c, d(), E.name].join()") == "1,2,3,1,E"


def test_errors_beside_await(js: Context) -> None:
    with pytest.raises(JSError, match="late") as thrown:
        asyncio.run(js.eval_async("await sleep(1)\nthrow new Error('late')", filename="a.js"))
    assert "a.js:2" in thrown.value.stack
    with pytest.raises(JSSyntaxError) as refused:
        asyncio.run(js.eval_async("await sleep(1)\n)"))
    assert refused.value.line == 2
    with pytest.raises(JSSyntaxError):
        js.eval("await sleep(1)")


def test_import_module_async(tmp_path: Path) -> None:
    (tmp_path / "slow.mjs").write_text("while (!Atomics.load(flag, 0)); export const value = await later(0, 3)")
    (tmp_path / "bad.mjs").write_text("await 0; throw new RangeError('bad')")
    js, flag = Context(module_paths=[tmp_path], time_limit=60), bytearray(1)
    js["flag"], js["later"] = memoryview(flag), asyncio.sleep

    async def main() -> object:
        asyncio.get_running_loop().call_later(0.01, flag.__setitem__, 0, 1)
        with pytest.raises(JSError, match="bad"):
            await js.import_module_async(tmp_path / "bad.mjs")
        return (await js.import_module_async(tmp_path / "slow.mjs")).value

    assert asyncio.run(main()) == 3
