"""What a context has under way, and how calls and waits end.

Nothing here needs the isolate, which a script may be holding for a long time; so any thread may stop a call, at once.
What must then be removed from the heap is noted, for the next visit to see to.
"""

from __future__ import annotations

from _weakref import ref

from jsengine.api.errors import ClosedError, MemoryLimitError, Terminated, TimeLimitError, is_stop
from jsengine.api.visits import drop_task, tidy
from jsengine.host.loop.deadlines import forget_deadline
from jsengine.host.loop.homes import Home, ThreadHome, deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Awaitable, Iterable, Iterator
    from typing import TypeVar

    from jsengine.api.calls import Call, Pending
    from jsengine.api.context import Context
    from jsengine.host.loop.tasks import HostTask, Tasks

    Item = TypeVar("Item")


def first_of(items: Iterable[Item]) -> Item | None:
    """Other threads may be changing them."""
    while True:
        try:
            return next(iter(items), None)
        except RuntimeError:
            continue


def is_arriving(call: Call) -> bool:
    """Whether its caller has left the isolate, and is about to wait."""
    return call.home is None and bool(call.waits)


class Ledger:
    def __init__(self) -> None:
        self.dormant = Home()
        # In the order in which they came. The first keeps time for the calls that have no home.
        self.thread_homes: dict[ThreadHome, None] = {}
        self.loop_homes: dict[AbstractEventLoop, Home] = {}
        self.waits: dict[Pending, None] = {}
        self.unsettled: set[HostTask] = set()
        # Made with the first host task, since it needs asyncio.
        self.tasks: Tasks | None = None
        self.untidy_calls: deque[tuple[Call, bool]] = deque()
        self.cancelled_tasks: deque[HostTask] = deque()
        self.is_enrolled = False

    def enrol(self, context: Context) -> None:
        """So that closing the isolate will tell this context's calls."""
        if not self.is_enrolled:
            self.is_enrolled = True
            contexts, key = vars(context._isolate).setdefault("_waiting_contexts", {}), id(context)
            contexts[key] = ref(context, lambda _: contexts.pop(key, None))

    # Homes

    def homes(self) -> Iterator[Home]:
        yield from tuple(self.thread_homes)
        yield from tuple(self.loop_homes.values())

    def first_thread_home(self) -> ThreadHome | None:
        return first_of(self.thread_homes)

    def stopped_loop_with_work(self) -> Home | None:
        return next((home for home in tuple(self.loop_homes.values()) if home.ready and not home.is_active()), None)

    def forget_closed_loops(self, context: Context) -> None:
        for loop, home in tuple(self.loop_homes.items()):
            if loop.is_closed() and self.loop_homes.pop(loop, None) is not None:
                self.dormant.ready.extend(call for call in home.ready if call.finished_tasks or call.has_timers)
                context._count(queued=-sum(wait.start is not None for wait in home.unbegun))

    def wake_all(self) -> None:
        for home in self.homes():
            home.wake()

    def wake_keepers(self, awake: Home | None = None) -> None:
        """Wakes those who look after dormant calls."""
        first = self.first_thread_home()
        if first is not awake and first is not None:
            first.wake()
        for home in tuple(self.loop_homes.values()):
            if home.waits and home is not awake:
                home.wake()

    def notify(self, call: Call, awake: Home | None = None) -> None:
        """Tells the call's home that it has something to do."""
        if is_arriving(call):
            # Whoever brings the wait looks at this afterwards, perhaps this very moment.
            call.is_answered = True
            if is_arriving(call):
                return
        home = call.home
        if home is not None:
            home.ready.append(call)
            if home is not awake:
                home.wake()
            if home.is_active():
                return
        self.dormant.ready.append(call)
        self.wake_keepers(awake)

    # Waits

    def add_wait(self, wait: Pending, home: Home) -> None:
        self.enrol(wait.context)
        wait.home = home
        if wait.is_for_idleness:
            home.idle_waits.append(wait)
        self.waits[wait] = home.waits[wait] = None
        wait.context._count(waits=1)
        wait.former_home, wait.call.home = wait.call.home, home

    def check_late_news(self, wait: Pending) -> None:
        """The context may have been terminated or closed between the call's first turn and its wait."""
        context = wait.context
        if context._closed:
            self.stop_call(context, wait.call, stop_of_type(ClosedError))
        elif context._terminations != wait.terminations:
            self.stop_call(context, wait.call, stop_of_type(Terminated))

    def move_wait(self, wait: Pending, call: Call) -> None:
        """Makes it a wait of that call, which had returned."""
        if call.home is None or not call.home.is_active():
            call.deadline = max(call.deadline, wait.home.waiting_since + call.time_limit)
        call.deadline = wait.deadline = min(call.deadline, wait.deadline)
        wait.call.waits.remove(wait)
        self.untidy_calls.append((wait.call, False))
        wait.call = call
        call.waits.append(wait)
        call.home = wait.home
        forget_deadline(call)
        wait.home.watch_deadline(call)

    def leave_home(self, wait: Pending, next_home: Home | None) -> None:
        """After its end. Whatever its call still has to do goes on there, unless it was only a part of the call."""
        call = wait.call
        call.home = wait.former_home if wait.is_nested else next_home
        if call.finished_tasks or (call.has_timers and call.home is not wait.home):
            self.notify(call)
        if not wait.is_nested:
            self.follow(wait.context, call, wait.home)

    def end_wait(self, wait: Pending, result: object = None, error: BaseException | None = None) -> None:
        """Only the first outcome counts."""
        if self.waits.pop(wait, wait) is None:
            wait.result, wait.error, wait.is_over = result, error, True
            wait.context._count(waits=-1)
            wait.home.waits.pop(wait, None)
            if wait.is_for_idleness:
                wait.home.idle_waits.remove(wait)
            if wait in wait.call.waits:
                wait.call.waits.remove(wait)
            self.untidy_calls.append((wait.call, False))
            if wait.on_over is not None:
                wait.on_over()

    # Calls

    def follow(self, context: Context, call: Call, awake: Home | None) -> None:
        """Sees to it that someone looks after a call that has returned, and has just run."""
        if call.stop is not None or not (call.has_timers or call.tasks):
            forget_deadline_if_idle(call)
            return
        if call.home is not None and call.home.is_active():
            call.home.watch_deadline(call)
            if call.has_timers and call.home is not awake:
                call.home.wake()
        elif self.waits:
            self.wake_keepers(awake)

    def start_task(self, context: Context, call: Call, ticket: int, awaitable: Awaitable[object]) -> None:
        if self.tasks is None:
            from jsengine.host.loop.tasks import Tasks

            self.enrol(context)
            self.tasks = Tasks(finish_task)
        if call.finished_tasks is None:
            call.finished_tasks = deque()
        task = call.tasks[ticket] = self.tasks.new_task(awaitable, call, ticket)
        context._count(tasks=1)
        self.unsettled.add(task)
        loop = self.tasks.loop_for(task)
        if loop is not None and loop is not self.tasks.own_loop:
            # Work on the program's own loop goes on even if the context has been dropped.
            task.keeper = context
        self.tasks.start(task, loop)
        if loop is None and self.waits:
            self.wake_keepers(call.home)

    def has_tasks_to_finish(self) -> bool:
        """Those on an asyncio loop that has stopped do not count."""
        first = first_of(self.unsettled)
        if first is None or self.tasks is None:
            return False
        return self.tasks.can_finish(first) or any(map(self.tasks.can_finish, tuple(self.unsettled)))

    def take_task(self, context: Context, task: HostTask) -> bool:
        """Takes it off the books. False if it was off them already."""
        try:
            self.unsettled.remove(task)
        except KeyError:
            return False
        task.call.tasks.pop(task.ticket, None)
        context._count(tasks=-1)
        return True

    def drop_work(self, context: Context, call: Call) -> None:
        """Drops its timers and cancels its host tasks."""
        for task in tuple(call.tasks.values()):
            if self.tasks and self.take_task(context, task):
                self.tasks.cancel(task)
                self.cancelled_tasks.append(task)
        if call.finished_tasks:
            call.finished_tasks.clear()
        self.untidy_calls.append((call, True))

    def stop_call(self, context: Context, call: Call, error: BaseException) -> None:
        """Nothing more of it will run, and its waits end with that error."""
        # The exception would keep the frames of its traceback alive, and with them the context.
        call.stop = type(error)
        self.drop_work(context, call)
        # The waits of a script in flight end when it lands, with an error that shows where it was.
        if not context._isolate._cancel_flight(call):
            for wait in tuple(call.waits):
                self.end_wait(wait, error=error)

    def finish_stopping(self, context: Context, call: Call) -> None:
        """For a call that was stopped while it ran, and may not have noticed."""
        self.drop_work(context, call)
        for wait in tuple(call.waits):
            self.end_wait(wait, error=stop_of_type(call.stop or Terminated))

    def stop_waits(self, context: Context, cause: type[Exception]) -> None:
        for wait in tuple(self.waits):
            self.stop_call(context, wait.call, stop_of_type(cause))
        self.wake_all()

    def fail(self, context: Context, call: Call, error: BaseException, home: Home | None) -> None:
        """Deals with what a call's work has raised at that home, and raises what concerns whoever is there."""
        waits = tuple(call.waits)
        was_stopped = call.stop is not None
        if call.stop is not None:
            error = retyped(error, call.stop)
        # A host function's own wait may have had a shorter limit, and that function decides what follows.
        if waits and (waits[-1].is_nested or not (is_stop(error) or context._closed)):
            self.end_wait(waits[-1], error=error)
        elif is_stop(error) or context._closed:
            self.stop_call(context, call, error)
        is_synchronous = home is None or isinstance(home, ThreadHome)
        if isinstance(error, KeyboardInterrupt) and (is_synchronous or not waits):
            raise error
        if waits or was_stopped or context._closed:
            return
        if isinstance(home, ThreadHome) and home.takes_errors:
            raise error
        if not isinstance(error, Terminated | ClosedError):
            self.report(context, call, error)

    def report(self, context: Context, call: Call, error: BaseException) -> None:
        if call.variables is None:
            context._services().report(context, error)
        else:
            call.variables.copy().run(context._services().report, context, error)

    def tidy(self, context: Context) -> None:
        """During a visit."""
        while self.cancelled_tasks:
            task = self.cancelled_tasks.popleft()
            if drop_task(task.call, task.ticket) and self.waits:
                self.wake_all()
        while self.untidy_calls:
            call, drops_timers = self.untidy_calls.popleft()
            tidy(call, drops_timers)
            forget_deadline_if_idle(call)


def ledger_of(context: Context) -> Ledger:
    return context._services().loop.ledger  # type: ignore[attr-defined]


def finish_task(task: HostTask) -> None:
    """In the thread of its loop."""
    call, context = task.call, task.call.context
    if context is None:
        return
    ledger, home = ledger_of(context), call.home
    assert ledger.tasks is not None and task.loop is not None
    ledger.tasks.forget(task)
    call.finished_tasks.append(task)
    if home is ledger.loop_homes.get(task.loop) and home is not None:
        ledger.notify(call, home)
        home.hasten()
    else:
        ledger.notify(call)


def forget_deadline_if_idle(call: Call) -> None:
    if call.expiry is not None and not (call.waits or call.tasks or call.has_timers):
        forget_deadline(call)


def retyped(error: BaseException, cause: type[BaseException]) -> BaseException:
    """The script was cancelled because the call had been stopped for another reason, which is the one to give."""
    if isinstance(error, cause) or not isinstance(error, Terminated):
        return error
    return stop_of_type(cause).with_traceback(error.__traceback__)


def stop_of_type(cause: type[BaseException]) -> BaseException:
    if issubclass(cause, TimeLimitError):
        return TimeLimitError("The script ran past its time limit")
    if issubclass(cause, MemoryLimitError):
        return MemoryLimitError("The script needed more than the memory limit")
    if issubclass(cause, ClosedError):
        return ClosedError("The context was closed while a call was waiting")
    return Terminated("The script was terminated")
