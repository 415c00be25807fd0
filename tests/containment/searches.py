"""The searches by name. Each yields cases for a seed; a case's `run` returns what went wrong, if anything did."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import methodcaller
from typing import Protocol

from tests.containment import awkward, faults, fuzzing, runaways
from tests.workers import run_in_workers

PATIENCE_SECONDS = 120


class Case(Protocol):
    def run(self) -> str | None: ...


SEARCHES: dict[str, Callable[[int], Iterable[Case]]] = {
    "awkward": awkward.cases,
    "faults": faults.cases,
    "runaways": runaways.cases,
    **{target: partial(fuzzing.cases, target) for target in fuzzing.TARGETS},
}


def choose_cases(search: str, seed: int, percent: float = 100, filters: Sequence[str] = ()) -> list[Case]:
    chance = random.Random(seed)
    matching = [case for case in SEARCHES[search](seed) if all(text in repr(case) for text in filters)]
    return [case for case in matching if chance.random() * 100 < percent]


def findings(cases: Iterable[Case], jobs: int = 1) -> Iterator[str]:
    for case, finding in run_in_workers(methodcaller("run"), cases, jobs, PATIENCE_SECONDS):
        if finding is not None:
            yield f"{case}: {finding}"
