"""Work belongs to the call that started it: its limits, its variables, its fate."""

import asyncio
import contextvars
import gc
import subprocess
import sys
import threading
import traceback
import weakref
from collections.abc import Awaitable, Callable

import pytest

from jsengine import ClosedError, Context, Isolate, JSError, Terminated, TimeLimitError

user: contextvars.ContextVar[str] = contextvars.ContextVar("user")


def outcomes(*calls: Awaitable[object]) -> list[object]:
    async def main() -> list[object]:
        return await asyncio.gather(*calls, return_exceptions=True)

    return [type(each) if isinstance(each, BaseException) else each for each in asyncio.run(main())]


async def until(condition: Callable[[], object]) -> None:
    async def watch() -> None:
        while not condition():
            await asyncio.sleep(0.001)

    await asyncio.wait_for(watch(), 60)


def expose_audit(js: Context) -> list[tuple[int, str | None]]:
    entries = []

    @js.expose
    async def audit(number: int) -> None:
        await asyncio.sleep(0.002)
        entries.append((number, user.get(None)))

    js.eval("function work() { (async () => { await audit(1); await audit(2) })(); return 'done' }")
    return entries


def test_a_timer_runs_under_its_own_calls_limit(js: Context) -> None:
    patient = js.eval_async("sleep(100, 'rested')", time_limit=None)
    hasty = js.eval_async("sleep(5).then(() => spin(1e9))", time_limit=0.1)
    assert outcomes(patient, hasty) == ["rested", TimeLimitError]


def test_a_timer_does_not_run_under_its_neighbours(js: Context) -> None:
    hasty = js.eval_async("sleep(1e8)", time_limit=0.03)
    patient = js.eval_async("sleep(5).then(() => spin(100))", time_limit=60)
    assert outcomes(hasty, patient) == [TimeLimitError, "spun"]


def test_cancelling_a_call_leaves_the_others(js: Context) -> None:
    async def main() -> object:
        first = asyncio.ensure_future(js.call_async("sleep", 1e8))
        js["cancelFirst"] = first.cancel
        await asyncio.sleep(0)
        result = await js.eval_async("sleep(1).then(() => { const b = sleep(5, 'b'); cancelFirst(); return b })")
        assert first.cancelled()
        return result

    assert asyncio.run(main()) == "b"


def test_a_stopped_calls_host_promise_is_rejected_for_those_who_share_it(js: Context) -> None:
    js["rest"] = asyncio.sleep
    js.eval("let shared; sleep(1e8); const get = () => (shared ??= rest(1000)).catch(error => error.message)")
    first, second = js.call_async("get", time_limit=0.5), js.call_async("get")
    message = "The call that started this host function was stopped"
    assert outcomes(first, second) == [TimeLimitError, message] and js.call("get") == message


def test_work_that_outlives_its_call_keeps_its_variables(js: Context) -> None:
    entries = expose_audit(js)

    async def request(name: str, source: str) -> None:
        user.set(name)
        await js.eval_async(source)

    async def main() -> None:
        await asyncio.create_task(request("first", "work()"))
        await asyncio.create_task(request("second", "sleep(3)"))
        await until(lambda: len(entries) == 2)

    asyncio.run(main())
    assert entries == [(1, "first"), (2, "first")]


def test_likewise_without_a_loop(js: Context) -> None:
    entries = expose_audit(js)
    variables = contextvars.copy_context()
    variables.run(user.set, "first")
    variables.run(js.call, "work")
    js.run_until_idle()
    assert entries == [(1, "first"), (2, "first")]


def test_a_reaction_belongs_to_the_call_that_added_it(js: Context) -> None:
    js["who"] = user.get
    js.eval("const { promise, resolve } = Promise.withResolvers(); sleep(1e8)")

    async def request(name: str, source: str) -> object:
        user.set(name)
        return await js.eval_async(source)

    waiting = request("a", "promise.then(() => who())")
    opening = request("b", "sleep(1).then(resolve).then(() => who())")
    assert outcomes(waiting, opening) == ["a", "b"]


def test_the_work_for_each_call_does_not_grow_with_their_number(js: Context) -> None:
    def steps_for_each(count: int) -> float:
        async def main() -> None:
            release = asyncio.Event()
            js["wait"] = release.wait
            calls = asyncio.gather(*(js.call_async("wait") for _ in range(count)))
            await asyncio.sleep(0)
            release.set()
            assert await calls == [True] * count

        steps = []
        sys.setprofile(lambda *event: steps.append(None))
        try:
            asyncio.run(main())
        finally:
            sys.setprofile(None)
        return len(steps) / count

    assert steps_for_each(800) < 2 * steps_for_each(50)


def test_call_takes_a_time_limit(js: Context) -> None:
    for function in ("sleep", "spin"):
        with pytest.raises(TimeLimitError):
            js.call(function, 1e9, time_limit=0.01)
        assert outcomes(js.call_async(function, 1e9, time_limit=0.01)) == [TimeLimitError]
    assert Context(time_limit=1e-6).call("eval", "new Promise(done => setTimeout(done, 5, 1))", time_limit=None) == 1
    with pytest.raises(ValueError, match="positive"):
        js.call("sleep", 1, time_limit=0)


def test_a_callback_has_the_limit_of_its_call() -> None:
    js = Context(time_limit=1e-6)
    js["invoke"] = lambda function: function()
    assert js.eval("invoke(() => { for (const end = Date.now() + 30; Date.now() < end;); })", time_limit=60) is None


def test_terminate_stops_every_waiting_call(js: Context) -> None:
    async def stop() -> None:
        await asyncio.to_thread(js.terminate)

    assert outcomes(js.call_async("sleep", 1e8), js.call_async("sleep", 1e8), stop()) == [Terminated, Terminated, None]
    assert js.call("sleep", 1, "again") == "again"


def test_an_unreferenced_timer_does_not_hold_the_command() -> None:
    command = [sys.executable, "-m", "jsengine", "-e", "AbortSignal.timeout(1e9); setTimeout(Date, 1e9).unref()"]
    subprocess.run(command, check=True, timeout=60)


def test_a_background_timer_does_not_keep_its_context() -> None:
    async def main() -> None:
        js = Context(time_limit=60)
        await js.eval_async("setInterval(() => {}, 1e6)")
        reference = weakref.ref(js)
        del js
        await asyncio.sleep(0.002)
        gc.collect()
        assert reference() is None

    asyncio.run(main())


# Closing


def test_closing_finishes_host_calls_but_not_timers(js: Context) -> None:
    entries = expose_audit(js)
    with js:
        js.call("eval", "sleep(1e8); work()")
    assert [number for number, _ in entries] == [1, 2]
    with pytest.raises(ClosedError):
        js.eval("1")


def test_async_with_finishes_host_calls(js: Context) -> None:
    entries = expose_audit(js)

    async def main() -> int:
        async with js:
            await js.eval_async("sleep(1e8); work()")
        return len(entries)

    assert asyncio.run(main()) == 2


def test_closing_inside_a_loop_finishes_them_in_the_background(js: Context) -> None:
    entries = expose_audit(js)

    async def main() -> None:
        with js:
            await js.call_async("work")
        with pytest.raises(ClosedError):
            js.eval("1")
        await until(lambda: len(entries) == 2)

    asyncio.run(main())


def test_closing_an_isolate_finishes_them() -> None:
    with Isolate() as isolate:
        js = Context(isolate=isolate)
        entries = expose_audit(js)
        js.call("work")
    assert len(entries) == 2


@pytest.mark.parametrize("way", ["without waiting", "exception", "time limit"])
def test_closing_cancels_host_calls(way: str, lines: list[str]) -> None:
    js, events = Context(console=lambda _, text: lines.append(text), time_limit=0.02), []

    @js.expose
    async def slow() -> None:
        try:
            events.append("started")
            await asyncio.sleep(1000)
        except asyncio.CancelledError:
            events.append("cancelled")
            raise

    async def main() -> None:
        await js.eval_async("void slow()", time_limit=None)
        await until(lambda: events)
        if way == "without waiting":
            js.close(wait=False)
        else:
            await js.__aexit__(KeyError if way == "exception" else None, None, None)
        await until(lambda: len(events) == 2)

    asyncio.run(main())
    assert events == ["started", "cancelled"] and len(lines) == (way == "time limit")


# Processor time


def test_the_cpu_limit_counts_only_computing() -> None:
    js = Context(cpu_limit=0.05, time_limit=60)
    js["block"] = threading.Event().wait
    assert js.call("eval", "block(0.06); new Promise(done => setTimeout(done, 60, 'rested'))") == "rested"
    with pytest.raises(TimeLimitError, match="CPU"):
        js.eval("for (;;);")
    in_pieces = "for (;;) { await new Promise(done => setTimeout(done)); for (let i = 0; i < 2e5; i++) String(i) }"
    with pytest.raises(TimeLimitError, match="CPU"):
        asyncio.run(js.eval_async(in_pieces))
    assert 0.1 <= js.usage()["cpu_seconds"] and js.eval("1 + 1") == 2


def test_usage_answers_while_a_script_runs(js: Context) -> None:
    before = js.usage()
    assert set(before) == {"cpu_seconds", "used_bytes", "peak_bytes"}
    js.eval("new ArrayBuffer(1 << 24).byteLength")
    js.collect_garbage()
    assert js.usage()["used_bytes"] < 1 << 24 < js.usage()["peak_bytes"]

    async def main() -> None:
        call = asyncio.ensure_future(js.call_async("spin", 1e9))
        await until(lambda: js.usage()["cpu_seconds"] > before["cpu_seconds"] + 0.05)
        call.cancel()

    asyncio.run(main())


# Tracebacks


def script_lines(error: BaseException) -> list[tuple[str, int | None]]:
    frames = traceback.extract_tb(error.__traceback__)
    return [(frame.name, frame.lineno) for frame in frames if frame.filename == "a.js"]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_stop_shows_the_scripts_line(js: Context, is_async: bool) -> None:
    js.eval("function outer() {\n  inner() }\nfunction inner() {\n  for (;;); }", filename="a.js")
    with pytest.raises(TimeLimitError) as caught:
        asyncio.run(js.call_async("outer", time_limit=0.3)) if is_async else js.call("outer", time_limit=0.3)
    assert script_lines(caught.value) == [("outer", 2), ("inner", 4)]


def test_an_async_host_functions_error_shows_the_scripts_line(js: Context) -> None:
    @js.expose
    async def fail() -> None:
        raise LookupError("gone")

    js.eval("async function look() {\n\n  await fail() }", filename="a.js")
    with pytest.raises(LookupError) as caught:
        js.call("look")
    assert script_lines(caught.value) == [("look", 3)]
    assert "a.js:3" in js.call("eval", "look().catch(error => error.stack)")
    with pytest.raises(JSError, match="own"):
        js.call("eval", "fail().catch(() => { throw new Error('own') })")
