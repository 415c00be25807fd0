"""Threads that take long work off an asyncio loop. They are real ones under gevent too, and end when left idle."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable

from jsengine.api.turn_taking import unpatched

IDLE_SECONDS = 2.0

idle_workers: list[Worker] = []


def start_thread(function: Callable[[], object], name: str) -> None:
    if "gevent.monkey" in sys.modules:
        unpatched("start_new_thread")(function, ())
    else:
        threading.Thread(target=function, name=name, daemon=True).start()


class Worker:
    def __init__(self, work: Callable[[], object]) -> None:
        self.work: Callable[[], object] | None = work
        self.has_work = unpatched("allocate_lock")()

    def run(self) -> None:
        while self.has_work.acquire(timeout=IDLE_SECONDS) or not self._retire():
            assert self.work is not None
            self.work()
            self.work = None
            idle_workers.append(self)

    def _retire(self) -> bool:
        try:
            idle_workers.remove(self)
        except ValueError:
            # It has been picked this very moment.
            self.has_work.acquire()
            return False
        return True


def run_in_worker(work: Callable[[], object]) -> None:
    try:
        worker = idle_workers.pop()
    except IndexError:
        try:
            start_thread(Worker(work).run, "jsengine worker")
        except RuntimeError:
            # The system has no thread to spare, and late is better than never.
            work()
    else:
        worker.work = work
        worker.has_work.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=idle_workers.clear)
