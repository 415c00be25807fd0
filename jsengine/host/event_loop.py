"""A context's event loop: timers, and the host's tasks. It runs only while some call waits on it.

Each step runs one task or timer inside the isolate, and then the promise jobs. Between steps a waiter is outside, so
other threads and coroutines may enter. Only what is inside touches the timers.
"""

from __future__ import annotations

import heapq
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial
from math import inf

from jsengine.api import primitives
from jsengine.api.errors import ClosedError, Error, Terminated, TimeLimitError, is_stop
from jsengine.api.primitives import PENDING, monotonic_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from typing import Any

    from jsengine.api.context import Context
    from jsengine.api.contexts import Pending
    from jsengine.api.values.handles import Handle, JSFunction
    from jsengine.host.tasks import Tasks

# On Windows, Ctrl-C does not end the wait for a lock.
LONGEST_SLEEP = 0.1 if sys.platform == "win32" else 3600.0
# Cleared timers stay in the queue until they outnumber the live ones by this much.
QUEUE_SLACK = 64


class Caller:
    """The call that a timer or task belongs to, and where that was made. Whatever they start belongs to it too."""

    __slots__ = ("call", "loop", "thread")

    def __init__(self, call: int) -> None:
        asyncio = sys.modules.get("asyncio.events")
        self.call = call
        self.loop: AbstractEventLoop | None = getattr(asyncio, "_get_running_loop", lambda: None)()
        self.thread = threading.get_ident()


class Timer:
    __slots__ = ("callback", "caller", "interval")

    def __init__(self, callback: Callable[[], object], interval: float | None, caller: Caller) -> None:
        self.callback = callback
        self.interval = interval
        self.caller = caller


class Wait:
    """One caller's wait for a promise, or with none for the loop to be idle."""

    def __init__(self, context: Context, promise: Handle | None, deadline: float, call: int) -> None:
        self.context = context
        self.promise = promise
        self.deadline = deadline
        self.call = call
        self.copies = False
        # A call that waits for its own result leaves the errors of other calls' timers to the console.
        self.is_selective = False
        self.timeout_at = inf
        self.terminations = context._terminations
        self.is_watching = False
        self.result: object = PENDING
        # The call whose timer or task ran last.
        self.running_call = call


class EventLoop:
    def __init__(self) -> None:
        self.timers: dict[int, Timer] = {}
        self.queue: list[tuple[float, int]] = []
        self.tasks: Tasks | None = None
        self.sleepers: set[Callable[[], object]] = set()
        self.started = monotonic_time()
        self.last_caller: Caller | None = None

    # What scripts start

    def _caller(self, context: Context) -> Caller:
        _, call = primitives.current_turn(context)
        if self.last_caller is None or self.last_caller.call != call:
            self.last_caller = Caller(call)
        return self.last_caller

    def timer_functions(self) -> dict[str, Any]:
        started = self.started
        origin = (time.time() - (monotonic_time() - started)) * 1000
        return {
            "start": self.start_timer,
            "clear": self.clear_timer,
            "now": lambda: (monotonic_time() - started) * 1000,
            "timeOrigin": lambda: origin,
        }

    def start_timer(self, number: int, callback: JSFunction, milliseconds: float, repeats: bool) -> None:
        primitives.count_record_for(callback)
        delay = milliseconds / 1000
        if number in self.timers:
            self.queue = sorted(entry for entry in self.queue if entry[1] != number)
        self.timers[number] = Timer(callback, delay if repeats else None, self._caller(primitives.current_context()))
        heapq.heappush(self.queue, (monotonic_time() + delay, number))
        self.wake()

    def clear_timer(self, number: int) -> None:
        self.timers.pop(number, None)
        self._compact_queue()
        self.wake()

    def _compact_queue(self) -> None:
        if len(self.queue) > 2 * len(self.timers) + QUEUE_SLACK:
            self.queue = sorted(entry for entry in self.queue if entry[1] in self.timers)

    def adopt(self, context: Context, awaitable: Awaitable[object]) -> Handle:
        """A promise that the awaitable will settle."""
        if self.tasks is None:
            from jsengine.host.tasks import Tasks

            self.tasks = Tasks(self.sleepers)
        promise = primitives.new_host_promise(context)
        self.tasks.add(awaitable, promise, self._caller(context))
        return promise

    def discard(self, call: int | None) -> None:
        """Drops what that call started, or with None all that any did."""
        for number, timer in list(self.timers.items()):
            if call in (None, timer.caller.call):
                self.timers.pop(number, None)
        if self.tasks:
            self.tasks.cancel(call)
        self.wake()

    def wake(self) -> None:
        wake_all(self.sleepers)

    def close(self) -> None:
        self.discard(None)
        if self.tasks:
            self.tasks.close()

    # Steps

    def _first_due(self) -> float:
        self._compact_queue()
        while self.queue and self.queue[0][1] not in self.timers:
            heapq.heappop(self.queue)
        return self.queue[0][0] if self.queue else inf

    def _run_timer(self, wait: Wait) -> None:
        _, number = heapq.heappop(self.queue)
        timer = self.timers.get(number)
        if timer is None:
            return
        if timer.interval is None:
            self.timers.pop(number, None)
        started = monotonic_time()
        try:
            self._run_for(wait, timer.caller, timer.callback)
        finally:
            if timer.interval is not None:
                heapq.heappush(self.queue, (started + timer.interval, number))

    def _run_for(self, wait: Wait, caller: Caller, work: Callable[[], object]) -> None:
        self.last_caller = caller
        wait.running_call = call = caller.call
        primitives.continue_call(wait.context, call)
        try:
            work()
        except Exception as error:
            if is_stop(error) or wait.context._closed or call == wait.call or not wait.is_selective:
                raise
            wait.context._services().report(wait.context, error)

    def _step_inside(self, wait: Wait) -> float:
        """Returns the seconds until there will be more to do."""
        engine_delay = primitives.engine_delay(wait.context)
        if engine_delay == 0:
            return 0
        if wait.promise is not None:
            wait.result = primitives.promise_outcome(wait.promise, wait.copies)
            if wait.result is not PENDING:
                return 0
        if self.tasks and (task := self.tasks.take_finished()):
            self._run_for(wait, task.caller, partial(primitives.settle_promise, task.promise, task.outcome))
            return 0
        delay = self._first_due() - monotonic_time()
        if delay <= 0:
            self._run_timer(wait)
            return 0
        delay = min(delay, engine_delay)
        if delay == inf and not (self.tasks and self.tasks.unsettled):
            if wait.promise is not None:
                raise Error("The promise will never settle: no job, timer or host function is left that could do it")
            wait.result = None
        elif wait.promise is not None and not wait.is_watching:
            # Another caller's script may settle it while this one sleeps.
            wait.is_watching = True
            sleepers = self.sleepers
            primitives.watch_promise(wait.promise, lambda: wake_all(sleepers))
        return delay

    def _step(self, wait: Wait) -> float:
        """Returns the seconds that the waiter may sleep."""
        if wait.context._closed:
            raise ClosedError("The context was closed while a call was waiting")
        if wait.context._terminations != wait.terminations:
            raise Terminated("The script was terminated")
        if monotonic_time() >= wait.deadline:
            raise TimeLimitError("The time limit passed while the script was waiting")
        wait.running_call = wait.call
        delay = primitives.run_turn(wait.context, partial(self._step_inside, wait), wait.deadline, wait.call)
        now = monotonic_time()
        if wait.result is PENDING and now >= wait.timeout_at:
            raise TimeoutError("The promise is still pending")
        return max(0, min(delay, wait.deadline - now, wait.timeout_at - now, LONGEST_SLEEP))

    def _give_up(self, wait: Wait, error: BaseException) -> None:
        if is_stop(error):
            self.discard(None if wait.promise is None else wait.call)
            self.discard(wait.running_call)

    # Waiting

    def new_wait(self, context: Context, promise: Handle | None, timeout: float | None) -> Wait:
        wait = Wait(context, promise, *primitives.current_turn(context))
        if timeout is not None:
            wait.timeout_at = monotonic_time() + timeout
        return wait

    def wait_for_call(self, context: Context, pending: Pending) -> Wait:
        wait = Wait(context, pending.promise, pending.deadline, pending.call)
        wait.copies = pending.copies
        wait.is_selective = True
        return wait

    def wait(self, wait: Wait) -> object:
        woken = threading.Event()
        self.sleepers.add(woken.set)
        try:
            while True:
                woken.clear()
                delay = self._step(wait)
                if wait.result is not PENDING:
                    return wait.result
                if not (self.tasks and self.tasks.sleep(woken, delay, wait.call, bool(self.timers))) and delay:
                    woken.wait(delay)
        except BaseException as error:
            self._give_up(wait, error)
            raise
        finally:
            self.sleepers.discard(woken.set)
            if self.tasks:
                self.tasks.finish_cancelling()
            self.wake()

    async def wait_asynchronously(self, wait: Wait) -> object:
        from jsengine.host.tasks import Alarm

        alarm = Alarm()
        self.sleepers.add(alarm.ring)
        try:
            while True:
                alarm.reset()
                delay = self._step(wait)
                if wait.result is not PENDING:
                    return wait.result
                await (self.tasks.sleep_asynchronously(alarm, delay) if self.tasks else alarm.sleep(delay))
        except BaseException as error:
            self._give_up(wait, error)
            raise
        finally:
            self.sleepers.discard(alarm.ring)
            self.wake()


def wake_all(sleepers: set[Callable[[], object]]) -> None:
    for wake in tuple(sleepers):
        wake()
