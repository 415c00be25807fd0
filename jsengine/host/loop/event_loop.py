"""What the API asks of a context's event loop: waiting, starting host tasks, stopping and closing.

It is handed the context at each call and does not keep it, so that this is freed as soon as its last reference goes.
"""

from __future__ import annotations

from jsengine.api import primitives, visits
from jsengine.api.errors import ClosedError, Error, Terminated, TimeLimitError, is_stop
from jsengine.api.turn_taking import LONGEST_SLEEP
from jsengine.api.visits import monotonic_time, running_loop
from jsengine.host.loop.deadlines import NEVER, Deadlines
from jsengine.host.loop.homes import ThreadHome
from jsengine.host.loop.ledger import Ledger, ledger_of
from jsengine.host.loop.serving import Visit, expire, is_dormant, restart_clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Task
    from collections.abc import Awaitable, Callable

    from jsengine.api.calls import Call, Pending
    from jsengine.api.context import Context
    from jsengine.api.values.handles import Handle, JSPromise
    from jsengine.host.loop.homes import Home

# An asyncio loop may stop without a word, and leave work that a thread is waiting for.
LOOKOUT_SECONDS = 0.05
CANNOT_WAIT = (
    "A synchronous call cannot wait for an async host function inside a running asyncio loop; "
    "use `await context.call_async(...)` or `eval_async`, or await the promise"
)

# asyncio keeps only weak references to its tasks.
closings: set[Task[None]] = set()


def outcome_of(wait: Pending) -> object:
    error, wait.error = wait.error, None
    if error is None:
        return wait.result
    try:
        raise error
    finally:
        del error


def wake_if_quiet(ledger: Ledger, context: Context) -> None:
    """The last timer or task that waiters had to hope for may just have gone."""
    if not ledger.unsettled and not visits.count_timers(context)[1]:
        ledger.wake_all()


class ThreadWait:
    """A thread or greenlet that runs the event loop until its wait is over."""

    def __init__(self, loop: EventLoop, wait: Pending, timeout: float | None) -> None:
        self.ledger = loop.ledger
        self.context = wait.context
        self.wait = wait
        self.home = ThreadHome()
        self.host_loop = loop.home_here(wait.context)
        self.timeout_at = NEVER if timeout is None else self.home.waiting_since + timeout
        # For a wait without a promise: the deadlines of the dormant calls, once they are known.
        self.expiries: Deadlines | None = None

    def run(self) -> object:
        ledger, wait, home = self.ledger, self.wait, self.home
        if wait.is_for_idleness:
            home.takes_errors, home.deadline = not self.context._is_closing, wait.deadline
        wait.on_over = home.wake
        ledger.thread_homes[home] = None
        ledger.add_wait(wait, home)
        if wait.is_watching:
            home.ready.append(wait.call)
        else:
            home.unbegun.append(wait)
        try:
            ledger.check_late_news(wait)
            self._run_until_over()
            return outcome_of(wait)
        except BaseException as error:
            self._give_up(error)
            raise
        finally:
            wait.on_over = None
            ledger.end_wait(wait)
            self._leave()

    def _run_until_over(self) -> None:
        wait, home = self.wait, self.home
        while not wait.is_over:
            if monotonic_time() >= wait.deadline:
                raise TimeLimitError("The time limit passed while the script was waiting")
            home.is_woken = False
            due = visits.visit(self.context, self._serve, wait.deadline)
            if wait.is_over:
                return
            now = monotonic_time()
            if now >= self.timeout_at:
                raise TimeoutError("The promise is still pending")
            lookout = LOOKOUT_SECONDS if self.ledger.loop_homes else LONGEST_SLEEP
            self._sleep(max(0, min(due, wait.deadline, self.timeout_at, now + lookout) - now))

    def _serve(self) -> float:
        """Returns when there will be more to do."""
        ledger, wait = self.ledger, self.wait
        visit = Visit(ledger, self.context, self.home, self.host_loop)
        if self.context._terminations != wait.terminations:
            raise Terminated("The script was terminated")
        next_expiry = NEVER if wait.promise is not None else self._expire_calls()
        if not visit.serve():
            if self.context._closed:
                raise ClosedError("The context was closed while a call was waiting")
            return 0
        visit.end_hopeless_waits()
        keeps_time = ledger.first_thread_home() is self.home or wait.is_nested
        return min(next_expiry, visit.next_due(None if keeps_time or self.host_loop else wait.call))

    def _expire_calls(self) -> float:
        if self.expiries is None:
            self.expiries = Deadlines()
            for call in filter(is_dormant, visits.listed_calls(self.context)):
                restart_clock(call, self.home.waiting_since)
                self.expiries.add(call)
        while late := self.expiries.take_passed(monotonic_time()):
            if is_dormant(late) and (late.tasks or visits.has_timers(late)):
                expire(self.ledger, self.context, late, self.home)
        return self.expiries.first()

    def _sleep(self, seconds: float) -> None:
        tasks, loop = self.ledger.tasks, running_loop()
        if tasks is not None and self.ledger.unsettled:
            if loop is not None:
                seconds = self._see_to_tasks_in_loop(loop, seconds)
            elif tasks.need_own_loop and tasks.drive(seconds, self.home):
                return
        self.home.sleeper.sleep(0 if self.home.is_woken else seconds)

    def _see_to_tasks_in_loop(self, loop: AbstractEventLoop, seconds: float) -> float:
        """This wait blocks an asyncio loop, and with it the tasks there."""
        ledger, tasks = self.ledger, self.ledger.tasks
        assert tasks is not None and self.host_loop is not None
        tasks.start_this_threads(loop)
        has_timers = visits.count_timers(self.context)[0] != 0
        needed = self.wait.call.tasks.values() if has_timers else ledger.unsettled
        if seconds and not self.home.is_woken and any(task.is_stuck_on(loop) for task in tuple(needed)):
            raise Error(CANNOT_WAIT)
        self.host_loop.borrow_own_loop()
        return seconds

    def _give_up(self, error: BaseException) -> None:
        ledger, wait = self.ledger, self.wait
        if not is_stop(error):
            return
        if not wait.is_nested:
            ledger.stop_call(self.context, wait.call, error)
        # Unless it was one call's own limit, it was a stop for all that this wait answered for.
        is_one_calls = isinstance(error, TimeLimitError) and monotonic_time() < wait.deadline
        if self.home.takes_errors and not is_one_calls:
            self._visit_if_free(lambda: self._stop_dormant_calls(error))

    def _stop_dormant_calls(self, error: BaseException) -> None:
        for call in filter(is_dormant, visits.listed_calls(self.context)):
            self.ledger.stop_call(self.context, call, error)

    def _visit_if_free(self, action: Callable[[], object]) -> None:
        if not self.context._closed and (primitives.is_vacant(self.context) or visits.is_inside(self.context)):
            visits.visit(self.context, action, NEVER)

    def _leave(self) -> None:
        ledger, home, context = self.ledger, self.home, self.context
        home.is_over = True
        was_first = ledger.first_thread_home() is home
        del ledger.thread_homes[home]
        ledger.leave_home(self.wait, self.host_loop)
        while home.ready:
            call = home.ready.popleft()
            if call.finished_tasks or call.is_answered or call.has_timers or call.waits:
                ledger.notify(call)
        if ledger.untidy_calls:
            self._visit_if_free(lambda: ledger.tidy(context))
        if ledger.tasks is not None:
            ledger.tasks.finish_cancelling()
        if was_first or (ledger.tasks is not None and ledger.tasks.need_own_loop):
            ledger.wake_keepers()
        if ledger.waits and not context._closed:
            wake_if_quiet(ledger, context)


class EventLoop:
    def __init__(self) -> None:
        self.ledger = Ledger()

    def home_here(self, context: Context) -> Home | None:
        """That of the asyncio loop that is running in this thread."""
        loop = running_loop()
        if loop is None:
            return None
        homes = self.ledger.loop_homes
        if loop not in homes:
            from jsengine.host.loop.asyncio_home import LoopHome

            self.ledger.forget_closed_loops(context)
            homes[loop] = LoopHome(self.ledger, context, loop)
        return homes[loop]

    # What the end of a call's turn reports

    def note_return(self, context: Context, call: Call) -> None:
        call.home = self.home_here(context)
        self.ledger.follow(context, call, None)
        if call.finished_tasks:
            self.ledger.notify(call)

    def note_change(self, context: Context) -> None:
        wake_if_quiet(self.ledger, context)

    def run_jobs_of_others(self, context: Context, call: Call) -> None:
        visit = Visit(self.ledger, context, None, self.home_here(context))
        visit.cause_deadline = call.deadline
        while not visits.is_stopping(context) and visit.run_next_job(call):
            self.ledger.tidy(context)
        primitives.check_limits()

    def stop_call(self, context: Context, call: Call, error: BaseException) -> None:
        self.ledger.stop_call(context, call, error)
        self.ledger.tidy(context)

    # Host tasks

    def adopt(self, awaitable: Awaitable[object]) -> Handle:
        promise, call, ticket = visits.open_task()
        # The function may be of another context than the call is.
        context = call.context
        ledger_of(context).start_task(context, call, ticket, awaitable)
        return promise

    # Waiting

    def wait(self, wait: Pending) -> object:
        return ThreadWait(self, wait, None).run()

    async def wait_asynchronously(self, wait: Pending) -> object:
        home = self.home_here(wait.context)
        if home is None:
            wait.call.waits.remove(wait)
            raise RuntimeError("The call has to wait, and no asyncio loop is running")
        await home.wait(wait)
        return outcome_of(wait)

    def wait_for_promise(self, context: Context, promise: JSPromise, timeout: float | None) -> object:
        return ThreadWait(self, visits.new_wait(context, promise), timeout).run()

    async def await_promise(self, context: Context, promise: JSPromise) -> object:
        if primitives.is_vacant(context) or context._closed:
            result = primitives.promise_outcome(promise, False)
            if result is not primitives.PENDING:
                return result
        return await self.wait_asynchronously(visits.new_wait(context, promise))

    def run_until_idle(self, context: Context) -> None:
        ThreadWait(self, visits.new_wait(context, None), None).run()

    # Stopping

    def terminate(self, context: Context) -> None:
        self.ledger.stop_waits(context, Terminated)

    def _begin_closing(self, context: Context) -> Pending:
        """Refuses new calls, and ends the waits of those that are under way. Gives the wait for the host tasks."""
        ledger = self.ledger
        was_closing, context._is_closing = context._is_closing, False
        wait = visits.new_wait(context, None)
        context._is_closing = True
        if not was_closing:
            flight = context._isolate._flight
            if flight is None or flight.call.waits:
                context._stop_for_closing()
            for each in tuple(ledger.waits):
                if not each.is_for_idleness or isinstance(each.home, ThreadHome):
                    ledger.end_wait(each, error=ClosedError("The context was closed while a call was waiting"))
        return wait

    def finish_host_calls(self, context: Context) -> None:
        loop = running_loop()
        if visits.is_inside(context):
            context.close(wait=False)
        elif loop is not None:
            if not context._is_closing:
                closing = loop.create_task(self._close_after(context, self._begin_closing(context)))
                closings.add(closing)
                closing.add_done_callback(closings.discard)
                # It may be cancelled before it has begun.
                closing.add_done_callback(lambda _: context.close(wait=False))
        else:
            try:
                ThreadWait(self, self._begin_closing(context), None).run()
            except (TimeLimitError, Terminated, ClosedError) as error:
                self._report_unfinished(context, error)
            finally:
                context.close(wait=False)

    async def finish_host_calls_asynchronously(self, context: Context) -> None:
        await self._close_after(context, self._begin_closing(context))

    async def _close_after(self, context: Context, wait: Pending) -> None:
        try:
            await self.wait_asynchronously(wait)
        except (TimeLimitError, Terminated, ClosedError) as error:
            self._report_unfinished(context, error)
        finally:
            context.close(wait=False)

    def _report_unfinished(self, context: Context, error: Exception) -> None:
        if isinstance(error, TimeLimitError) and self.ledger.unsettled:
            context._services().report(context, TimeLimitError("The context closed before its host calls were done"))

    def close(self, context: Context) -> None:
        ledger = self.ledger
        ledger.stop_waits(context, ClosedError)
        for task in tuple(ledger.unsettled):
            ledger.drop_work(context, task.call)
        ledger.untidy_calls.clear()
        ledger.cancelled_tasks.clear()
        if ledger.tasks is not None:
            ledger.tasks.close()

    def prepare_to_save(self, context: Context) -> None:
        visits.visit(context, lambda: self.ledger.tidy(context), NEVER)
        if visits.count_timers(context)[0]:
            raise TypeError("A snapshot cannot hold a pending timer; start it after the context has been restored")
        if self.ledger.unsettled:
            raise TypeError("A snapshot cannot hold a pending fetch")
