"""The event loop's timers."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    return {**services.loop.timer_functions()}
