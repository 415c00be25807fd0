"""Hot patterns get machine code, which shows as memory that is charged while they live."""

import mmap
import os

import pytest

import jsengine
from tests.modes import MODES

COUNT = 100
# The sources are too long for the isolate's cache of patterns, which would keep them alive.
MAKE = f"var patterns = Array.from(Array({COUNT}), (_, n) => new RegExp('(?:)'.repeat(1100) + '[0-9]|[a-z]' + n))"
HEAT = "patterns.every((pattern) => pattern.test(text))"

with jsengine.Context() as probe:
    pytestmark = pytest.mark.skipif(probe.eval("typeof WebAssembly") == "undefined", reason="needs stencils")


def charged_beside_the_heap(js: jsengine.Context) -> float:
    js.collect_garbage()
    sizes = js.heap_stats()
    return sizes["used_bytes"] - sum(sizes[f"{space}_bytes"] for space in ("young", "old", "large", "external"))


def pages_for_each_pattern(js: jsengine.Context, code: str) -> int:
    before = charged_beside_the_heap(js)
    js.eval(code)
    return round((charged_beside_the_heap(js) - before) / mmap.PAGESIZE / COUNT)


@pytest.mark.parametrize("jit", [True, False])
def test_only_hot_patterns_are_compiled_and_their_code_dies_with_them(jit: bool) -> None:
    with jsengine.Context(jit=jit) as js:
        js.eval(MAKE)
        assert pages_for_each_pattern(js, f"var text = 'ab 1'; {HEAT}") == 0
        narrow = pages_for_each_pattern(js, f"text = 'ab '.repeat(1e5) + 1; {HEAT}")
        wide = pages_for_each_pattern(js, f"text = 'ж' + text; {HEAT}")
        assert (narrow > 0, wide > 0) == (jit, jit)
        assert pages_for_each_pattern(js, "patterns = null") == -narrow - wide


def test_a_pattern_stays_with_the_matcher_when_memory_is_short() -> None:
    with MODES["eager-jit"].active(), jsengine.Context(memory_limit=8 << 20) as js:
        js.eval("var pattern = new RegExp('a'.repeat(15000) + '|b')")
        assert js.eval("pattern.test('ab')")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_runs_and_makes_machine_code(js: jsengine.Context) -> None:
    count = js.eval("(text) => text.repeat(1e5).match(/\\d+/g).length")
    assert count("a 12") == 1e5
    child = os.fork()
    if child == 0:
        os._exit(count("a 12") != 1e5 or count("ж 12") != 1e5)
    assert os.waitpid(child, 0)[1] == 0
