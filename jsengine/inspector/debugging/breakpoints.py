"""What a client has asked to stop at, and the stops that this has come to mean."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from jsengine.inspector.debugging.outlines import Stop
from jsengine.inspector.debugging.protocol import Json, ProtocolError
from jsengine.inspector.debugging.scripts import Script


@dataclass(eq=False)
class Breakpoint:
    id: str
    applies_to: Callable[[Script], bool]
    line: int
    column: int
    condition: str
    stops: list[Stop] = field(default_factory=list)


class Breakpoints:
    def __init__(self) -> None:
        self.by_id: dict[str, Breakpoint] = {}
        self.at_stop: dict[Stop, list[Breakpoint]] = {}
        # The script and range of each function that has had one.
        self.functions: set[tuple[Script, tuple[int, int]]] = set()

    def add(self, breakpoint: Breakpoint, scripts: list[Script]) -> list[Json]:
        if breakpoint.id in self.by_id:
            raise ProtocolError("Breakpoint at specified location already exists.")
        self.by_id[breakpoint.id] = breakpoint
        return [location for script in scripts if (location := self.resolve(breakpoint, script))]

    def resolve(self, breakpoint: Breakpoint, script: Script) -> Json | None:
        if not breakpoint.applies_to(script):
            return None
        if (found := script.first_stop_from(script.position(breakpoint.line, breakpoint.column))) is None:
            return None
        outline, first = found
        # A `finally` block makes several returns of one closing brace.
        for stop in outline.stops:
            if stop is first or (stop.position == first.position and stop.kind == first.kind):
                breakpoint.stops.append(stop)
                self.at_stop.setdefault(stop, []).append(breakpoint)
        self.functions.add((script, (outline.listing.start, outline.listing.end)))
        return script.location(first.position)

    def remove(self, id: str) -> None:
        if breakpoint := self.by_id.pop(id, None):
            for stop in breakpoint.stops:
                self.at_stop[stop].remove(breakpoint)
