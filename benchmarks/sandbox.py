"""What a Sandbox costs, beside a Context in a multiprocessing worker: `python -m benchmarks.sandbox`.

Each figure is the median of wall-clock times, since the work is spread over processes.
"""

import asyncio
import multiprocessing
import statistics
import time
from collections.abc import Callable
from multiprocessing.connection import Connection

import jsengine

SOURCE = """function add(a, b) { return a + b }
function same(value) { return value }
function repeat(n) { let i = 0; while (i < n) i = increment(i) }
async function repeatAsync(n) { let i = 0; while (i < n) i = await incrementAsync(i) }"""
RECORDS = [{"id": index, "name": f"item {index}", "price": index / 4, "note": None} for index in range(10_000)]
BATCH = 200


def median_seconds(action: Callable[[], object], runs: int, pause: float = 0) -> float:
    times = []
    for _ in range(runs):
        time.sleep(pause) if pause else None
        started = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - started)
        del result
    return statistics.median(times)


def ready() -> jsengine.Sandbox:
    sandbox = jsengine.Sandbox()
    sandbox.eval("1 + 1")
    return sandbox


def serve(pipe: Connection) -> None:
    context = jsengine.Context()
    context.eval(SOURCE)
    while request := pipe.recv():
        pipe.send(context.call(*request))


async def increment_asynchronously(number: int) -> int:
    return number + 1


async def call_many(sandbox: jsengine.Sandbox) -> None:
    for _ in range(BATCH):
        await sandbox.call_async("add", 1, 2)


def main() -> None:
    figures = {"the first, with the import": median_seconds(ready, 1)}
    figures["ready, now and then"] = median_seconds(ready, 20, 0.05)
    figures["ready and closed, back to back"] = median_seconds(lambda: ready().close(), 50)
    with jsengine.Sandbox() as sandbox:
        sandbox.eval(SOURCE)
        sandbox["increment"], sandbox["incrementAsync"] = lambda number: number + 1, increment_asynchronously
        figures["call"] = median_seconds(lambda: sandbox.call("add", 1, 2), 5000)
        figures["call, after 2 ms of rest"] = median_seconds(lambda: sandbox.call("add", 1, 2), 200, 0.002)
        figures["call_async"] = median_seconds(lambda: asyncio.run(call_many(sandbox)), 9) / BATCH
        figures["run_cell"] = median_seconds(lambda: sandbox.run_cell("add(1, 2)"), 1000)
        figures["host function"] = median_seconds(lambda: sandbox.call("repeat", BATCH), 9) / BATCH
        figures["async host function"] = median_seconds(lambda: sandbox.call("repeatAsync", BATCH), 3) / BATCH
        figures["10,000 records in and out"] = median_seconds(lambda: sandbox.call("same", RECORDS), 9)
    ours, theirs = multiprocessing.Pipe()
    worker = multiprocessing.get_context("spawn").Process(target=serve, args=[theirs])
    worker.start()
    figures["multiprocessing: call"] = median_seconds(lambda: (ours.send(("add", 1, 2)), ours.recv()), 5000)
    figures["multiprocessing: records"] = median_seconds(lambda: (ours.send(("same", RECORDS)), ours.recv()), 9)
    ours.send(None)
    worker.join()
    for name, seconds in figures.items():
        print(f"{name:32}{seconds * 1e6:12,.1f} µs")


if __name__ == "__main__":
    main()
