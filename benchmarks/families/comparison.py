"""A table of cases that only jsengine and Node can run."""

import statistics
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.__main__ import print_row
from benchmarks.engines import ENGINES
from benchmarks.families import Family


def compare_with_node(path: Path, size: int, filters: Sequence[str] = ()) -> None:
    """Of the cases whose names contain any of the filters."""
    ours, theirs = (Family(path, ENGINES[name]()) for name in ("jsengine", "node"))
    ratios = []
    print_row("ns for one", ["jsengine", "node", "times as fast"])
    for case in ours.cases:
        if filters and not any(text in case for text in filters):
            continue
        if ours.result(case, size) != theirs.result(case, size):
            sys.exit(f"The engines disagree on {case}")
        rounds = [[family.best_time() * 1000 / size for family in (ours, theirs)] for _ in range(3)]
        # A round in which entering the engine was held up comes out too quick, or even negative.
        our_time, their_time = map(statistics.median, zip(*rounds, strict=True))
        ratios.append(their_time / our_time)
        print_row(f"  {case}", [f"{our_time:.0f}", f"{their_time:.0f}", f"{ratios[-1]:.1f}"])
    print_row("  geometric mean", ["", "", f"{statistics.geometric_mean(ratios):.1f}"])
    theirs.engine.close()
