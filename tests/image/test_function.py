"""Snapshot.function, in threads, in processes and on a cluster."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from jsengine import JSError, MemoryLimitError, Snapshot, TimeLimitError
from tests.systems import posix_only

SOURCE = """
let calls = 0, identity, hoard = [];
const tasks = {
  async square(n) { return { square: n * n, context: (identity ??= Math.random()), call: ++calls }; },
  run(code) { return eval(code); },
};
"""


@pytest.fixture(scope="module")
def snapshot() -> Snapshot:
    return Snapshot(SOURCE)


def check_results(results: Iterable[dict], count: int, workers: int) -> None:
    """Each worker must have kept one context for all of its tasks."""
    results = list(results)
    assert [result["square"] for result in results] == [n * n for n in range(count)]
    calls = defaultdict(list)
    for result in results:
        calls[result["context"]].append(result["call"])
    assert len(calls) <= workers
    assert all(sorted(numbers) == list(range(1, len(numbers) + 1)) for numbers in calls.values())


def test_a_thread_pool(snapshot: Snapshot) -> None:
    with ThreadPoolExecutor(4) as pool:
        check_results(pool.map(snapshot.function("tasks.square"), range(200)), 200, 4)


def test_each_thread_and_each_function_has_its_own_context(snapshot: Snapshot) -> None:
    square, calls = snapshot.function("tasks.square"), []
    square(0)
    thread = threading.Thread(target=lambda: calls.append(square(0)["call"]))
    thread.start()
    thread.join()
    assert [*calls, square(0)["call"], snapshot.function("tasks.square")(0)["call"]] == [1, 2, 1]


@pytest.mark.parametrize("method", [pytest.param("fork", marks=posix_only), "spawn"])
def test_a_process_pool(snapshot: Snapshot, method: str) -> None:
    square = pickle.loads(pickle.dumps(snapshot.function("tasks.square")))
    # A forked worker must not go on with this context.
    square(0)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        check_results(pool.map(square, range(20)), 20, 2)
        with pytest.raises(JSError, match="RangeError: far"):
            pool.submit(snapshot.function("tasks.run"), "throw new RangeError('far')").result()
        with pytest.raises(TimeLimitError):
            pool.submit(snapshot.function("tasks.run", time_limit=0.05), "for (;;);").result()


def test_a_dask_cluster(snapshot: Snapshot) -> None:
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2, "threads_per_worker": 1}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        check_results(client.gather(client.map(snapshot.function("tasks.square"), range(20))), 20, 2)


def test_the_example() -> None:
    pytest.importorskip("distributed")
    root = Path(__file__).parents[2]
    command = [sys.executable, "-m", "examples.worker_pools"]
    output = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert output.splitlines() == [f"{pool}: 9592 primes" for pool in ("threads", "processes", "Dask")]


def test_it_recovers_from_the_memory_limit(snapshot: Snapshot) -> None:
    run = snapshot.function("tasks.run", memory_limit=8 << 20)
    with pytest.raises(MemoryLimitError):
        run("for (;;) hoard.push(Array(1000).fill(0))")
    assert run("hoard.length") == 0


def test_mistakes(snapshot: Snapshot) -> None:
    with pytest.raises(TypeError, match="time_limt"):
        snapshot.function("tasks.run", time_limt=1)
    with pytest.raises(TypeError, match="the name of a function"):
        snapshot.function(len)
    with pytest.raises(JSError, match="absent is not defined"):
        snapshot.function("absent")()
