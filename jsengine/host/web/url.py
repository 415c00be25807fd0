"""Loads the URL parser when the first URL is parsed."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def link_parser() -> None:
    from ada_url.ada_adapter import ffi, lib

    from jsengine.host.web.url_linker import link

    link(lambda name: int(ffi.cast("uintptr_t", ffi.addressof(lib, name))))


def lend(services: Services) -> dict[str, object]:
    return {"linkParser": link_parser}
