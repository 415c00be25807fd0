"""The programs in examples/ and the sessions in docs/ do what they show."""

import doctest
import re
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import pytest

from benchmarks import workloads

ROOT = Path(__file__).parents[1]
SESSION = re.compile(r"^```pycon\n(.*?)^```", re.M | re.S)
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```pycon" in page.read_text("utf-8")
]
needs_packages = pytest.mark.skipif(not workloads.are_installed(), reason=workloads.HOW_TO_GET)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page: Path) -> None:
    sessions = "\n".join(SESSION.findall(page.read_text("utf-8")))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(sessions, {}, page.name, str(page), 0))
    assert result.attempted and not result.failed


def example(name: str, run_name: str | None = None) -> dict:
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name=run_name)


def test_user_rules(capsys: pytest.CaptureFixture[str]) -> None:
    example("user_rules", "__main__")
    outcomes = [line.split(": ")[1] for line in capsys.readouterr().out.splitlines()]
    assert outcomes == ["500 cents off", "JSError", "TimeLimitError", "MemoryLimitError", "0 cents off"]


def test_async_plugin(capsys: pytest.CaptureFixture[str]) -> None:
    example("async_plugin", "__main__")
    assert capsys.readouterr().out == "tea: 3, milk: 1, jam: KeyError\n"


@needs_packages
def test_markdown_math(capsys: pytest.CaptureFixture[str]) -> None:
    example("markdown_math")["main"](str(workloads.INSTALLED))
    html = capsys.readouterr().out
    assert "<h1>Half</h1>" in html and "<em>whole</em>" in html and html.count("<mfrac>") == 2


@needs_packages
def test_react_server() -> None:
    def get(number: int) -> str:
        connection = HTTPConnection("127.0.0.1", server.server_port)
        connection.request("GET", f"/%3C{number}")
        with connection.getresponse() as response:
            return response.read().decode()

    with example("react_server")["make_server"](str(workloads.INSTALLED), 0) as server, ThreadPoolExecutor(4) as pool:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        pages = list(pool.map(get, range(20)))
        server.shutdown()
    expected = "<!doctype html><main><h1>Hello, &lt;{}</h1><ul><li>tea</li><li>milk</li></ul></main>"
    assert pages == [expected.format(number) for number in range(20)]
