"""Runs each script in tests/js in each mode. A script fails by throwing, or by leaving a rejection unhandled."""

from pathlib import Path
from zlib import crc32

import pytest

import jsengine
from tests.modes import MODES, recording_if_asked

TESTS = Path(__file__).parent
SCRIPTS = sorted(path.relative_to(TESTS / "js").as_posix() for path in (TESTS / "js").rglob("*.[jt]s"))


@pytest.mark.parametrize("mode_name", MODES)
@pytest.mark.parametrize("script", SCRIPTS)
def test_script(script: str, mode_name: str) -> None:
    mode = MODES[mode_name]
    path = TESTS / "js" / script
    reports: list[str] = []
    # Each script is recorded in one of the modes.
    is_recorded = crc32(script.encode()) % len(MODES) == list(MODES).index(mode_name)
    with (
        mode.active(),
        jsengine.Context(jit=mode.jit, time_limit=300, console=lambda level, text: reports.append(text)) as js,
        recording_if_asked(js, is_recorded),
    ):
        js.load(TESTS / "assertions.js")
        completion = js.eval(path.read_text(encoding="utf-8"), filename=str(path))
        if isinstance(completion, jsengine.JSPromise):
            completion.result()
        js.run_until_idle()
    assert reports == []
