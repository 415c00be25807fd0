"""Threads that do at once what a GIL would keep apart. They tell most on a free-threaded Python."""

import asyncio
import gc
import random
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from jsengine import ClosedError, Context, Isolate, Terminated
from tests.api.test_threads import run_python
from tests.systems import IS_FREE_THREADED


@pytest.fixture(autouse=True)
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def together(*jobs):
    barrier = threading.Barrier(len(jobs))

    def run(job):
        barrier.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@pytest.mark.skipif(not IS_FREE_THREADED, reason="needs a free-threaded Python")
def test_the_gil_stays_off():
    program = """
import importlib, sys, jsengine
from jsengine._built import MODULES
for name in MODULES:
    importlib.import_module(name)
js = jsengine.Context(node=True)
print(js.eval("new URL('http://a/b').pathname + (1234).toLocaleString('de')"), sys._is_gil_enabled())"""
    assert run_python(program) == "/b1.234 False"


def test_short_calls_exclude_each_other(js):
    add = js.eval("var count = 0; (host) => { const before = count; host(); count = before + 1 }")
    together(*[lambda: [add(threading.get_ident) for _ in range(2000)]] * 4)
    assert js["count"] == 8000


def test_handles_are_dropped_while_others_are_made(js):
    make = js.eval("(n) => [{ n }, Promise.resolve(n), new Uint8Array([n & 255])]")
    spare = []

    def work():
        for n in range(1000):
            record, promise, data = make(n)
            spare.extend([record, promise, memoryview(data)])
            assert (record.n, promise.result(), bytes(data)) == (n, n, bytes([n & 255]))
            del spare[:3]

    together(work, work, work)
    assert spare == []


@pytest.mark.parametrize("shares_isolate", [False, True])
def test_closing_meets_calls_at_any_point(shares_isolate):
    generator = random.Random(1)
    isolate = Isolate() if shares_isolate else None
    for _ in range(100):
        js = Context(isolate=isolate)
        double = js.eval("(n) => ({ n: n * 2 })")
        calls_first = generator.randrange(40)

        def call(js=js, double=double):
            with pytest.raises(ClosedError):
                while True:
                    assert double(21).n == 42 and js.usage()["used_bytes"] > 0

        def close(js=js, double=double, calls_first=calls_first):
            for _ in range(calls_first):
                double(1)
            js.close()

        together(call, call, close)


def test_contexts_are_dropped_while_their_functions_run():
    isolate = Isolate()
    js = Context(isolate=isolate)
    js.eval("""var borrowed = () => 1;
        function use() { let sum = 0; for (let i = 0; i < 200; i++) sum += borrowed(); return sum }""")

    def lend():
        for _ in range(200):
            lender = Context(isolate=isolate)
            lender["one"] = lambda: 1
            js["borrowed"] = lender.eval("() => one()")

    _, sums = together(lend, lambda: {js.call("use") for _ in range(300)})
    assert sums == {200}


def test_terminating_stops_only_a_running_call(js):
    is_over = threading.Event()

    def call():
        results = set()
        for _ in range(3000):
            with suppress(Terminated):
                results.add(js.eval("{ let sum = 0; for (let i = 0; i < 100; i++) sum += i; sum }"))
        is_over.set()
        return results

    def terminate():
        while not is_over.wait(0.0001):
            js.terminate()

    assert together(call, terminate)[0] <= {4950}
    assert js.eval("for (var i = 0; i < 1e6; i++); i") == 1e6


def test_containers_change_while_they_are_copied(js):
    items, record = [], {"a": "x0", "b": "x0"}
    check = js.eval(r"(items, record) => [...items.flat(), record.a, record.b].every((text) => /^x\d+$/.test(text))")
    is_over = threading.Event()

    def change():
        n = 0
        while not is_over.is_set():
            n += 1
            items[:] = [[f"x{n + each}"] for each in range(n % 50)]
            record["a"], record["b"] = f"x{n}", f"x{n + 1}"

    def copy():
        try:
            return all(check(items, record) for _ in range(2000))
        finally:
            is_over.set()

    assert together(change, copy)[1]


def test_keys_of_separate_isolates_stay_apart():
    def work(prefix):
        js = Context()
        js.eval("var make = (prefix) => Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [prefix + i, i]))")
        expected = {f"{prefix}{n}": n for n in range(3000)}
        return all(js.call("make", prefix) == expected for _ in range(20))

    assert together(lambda: work("a"), lambda: work("b"), lambda: work("c")) == [True] * 3


def test_cycles_are_collected_while_other_threads_pass_them_around(js):
    class Node:
        pass

    js.expose(Node)
    tie = js.eval("(node) => ({ node, value: 7 })")
    passing, references = [], []

    def make():
        for n in range(600):
            node = Node()
            node.partner = tie(node)
            references.append(weakref.ref(node))
            passing.append(node)
            if n % 100 == 0:
                js.collect_garbage()
        passing.append(None)

    def use():
        while not passing or passing[0] is not None:
            if passing and passing[0] is not None:
                assert passing.pop(0).partner.value == 7

    together(make, use)
    gc.collect()
    js.collect_garbage()
    assert sum(reference() is not None for reference in references) < 10


def test_loops_on_several_threads_share_a_context(js):
    async def echo(value):
        await asyncio.sleep(0)
        return value

    js.expose(echo)
    js.eval("async function relay(n) { for (let i = 0; i < (n % 10 ? 10 : 2e6); i++); return await echo(n) + 1 }")

    async def calls():
        return await asyncio.gather(*(js.call_async("relay", n) for n in range(100)))

    assert together(*[lambda: asyncio.run(calls())] * 3) == [list(range(1, 101))] * 3
    assert (js._wait_count, js._queued_count, js._task_count) == (0, 0, 0)
