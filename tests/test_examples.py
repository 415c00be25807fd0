"""The programs in examples/ and the sessions in docs/ do what they show."""

import asyncio
import doctest
import re
import runpy
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import httpx
import pytest
import uvicorn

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


def test_customer_rules(capsys: pytest.CaptureFixture[str]) -> None:
    example("customer_rules", "__main__")
    outcomes = re.findall(r"^\w+: ([^:\n]*)", capsys.readouterr().out, re.M)
    assert outcomes == ["4.99 off", "JSError", "TimeLimitError", "ValueError", "JSSyntaxError"]


def test_tool_loop(capsys: pytest.CaptureFixture[str]) -> None:
    example("tool_loop", "__main__")
    output = capsys.readouterr().out
    assert output.startswith("TypeError: ") and "order.customer.name.trim());\n" in output
    assert "{ name: 'ada', cents: 1500 }" in output and output.endswith("Write to 'bo@example.com'.\n")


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


SHOP = """
async function quote(order) {
  const cents = await Promise.all(Object.entries(order).map(async ([item, count]) => count * await priceOf(item)));
  audit("quoted").then(() => audit(`${order.tea} tea`));
  return { cents: cents.reduce((a, b) => a + b) };
}"""


def test_tenant_service() -> None:
    service = example("tenant_service")

    async def load(client: httpx.AsyncClient) -> None:
        async def quote(tenant: str, tea: int) -> object:
            response = await client.post(f"/{tenant}/quote", json={"tea": tea, "milk": 1}, headers={"user": f"u{tea}"})
            return response.json()

        scripts = {"a": SHOP, "b": SHOP, "spinner": "function quote() { for (;;); }", "typo": "function ("}
        responses = [await client.post(f"/{name}/script", json={"source": scripts[name]}) for name in scripts]
        assert [response.status_code for response in responses] == [200, 200, 200, 422]
        spinning = asyncio.ensure_future(quote("spinner", 0))
        # The server answers in the middle of that script.
        while not 0.01 < (await client.get("/spinner/usage")).json()["cpu_seconds"]:
            pass
        assert not spinning.done()
        quotes = await asyncio.gather(*(quote("ab"[tea % 2], tea) for tea in range(200)))
        assert quotes == [{"cents": 499 * tea + 250} for tea in range(200)]
        assert await spinning == {"error": "TimeLimitError", "detail": "The script used up its CPU limit"}

    async def main(listener: socket.socket) -> None:
        server = uvicorn.Server(uvicorn.Config(service["app"], log_config=None))
        serving = asyncio.ensure_future(server.serve([listener]))
        address, limits = f"http://127.0.0.1:{listener.getsockname()[1]}", httpx.Limits(max_connections=20)
        try:
            async with httpx.AsyncClient(base_url=address, limits=limits, trust_env=False, timeout=120) as client:
                await load(client)
        finally:
            server.should_exit = True
            await serving

    with socket.create_server(("127.0.0.1", 0)) as listener:
        asyncio.run(main(listener))
    expected = [(f"u{tea}", text) for tea in range(200) for text in ("quoted", f"{tea} tea")]
    assert sorted(service["audit_log"]) == sorted(expected)
