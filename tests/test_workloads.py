"""Real programs, unmodified: npm libraries give the outputs that V8 and QuickJS give, and Octane passes its checks."""

import pytest

import jsengine
from benchmarks import workloads

pytestmark = [
    pytest.mark.skipif(not workloads.are_installed(), reason=workloads.HOW_TO_GET),
    pytest.mark.parametrize("jit", [False, True], ids=["interpreter", "jit"]),
]

# NavierStokes checks its result on the fifteenth round.
OCTANE_ROUNDS = {"zlib": 1, "typescript": 1, "pdfjs": 3, "gameboy": 3}
DEFAULT_OCTANE_ROUNDS = 15


@pytest.mark.parametrize("name", workloads.LIBRARIES)
def test_library(name: str, jit: bool) -> None:
    with jsengine.Context(jit=jit, time_limit=300) as js:
        for path in workloads.library_files(name):
            js.load(path)
        assert [workloads.digest(js.call("run", seed)) for seed in (1, 2, 3)] == workloads.EXPECTED[name]


@pytest.mark.parametrize("name", workloads.OCTANE)
def test_octane(name: str, jit: bool) -> None:
    with jsengine.Context(jit=jit, time_limit=300) as js:
        for path in workloads.octane_files(name):
            js.load(path)
        assert js.call("octaneCheck", OCTANE_ROUNDS.get(name, DEFAULT_OCTANE_ROUNDS)) > 0
