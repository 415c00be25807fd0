"""`record`, and what can be had from a recording."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from jsengine.api.context import Context
from jsengine.api.errors import ClosedError, Error
from jsengine.inspector.cpuprofile import cpu_profile
from jsengine.inspector.model import Place, ScriptFunction
from jsengine.inspector.recorder import start_recording, stop_recording
from jsengine.inspector.report import render_report
from jsengine.inspector.trace import Trace

DEFAULT_INTERVAL = 0.001
SHORTEST_INTERVAL = 0.0001


def located(function: ScriptFunction, place: Place) -> dict[str, object]:
    return {"function": function.name, "filename": place.source.filename, "line": place.line, "column": place.column}


def list_events(trace: Trace) -> list[dict[str, Any]]:
    events: list[dict[str, Any]] = [
        {"kind": "collection", "time": time, "generation": kind, "pause": pause, "heap_bytes": heap_bytes}
        for time, kind, pause, heap_bytes in trace.collections
    ]
    events += [
        {"kind": "tier-up", "time": each.time, **located(each.function, each.place), "tier": "optimized"}
        | {"loop": each.is_loop, "effort": "thorough" if each.is_thorough else "quick"}
        | {"compile_seconds": each.compile_seconds}
        for each in trace.tier_ups
    ]
    events += [
        {"kind": "deoptimization", "time": each.time, **located(each.function, each.place), "reason": each.reason}
        | {"compiled": each.compiled.name, "count": each.count}
        for each in trace.deoptimizations
    ]
    return sorted(events, key=lambda event: event["time"])


class Recording:
    """A context manager. Its results are there once the `with` block has ended, and outlive the context."""

    def __init__(self, context: Context, interval: float) -> None:
        self._context: Context | None = context
        self._interval = interval
        self._trace: Trace | None = None

    def __enter__(self) -> Recording:
        if self._context is None:
            raise Error("A recording cannot be started twice")
        start_recording(self._context, self._interval)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        context, self._context = self._context, None
        assert context is not None
        try:
            self._trace = stop_recording(context, True)
        except ClosedError:
            if error is None:
                raise ClosedError("The context was closed before its recording ended") from None

    def _finished_trace(self) -> Trace:
        if self._trace is None:
            raise Error("A recording has no results until its `with` block has ended")
        return self._trace

    @property
    def events(self) -> list[dict[str, Any]]:
        """In order of `time`, a dict for each event, whose `kind` is "tier-up", "deoptimization" or "collection"."""
        return list_events(self._finished_trace())

    def save_profile(self, path: str | os.PathLike[str]) -> None:
        """Writes a .cpuprofile, which Chrome DevTools and speedscope open."""
        Path(path).write_text(json.dumps(cpu_profile(self._finished_trace())), encoding="utf-8")

    def save_report(self, path: str | os.PathLike[str], *, title: str | None = None) -> None:
        """Writes one HTML page that needs no other file. It holds the source of the scripts that ran."""
        Path(path).write_text(render_report(self._finished_trace(), title), encoding="utf-8")


def record(context: Context, *, interval: float = DEFAULT_INTERVAL) -> Recording:
    """Records the context's isolate for the length of a `with` block, taking a sample every `interval` seconds."""
    if not isinstance(context, Context):
        raise TypeError(f"Expected a Context, not {type(context).__name__}")
    if not interval >= SHORTEST_INTERVAL:
        raise ValueError(f"interval is in seconds and must be at least {SHORTEST_INTERVAL}, not {interval}")
    return Recording(context, interval)
