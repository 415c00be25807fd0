"""Worker processes. One that crashes or hangs is replaced, and only the item it was working on is lost."""

import itertools
import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

BATCH_SIZE = 32


@dataclass(frozen=True)
class Lost:
    """Stands for the result of an item that took its worker down."""

    reason: str

    def __str__(self) -> str:
        return self.reason


class Progress:
    """What a worker sends in the middle of a long item."""


_to_parent: Connection | None = None


def show_progress() -> None:
    """Renews the patience of whoever waits for this worker."""
    if _to_parent is not None:
        _to_parent.send(Progress)


def serve(connection: Connection, work: Callable[[Any], Any]) -> None:
    global _to_parent
    _to_parent = connection
    while batch := connection.recv():
        for item in batch:
            connection.send(work(item))


class Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, remote = context.Pipe()
        self.process = context.Process(target=serve, args=(remote, work), daemon=True)
        self.process.start()
        remote.close()
        self.assigned: deque[Any] = deque()
        self.last_heard = time.monotonic()

    def assign(self, waiting: deque[Any]) -> None:
        self.assigned.extend(waiting.popleft() for _ in range(min(BATCH_SIZE, len(waiting))))
        self.connection.send(list(self.assigned))
        self.last_heard = time.monotonic()

    def receive(self) -> list[tuple[Any, Any]]:
        result = self.connection.recv()
        self.last_heard = time.monotonic()
        return [] if result is Progress else [(self.assigned.popleft(), result)]

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def give_up(self, waiting: deque[Any], reason: str) -> tuple[Any, Lost]:
        self.process.join(timeout=1)
        self.stop()
        item = self.assigned.popleft()
        waiting.extendleft(reversed(self.assigned))
        return item, Lost(f"{reason} (exit code {self.process.exitcode})")


def run_in_workers(
    work: Callable[[Any], Any], items: Iterable[Any], jobs: int, patience: float
) -> Iterator[tuple[Any, Any]]:
    """Yields each of the items, which may be endless, with its result. A worker silent for `patience` s has hung."""
    supply = iter(items)
    waiting: deque[Any] = deque()
    workers: list[Worker] = []

    def has_work() -> bool:
        waiting.extend(itertools.islice(supply, max(BATCH_SIZE * jobs - len(waiting), 0)))
        return bool(waiting) or any(worker.assigned for worker in workers)

    try:
        while has_work():
            while waiting and len(workers) < jobs:
                workers.append(Worker(work))
            for worker in workers:
                if waiting and not worker.assigned:
                    worker.assign(waiting)
            ready = wait([worker.connection for worker in workers if worker.assigned], timeout=1)
            for worker in list(workers):
                if worker.connection in ready:
                    try:
                        yield from worker.receive()
                    except (EOFError, ConnectionError):
                        workers.remove(worker)
                        yield worker.give_up(waiting, "CRASH")
                elif worker.assigned and time.monotonic() - worker.last_heard > patience:
                    workers.remove(worker)
                    yield worker.give_up(waiting, "HANG")
    finally:
        for worker in workers:
            worker.stop()
