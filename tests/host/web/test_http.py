"""Node's `http` and `https` clients, against servers that these tests start on loopback."""

import gzip
import itertools
import json

import httpx
import pytest

from jsengine import Context, MemoryLimitError, TimeLimitError
from tests.host.web.conftest import Handler, Server

MIB = 1 << 20
HELPERS = """
    const http = require("http"), https = require("https"), { once } = require("events");
    const { Readable } = require("stream"), { pipeline } = require("stream/promises");
    const { text, json } = require("stream/consumers");
    const responseTo = async (request) => (await once(request, "response"))[0];
    const failureOf = async (request) => (await once(request, "error"))[0];

    // The events of a request and its response, up to the last "close".
    function eventsOf(request, onResponse = (response) => response.resume()) {
      const seen = [];
      const watch = (emitter, prefix, types) => {
        for (const type of types) emitter.on(type, (value) => seen.push(prefix + (value?.code ?? type)));
        return new Promise((resolve) => emitter.on("close", resolve));
      };
      let responseClosed;
      const requestClosed = watch(request, "", ["socket", "finish", "response", "abort", "timeout", "error", "close"]);
      request.on("response", (response) => {
        responseClosed = watch(response, "response ", ["end", "aborted", "error", "close"]);
        onResponse(response);
      });
      return requestClosed.then(() => responseClosed).then(() => seen);
    }
"""


def run(server: Server, body: str, *arguments, time_limit: float = 60):
    lines = []
    options = {"memory_limit": 16 * MIB, "console": lambda *line: lines.append(line), "time_limit": time_limit}
    with Context(node=True, fetch=[server.origin], **options) as js:
        js.eval(f"{HELPERS} globalThis.steps = async (url, other) => {{ {body} }}", time_limit=None)
        result = js.call("steps", *arguments or [server.origin])
    assert lines == []
    return result


def test_a_response(allowed: Server) -> None:
    def answer(handler: Handler) -> None:
        handler.send_response(404, "Not Here")
        pairs = [("Set-Cookie", "a"), ("Set-Cookie", "b"), ("ETag", "1"), ("ETag", "2"), ("Vary", "x"), ("Vary", "y")]
        for name, value in [*pairs, ("__proto__", "p"), ("Content-Length", "5")]:
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write("žluk".encode())

    allowed.routes["/"] = answer
    assert run(
        allowed,
        """const response = await responseTo(http.get(url)), { headers } = response;
        return [response.statusCode, response.statusMessage, response.httpVersion, headers["set-cookie"], headers.etag,
          headers.vary, headers.__proto__, response.headersDistinct.etag, response.rawHeaders.includes("ETag"),
          await text(response), response.complete]""",
    ) == [404, "Not Here", "1.1", ["a", "b"], "1", "x, y", "p", ["1", "2"], True, "žluk", True]


def test_a_request(allowed: Server) -> None:
    echo = run(
        allowed,
        """const { hostname, port } = new URL(url);
        const headers = { "X-List": [1, 2], Cookie: ["a=1", "b=2"], Host: "other" };
        const request = http.request({ hostname, port, method: "put", path: "/a?b=c", auth: "me:secret", headers });
        return json(await responseTo(request.setHeader("X-Late", " 7 ").end("é")))""",
    )
    assert (echo["method"], echo["path"], echo["body"]) == ("PUT", "/a?b=c", "é")
    assert echo["headers"] == {
        "host": allowed.origin.removeprefix("http://"),
        "x-list": "2",
        "cookie": "a=1; b=2",
        "authorization": "Basic bWU6c2VjcmV0",
        "x-late": "7",
        "content-length": "2",
    }


@pytest.mark.parametrize(
    ("headers", "framing"), [({}, "transfer-encoding"), ({"content-length": 300000}, "content-length")]
)
def test_a_body_that_is_piped(allowed: Server, headers: dict[str, int], framing: str) -> None:
    echo = run(
        allowed,
        f"""const request = http.request(url, {{ method: "POST", headers: {json.dumps(headers)} }});
        const response = responseTo(request);
        await pipeline(Readable.from(["a", "b", "c"].map((letter) => letter.repeat(1e5))), request);
        return json(await response)""",
    )
    assert echo["body"] == "a" * 100000 + "b" * 100000 + "c" * 100000
    assert framing in echo["headers"]


def test_a_body_that_waits_for_leave(allowed: Server) -> None:
    steps = """const request = http.request(url, { method: "PUT", headers: { expect: "100-continue" } });
        return (await json(await responseTo(request.on("continue", () => request.end("go"))))).body"""
    assert run(allowed, steps) == "go"


def test_nothing_is_followed_or_inflated(allowed: Server) -> None:
    url = allowed.serve_bytes(gzip.compress(b"inside"), status=302, location="/next", content_encoding="gzip")
    steps = """const response = await responseTo(http.get(url));
        return [response.headers.location, await text(response.pipe(require("zlib").createGunzip()))]"""
    assert run(allowed, steps, url) == ["/next", "inside"]
    assert len(allowed.paths) == 1


@pytest.mark.parametrize(
    ("steps", "events"),
    [
        ("return eventsOf(http.get(url))", "socket, finish, response, response end, response close, close"),
        ("const request = http.request(url), seen = eventsOf(request); request.abort(); return seen", "abort, close"),
        ("return eventsOf(http.request(url).destroy())", "ECONNRESET, close"),
        (
            "const request = http.get(url + '/hang', { timeout: 5 });"
            "return eventsOf(request.on('timeout', () => request.destroy()))",
            "socket, finish, timeout, ECONNRESET, close",
        ),
        (
            "const controller = new AbortController();"
            "const request = http.get(url + '/hang', { signal: controller.signal });"
            "return eventsOf(request.on('finish', () => setTimeout(() => controller.abort())))",
            "socket, finish, ABORT_ERR, close",
        ),
        (
            "return eventsOf(http.get(url + '/cut'))",
            "socket, finish, response, response aborted, close, response ECONNRESET, response close",
        ),
    ],
    ids=["whole", "aborted", "destroyed", "silent", "signal", "cut"],
)
def test_events(allowed: Server, steps: str, events: str) -> None:
    def cut(handler: Handler) -> None:
        handler.close_connection = True
        handler.reply(b"half", **{"content-length": "8"})

    allowed.routes["/cut"] = cut
    assert ", ".join(run(allowed, steps)) == events


def test_only_listed_origins_are_reached(allowed: Server, other: Server) -> None:
    codes = run(
        allowed,
        """const codes = [];
        for (const [target, options] of [
          [other, {}], [url, { port: new URL(other).port }], [url, { path: other }], [url, { socketPath: "none" }],
          [url, { method: "CONNECT" }], [url, { headers: { upgrade: "websocket" } }],
          [url, { hostname: `${new URL(url).host}@${new URL(other).hostname}`, port: new URL(other).port }],
        ]) codes.push((await failureOf(http.get(target, options))).code);
        return [...codes, (await failureOf(https.get(url.replace("http", "https")))).code]""",
        allowed.origin,
        other.origin,
    )
    assert codes == ["ERR_ACCESS_DENIED"] * 6 + ["ERR_INVALID_URL", "ERR_ACCESS_DENIED"]
    assert allowed.paths == other.paths == []


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("http.get(url, { path: '/a b' })", "ERR_UNESCAPED_CHARACTERS"),
        ("http.get(url, { method: 'GET /' })", "ERR_INVALID_HTTP_TOKEN"),
        ("http.get(url, { headers: { a: '1\\r\\nb: 2' } })", "ERR_INVALID_CHAR"),
        ("http.get(url, { headers: { a: undefined } })", "ERR_HTTP_INVALID_HEADER_VALUE"),
        ("http.get(url, { agent: 1 })", "ERR_INVALID_ARG_TYPE"),
        ("http.get(url).setHeader('a', 1)", "ERR_HTTP_HEADERS_SENT"),
        ("https.get(url)", "ERR_INVALID_PROTOCOL"),
        ("http.get('nowhere')", "ERR_INVALID_URL"),
        ("http.createServer().listen()", "ERR_ACCESS_DENIED"),
    ],
)
def test_misuse_throws(allowed: Server, call: str, code: str) -> None:
    assert run(allowed, f"try {{ {call} }} catch (error) {{ return error.code }}") == code


def test_an_endless_body_obeys_the_limits(allowed: Server) -> None:
    url = allowed.serve_chunks(lambda: itertools.repeat(bytes(1 << 16)))
    with pytest.raises(MemoryLimitError):
        run(allowed, "await (await responseTo(http.get(url))).toArray()", url)
    with pytest.raises(TimeLimitError):
        run(allowed, "await once((await responseTo(http.get(url))).resume(), 'end')", url, time_limit=0.2)


def test_a_body_is_read_as_it_comes_and_its_connection_closed(allowed: Server) -> None:
    url = allowed.serve_chunks(lambda: itertools.repeat(bytes(1 << 16)))
    steps = """let size = 0;
        for await (const chunk of await responseTo(http.get(url))) if ((size += chunk.length) > 2e7) break;
        return size"""
    assert run(allowed, steps, url) > 2e7
    assert allowed.hung_up.wait(30)


def test_https_goes_through_the_hosts_client() -> None:
    transport = httpx.MockTransport(lambda request: httpx.Response(200, text=str(request.url)))
    with Context(node=True, fetch=["https://api.test"], http_client=httpx.AsyncClient(transport=transport)) as js:
        js.eval(HELPERS)
        js.eval("var steps = async () => text(await responseTo(https.get({ host: 'api.test', path: '/a' })))")
        assert js.call("steps") == "https://api.test/a"


def test_a_handler_can_be_called_without_a_server(allowed: Server) -> None:
    steps = """const { PassThrough } = require("stream"), socket = new PassThrough();
        const server = http.createServer((request, response) => response.writeHead(201, { A: 1 }).end(request.url));
        const request = Object.assign(new http.IncomingMessage(socket), { url: "/made" });
        const response = new http.ServerResponse(request);
        response.assignSocket(socket);
        server.emit("request", request, response);
        await once(response, "finish");
        return text(socket.end())"""
    assert run(allowed, steps) == "HTTP/1.1 201 Created\r\nA: 1\r\n\r\n/made"


def test_an_answer_that_overtakes_the_end_of_its_request(allowed: Server) -> None:
    assert run(
        allowed,
        """const request = http.request(`${url}/echo`, { method: "POST", headers: { "content-length": 3 } });
        const final = request._final;
        request._final = (callback) => final.call(request, () => responseEnded.then(() => setImmediate(callback)));
        const responseEnded = responseTo(request).then(text), events = eventsOf(request, () => {});
        request.write("tea");
        const error = await new Promise((resolve) => request.end(resolve));
        return [error?.code ?? null, (await events).filter((type) => !type.startsWith("response"))]""",
    ) == [None, ["socket", "finish", "close"]]
