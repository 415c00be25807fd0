"""Random patterns must match, replace, split and be rejected as they are by Node.js, in the matcher and compiled.

REGEXP_RANDOM_SEEDS sets how many thousands of them are tried.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import jsengine
from tests.modes import MODES

GENERATOR = Path(__file__).with_name("random_patterns.js").read_text("utf-8")


@pytest.mark.skipif(shutil.which("node") is None, reason="needs Node.js")
@pytest.mark.parametrize("seed", range(int(os.environ.get("REGEXP_RANDOM_SEEDS", "6"))))
def test_random_patterns(seed: int) -> None:
    code = f"{GENERATOR}; JSON.stringify(describeRandomMatches({seed}, 1000))"
    expected = subprocess.run(["node", "-p", code], capture_output=True, check=True, timeout=120).stdout
    for mode in (MODES["interpreter"], MODES["eager-jit"]):
        with mode.active(), jsengine.Context(jit=mode.jit, time_limit=120) as js:
            for ours, theirs in zip(json.loads(js.eval(code)), json.loads(expected), strict=True):
                assert ours == theirs
