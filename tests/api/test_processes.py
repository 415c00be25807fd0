"""Forked children and sub-interpreters."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

APPLICATION = f"""
import sys, threading
sys.path.insert(0, {str(ROOT)!r})
import jsengine
from jsengine import inspector

def serve():
    js = jsengine.Context()
    js["double"] = lambda number: number * 2
    # Enough to need more arenas, while the script runs without the GIL.
    js.eval("for (let i = 0, kept = []; i < 300; i++) kept.push(new Array(131072))")
    total = js.eval("function total(n) {{ let sum = 0; while (n--) sum += n % 7; return sum; }} total")
    total(1e5)
    inspector.optimize(total)
    answer = js.call("eval", "new Promise(done => setTimeout(done, 1, double(total(7))))")
    print(answer, inspector.tier(total), flush=True)
    js.close()

thread = threading.Thread(target=serve)
thread.start()
thread.join()
serve()
"""


def run(program):
    result = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_each_child_draws_its_own_random_numbers():
    drawn = run("""
import os, jsengine
first = jsengine.Context()
contexts = [first, jsengine.Context(isolate=first.isolate), jsengine.Context()]

def fork():
    child = os.fork()
    return child and os.waitpid(child, 0)[0]

for js in contexts:
    js.eval("Math.random()")
first["fork"] = fork
for _ in range(2):
    child, number = first.call("eval", "[fork(), Math.random()]")
    print(number, *(js.eval("Math.random()") for js in contexts), sep="\\n", flush=True)
    if not child:
        os._exit(0)
""")
    assert len(set(drawn)) == len(drawn) == 16


def test_applications_in_sub_interpreters_as_mod_wsgi_runs_them():
    pytest.importorskip("_testcapi")
    lines = run(f"""
from _testcapi import run_in_subinterp
assert run_in_subinterp({APPLICATION!r}) == run_in_subinterp({APPLICATION!r}) == 0
exec({APPLICATION!r})
""")
    assert len(lines) == 6
    assert len(set(lines)) == 1
    assert lines[0].startswith("42 ")
