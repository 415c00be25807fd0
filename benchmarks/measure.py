"""One measurement, in a process of its own: `python -m benchmarks.measure GROUP ITEM ENGINE` prints the figure."""

import os
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks import families, kernels, tables, workloads
from benchmarks.boundary import CROSSINGS
from benchmarks.engines import ENGINES, Engine, Unsupported
from benchmarks.startup import FOOTPRINTS, third_call, time_until_ready

FIRST_EVAL = "import-and-eval"
JOB_CALLS = 20
FIRST_CALLS = 200
WARM_UP_SECONDS = 2
WARM_SECONDS = 1
PEAK_SECONDS, PEAK_WINDOW, PEAK_TOLERANCE = 6, 15, 1.25


def loaded(make: Callable[[], Engine], files: Sequence[Path]) -> Engine:
    engine = make()
    for path in files:
        engine.load(path)
    return engine


def library_load(name: str, make: Callable[[], Engine]) -> float:
    started = time.perf_counter()
    engine = loaded(make, workloads.library_files(name))
    elapsed = time.perf_counter() - started
    engine.close()
    return elapsed * 1e3


def library_job(name: str, make: Callable[[], Engine]) -> float:
    started = time.perf_counter()
    engine = loaded(make, workloads.library_files(name))
    run = engine.function("run")
    outputs = [run(seed) for seed in range(1, JOB_CALLS + 1)]
    elapsed = time.perf_counter() - started
    expected = workloads.EXPECTED[name]
    if [workloads.digest(output) for output in outputs[: len(expected)]] != expected:
        sys.exit("wrong output")
    return elapsed * 1e3


def first_calls(name: str, make: Callable[[], Engine]) -> float:
    run = loaded(make, workloads.library_files(name)).function("run")
    started = time.perf_counter()
    for seed in range(1, FIRST_CALLS + 1):
        run(seed)
    return (time.perf_counter() - started) * 1e3


def timed_calls(name: str, make: Callable[[], Engine], seconds: float) -> list[tuple[float, float]]:
    """When each call ended, and how long it took."""
    run = loaded(make, workloads.library_files(name)).function("run")
    calls, started, now = [], time.perf_counter(), 0.0
    while now < seconds:
        run(len(calls) + 1)
        before, now = now, time.perf_counter() - started
        calls.append((now, now - before))
    return calls


def last_median(calls: list[tuple[float, float]]) -> float:
    return statistics.median(duration for ended, duration in calls if ended > calls[-1][0] - WARM_SECONDS)


def warm_call(name: str, make: Callable[[], Engine]) -> float:
    return last_median(timed_calls(name, make, WARM_UP_SECONDS + WARM_SECONDS)) * 1e3


def time_to_peak(name: str, make: Callable[[], Engine]) -> float:
    calls = timed_calls(name, make, PEAK_SECONDS)
    near_peak = last_median(calls) * PEAK_TOLERANCE
    windows = (calls[start : start + PEAK_WINDOW] for start in range(len(calls)))
    return next(each[-1][0] for each in windows if statistics.median(d for _, d in each) <= near_peak) * 1e3


def octane_score(name: str, make: Callable[[], Engine]) -> float:
    engine = loaded(make, workloads.octane_files(name))
    return engine.evaluate("octaneScore()")


def crossing_cost(name: str, make: Callable[[], Engine]) -> float:
    if name == FIRST_EVAL:
        started = time.perf_counter()
        make().evaluate("1 + 1")
        return (time.perf_counter() - started) * 1e6
    action, crossings = CROSSINGS[name](make)
    timer = timeit.Timer(action)
    runs, _ = timer.autorange()
    return min(timer.repeat(3, runs)) / runs / crossings * 1e6


@dataclass(frozen=True)
class Group:
    title: str
    items: Sequence[str]
    measure: Callable[[str, Callable[[], Engine]], float]
    higher_is_better: bool = False
    needs_workloads: bool = True


GROUPS = {
    "load": Group("Import and load, ms", workloads.LIBRARIES, library_load),
    "job": Group(f"Import, load and {JOB_CALLS} calls, ms", workloads.LIBRARIES, library_job),
    "first": Group(f"The first {FIRST_CALLS} calls, ms", workloads.LIBRARIES, first_calls),
    "warm": Group("One warm call, ms", workloads.LIBRARIES, warm_call),
    "peak": Group("Time to peak speed, ms", workloads.LIBRARIES, time_to_peak),
    "octane": Group("Octane 2, score", list(workloads.OCTANE), octane_score, higher_is_better=True),
    "kernels": Group("Warm kernels, microseconds", list(kernels.KERNELS), kernels.warm_time, needs_workloads=False),
    "loops": Group("Typed-array loops, microseconds", list(kernels.LOOPS), kernels.warm_time, needs_workloads=False),
    "boundary": Group("Boundary, microseconds", [FIRST_EVAL, *CROSSINGS], crossing_cost, needs_workloads=False),
    "tables": Group("A table of 100,000 rows, ms", list(tables.TABLES), tables.table_time, needs_workloads=False),
    "ready": Group("Import and have ready, ms", workloads.LIBRARIES, partial(time_until_ready, imported=False)),
    "snapshot": Group("Have ready once imported, ms", workloads.LIBRARIES, partial(time_until_ready, imported=True)),
    "third": Group("Third call of a warm copy", workloads.LIBRARIES, third_call),
    "families": Group("Families, microseconds", list(families.ITEMS), families.family_time, needs_workloads=False),
    "memory": Group("Resident KiB", list(FOOTPRINTS), lambda name, make: FOOTPRINTS[name](make), needs_workloads=False),
}

if __name__ == "__main__":
    group, item, engine_name = sys.argv[1:]
    try:
        print(GROUPS[group].measure(item, ENGINES[engine_name]), flush=True)
    except Unsupported:
        print("nan", flush=True)
    # An open mini-racer context would keep the process waiting for its thread.
    os._exit(0)
