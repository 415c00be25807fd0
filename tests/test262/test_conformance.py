"""test262: all of it in the default mode, and a seeded sample in the slow ones."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.test262 import suite

# The tests of Atomics sleep for minutes in all, which the extra workers fill.
JOBS = (os.cpu_count() or 1) + 2
# Each of these generated files only loops over all 1.1 million code points, which takes minutes if every turn collects.
SKIPPED = {"gc-stress": ["property-escapes/generated/", "CharacterClassEscapes/"]}
# These try builtins, not the tiers, and their large harnesses are slow to compile again for each file.
LIBRARIES = ["intl402/", "built-ins/Temporal/"]


def run_suite(mode: str, percent: float, *options: str) -> None:
    options += (f"--mode={mode}", f"--sample={percent}", f"--jobs={JOBS}", "--time-limit=120")
    run = subprocess.run(
        [sys.executable, "-m", "tests.test262", *options], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.skipif(not suite.is_present(), reason=suite.HOW_TO_GET)
@pytest.mark.parametrize(
    ("mode", "percent"),
    [("default", 100), ("gc-stress", 5), ("eager-baseline", 25), ("eager-jit", 5), ("forced-deopt", 2)],
)
def test_only_the_expected_tests_fail(mode: str, percent: int) -> None:
    run_suite(mode, percent, *(f"--skip={text}" for text in LIBRARIES + SKIPPED.get(mode, [])))


@pytest.mark.skipif(not suite.is_present(), reason=suite.HOW_TO_GET)
@pytest.mark.parametrize(("mode", "percent"), [("default", 100), ("gc-stress", 0.5)])
def test_intl_and_temporal(mode: str, percent: float) -> None:
    run_suite(mode, percent, *LIBRARIES)
