"""The Runtime domain: evaluating, looking at objects, and the console. host/debug/mirror.js describes the values."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from jsengine.api.errors import JSError, JSSyntaxError, is_stop
from jsengine.api.markers import Verbatim
from jsengine.api.primitives import call_opaquely, evaluate_opaquely
from jsengine.api.values.handles import Handle
from jsengine.host.services import services_of
from jsengine.inspector.debugging import activations
from jsengine.inspector.debugging.call_frames import visible_frames
from jsengine.inspector.debugging.protocol import Domain, Json, Later, ProtocolError, command, member
from jsengine.inspector.debugging.tracer import Interlude

if TYPE_CHECKING:
    from jsengine.inspector.debugging.session import Session

CONTEXT_ID = 1
CONSOLE_NAME = "<console>"
MOST_TRACED_FRAMES = 20
# Clients evaluate as the user types or points, and only names and their properties are taken to be harmless.
HARMLESS = re.compile(r"\s*[\w$]+(\??\.#?[\w$]+|\[(\d+|'[^'\\]*'|\"[^\"\\]*\")\])*\s*")
REFUSAL = "throw new EvalError('Possible side-effect in debug-evaluate')"
SPELLING = re.compile(r"NaN|-?Infinity|-0|-?\d+n")
CONSOLE_TYPES = {"warn": "warning"}

numbers = count(1)


def guarded(text: str, must_be_harmless: bool) -> str:
    return REFUSAL if must_be_harmless and not HARMLESS.fullmatch(text) else text


class Runtime(Domain):
    name = "Runtime"
    events = ("executionContextCreated", "executionContextDestroyed", "consoleAPICalled", "exceptionThrown")
    accepted = ("setAsyncCallStackDepth", "setCustomObjectFormatterEnabled", "setMaxCallStackSizeToCapture")

    def __init__(self, session: Session) -> None:
        self.session, self.target, self.context = session, session.target, session.target.context
        self.is_enabled = False

    def reset(self) -> None:
        self.disable()
        vars(self).pop("mirror", None)

    @cached_property
    def helpers(self) -> Any:
        return self.context._services().script(self.context, "debug/mirror")

    @cached_property
    def mirror(self) -> Any:
        return self.helpers.createMirror(next(numbers))

    # Values

    def describe(self, value: Handle, group: str, by_value: bool = False, with_preview: bool = False) -> Json:
        if not by_value:
            return json.loads(self.mirror.describe(value, group, with_preview))
        try:
            return json.loads(self.mirror.copy(value))
        except JSError as error:
            raise ProtocolError(f"Object couldn't be returned by value: {error.message}") from None

    def object_with_id(self, id: str) -> Handle:
        if not self.mirror.has(id):
            raise ProtocolError("Could not find object with given id")
        return call_opaquely(self.mirror.objectWithId, id)

    def argument(self, given: object) -> Handle:
        if not isinstance(given, dict):
            raise ProtocolError("An argument must be an object")
        if "objectId" in given:
            return self.object_with_id(member(given, "objectId", str))
        if "unserializableValue" not in given:
            return call_opaquely(self.helpers.fromJSON, json.dumps(given["value"]) if "value" in given else None)
        if not SPELLING.fullmatch(spelling := member(given, "unserializableValue", str)):
            raise ProtocolError("Couldn't parse value object in call argument")
        return call_opaquely(self.helpers.fromSpelling, spelling)

    def global_scopes(self) -> list[tuple[str, Handle]]:
        scopes = [("global", call_opaquely(self.helpers.globalObject))]
        if lexicals := dict(activations.global_lexicals(self.context)):
            states = ["variable"] * len(lexicals)
            holder = call_opaquely(self.helpers.holdVariables, list(lexicals), list(lexicals.values()), states, False)
            scopes.insert(0, ("script", holder))
        return scopes

    # Evaluating

    def exception_details(self, thrown: Handle, group: str, text: str = "Uncaught") -> Json:
        exception = self.describe(thrown, group, with_preview=True)
        return {"exceptionId": next(numbers), "text": text, "lineNumber": 0, "columnNumber": 0, "exception": exception}

    def failure(self, thrown: Handle, group: str, text: str = "Uncaught") -> Json:
        details = self.exception_details(thrown, group, text)
        return {"result": details["exception"], "exceptionDetails": details}

    def thrown_for(self, error: BaseException) -> Handle:
        """A host function's exception comes out of a script as itself."""
        thrown = error._thrown if isinstance(error, JSError) else None
        if isinstance(thrown, Handle):
            return thrown
        return call_opaquely(self.helpers.newError, f"{type(error).__name__}: {error}")

    def outcome(self, run: Callable[[], tuple[Handle, bool]], group: str, by_value: bool, with_preview: bool) -> Any:
        """`run` gives a value, and whether to await that. For a pending promise, the answer is Later."""

        def answer(is_fulfilled: bool, value: Handle) -> Json:
            if is_fulfilled:
                return {"result": self.describe(value, group, by_value, with_preview)}
            return self.failure(value, group, "Uncaught (in promise)")

        def answer_for(settled: Any) -> Json:
            return answer(settled[0], call_opaquely(self.helpers.read, settled, 1))

        try:
            value, awaits = run()
        except Exception as error:
            if is_stop(error):
                raise ProtocolError(f"Execution was terminated: {error}") from None
            failure = self.failure(self.thrown_for(error), group)
            if isinstance(error, JSSyntaxError):
                failure["exceptionDetails"] |= {"lineNumber": error.line - 1, "columnNumber": error.column - 1}
            return failure
        if not (awaits and self.helpers.isPromise(value)):
            return answer(True, value)
        eventual, settled = self.helpers.outcomeOf(value), self.helpers.settledOutcome(value)
        return Later(eventual.result, answer_for) if settled is None else answer_for(settled)

    @command
    def evaluate(
        self,
        expression: str,
        object_group: str = "",
        silent: bool = False,
        return_by_value: bool = False,
        generate_preview: bool = False,
        await_promise: bool = False,
        throw_on_side_effect: bool = False,
        disable_breaks: bool = False,
        repl_mode: bool = False,
    ) -> Any:
        def run() -> tuple[Handle, bool]:
            text = guarded(expression, throw_on_side_effect)
            if not repl_mode:
                return evaluate_opaquely(self.context, text, CONSOLE_NAME), await_promise
            cell, is_async = activations.compile_cell(self.context, text, CONSOLE_NAME)
            return call_opaquely(self.helpers.call, cell, self.helpers.globalObject()), await_promise or is_async

        with Interlude(self.context) if silent or throw_on_side_effect or disable_breaks else nullcontext():
            return self.outcome(run, object_group, return_by_value, generate_preview)

    @command
    def call_function_on(
        self,
        function_declaration: str,
        object_id: str | None = None,
        arguments: list | None = None,
        object_group: str | None = None,
        return_by_value: bool = False,
        generate_preview: bool = False,
        await_promise: bool = False,
    ) -> Any:
        receiver = self.object_with_id(object_id) if object_id else self.helpers.globalObject()
        group = object_group or (self.mirror.groupOf(object_id) if object_id else "")
        values = [self.argument(each) for each in arguments or ()]

        def run() -> tuple[Handle, bool]:
            callee = evaluate_opaquely(self.context, f"({function_declaration}\n)", "jsengine:client")
            return call_opaquely(self.helpers.call, callee, receiver, *values), await_promise

        with Interlude(self.context):
            return self.outcome(run, group, return_by_value, generate_preview)

    @command
    def await_promise(
        self, promise_object_id: str, return_by_value: bool = False, generate_preview: bool = False
    ) -> Any:
        promise = self.object_with_id(promise_object_id)
        if not self.helpers.isPromise(promise):
            raise ProtocolError("Could not find promise with given id")
        group = self.mirror.groupOf(promise_object_id)
        return self.outcome(lambda: (promise, True), group, return_by_value, generate_preview)

    @command
    def compile_script(self, expression: str) -> Json:
        """Only checks it, which is how a console knows whether an entry is complete."""
        try:
            activations.compile_cell(self.context, expression, CONSOLE_NAME)
        except JSError as error:
            return {"exceptionDetails": self.exception_details(self.thrown_for(error), "")}
        return {}

    # Objects

    @command
    def get_properties(
        self,
        object_id: str,
        own_properties: bool = False,
        accessor_properties_only: bool = False,
        generate_preview: bool = False,
        non_indexed_properties_only: bool = False,
    ) -> Json:
        owner, group = self.object_with_id(object_id), self.mirror.groupOf(object_id)
        choices = own_properties, accessor_properties_only, non_indexed_properties_only, generate_preview
        found = json.loads(self.mirror.properties(object_id, *choices))
        if accessor_properties_only:
            return found
        if fields := activations.private_fields(owner):
            found["privateProperties"] = [{"name": name, "value": self.describe(each, group)} for name, each in fields]
        if (function := activations.function_of(owner)) and (script := self.target.script_of(function)):
            location = {"type": "object", "subtype": "internal#location", "description": "Object"}
            value = location | {"value": script.location(function.range[0])}
            found["internalProperties"].insert(0, {"name": "[[FunctionLocation]]", "value": value})
        return found

    @command
    def release_object(self, object_id: str) -> None:
        self.mirror.release(object_id)

    @command
    def release_object_group(self, object_group: str) -> None:
        if "mirror" in vars(self):
            self.mirror.releaseGroup(object_group)

    @command
    def global_lexical_scope_names(self) -> Json:
        return {"names": [name for name, _ in activations.global_lexicals(self.context)]}

    # The console

    def report_message(self, level: str, arguments: str) -> bool:
        if self.is_enabled:
            frames = visible_frames(self.target, activations.running_calls(self.context, MOST_TRACED_FRAMES))
            message = {"type": CONSOLE_TYPES.get(level, level), "args": json.loads(arguments)}
            message |= {"executionContextId": CONTEXT_ID, "timestamp": time.time() * 1000}
            trace = {"stackTrace": {"callFrames": [frame.for_stack_trace() for frame in frames]}}
            self.session.notify("Runtime.consoleAPICalled", message | trace)
        return self.is_enabled

    def report_uncaught(self, error: BaseException, where: str) -> None:
        details = self.exception_details(self.thrown_for(error), "console", f"Uncaught{where}")
        details["executionContextId"] = CONTEXT_ID
        self.session.notify("Runtime.exceptionThrown", {"timestamp": time.time() * 1000, "exceptionDetails": details})

    @command
    def discard_console_entries(self) -> None:
        self.release_object_group("console")

    @command
    def enable(self) -> None:
        if not self.is_enabled:
            self.is_enabled = True
            self.mirror.watchConsole(Verbatim(self.report_message))
            services_of(self.context).uncaught_watcher = self.report_uncaught
            context = {"id": CONTEXT_ID, "origin": "", "name": "jsengine", "uniqueId": self.session.id}
            self.session.notify(
                "Runtime.executionContextCreated", {"context": context | {"auxData": {"isDefault": True}}}
            )

    @command
    def disable(self) -> None:
        if self.is_enabled:
            self.is_enabled = False
            services_of(self.context).uncaught_watcher = None

    @command
    def run_if_waiting_for_debugger(self) -> None:
        self.session.debugger.end_wait()

    # These three do not wait their turn.

    @command
    def terminate_execution(self) -> None:
        self.context.terminate()

    @command
    def get_heap_usage(self) -> Json:
        usage = self.context.usage()
        sizes = {"usedSize": usage["used_bytes"], "totalSize": usage["peak_bytes"]}
        return sizes | {"embedderHeapUsedSize": 0, "backingStorageSize": 0}

    @command
    def get_isolate_id(self) -> Json:
        return {"id": f"{id(self.context.isolate):x}"}
