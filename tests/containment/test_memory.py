"""The process stays small while scripts make garbage or grow tables."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import jsengine

PROGRAM = """
import sys, jsengine
jsengine.Context(jit=False).eval(sys.argv[1])
print(open("/proc/self/status").read())
"""
# Each allocates 10 GB or more.
GARBAGE = {
    "objects": "for (let i = 0; i < 8e7; i++) last = { a: i, b: i, c: i, d: i, e: i, f: i, g: i, h: [i, i, i] }",
    "arrays": "for (let i = 0; i < 125e4; i++) last = Array(1000)",
    "large strings": "for (let i = 0; i < 1e5; i++) last = 'x'.repeat(1e5)",
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("kind", GARBAGE)
def test_ten_gigabytes_of_garbage_fit_in_a_hundred_megabytes(kind: str) -> None:
    command = [sys.executable, "-c", PROGRAM, GARBAGE[kind]]
    status = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True).stdout
    assert int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) < 100_000


def test_a_table_of_indices_is_charged_before_it_doubles() -> None:
    with jsengine.Context(memory_limit=8 << 20) as js:
        with pytest.raises(jsengine.MemoryLimitError):
            js.eval("for (var table = {}, i = 1; ; i++) table[i * 999] = i")
        assert js.heap_stats()["used_bytes"] <= 8 << 20


def test_a_stop_during_the_last_collection_leaves_the_context_usable() -> None:
    """The deadlines sweep across the time at which memory runs out, wherever that is."""
    for milliseconds in range(1, 40):
        with jsengine.Context(memory_limit=12 << 20, jit=False) as js:
            with pytest.raises((jsengine.TimeLimitError, jsengine.MemoryLimitError)):
                js.eval("for (var list; ; ) list = { list }", time_limit=milliseconds / 1000)
            js["list"] = None
            assert js.eval("new ArrayBuffer(8 << 20).byteLength") == 8 << 20
