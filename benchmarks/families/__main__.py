"""Prints the microseconds of each case, and how many times quicker than quickjs-ng that is."""

import argparse
import os
import sys

from benchmarks.__main__ import print_figures, print_row
from benchmarks.engines import ENGINES, installed_engines
from benchmarks.families import ITEMS, Family

parser = argparse.ArgumentParser(prog="python -m benchmarks.families", description=__doc__)
parser.add_argument("items", nargs="*", help=f"of {', '.join(ITEMS)}; default: all")
parser.add_argument("-e", "--engine", action="append", choices=ENGINES, help="default: all that are installed")
options = parser.parse_intermixed_args()
if unknown := set(options.items) - set(ITEMS):
    parser.error(f"no such family: {', '.join(sorted(unknown))}")

status = 0
for item in options.items or ITEMS:
    path, size = ITEMS[item]
    families = {engine: Family(path, ENGINES[engine]()) for engine in options.engine or installed_engines()}
    print_row(item, list(families))
    for case in next(iter(families.values())).cases:
        results = {engine: family.result(case, size) for engine, family in families.items()}
        if len(set(results.values())) > 1:
            print(f"The engines disagree on {case}: {results}", file=sys.stderr, flush=True)
            status = 1
        # The engines take turns, so that a busy moment of the machine does not fall on one alone.
        rounds = [{engine: family.microseconds(case, size) for engine, family in families.items()} for _ in range(3)]
        print_figures(f"  {case}", {engine: min(times[engine] for times in rounds) for engine in families}, False)
    for family in families.values():
        family.engine.close()
# mini-racer's thread would keep the process waiting.
os._exit(status)
