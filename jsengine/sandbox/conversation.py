"""One call of a Sandbox, from its request to its outcome, with the host functions that it needs along the way.

A call never waits for the child without a bound of its own. If the child is still at it some time after it should have
stopped, it is killed.
"""

from __future__ import annotations

import sys
import time
from contextvars import copy_context
from math import inf
from threading import get_ident
from time import monotonic

from jsengine.api.errors import CrashError, Terminated, TimeLimitError, Unconvertible, is_stop
from jsengine.sandbox import protocol, wire
from jsengine.sandbox.channel import wait_for_any
from jsengine.sandbox.lending import Function
from jsengine.sandbox.link import TROUBLES, patience_for, place_here
from jsengine.sandbox.protocol import FAILURE, RAISE, RESULT, RETURN
from jsengine.sandbox.wire import Damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Future
    from typing import Any

    from jsengine.sandbox.link import Line, Link

LOOKOUT_SECONDS = 0.1
# How late a child may be. A stop takes the longer the more memory there is, up to a point.
GRACE_SECONDS = 1
GRACE_BYTES_PER_SECOND = 2 << 30
LONGEST_GRACE = 10
# The compiler's thread and the collector's work beside the script.
CPU_ALLOWANCE = 3
# How long an asyncio loop is kept from its other work while the child keeps answering at once.
SLICE_SECONDS = 0.001
CPU_CLOCK_OF_PROCESS = 2


class Overdue(CrashError, TimeLimitError):
    """The child ignored a time limit."""


class Unstoppable(CrashError, Terminated):
    """The child ignored `terminate`."""


class Call:
    line: Line
    # That of a call that is awaited, and what it then waits for.
    loop: AbstractEventLoop | None = None
    thread = 0
    alarm: Future[None] | None = None
    is_over = False
    is_nested = False
    is_terminated = False
    result: Any = None
    error: BaseException | None = None
    kill_at = inf
    # The child's processor time when it fell silent, and how many calls had finished by then.
    cpu_mark: tuple[float, int] | None = None

    def __init__(self, link: Link, time_limit: float, cpu_limit: float) -> None:
        self.link = link
        self.number = next(link.lender.numbers)
        self.variables = copy_context()
        self.deadline = monotonic() + time_limit
        self.cpu_limit = cpu_limit

    # Beginning and ending

    def begin(self, kind: int, time_limit: object, head: tuple[object, ...], values: tuple[object, ...]) -> None:
        link, lender = self.link, self.link.lender
        if link.fate:
            raise link.final_error()
        try:
            message, tasks = lender.encode((kind, self.number, time_limit, *head), values, self)
        except Unconvertible as error:
            index: Any = error.path.pop()
            raise error.at(f"argument {index + 1}" if kind == protocol.CALL else f"global {head[0]}") from None
        self.attach()
        lender.loans[self.number] = self
        if tasks:
            link.start_tasks(tasks, self.loop)
        self._send(message)

    def attach(self) -> None:
        link = self.link
        outer = link.call_being_served() if link.serving else None
        if outer is not None:
            self.line, self.is_nested, self.deadline = outer.line, True, min(self.deadline, outer.deadline)
            if self.line.is_abandoned:
                raise Terminated("The script was terminated")
        else:
            try:
                self.line = link.take_line()
            except TROUBLES as trouble:
                raise link.blame(trouble) from None
        link.calls.add(self)

    def _send(self, message: bytes) -> None:
        channel = self.line
        try:
            try:
                channel.send(message, self.kill_at - monotonic() if self.kill_at < inf else self._patience(message))
            except TROUBLES as trouble:
                self._watch()
                self._fail(self.link.blame(trouble))
        except BaseException:
            self.abandon()
            raise

    def _patience(self, message: bytes) -> float:
        patience = patience_for(message)
        return patience if self.deadline == inf else min(patience, max(0, self.deadline - monotonic()) + self._grace())

    def _fail(self, error: BaseException) -> None:
        if not self.is_over:
            self.error, self.is_over = error, True

    def abandon(self) -> None:
        """For a caller that will not wait for the outcome. The line is then in no known state, and is closed."""
        if not self.line.is_abandoned:
            self.line.is_abandoned = True
            self._fail(Terminated("The script was terminated"))
            self.link.tell(wire.encode((protocol.STOP, self.line.number, self.number)))
            self.link.lender.loans.pop(self.number, None)

    def terminate(self) -> None:
        self.is_terminated = True
        if not self.is_nested:
            self.link.tell(wire.encode((protocol.STOP, self.line.number, self.number)))

    def finish(self) -> None:
        link = self.link
        if self in link.calls:
            if not self.is_over:
                self.abandon()
            link.calls.remove(self)
            link.calls_finished += 1
            if not self.is_nested:
                link.give_back(self.line)
        if self.error is not None and link.lender.tasks and is_stop(self.error):
            link.cancel_tasks(self)

    def outcome(self) -> Any:
        """The child may keep this record for long, so it keeps neither."""
        result, error, self.result, self.error = self.result, self.error, None, None
        if error is None:
            return result
        try:
            raise error
        finally:
            del error

    # What the child says

    def advance(self) -> None:
        """Reads what has arrived, and deals with it if that is a whole message."""
        try:
            message = self.line.take()
            if message is not None:
                kind, details, cost, shares_containers = self.link.lender.decode(message)
                if kind == RESULT and len(details) == 1:
                    self.result, self.is_over = details[0], True
                elif kind == FAILURE and len(details) == 1 and isinstance(details[0], BaseException):
                    self._fail(details[0])
                else:
                    self._serve(kind, details, cost, shares_containers)
        except TROUBLES as trouble:
            self._fail(self.link.blame(trouble))
        except BaseException:
            self.abandon()
            raise
        if not self.is_over:
            self._watch()

    def _serve(self, kind: object, details: list[Any], cost: int, shares_containers: bool) -> None:
        link, lender = self.link, self.link.lender
        if kind not in protocol.HOST_CALLS or len(details) < 2 or not all(type(each) is int for each in details[:2]):
            raise Damage("it is of no known kind")
        function, origin = lender.loans.get(details[0]), lender.loans.get(details[1])
        if type(function) is not Function:
            raise Damage("it calls a function that it was not given")
        origin = origin if type(origin) is Call else self
        self.cpu_mark = None
        place = place_here()
        outer = link.serving.get(place)
        link.serving[place] = self
        try:
            self._check_limits()
            if origin is self:
                result = function.run(kind, details[2:], shares_containers)
            else:
                result = origin.variables.copy().run(function.run, kind, details[2:], shares_containers)
            try:
                message, tasks = lender.encode((RETURN,), (result,), origin, cost)
            except Unconvertible as error:
                del error.path[-1:]
                raise error.at(f"result of {function.signature.name or 'a host function'}") from None
        except BaseException as error:
            message, tasks = lender.encode((RAISE, error), (), origin)
            if self.line.is_abandoned:
                self._fail(error)
        finally:
            if outer is None:
                del link.serving[place]
            else:
                link.serving[place] = outer
        if tasks:
            link.start_tasks(tasks, self.loop)
        if self.line.is_abandoned:
            self._fail(Terminated("The script was terminated"))
            link.tell(wire.encode((protocol.STOP, self.line.number, self.number)))
        else:
            self._send(message)

    def _check_limits(self) -> None:
        if self.is_terminated:
            raise Terminated("The script was terminated")
        if monotonic() > self.deadline:
            raise TimeLimitError("The script ran past its time limit")
        self.link.lender.check_room()

    # Watching

    def _grace(self) -> float:
        return min(GRACE_SECONDS + self.link.lender.memory_limit / GRACE_BYTES_PER_SECOND, LONGEST_GRACE)

    def _watch(self) -> None:
        """The grace counts from when this finds the call overdue, since a host function may have taken any time."""
        link, now = self.link, monotonic()
        if link.fate:
            self._fail(link.final_error())
        elif now > self.kill_at:
            cls, what = (Unstoppable, "terminate()") if self.is_terminated else (Overdue, "its time limit")
            self._fail(link.end(cls, f"The sandbox's process ignored {what}, and was killed"))
        elif self.kill_at == inf and (self.is_terminated or now > self.deadline):
            self.kill_at = now + self._grace()

    def _watch_silence(self) -> None:
        if self.cpu_limit < inf and sys.platform == "linux" and not self.link.fate:
            try:
                # As clock_getcpuclockid makes it.
                used = time.clock_gettime(~self.link.process.pid << 3 | CPU_CLOCK_OF_PROCESS)
            except OSError:
                return
            # Other calls use the same process, so they start the count again.
            if self.cpu_mark is None or self.cpu_mark[1] != self.link.calls_finished:
                self.cpu_mark = used, self.link.calls_finished
            elif used - self.cpu_mark[0] > self.cpu_limit * CPU_ALLOWANCE * len(self.link.calls) + self._grace():
                self._fail(self.link.end(Overdue, "The sandbox's process ignored its CPU limit, and was killed"))
        self._watch()

    def _seconds_to_sleep(self) -> float:
        return max(0, min(LOOKOUT_SECONDS, (self.deadline if self.kill_at == inf else self.kill_at) - monotonic()))

    # Waiting

    def run(self, kind: int, time_limit: object, head: tuple[object, ...], values: tuple[object, ...]) -> Any:
        try:
            self.begin(kind, time_limit, head, values)
            self.wait()
        finally:
            self.finish()
        return self.outcome()

    def wait(self) -> None:
        while not self.is_over:
            if self.line.spin() or self._sleep():
                self.advance()

    def _sleep(self) -> bool:
        """This may block an asyncio loop, one of whose calls may hold the isolate until it is answered."""
        blocked, seconds = [], self._seconds_to_sleep()
        if len(self.link.calls) > 1 and not self.is_nested:
            blocked = [call for call in list(self.link.calls) if call.thread == get_ident() and call.alarm is not None]
            blocked = [call for call in blocked if not call.is_over]
        sockets = [call.line.socket for call in (self, *blocked)] if blocked else []
        if not (wait_for_any(sockets, seconds) if sockets else self.line.wait(seconds)):
            self._watch_silence()
            return False
        for call in blocked:
            call.variables.copy().run(call.advance)
            if call.is_over:
                call._ring()
        return True

    def _ring(self) -> None:
        if self.alarm is not None and not self.alarm.done():
            self.alarm.set_result(None)

    async def wait_asynchronously(self) -> None:
        self.thread = get_ident()
        # Only a call that has the child to itself is likely to be answered at once.
        spins_until = monotonic() + SLICE_SECONDS
        while not self.is_over:
            if len(self.link.calls) > 1 or monotonic() > spins_until or not self.line.spin():
                await self._sleep_asynchronously()
                spins_until = monotonic() + SLICE_SECONDS
            if not self.is_over:
                self.advance()

    async def _sleep_asynchronously(self) -> None:
        loop, connection = self.loop, self.line.socket
        assert loop is not None
        if sys.platform == "win32":
            # Its loop cannot watch a socket.
            await loop.run_in_executor(None, self.line.wait, self._seconds_to_sleep())
            return
        descriptor = connection.fileno()
        self.alarm = loop.create_future()
        timer = loop.call_later(self._seconds_to_sleep(), self._look_out)
        loop.add_reader(descriptor, self._ring)
        try:
            await self.alarm
        finally:
            self.alarm = None
            timer.cancel()
            loop.remove_reader(descriptor)

    def _look_out(self) -> None:
        if not self.line.wait(0):
            self._watch_silence()
        self._ring()
