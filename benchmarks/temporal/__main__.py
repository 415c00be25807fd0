"""Prints the nanoseconds of each Temporal operation, beside those of `node`, which must be 26 or later."""

import statistics
import sys
from pathlib import Path

from benchmarks.__main__ import print_row
from benchmarks.engines import ENGINES
from benchmarks.families import Family

SIZE = 500

ours, theirs = (Family(Path(__file__).with_name("cases.js"), ENGINES[name]()) for name in ("jsengine", "node"))
ratios = []
print_row("ns for one", ["jsengine", "node", "times as fast"])
for case in ours.cases:
    if ours.result(case, SIZE) != theirs.result(case, SIZE):
        sys.exit(f"The engines disagree on {case}")
    rounds = [[family.best_time() * 1000 / SIZE for family in (ours, theirs)] for _ in range(3)]
    our_time, their_time = map(min, zip(*rounds, strict=True))
    ratios.append(their_time / our_time)
    print_row(f"  {case}", [f"{our_time:.0f}", f"{their_time:.0f}", f"{ratios[-1]:.1f}"])
print_row("  geometric mean", ["", "", f"{statistics.geometric_mean(ratios):.1f}"])
theirs.engine.close()
