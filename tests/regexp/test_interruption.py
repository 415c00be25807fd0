"""However a pattern wastes time or memory, the context's limits stop it, in the matcher and compiled."""

from collections.abc import Iterator
from threading import Timer

import pytest

import jsengine
from tests.modes import MODES


@pytest.fixture(params=["interpreter", "default", "eager-jit"])
def jit(request: pytest.FixtureRequest) -> Iterator[bool]:
    with MODES[request.param].active():
        yield MODES[request.param].jit


@pytest.mark.parametrize(
    "code",
    [
        "/(a+)+b/.test('a'.repeat(100))",
        "/(?:a*)*\\1(x)/.test('a'.repeat(100))",
        "/a.*?b.*?c.*?d/.test('abc'.repeat(1e5))",
        "/(?:(?=[ab]*$)a)*c/.test('a'.repeat(1e7))",
        "/a\\w*\\s/.test('a'.repeat(1e7))",
        "/ж[^b]*?b/u.test('ж😀'.repeat(1e7))",
        "new RegExp('(?=.*$)'.repeat(2000) + 'b|c').test('b'.repeat(1e7) + 'ж'.repeat(5e7))",
        "new RegExp('\\\\B'.repeat(3e5) + '(?<=b)').test('a'.repeat(1e7))",
    ],
)
def test_time_limit_stops_a_match(code: str, jit: bool) -> None:
    with jsengine.Context(time_limit=0.2, jit=jit) as js, pytest.raises(jsengine.TimeLimitError):
        js.eval(code)


def test_terminate_stops_a_match_and_the_pattern_still_works(jit: bool) -> None:
    with jsengine.Context(time_limit=60, jit=jit) as js:
        matches = js.eval("const pattern = /(a+)+b/; (text) => pattern.test(text)")
        Timer(0.2, js.terminate).start()
        with pytest.raises(jsengine.Terminated):
            matches("a" * 100)
        assert matches("aab")


@pytest.mark.parametrize("code", ["/(?:(a)|ab)*c/.test('a'.repeat(2e6))", "new RegExp('\\\\P{L}'.repeat(1e5), 'u')"])
def test_memory_limit_covers_matching_and_compiling(code: str, jit: bool) -> None:
    with jsengine.Context(memory_limit=16 << 20, jit=jit) as js, pytest.raises(jsengine.MemoryLimitError):
        js.eval(code)


def test_dead_programs_are_freed(jit: bool) -> None:
    with jsengine.Context(memory_limit=16 << 20, jit=jit) as js:
        assert js.eval("let n = 0; for (let i = 0; i < 2e4; i++) n += new RegExp(`[a-z]${i}`).test(`x${i}`); n") == 2e4
