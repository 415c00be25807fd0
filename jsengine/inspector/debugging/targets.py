"""A context that is being debugged, or whose coverage is being counted. The tracer calls its methods inside scripts."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from jsengine.api.context import Context
from jsengine.inspector.debugging import tracer
from jsengine.inspector.debugging.activations import FunctionCode, functions_in
from jsengine.inspector.debugging.outlines import Outline
from jsengine.inspector.debugging.scripts import Script

if TYPE_CHECKING:
    from jsengine.api.values.handles import Handle
    from jsengine.inspector.debugging.debugger import Debugger

script_numbers = count(1)


class Target:
    """It lasts, and keeps every script that it has met, for as long as it has a debugger or a counter."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.debugger: Debugger | None = None
        self.counters: set[object] = set()
        self.scripts: dict[int, Script] = {}
        self._outlines: dict[int, Outline | None] = {}

    def leave_if_unused(self) -> None:
        if self.context._closed:
            return
        if self.debugger is None and not self.counters:
            tracer.targets_beside(self.context).pop(self.context, None)
        self.replan()

    def replan(self) -> None:
        """From any thread, without waiting."""
        if tracer.is_inside(self.context):
            tracer.restart(self.context)
        elif not tracer.act_if_vacant(self.context, self.replan):
            tracer.ask_for_attention(self.context)

    def script_of(self, function: FunctionCode) -> Script | None:
        if function.source not in self.scripts:
            if (shadow := function.shadow()) is None:
                return None
            script = self.scripts[function.source] = Script(next(script_numbers), shadow)
            if self.debugger is not None:
                self.debugger.add_script(script)
        return self.scripts[function.source]

    def find_scripts(self) -> None:
        for function in functions_in(self.context):
            self.script_of(function)

    def outline_of(self, function: FunctionCode) -> Outline | None:
        if (script := self.script_of(function)) is None:
            return None
        if function.key not in self._outlines:
            self._outlines[function.key] = script.outline_of(*function.range, function.instructions())
        return self._outlines[function.key]

    # For the tracer

    def is_tracing(self) -> bool:
        return bool(self.counters) or (self.debugger is not None and self.debugger.is_tracing())

    def sees_exceptions(self) -> bool:
        return self.debugger is not None and self.debugger.sees_exceptions()

    def meet(self, function: FunctionCode) -> tracer.Watched | None:
        if (script := self.script_of(function)) is None:
            return None
        may_stop = self.debugger is not None and self.debugger.may_stop_in(script, function)
        if not (may_stop or self.counters) or (outline := self.outline_of(function)) is None:
            return None
        stops = self.debugger.stops_in(script, function, outline) if self.debugger and may_stop else set()
        outline.wake_at(stops)
        return outline.watched if stops or self.counters else None

    def arrive(self, outline: Outline, point: int, accumulator: Handle | None) -> Handle | None:
        """Gives a new accumulator, or None."""
        stop = outline.stop_of_point(point)
        return self.debugger.arrive(outline, stop, accumulator) if self.debugger and stop else None

    def notice(self, exception: Handle) -> None:
        if self.debugger is not None:
            self.debugger.notice(exception)

    def attend(self) -> None:
        if self.debugger is not None:
            self.debugger.session.attend()


def target_for(context: Context) -> Target:
    if not isinstance(context, Context):
        raise TypeError(f"Expected a Context, not {type(context).__name__}")
    return tracer.targets_beside(context).setdefault(context, Target(context))
