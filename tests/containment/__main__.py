"""Searches for crashes, hangs and leaks, with one seed after another until the time is up."""

import argparse
import itertools
import sys

from tests.containment.searches import SEARCHES, choose_cases, report


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.containment", description=__doc__)
    parser.add_argument("searches", nargs="*", default=list(SEARCHES), help=f"of {', '.join(SEARCHES)} (default: all)")
    parser.add_argument("-k", dest="filters", action="append", default=[], help="only cases that contain this text")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="worker processes (default: 1)")
    parser.add_argument("--minutes", type=float, default=0, help="for each search (default: one seed)")
    parser.add_argument("--sample", type=float, default=100, metavar="PERCENT", help="of each seed's cases")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--here", action="store_true", help="run in this process, for a debugger")
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_arguments()
    found = 0
    for search in options.searches:
        seeds = itertools.count(options.seed) if options.minutes else [options.seed]
        cases = (case for seed in seeds for case in choose_cases(search, seed, options.sample, options.filters))
        found += report(search, cases, options.minutes, 0 if options.here else options.jobs)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
