"""An asyncio loop as the home of calls. It visits the isolate from its callbacks, and never waits for it."""

from __future__ import annotations

import asyncio
import weakref
from functools import partial

from jsengine.api import visits
from jsengine.api.errors import TimeLimitError
from jsengine.api.turn_taking import Sleeper
from jsengine.api.visits import monotonic_time, running_loop, thread_identity
from jsengine.backend.worker import share_gil_with_a_loop
from jsengine.host.loop.deadlines import NEVER, Deadlines
from jsengine.host.loop.homes import Home
from jsengine.host.loop.serving import Visit, expire
from jsengine.host.loop.tasks import call_on
from jsengine.host.loop.workers import run_in_worker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jsengine.api.calls import Call, Pending
    from jsengine.api.context import Context
    from jsengine.api.flights import Flight
    from jsengine.host.loop.ledger import Ledger

# Another loop may stop without a word, and leave work that this one's calls are waiting for.
LOOKOUT_SECONDS = 0.05
# How long a worker runs the context's own loop at a time, for a waiter that has a loop already.
BORROWED_SECONDS = 0.02
# uvloop counts in milliseconds, and would make a shorter timer a busy wait.
SHORTEST_TIMER = 0.001


def settle_future(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)


def call_if_alive(reference: weakref.ref[LoopHome], method: Callable[..., object], *arguments: object) -> None:
    """A timer that nobody waits for must not keep its context alive."""
    home = reference()
    if home is not None and home.context() is not None:
        method(home, *arguments)


class LoopHome(Home):
    """It is also its loop's place in the isolate's queue."""

    def __init__(self, ledger: Ledger, context: Context, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__()
        self.ledger = ledger
        self.context = weakref.ref(context)
        self.loop = loop
        self.thread = thread_identity()
        self.is_woken = False
        self.is_visiting = False
        self.flight: Flight | None = None
        self.timer: asyncio.TimerHandle | None = None
        self.timer_due = NEVER
        self.timer_keeps_context = False
        self.deadlines = Deadlines()
        self.deadline_timer: asyncio.TimerHandle | None = None
        self.deadline_due = NEVER
        self.is_borrowing = False
        share_gil_with_a_loop()

    def is_active(self) -> bool:
        return self.loop.is_running()

    def is_here(self) -> bool:
        return self.loop is running_loop()

    def wake(self) -> None:
        if not self.is_woken:
            self.is_woken = True
            try:
                soon = self.loop.call_soon if self.is_here() else self.loop.call_soon_threadsafe
                soon(self._wake_up, self.context())
            except RuntimeError:
                self.is_woken = False

    def _wake_up(self, context: Context | None) -> None:
        self.is_woken = False
        self.pump()

    def hasten(self) -> None:
        """Visits at once if that is possible, to save a turn of the loop."""
        context = self.context()
        if context is not None and not self.is_woken and self.is_here() and not visits.is_inside(context):
            self.pump()
        else:
            self.wake()

    # Visits

    def pump(self) -> None:
        context = self.context()
        if context is None or self.is_visiting:
            return
        self.thread = thread_identity()
        self.is_visiting = True
        try:
            if self.flight is not None:
                if self.flight.has_arrived:
                    self._land(context)
            elif context._closed:
                context._isolate._leave_queue(self)
            elif not visits.visit_or_queue(context, partial(self._serve, context, None), self):
                # Whoever is first in the queue may never come.
                self._set_timer(context, monotonic_time() + LOOKOUT_SECONDS)
        finally:
            self.is_visiting = False
            self.launch(context)
        if self.waits and self.ledger.tasks is not None and self.ledger.tasks.need_own_loop:
            self.ledger.tasks.start_this_threads(self.loop)
            if self.ledger.thread_homes:
                self._set_timer(context, min(self.timer_due, monotonic_time() + LOOKOUT_SECONDS))
            else:
                self.borrow_own_loop()

    def _land(self, context: Context) -> None:
        flight, self.flight = self.flight, None
        if flight is not None:
            flight.land(partial(self._serve, context, flight))

    def _serve(self, context: Context, flight: Flight | None) -> None:
        visit = Visit(self.ledger, context, self, self)
        due = 0.0
        try:
            if flight is not None:
                visit.resume(flight)
            # Whoever lands a script for this loop has no business with the rest of its work.
            if self.is_here() and visit.serve():
                visit.end_hopeless_waits()
                due = visit.next_due(None)
        finally:
            if not visit.has_taken_off and not context._closed:
                self._set_timer(context, due)

    def _set_timer(self, context: Context, due: float) -> None:
        now = monotonic_time()
        if self.waits and len(self.ledger.loop_homes) > 1:
            due = min(due, now + LOOKOUT_SECONDS)
        if due <= now:
            self.wake()
        elif due < self.timer_due or due == NEVER or bool(self.waits) != self.timer_keeps_context:
            if self.timer is not None:
                self.timer.cancel()
            self.timer, self.timer_due, self.timer_keeps_context = None, due, bool(self.waits)
            if due != NEVER:
                self.timer = self._call_at(due, LoopHome._ring, context if self.waits else None)

    def _call_at(self, due: float, method: Callable[..., object], *arguments: object) -> asyncio.TimerHandle:
        delay = max(due - monotonic_time(), SHORTEST_TIMER)
        return self.loop.call_later(delay, call_if_alive, weakref.ref(self), method, *arguments)

    def _ring(self, context: Context | None) -> None:
        self.timer, self.timer_due = None, NEVER
        self.hasten()

    def borrow_own_loop(self) -> None:
        """Has a worker run the tasks on the context's own loop for a while."""
        tasks = self.ledger.tasks
        if tasks is not None and tasks.need_own_loop and self.loop is not tasks.own_loop and not self.is_borrowing:
            self.is_borrowing = True
            run_in_worker(partial(self._borrow, tasks.drive))

    def _borrow(self, drive: Callable[[float], bool]) -> None:
        try:
            if not drive(BORROWED_SECONDS):
                Sleeper().sleep(BORROWED_SECONDS)
        finally:
            self.is_borrowing = False
            self.ledger.wake_keepers()

    # Flights

    def launch(self, context: Context) -> None:
        """Has a worker resume the script that has just taken off from this loop, if one has."""
        flight = context._isolate._flight
        if flight is not None and flight.home is self and flight.claim():
            self.flight = flight
            run_in_worker(partial(self._fly, context, flight))

    def _fly(self, context: Context, flight: Flight) -> None:
        flight.fly()
        self.wake()
        context._isolate._wake_queue()
        if self.loop.is_closed():
            self.land_if_blocked()

    def land_if_blocked(self) -> bool:
        """For one who waits for the isolate: lands the script, if that wants to and this loop cannot do it."""
        flight, context = self.flight, self.context()
        if flight is None or context is None or not flight.has_arrived or (self.is_active() and not self.is_here()):
            return False
        try:
            self._land(context)
        finally:
            self.launch(context)
        return True

    # Deadlines

    def watch_deadline(self, call: Call) -> None:
        if call.deadline != NEVER:
            if self.is_here():
                self.deadlines.add(call)
                self._watch_deadlines(call.deadline)
            else:
                call_on(self.loop, self.watch_deadline, call)

    def _watch_deadlines(self, due: float) -> None:
        if due < self.deadline_due:
            if self.deadline_timer is not None:
                self.deadline_timer.cancel()
            self.deadline_timer, self.deadline_due = self._call_at(due, LoopHome._check_deadlines), due

    def _check_deadlines(self) -> None:
        self.deadline_timer, self.deadline_due = None, NEVER
        context, now = self.context(), monotonic_time()
        assert context is not None
        try:
            while not context._closed and (call := self.deadlines.take_passed(now)):
                if call.stop is None and call.home is self:
                    self._end_late_call(context, call)
        finally:
            if not context._closed:
                self._watch_deadlines(self.deadlines.first())

    def _end_late_call(self, context: Context, call: Call) -> None:
        self.wake()
        if call.waits:
            self.ledger.stop_call(context, call, TimeLimitError("The time limit passed while the script was waiting"))
        elif call.tasks or call.has_timers:
            expire(self.ledger, context, call, self)

    # Waiting

    async def wait(self, wait: Pending) -> None:
        context, call = wait.context, wait.call
        is_over = self.loop.create_future()
        wait.on_over = partial(call_on, self.loop, settle_future, is_over)
        self.waiting_since = monotonic_time()
        self.ledger.add_wait(wait, self)
        flight = context._isolate._flight
        try:
            if flight is not None and flight.home is None and flight.call is call:
                flight.home = self
                self.launch(context)
            elif not wait.is_watching:
                context._count(queued=wait.start is not None)
                self.unbegun.append(wait)
                self.wake()
            elif call.is_answered:
                self.ledger.notify(call)
            elif wait.left_jobs or call.has_timers or wait.is_nested or not call.tasks:
                self.wake()
            self.watch_deadline(call)
            self.ledger.check_late_news(wait)
            await is_over
        except BaseException as error:
            if not wait.is_over:
                if not wait.is_nested:
                    self.ledger.stop_call(context, wait.call, error)
                self.ledger.end_wait(wait)
                self.wake()
            raise
        finally:
            wait.on_over = None
            self.ledger.leave_home(wait, self)
