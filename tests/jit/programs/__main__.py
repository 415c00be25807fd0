"""Compares the interpreter with the engine's other modes and with Node, on one generated program after another."""

import argparse
import itertools
import sys

from tests.containment.searches import report
from tests.jit.programs.comparison import STYLES, available_rivals, cases, program_of
from tests.jit.programs.reduction import reduce


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.jit.programs", description=__doc__)
    parser.add_argument("--minutes", type=float, default=0, help="how long to go on (default: one seed)")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--style", choices=STYLES, help="of program (default: each in turn)")
    parser.add_argument("--against", action="append", choices=available_rivals(), help="(default: all)")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="worker processes (default: 1)")
    parser.add_argument("--here", action="store_true", help="run in this process, for a debugger")
    parser.add_argument("--show", action="store_true", help="only print the seed's program")
    parser.add_argument("--reduce", action="store_true", help="print as little of it as still differs `--against` one")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    if options.show or options.reduce:
        program = program_of(options.seed, options.style)
        print(reduce((options.against or ["eager-jit"])[0], program) if options.reduce else program)
        return 0
    seeds = itertools.count(options.seed) if options.minutes else [options.seed]
    comparisons = cases(seeds, options.style, options.against)
    return 1 if report("programs", comparisons, options.minutes, 0 if options.here else options.jobs) else 0


if __name__ == "__main__":
    sys.exit(main())
