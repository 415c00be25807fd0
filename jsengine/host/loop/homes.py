"""Where calls run: in a thread or greenlet that is waiting, or on an asyncio loop.

A call's work runs only at its own home, so that its host functions stay on its thread. A call that has returned
without an asyncio loop has none. It is *dormant*, and goes on wherever someone waits.
"""

from __future__ import annotations

import sys

from jsengine.api.turn_taking import Sleeper
from jsengine.api.visits import monotonic_time, thread_identity
from jsengine.host.loop.deadlines import NEVER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections import deque as deque
    from collections.abc import Callable

    from jsengine.api.calls import Call, Pending
else:
    # A program that only sets a timer should not pay for importing collections, functools and weakref.
    from _collections import deque


def current_greenlet() -> object:
    get = getattr(sys.modules.get("greenlet._greenlet"), "getcurrent", None)
    return get() if get else None


class Home:
    """The base class stands for no place in particular, and holds what dormant calls have ready."""

    def __init__(self) -> None:
        # The calls that have something to do, perhaps more than once each. Any thread may append.
        self.ready: deque[Call] = deque()
        self.waits: dict[Pending, None] = {}
        # Those of the waits that have yet to enter the isolate, and those that are for no promise.
        self.unbegun: deque[Pending] = deque()
        self.idle_waits: list[Pending] = []
        # Those that have their result, and go on for what their call has left to do soon.
        self.lingering_waits: list[Pending] = []
        # When its latest wait began, which is when the clocks of the dormant calls that it runs start again.
        self.waiting_since = 0.0

    def wake(self) -> None:
        """Any thread may call this."""

    def hasten(self) -> None:
        """Likewise, but it may do its work before this returns."""
        self.wake()

    def borrow_own_loop(self) -> None:
        """Sees to it that the context's own asyncio loop runs, if this home cannot run that itself."""

    async def wait(self, wait: Pending) -> None:
        raise NotImplementedError

    def watch_deadline(self, call: Call) -> None:
        """Sees to it that the call ends in time even if nothing of it runs."""

    def is_active(self) -> bool:
        """Whether it will get round to its calls' work by itself."""
        return False

    def is_here(self) -> bool:
        """Whether this code runs in it, or in something that it called and is blocked by."""
        return False


class ThreadHome(Home):
    """One synchronous wait."""

    def __init__(self) -> None:
        super().__init__()
        self.waiting_since = monotonic_time()
        self.thread, self.greenlet = thread_identity(), current_greenlet()
        self.sleeper = Sleeper()
        self.is_woken = False
        self.is_over = False
        # Set while it sleeps by running an asyncio loop.
        self.interrupt_sleep: Callable[[], object] | None = None
        # For run_until_idle, which answers for all calls that have no caller.
        self.takes_errors = False
        self.deadline = NEVER

    def wake(self) -> None:
        self.is_woken = True
        (self.interrupt_sleep or self.sleeper.wake)()

    def is_active(self) -> bool:
        return not self.is_over

    def is_here(self) -> bool:
        return self.thread == thread_identity() and self.greenlet in (None, current_greenlet())
