"""What recording costs a warm library: `python -m benchmarks.recording [LIBRARY...]`.

Recorded and plain stretches of the same calls take turns in one context. A figure is the median ratio of the CPU times
of neighbouring stretches, without the work of ending the recording.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext

import jsengine
from benchmarks import workloads
from jsengine import inspector

WARM_UP_SECONDS = 1.0
STRETCH_SECONDS = 0.02
PAIRS = 41


def cpu_seconds(run: Callable[[int], object], calls: int) -> float:
    started = time.thread_time()
    for seed in range(calls):
        run(seed)
    return time.thread_time() - started


def overhead(library: str) -> float:
    with jsengine.Context() as js:
        for path in workloads.library_files(library):
            js.load(path)
        run, spent, calls = js["run"], 0.0, 0
        while spent < WARM_UP_SECONDS:
            spent, calls = spent + cpu_seconds(run, 1), calls + 1
        calls = max(round(calls * STRETCH_SECONDS / spent), 1)

        # In a fixed order, collections could fall in step with one kind of stretch.
        orders = random.Random(library)
        ratios = []
        for _ in range(PAIRS):
            seconds = {}
            for is_recorded in orders.sample([False, True], 2):
                with inspector.record(js) if is_recorded else nullcontext():
                    seconds[is_recorded] = cpu_seconds(run, calls)
            ratios.append(seconds[True] / seconds[False])
        return statistics.median(ratios)


if __name__ == "__main__":
    if not workloads.are_installed():
        sys.exit(workloads.HOW_TO_GET)
    found = []
    for name in sys.argv[1:] or workloads.LIBRARIES:
        found.append(overhead(name))
        print(f"{name:<16}{found[-1] - 1:+7.1%}", flush=True)
    print(f"{'geometric mean':<16}{statistics.geometric_mean(found) - 1:+7.1%}")
