"""Where a function can be stopped and counted."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from jsengine.inspector.debugging.model import Instruction, Listing, Point, Span, StaticScope
from jsengine.inspector.debugging.tracer import NO_REGISTER, Watched

# A turn is the end of a loop's body, which may have no other stop.
StopKind = Literal["statement", "debugger", "return", "call", "turn"]


@dataclass(frozen=True, eq=False)
class Stop:
    """`statement` is the position of the stop that starts the statement which this one is in."""

    kind: StopKind
    position: int
    statement: int
    scope: StaticScope


class Outline:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.spans = [span for span in listing.spans if span.offset < span.end_offset and span.offset < listing.length]
        self._offsets = [instruction.offset for instruction in listing.instructions]
        self._stop_of_span = {span: stop for span in self.spans if (stop := self._stop_for(span))}
        self._stop_at_offset = dict(self._stops_within_statements())
        self.stops = sorted(
            (stop for stop in (*self._stop_of_span.values(), *self._stop_at_offset.values())),
            key=lambda stop: stop.position,
        )
        # These come with the first of its functions that runs. Each point has its Span, or its Stop, or both.
        self.watched: Watched | None = None
        self._meanings: list[tuple[Span | None, Stop | None]] = []

    def _stop_for(self, span: Span) -> Stop | None:
        if span.stop is None:
            return None
        kind: StopKind = "debugger" if span.role == "debugger" else "return" if span.role == "return" else "statement"
        return Stop(kind, span.stop, span.stop, span.scope)

    def _stops_within_statements(self) -> Iterator[tuple[int, Stop]]:
        starts = {span.offset: stop for span, stop in self._stop_of_span.items() if span.role != "folded"}
        statement = self.listing.start
        for offset, name, _ in self.listing.instructions:
            if offset in starts:
                statement = starts[offset].position
            elif offset in self.listing.calls and starts:
                yield offset, Stop("call", self.listing.calls[offset], statement, self.scope_at(offset))
            elif name == "Loop":
                loops = [span for span in self.spans if span.offset <= offset < span.end_offset]
                position = loops[-1].start if loops else statement
                yield offset, Stop("turn", position, position, self.scope_at(offset))

    def scope_at(self, offset: int) -> StaticScope:
        scopes = self.listing.scopes
        return scopes[max(bisect_right(scopes, offset, key=lambda change: change[0]) - 1, 0)][1]

    def statement_at(self, offset: int) -> int | None:
        inside = [stop for span, stop in self._stop_of_span.items() if span.offset <= offset < span.end_offset]
        return inside[-1].position if inside else None

    def is_within(self, role: str, offset: int) -> bool:
        return any(span.role == role and span.offset <= offset < span.end_offset for span in self.spans)

    def ends_throw_statement(self, offset: int) -> bool:
        return self._instruction_at(offset).name == "Throw" and self.is_within("throw", offset)

    def _instruction_at(self, offset: int) -> Instruction:
        return self.listing.instructions[bisect_right(self._offsets, offset) - 1]

    # Points

    def fits(self, instructions: list[Instruction]) -> bool:
        return [each[:2] for each in instructions] == [each[:2] for each in self.listing.instructions]

    def bind(self, instructions: list[Instruction]) -> None:
        """To the code that runs, whose jumps may go past the statements that only jump."""
        points = sorted(self._points(instructions), key=lambda each: (each[0].offset, not each[0].is_edge))
        self._meanings = [(span, self._stop_of_span.get(span) if span else stop) for _, span, stop in points]
        self.watched = Watched(self, self.listing.length, [point for point, _, _ in points])

    def _points(self, instructions: list[Instruction]) -> Iterator[tuple[Point, Span | None, Stop | None]]:
        def edge(jump: Instruction) -> Point:
            return Point(jump.target or 0, jump.offset, jump.offset + 1, NO_REGISTER, True)

        yield Point(0, 0, self.listing.length, NO_REGISTER, False), None, None
        spans_at: dict[int, list[Span]] = {}
        for span in self.spans:
            if span.role == "folded":
                first, end = bisect_left(self._offsets, span.offset), bisect_left(self._offsets, span.end_offset)
                target = self.listing.instructions[end - 1].target
                for index in range(first, end):
                    if target not in (None, span.end_offset) and self.listing.instructions[index].target == target:
                        yield edge(instructions[index]), span, None
            elif span.role != "caught":
                spans_at.setdefault(span.offset, []).append(span)
                yield Point(span.offset, span.offset, span.end_offset, span.mirror, False), span, None
        for jump, planned in zip(instructions, self.listing.instructions, strict=True):
            target = planned.target
            while target is not None and target != jump.target and self._instruction_at(target).name == "Jump":
                yield from ((edge(jump), span, None) for span in spans_at.get(target, ()))
                target = self._instruction_at(target).target
        for offset, stop in self._stop_at_offset.items():
            yield Point(offset, 0, 0, NO_REGISTER, False), None, stop

    def stop_of_point(self, point: int) -> Stop | None:
        return self._meanings[point][1]

    def wake_at(self, stops: set[Stop]) -> None:
        assert self.watched is not None
        self.watched.set_waking([stop in stops for _, stop in self._meanings])

    def counts(self) -> dict[Span | None, int]:
        """How often each span has been reached while it was watched. None stands for the whole function."""
        counts: dict[Span | None, int] = dict.fromkeys((None, *self.spans), 0)
        for (span, stop), count in zip(self._meanings, self.watched.counts() if self.watched else (), strict=True):
            if span or not stop:
                counts[span] += count
        return counts
