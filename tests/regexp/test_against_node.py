"""Random patterns must match, replace, split and be rejected as they are by Node.js."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import jsengine

GENERATOR = Path(__file__).with_name("random_patterns.js").read_text("utf-8")


@pytest.mark.skipif(shutil.which("node") is None, reason="needs Node.js")
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_patterns(js: jsengine.Context, seed: int) -> None:
    code = f"{GENERATOR}; JSON.stringify(describeRandomMatches({seed}, 2000))"
    expected = subprocess.run(["node", "-p", code], capture_output=True, check=True, timeout=120).stdout
    for ours, theirs in zip(json.loads(js.eval(code)), json.loads(expected), strict=True):
        assert ours == theirs
