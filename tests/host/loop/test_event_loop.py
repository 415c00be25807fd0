"""Promises, timers and async host functions, from synchronous code and from asyncio."""

import asyncio
import random
import shutil
import subprocess
import threading
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

import pytest

from jsengine import ClosedError, Context, Error, JSError, TimeLimitError


def random_program(generator: random.Random, depth: int) -> str:
    """All timers have the same delay, so that their order does not depend on the machine's speed."""
    statements = []
    for _ in range(generator.randrange(1, 4)):
        statements.append(f"console.log({generator.randrange(10**6)});")
        if depth:
            body = random_program(generator, depth - 1)
            forms = [
                f"setTimeout(() => {{ {body} }});",
                f"clearTimeout(setTimeout(() => {{ {body} }}));",
                f"queueMicrotask(() => {{ {body} }});",
                f"Promise.resolve().then(() => Promise.resolve()).then(() => {{ {body} }});",
                f"Promise.reject().finally(() => {{}}).catch(() => {{ {body} }});",
                f"(async () => {{ await null; {body} await 0; console.log('a') }})();",
                f"(async () => {{ await new Promise(done => setTimeout(done)); {body} }})();",
                f"(async () => {{ for await (const x of [1, 2]) console.log(x); {body} }})();",
                f"Promise.race([{{ then: done => done() }}, new Promise(() => {{}})]).then(() => {{ {body} }});",
            ]
            statements.append(generator.choice(forms))
    return " ".join(statements)


@pytest.mark.skipif(not shutil.which("node"), reason="Node is the oracle")
@pytest.mark.parametrize("seed", range(20))
def test_order_is_nodes(js: Context, lines: list[str], seed: int) -> None:
    program = random_program(random.Random(seed), 4)
    js.eval(program)
    js.run_until_idle()
    assert lines == subprocess.run(["node"], input=program, capture_output=True, text=True, check=True).stdout.split()


def test_timers(js: Context, lines: list[str]) -> None:
    js.eval("""
        const start = performance.now();
        let turns = 0;
        const interval = setInterval(word => {
            console.log(word);
            if (++turns < 3) return;
            clearInterval(interval);
            setTimeout(() => console.log(performance.now() - start >= 20), 20);
        }, 1, "tick");
        clearTimeout(undefined);""")
    assert lines == []
    js.run_until_idle()
    assert lines == ["tick", "tick", "tick", "true"]
    with pytest.raises(JSError, match="function"):
        js.eval("setTimeout('code')")


def test_promise_results(js: Context) -> None:
    assert js.eval("sleep(1, [1])").result()[0] == 1
    with pytest.raises(JSError, match="late"):
        js.eval("sleep(1).then(() => { throw new Error('late') })").result()
    with pytest.raises(TimeoutError):
        js.eval("sleep(1e8)").result(timeout=0.01)


def test_a_promise_that_nothing_can_settle(js: Context) -> None:
    with pytest.raises(Error, match="never settle"):
        js.call("eval", "new Promise(() => {})")


def test_waiting_counts_against_the_time_limit() -> None:
    js = Context(time_limit=0.05)
    js.eval("setInterval(() => {}, 1)")
    with pytest.raises(TimeLimitError):
        js.run_until_idle()
    with pytest.raises(TimeLimitError):
        js.call("eval", "new Promise(done => setTimeout(done, 1e8))")
    js.run_until_idle()


def test_an_error_in_a_timer_reaches_its_own_caller(js: Context, lines: list[str]) -> None:
    js.eval("setTimeout(() => { throw new Error('other') })")
    assert js.call("sleep", 5, "mine") == "mine"
    assert lines[0].startswith("Uncaught Error: other\n")
    with pytest.raises(JSError, match="own"):
        js.call("eval", "setTimeout(() => { throw new Error('own') }); sleep(50)")
    js.eval("setTimeout(() => { throw new Error('any') })")
    with pytest.raises(JSError, match="any"):
        js.run_until_idle()


def test_unhandled_rejections_are_reported(js: Context, lines: list[str]) -> None:
    js.eval(
        "Promise.reject(new Error('one')); const late = Promise.reject(); queueMicrotask(() => late.catch(Boolean))"
    )
    js.eval("Promise.reject(new Error('two'))")
    with pytest.raises(JSError):
        js.eval("Promise.reject(new Error('taken'))").result()
    assert [line.splitlines()[0] for line in lines] == [f"Uncaught (in promise) Error: {n}" for n in ("one", "two")]


def test_a_host_function_can_wait(js: Context) -> None:
    js["nested"] = lambda: js.call("sleep", 1, 41) + 1
    assert js.call("eval", "Promise.resolve().then(nested)") == 42


def test_atomics_wait_async(js: Context) -> None:
    assert js.call("eval", "Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5).value") == "timed-out"


def expose_rendezvous(js: Context) -> set[int]:
    """Three calls of `meet` finish only if they run at the same time. Gives the threads they ran in."""
    arrived, threads = [], set()

    @js.expose
    async def meet(name: str) -> dict:
        arrived.append(name)
        threads.add(threading.get_ident())
        while len(arrived) % 3:
            await asyncio.sleep(0.001)
        return {"name": name}

    js.eval("const gather = async () => (await Promise.all(['a', 'b', 'c'].map(meet))).map(x => x.name).join('')")
    return threads


def test_async_host_functions_without_a_loop(js: Context) -> None:
    threads = expose_rendezvous(js)
    assert js.call("gather") == "abc" and threads == {threading.get_ident()}
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(js.call, "gather").result() == "abc"


def test_async_host_functions_in_asyncio(js: Context) -> None:
    expose_rendezvous(js)
    started_earlier = js.eval("gather()")

    async def main() -> list[object]:
        first = await started_earlier
        calls = [js.call_async("meet", "x"), js.eval_async("meet('y').then(x => x.name)"), js.eval("meet('z')")]
        return [first, *(await asyncio.gather(*calls))[:2], await js.eval_async("1")]

    assert asyncio.run(main()) == ["abc", {"name": "x"}, "y", 1]


def test_a_task_begun_without_a_loop_finishes_in_one(js: Context) -> None:
    js["nap"] = asyncio.sleep
    promise = js.eval("nap(0.2, 'rested')")
    js.call("sleep", 5)

    async def main() -> object:
        return await promise

    assert asyncio.run(main()) == "rested"


def test_threads_with_and_without_loops_share_a_context(js: Context) -> None:
    js["nap"] = asyncio.sleep
    js.eval("async function job(n) { await sleep(n % 3); return nap(0.002, await nap(0, n)) }")
    styles = [js.call, lambda name, n: js[name](n).result(), lambda name, n: asyncio.run(js.call_async(name, n))]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda n: styles[n % 3]("job", n), range(120))) == list(range(120))


def test_an_async_host_functions_exception(js: Context) -> None:
    original = LookupError("gone")

    @js.expose
    async def fail() -> None:
        raise original

    assert js.call("eval", "fail().catch(error => error.name)") == "LookupError"
    with pytest.raises(LookupError) as caught:
        js.call("fail")
    assert caught.value is original


def test_async_host_functions_call_back(js: Context) -> None:
    @js.expose
    async def relay(callback: object) -> object:
        return await js.call_async("sleep", 1, await callback(1))

    assert js.call("eval", "relay(n => sleep(1, n + 1))") == 2


def test_async_iterators(js: Context) -> None:
    @js.expose
    async def letters() -> AsyncIterator[str]:
        for letter in "abc":
            await asyncio.sleep(0)
            yield letter

    assert js.call("eval", "Array.fromAsync(letters())") == ["a", "b", "c"]


def test_waiting_does_not_block_asyncio(js: Context) -> None:
    async def main() -> object:
        waiting = asyncio.ensure_future(js.eval_async("var finish; sleep(1e8); new Promise(done => finish = done)"))
        await asyncio.sleep(0.01)
        js.eval("finish('from another call')")
        return await waiting

    assert asyncio.run(main()) == "from another call"


def test_a_synchronous_wait_inside_asyncio_points_to_call_async(js: Context) -> None:
    js["nap"] = asyncio.sleep

    async def main() -> None:
        assert js.call("sleep", 1, "timers work") == "timers work"
        with pytest.raises(Error, match="call_async"):
            js.call("nap", 0)

    asyncio.run(main())


@pytest.mark.parametrize("stopper", ["cancel", "time limit", "close"])
def test_stopping_a_call_cancels_its_host_tasks_and_timers(js: Context, stopper: str) -> None:
    started, cancelled = asyncio.Event(), asyncio.Event()

    @js.expose
    async def slow() -> None:
        started.set()
        try:
            await asyncio.sleep(1000)
        finally:
            cancelled.set()

    async def main() -> None:
        call = asyncio.ensure_future(js.eval_async("sleep(1e8); slow()", time_limit=0.5 if "time" in stopper else 60))
        await asyncio.wait_for(started.wait(), 60)
        {"cancel": call.cancel, "close": lambda: js.close(wait=False)}.get(stopper, list)()
        with pytest.raises({"cancel": asyncio.CancelledError, "close": ClosedError}.get(stopper, TimeLimitError)):
            await call
        await asyncio.wait_for(cancelled.wait(), 60)

    asyncio.run(main())
    if stopper != "close":
        js.run_until_idle()


def test_a_time_limit_cancels_host_tasks_without_a_loop() -> None:
    js, events = Context(time_limit=0.5), []

    @js.expose
    async def slow() -> None:
        try:
            await asyncio.sleep(1000)
        finally:
            events.append("cancelled")

    with pytest.raises(TimeLimitError):
        js.call("slow")
    assert events == ["cancelled"]
