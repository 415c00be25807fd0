"""The Debugger domain: scripts, breakpoints, pausing and stepping."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from jsengine.api.primitives import call_opaquely, evaluate_opaquely
from jsengine.api.values.handles import Handle
from jsengine.inspector.debugging import activations
from jsengine.inspector.debugging.activations import FunctionCode
from jsengine.inspector.debugging.breakpoints import Breakpoint, Breakpoints
from jsengine.inspector.debugging.call_frames import CallFrame, visible_frames
from jsengine.inspector.debugging.outlines import Outline, Stop
from jsengine.inspector.debugging.protocol import Domain, Json, ProtocolError, command, member
from jsengine.inspector.debugging.runtime import CONSOLE_NAME, CONTEXT_ID, guarded
from jsengine.inspector.debugging.scripts import Script
from jsengine.inspector.debugging.stepping import Step, plan_step
from jsengine.inspector.debugging.tracer import Interlude

if TYPE_CHECKING:
    from jsengine.inspector.debugging.session import Session

FRAMES_GROUP = "backtrace"
CONTINUATION = "continuation"
BEFORE_SCRIPT, BEFORE_MAPPED_SCRIPT = "beforeScriptExecution", "beforeScriptWithSourceMapExecution"


@dataclass
class Pause:
    frames: list[CallFrame]
    reason: str
    data: Json | None = None
    breakpoints: tuple[str, ...] = ()
    return_value: Handle | None = None
    is_announced: bool = False
    is_over: bool = False


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise ProtocolError(f"Invalid regular expression: {error}") from None


class Debugger(Domain):
    name = "Debugger"
    events = ("scriptParsed", "breakpointResolved", "paused", "resumed")
    accepted = ("setBlackboxedRanges", "setBlackboxExecutionContexts")

    def __init__(self, session: Session, waits: bool) -> None:
        self.session, self.target, self.runtime = session, session.target, session.runtime
        self.current: Pause | None = None
        self.is_waiting = False
        self.reset()
        self.is_waiting = waits
        self.step = Step(reason="Break on start") if waits else None

    def reset(self) -> None:
        self.is_enabled = False
        self.breakpoints = Breakpoints()
        self.are_breakpoints_active = True
        self.skips_pauses = False
        self.exceptions = "none"
        self.last_exception: Handle | None = None
        self.blackboxed: re.Pattern[str] | None = None
        self.instrumentation: set[str] = set()
        self.unstarted: set[Script] = set()
        self.async_depth = 0
        # A client that only looks in does not end the wait for one.
        if not self.is_waiting:
            self.step = None
            if self.current is not None:
                self.current.is_over = True

    # What to watch

    def is_tracing(self) -> bool:
        return self.is_enabled or self.is_waiting

    def sees_exceptions(self) -> bool:
        return self.exceptions != "none" or (self.step is not None and self.step.is_in_coroutine)

    def is_blackboxed(self, script: Script) -> bool:
        return self.blackboxed is not None and self.blackboxed.search(script.url) is not None

    def steps_in(self, script: Script, function: FunctionCode) -> bool:
        if self.step is None or self.is_blackboxed(script):
            return False
        return self.step.enters_calls or function.key in self.step.functions

    def may_stop_in(self, script: Script, function: FunctionCode) -> bool:
        return self.steps_in(script, function) or (
            self.is_enabled
            and (
                (script, function.range) in self.breakpoints.functions
                or script.mentions_debugger(*function.range)
                or script in self.unstarted
            )
        )

    def stops_in(self, script: Script, function: FunctionCode, outline: Outline) -> set[Stop]:
        if self.steps_in(script, function) or script in self.unstarted:
            return set(outline.stops)
        return {stop for stop in outline.stops if stop.kind == "debugger" or self.breakpoints.at_stop.get(stop)}

    def add_script(self, script: Script, is_new: bool = True) -> None:
        if not self.is_enabled:
            return
        end_line, end_column = script.line_and_column(script.length)
        map_url = script.comments.get("sourceMappingURL", "")
        self.session.notify(
            "Debugger.scriptParsed",
            {"scriptId": script.id, "url": script.url, "embedderName": script.url, "hash": script.hash}
            | {"startLine": 0, "startColumn": 0, "endLine": end_line, "endColumn": end_column, "length": script.length}
            | {"executionContextId": CONTEXT_ID, "executionContextAuxData": {"isDefault": True}, "buildId": ""}
            | {"sourceMapURL": map_url, "hasSourceURL": "sourceURL" in script.comments, "isModule": script.is_module}
            | {"scriptLanguage": "JavaScript"},
        )
        for breakpoint in self.breakpoints.by_id.values():
            if location := self.breakpoints.resolve(breakpoint, script):
                self.session.notify(
                    "Debugger.breakpointResolved", {"breakpointId": breakpoint.id, "location": location}
                )
        is_awaited = BEFORE_SCRIPT in self.instrumentation or (map_url and BEFORE_MAPPED_SCRIPT in self.instrumentation)
        if is_new and is_awaited and script.filename != CONSOLE_NAME:
            self.unstarted.add(script)

    # Stopping

    def stack(self, stop: Stop | None = None, most: int | None = None) -> list[CallFrame]:
        context = self.target.context
        calls = activations.running_calls(context, most) if most else activations.running_calls(context)
        return visible_frames(self.target, calls, stop)

    def awaiting(self) -> list[CallFrame]:
        return visible_frames(self.target, activations.awaiting_calls(self.target.context))

    def holds(self, breakpoint: Breakpoint, frame: CallFrame) -> bool:
        helpers = self.runtime.helpers
        try:
            return not breakpoint.condition or helpers.isTruthy(frame.evaluate(helpers, breakpoint.condition))
        except Exception:
            return False

    def arrive(self, outline: Outline, stop: Stop, accumulator: Handle | None) -> Handle | None:
        if not self.is_tracing() or self.skips_pauses:
            return None
        with Interlude(self.target.context) as interlude:
            [frame] = self.stack(stop, 1)
            reason, data, hit = self.reason_to_stop(frame, stop)
            if reason is None:
                if (
                    self.step
                    and self.step.runs_to_return
                    and stop.kind == "return"
                    and frame.identity == self.step.identity
                ):
                    self.plan("out", self.stack(stop))
                    self.target.replan()
                return None
            pause = Pause(self.stack(stop), reason, data, hit, accumulator if stop.kind == "return" else None)
            self.wait_in(pause, interlude)
            return pause.return_value

    def reason_to_stop(self, frame: CallFrame, stop: Stop) -> tuple[str | None, Json | None, tuple[str, ...]]:
        candidates = self.breakpoints.at_stop.get(stop, [])
        active = [each for each in candidates if self.are_breakpoints_active or each.id == CONTINUATION]
        hit = [each.id for each in active if self.holds(each, frame)]
        if frame.script in self.unstarted and not self.is_waiting:
            self.unstarted.remove(frame.script)
            data = {"scriptId": frame.script.id, "url": frame.script.url}
            data["sourceMapURL"] = frame.script.comments.get("sourceMappingURL", "")
            return "instrumentation", data, tuple(hit)
        step = self.step if self.steps_in(frame.script, frame.function) else None
        if step is not None and step.ends_at(stop, frame, self.stack):
            return "other" if hit and not self.is_waiting else step.reason, None, tuple(hit)
        # "Never pause here" is a breakpoint whose condition is false.
        is_asked = stop.kind == "debugger" and self.are_breakpoints_active and not candidates
        return "other" if hit or (is_asked and not self.is_blackboxed(frame.script)) else None, None, tuple(hit)

    def notice(self, exception: Handle) -> None:
        """Called again for each `finally` and builtin that the exception passes through."""
        with Interlude(self.target.context) as interlude:
            frames = self.stack()
            if self.step is not None and self.step.is_in_coroutine and self.step.is_under(frames):
                self.step.has_thrown = True
            if self.exceptions == "none" or self.skips_pauses or not frames:
                return
            is_thrown_anew = frames[0].outline and frames[0].outline.ends_throw_statement(frames[0].activation.offset)
            if self.last_exception and activations.is_same_value(self.last_exception, exception) and not is_thrown_anew:
                return
            self.last_exception = exception
            is_caught = any(frame.will_catch() for frame in frames + self.awaiting())
            is_caught = is_caught or activations.has_rejection_handler(self.target.context)
            if self.exceptions in ("all", "caught" if is_caught else "uncaught") and not self.is_blackboxed(
                frames[0].script
            ):
                data = self.runtime.describe(exception, FRAMES_GROUP) | {"uncaught": not is_caught}
                self.wait_in(Pause(frames, "exception", data), interlude)

    def wait_in(self, pause: Pause, interlude: Interlude) -> None:
        self.current, self.step = pause, None
        self.breakpoints.remove(CONTINUATION)
        try:
            if not self.is_waiting:
                self.announce_pause()
            self.session.serve_while_paused(pause, interlude)
        finally:
            self.current, self.is_waiting = None, False
            if pause.is_announced and self.is_enabled:
                self.session.notify("Debugger.resumed", {})
            if not self.target.context._closed:
                self.runtime.release_object_group(FRAMES_GROUP)
                self.target.replan()

    def announce_pause(self) -> None:
        if (pause := self.current) is None or pause.is_announced:
            return
        pause.is_announced = True
        event: Json = {"callFrames": [self.describe_frame(pause, index) for index in range(len(pause.frames))]}
        event |= {
            "reason": pause.reason,
            "hitBreakpoints": [each for each in pause.breakpoints if each != CONTINUATION],
        }
        if pause.data:
            event["data"] = pause.data
        if self.async_depth and (awaiting := self.awaiting()):
            event["asyncStackTrace"] = {
                "description": "await",
                "callFrames": [each.for_stack_trace() for each in awaiting],
            }
        self.session.notify("Debugger.paused", event)

    def end_wait(self) -> None:
        """The client that was waited for is ready."""
        if not self.is_waiting:
            return
        self.is_waiting = False
        if self.is_enabled:
            self.announce_pause()
        else:
            self.reset()
            self.target.replan()

    def describe_frame(self, pause: Pause, index: int) -> Json:
        frame, describe = pause.frames[index], partial(self.runtime.describe, group=FRAMES_GROUP)
        holders = [
            (view.type, view.object or frame.hold(self.runtime.helpers, view.variables, False)) for view in frame.scopes
        ]
        scopes = [{"type": kind, "object": describe(holder)} for kind, holder in holders + self.runtime.global_scopes()]
        for scope in scopes:
            if scope["type"] == "local":
                start, end = map(frame.script.location, frame.function.range)
                scope |= {"name": frame.function.name, "startLocation": start, "endLocation": end}
        this = frame.this()
        described = {
            "callFrameId": str(index),
            "functionName": frame.function.name,
            "functionLocation": frame.script.location(frame.function.range[0]),
            "location": frame.script.location(frame.position),
            "url": frame.script.url,
            "scopeChain": scopes,
            "this": describe(this) if this else {"type": "undefined"},
            "canBeRestarted": False,
        }
        return described | ({"returnValue": describe(pause.return_value)} if index == 0 and pause.return_value else {})

    def plan(self, action: str, frames: list[CallFrame]) -> None:
        running = [frame for frame in frames if frame.activation.height]
        candidates = [
            frame for frame in running + self.awaiting() if frame.outline and not self.is_blackboxed(frame.script)
        ]
        self.step = plan_step(action, candidates, frames[0])

    # Commands

    def paused(self) -> Pause:
        if self.current is None or self.current.is_over:
            raise ProtocolError("Can only perform operation while paused.")
        return self.current

    def frame(self, id: str) -> CallFrame:
        frames = self.paused().frames
        if not (id.isdecimal() and len(id) < 9 and int(id) < len(frames)):
            raise ProtocolError("Invalid call frame id")
        return frames[int(id)]

    def script(self, id: str) -> Script:
        if script := next((each for each in self.target.scripts.values() if each.id == id), None):
            return script
        raise ProtocolError(f"No script for id: {id}")

    def place(self, location: Json) -> tuple[Script, int, int]:
        script = self.script(member(location, "scriptId", str))
        return script, member(location, "lineNumber", int), member(location, "columnNumber", int, 0)

    def add_breakpoint(self, breakpoint: Breakpoint) -> list[Json]:
        if not self.is_enabled:
            raise ProtocolError("Debugger agent is not enabled")
        locations = self.breakpoints.add(breakpoint, list(self.target.scripts.values()))
        self.target.replan()
        return locations

    def add_breakpoint_at(self, id: str, location: Json, condition: str) -> Json:
        script, line, column = self.place(location)
        id = id or f"4:{line}:{column}:{script.id}"
        if not (locations := self.add_breakpoint(Breakpoint(id, lambda each: each is script, line, column, condition))):
            self.breakpoints.remove(id)
            raise ProtocolError("Could not resolve breakpoint")
        return {"breakpointId": id, "actualLocation": locations[0]}

    @command
    def enable(self) -> Json:
        if not self.is_enabled:
            self.target.find_scripts()
            self.stack()
            self.is_enabled = True
            for script in self.target.scripts.values():
                self.add_script(script, False)
            self.target.replan()
        return {"debuggerId": str(CONTEXT_ID)}

    @command
    def disable(self) -> None:
        self.is_waiting = False
        self.reset()
        self.target.replan()

    @command
    def get_script_source(self, script_id: str) -> Json:
        return {"scriptSource": self.script(script_id).text}

    @command
    def search_in_content(
        self, script_id: str, query: str, case_sensitive: bool = False, is_regex: bool = False
    ) -> Json:
        pattern = compile_pattern(("" if case_sensitive else "(?i)") + (query if is_regex else re.escape(query)))
        lines = enumerate(self.script(script_id).lines())
        return {
            "result": [{"lineNumber": number, "lineContent": line} for number, line in lines if pattern.search(line)]
        }

    @command
    def get_possible_breakpoints(
        self, start: dict, end: dict | None = None, restrict_to_function: bool = False
    ) -> Json:
        script, *place = self.place(start)
        first, last = script.position(*place), script.position(*self.place(end)[1:]) if end else script.length + 1
        found = list(script.stops_between(first, last))
        if restrict_to_function:
            innermost = max(script.outlines(first, first), key=lambda each: each.listing.start, default=None)
            found = [(outline, stop) for outline, stop in found if outline is innermost]
        kinds = {stop.position: stop.kind for _, stop in found}
        types = {"call": {"type": "call"}, "return": {"type": "return"}, "debugger": {"type": "debuggerStatement"}}
        return {"locations": [script.location(each) | types.get(kinds[each], {}) for each in sorted(kinds)]}

    @command
    def set_breakpoint_by_url(
        self,
        line_number: int,
        url: str | None = None,
        url_regex: str | None = None,
        script_hash: str | None = None,
        column_number: int = 0,
        condition: str = "",
    ) -> Json:
        selectors = [each for each in (url, url_regex, script_hash) if each is not None]
        if len(selectors) != 1:
            raise ProtocolError("Either url or urlRegex or scriptHash must be specified.")
        pattern = None if url_regex is None else compile_pattern(url_regex)

        def applies_to(script: Script) -> bool:
            if pattern is not None:
                return pattern.search(script.url) is not None or pattern.search(script.filename) is not None
            return script.hash == script_hash if url is None else url in (script.url, script.filename)

        id = f"{2 if pattern else 3 if url is None else 1}:{line_number}:{column_number}:{selectors[0]}"
        locations = self.add_breakpoint(Breakpoint(id, applies_to, line_number, column_number, condition))
        return {"breakpointId": id, "locations": locations}

    @command
    def set_breakpoint(self, location: dict, condition: str = "") -> Json:
        return self.add_breakpoint_at("", location, condition)

    @command
    def set_instrumentation_breakpoint(self, instrumentation: str) -> Json:
        if instrumentation not in (BEFORE_SCRIPT, BEFORE_MAPPED_SCRIPT):
            raise ProtocolError(f"Unknown instrumentation: {instrumentation}")
        self.instrumentation.add(instrumentation)
        return {"breakpointId": instrumentation}

    @command
    def remove_breakpoint(self, breakpoint_id: str) -> None:
        self.breakpoints.remove(breakpoint_id)
        self.instrumentation.discard(breakpoint_id)
        self.target.replan()

    @command
    def set_breakpoints_active(self, active: bool) -> None:
        self.are_breakpoints_active = active

    @command
    def set_skip_all_pauses(self, skip: bool) -> None:
        self.skips_pauses = skip

    @command
    def set_pause_on_exceptions(self, state: str) -> None:
        if state not in ("none", "caught", "uncaught", "all"):
            raise ProtocolError(f"Unknown pause on exceptions mode: {state}")
        self.exceptions, self.last_exception = state, None
        self.target.replan()

    @command
    def set_blackbox_patterns(self, patterns: list) -> None:
        self.blackboxed = compile_pattern("|".join(f"(?:{each})" for each in patterns)) if patterns else None
        self.target.replan()

    @command
    def set_async_call_stack_depth(self, max_depth: int) -> None:
        self.async_depth = max_depth

    @command
    def pause(self) -> None:
        if not self.is_enabled:
            raise ProtocolError("Debugger agent is not enabled")
        if self.current is None:
            self.step = Step(reason="other")
            self.target.replan()

    @command
    def resume(self) -> None:
        self.paused().is_over = True

    def take_step(self, action: str) -> None:
        self.plan(action, self.paused().frames)
        self.resume()

    @command
    def step_into(self) -> None:
        self.take_step("into")

    @command
    def step_over(self) -> None:
        self.take_step("over")

    @command
    def step_out(self) -> None:
        self.take_step("out")

    @command
    def continue_to_location(self, location: dict) -> None:
        self.paused()
        self.add_breakpoint_at(CONTINUATION, location, "")
        self.resume()

    @command
    def evaluate_on_call_frame(
        self,
        call_frame_id: str,
        expression: str,
        object_group: str = "",
        return_by_value: bool = False,
        generate_preview: bool = False,
        throw_on_side_effect: bool = False,
    ) -> Json:
        run = partial(
            self.frame(call_frame_id).evaluate, self.runtime.helpers, guarded(expression, throw_on_side_effect)
        )
        return self.runtime.outcome(lambda: (run(), False), object_group, return_by_value, generate_preview)

    @command
    def set_variable_value(self, scope_number: int, variable_name: str, new_value: dict, call_frame_id: str) -> None:
        frame, value = self.frame(call_frame_id), self.runtime.argument(new_value)
        place = (
            frame.scopes[scope_number].variables.get(variable_name) if 0 <= scope_number < len(frame.scopes) else None
        )
        if place is not None and frame.read(*place) is not None:
            frame.activation.write(*place, value)
        elif scope_number == len(frame.scopes) and variable_name in dict(
            activations.global_lexicals(self.target.context)
        ):
            assign = evaluate_opaquely(
                self.target.context, f"($$value) => {variable_name} = $$value", "jsengine:assign"
            )
            call_opaquely(self.runtime.helpers.call, assign, None, value)
        else:
            raise ProtocolError(f"That scope has no variable {variable_name} with a value")

    @command
    def set_return_value(self, new_value: dict) -> None:
        if (pause := self.paused()).return_value is None:
            raise ProtocolError("Could not update return value at non-return position")
        pause.return_value = self.runtime.argument(new_value)
