"""No script can hang or exhaust its host, and the context works afterwards."""

import contextlib
import json
import os
import signal
import threading
import time
from pathlib import Path

import pytest

from jsengine import Context, JSError, MemoryLimitError, Terminated, TimeLimitError
from tests.systems import posix_only

MEMORY_LIMIT = 64 << 20
RUNAWAYS = json.loads(Path(__file__).with_name("runaway.json").read_text(encoding="utf-8"))


def fail() -> None:
    raise ValueError("from the host")


async def later() -> None:
    pass


@pytest.mark.parametrize("runaway", RUNAWAYS, ids=lambda runaway: runaway["name"])
def test_runaway_script(runaway: dict[str, str]) -> None:
    with Context(time_limit=0.5, memory_limit=MEMORY_LIMIT, console=lambda level, text: None) as js:
        js["identity"], js["apply"], js["fail"], js["later"] = lambda x: x, lambda f: f(), fail, later
        with contextlib.suppress(TimeLimitError, MemoryLimitError, JSError, RecursionError):
            js.call("eval", runaway["js"])
        assert js.eval("1 + 1") == 2
        assert js.heap_stats()["used_bytes"] < 2 * MEMORY_LIMIT


@pytest.mark.parametrize(
    "body", ["for (;;);", "for (;;) new Promise(() => { for (;;); })", "for (;;) nap()", "apply(() => { for (;;); })"]
)
def test_a_time_limit_cannot_be_caught(body: str) -> None:
    js = Context(time_limit=0.05)
    js["nap"], js["apply"] = lambda: time.sleep(0.01), lambda f: f()
    with pytest.raises(TimeLimitError):
        js.eval(f"var seen = ''; try {{ {body} }} catch {{ seen += 'catch' }} finally {{ seen += 'finally' }}")
    assert js["seen"] == ""


def test_a_host_function_cannot_swallow_its_callers_time_limit() -> None:
    js = Context(time_limit=0.05)

    @js.expose
    def swallow() -> None:
        with contextlib.suppress(TimeLimitError):
            js.eval("for (;;);", time_limit=None)

    with pytest.raises(TimeLimitError):
        js.eval("swallow(); var reached = true")
    assert js["reached"] is None


def test_a_nested_call_may_have_a_shorter_limit(js: Context) -> None:
    @js.expose
    def attempt() -> str:
        with pytest.raises(TimeLimitError):
            js.eval("for (;;);", time_limit=0.01)
        return "gave up"

    assert js.eval("const outcome = attempt(); for (let i = 0; i < 1e5; i++); outcome") == "gave up"


def test_handles_are_under_the_limit() -> None:
    stubborn = Context(time_limit=0.05).eval("({ get x() { for (;;); }, *[Symbol.iterator]() { for (;;); } })")
    with pytest.raises(TimeLimitError):
        _ = stubborn.x
    with pytest.raises(TimeLimitError):
        next(iter(stubborn))


def test_a_stop_discards_only_that_calls_jobs_and_timers(js: Context) -> None:
    js.eval("var log = []; setTimeout(() => log.push('earlier'))")
    with pytest.raises(TimeLimitError):
        js.eval("setTimeout(() => log.push('timer')); queueMicrotask(() => log.push('job')); for (;;);", time_limit=0.2)
    js.run_until_idle()
    assert list(js["log"]) == ["earlier"]


@pytest.mark.parametrize("item", ["new Uint8Array(1 << 22)", "{ a: [] }"])
def test_the_host_can_recover_from_a_memory_limit(item: str) -> None:
    js = Context(memory_limit=16 << 20)
    with pytest.raises(MemoryLimitError):
        js.eval(f"var kept = []; for (;;) try {{ kept.push({item}) }} catch {{}}")
    js["kept"] = None
    assert js.eval("new Uint8Array(1 << 23).length") == 1 << 23


@pytest.mark.parametrize("body", ["for (;;);", "return new Promise(done => setTimeout(done, 1e8))"])
def test_terminate(js: Context, body: str) -> None:
    js["started"] = threading.Timer(0.05, js.terminate).start
    js.eval(f"function run() {{ started(); {body} }}")
    with pytest.raises(Terminated):
        js.call("run")
    js.terminate()
    js.run_until_idle()
    assert js.eval("for (let i = 0; i < 1e5; i++); 2") == 2


@posix_only
@pytest.mark.parametrize("body", ["for (;;) try { for (;;); } catch {}", "return new Promise(f => setTimeout(f, 1e8))"])
def test_control_c(js: Context, body: str) -> None:
    js["started"] = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start
    js.eval(f"function run() {{ started(); {body} }}")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            js.call("run")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert js.eval("1 + 1") == 2


def test_exiting_from_a_host_function_cannot_be_caught(js: Context) -> None:
    @js.expose
    def leave() -> None:
        raise SystemExit(3)

    with pytest.raises(SystemExit):
        js.eval("for (;;) try { leave() } catch {}")


@pytest.mark.parametrize("jit", [False, True])
@pytest.mark.parametrize("callee", ["() => big[0]", "Array.isArray.bind(null, big)"])
def test_a_call_site_does_not_keep_its_callee(callee: str, jit: bool) -> None:
    js = Context(memory_limit=16 << 20, jit=jit)
    js.eval(f"function make() {{ const big = new Uint8Array(10 << 20); return {callee} }}")
    js.eval("function call(callee) { callee(); return 1 }")
    assert [js.eval("call(make())") for _ in range(3)] == [1, 1, 1]
