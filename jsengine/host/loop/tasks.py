"""The awaitables behind a context's promises, and the asyncio loops that run them for callers that have none.

A thread without a loop runs the context's own while it waits. Under gevent that would not do, since asyncio allows a
thread one running loop, however many greenlets it has; there one loop in a thread of its own serves the whole process.
"""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import os
import weakref
from collections import deque
from collections.abc import Awaitable, Callable

from jsengine.api.calls import Call
from jsengine.api.entry import HOST_TASK
from jsengine.api.errors import JSError
from jsengine.api.turn_taking import has_gevent_hub, unpatched
from jsengine.api.visits import running_loop, thread_identity
from jsengine.host.loop.homes import ThreadHome
from jsengine.host.loop.loop_thread import LoopThread

# Turns of the context's own loop in which cancelled tasks may clean up.
CLEANUP_TURNS = 8

OnDone = Callable[["HostTask"], object]

shared_loops: dict[int, asyncio.AbstractEventLoop] = {}


def call_on(loop: asyncio.AbstractEventLoop, function: Callable[..., object], *arguments: object) -> None:
    """Now if that is the running loop, and else as soon as it runs, if it ever does."""
    if loop is running_loop():
        function(*arguments)
    else:
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(function, *arguments)


class HostTask:
    __slots__ = ("awaitable", "call", "future", "keeper", "loop", "on_done", "ticket", "variables")

    def __init__(self, awaitable: Awaitable[object], call: Call, ticket: int, on_done: OnDone) -> None:
        self.keeper: object = None
        self.awaitable = awaitable
        self.call = call
        self.ticket = ticket
        self.variables = contextvars.copy_context()
        self.loop: asyncio.AbstractEventLoop | None = None
        self.future: asyncio.Future[object] | None = None
        # None once it has finished or been cancelled.
        self.on_done: OnDone | None = on_done

    def start(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        if asyncio.isfuture(self.awaitable) and self.awaitable.done():
            self._finish(self.awaitable)
        else:
            call_on(loop, self.variables.run, self._start)

    def is_stuck_on(self, loop: asyncio.AbstractEventLoop) -> bool:
        """Whether it cannot finish while that loop stands still."""
        return self.loop is loop and self.on_done is not None

    def _start(self) -> None:
        if self.on_done is None:
            return
        HOST_TASK.set((self.call, self.ticket))
        self.future = future = asyncio.ensure_future(self.awaitable, loop=self.loop)
        future.add_done_callback(self._finish)

    def _finish(self, future: asyncio.Future[object]) -> None:
        self.future = future
        if not future.cancelled():
            future.exception()
        on_done, self.on_done = self.on_done, None
        if on_done is not None:
            on_done(self)
        self.keeper = None

    def outcome(self) -> object:
        assert self.future is not None
        if self.future.cancelled():
            raise JSError("The host function was cancelled", "CancelledError")
        return self.future.result()

    def cancel(self) -> None:
        self.on_done = self.keeper = None
        if self.loop is None:
            self._cancel()
        else:
            call_on(self.loop, self._cancel)

    def _cancel(self) -> None:
        if self.future is None:
            if asyncio.iscoroutine(self.awaitable):
                self.awaitable.close()
        elif self.future is not self.awaitable:
            self.future.cancel()
        else:
            # A future that the host passed in is the host's to cancel.
            self.future.remove_done_callback(self._finish)


def shared_loop() -> asyncio.AbstractEventLoop:
    if os.getpid() not in shared_loops:
        thread = LoopThread("jsengine host tasks")
        if shared_loops.setdefault(os.getpid(), thread.loop) is not thread.loop:
            thread.stop()
    return shared_loops[os.getpid()]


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
    """Finds each task a loop, and has the context's own. That runs in one waiting thread at a time."""

    def __init__(self, on_done: OnDone) -> None:
        self.on_done = on_done
        self.unstarted: deque[HostTask] = deque()
        self.own_loop: asyncio.AbstractEventLoop | None = None
        self.own_process = 0
        self.on_own_loop: set[HostTask] = set()
        self.close_own_loop: Callable[[], object] = lambda: None
        self.driver = unpatched("allocate_lock")()
        self.has_cancelled = False

    def new_task(self, awaitable: Awaitable[object], call: Call, ticket: int) -> HostTask:
        return HostTask(awaitable, call, ticket, self.on_done)

    def loop_for(self, task: HostTask) -> asyncio.AbstractEventLoop | None:
        if asyncio.isfuture(task.awaitable):
            return task.awaitable.get_loop()
        loop, call = running_loop(), task.call
        # A loop that only happens to run another thread's call may end at any time, and would cancel the task.
        if loop is not None and (call.thread == thread_identity() or (call.home is not None and call.home.is_here())):
            return loop
        return shared_loop() if has_gevent_hub() else None

    def start(self, task: HostTask, loop: asyncio.AbstractEventLoop | None) -> None:
        if loop is None:
            self.unstarted.append(task)
            if self.own_loop is not None and self.driver.locked():
                call_on(self.own_loop, self._start_all)
            return
        if loop is self.own_loop:
            self.on_own_loop.add(task)
        task.start(loop)

    def can_finish(self, task: HostTask) -> bool:
        return task.loop is None or task.loop is self.own_loop or task.on_done is None or task.loop.is_running()

    def forget(self, task: HostTask) -> None:
        self.on_own_loop.discard(task)

    def cancel(self, task: HostTask) -> None:
        self.has_cancelled |= task in self.on_own_loop
        self.forget(task)
        task.cancel()
        with contextlib.suppress(IndexError):
            while self.unstarted[-1].on_done is None:
                self.unstarted.pop()

    def _take_unstarted(self) -> list[HostTask]:
        taken = []
        with contextlib.suppress(IndexError):
            while True:
                taken.append(self.unstarted.popleft())
        return [task for task in taken if task.on_done is not None]

    def _start_all(self) -> None:
        for task in self._take_unstarted():
            self.start(task, self.own_loop)

    def start_this_threads(self, loop: asyncio.AbstractEventLoop) -> None:
        """What this thread began before it had a loop runs on that loop."""
        for task in self._take_unstarted():
            self.start(task, loop if task.call.thread == thread_identity() else None)

    @property
    def need_own_loop(self) -> bool:
        return bool(self.unstarted or self.on_own_loop)

    def drive(self, seconds: float, home: ThreadHome | None = None) -> bool:
        """Runs the context's own loop for that long, or until the home is woken. False if another thread is."""
        if not self.driver.acquire(blocking=False):
            return False
        try:
            if self.own_loop is None or self.own_process != os.getpid():
                self.own_loop, self.own_process = asyncio.new_event_loop(), os.getpid()
                self.close_own_loop = weakref.finalize(self, close_loop, self.own_loop, self.own_process)
            loop = self.own_loop
            loop.call_soon(self._start_all)
            if home is not None:
                home.interrupt_sleep = lambda: call_on(loop, loop.stop)
            timer = loop.call_later(0 if home is not None and home.is_woken else seconds, loop.stop)
            try:
                loop.run_forever()
            finally:
                timer.cancel()
        finally:
            if home is not None:
                home.interrupt_sleep = None
            self.driver.release()
        return True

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
