"""Small programs for each family of builtins and language features, each at a size and at ten times that size.

`python -m benchmarks families` has a row for each family, and `python -m benchmarks.families` one for each case.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.engines import Engine

HERE = Path(__file__).parent
FAMILIES = sorted(path for path in HERE.glob("*.js") if path.stem != "harness")
SIZES = {"": 200, "-x10": 2000}
ITEMS = {path.stem + suffix: (path, size) for path in FAMILIES for suffix, size in SIZES.items()}
# The best of many short batches is steady even on a busy machine.
BATCH_SECONDS = 0.002
BATCHES = 8


class Family:
    """One family's cases, loaded in one engine."""

    def __init__(self, path: Path, engine: Engine) -> None:
        self.engine = engine
        engine.load(HERE / "harness.js")
        engine.load(path)
        self.cases: list[str] = engine.evaluate("caseNames()").split("\n")
        self._repeat = engine.function("repeatCase")

    def result(self, case: str, size: int) -> str:
        self.engine.function("prepareCase")(case, size)
        self.time_batch(1)
        return self.engine.evaluate("caseResult()")

    def time_batch(self, count: int) -> float:
        started = time.perf_counter()
        self._repeat(count)
        self.engine.run_jobs()
        return time.perf_counter() - started

    def microseconds(self, case: str, size: int) -> float:
        self.result(case, size)
        return self.best_time()

    def best_time(self) -> float:
        """Of the case that was last run, in microseconds, less what it costs to enter the engine."""
        entry = min(self.time_batch(0) for _ in range(BATCHES))
        count = 1
        while min(self.time_batch(count), self.time_batch(count)) < BATCH_SECONDS:
            count *= 2
        return (min(self.time_batch(count) for _ in range(BATCHES)) - entry) / count * 1e6


def family_time(item: str, make: Callable[[], Engine]) -> float:
    """The geometric mean of its cases."""
    path, size = ITEMS[item]
    family = Family(path, make())
    return statistics.geometric_mean(family.microseconds(case, size) for case in family.cases)
