"""Snippets for data tasks, written by a model, print what they print in Node 26.

`python -m tests.cells.test_snippets NODE` records that program's output in expected.json.
"""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import jsengine

HERE = Path(__file__).parent
SNIPPETS = sorted((HERE / "snippets").iterdir())
EXPECTED = HERE / "expected.json"


def output_in_node(node: str, snippet: Path) -> str:
    environment = os.environ | {"TZ": "UTC", "LC_ALL": "en_US.UTF-8"}
    return subprocess.check_output([node, snippet], env=environment, encoding="utf-8")


@pytest.mark.parametrize("snippet", SNIPPETS, ids=lambda path: path.stem)
def test_snippet(snippet: Path) -> None:
    source, typescript = snippet.read_text("utf-8"), snippet.suffix == ".mts"
    expected = json.loads(EXPECTED.read_bytes())[snippet.stem]
    with jsengine.Context(node=True, timezone="UTC") as js:
        # The second run declares everything again.
        first = js.run_cell(source, typescript=typescript)
        assert (first.error_text, first.output) == ("", expected)
        if "console.count" not in source:
            second = asyncio.run(js.run_cell_async(source, typescript=typescript))
            assert (second.error_text, second.output) == ("", expected)


if __name__ == "__main__":
    outputs = {snippet.stem: output_in_node(sys.argv[1], snippet) for snippet in SNIPPETS}
    EXPECTED.write_text(json.dumps(outputs, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
