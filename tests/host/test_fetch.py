"""`fetch`, against two servers that these tests start on loopback. Only the first is allowed."""

import asyncio
import gzip
import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from jsengine import Context, JSError, MemoryLimitError, TimeLimitError

MEMORY_LIMIT = 16 << 20


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def answer(self) -> None:
        url = urlsplit(self.path)
        self.server.paths.append(url.path)
        query = dict(parse_qsl(url.query))
        sent = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.dumps({"method": self.command, "body": sent, "headers": headers}).encode()
        if url.path == "/hang":
            self.server.closing.wait()
            return
        self.send_response(int(query.pop("status", 200)))
        if url.path == "/big":
            body = gzip.compress(bytes(2 * MEMORY_LIMIT), 1)
            self.send_header("content-encoding", "gzip")
        for name, value in query.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = answer

    def log_message(self, *arguments: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.paths: list[str] = []
        self.closing = threading.Event()


def serve() -> Iterator[Server]:
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


allowed = pytest.fixture(serve, name="allowed")
other = pytest.fixture(serve, name="other")


def client(*servers: Server, time_limit: float = 60) -> Context:
    js = Context(fetch=[server.origin for server in servers], time_limit=time_limit, memory_limit=MEMORY_LIMIT)
    js.eval("const getJson = async (url, init) => (await fetch(url, init)).json()")
    return js


def test_a_response(allowed: Server) -> None:
    js = client(allowed)
    response = js["fetch"](f"{allowed.origin}/a?status=404&X-Tea=green#part").result()
    assert (response.status, response.ok, response.statusText, response.redirected) == (404, False, "Not Found", False)
    assert response.headers.get("x-tea") == "green" and response.url == f"{allowed.origin}/a?status=404&X-Tea=green"
    assert response.json().result().method == "GET" and response.bodyUsed


def test_a_request(allowed: Server) -> None:
    init = {"method": "post", "body": "é", "headers": {"X-Key": "1", "Host": "elsewhere"}}
    echo = asyncio.run(client(allowed).call_async("getJson", allowed.origin, init))
    assert (echo["method"], echo["body"], echo["headers"]["x-key"]) == ("POST", "é", "1")
    assert echo["headers"]["content-type"] == "text/plain;charset=UTF-8" and echo["headers"]["host"] in allowed.origin


def test_only_listed_origins_are_reached(allowed: Server, other: Server) -> None:
    with pytest.raises(JSError, match=r"TypeError: fetch failed.*fetch=\["):
        client().call("getJson", other.origin)
    redirect = f"{allowed.origin}/?status=302&location={other.origin}/"
    for url in (other.origin, redirect, allowed.origin.replace("http", "https"), f"file://{__file__}"):
        with pytest.raises(JSError, match="not among the origins"):
            client(allowed).call("getJson", url)
    with pytest.raises(JSError, match="credentials"):
        client(allowed).call("getJson", f"{allowed.origin}@{other.origin.removeprefix('http://')}")
    assert other.paths == []


@pytest.mark.parametrize(("status", "method", "body"), [(302, "GET", ""), (303, "GET", ""), (307, "POST", "data")])
def test_redirects(allowed: Server, other: Server, status: int, method: str, body: str) -> None:
    init = {"method": "POST", "body": "data", "headers": {"authorization": "secret"}}
    js = client(allowed, other)
    for target, authorization in (("/next", "secret"), (other.origin, None)):
        echo = js.call("getJson", f"{allowed.origin}/?status={status}&location={target}", init)
        assert (echo["method"], echo["body"], echo["headers"].get("authorization")) == (method, body, authorization)


def test_redirect_modes(allowed: Server) -> None:
    fetch, looping = client(allowed)["fetch"], f"{allowed.origin}/?status=302&location=%23again"
    assert fetch(looping, {"redirect": "manual"}).result().status == 302
    for mode, message in (("error", "redirects"), ("follow", "too many redirects")):
        with pytest.raises(JSError, match=message):
            fetch(looping, {"redirect": mode}).result()


def test_a_body_counts_against_the_memory_limit(allowed: Server) -> None:
    js = client(allowed)
    with pytest.raises(MemoryLimitError):
        js.call("eval", f"fetch('{allowed.origin}/big').catch(() => 'caught')")
    assert js.call("getJson", allowed.origin)["method"] == "GET"


def test_a_silent_server(allowed: Server) -> None:
    with pytest.raises(TimeLimitError):
        client(allowed, time_limit=0.3).call("getJson", f"{allowed.origin}/hang")
    js = client(allowed)
    aborted = f"fetch('{allowed.origin}/hang', {{ signal: AbortSignal.timeout(100) }}).catch(error => error.name)"
    assert js.call("eval", aborted) == "TimeoutError"
    js.run_until_idle()


def test_a_failed_exchange_is_a_type_error(allowed: Server) -> None:
    allowed.closing.set()
    with pytest.raises(JSError, match="TypeError: fetch failed"):
        client(allowed).call("getJson", f"{allowed.origin}/hang")
