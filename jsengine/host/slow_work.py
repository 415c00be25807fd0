"""Work that a library does in one call of up to a few seconds, such as scrypt, without holding up a script's limits.

It runs on a thread while the caller waits and checks them. A call that is stopped leaves its thread to finish alone,
so callers must bound the work, and only so many such threads may be at it before new work has to wait.
"""

from __future__ import annotations

import os
import time

from jsengine.api import primitives
from jsengine.api.turn_taking import unpatched
from jsengine.host.loop.workers import start_thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

SECONDS_BETWEEN_CHECKS = 0.002
MOST_THREADS = max(os.cpu_count() or 1, 2)

running: set[Worker] = set()


class Worker:
    def __init__(self, work: Callable[[], Any]) -> None:
        self.work = work
        self.result: Any = None
        self.error: Exception | None = None
        self.is_done = False
        self.seconds = 0.0
        # Held until then.
        self.busy = unpatched("allocate_lock")()
        self.busy.acquire()

    def run(self) -> None:
        try:
            self.result = self.work()
        except Exception as error:
            self.error = error
        finally:
            self.seconds = time.thread_time()
            running.discard(self)
            self.is_done = True
            self.busy.release()

    def waits(self) -> Iterator[None]:
        """Starts when there is room, and yields whenever there is nothing to do but wait."""
        while len(running) >= MOST_THREADS:
            yield
        running.add(self)
        try:
            start_thread(self.run, "jsengine slow work")
        except RuntimeError:
            running.discard(self)
            raise
        while not self.is_done:
            yield

    def outcome(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.result


def run_aside(work: Callable[[], Any]) -> Any:
    worker = Worker(work)
    for _ in worker.waits():
        primitives.check_limits()
        worker.busy.acquire(timeout=SECONDS_BETWEEN_CHECKS)
    primitives.charge_cpu(worker.seconds)
    return worker.outcome()


async def await_aside(work: Callable[[], Any]) -> Any:
    import asyncio

    worker = Worker(work)
    for _ in worker.waits():
        await asyncio.sleep(SECONDS_BETWEEN_CHECKS)
    return worker.outcome()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=running.clear)
