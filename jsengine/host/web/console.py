"""Where the console's text goes."""

from __future__ import annotations

from jsengine.api import primitives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def write(level: str, text: str) -> None:
    primitives.current_context()._services().write(level, text)


def lend(services: Services) -> dict[str, object]:
    has_node = services.options.node
    return {"write": write, "hasNode": lambda: has_node}
