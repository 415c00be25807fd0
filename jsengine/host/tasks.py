"""The awaitables behind a context's promises.

Each runs on the asyncio loop of the call that it belongs to, whichever waiter happened to run the script that made it.
For calls that have no loop the context has one of its own, which runs in a thread that is waiting.
"""

import asyncio
import contextlib
import os
import threading
import weakref
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from jsengine.api.errors import Error, JSError
from jsengine.api.values.handles import Handle
from jsengine.host.event_loop import Caller, wake_all

# How long another thread runs the context's own loop at a time, for a waiter that has a loop already.
BORROWED_SECONDS = 0.02
# Turns of the context's own loop in which cancelled tasks may clean up.
CLEANUP_TURNS = 8


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class Alarm:
    """A sleep on an asyncio loop that any thread can cut short."""

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.loop = loop or asyncio.get_running_loop()
        self.rung = False
        self.sleeping: asyncio.Future[None] | None = None

    def reset(self) -> None:
        self.rung = False

    def ring(self) -> None:
        self.rung = True
        if self.sleeping is not None:
            # Its loop may have been closed with the waiter still suspended.
            with contextlib.suppress(RuntimeError):
                self.loop.call_soon_threadsafe(self._end_sleep)

    def _end_sleep(self) -> None:
        if self.sleeping is not None and not self.sleeping.done():
            self.sleeping.set_result(None)

    async def sleep(self, seconds: float) -> None:
        self.sleeping = self.loop.create_future()
        timer = self.loop.call_later(0 if self.rung else seconds, self._end_sleep)
        try:
            await self.sleeping
        finally:
            self.sleeping = None
            timer.cancel()


@dataclass(eq=False)
class Task:
    awaitable: Awaitable[object]
    promise: Handle
    caller: Caller
    future: "asyncio.Future[object] | None" = None

    def outcome(self) -> object:
        assert self.future is not None
        if self.future.cancelled():
            raise JSError("The host function was cancelled", "CancelledError")
        return self.future.result()

    def cancel(self) -> None:
        if self.future is None:
            if asyncio.iscoroutine(self.awaitable):
                self.awaitable.close()
        elif self.future is not self.awaitable:
            # A future that the host passed in is the host's to cancel.
            with contextlib.suppress(RuntimeError):
                self.future.get_loop().call_soon_threadsafe(self.future.cancel)


def note_finished(owner: "weakref.ref[Tasks]", task: "weakref.ref[Task]", future: "asyncio.Future[object]") -> None:
    """The references are weak, or else a task that is under way would keep its context alive."""
    if not future.cancelled():
        future.exception()
    tasks, finished = owner(), task()
    if tasks is not None and finished is not None:
        tasks.finished.append(finished)
        wake_all(tasks.sleepers)


def run_briefly(loop: asyncio.AbstractEventLoop) -> None:
    for _ in range(CLEANUP_TURNS):
        loop.call_soon(loop.stop)
        loop.run_forever()


def close_loop(loop: asyncio.AbstractEventLoop, process: int) -> None:
    # A forked child shares the loop's selector with its parent, and must leave it alone.
    if loop.is_running() or process != os.getpid():
        return
    if running_loop() is None:
        for task in asyncio.all_tasks(loop):
            task.cancel()
        run_briefly(loop)
    loop.close()


class Tasks:
    def __init__(self, sleepers: set[Callable[[], object]]) -> None:
        self.sleepers = sleepers
        self.unsettled: dict[Task, None] = {}
        self.unstarted: dict[Task, None] = {}
        self.finished: deque[Task] = deque()
        self.own_loop: asyncio.AbstractEventLoop | None = None
        self.own_process = 0
        self.close_own_loop: Callable[[], object] = lambda: None
        self.driver = threading.Lock()
        self.has_cancelled = False

    def add(self, awaitable: Awaitable[object], promise: Handle, caller: Caller) -> None:
        task = Task(awaitable, promise, caller)
        self.unsettled[task] = self.unstarted[task] = None
        loop = awaitable.get_loop() if asyncio.isfuture(awaitable) else caller.loop
        if loop is not None and loop.is_running() and loop is not running_loop():
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(self._start, task, loop)
        elif loop is not None and (loop.is_running() or asyncio.isfuture(awaitable)):
            self._start(task, loop)
        wake_all(self.sleepers)

    def _start(self, task: Task, loop: asyncio.AbstractEventLoop) -> None:
        if self.unstarted.pop(task, task) is not None:
            return
        task.future = future = asyncio.ensure_future(task.awaitable, loop=loop)
        callback = partial(note_finished, weakref.ref(self), weakref.ref(task))
        if future.done():
            callback(future)
        else:
            future.add_done_callback(callback)

    def _homeless(self) -> list[Task]:
        """The tasks that have not started, and whose callers have no running loop."""
        return [
            task
            for task in list(self.unstarted)
            if not asyncio.isfuture(task.awaitable)
            and (task.caller.loop is None or task.caller.loop is self.own_loop or not task.caller.loop.is_running())
        ]

    def _start_this_threads(self, loop: asyncio.AbstractEventLoop) -> None:
        """What this thread began before it had a loop runs on that loop."""
        for task in self._homeless():
            if task.caller.thread == threading.get_ident():
                self._start(task, loop)

    def _needs_own_loop(self) -> bool:
        return bool(self._homeless()) or (self.own_loop is not None and self._has_task_on(self.own_loop))

    def take_finished(self) -> Task | None:
        while self.finished:
            task = self.finished.popleft()
            if self.unsettled.pop(task, task) is None:
                return task
        return None

    def cancel(self, call: int | None) -> None:
        for task in list(self.unsettled):
            if call in (None, task.caller.call):
                self.unsettled.pop(task, None)
                self.unstarted.pop(task, None)
                self.has_cancelled = True
                task.cancel()

    def finish_cancelling(self) -> None:
        if self.has_cancelled and self.own_loop and running_loop() is None and self.driver.acquire(blocking=False):
            try:
                self.has_cancelled = False
                if self.own_process == os.getpid() and not self.own_loop.is_closed():
                    run_briefly(self.own_loop)
            finally:
                self.driver.release()

    def close(self) -> None:
        if self.driver.acquire(blocking=False):
            try:
                self.close_own_loop()
            finally:
                self.driver.release()

    def _has_task_on(self, loop: asyncio.AbstractEventLoop | None, call: int | None = None) -> bool:
        futures = (task.future for task in list(self.unsettled) if call in (None, task.caller.call))
        return any(future and not future.done() and future.get_loop() is loop for future in futures)

    def _drive(self, seconds: float, is_woken: Callable[[], bool]) -> bool:
        """Runs the context's own loop until there is news, unless another thread is doing so."""
        if not self.driver.acquire(blocking=False):
            return False
        try:
            if self.own_loop is None or self.own_process != os.getpid():
                self.own_loop, self.own_process = asyncio.new_event_loop(), os.getpid()
                self.close_own_loop = weakref.finalize(self, close_loop, self.own_loop, self.own_process)
            alarm = Alarm(self.own_loop)
            self.sleepers.add(alarm.ring)
            try:
                for task in self._homeless():
                    self._start(task, self.own_loop)
                self.own_loop.run_until_complete(alarm.sleep(0 if is_woken() else seconds))
            finally:
                self.sleepers.discard(alarm.ring)
        finally:
            self.driver.release()
        return True

    def sleep(self, woken: threading.Event, seconds: float, call: int, has_timers: bool) -> bool:
        """Sleeps by running the tasks. False if they need no such help, and the caller should just sleep."""
        if not self.unsettled:
            return False
        loop = running_loop()
        if loop is None:
            return self._drive(seconds, woken.is_set)
        self._start_this_threads(loop)
        if seconds and not self.finished and self._has_task_on(loop, call if has_timers else None):
            raise Error(
                "A synchronous call cannot wait for an async host function inside a running asyncio loop; "
                "use `await context.call_async(...)` or `eval_async`, or await the promise"
            )
        if loop is not self.own_loop and self._needs_own_loop():
            helper = threading.Thread(target=self._drive, args=(min(seconds, BORROWED_SECONDS), woken.is_set))
            helper.start()
            helper.join()
            return True
        return False

    async def sleep_asynchronously(self, alarm: Alarm, seconds: float) -> None:
        self._start_this_threads(alarm.loop)
        if alarm.loop is not self.own_loop and self._needs_own_loop():
            seconds = min(seconds, BORROWED_SECONDS)
            if await asyncio.to_thread(self._drive, seconds, lambda: alarm.rung):
                return
        await alarm.sleep(seconds)
