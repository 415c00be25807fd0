"""`coverage`, and the counts as LCOV and as the protocol has them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from jsengine.api.context import Context
from jsengine.api.errors import Error
from jsengine.inspector.debugging.model import Span
from jsengine.inspector.debugging.outlines import Outline
from jsengine.inspector.debugging.protocol import Json
from jsengine.inspector.debugging.scripts import Script
from jsengine.inspector.debugging.targets import Target, target_for

# For each function of a script, the count of each span. None stands for the whole function.
ScriptCounts = dict[Outline, dict[Span | None, int]]
STATEMENT_ROLES = ("statement", "debugger", "throw", "returning", "folded")


class Counter:
    """While one is open, all the context's scripts are interpreted."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.taken = {outline: outline.counts() for script in target.scripts.values() for outline in script.watched()}
        target.counters.add(self)
        target.replan()

    def take(self) -> dict[Script, ScriptCounts]:
        """Of the scripts that have run since the last call."""
        found = {}
        for script in list(self.target.scripts.values()):
            if any(outline.counts() != self.taken.get(outline) for outline in script.watched()):
                outlines = sorted(script.outlines(), key=lambda each: (each.listing.start, -each.listing.end))
                found[script] = {outline: self._take(outline) for outline in outlines}
        return found

    def _take(self, outline: Outline) -> dict[Span | None, int]:
        before, self.taken[outline] = self.taken.get(outline, {}), outline.counts()
        return {span: count - before.get(span, 0) for span, count in self.taken[outline].items()}

    def close(self) -> None:
        self.target.counters.discard(self)
        self.target.leave_if_unused()


def nested_ranges(outline: Outline, counts: dict[Span | None, int]) -> Iterator[tuple[int, int, int]]:
    """The function, and then each span whose count is not that of the range around it."""
    around = [(outline.listing.start, outline.listing.end, counts[None])]
    yield around[0]
    spans = [span for span in outline.spans if span.role in (*STATEMENT_ROLES, "block", "arm")]
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while len(around) > 1 and around[-1][1] <= span.start:
            around.pop()
        if counts[span] != around[-1][2]:
            around.append((span.start, span.end, counts[span]))
            yield around[-1]


def protocol_coverage(scripts: dict[Script, ScriptCounts], counts_calls: bool, counts_blocks: bool) -> list[Json]:
    def describe(outline: Outline, counts: dict[Span | None, int]) -> Json:
        counts = counts if counts_calls else {span: min(count, 1) for span, count in counts.items()}
        ranges = list(nested_ranges(outline, counts))[: None if counts_blocks else 1]
        return {
            "functionName": outline.listing.name,
            "ranges": [{"startOffset": start, "endOffset": end, "count": count} for start, end, count in ranges],
            "isBlockCoverage": counts_blocks and counts[None] > 0,
        }

    return [
        {"scriptId": script.id, "url": script.url, "functions": [describe(*each) for each in functions.items()]}
        for script, functions in scripts.items()
    ]


def branches_of(counts: dict[Span | None, int]) -> Iterator[tuple[int, list[int]]]:
    """The position of each choice, and the counts of its alternatives. An `if` with no `else` has two all the same."""
    choices: dict[int, list[int]] = {}
    tests = {
        span.start: count
        for span, count in counts.items()
        if span and span.role == "statement" and span.stop == span.start
    }
    for span, count in counts.items():
        if span is not None and span.choice is not None:
            choices.setdefault(span.choice, []).append(count)
            if span.is_only_choice:
                choices[span.choice].append(max(tests.get(span.choice, 0) - count, 0))
    yield from sorted(choices.items())


def lcov_record(script: Script, functions: ScriptCounts) -> Iterator[str]:
    """https://manpages.debian.org/lcov/geninfo.1#TRACEFILE_FORMAT"""

    def line_of(position: int) -> int:
        return script.line_and_column(position)[0] + 1

    named: dict[str, tuple[int, int]] = {}
    for outline, counts in functions.items():
        listing = outline.listing
        if listing.end - listing.start < script.length or not (listing.is_top_level or listing.start == 0):
            name = "".join(listing.name.replace(",", "_").splitlines()) or "(anonymous)"
            named[f"{name}_{len(named)}" if name in named else name] = line_of(listing.start), counts[None]
    statements = [
        (span.start, count)
        for counts in functions.values()
        for span, count in counts.items()
        if span and span.role in STATEMENT_ROLES
    ]
    # A line has the count of the first statement that starts on it.
    lines = dict(sorted({line_of(start): count for start, count in sorted(statements, reverse=True)}.items()))
    choices = sorted(choice for counts in functions.values() for choice in branches_of(counts))
    branches = [
        (line_of(start), block, *each) for block, (start, arms) in enumerate(choices) for each in enumerate(arms)
    ]
    path = os.path.abspath(script.filename) if os.path.isfile(script.filename) else script.filename
    yield f"SF:{' '.join(path.splitlines())}"
    yield from (f"FN:{line},{name}" for name, (line, _) in named.items())
    yield from (f"FNDA:{count},{name}" for name, (_, count) in named.items())
    yield f"FNF:{len(named)}\nFNH:{sum(count > 0 for _, count in named.values())}"
    yield from (f"BRDA:{line},{block},{arm},{count}" for line, block, arm, count in branches)
    yield f"BRF:{len(branches)}\nBRH:{sum(branch[-1] > 0 for branch in branches)}"
    yield from (f"DA:{line},{count}" for line, count in lines.items())
    yield f"LF:{len(lines)}\nLH:{sum(count > 0 for count in lines.values())}\nend_of_record"


class Coverage:
    """A context manager. Its counts are there once the `with` block has ended, and outlive the context."""

    def __init__(self, context: Context) -> None:
        self._context: Context | None = context
        self._counts: dict[Script, ScriptCounts] | None = None

    def __enter__(self) -> Coverage:
        if self._context is None:
            raise Error("Coverage cannot be started twice")
        self._counter, self._context = Counter(target_for(self._context)), None
        return self

    def __exit__(self, *details: object) -> None:
        self._counts = self._counter.take()
        self._counter.close()
        del self._counter

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes LCOV. Code that has no filename is left out, unless there is no other."""
        if self._counts is None:
            raise Error("Coverage has no counts until its `with` block has ended")
        scripts = [script for script in self._counts if script.url] or list(self._counts)
        lines = [line for script in scripts for line in lcov_record(script, self._counts[script])]
        Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", errors="replace")


def coverage(context: Context) -> Coverage:
    """Counts the functions, statements and branches that the context runs, for the length of a `with` block."""
    if not isinstance(context, Context):
        raise TypeError(f"Expected a Context, not {type(context).__name__}")
    return Coverage(context)
