"""The searches by name. Each yields cases for a seed; a case's `run` returns what went wrong, if anything did."""

import contextlib
import os
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import methodcaller
from typing import Protocol

from tests.containment import awkward, faults, fuzzing, library_runaways, runaways
from tests.workers import run_in_workers

PATIENCE_SECONDS = 120


class Case(Protocol):
    def run(self) -> str | None: ...


SEARCHES: dict[str, Callable[[int], Iterable[Case]]] = {
    "awkward": awkward.cases,
    "faults": faults.cases,
    "runaways": runaways.cases,
    "library": library_runaways.cases,
    **{target: partial(fuzzing.cases, target) for target in fuzzing.TARGETS},
}


def choose_cases(search: str, seed: int, percent: float = 100, filters: Sequence[str] = ()) -> list[Case]:
    chance = random.Random(seed)
    matching = [case for case in SEARCHES[search](seed) if all(text in repr(case) for text in filters)]
    return [case for case in matching if chance.random() * 100 < percent]


def outcomes(cases: Iterable[Case], jobs: int = 1) -> Iterator[tuple[Case, object]]:
    return run_in_workers(methodcaller("run"), cases, jobs, PATIENCE_SECONDS)


def findings(cases: Iterable[Case], jobs: int = 1) -> Iterator[str]:
    return (f"{case}: {finding}" for case, finding in outcomes(cases, jobs) if finding is not None)


def processor_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def report(search: str, cases: Iterable[Case], minutes: float, jobs: int) -> int:
    """Prints and counts the findings, until the cases or the `minutes` run out. With no `jobs`, cases run here.

    The workers last throughout, and so does what a fuzzer has learned.
    """
    results = outcomes(cases, jobs) if jobs else ((case, case.run()) for case in cases)
    started, already_used = time.monotonic(), processor_seconds()
    tried = found = 0
    with contextlib.closing(results):
        for case, finding in results:
            tried += 1
            if finding is not None:
                found += 1
                print(f"{case}: {finding}", flush=True)
            if minutes and time.monotonic() - started >= minutes * 60:
                break
    elapsed, used = time.monotonic() - started, processor_seconds() - already_used
    print(f"{search}: {tried} cases, {found} findings, {elapsed:.0f} s, {used:.0f} s of processor time", flush=True)
    return found
