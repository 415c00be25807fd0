"""test262: all of it in the default mode, and a seeded sample in the slow ones."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.test262 import suite


@pytest.mark.skipif(not suite.is_present(), reason=suite.HOW_TO_GET)
@pytest.mark.parametrize(("mode", "percent"), [("default", 100), ("gc-stress", 5), ("eager-jit", 5)])
def test_only_the_expected_tests_fail(mode: str, percent: int) -> None:
    options = [f"--mode={mode}", f"--sample={percent}", f"--jobs={os.cpu_count() or 1}", "--time-limit=120"]
    run = subprocess.run(
        [sys.executable, "-m", "tests.test262", *options], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
