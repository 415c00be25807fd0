"""A source as the protocol sees it: with an id, a URL, and lines and columns that count from 0."""

from __future__ import annotations

import hashlib
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from jsengine.inspector.debugging.model import Instruction
from jsengine.inspector.debugging.outlines import Outline, Stop
from jsengine.inspector.debugging.shadows import Shadow

LINE_END = re.compile("\r\n|[\n\r\u2028\u2029]")
ASTRAL = re.compile("[\U00010000-\U0010ffff]")
LAST_COMMENTS = re.compile(r"^//[#@] *(sourceURL|sourceMappingURL)=([^\s'\"]+)\s*$", re.M)


class Script:
    def __init__(self, number: int, shadow: Shadow) -> None:
        self.id = str(number)
        self.filename = shadow.filename
        self.is_module = shadow.is_module
        self._shadow = shadow
        self._outlines: list[Outline] = []
        self._outlines_at: dict[tuple[int, int], list[Outline]] = {}
        # The start, end and template of the functions that have no outline yet, by their start.
        self._unread: list[tuple[int, int, int]] = [(0, len(self._units), 0)]

    @property
    def text(self) -> str:
        return self._shadow.text

    @cached_property
    def _units(self) -> str:
        """The text with a character for each UTF-16 unit."""
        return ASTRAL.sub("\ufffd\ufffd", self.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_END.finditer(self._units))]

    @cached_property
    def comments(self) -> dict[str, str]:
        return dict(LAST_COMMENTS.findall(self.text)) if "URL=" in self._units else {}

    @cached_property
    def url(self) -> str:
        if "sourceURL" in self.comments:
            return self.comments["sourceURL"]
        if os.path.isfile(self.filename):
            return Path(os.path.abspath(self.filename)).as_uri()
        return "" if self.filename.startswith("<") else self.filename

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode(errors="surrogatepass")).hexdigest()

    def lines(self) -> list[str]:
        return LINE_END.split(self.text)

    @property
    def length(self) -> int:
        return len(self._units)

    def line_and_column(self, position: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, position) - 1
        return line, position - self._line_starts[line]

    def location(self, position: int) -> dict[str, object]:
        line, column = self.line_and_column(position)
        return {"scriptId": self.id, "lineNumber": line, "columnNumber": column}

    def position(self, line: int, column: int) -> int:
        """A column past the end of its line is the start of the next, and a line past the last is beyond all."""
        starts = [*self._line_starts[max(line, 0) : max(line, 0) + 2], self.length + 1, self.length + 1]
        return min(starts[0] + max(column, 0), starts[1])

    # Functions

    @cached_property
    def _debugger_words(self) -> list[int]:
        return [match.start() for match in re.finditer(r"\bdebugger\b", self._units)]

    def mentions_debugger(self, start: int, end: int) -> bool:
        return bisect_left(self._debugger_words, start) < bisect_left(self._debugger_words, end)

    def _read(self, start: int, end: int) -> None:
        """Outlines the functions that overlap the range. Those that are unread do not overlap each other."""
        while True:
            first = bisect_left(self._unread, start, key=lambda function: function[1])
            last = bisect_right(self._unread, end, key=lambda function: function[0])
            if first >= last:
                return
            listings = [each for _, _, template in self._unread[first:last] for each in self._shadow.compile(template)]
            self._unread[first:last] = sorted(inner for listing in listings for inner in listing.inner)
            for outline in map(Outline, listings):
                self._outlines.append(outline)
                self._outlines_at.setdefault((outline.listing.start, outline.listing.end), []).append(outline)

    def watched(self) -> list[Outline]:
        return [outline for outline in self._outlines if outline.watched]

    def outlines(self, start: int = 0, end: int | None = None) -> list[Outline]:
        end = self.length if end is None else end
        self._read(start, end)
        return [each for each in self._outlines if each.listing.start <= end and start <= each.listing.end]

    def outline_of(self, start: int, end: int, instructions: list[Instruction]) -> Outline | None:
        """A class's constructor and initializers have the same range."""
        # Of the functions that end here, all but this one may well stay unread.
        for probe in (start, max(end - 1, start)):
            self._read(probe, probe)
        for outline in self._outlines_at.get((start, end), ()):
            if outline.fits(instructions):
                if outline.watched is None:
                    outline.bind(instructions)
                return outline
        return None

    def stops_between(self, start: int, end: int) -> Iterator[tuple[Outline, Stop]]:
        for outline in self.outlines(start, end):
            yield from (
                (outline, stop) for stop in outline.stops if start <= stop.position < end and stop.kind != "turn"
            )

    def first_stop_from(self, position: int) -> tuple[Outline, Stop] | None:
        reach = 256
        while True:
            found = min(self.stops_between(position, position + reach), key=lambda each: each[1].position, default=None)
            if found or position + reach > self.length:
                return found
            reach *= 8
