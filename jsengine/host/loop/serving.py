"""One visit to the isolate: running, for each call in turn, what is ready at a home.

Promise jobs come first and keep their order, whoever they belong to. After them, timers alternate with whatever else
is ready: first turns, finished host tasks, results to hand over, and work that another home has parked.
"""

from __future__ import annotations

from jsengine.api import visits
from jsengine.api.errors import Error, TimeLimitError
from jsengine.api.visits import monotonic_time, thread_identity
from jsengine.host.loop.deadlines import NEVER
from jsengine.host.loop.homes import Home, ThreadHome
from jsengine.host.loop.ledger import is_arriving, ledger_of, stop_of_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jsengine.api.calls import Call, Pending
    from jsengine.api.context import Context
    from jsengine.api.flights import Flight
    from jsengine.host.loop.ledger import Ledger

# After this long a visit ends, so that its thread or loop can see to other things.
VISIT_SECONDS = 0.001
# A cell waits for the timers that are due this soon after its end.
LINGERING_SECONDS = 1.0
NEVER_SETTLES = "The promise will never settle: no job, timer or host function is left that could do it"


def is_dormant(call: Call) -> bool:
    return not call.waits and (call.home is None or not call.home.is_active())


def restart_clock(call: Call, since: float) -> None:
    """A dormant call has its time limit afresh for each wait in which it runs."""
    call.deadline = max(call.deadline, since + call.time_limit)


def expire(ledger: Ledger, context: Context, call: Call, home: Home | None) -> None:
    """The deadline of a call that has returned. Its reactions stay, for when another call settles their promises."""
    had_tasks = bool(call.tasks)
    ledger.drop_work(context, call)
    call.has_expired = True
    error = TimeLimitError("The time limit passed before the work that a call had left was done")
    if isinstance(home, ThreadHome) and home.takes_errors:
        raise error
    # A timer that outlasts its call is common and harmless, as in a race against a timeout.
    if had_tasks:
        ledger.report(context, call, error)


class Visit:
    """`home` is None for a call that only has other calls' jobs in its way. `host_loop` is that of this thread."""

    def __init__(self, ledger: Ledger, context: Context, home: Home | None, host_loop: Home | None) -> None:
        self.ledger = ledger
        self.context = context
        self.home = home
        self.host_loop = host_loop
        self.flying_home = home if home is host_loop else None
        self.has_taken_off = False
        self.is_timers_turn = False
        # The deadline of the call that ran last, which has caused the jobs that are next.
        self.cause_deadline = NEVER

    # Whose work may run here

    def _may_run(self, call: Call) -> bool:
        home = call.home
        if home is not None and (home is self.home or home.is_active()):
            return home is self.home or home.is_here()
        return not is_arriving(call) and (self.home is None or bool(self.home.waits))

    def _revive(self, call: Call) -> None:
        """A call that has returned and has a job to run, thanks to another, gets a share of that one's time."""
        if not (call.tasks or visits.has_timers(call) or visits.has_parked_work(call)):
            call.clear_tally()
            if is_dormant(call):
                call.home = self.host_loop if call.thread == thread_identity() else None
        call.deadline = max(call.deadline, min(monotonic_time() + call.time_limit, self.cause_deadline))

    def _deadline_for(self, call: Call) -> float:
        if call.waits:
            return call.waits[-1].deadline
        if isinstance(self.home, ThreadHome) and is_dormant(call):
            return min(call.deadline, self.home.deadline)
        return call.deadline

    def _has_time(self, call: Call) -> bool:
        """Before a timer or a host task's end."""
        if call.stop is not None:
            self.ledger.drop_work(self.context, call)
            return False
        if self.home is not None and is_dormant(call):
            restart_clock(call, self.home.waiting_since)
        if call.deadline == NEVER or monotonic_time() < call.deadline:
            return True
        if call.waits:
            error = TimeLimitError("The time limit passed while the script was waiting")
            self.ledger.fail(self.context, call, error, self.home)
        else:
            expire(self.ledger, self.context, call, self.home)
        return False

    # Running it

    def attempt(self, call: Call, action: Callable[..., object], *arguments: object) -> None:
        """The action gives False if it has taken off."""
        context = call.context
        ledger = self.ledger if context is self.context else ledger_of(context)
        self.cause_deadline = call.deadline
        try:
            if action(*arguments) is False:
                self.has_taken_off = True
                return
        except BaseException as error:
            ledger.fail(context, call, error, self.home)
        if call.stop is not None:
            ledger.finish_stopping(context, call)
        elif call.is_answered:
            ledger.notify(call, self.home)
            self.is_timers_turn = False
        if not call.waits:
            ledger.follow(context, call, self.home)
        if ledger is not self.ledger and not context._closed:
            ledger.tidy(context)

    def _run(self, call: Call, with_timers: bool) -> None:
        self.attempt(call, visits.run, call, self._deadline_for(call), with_timers, self.flying_home)

    def resume(self, flight: Flight) -> None:
        self.attempt(flight.call, flight.proceed)

    def _park(self, call: Call) -> None:
        visits.park(call)
        ledger_of(call.context).notify(call, self.home)

    def run_next_job(self, own_call: Call | None = None) -> bool:
        """False if there is none, or it is that call's."""
        call = visits.call_of_next_job(self.context)
        if call is None or call is own_call:
            return False
        if not call.waits:
            self._revive(call)
        # Nobody else would come for a dormant call's job.
        if is_dormant(call) or self._may_run(call) or not (call.home is None or call.home.is_active()):
            self._run(call, False)
        else:
            self._park(call)
        return True

    def _run_next_timer(self) -> bool:
        call = None if self.context._is_closing else visits.call_of_next_timer(self.context)
        if call is None:
            return False
        if not self._may_run(call):
            self._park(call)
        elif self._has_time(call):
            self._run(call, True)
        return True

    def _begin(self, wait: Pending) -> None:
        if wait.start is not None:
            self.context._count(queued=-1)
        if wait.is_over:
            return
        if wait.start is not None:
            self.attempt(wait.call, visits.begin, wait, self.home)
        elif wait.promise is not None:
            self.attempt(wait.call, self._watch, wait)

    def _watch(self, wait: Pending) -> None:
        """Waiting for the promise that a call has returned is waiting for that call, unless someone is already."""
        origin = None if wait.is_nested else visits.origin_of(wait.promise)
        if origin is not None and origin.context is self.context and not visits.has_result(wait):
            if origin.stop is not None or (origin.has_expired and not visits.is_listed(origin)):
                self.ledger.end_wait(wait, error=stop_of_type(origin.stop or TimeLimitError))
                return
            if not origin.waits and visits.is_listed(origin):
                self.ledger.move_wait(wait, origin)
        visits.watch(wait)
        self.ledger.notify(wait.call, self.home)

    def _hand_over(self, wait: Pending) -> None:
        try:
            result = visits.result(wait)
            if wait.lingers and not wait.is_nested:
                now = monotonic_time()
                # A timer that repeats must not use up the time limit.
                wait.result, wait.lingers_until = result, now + min(LINGERING_SECONDS, (wait.deadline - now) / 2)
                wait.home.lingering_waits.append(wait)
            else:
                self.ledger.end_wait(wait, result)
        except Exception as error:
            self.ledger.end_wait(wait, error=error)
            if isinstance(error, TimeLimitError) and not wait.is_nested:
                self.ledger.stop_call(self.context, wait.call, error)

    def _attend(self, call: Call) -> None:
        if call.is_answered:
            call.is_answered = False
            for wait in tuple(call.waits):
                if visits.has_result(wait) and not wait.lingers_until:
                    self.attempt(call, self._hand_over, wait)
        elif call.finished_tasks:
            if self._has_time(call):
                task = call.finished_tasks.popleft()
                if self.ledger.take_task(self.context, task):
                    deadline = self._deadline_for(call)
                    self.attempt(call, visits.settle_task, call, deadline, task.ticket, task.outcome, self.flying_home)
        elif visits.has_parked_work(call):
            if self._has_time(call) or call.stop is None:
                self._run(call, not self.context._is_closing)
        else:
            return
        if self.has_taken_off or call.finished_tasks or (visits.has_parked_work(call) and not self.context._is_closing):
            self.ledger.notify(call, self.home)

    def _run_next_ready(self) -> bool:
        home = self.home
        assert home is not None
        if home.ready:
            call = home.ready.popleft()
        elif home.unbegun:
            self._begin(home.unbegun.popleft())
            return True
        elif self.host_loop is not None and self.host_loop.ready:
            call = self.host_loop.ready.popleft()
        elif home.waits and self.ledger.dormant.ready:
            call = self.ledger.dormant.ready.popleft()
        elif home.waits and (stopped := self.ledger.stopped_loop_with_work()):
            call = stopped.ready.popleft()
        else:
            return False
        if self._may_run(call):
            self._attend(call)
        elif call.is_answered or call.finished_tasks or visits.has_parked_work(call):
            self.ledger.notify(call, home)
        return True

    def serve(self) -> bool:
        """True if there is nothing more to do here for now. If a script takes off, the visit must end at once."""
        ledger, context, home = self.ledger, self.context, self.home
        assert home is not None
        end = monotonic_time() + VISIT_SECONDS
        while not self.has_taken_off and not context._closed:
            if ledger.untidy_calls:
                ledger.tidy(context)
            if visits.is_stopping(context):
                # Others' jobs may be left, and can only run once this visit is over.
                ledger.wake_all()
                return False
            if self.run_next_job():
                if home is self.host_loop and monotonic_time() > end + VISIT_SECONDS:
                    return False
                continue
            if home.idle_waits:
                self._end_idle_waits()
            if home.lingering_waits:
                self._end_lingering_waits(home)
            if home is not self.host_loop and not home.waits:
                return True
            if monotonic_time() > end:
                return False
            self.is_timers_turn = not self.is_timers_turn
            if self.is_timers_turn:
                has_run = self._run_next_ready() or self._run_next_timer()
            else:
                has_run = self._run_next_timer() or self._run_next_ready()
            if not has_run:
                return True
        return False

    # What is left

    def has_prospects(self, counts_unreferenced: bool) -> bool:
        """Whether anything is under way in the context that will run a script."""
        ledger, context = self.ledger, self.context
        pending, referenced = visits.count_timers(context)
        if context._is_closing:
            # A host coroutine that waits for a promise must not be all that this promise has to hope for.
            pending, busy_tasks = 0, len(ledger.unsettled) - sum(wait.promise is not None for wait in ledger.waits)
        else:
            busy_tasks = len(ledger.unsettled)
        if (pending if counts_unreferenced else referenced) or busy_tasks > 0:
            return True
        if any((home.unbegun or home.ready) and home.is_active() and not home.is_here() for home in ledger.homes()):
            return True
        return visits.settle_atomic_waits(context) != NEVER

    def _end_idle_waits(self) -> None:
        assert self.home is not None
        if self.home.ready or self.ledger.dormant.ready:
            return
        if not (self.ledger.has_tasks_to_finish() if self.context._is_closing else self.has_prospects(False)):
            for wait in tuple(self.home.idle_waits):
                self.ledger.end_wait(wait)

    def _end_lingering_waits(self, home: Home) -> None:
        for wait in home.lingering_waits:
            call = wait.call
            if wait.is_over or call.tasks or visits.has_parked_work(call):
                continue
            if not visits.count_timers(self.context)[1] or visits.first_due(self.context, call) > wait.lingers_until:
                self.ledger.end_wait(wait, wait.result)
        home.lingering_waits = [wait for wait in home.lingering_waits if not wait.is_over]

    def end_hopeless_waits(self) -> None:
        assert self.home is not None
        if self.home.waits and not self.has_prospects(True):
            for wait in tuple(self.home.waits):
                if wait.promise is not None:
                    self.ledger.end_wait(wait, error=Error(NEVER_SETTLES))
            self.ledger.tidy(self.context)

    def next_due(self, call: Call | None) -> float:
        """When that call, or with None any, will next have a timer to run. Wakes those who wait for idleness."""
        ledger, context = self.ledger, self.context
        assert self.home is not None
        if len(ledger.waits) > len(self.home.waits) and not self.has_prospects(False):
            is_hopeless = not self.has_prospects(True)
            for home in ledger.homes():
                if home is not self.home and (home.idle_waits or (home.waits and is_hopeless)):
                    home.wake()
        due = NEVER if context._is_closing else visits.first_due(context, call)
        delay = visits.settle_atomic_waits(context)
        return due if delay == NEVER else min(due, monotonic_time() + delay)
