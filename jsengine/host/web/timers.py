"""The native queue of timers, and the clock of `performance`."""

from __future__ import annotations

import time

from jsengine.api import primitives
from jsengine.api.outside import OUTSIDE
from jsengine.api.timer_functions import timer_functions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    outside = services.options.outside
    started = time.perf_counter()
    origin = time.time() * 1000

    def elapsed() -> float:
        return (time.perf_counter() - started) * 1000

    return {
        "queue": lambda: timer_functions(primitives.current_context()),
        "isNode": lambda: services.options.node,
        "now": elapsed if outside is OUTSIDE else lambda: outside.ask("performance.now", elapsed),
        "timeOrigin": lambda: outside.ask("performance.timeOrigin", lambda: origin),
    }
