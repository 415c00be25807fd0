"""`fetch`, against servers that these tests start on loopback."""

import asyncio
import base64
import gzip
import hashlib
import itertools
import json
import random
import threading
import zlib

import brotli
import httpx
import pytest

from jsengine import Context, JSError, MemoryLimitError, TimeLimitError
from tests.host.web.conftest import Server
from tests.wpt.suite import ROOT

MIB = 1 << 20
MEMORY_LIMIT = 16 * MIB
HELPERS = """
    const getJson = async (url, init) => (await fetch(url, init)).json();
    const getText = async (url, init) => (await fetch(url, init)).text();
    const getSize = async (url, init) => (await (await fetch(url, init)).arrayBuffer()).byteLength;
"""


def client(*servers: Server, time_limit: float = 60, **options) -> Context:
    origins = [server.origin for server in servers]
    js = Context(fetch=origins, time_limit=time_limit, memory_limit=MEMORY_LIMIT, **options)
    js.eval(HELPERS)
    return js


def run(js: Context, body: str, *arguments):
    js.eval(f"globalThis.steps = async (url, other) => {{ {body} }}")
    return js.call("steps", *arguments)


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
        run(js, "await getSize(url).catch(() => 'caught')", allowed.serve_bytes(bytes(2 * MEMORY_LIMIT)))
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


def test_a_refused_connection_has_nodes_code(allowed: Server) -> None:
    allowed.shutdown()
    allowed.server_close()
    assert run(client(allowed), "return fetch(url).catch(error => error.cause.code)", allowed.origin) == "ECONNREFUSED"


def test_a_manual_redirect_may_lead_anywhere(allowed: Server) -> None:
    url = f"{allowed.origin}/?status=302&location=myapp:x"
    js = client(allowed)
    assert run(js, "return (await fetch(url, { redirect: 'manual' })).headers.get('location')", url) == "myapp:x"
    with pytest.raises(JSError, match="not among the origins"):
        js.call("getText", url)


@pytest.mark.parametrize(
    ("given", "granted"),
    [
        ("https://straße.example", "https://xn--strae-oqa.example"),
        ("HTTP://Example.COM:80/", "http://example.com"),
        ("http://[0:0::1]:8080", "http://[::1]:8080"),
    ],
)
def test_an_origin_is_granted_as_url_spells_it(given: str, granted: str) -> None:
    mock = httpx.AsyncClient(transport=httpx.MockTransport(lambda request: httpx.Response(200, text="reached")))
    js = Context(fetch=[given], http_client=mock)
    assert js.call("eval", f"new URL({given!r}).origin") == granted
    assert run(js, "return (await fetch(url)).text()", given) == "reached"
    with pytest.raises(JSError, match="not among the origins"):
        run(js, "await fetch(url)", "https://strasse.example")


# Codings

TEXT = " ".join(map(str, range(30000)))
DATA = TEXT.encode()


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(DATA[:999]) + gzip.compress(DATA[999:]) + bytes(9)),
        ("X-Gzip", gzip.compress(DATA)),
        ("gzip", gzip.compress(DATA)[:-8]),
        ("deflate", zlib.compress(DATA)),
        ("deflate", zlib.compress(DATA)[2:-4]),
        ("br", brotli.compress(DATA, quality=1)),
        ("deflate, br", brotli.compress(zlib.compress(DATA), quality=1)),
        ("identity", DATA),
        ("unknown", DATA),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_codings(allowed: Server, coding: str, body: bytes) -> None:
    assert client(allowed).call("getText", allowed.serve_bytes(body, content_encoding=coding)) == TEXT


def test_a_corrupt_body_is_a_type_error(allowed: Server) -> None:
    with pytest.raises(JSError, match="TypeError: terminated: incorrect header check"):
        client(allowed).call("getText", allowed.serve_bytes(DATA, content_encoding="gzip"))
    with pytest.raises(JSError, match="6 content codings"):
        client(allowed).call("getText", allowed.serve_bytes(DATA, content_encoding=",".join(["gzip"] * 6)))


def test_inflating_obeys_both_limits(allowed: Server) -> None:
    url = allowed.serve_bytes(gzip.compress(gzip.compress(bytes(4 * MIB)) * 4096), content_encoding="gzip, gzip")
    with pytest.raises(MemoryLimitError):
        client(allowed).call("getSize", url)
    with pytest.raises(TimeLimitError):
        run(client(allowed, time_limit=0.5), "for await (const chunk of (await fetch(url)).body);", url)


# Memory


def test_a_lasting_signal_keeps_no_bodies(allowed: Server) -> None:
    loop = "const { signal } = globalThis.kept = new AbortController(); for (let i = 0; i < 25; i++)"
    js, url = client(allowed), allowed.serve_bytes(bytes(MIB))
    run(js, f"{loop} await getSize(url, {{ signal }})", url)
    run(js, f"{loop} await (await fetch(new Request(url, {{ signal }}))).clone().blob()", url)


def test_garbage_is_not_counted(allowed: Server) -> None:
    js, url = client(allowed), allowed.serve_bytes(b"x" * 8 * MIB)
    assert [js.call("getSize", url) for _ in range(3)] == [8 * MIB] * 3
    assert [run(js, "return (await getText(url)).length", url) for _ in range(3)] == [8 * MIB] * 3


def test_a_body_larger_than_the_limit_can_be_streamed(allowed: Server) -> None:
    url = allowed.serve_chunks(lambda: itertools.repeat(bytes(MIB), 40))
    count = "let size = 0; for await (const chunk of (await fetch(url)).body) size += chunk.length; return size"
    assert run(client(allowed), count, url) == 40 * MIB


def test_waiting_requests_count_against_the_limit(allowed: Server) -> None:
    with pytest.raises(MemoryLimitError):
        run(client(allowed), "for (;;) fetch(`${url}/hang`, { method: 'PUT', body: 'x'.repeat(6e4) })", allowed.origin)


# Streams


def test_chunks_are_read_as_they_come(allowed: Server) -> None:
    first_was_read = threading.Event()
    url = allowed.serve_chunks(lambda: (b"one" if turn == 0 else b"%d" % first_was_read.wait(30) for turn in range(2)))
    steps = """
        const reader = (await fetch(url)).body.pipeThrough(new TextDecoderStream()).getReader();
        const first = await reader.read();
        other();
        return [first.value, (await reader.read()).value, (await reader.read()).done];
    """
    assert run(client(allowed), steps, url, first_was_read.set) == ["one", "1", True]


@pytest.mark.parametrize("ending", ["await response.body.cancel()", "controller.abort()", "response = null"])
def test_an_abandoned_body_closes_its_connection(allowed: Server, ending: str) -> None:
    js, url = client(allowed), allowed.serve_chunks(lambda: itertools.repeat(bytes(1000)))
    js.eval("const controller = new AbortController(); let response")
    run(js, f"response = await fetch(url, {{ signal: controller.signal }}); {ending}", url)
    js.collect_garbage()
    assert allowed.hung_up.wait(30)


def test_aborting_fails_the_body(allowed: Server) -> None:
    steps = """
        const controller = new AbortController(), { signal } = controller;
        const [streamed, unread] = [await fetch(url, { signal }), await fetch(url, { signal })];
        const { closed } = streamed.body.getReader();
        controller.abort("why");
        return Promise.all([closed, unread.text(), fetch(url, { signal })].map((promise) => promise.catch(String)));
    """
    assert run(client(allowed), steps, allowed.serve_chunks(lambda: itertools.repeat(b"x" * 999))) == ["why"] * 3


def test_a_body_that_is_cut_short_fails(allowed: Server) -> None:
    url = allowed.serve_bytes(b"abc", **{"content-length": "9", "connection": "close"})
    with pytest.raises(JSError, match="TypeError: terminated"):
        client(allowed).call("getText", url)


def test_a_body_outlives_the_loop_that_fetched_it(allowed: Server) -> None:
    js, url = client(allowed), allowed.serve_bytes(b"x" * MIB)
    js.eval("let kept; const start = async (url) => void (kept = await fetch(url))")
    asyncio.run(js.call_async("start", url))
    assert len(asyncio.run(js.call_async("kept.text"))) == MIB


def test_uploads(allowed: Server) -> None:
    js = client(allowed)
    stream = "ReadableStream.from(['a', 'é']).pipeThrough(new TextEncoderStream())"
    echo = run(js, f"return getJson(url, {{ method: 'PUT', body: {stream}, duplex: 'half' }})", allowed.origin)
    assert (echo["body"], echo["headers"]["transfer-encoding"]) == ("aé", "chunked")
    echo = js.call("getJson", f"{allowed.origin}/?status=307&location=/next", {"method": "POST", "body": TEXT})
    assert (echo["body"], echo["headers"]["content-length"]) == (TEXT, str(len(TEXT)))
    failing = "new ReadableStream({ pull: (controller) => controller.error('why') })"
    steps = f"return fetch(url, {{ method: 'PUT', body: {failing}, duplex: 'half' }}).catch(error => error.cause)"
    assert run(js, steps, allowed.origin) == "why"


def test_a_form_goes_there_and_back(allowed: Server) -> None:
    allowed.routes["/back"] = lambda handler: handler.reply(handler.body, content_type=handler.headers["content-type"])
    steps = """
        const body = new FormData();
        body.append('a"\\r\\nb', "é");
        body.append("file", new Blob([other], { type: "image/png" }), "x\\ny.png");
        const form = await (await fetch(url, { method: "POST", body })).formData(), file = form.get("file");
        return [[...form][0], file.name, file.type, await file.bytes()];
    """
    data = random.Random(1).randbytes(100000)
    returned = run(client(allowed), steps, f"{allowed.origin}/back", data)
    assert returned == [['a"\r\nb', "é"], "x\ny.png", "image/png", data]


def test_many_requests_at_once_and_connections_that_last(allowed: Server) -> None:
    js = client(allowed)
    steps = "return Promise.all((await Promise.all(Array.from({ length: 60 }, () => fetch(url)))).map(r => r.text()))"
    assert run(js, steps, allowed.serve_bytes(b"x" * 70000)) == ["x" * 70000] * 60
    assert len({js.call("getJson", allowed.origin)["port"] for _ in range(40)}) < 40


# Other kinds of URL, and integrity


def test_integrity(allowed: Server) -> None:
    js, url = client(allowed), allowed.serve_bytes(DATA)
    right = "sha384-" + base64.b64encode(hashlib.sha384(DATA).digest()).decode()
    for metadata in right, f"sha256-wrong {right}", "md5-unknown":
        assert js.call("getText", url, {"integrity": metadata}) == TEXT
    for metadata in "sha256-wrong", f"{right} sha512-wrong":
        with pytest.raises(JSError, match="integrity mismatch"):
            js.call("getText", url, {"integrity": metadata})


def test_data_and_blob_urls_need_no_grant() -> None:
    js = client()
    assert [js.call("getText", url) for url in ("data:,a%20b#c", "data:text/html;base64,w6k=")] == ["a b", "é"]
    assert run(js, "return getText(URL.createObjectURL(new Blob(['kept'])))") == "kept"


@pytest.mark.skipif(not ROOT.is_dir(), reason="the web-platform-tests are absent")
def test_data_urls_agree_with_the_standard() -> None:
    js = Context()
    read = "return fetch(url).then(async r => [r.headers.get('content-type'), [...await r.bytes()]], () => [null])"
    for url, kind, *body in json.loads((ROOT / "fetch/data-urls/resources/data-urls.json").read_text(encoding="utf-8")):
        assert run(js, read, url) == ([None] if kind is None else [kind or "text/plain;charset=US-ASCII", *body]), url


# The host's own client


def test_the_hosts_client_is_used_and_keeps_no_cookies(allowed: Server, other: Server) -> None:
    async def main() -> None:
        async with httpx.AsyncClient(headers={"x-app": "1"}, follow_redirects=True, trust_env=False) as own:
            js = client(allowed, http_client=own)
            await own.get(allowed.origin)
            await js.call_async("getJson", f"{allowed.origin}/?set-cookie=a%3D1")
            echo = await js.call_async("getJson", allowed.origin)
            assert echo["headers"]["x-app"] == "1" and "cookie" not in echo["headers"] and not own.cookies
            with pytest.raises(JSError, match="not among the origins"):
                await js.call_async("getJson", f"{allowed.origin}/?status=302&location={other.origin}/")
        with pytest.raises(JSError, match="has been closed"):
            await js.call_async("getJson", allowed.origin)

    asyncio.run(main())
    assert other.paths == []


def test_the_hosts_client_may_have_a_proxy(allowed: Server, other: Server) -> None:
    js = client(allowed, http_client=httpx.AsyncClient(proxy=other.origin))
    assert js.call("getJson", f"{allowed.origin}/a")["path"] == f"{allowed.origin}/a"
    assert (allowed.paths, other.paths) == ([], ["/a"])


def test_the_client_must_be_asynchronous() -> None:
    with httpx.Client() as wrong, pytest.raises(TypeError, match="AsyncClient"):
        Context(http_client=wrong)
