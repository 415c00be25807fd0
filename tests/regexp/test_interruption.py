"""However a pattern wastes time or memory, the context's limits stop it."""

import pytest

import jsengine


@pytest.mark.parametrize(
    "code",
    [
        "/(a+)+b/.test('a'.repeat(100))",
        "/(?:a*)*\\1(x)/.test('a'.repeat(100))",
        "/a.*?b.*?c.*?d/.test('abc'.repeat(1e5))",
        "/(?:(?=[ab]*$)a)*c/.test('a'.repeat(1e7))",
        "new RegExp('\\\\B'.repeat(3e5) + '(?<=b)').test('a'.repeat(1e7))",
    ],
)
def test_time_limit_stops_a_match(code: str) -> None:
    with jsengine.Context(time_limit=0.2) as js, pytest.raises(jsengine.TimeLimitError):
        js.eval(code)


@pytest.mark.parametrize("code", ["/(?:(a)|ab)*c/.test('a'.repeat(2e6))", "new RegExp('\\\\P{L}'.repeat(1e5), 'u')"])
def test_memory_limit_covers_matching_and_compiling(code: str) -> None:
    with jsengine.Context(memory_limit=16 << 20) as js, pytest.raises(jsengine.MemoryLimitError):
        js.eval(code)


def test_dead_programs_are_freed() -> None:
    with jsengine.Context(memory_limit=16 << 20) as js:
        assert js.eval("let n = 0; for (let i = 0; i < 2e4; i++) n += new RegExp(`[a-z]${i}`).test(`x${i}`); n") == 2e4
