"""Takes a client's commands to the thread that is inside the isolate.

That is a paused script's own thread; or a running script's, at its next instruction; or else the session's.
"""

from __future__ import annotations

import json
import time
import uuid
from collections import deque
from collections.abc import Callable
from functools import partial
from threading import Condition, Thread, current_thread
from typing import Any

from jsengine.api.errors import ClosedError, Error
from jsengine.inspector.debugging import tracer
from jsengine.inspector.debugging.debugger import Debugger, Pause
from jsengine.inspector.debugging.profilers import HeapProfiler, Profiler
from jsengine.inspector.debugging.protocol import (
    INVALID_PARAMETERS,
    INVALID_REQUEST,
    NO_SUCH_METHOD,
    PARSE_ERROR,
    SERVER_ERROR,
    Domain,
    Json,
    Later,
    ProtocolError,
)
from jsengine.inspector.debugging.runtime import Runtime
from jsengine.inspector.debugging.targets import Target

Send = Callable[[str], object]

DOMAINS = (Runtime, Debugger, Profiler, HeapProfiler)
IMMEDIATE = ("Runtime.terminateExecution", "Runtime.getHeapUsage", "Runtime.getIsolateId")
RETRY_SECONDS = 0.002
POLL_SECONDS = 0.02
# A client that has enabled the debugger, and does not say that it is ready, is taken to be so after this long.
READY_SECONDS = 1.0
CLOSING_SECONDS = 2.0


def parse_command(text: str | bytes) -> Json:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ProtocolError(f"Message must be valid JSON: {error}", PARSE_ERROR) from None
    if not isinstance(message, dict) or type(message.get("id")) is not int:
        raise ProtocolError("Message must be an object with an integer 'id'", INVALID_REQUEST)
    return message


def failure(id: int | None, error: Exception) -> str:
    code = error.code if isinstance(error, ProtocolError) else SERVER_ERROR
    text = str(error) if isinstance(error, ProtocolError | Error) else f"{type(error).__name__}: {error}"
    return json.dumps({"error": {"code": code, "message": text}} | ({} if id is None else {"id": id}))


class Session:
    """One client at a time."""

    def __init__(self, target: Target, waits: bool) -> None:
        self.id = str(uuid.uuid4())
        self.target, self.context = target, target.context
        self._send: Send | None = None
        self._tasks: deque[Callable[[], object]] = deque()
        # Those of the tasks that ask for a pause, which must not wait for a script that an earlier one has started.
        self._pauses: list[Callable[[], object]] = []
        self._changed = Condition()
        self._is_serving = self._is_acting = self._is_closed = False
        self._last_command = 0.0
        self.runtime = Runtime(self)
        self.debugger = target.debugger = Debugger(self, waits)
        self._domains: dict[str, Domain] = {
            each.name: each for each in (self.runtime, self.debugger, Profiler(self), HeapProfiler(self))
        }
        target.replan()
        self._thread = Thread(target=self._dispatch, name="jsengine debugger", daemon=True)
        self._thread.start()

    # From the server's threads

    def connect(self, send: Send | None) -> None:
        """To a new client, or to none. All that the last one has set up is undone."""
        self._enqueue(partial(self._change_client, send))

    def receive(self, text: str | bytes, send: Send) -> None:
        try:
            message = parse_command(text)
        except ProtocolError as error:
            send(failure(None, error))
            return
        answer = partial(self._answer, message["id"], partial(self._run, message), send)
        if message.get("method") in IMMEDIATE:
            answer()
            return
        if message.get("method") == "Debugger.pause":
            self._pauses.append(answer)
        self._enqueue(answer)

    def close(self) -> None:
        self.debugger.is_waiting = False
        self.connect(None)
        self._enqueue(self._leave_target)
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        if not self.context._closed and tracer.is_inside(self.context):
            self._serve()
        elif current_thread() is not self._thread:
            self._thread.join(CLOSING_SECONDS)

    def _enqueue(self, task: Callable[[], object]) -> None:
        with self._changed:
            self._tasks.append(task)
            self._changed.notify_all()
        self._interrupt_own_script()

    def _interrupt_own_script(self) -> None:
        """A command's script, or its promise jobs, may keep the session's thread from the next command."""
        if self._pauses or (self._is_acting and self._tasks and not self._is_serving):
            tracer.ask_for_attention(self.context)

    # Commands

    def notify(self, method: str, parameters: Json) -> None:
        if self._send is not None:
            self._send(json.dumps({"method": method, "params": parameters}))

    def _change_client(self, send: Send | None) -> None:
        if self._send is not None or send is None:
            self._send = None
            self.debugger.is_waiting &= not self.debugger.is_enabled
            if not self.context._closed:
                for domain in self._domains.values():
                    domain.reset()
                self.target.replan()
        self._send = send

    def _leave_target(self) -> None:
        if self.target.debugger is self.debugger:
            self.target.debugger = None
            self.target.leave_if_unused()

    def _run(self, message: Json) -> Any:
        method, parameters = message.get("method"), message.get("params")
        if not isinstance(method, str):
            raise ProtocolError("Message must have a string 'method'", INVALID_REQUEST)
        if not isinstance(parameters, dict | None):
            raise ProtocolError("Invalid parameters: 'params' must be an object", INVALID_PARAMETERS)
        domain, _, name = method.partition(".")
        if domain not in self._domains:
            raise ProtocolError(f"'{method}' wasn't found", NO_SUCH_METHOD)
        self._last_command = time.monotonic()
        return self._domains[domain].run(name, parameters or {})

    def _answer(self, id: int, run: Callable[[], Any], send: Send) -> None:
        try:
            result = run()
        except Exception as error:
            send(failure(id, error))
            return
        if isinstance(result, Later):
            Thread(target=self._wait, args=(id, result, send), name="jsengine debugger's wait", daemon=True).start()
        else:
            send(json.dumps({"id": id, "result": result or {}}))

    def _wait(self, id: int, later: Later, send: Send) -> None:
        try:
            self._enqueue(partial(self._answer, id, partial(later.finish, later.wait()), send))
        except Exception as error:
            send(failure(id, error))

    # Inside the isolate

    def _take(self, task: Callable[[], object]) -> Callable[[], object]:
        with self._changed:
            self._tasks.remove(task)
        if task in self._pauses:
            self._pauses.remove(task)
        self._interrupt_own_script()
        return task

    def _serve_one(self) -> None:
        was_serving, self._is_serving = self._is_serving, True
        try:
            if self._tasks:
                self._take(self._tasks[0])()
        finally:
            self._is_serving = was_serving
            self._interrupt_own_script()

    def _serve(self) -> None:
        while self._tasks:
            self._serve_one()

    def attend(self) -> None:
        if self._is_serving and self.debugger.current is None:
            for task in [each for each in self._pauses if each in self._tasks]:
                self._take(task)()
        if self._tasks and not self._is_serving and self.debugger.current is None:
            with tracer.Interlude(self.context) as interlude:
                self._serve()
                interlude.put_off_deadlines()

    def serve_while_paused(self, pause: Pause, interlude: tracer.Interlude) -> None:
        while not (pause.is_over or tracer.is_stopping(self.context)):
            with self._changed:
                self._changed.wait_for(lambda: self._tasks, POLL_SECONDS)
            self._serve_one()
            interlude.put_off_deadlines()
            if self.debugger.is_enabled and time.monotonic() > self._last_command + READY_SECONDS:
                self.debugger.end_wait()

    def _act(self) -> bool:
        def serve() -> None:
            self._is_acting = True
            self._serve_one()

        try:
            return tracer.act_if_vacant(self.context, serve)
        finally:
            self._is_acting = False

    def _dispatch(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks or self._is_closed)
            if not self._tasks and self._is_closed:
                return
            try:
                if not self._act():
                    if self.debugger.current is None and not self._is_serving:
                        tracer.ask_for_attention(self.context)
                    time.sleep(RETRY_SECONDS)
            except ClosedError:
                # Each gets that error.
                self._serve()
            except Error:
                # What a command's script has left to do has met a limit.
                pass
