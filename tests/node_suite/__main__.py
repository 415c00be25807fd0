"""Runs Node's own tests, and fails if the failing ones are not those that expected_failures/ lists."""

import argparse
import sys
from collections import Counter

from tests.node_suite import suite
from tests.workers import run_in_workers

LONGEST_REASON = 100
QUICK_STRIDE = 2


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.node_suite", description=__doc__)
    parser.add_argument("filters", nargs="*", help=f"parts of tests' names, or any of: {' '.join(suite.MODULES)}")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="worker processes (default: 1)")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each failure in full, expected ones too")
    parser.add_argument("--quick", action="store_true", help="only every other test of those that should pass")
    parser.add_argument("--update", action="store_true", help="list the new failures, and drop what passes now")
    return parser.parse_intermixed_args()


def summary_of(failure):
    message = failure.partition("\n    at ")[0].replace(f"{suite.ROOT}/", "")
    return ascii(" ".join(message.split()))[1:-1][:LONGEST_REASON].rstrip()


def write_expected_failures(reasons, modules):
    for module in modules:
        lines = [f"{name}: {reasons[name]}\n" for name in sorted(reasons) if suite.module_of(name) == module]
        if lines:
            suite.failures_file(module).write_text("".join(lines), "utf-8")
        else:
            suite.failures_file(module).unlink(missing_ok=True)


def main():
    options = parse_arguments()
    if not suite.is_present():
        sys.exit(suite.HOW_TO_GET)
    expected = suite.read_expected_failures()
    run, passed, barred, surprises = Counter(), Counter(), Counter(), 0
    names = suite.find_tests(options.filters)
    if options.quick:
        names = [name for name in names if name not in expected and not suite.GIGABYTES.search(name)][::QUICK_STRIDE]
    for name, failure in run_in_workers(suite.run_test, names, options.jobs, 2 * suite.TIME_LIMIT):
        run[suite.module_of(name)] += 1
        passed[suite.module_of(name)] += failure is None
        barred[suite.module_of(name)] += failure is not None and suite.is_barred(str(failure))
        surprises += (failure is None) == (name in expected)
        if failure is None:
            if expected.pop(name, None):
                print(f"STALE {name}: listed as an expected failure")
        elif options.verbose or name not in expected:
            print(f"FAIL {name}: {failure if options.verbose else summary_of(str(failure))}", flush=True)
        if failure is not None:
            expected[name] = summary_of(str(failure))
    for module in sorted(run):
        possible = run[module] - barred[module]
        share = f"{passed[module]:3} of {possible:3} ({passed[module] / max(possible, 1):4.0%})"
        print(f"{module:15} {share}; {barred[module]} more need a process, a socket or another system")
    print(f"{passed.total()} of {run.total()} passed, {surprises} unexpected")
    if options.update:
        write_expected_failures(expected, run)
    return 1 if surprises and not options.update else 0


if __name__ == "__main__":
    sys.exit(main())
