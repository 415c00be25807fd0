"""The parent's end of one child: its sockets, the calls under way, and how it came to its end."""

from __future__ import annotations

import contextlib
import os
import threading
from functools import partial

from jsengine.api.errors import ClosedError, CrashError, Error, MemoryLimitError, Unconvertible
from jsengine.host.loop.homes import current_greenlet
from jsengine.sandbox import protocol, wire
from jsengine.sandbox.channel import Channel, Hangup, Stall
from jsengine.sandbox.processes import describe_end
from jsengine.sandbox.wire import Damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from typing import Any

    from jsengine.sandbox.conversation import Call
    from jsengine.sandbox.lending import Lender, Task
    from jsengine.sandbox.processes import ForkedProcess, SpawnedProcess

TROUBLES = (Hangup, Stall, Damage)
# A child that is alive reads what it is sent, and answers `usage`, whatever its scripts are doing.
PATIENCE_SECONDS = 10
SLOWEST_BYTES_PER_SECOND = 10 << 20
# Room for the length of a message, and for the tags that its cost leaves out.
MESSAGE_SLACK = 1 << 16
USAGE_SIZE = 1024
USAGE_NAMES = ("cpu_seconds", "used_bytes", "peak_bytes")


def patience_for(message: bytes) -> float:
    return PATIENCE_SECONDS + len(message) / SLOWEST_BYTES_PER_SECOND


def place_here() -> object:
    return threading.get_ident(), current_greenlet()


class Line(Channel):
    number = 0
    is_abandoned = False


class Link:
    def __init__(self, process: ForkedProcess | SpawnedProcess, lender: Lender) -> None:
        self.process = process
        self.parent = os.getpid()
        self.lender = lender
        self.control = Channel(process.control, USAGE_SIZE)
        self.idle_lines = [Line(process.line, lender.budget + MESSAGE_SLACK)]
        self.calls: set[Call] = set()
        self.calls_finished = 0
        # The calls that are in a host function, by the thread and greenlet that run it.
        self.serving: dict[object, Call] = {}
        # The class and message of the error that each call now raises.
        self.fate: tuple[type[Error], str] | None = None
        self.has_had_tasks = False
        self.lock = threading.RLock()
        self.control_lock = threading.RLock()
        self.usage_lock = threading.Lock()

    def call_being_served(self) -> Call | None:
        """That whose host function the caller is in."""
        return self.serving.get(place_here())

    # The end

    def final_error(self) -> Error:
        assert self.fate is not None
        return self.fate[0](self.fate[1])

    def end(self, cls: type[Error], message: str | None = None, waits: bool = True) -> Error:
        """Kills the child, unless it has had its end. Without a message, that says how it died."""
        with self.lock:
            if self.fate is None:
                self.fate = cls, message or "The sandbox's process ended"
                status = self.process.end() if waits else None
                if message is None:
                    is_overweight = status == protocol.TOO_MUCH_MEMORY
                    self.fate = Overweight if is_overweight else cls, f"The sandbox's process {describe_end(status)}"
                self._let_go()
            return self.final_error()

    def _let_go(self) -> None:
        self.process.close()
        self._close_idle_lines()
        for task in list(self.lender.tasks.values()):
            task.cancel()
        self.lender.loans.clear()

    def _close_idle_lines(self) -> None:
        with contextlib.suppress(IndexError):
            while True:
                self.idle_lines.pop().socket.close()

    def close(self, waits: bool = True) -> None:
        if self.parent == os.getpid():
            self.end(ClosedError, "The sandbox is closed", waits)
            self.fate = ClosedError, "The sandbox is closed"

    def blame(self, trouble: Exception) -> Error:
        """For one of the TROUBLES."""
        if self.parent != os.getpid():
            self.fate = ClosedError, "The sandbox belongs to the process that this one was forked from"
            return self.final_error()
        if isinstance(trouble, Damage):
            return self.end(CrashError, f"The sandbox's process sent a damaged message ({trouble}), and was killed")
        if isinstance(trouble, Stall):
            return self.end(CrashError, "The sandbox's process stopped responding, and was killed")
        return self.end(CrashError)

    # Lines

    def take_line(self) -> Line:
        try:
            return self.idle_lines.pop()
        except IndexError:
            pass
        if self.parent != os.getpid() or self.fate:
            raise Hangup
        number = next(self.lender.numbers)
        with self.control_lock:
            connection = self.process.open_line(number, self.control, PATIENCE_SECONDS)
        line = Line(connection, self.lender.budget + MESSAGE_SLACK)
        line.number = number
        return line

    def give_back(self, line: Line) -> None:
        if line.is_abandoned:
            line.socket.close()
            return
        self.idle_lines.append(line)
        if self.fate:
            self._close_idle_lines()

    # The control socket

    def tell(self, message: bytes) -> None:
        """If that fails, the calls find out."""
        if self.fate or self.parent != os.getpid():
            return
        try:
            with self.control_lock:
                self.control.send(message, patience_for(message))
        except TROUBLES as trouble:
            self.blame(trouble)
        except BaseException:
            self.end(CrashError, "The sandbox's process was killed, since a message to it was interrupted")
            raise

    def usage(self) -> dict[str, float]:
        # An answer may be left over from a wait that was interrupted.
        number = next(self.lender.numbers)
        try:
            if self.fate or self.parent != os.getpid():
                raise Hangup
            with self.usage_lock:
                self.tell(wire.encode((protocol.USAGE, number)))
                for _ in range(USAGE_SIZE):
                    answer = self._read_control()
                    if answer[0] == number:
                        break
            if answer[1:] == [None]:
                raise ClosedError("The sandbox is closed")
            if len(answer) != 1 + len(USAGE_NAMES) or not all(type(each) in (int, float) for each in answer):
                raise Damage("it is no usage")
        except TROUBLES as trouble:
            raise self.blame(trouble) from None
        return dict(zip(USAGE_NAMES, answer[1:], strict=True))

    def _read_control(self) -> list[Any]:
        for _ in range(USAGE_SIZE):
            if (message := self.control.take()) is not None:
                try:
                    return wire.decode(message, None, None, USAGE_SIZE)[0] or [None]
                except Exception:
                    raise Damage("it is no usage") from None
            if not self.control.wait(PATIENCE_SECONDS):
                break
        raise Stall

    # Host tasks

    def start_tasks(self, tasks: list[Task], loop: AbstractEventLoop | None) -> None:
        self.has_had_tasks = True
        for task in tasks:
            with self.lock:
                self.lender.tasks[task.ticket] = task
                self.lender.cost_of_tasks += task.cost
            task.start(loop, self._settle)
            if self.fate:
                task.cancel()

    def cancel_tasks(self, origin: Call) -> None:
        for task in list(self.lender.tasks.values()):
            if task.origin is origin:
                task.cancel()

    def _settle(self, task: Task) -> None:
        with self.lock:
            del self.lender.tasks[task.ticket]
            self.lender.cost_of_tasks -= task.cost
        encode = partial(self.lender.encode, origin=task.origin)
        try:
            try:
                message, tasks = encode((protocol.SETTLE, task.ticket, False), (task.outcome(),))
            except Unconvertible as error:
                del error.path[-1:]
                raise error.at("result of a host function") from None
        except BaseException as error:
            message, tasks = encode((protocol.SETTLE, task.ticket, True, error), ())
        self.tell(message)
        if tasks:
            self.start_tasks(tasks, task.loop)


class Overweight(CrashError, MemoryLimitError):
    """The child ignored its memory limit."""
