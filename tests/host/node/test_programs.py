"""Programs on Node's builtins, each in an empty folder. They pass under Node 26 as well."""

import shutil
from pathlib import Path

import pytest

from jsengine import Context

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.mjs"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_program(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(program, tmp_path)
    lines = []
    with Context(module_paths=["."], files={".": "rw"}, console=lambda *line: lines.append(line), time_limit=60) as js:
        js.import_module(f"./{program.name}")
        js.run_until_idle()
    assert lines == []
