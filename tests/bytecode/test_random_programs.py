"""Random programs give the same trace as in Node. JSENGINE_PROGRAMS sets how many are tried."""

import json
import os
import shutil
import subprocess

import pytest

import jsengine
from tests.bytecode.programs import random_program

COUNT = int(os.environ.get("JSENGINE_PROGRAMS", "150"))
ORACLE = """
const programs = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(programs.map(program => require("vm").runInNewContext(program))));
"""


@pytest.mark.skipif(shutil.which("node") is None, reason="Node is the oracle")
def test_traces_match_node() -> None:
    programs = [random_program(seed) for seed in range(COUNT)]
    oracle = subprocess.run(
        ["node", "-e", ORACLE], input=json.dumps(programs), capture_output=True, text=True, check=True
    )
    for seed, (program, expected) in enumerate(zip(programs, json.loads(oracle.stdout), strict=True)):
        assert jsengine.Context().eval(program) == expected, f"seed {seed}"


def test_traces_are_the_same_in_every_mode(js_in_every_mode: jsengine.Context) -> None:
    for seed in range(COUNT // 25):
        program = random_program(seed)
        assert js_in_every_mode.eval(program) == jsengine.Context(jit=False).eval(program), f"seed {seed}"
