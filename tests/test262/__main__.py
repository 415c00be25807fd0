"""Runs test262, and fails if the failing tests are not those that expected_failures.txt lists."""

import argparse
import sys
import time

from tests.modes import ALL_MODES
from tests.test262 import suite
from tests.test262.pool import run_tests

LONGEST_MESSAGE = 240


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.test262", description=__doc__)
    parser.add_argument("filters", nargs="*", help="run only the paths that contain one of these")
    parser.add_argument("--skip", action="append", default=[], metavar="TEXT", help="leave out paths that contain it")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="worker processes (default: 1)")
    parser.add_argument("--mode", choices=ALL_MODES, default="default")
    parser.add_argument("--sample", type=float, default=100, metavar="PERCENT", help="run a seeded sample")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=30, metavar="SECONDS", help="for each run of a test")
    parser.add_argument("--slowest", type=int, default=0, metavar="N", help="list the N slowest tests")
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_arguments()
    if not suite.is_present():
        sys.exit(suite.HOW_TO_GET)
    started = time.perf_counter()
    expected = suite.read_expected_failures()
    names = suite.find_tests(options.filters, options.sample, options.seed)
    names = [name for name in names if not any(text in name for text in options.skip)]
    problems = [f"STALE {name}: no such test" for name in expected if not (suite.ROOT / "test" / name).exists()]
    print(*problems, sep="\n", end="\n" if problems else "")
    outcomes = []
    for outcome in run_tests(names, options.mode, options.jobs, options.time_limit):
        if outcome.in_scope:
            outcomes.append(outcome)
        if outcome.failure is None and outcome.name in expected:
            problems.append(f"STALE {outcome.name}: listed as an expected failure")
        elif outcome.failure is not None and outcome.name not in expected:
            problems.append(f"FAIL {outcome.name}: {ascii(' '.join(outcome.failure.split()))[1:-1][:LONGEST_MESSAGE]}")
        else:
            continue
        print(problems[-1], flush=True)
    if not outcomes:
        sys.exit("no test in scope matches")
    for outcome in sorted(outcomes, key=lambda outcome: -outcome.seconds)[: options.slowest]:
        print(f"{outcome.seconds:7.2f} s  {outcome.name}")
    passed = sum(outcome.failure is None for outcome in outcomes)
    print(
        f"{passed} of {len(outcomes)} passed ({passed / len(outcomes):.2%}), {len(problems)} unexpected, "
        f"in {time.perf_counter() - started:.0f} s"
    )
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
