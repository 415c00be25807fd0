"""What it takes to have a context: the time until a library is ready in one, and memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

from benchmarks import workloads
from benchmarks.engines import Engine, JSEngine, Unsupported

SAVE = "import sys, jsengine; jsengine.Snapshot(*map(jsengine.Script.from_file, sys.argv[2:])).save(sys.argv[1])"
WARM_UP = "for (let seed = 1, end = Date.now() + 1000; Date.now() < end; seed++) run(seed)"
FURTHER_CONTEXTS = 200
STATM = Path("/proc/self/statm")


def time_until_ready(name: str, make: Callable[[], Engine], imported: bool) -> float:
    """jsengine opens a snapshot that another process saved. Its peers load the source."""
    files = workloads.library_files(name)
    has_snapshots = getattr(make, "func", make) is JSEngine
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "snapshot")
        if has_snapshots:
            subprocess.run([sys.executable, "-c", SAVE, path, *files], check=True)
        if imported:
            make().evaluate("1")
        if imported and has_snapshots:
            from jsengine import Snapshot  # noqa: F401
        started = time.perf_counter()
        engine = make(snapshot=path) if has_snapshots else make()
        for file in [] if has_snapshots else files:
            engine.load(file)
        elapsed = time.perf_counter() - started
    if workloads.digest(engine.function("run")(1)) != workloads.EXPECTED[name][0]:
        sys.exit("wrong output")
    return elapsed * 1e3


def third_call(name: str, make: Callable[[], Engine]) -> float:
    """Of a copy of a snapshot that another process warmed up, as times what the same call takes in its next second."""
    if getattr(make, "func", make) is not JSEngine:
        raise Unsupported
    with tempfile.TemporaryDirectory() as folder:
        path, warm_up = Path(folder, "snapshot"), Path(folder, "warm_up.js")
        warm_up.write_text(WARM_UP)
        subprocess.run([sys.executable, "-c", SAVE, path, *workloads.library_files(name), warm_up], check=True)
        run = make(snapshot=path).function("run")
    times, end = [], time.perf_counter() + 1
    while time.perf_counter() < end:
        run(1)
        run(2)
        times.append(timeit.timeit(lambda: run(3), number=1))
    return times[0] / statistics.median(times)


def resident_kilobytes() -> float:
    if not STATM.exists():
        raise Unsupported
    return int(STATM.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1024


def memory_of_contexts(make: Callable[[], Engine], count: int) -> float:
    before = resident_kilobytes()
    engines = [make() for _ in range(count)]
    for engine in engines:
        engine.evaluate("1 + 1")
    return (resident_kilobytes() - before) / count


def first_context(make: Callable[[], Engine]) -> float:
    return memory_of_contexts(make, 1)


def further_context(make: Callable[[], Engine]) -> float:
    first = make()
    first.evaluate("1 + 1")
    return memory_of_contexts(make, FURTHER_CONTEXTS)


FOOTPRINTS = {"import-and-context": first_context, "further-context": further_context}
