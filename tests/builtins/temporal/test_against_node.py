"""Random operations must give what they do in Node 26, which `python -m benchmarks.peers` installs.

TEMPORAL_RANDOM_SEEDS sets how many times 3,000 of them are tried.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import jsengine
from benchmarks import peers

GENERATOR = Path(__file__).with_name("operations.js").read_text("utf-8")
NODE = peers.PROGRAMS["node"]
needs_node = pytest.mark.skipif(not NODE.exists(), reason="needs Node 26: run `python -m benchmarks.peers`")
# Node takes these for a month and day, though no month has a day 00.
MISREAD_BY_NODE = re.compile(r'Temporal.PlainTime.from\("(0[1-9]|1[0-2])00"\)')


def run_in_node(code):
    script = f"console.log(JSON.stringify(eval({json.dumps(code)})))"
    return json.loads(subprocess.run([NODE], input=script, capture_output=True, check=True, text=True).stdout)


@needs_node
@pytest.mark.parametrize("seed", range(int(os.environ.get("TEMPORAL_RANDOM_SEEDS", "2"))))
def test_random_operations(js, seed):
    code = f"{GENERATOR}; operations({seed}, 3000).map((operation) => [operation, outcome(operation)])"
    for ours, theirs in zip(jsengine.to_python(js.eval(code)), run_in_node(code), strict=True):
        assert ours == theirs or MISREAD_BY_NODE.fullmatch(ours[0])
