"""Worker processes. One that crashes or hangs is replaced, and only the test it was running fails."""

import multiprocessing
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

from tests.modes import MODES
from tests.test262.execution import run_case
from tests.test262.suite import Case

BATCH_SIZE = 32
# A test runs twice, each time under its time limit; a worker that is silent for longer has hung.
PATIENCE = 2.5


@dataclass(frozen=True)
class Outcome:
    name: str
    in_scope: bool
    failure: str | None
    seconds: float


def serve(connection: Connection, mode_name: str, time_limit: float) -> None:
    mode = MODES[mode_name]
    with mode.active():
        while batch := connection.recv():
            for name in batch:
                started = time.perf_counter()
                case = Case.read(name)
                failure = run_case(case, mode.jit, time_limit) if case.in_scope else None
                connection.send(Outcome(name, case.in_scope, failure, time.perf_counter() - started))


class Worker:
    def __init__(self, mode_name: str, time_limit: float) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, remote = context.Pipe()
        self.process = context.Process(target=serve, args=(remote, mode_name, time_limit), daemon=True)
        self.process.start()
        remote.close()
        self.assigned: deque[str] = deque()
        self.last_heard = time.monotonic()

    def assign(self, waiting: deque[str]) -> None:
        self.assigned.extend(waiting.popleft() for _ in range(min(BATCH_SIZE, len(waiting))))
        self.connection.send(list(self.assigned))
        self.last_heard = time.monotonic()

    def receive(self) -> Outcome:
        outcome = self.connection.recv()
        self.assigned.popleft()
        self.last_heard = time.monotonic()
        return outcome

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def give_up(self, waiting: deque[str], reason: str) -> Outcome:
        self.stop()
        name = self.assigned.popleft()
        waiting.extendleft(reversed(self.assigned))
        return Outcome(name, True, f"{reason} (exit code {self.process.exitcode})", time.monotonic() - self.last_heard)


def run_tests(names: Sequence[str], mode_name: str, jobs: int, time_limit: float) -> Iterator[Outcome]:
    waiting = deque(names)
    workers: list[Worker] = []
    try:
        while waiting or any(worker.assigned for worker in workers):
            while waiting and len(workers) < jobs:
                workers.append(Worker(mode_name, time_limit))
            for worker in workers:
                if waiting and not worker.assigned:
                    worker.assign(waiting)
            ready = wait([worker.connection for worker in workers if worker.assigned], timeout=1)
            for worker in list(workers):
                if worker.connection in ready:
                    try:
                        yield worker.receive()
                    except (EOFError, ConnectionError):
                        workers.remove(worker)
                        yield worker.give_up(waiting, "CRASH")
                elif worker.assigned and time.monotonic() - worker.last_heard > PATIENCE * time_limit:
                    workers.remove(worker)
                    yield worker.give_up(waiting, "HANG")
    finally:
        for worker in workers:
            worker.stop()
