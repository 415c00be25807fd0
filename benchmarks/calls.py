"""Calls under asyncio and on threads, and timers beside Node's: `python -m benchmarks.calls [NAME ...]`."""

import argparse
import asyncio
import contextlib
import statistics
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsengine
from benchmarks import peers

COMPUTING = {
    "a loop": "for (let n = 0; ; n = (n * 31 + 1) | 0);",
    "allocation": "for (const kept = [];;) kept[Math.random() * 1e4 | 0] = { text: `${Math.random()}` }",
    "a regular expression": "/(a+)+b/.test('a'.repeat(80))",
    "host calls": "for (;;) nothing()",
}
TIMERS = {
    "set and fired": "let left = N; for (let i = 0; i < N; i++) setTimeout(() => --left || done(), i % 10)",
    "set and cleared": "Array.from({ length: N }, (_, i) => setTimeout(done, 1e3 + i % 10)).forEach(clearTimeout);"
    "done()",
    "immediates, in a chain": "let left = N; (function next() { --left ? setImmediate(next) : done() })()",
}


def stalls() -> Iterator[str]:
    async def measure(source: str) -> str:
        js = jsengine.Context()
        js["nothing"] = lambda: None
        call = asyncio.ensure_future(js.eval_async(source))
        gaps, end = [], time.perf_counter() + 1
        while (before := time.perf_counter()) < end:
            await asyncio.sleep(0.001)
            gaps.append(max(0, time.perf_counter() - before - 0.001))
        call.cancel()
        cancelled = time.perf_counter()
        await asyncio.wait([call])
        await js.eval_async("0")
        stopped = time.perf_counter() - cancelled
        typical = statistics.median(gaps)
        return f"longest stall {max(gaps) * 1e3:.1f} ms, median {typical * 1e3:.1f}; stopped in {stopped * 1e3:.1f} ms"

    asyncio.run(jsengine.Context().eval_async("await new Promise(done => setTimeout(done))"))
    for name, source in COMPUTING.items():
        yield f"{name}: {asyncio.run(measure(source))}"


def trivial(count: int = 100_000) -> Iterator[str]:
    async def best_of(call: Callable[..., Awaitable[object]], name: str) -> float:
        seconds = []
        for _ in range(5):
            started = time.thread_time()
            for _ in range(count):
                await call(name, 1)
            seconds.append(time.thread_time() - started)
        return min(seconds) / count

    js = jsengine.Context()
    js.eval("function plain(n) { return n + 1 } async function promising(n) { return await n + 1 }")
    for name in ("plain", "promising"):
        yield f"call_async of a {name} function: {asyncio.run(best_of(js.call_async, name)) * 1e6:.2f} µs"


def concurrent() -> Iterator[str]:
    async def measure(call: Callable[[], Awaitable[object]], count: int) -> float:
        started = time.process_time()
        await asyncio.gather(*(call() for _ in range(count)))
        return time.process_time() - started

    js = jsengine.Context(time_limit=600)
    js["rest"] = asyncio.sleep
    js.eval("const coroutine = async () => { await rest(0.01) }, timer = () => new Promise(f => setTimeout(f, 10))")
    calls = {
        "a coroutine": lambda: js.call_async("coroutine"),
        "a timer": lambda: js.call_async("timer"),
        "asyncio.sleep, with no engine": lambda: asyncio.sleep(0.01),
    }
    for count in (10_000, 100_000):
        for name, call in calls.items():
            yield f"{count:,} calls that await {name}: {asyncio.run(measure(call, count)):.2f} s of CPU"


def timers(count: int = 300_000) -> Iterator[str]:
    def here(function: str, node: bool) -> float:
        js = jsengine.Context(node=node)
        js.call("eval", "new Promise(done => setTimeout(done))")
        js.eval(f"const run = {function}")
        started = time.process_time()
        js.call("run")
        return time.process_time() - started

    def in_node(function: str) -> float:
        report = "const { user, system } = process.cpuUsage(before); console.log((user + system) / 1e6)"
        source = f"const before = process.cpuUsage(); ({function})().then(() => {{ {report} }})"
        return float(subprocess.check_output([peers.program("node"), "-e", source]))

    for name, body in TIMERS.items():
        function = f"() => new Promise(done => {{ const N = {count}; {body} }})"
        figures = {"with Node's timer objects": min(here(function, True) for _ in range(3))}
        with contextlib.suppress(jsengine.JSError):
            figures["with numbers"] = min(here(function, False) for _ in range(3))
        figures["in Node"] = min(in_node(function) for _ in range(3))
        yield f"{count:,} {name}, in ms of CPU: " + ", ".join(f"{s * 1e3:.0f} {how}" for how, s in figures.items())


def threads(call_seconds: float = 1e-4, count: int = 5000) -> Iterator[str]:
    def seconds_for(functions: list[jsengine.JSFunction], rounds: int, workers: int, count: int) -> float:
        started = time.perf_counter()
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(lambda function: [function(rounds) for _ in range(count)], functions))
        return time.perf_counter() - started

    source = "rounds => { let n = 0; while (rounds--) n = (n * 31 + 1) | 0; return n }"
    functions = [jsengine.Context(jit=False).eval(source) for _ in range(2)]
    rounds = int(1e6 * call_seconds / seconds_for(functions[:1], 100_000, 1, 10))
    one, two = (min(seconds_for(functions, rounds, workers, count) for _ in range(3)) for workers in (1, 2))
    yield f"calls of {one / count / 2 * 1e3:.2f} ms: two threads are {one / two:.2f} times as fast as one"


MEASURES = {each.__name__: each for each in (stalls, trivial, concurrent, timers, threads)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calls", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(MEASURES))
    parser.add_argument("--node", type=Path, default=peers.PROGRAMS["node"], help="default: %(default)s")
    options = parser.parse_args()
    peers.PROGRAMS["node"] = options.node
    for name in options.names or MEASURES:
        print(name)
        for line in MEASURES[name]():
            print(f"  {line}", flush=True)
