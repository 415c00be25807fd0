"""How promptly limits stop scripts, how long the collector pauses, and whether memory stays flat.

`python -m benchmarks.containment [GROUP] [TEXT ...]` runs each item whose name contains one of the texts in a fresh
process. It needs Linux for its figures of resident memory.
"""

import argparse
import json
import re
import statistics
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import jsengine
from tests.containment.runaways import MEMORY_LIMIT, RUNAWAYS, limited_context
from tests.workers import run_in_workers

TIME_LIMIT = 0.5
ALLOWED_LATENESS = 0.05
PATIENCE_SECONDS = 60
EMBEDDING_RUNAWAYS = Path(__file__).parents[1] / "tests" / "api" / "runaway.json"


def resident_megabytes(field: str = "VmRSS") -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def stop_runaway(source: str) -> str:
    """Lateness is the processor time used after the limit, which other load on the machine does not inflate."""
    js = limited_context(TIME_LIMIT)
    js["identity"], js["apply"], js["fail"] = lambda value: value, lambda function: function(), lambda: 1 / 0
    clock = time.pthread_getcpuclockid(threading.get_ident())
    at_the_limit: list[float] = []
    watch = threading.Timer(TIME_LIMIT, lambda: at_the_limit.append(time.clock_gettime(clock)))
    before, started, started_running = resident_megabytes(), time.monotonic(), time.thread_time()
    watch.start()
    try:
        js.eval(source + "; 0")
        outcome = "returned"
    except jsengine.Error as error:
        outcome = getattr(error, "name", type(error).__name__)
    ended_running, elapsed = time.thread_time(), time.monotonic() - started
    watch.cancel()
    # The watch runs late if the script kept the GIL.
    lateness = max(ended_running - started_running - TIME_LIMIT, *(ended_running - mark for mark in at_the_limit), 0)
    growth = resident_megabytes("VmHWM") - before
    contained = lateness < ALLOWED_LATENESS and growth * 2**20 < 2 * MEMORY_LIMIT and js.eval("1 + 1") == 2
    verdict = "" if contained else "  NOT CONTAINED"
    return f"{outcome:17}{elapsed * 1e3:6.0f} ms,{lateness * 1e3:5.0f} ms late,{growth:5.0f} MiB{verdict}"


def runaways() -> dict[str, Callable[[], str]]:
    sources = {item["name"]: item["js"] for item in json.loads(EMBEDDING_RUNAWAYS.read_text("utf-8"))} | RUNAWAYS
    return {name: partial(stop_runaway, source) for name, source in sources.items()}


STEADY_ALLOCATION = """
const tree = (depth) => (depth ? { left: tree(depth - 1), right: tree(depth - 1), label: "n" + depth } : null);
const forest = [];
function plant(count) { while (count--) forest.push(tree(7)); }
let turn = 0;
function work() { forest[(turn++ * 7919) % forest.length] = tree(7); for (let i = 0; i < 4; i++) tree(7); }
"""


def collector_pauses(live_megabytes: int = 500, collections: int = 3) -> str:
    """Each call allocates some 50 KB, of which a fifth replaces old data. One that collects is taken as one pause."""
    js = jsengine.Context(jit=False)
    js.eval(STEADY_ALLOCATION)
    while js.heap_stats()["old_bytes"] < live_megabytes * 1e6:
        js.call("plant", 100)
    work, pauses, stats = js["work"], [], js.heap_stats()
    last_collection = stats["full_collections"] + collections
    while stats["full_collections"] < last_collection:
        started = time.thread_time()
        work()
        spent, paused_before = time.thread_time() - started, stats["total_pause"]
        stats = js.heap_stats()
        if stats["total_pause"] > paused_before:
            pauses.append(min(spent, stats["total_pause"] - paused_before) * 1e3)
    percentile = statistics.quantiles(pauses, n=100)[98]
    return f"99% under {percentile:.1f} ms, longest {max(pauses):.1f} ms, of {len(pauses):,} pauses"


def two_threads() -> str:
    def job(_: int) -> None:
        jsengine.Context(jit=False).eval(STEADY_ALLOCATION + "plant(100); for (let i = 0; i < 2e4; i++) work()")

    seconds = []
    for threads in (1, 2):
        started = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(job, range(2)))
        seconds.append(time.perf_counter() - started)
    return f"{seconds[0] / seconds[1]:.2f} times as fast as one after the other"


def resident_growth(action: Callable[[], object], count: int) -> str:
    readings = []
    for repeats in (count // 10, count):
        for _ in range(repeats):
            action()
        readings.append(resident_megabytes())
    return f"{readings[0]:.1f} MiB resident after warming up, {readings[1]:.1f} MiB after {count:,} more"


def many_contexts() -> str:
    return resident_growth(lambda: jsengine.Context().eval("JSON.stringify([...new Set('abc')])"), 10_000)


def many_calls() -> str:
    return resident_growth(jsengine.Context(jit=False).eval("() => ({ list: [1, 2, 3] })"), 1_000_000)


GROUPS: dict[str, Callable[[], dict[str, Callable[[], str]]]] = {
    "runaways": runaways,
    "pauses": lambda: {"500 MB live": collector_pauses},
    "threads": lambda: {"two isolates": two_threads},
    "memory": lambda: {"contexts": many_contexts, "calls": many_calls},
}


def measure(group: str, name: str) -> str:
    return GROUPS[group]()[name]()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.containment", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"groups ({', '.join(GROUPS)}; default: all) and texts")
    names = parser.parse_args().names
    texts = [name for name in names if name not in GROUPS] or [""]
    for group in [name for name in names if name in GROUPS] or GROUPS:
        print(group)
        for item in GROUPS[group]():
            if any(text in item for text in texts):
                [(_, result)] = run_in_workers(partial(measure, group), [item], 1, PATIENCE_SECONDS)
                print(f"  {item:30}{result}", flush=True)


if __name__ == "__main__":
    main()
