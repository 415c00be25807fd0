"""Threads, signals, forks and exit."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import jsengine
from jsengine import ClosedError, Context, Error, JSError, Terminated, TimeLimitError
from tests.systems import posix_only

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def run_python(program: str) -> str:
    root = Path(jsengine.__file__).parents[1]
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120, cwd=root)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


@contextmanager
def occupied(js: Context) -> Iterator[None]:
    """Has another thread loop inside the context."""
    inside = threading.Event()
    js["inside"] = inside.set
    with ThreadPoolExecutor(1) as pool:
        looping = pool.submit(js.eval, "inside(); for (;;);")
        inside.wait()
        try:
            yield
        finally:
            js.terminate()
        assert isinstance(looping.exception(), Terminated | ClosedError)


def test_threads_take_turns(js: Context) -> None:
    js.eval("""var count = 0;
        function add(item) { const before = count; for (let i = 0; i < 2e4; i++) [i]; count = before + 1; return item }
    """)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: js["add"]({"n": n}).n, range(200))) == list(range(200))
    assert js["count"] == 200


def test_threads_wait_for_promises_together(js: Context) -> None:
    js.eval("""var waiting = [];
        const meet = n => new Promise(done => {
            const guard = setTimeout(done, 1e8);
            if (waiting.push(() => { clearTimeout(guard); done(n) }) === 4) waiting.forEach(each => each());
        })""")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: js.call("meet", n), range(4))) == [0, 1, 2, 3]


def test_waiting_for_a_turn_counts_against_the_time_limit(js: Context) -> None:
    with occupied(js), pytest.raises(TimeLimitError):
        js.eval("1", time_limit=0.05)
    assert js.eval("1 + 1") == 2


def test_other_isolates_run_meanwhile_and_handles_can_be_dropped(js: Context) -> None:
    handles = list(js.eval("Array.from({ length: 1000 }, () => ({}))"))
    with occupied(js):
        handles.clear()
        assert Context().eval("1 + 1") == 2


def test_closing_stops_another_threads_script(js: Context) -> None:
    with occupied(js):
        js.close()
    with pytest.raises(ClosedError):
        js.eval("1")


@pytest.mark.parametrize("source", ["(function f() { f() })()", "({ get x() { return this.x } }).x", "apply(apply)"])
def test_recursion_on_a_small_stack(js: Context, source: str) -> None:
    js["apply"] = lambda function: js.eval("apply(0)")
    previous = threading.stack_size(256 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            error = pool.submit(js.eval, source).exception()
    finally:
        threading.stack_size(previous)
    assert isinstance(error, JSError) and error.name == "RangeError"


def test_first_contexts_in_eight_threads_at_once() -> None:
    program = """
import threading
barrier, results = threading.Barrier(8), []
def work():
    barrier.wait()
    import jsengine
    results.append(jsengine.Context().call("eval", "new Promise(done => setTimeout(done, 1, btoa('a')))"))
threads = [threading.Thread(target=work) for _ in range(8)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
print(*results)"""
    assert run_python(program) == " ".join(["YQ=="] * 8)


def test_exit_is_clean_with_work_under_way() -> None:
    program = """
import asyncio, threading, jsengine
busy, waiting, inside = jsengine.Context(), jsengine.Context(), threading.Event()
busy["inside"], waiting["sleep"] = inside.set, asyncio.sleep
threading.Thread(target=busy.eval, args=["inside(); for (;;) [{}];"], daemon=True).start()
waiting.call("eval", "sleep(1000); setInterval(() => {}, 1000); sleep(0)")
inside.wait()
print("done")"""
    assert run_python(program) == "done"


@posix_only
def test_a_signal_handler_cannot_enter_the_script_it_interrupted(js: Context) -> None:
    js["started"] = threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGUSR1)).start
    previous = signal.signal(signal.SIGUSR1, lambda *_: js.eval("1"))
    try:
        with pytest.raises(Error, match="signal handler"):
            js.eval("started(); for (;;);")
    finally:
        signal.signal(signal.SIGUSR1, previous)


def test_a_second_greenlet_cannot_enter_during_a_call(js: Context) -> None:
    greenlet = pytest.importorskip("greenlet")
    js["pause"] = greenlet.getcurrent().switch
    paused = greenlet.greenlet(lambda: js.eval("pause(); 'resumed'"))
    paused.switch()
    with pytest.raises(Error, match="greenlet"):
        js.eval("1")
    assert paused.switch() == "resumed" and js.eval("1 + 1") == 2


def holds_in_child(check: Callable[[], bool]) -> bool:
    child = os.fork()
    if child == 0:
        signal.alarm(60)
        try:
            os._exit(0 if check() else 1)
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


@posix_only
def test_a_context_works_after_a_fork(js: Context) -> None:
    async def double(number: int) -> int:
        return number * 2

    js.expose(double)
    js.eval("async function sum(n) { let s = 0; for (let i = 0; i < n; i++) s += [i][0] & 1; return double(s) }")
    assert js.call("sum", 1_000_000) == 1_000_000
    assert holds_in_child(lambda: js.call("sum", 3_000_000) == 3_000_000 and Context().eval("1 + 1") == 2)
    assert js.call("sum", 10) == 10


@posix_only
def test_an_isolate_that_another_thread_was_inside_is_closed_in_the_child(js: Context) -> None:
    def is_closed() -> bool:
        with pytest.raises(ClosedError):
            js.eval("1")
        js.close()
        return True

    with occupied(js):
        assert holds_in_child(is_closed)
