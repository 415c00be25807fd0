"""Checksums. The compression itself is in web/codec.py."""

from __future__ import annotations

import zlib

from jsengine.api.values.handles import JSBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def crc32(data: JSBuffer, start: int) -> int:
    with memoryview(data) as view:
        return zlib.crc32(view, start)


def lend(services: Services) -> dict[str, object]:
    return {"crc32": crc32}
