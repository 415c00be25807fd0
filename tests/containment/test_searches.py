"""A seeded part of each search."""

import pytest

from tests.containment import faults, fuzzing
from tests.containment.searches import choose_cases, findings


@pytest.mark.parametrize(
    ("kind", "percent"),
    [("interpreter", 15), ("gc-stress", 5), ("eager-baseline", 5), ("eager-jit", 1), ("AcrossASnapshot", 5)],
)
def test_builtins_survive_awkward_operands(kind: str, percent: int) -> None:
    assert list(findings(choose_cases("awkward", 0, percent, [kind]))) == []


def test_programs_run_again_after_being_cut_short() -> None:
    def is_quick(case: object) -> bool:
        """Compiling takes long, so it is tried on two programs."""
        compiles = getattr(case, "mode", None) in ("eager-jit", "optimized")
        return not compiles or case.program in ("hotLoops", "lastingWebAssembly")

    assert list(findings(filter(is_quick, faults.cases(0, thinning=31)))) == []


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_parsers_survive_mutated_text(target: str) -> None:
    assert list(findings([fuzzing.Mutations(target, 0)])) == []


@pytest.mark.parametrize("search", ["runaways", "library"])
def test_runaway_scripts_stop(search: str) -> None:
    assert list(findings(choose_cases(search, 0))) == []
