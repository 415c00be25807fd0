"""The system's error numbers, for `util.getSystemErrorName`."""

from __future__ import annotations

import errno
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def system_errors() -> list[tuple[int, str, str]]:
    return [(-number, name, os.strerror(number).lower()) for number, name in errno.errorcode.items()]


def lend(services: Services) -> dict[str, object]:
    return {"systemErrors": system_errors}
