"""The kind of system, by the name that Node gives it."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    name = "win32" if sys.platform == "win32" else sys.platform.rstrip("0123456789")
    return {"platform": lambda: services.options.outside.ask("process.platform", lambda: name)}
