"""Many packages only ask `typeof fetch`, which must not cost them the import of asyncio and ssl."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    fetchers = []
    origins = services.options.fetch

    def send(url: str, method: str, headers: list, body: bytes, redirect: str) -> dict[str, object]:
        from jsengine.host.web.network import Fetcher

        if not fetchers:
            fetchers.append(Fetcher(origins))
        return fetchers[0].send(url, method, headers, body, redirect)

    return {"send": send}
