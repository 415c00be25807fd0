"""HTTP exchanges, on httpx.

Each URL is checked as httpx itself has parsed it, so that no disagreement between two parsers can lead elsewhere.
Proxy settings and certificates named by the environment are not used, and no cookie is kept.

A body may be read by a later call than the one that fetched it, on another loop or on none. So connections live on a
thread of the engine's, where all contexts share a pool. Only the host's own client runs on the host's loop, if the
caller has one. An exchange's state is touched on its loop alone.
"""

from __future__ import annotations

import asyncio
import atexit
import contextlib
import copy
import os
import socket
import ssl
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import httpx

from jsengine import __version__
from jsengine.api.errors import script_error
from jsengine.api.origins import origin_of
from jsengine.host.loop.loop_thread import LoopThread

# For each context: the requests that may wait for their answers at once, and those whose bodies may be unread.
MOST_SENDING = 32
MOST_UNREAD = 256
READ_AHEAD_BYTES = 1 << 16
# How long a response's head waits for a short body, which spares the script a second wait.
GRACE_SECONDS = 0.005
# A server that says nothing for this long has failed, time limit or not.
SILENCE_SECONDS = 300
# These would let a script address another site behind the same server, or unframe its request.
TRANSPORT_HEADERS = frozenset(
    "host connection content-length transfer-encoding upgrade te trailer keep-alive expect proxy-connection".split()
)
METHODS_WITH_BODIES = ("POST", "PUT", "PATCH")
# By class, since Windows gives some of these the number of EINVAL.
CONNECTION_FAILURES: dict[type, tuple[str, str]] = {
    ConnectionRefusedError: ("ECONNREFUSED", "Connection refused"),
    ConnectionResetError: ("ECONNRESET", "Connection reset by peer"),
    ConnectionAbortedError: ("ECONNABORTED", "Software caused connection abort"),
    BrokenPipeError: ("EPIPE", "Broken pipe"),
}


class Refused(Exception):
    """A request that is not sent. Its arguments are a message and Node's code for it."""


class Engine:
    """The engine's loop, its thread and its client."""

    def __init__(self) -> None:
        self.process = os.getpid()
        self.thread = LoopThread("jsengine-network")
        self.loop = self.thread.loop
        self.clients: dict[str, httpx.AsyncClient] = {}
        atexit.register(self.stop)

    def client_for(self, scheme: str) -> httpx.AsyncClient:
        if scheme not in self.clients:
            # Reading the certificates takes longer than most requests. A context without any trusts nobody.
            verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if scheme == "http" else True
            limits = httpx.Limits(max_connections=None, max_keepalive_connections=MOST_SENDING, keepalive_expiry=4)
            client = httpx.AsyncClient(verify=verify, trust_env=False, timeout=SILENCE_SECONDS, limits=limits)
            client.headers.clear()
            self.clients.setdefault(scheme, client)
        return self.clients[scheme]

    async def wind_down(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        for client in self.clients.values():
            await client.aclose()
        # The generators that those tasks were reading are closed by tasks of their own.
        await self.loop.shutdown_asyncgens()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    def stop(self) -> None:
        if self.process == os.getpid():
            stopping = asyncio.run_coroutine_threadsafe(self.wind_down(), self.loop)
            stopping.add_done_callback(lambda _: self.thread.stop())
            self.thread.join(1)


ENGINES: dict[int, Engine] = {}
ENGINES_LOCK = threading.Lock()


def engine() -> Engine:
    """A forked child has its parent's loop without the thread, and starts its own."""
    process = os.getpid()
    if process not in ENGINES:
        with ENGINES_LOCK:
            if process not in ENGINES:
                ENGINES[process] = Engine()
    return ENGINES[process]


@cache
def fetch_headers() -> dict[str, str]:
    has_zstd = sys.version_info >= (3, 14) or (find_spec("backports") and find_spec("backports.zstd"))
    codings = ["gzip", "deflate", *(["br"] if find_spec("brotli") else []), *(["zstd"] if has_zstd else [])]
    return {"accept": "*/*", "user-agent": f"jsengine/{__version__}", "accept-encoding": ", ".join(codings)}


def causes_of(error: BaseException | None) -> list[BaseException]:
    if error is None:
        return []
    inner = getattr(error, "exceptions", None) or [error.__cause__ or error.__context__]
    return [error, *(cause for each in inner for cause in causes_of(each))]


def failure(error: BaseException) -> Exception:
    """As Node would name it. It has nothing of the error's own text, which may tell of proxies and addresses."""
    for cause in causes_of(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return script_error(f"the certificate is not trusted: {cause.verify_message}", code="CERT_UNTRUSTED")
        if isinstance(cause, ssl.SSLError) and cause.reason:
            return script_error(f"TLS failed: {cause.reason}", code="EPROTO")
        if isinstance(cause, socket.gaierror):
            return script_error("getaddrinfo ENOTFOUND: the host's name is not known", code="ENOTFOUND")
        if type(cause) in CONNECTION_FAILURES:
            code, words = CONNECTION_FAILURES[type(cause)]
            return script_error(f"{code}: {words}", code=code)
    if isinstance(error, httpx.TimeoutException):
        return script_error(f"the server did not answer in time ({type(error).__name__})", code="ETIMEDOUT")
    if isinstance(error, httpx.RemoteProtocolError | httpx.ReadError | httpx.WriteError):
        return script_error("the server closed the connection early, or broke the protocol", code="ECONNRESET")
    if "Content-Length" in str(error):
        return script_error("the body does not have its declared length", code="ERR_HTTP_CONTENT_LENGTH_MISMATCH")
    translated = script_error(f"the request failed with {type(error).__name__}", code="ERR_NETWORK")
    translated.__cause__ = error
    return translated


class Network:
    """What one context may reach, and what it has under way."""

    def __init__(self, origins: frozenset[str], client: httpx.AsyncClient | None) -> None:
        self.origins = origins
        self.client = client
        # The exchanges may be on several loops, so no semaphore will do.
        self.lock = threading.RLock()
        self.waiting: dict[Exchange, None] = {}
        self.sending: set[Exchange] = set()
        self.unread: set[Exchange] = set()

    @property
    def is_full(self) -> bool:
        return len(self.unread) >= MOST_UNREAD

    def open(
        self, text: str, method: str, pairs: list[tuple[str, str]], body: bytes | None, length: Any, is_for_fetch: bool
    ) -> Exchange:
        try:
            url = httpx.URL(text)
            origin = origin_of(url.scheme, url.raw_host.decode(), url.port)
            kept = [(name, value.encode("latin-1")) for name, value in pairs if name.lower() not in TRANSPORT_HEADERS]
            headers = httpx.Headers([(name.encode("ascii"), value) for name, value in kept])
        except (httpx.InvalidURL, UnicodeError) as error:
            raise Refused(f"the request is invalid: {error}", "ERR_INVALID_URL") from None
        if origin not in self.origins or url.userinfo or method.upper() == "CONNECT":
            raise Refused(f"{origin} is not among the origins that this context may reach", "ERR_ACCESS_DENIED")
        if length or (length == 0 and method in METHODS_WITH_BODIES):
            headers["content-length"] = str(int(length))
        client, loop = self.client or engine().client_for(url.scheme), None
        if self.client is not None:
            if client.is_closed:
                raise Refused("the context's http_client has been closed", "ERR_NETWORK")
            with contextlib.suppress(RuntimeError):
                loop = asyncio.get_running_loop()
        # Only `fetch` inflates bodies, and a part of one cannot be inflated.
        if "range" in headers or (not is_for_fetch and "accept-encoding" in client.headers):
            headers.setdefault("accept-encoding", "identity")
        for name, value in fetch_headers().items() if is_for_fetch else ():
            if name == "accept-encoding" or name not in client.headers:
                headers.setdefault(name, value)
        return Exchange(self, loop or engine().loop, client, method, url, headers, body)

    def queue(self, exchange: Exchange) -> None:
        with self.lock:
            self.waiting[exchange] = None
            self.admit()

    def admit(self) -> None:
        while self.waiting and len(self.sending) < MOST_SENDING:
            exchange = next(iter(self.waiting))
            del self.waiting[exchange]
            self.sending.add(exchange)
            try:
                exchange.loop.call_soon_threadsafe(exchange.admitted.set)
            except RuntimeError:
                self.sending.discard(exchange)

    def advance(self, exchange: Exchange, is_unread: bool) -> None:
        with self.lock:
            self.waiting.pop(exchange, None)
            self.sending.discard(exchange)
            (self.unread.add if is_unread else self.unread.discard)(exchange)
            self.admit()


class Exchange:
    def __init__(
        self,
        network: Network,
        loop: asyncio.AbstractEventLoop,
        client: httpx.AsyncClient,
        method: str,
        url: httpx.URL,
        headers: httpx.Headers,
        body: bytes | None,
    ) -> None:
        self.network = network
        self.loop = loop
        self.process = os.getpid()
        # The copy shares the connections, and has a cookie jar and hooks of its own.
        self.client = copy.copy(client)
        self.client.cookies = client.cookies
        self.client.event_hooks = {**client.event_hooks, "response": [*client.event_hooks["response"], self.note_head]}
        self.request = (method, url, headers, body)
        self.task: asyncio.Task[None] | None = None
        self.admitted = asyncio.Event()
        self.changed = asyncio.Event()
        self.head: dict[str, object] | None = None
        # The client's `auth` may make several requests, of which the last counts.
        self.latest_head: dict[str, object] = {}
        self.outgoing: deque[bytes | None] = deque()
        self.incoming = bytearray()
        self.is_over = False
        self.error: Exception | None = None

    # From any thread

    async def ask(self, question: Callable[..., Awaitable[object]], *arguments: object) -> object:
        """If the call that asks is stopped, the exchange ends."""
        if self.process != os.getpid() or self.loop.is_closed():
            raise script_error("the process or loop that had the connection is gone", code="ECONNRESET")
        try:
            if self.loop is asyncio.get_running_loop():
                return await self.answer(question, arguments)
            future = asyncio.run_coroutine_threadsafe(self.answer(question, arguments), self.loop)
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            self.close()
            raise

    def close(self) -> None:
        if self.process == os.getpid() and not self.is_over:
            self.network.advance(self, False)
            with contextlib.suppress(RuntimeError):
                self.loop.call_soon_threadsafe(self.cancel)

    # On its loop

    async def answer(self, question: Callable[..., Awaitable[object]], arguments: tuple[object, ...]) -> object:
        if self.task is None and not self.is_over:
            self.task = self.loop.create_task(self.run())
        return await question(*arguments)

    def announce(self) -> None:
        self.changed.set()
        self.changed.clear()

    async def until(self, condition: Callable[[], object]) -> None:
        while not (condition() or self.is_over):
            await self.changed.wait()

    def end(self, error: Exception | None) -> None:
        if not self.is_over:
            self.is_over, self.error = True, error
        self.network.advance(self, False)
        self.announce()

    def cancel(self) -> None:
        self.end(script_error("the request was cancelled", code="ABORT_ERR"))
        if self.task is not None:
            self.task.cancel()

    async def run(self) -> None:
        try:
            self.network.queue(self)
            await self.admitted.wait()
            if self.network.is_full:
                message = f"{MOST_UNREAD} responses are open; read or cancel their bodies"
                return self.end(script_error(message, code="EMFILE"))
            await self.transfer(*self.request)
            self.end(None)
        except Exception as error:
            self.end(failure(error))
        finally:
            self.task = None
            self.cancel()
            del self.client, self.request

    async def transfer(self, method: str, url: httpx.URL, headers: httpx.Headers, body: bytes | None) -> None:
        content = self.upload() if body is None else body
        request = self.client.build_request(method, url, headers=headers, content=content)
        response = await self.client.send(request, stream=True, follow_redirects=False)
        try:
            self.network.advance(self, True)
            self.head = self.latest_head
            self.announce()
            if response.is_stream_consumed:
                self.incoming += response.content
                return
            async for chunk in response.aiter_raw():
                self.incoming += chunk
                self.announce()
                await self.until(lambda: len(self.incoming) < READ_AHEAD_BYTES)
        finally:
            await response.aclose()

    async def note_head(self, response: httpx.Response) -> None:
        self.latest_head = {
            "status": response.status_code,
            "statusText": response.reason_phrase,
            "version": response.http_version.removeprefix("HTTP/"),
            "pairs": [(name.decode("latin-1"), value.decode("latin-1")) for name, value in response.headers.raw],
            # A hook or a mock has read the body, and httpx has then inflated it.
            "isDecoded": response.is_stream_consumed,
        }
        # Otherwise httpx prepares to follow it, and fails if it cannot.
        response.headers.pop("location", None)

    async def upload(self) -> AsyncIterator[bytes]:
        while True:
            await self.until(lambda: self.outgoing)
            chunk = self.outgoing.popleft()
            self.announce()
            if chunk is None:
                return
            yield chunk

    async def put_chunk(self, chunk: bytes | None) -> bool:
        self.outgoing.append(chunk)
        self.announce()
        await self.until(lambda: not self.outgoing or self.head)
        return not (self.is_over or self.head)

    def take_incoming(self) -> bytes:
        chunk = bytes(self.incoming)
        self.incoming.clear()
        self.announce()
        return chunk

    async def take_head(self) -> dict[str, object]:
        await self.until(lambda: self.head)
        if self.head is None:
            raise self.error  # type: ignore[misc]
        if not self.is_over:
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self.until(lambda: len(self.incoming) >= READ_AHEAD_BYTES), GRACE_SECONDS)
        return {**self.head, "hasEnded": self.is_over and self.error is None, "early": self.take_incoming()}

    async def take_chunk(self) -> bytes:
        """Empty at the end."""
        await self.until(lambda: self.incoming)
        if self.error is not None and not self.incoming:
            raise self.error
        return self.take_incoming()
