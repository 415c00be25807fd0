"""The engine in processes that lack something, or that hold another user of LLVM."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.systems import HAS_QUICK_BACK_END

HOT_FUNCTION = """
import jsengine
from jsengine import inspector

js = jsengine.Context()
function = js.eval("n => { let total = 0; for (let i = 0; i < n; i++) total += i; return total }")
assert function(3_000_000) == 4499998500000
inspector.optimize(function)
assert function(1000) == 499500
print(inspector.tier(function))
"""
HOT_PATTERN = """
import jsengine

print(jsengine.Context().eval("'ab 12 '.repeat(1e6).match(/[0-9]+/g).length"))
"""
WASM_FUNCTION = """
import jsengine
from tests.distribution.tour import ANSWER

js = jsengine.Context()
try:
    js.eval("bytes => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.answer()")(ANSWER)
except jsengine.JSError as error:
    print(error.name, error.message)
"""
UNAVAILABLE = 77
REFUSE_EXECUTABLE_MEMORY = f"""
import ctypes, sys
PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
if ctypes.CDLL(None).prctl(PR_SET_MDWE, *map(ctypes.c_ulong, (REFUSE_EXEC_GAIN, 0, 0, 0))):
    sys.exit({UNAVAILABLE})
"""
NUMBA_FUNCTION = """
import numba
assert numba.njit(lambda n: sum(range(n)))(1000) == 499500
"""


def run_python(*parts: str) -> str:
    command = [sys.executable, "-c", "".join(parts)]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300)
    if result.returncode == UNAVAILABLE:
        pytest.skip("this kernel cannot refuse executable memory")
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


def test_without_llvmlite_only_the_quick_back_end_optimizes() -> None:
    tier = run_python("import sys; sys.modules['llvmlite'] = None", HOT_FUNCTION)
    assert (tier == "optimized") == HAS_QUICK_BACK_END


@pytest.mark.skipif(sys.platform != "linux", reason="uses prctl")
def test_without_executable_memory_scripts_are_interpreted() -> None:
    assert run_python(REFUSE_EXECUTABLE_MEMORY, HOT_FUNCTION) == "interpreted"
    assert run_python(REFUSE_EXECUTABLE_MEMORY, HOT_PATTERN) == "1000000"


@pytest.mark.parametrize("before", ["", NUMBA_FUNCTION], ids=["engine first", "numba first"])
def test_numba_compiles_in_the_same_process(before: str) -> None:
    pytest.importorskip("numba")
    assert run_python(before, HOT_FUNCTION, NUMBA_FUNCTION) == "optimized"


@pytest.mark.skipif(sys.platform != "linux", reason="uses prctl")
def test_without_executable_memory_webassembly_fails_cleanly() -> None:
    assert run_python(REFUSE_EXECUTABLE_MEMORY, WASM_FUNCTION) == "CompileError The system forbids executable memory"
