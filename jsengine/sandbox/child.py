"""The child: a Context, a thread for each line, and a main thread that reads the control socket."""

from __future__ import annotations

import _thread
import contextlib
import json
import os
import socket
import sys
import threading
import time
from collections import deque
from contextvars import ContextVar
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder

import jsengine
from jsengine.api.context import Context
from jsengine.api.errors import Terminated, Unconvertible
from jsengine.sandbox import protocol
from jsengine.sandbox.borrowing import Borrower, Loan
from jsengine.sandbox.channel import Channel, Hangup
from jsengine.sandbox.operations import OPERATIONS, make_context, stop_thread
from jsengine.sandbox.protocol import CONTEXTS_LIMIT, FAILURE, RAISE, RESULT, RETURN, UNLIMITED
from jsengine.sandbox.wire import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from jsengine.sandbox.confinement import Confinement

# All that the engine may import, besides the standard library. `fetch` is done by the parent.
PACKAGES = "llvmlite icu4py ada_url _cffi_backend cryptography brotli _brotli backports tzdata typing_extensions"
STACK_SIZE = 8 << 20
SECONDS_BETWEEN_STOPS = 0.002

# The parent's record of the call that the running script belongs to.
ORIGIN: ContextVar[Loan] = ContextVar("origin")


class Packages:
    """Finds those without listing the folders that they are in."""

    def __init__(self, search_path: list[str]) -> None:
        self.specs: dict[str, ModuleSpec] = {}
        for name in PACKAGES.split():
            spec = PathFinder.find_spec(name, search_path)
            if spec is not None and spec.origin is None:
                # A namespace package would look for its folders in sys.path again.
                folders = [os.path.join(entry, name) for entry in search_path]
                spec.submodule_search_locations = [*filter(os.path.isdir, folders)]
            if spec is not None:
                self.specs[name] = spec

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self.specs.get(name)

    def paths(self) -> list[str]:
        paths: list[str] = []
        for spec in self.specs.values():
            paths += spec.submodule_search_locations or filter(None, [spec.origin])
        # Wheels keep their shared libraries beside them.
        return [*jsengine.__path__, *(f"{path}{suffix}" for path in paths for suffix in ("", ".libs"))]


def prepare_process() -> list[str]:
    """Gives the paths of the code that it may yet need."""
    os.environ.clear()
    packages = Packages(json.loads(sys.argv.pop()))
    sys.meta_path.append(packages)
    threading.stack_size(STACK_SIZE)
    return packages.paths()


def rehearse() -> None:
    """Imports what most children need, before they are forked."""
    import asyncio

    with Context(jit=False, console=lambda level, text: None) as context:
        context["pause"] = lambda: asyncio.sleep(0)
        context.eval("async function run() { console.log({}); await pause(); await new Promise(setTimeout) }")
        context.call("run")


class ControlChannel(Channel):
    def __init__(self, connection: socket.socket) -> None:
        super().__init__(connection, UNLIMITED)
        self.descriptors: deque[int] = deque()

    def read(self, size: int) -> bytes:
        if self.socket.family == socket.AF_INET:
            return super().read(size)
        data, descriptors, *_ = socket.recv_fds(self.socket, size, 1)
        self.descriptors += descriptors
        return data


def connect(port: int | str, password: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.sendall(password.encode())
    return connection


class Line:
    def __init__(self, child: Child, number: int, connection: socket.socket) -> None:
        self.child = child
        self.number = number
        self.borrower = child.borrower
        self.channel = Channel(connection, UNLIMITED)
        self.thread = 0
        # The number of the outermost call that is under way, or 0; and the last that the parent wants stopped.
        self.call = 0
        self.stopped_call = 0
        self.lock = threading.Lock()
        # What the last message named. The parent may read another line first, and must not hear there that it is gone.
        self.named_loans: list[Loan] = []

    def run(self, begin: Callable[[], object] | None) -> None:
        self.thread = threading.get_ident()
        self.borrower.here.line = self
        try:
            if begin is not None:
                self.reply(begin, ())
            while True:
                self.reply(self.perform, self.receive())
        except Hangup:
            self.channel.socket.close()
            del self.child.lines[self.number]
        except BaseException:
            os._exit(1)

    def receive(self) -> list[Any]:
        return self.borrower.decode(self.channel.receive())

    def send(self, kind: int, values: tuple[object, ...]) -> None:
        message, self.named_loans = self.borrower.encode(kind, values)
        self.channel.send(message)

    def perform(self, kind: int, number: int, time_limit: float | None, *arguments: object) -> object:
        is_outermost = not self.call
        token = ORIGIN.set(Loan(self.borrower.dropped, number))
        try:
            if is_outermost:
                self.call = number
                if self.stopped_call == number:
                    raise Terminated("The script was terminated")
            return OPERATIONS[kind](self.child.context, ... if time_limit == CONTEXTS_LIMIT else time_limit, *arguments)
        finally:
            ORIGIN.reset(token)
            if is_outermost:
                with self.lock:
                    self.call = 0

    def reply(self, action: Callable[..., object], arguments: Any) -> None:
        try:
            try:
                self.send(RESULT, (action(*arguments),))
            except Unconvertible as error:
                del error.path[-1:]
                raise error.at("result") from None
        except Hangup:
            raise
        except Exception as error:
            self.send_failure(error)

    def send_failure(self, error: Exception) -> None:
        try:
            self.send(FAILURE, (error,))
        except (jsengine.Error, TypeError, RecursionError) as other:
            # What was thrown is too large, say.
            self.send(FAILURE, (other.with_traceback(None),))

    def ask(self, kind: int, number: int, values: tuple[object, ...]) -> Any:
        origin = ORIGIN.get(None)
        try:
            self.send(kind, (number, origin.number if origin else 0, *values))
            while (message := self.receive())[0] < RETURN:
                self.reply(self.perform, message)
        except Hangup:
            raise Terminated("The script was terminated") from None
        if message[0] == RAISE:
            raise message.pop()
        return message[1]

    def stop(self, number: int) -> None:
        """The call may have yet to enter the isolate, or be between two of its turns, so this keeps trying."""
        while True:
            with self.lock:
                if self.call != number:
                    return
                stop_thread(self.child.context, self.thread)
            time.sleep(SECONDS_BETWEEN_STOPS)


class Child:
    context: Context

    def __init__(self, control: socket.socket) -> None:
        self.control = ControlChannel(control)
        self.borrower = Borrower()
        self.lines: dict[int, Line] = {}

    def open_line(self, number: int, connection: socket.socket, begin: Callable[[], object] | None = None) -> None:
        line = self.lines[number] = Line(self, number, connection)
        _thread.start_new_thread(line.run, (begin,))

    def begin(self, options: dict[str, Any], lacks: list[str]) -> list[str]:
        self.context = make_context(options)
        return lacks

    def serve(self, line: socket.socket, confinement: Confinement | None) -> None:
        _, self.borrower.budget, folder, grants, options = self.borrower.decode(self.control.receive())
        # Scripts have no use for it unless it is among the grants.
        with contextlib.suppress(OSError):
            os.chdir(folder)
        self.open_line(0, line, partial(self.begin, options, confinement.restrict(grants) if confinement else []))
        while True:
            self.obey(*self.borrower.decode(self.control.receive(spins=False)))

    def obey(self, kind: int, *details: Any) -> None:
        if kind == protocol.SETTLE:
            self.borrower.settle(*details)
        elif kind == protocol.USAGE:
            self.control.send(encode((*details, *([None] if self.context._closed else self.context.usage().values()))))
        elif kind == protocol.OPEN_LINE:
            number, *invitation = details
            descriptors = self.control.descriptors
            self.open_line(number, connect(*invitation) if invitation else socket.socket(fileno=descriptors.popleft()))
        elif line := self.lines.get(details[0]):
            line.stopped_call = details[1]
            _thread.start_new_thread(line.stop, (details[1],))


def serve(control: socket.socket, line: socket.socket, confinement: Confinement | None) -> None:
    """Until the parent has gone."""
    try:
        Child(control).serve(line, confinement)
    finally:
        os._exit(1)


def main() -> None:
    """Where there is no fork server."""
    prepare_process()
    serve(connect(*input().split()), connect(*input().split()), None)
