"""Sleeping until woken, in a way that suits whoever waits: a thread, or a greenlet under gevent."""

from __future__ import annotations

import _thread
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# On Windows, Ctrl-C does not end the wait for a lock.
LONGEST_SLEEP = 0.1 if sys.platform == "win32" else 3600.0


def has_gevent_hub() -> bool:
    """Whether this thread's other greenlets expect to run while one waits."""
    hubs = sys.modules.get("gevent._hub_local")
    return hubs is not None and hubs.get_hub_if_exists() is not None


def unpatched(name: str) -> Any:
    """That function of `_thread`, as it was before gevent replaced threads with greenlets."""
    monkey = sys.modules.get("gevent.monkey")
    return monkey.get_original("_thread", name) if monkey else getattr(_thread, name)


class Sleeper:
    """Any thread may wake it. A wake that comes early ends the next sleep."""

    __slots__ = ("event", "lock")
    # As a place in an isolate's queue: it takes its turn as soon as it is woken.
    thread = None

    def __init__(self) -> None:
        self.event = None
        if has_gevent_hub():
            self.event = __import__("gevent.event").event.Event()
        else:
            self.lock = _thread.allocate_lock()
            self.lock.acquire()

    def wake(self) -> None:
        if self.event is not None:
            self.event.set()
        elif self.lock.locked():
            try:  # noqa: SIM105
                self.lock.release()
            except RuntimeError:
                pass

    def sleep(self, seconds: float) -> None:
        seconds = max(0, min(seconds, LONGEST_SLEEP))
        if self.event is None:
            self.lock.acquire(timeout=seconds)
        else:
            # gevent lets no other greenlet run for a timeout of zero, or for an event that is set.
            self.event.wait(seconds) if seconds and not self.event.is_set() else sys.modules["gevent"].sleep(0)
            self.event.clear()
