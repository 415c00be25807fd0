"""Runs tests in worker processes, so that a crash or a hang fails one test alone."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from tests.modes import ALL_MODES
from tests.test262.execution import run_case
from tests.test262.suite import Case
from tests.workers import Lost, run_in_workers

# A test runs twice, each time under its time limit; a worker that is silent for longer has hung.
PATIENCE = 2.5


@dataclass(frozen=True)
class Outcome:
    name: str
    in_scope: bool
    failure: str | None
    seconds: float


def run_test(mode_name: str, time_limit: float, name: str) -> Outcome:
    mode = ALL_MODES[mode_name]
    started = time.perf_counter()
    case = Case.read(name)
    with mode.active():
        failure = run_case(case, mode.jit, time_limit) if case.in_scope else None
    return Outcome(name, case.in_scope, failure, time.perf_counter() - started)


def run_tests(names: Sequence[str], mode_name: str, jobs: int, time_limit: float) -> Iterator[Outcome]:
    for name, result in run_in_workers(partial(run_test, mode_name, time_limit), names, jobs, PATIENCE * time_limit):
        yield Outcome(name, True, result.reason, 0) if isinstance(result, Lost) else result
