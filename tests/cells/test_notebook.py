"""The magics, in a real Jupyter kernel."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from jupyter_client.manager import KernelManager

import jsengine
from tests.systems import posix_only

PATIENCE_SECONDS = 120


class Notebook:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manager = KernelManager(connection_file=str(folder / "kernel.json"))
        settings = {"PYTHONPATH": str(Path(jsengine.__file__).parents[1]), "IPYTHONDIR": str(folder / "ipython")}
        self.manager.start_kernel(cwd=str(folder), env=os.environ | settings)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(PATIENCE_SECONDS)

    def run(self, source: str, on_output: Callable[[], object] = lambda: None) -> dict[str, str]:
        """What the cell shows, by kind."""
        shown: dict[str, str] = {}

        def note(message: dict[str, Any]) -> None:
            kind, content = message["msg_type"], message["content"]
            if kind == "stream":
                shown[content["name"]] = shown.get(content["name"], "") + content["text"]
                on_output()
            elif kind == "execute_result":
                shown["value"] = content["data"]["text/plain"]
            elif kind == "error":
                shown[content["ename"]] = "\n".join(content["traceback"])

        self.client.execute_interactive(source, output_hook=note, timeout=PATIENCE_SECONDS, stop_on_error=False)
        return shown


@pytest.fixture(scope="module")
def notebook(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Notebook]:
    notebook = Notebook(tmp_path_factory.mktemp("notebook"))
    try:
        assert notebook.run("%load_ext jsengine") == {}
        yield notebook
    finally:
        notebook.client.stop_channels()
        notebook.manager.shutdown_kernel(now=True)


def test_cells_share_their_declarations(notebook: Notebook) -> None:
    (notebook.folder / "double.ts").write_text("export const double = (n: number) => n * 2")
    assert notebook.run("%%js\nconst n = 1") == {}
    source = "%%ts\nimport { double } from './double.ts'\nconst n: number = await new Promise(r => setTimeout(r,1,21))"
    assert notebook.run(source) == {}
    shown = notebook.run("%%js\nconsole.log({ n }); console.error('careful'); ({ answer: double(n) })")
    assert shown == {"stdout": "{ n: 21 }\n", "stderr": "careful\n", "value": "{'answer': 42}"}
    assert notebook.run("_['answer'] + 1") == {"value": "43"}


def test_errors_show_the_line(notebook: Notebook) -> None:
    cause, *place = notebook.run("%%ts\nconst a: any = null;\na.b")["JSError"].splitlines()
    assert cause.startswith("TypeError: Cannot read properties of null") and place == ["    a.b", "      ^"]
    assert notebook.run("%%js\n1 +* 2")["JSSyntaxError"].endswith("    1 +* 2\n       ^")
    assert "no variable 'nothing'" in notebook.run("%%js -i nothing\n1")["stderr"]


def test_variables_and_contexts(notebook: Notebook) -> None:
    notebook.run("import asyncio, jsengine; rows = [1, 2]; own = jsengine.Context(); own.expose(asyncio.sleep)")
    assert notebook.run("%%js -i rows -o squares\nconst squares = rows.map(n => n * n)") == {}
    assert notebook.run("squares") == {"value": "[1, 4]"}
    assert notebook.run("%%ts -c own\n[typeof squares, await 5]") == {"value": "['undefined', 5]"}


@posix_only
def test_interrupting_the_kernel(notebook: Notebook) -> None:
    notebook.run("import sys; flush = sys.stdout.flush")
    source = "%%js -i flush\nconsole.log('looping'); flush(); for (;;);"
    assert "KeyboardInterrupt" in notebook.run(source, notebook.manager.interrupt_kernel)
    assert notebook.run("%%js\n1 + 1") == {"value": "2"}
