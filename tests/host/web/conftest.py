"""Servers on loopback, for the tests of `fetch` and `http`."""

import json
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


class Handler(BaseHTTPRequestHandler):
    """Echoes the request as JSON, with the status and headers that the query names, unless the path has a route."""

    server: "Server"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def read_body(self) -> bytes:
        if self.headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        body = bytearray()
        while size := int(self.rfile.readline() or b"0", 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return bytes(body)

    def reply(self, body: bytes, status: int = 200, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"content-length": str(len(body)), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def stream(self, chunks: Iterator[bytes]) -> None:
        self.send_response(200)
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def answer(self) -> None:
        url = urlsplit(self.path)
        self.server.paths.append(url.path)
        self.body = self.read_body()
        if url.path == "/hang":
            self.close_connection = True
            self.server.closing.wait()
        elif url.path in self.server.routes:
            self.server.routes[url.path](self)
        else:
            query = dict(parse_qsl(url.query))
            headers = {name.lower(): value for name, value in self.headers.items()}
            echo = {"method": self.command, "path": self.path, "headers": headers, "port": self.client_address[1]}
            body = json.dumps({**echo, "body": self.body.decode(errors="replace")}).encode()
            self.reply(body, int(query.pop("status", 200)), **query)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *arguments: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.paths: list[str] = []
        self.routes: dict[str, Callable[[Handler], None]] = {}
        self.closing = threading.Event()
        # Set when a client has gone away in the middle of a response.
        self.hung_up = threading.Event()

    def serve_bytes(self, body: bytes, **headers: str) -> str:
        path = f"/route{len(self.routes)}"
        self.routes[path] = lambda handler: handler.reply(body, **headers)
        return self.origin + path

    def serve_chunks(self, make_chunks: Callable[[], Iterator[bytes]]) -> str:
        path = f"/route{len(self.routes)}"
        self.routes[path] = lambda handler: handler.stream(make_chunks())
        return self.origin + path

    def handle_error(self, request: object, address: object) -> None:
        self.hung_up.set()


def serve() -> Iterator[Server]:
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


allowed = pytest.fixture(serve, name="allowed")
other = pytest.fixture(serve, name="other")
