"""What a script may ask of the network. asyncio, ssl and httpx are imported only for a request that is allowed."""

from __future__ import annotations

import weakref

from jsengine.api import primitives
from jsengine.api.errors import script_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from jsengine.api.options import Options
    from jsengine.host.services import Services
    from jsengine.host.web.network import Exchange, Network

# Of the URL and the headers together. Servers refuse far less.
MOST_HEAD_CHARACTERS = 1 << 20


def refusal(message: str, code: str, is_for_fetch: bool) -> Exception:
    if is_for_fetch:
        return script_error(f"fetch failed: {message}", "TypeError", code=code)
    return script_error(message, code=code)


class Remote:
    """A script's hold on an exchange, which ends when the script lets go of it."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        self.finalizer = weakref.finalize(self, exchange.close)

    async def head(self) -> object:
        return await self.exchange.ask(self.exchange.take_head)

    async def read(self) -> object:
        return await self.exchange.ask(self.exchange.take_chunk)

    def write(self, data: Any) -> object:
        return self.exchange.ask(self.exchange.put_chunk, None if data is None else bytes(data))

    def close(self) -> None:
        self.finalizer()


def exchange_opener(options: Options, collect_garbage: Callable[[], object]) -> Callable[..., object]:
    origins, client = options.fetch, options.http_client
    network: Network | None = None

    def open_exchange(
        url: str, method: str, headers: list, body: bytes | None, length: int | None, is_for_fetch: bool
    ) -> dict[str, Any]:
        nonlocal network
        if not origins:
            message = f"{url} is not allowed; list its origin in Context(fetch=[...]) or --allow-fetch"
            raise refusal(message, "ERR_ACCESS_DENIED", is_for_fetch)
        try:
            from jsengine.host.web.network import Network, Refused
        except ModuleNotFoundError as error:
            message = f"it needs {error.name}, which the extra jsengine-vm[fetch] installs"
            raise refusal(message, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", is_for_fetch) from None
        pairs = [(str(name), str(value)) for name, value in headers]
        network = network or Network(origins, client)
        if network.is_full:
            # Responses that scripts have dropped unread still hold their connections.
            collect_garbage()
        try:
            if len(url) + sum(len(name) + len(value) for name, value in pairs) > MOST_HEAD_CHARACTERS:
                raise Refused("the URL and headers take more than 1 MiB", "HPE_HEADER_OVERFLOW")
            remote = Remote(network.open(url, method, pairs, body, length, is_for_fetch))
        except Refused as error:
            raise refusal(error.args[0], error.args[1], is_for_fetch) from None
        return {"head": remote.head, "read": remote.read, "write": remote.write, "close": remote.close}

    return open_exchange


def lend(services: Services) -> dict[str, object]:
    options = services.options
    open_exchange = exchange_opener(options, lambda: primitives.collect_garbage(primitives.current_context()))
    return {"open": options.open_exchange or open_exchange}
