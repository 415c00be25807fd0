"""Half of those of Node's own tests that should pass."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.node_suite import suite


@pytest.mark.skipif(not suite.is_present(), reason=suite.HOW_TO_GET)
def test_they_pass() -> None:
    command = [sys.executable, "-m", "tests.node_suite", "--quick"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
