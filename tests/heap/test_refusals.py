"""A system that runs out of memory before the limit does."""

import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import re, resource, sys, jsengine
js = jsengine.Context(jit=False)
js.eval("for (let i = 0; i < 1e5; i++);")
used = int(re.findall(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[0]) << 10
resource.setrlimit(resource.RLIMIT_AS, (used + (50 << 20),) * 2)
for _ in range(2):
    try:
        js.eval(sys.argv[1])
    except (jsengine.MemoryLimitError, jsengine.JSError):
        js["hoard"] = None
        print(js.eval("Array.from({ length: 1e5 }, (_, i) => ({ i })).length"))
"""
HOARDS = {
    "small cells": "for (var hoard; ; ) hoard = { hoard }",
    "large cells": "for (var hoard; ; ) hoard = { hoard, items: Array(1e4).fill(0) }",
    "buffers": "for (var hoard; ; ) hoard = { hoard, buffer: new ArrayBuffer(200) }",
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a limit on addresses")
@pytest.mark.parametrize("kind", HOARDS)
def test_the_script_is_stopped_and_the_context_goes_on(kind: str) -> None:
    command = [sys.executable, "-c", PROGRAM, HOARDS[kind]]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300)
    assert (result.stdout.split(), result.stderr) == (["100000"] * 2, "")
