"""The network side of `fetch`.

Each URL, the first and every redirect's, is checked as httpx itself has parsed it, so that no disagreement between two
parsers can lead elsewhere. Proxy settings and certificates named by the environment are not used.
"""

import asyncio
from functools import cache
from ssl import SSLContext
from typing import Any

from jsengine.api import primitives
from jsengine.api.errors import JSError, MemoryLimitError
from jsengine.api.origins import origin_of

MAX_REDIRECTS = 20
MAX_CONNECTIONS = 32
# A server that says nothing for this long has failed, time limit or not.
SILENCE_SECONDS = 300
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
# These would let a script address another site behind the same server, or unframe its request.
TRANSPORT_HEADERS = frozenset("host connection content-length transfer-encoding upgrade te trailer keep-alive".split())
BODY_HEADERS = frozenset("content-type content-encoding content-language content-location".split())
CREDENTIAL_HEADERS = frozenset("authorization cookie proxy-authorization".split())

Headers = list[tuple[str, str]]


def failure(reason: str) -> JSError:
    return JSError(f"fetch failed: {reason}", "TypeError")


@cache
def tls_context() -> SSLContext:
    import httpx

    return httpx.create_ssl_context(trust_env=False)


def origin_of_url(url: Any) -> str:
    return origin_of(url.scheme, url.raw_host.decode(), url.port)


def without(headers: Headers, names: frozenset[str]) -> Headers:
    return [(name, value) for name, value in headers if name.lower() not in names]


class Fetcher:
    def __init__(self, origins: frozenset[str]) -> None:
        self.origins = origins
        # Of the bodies that are in Python's memory on their way in or out.
        self.buffered_bytes = 0
        self.connections = 0

    def send(self, url: str, method: str, headers: list, body: bytes, redirect: str) -> dict[str, object]:
        """Gives `response`, a promise, and `abort`, a function."""
        if not self.origins:
            raise failure(f"{url} is not allowed; list its origin in Context(fetch=[...]) or --allow-fetch")
        try:
            import httpx  # noqa: F401
        except ImportError:
            raise failure("it needs httpx, which the extra jsengine-vm[fetch] installs") from None
        statistics = primitives.heap_stats(primitives.current_context())
        exchange = Exchange(self, int(statistics["memory_limit"] - statistics["used_bytes"]))
        exchange.buffer(len(body or b""))
        pairs = without([(str(name), str(value)) for name, value in headers], TRANSPORT_HEADERS)
        return {"response": exchange.run(url, method, pairs, body, redirect), "abort": exchange.abort}


class Exchange:
    """One request, its redirects and its response."""

    def __init__(self, fetcher: Fetcher, room: int) -> None:
        self.fetcher = fetcher
        self.room = room
        self.buffered_bytes = 0
        self.task: asyncio.Task[object] | None = None
        self.is_aborted = False

    def __del__(self) -> None:
        self.release()

    def buffer(self, size: int) -> None:
        self.buffered_bytes += size
        self.fetcher.buffered_bytes += size
        if self.fetcher.buffered_bytes > self.room:
            self.release()
            raise MemoryLimitError("The bodies that fetch is transferring do not fit in the memory limit")

    def release(self) -> None:
        self.fetcher.buffered_bytes -= self.buffered_bytes
        self.buffered_bytes = 0

    def abort(self) -> None:
        self.is_aborted = True
        if self.task is not None and not self.task.done():
            self.task.get_loop().call_soon_threadsafe(self.task.cancel)

    async def run(self, url: str, method: str, headers: Headers, body: bytes | None, redirect: str) -> object:
        import httpx

        self.task = asyncio.current_task()
        try:
            return None if self.is_aborted else await self.in_turn(url, method, headers, body, redirect)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise failure(f"{type(error).__name__} {error}".strip()) from error
        finally:
            self.task = None
            self.release()

    async def in_turn(self, *request: Any) -> object:
        import httpx

        # A semaphore would be bound to one asyncio loop, and a context may meet several.
        while self.fetcher.connections >= MAX_CONNECTIONS:
            await asyncio.sleep(0.01)
        self.fetcher.connections += 1
        try:
            async with httpx.AsyncClient(verify=tls_context(), trust_env=False, timeout=SILENCE_SECONDS) as client:
                return await self.follow(client, httpx.URL(request[0]), *request[1:])
        finally:
            self.fetcher.connections -= 1

    async def follow(
        self, client: Any, url: Any, method: str, headers: Headers, body: bytes | None, redirect: str
    ) -> dict[str, object]:
        # https://fetch.spec.whatwg.org/#http-redirect-fetch
        for redirects in range(MAX_REDIRECTS + 1):
            origin = origin_of_url(url)
            if origin not in self.fetcher.origins:
                raise failure(f"{origin} is not among the origins that this context may reach")
            client.cookies.clear()
            encoded = [(name, value.encode("latin-1")) for name, value in headers]
            async with client.stream(method, url, headers=encoded, content=body) as response:
                status = response.status_code
                if status not in REDIRECT_STATUSES or "location" not in response.headers or redirect == "manual":
                    return await self.read(response, redirects > 0)
            if redirect == "error":
                raise failure(f"{url} redirects")
            url = url.join(response.headers["location"])
            if (status == 303 and method not in ("GET", "HEAD")) or (status in (301, 302) and method == "POST"):
                method, body, headers = "GET", None, without(headers, BODY_HEADERS)
            if origin_of_url(url) != origin:
                headers = without(headers, CREDENTIAL_HEADERS)
        raise failure("too many redirects")

    async def read(self, response: Any, redirected: bool) -> dict[str, object]:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            self.buffer(len(chunk))
            body += chunk
        return {
            "url": str(response.url.copy_with(fragment=None)),
            "status": response.status_code,
            "statusText": response.reason_phrase,
            "headers": [(name.decode("latin-1"), value.decode("latin-1")) for name, value in response.headers.raw],
            "body": body,
            "redirected": redirected,
        }
