"""The clock of `performance` and of events. It starts when it is first read, in each copy of a snapshot anew."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    outside = services.options.outside
    started: float | None = None
    origin: float | None = None

    def now(reader: str) -> float:
        nonlocal started
        seconds = outside.steady_seconds(reader)
        if started is None:
            # No reading is zero, which scripts take to mean that nothing has been measured.
            started = seconds - 1e-6
        return (seconds - started) * 1000

    def time_origin() -> float:
        nonlocal origin
        if origin is None:
            origin = outside.wall_seconds("performance.timeOrigin") * 1000 - now("performance.timeOrigin.now")
        return origin

    return {"now": now, "timeOrigin": time_origin}
