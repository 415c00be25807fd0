"""Loads the URL parser when the first URL is parsed."""

from __future__ import annotations

from importlib.machinery import PathFinder

from jsengine.api.files import package_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jsengine.host.services import Services


def link_parser() -> None:
    from jsengine.host.web.url_linker import link

    # Only the compiled part: the package around it imports typing and re, which takes longer than most jobs do.
    folder = package_folder("ada_url")
    spec = folder and PathFinder.find_spec("ada_url._ada_wrapper", [folder])
    if not spec or not spec.loader:
        raise ImportError("URL needs the package ada-url, which is missing: pip install ada-url")
    ada: Any = spec.loader.create_module(spec)
    link(lambda name: int(ada.ffi.cast("uintptr_t", ada.ffi.addressof(ada.lib, name))))


def lend(services: Services) -> dict[str, object]:
    return {"linkParser": link_parser}
