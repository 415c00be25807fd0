"""The workloads under pytest-benchmark, for statistics and for comparing one revision with another."""

from collections.abc import Callable, Iterator

import pytest
from pytest_benchmark.fixture import BenchmarkFixture

from benchmarks import workloads
from benchmarks.boundary import CROSSINGS
from benchmarks.engines import ENGINES, Engine, Unsupported, installed_engines
from benchmarks.measure import loaded

OCTANE_ROUNDS = 3

needs_workloads = pytest.mark.skipif(not workloads.are_installed(), reason=workloads.HOW_TO_GET)


@pytest.fixture(params=installed_engines())
def make(request: pytest.FixtureRequest) -> Callable[[], Engine]:
    return ENGINES[request.param]


@pytest.fixture
def engine(make: Callable[[], Engine]) -> Iterator[Engine]:
    engine = make()
    yield engine
    engine.close()


@needs_workloads
@pytest.mark.parametrize("name", workloads.LIBRARIES)
def test_library_call(benchmark: BenchmarkFixture, name: str, engine: Engine) -> None:
    benchmark.group = f"library {name}"
    run = loaded(lambda: engine, workloads.library_files(name)).function("run")
    assert workloads.digest(benchmark(run, 1)) == workloads.EXPECTED[name][0]


@needs_workloads
@pytest.mark.parametrize("name", workloads.OCTANE)
def test_octane(benchmark: BenchmarkFixture, name: str, engine: Engine) -> None:
    benchmark.group = f"octane {name}"
    check = loaded(lambda: engine, workloads.octane_files(name)).function("octaneCheck")
    # Some suites cannot be set up twice.
    assert benchmark.pedantic(check, args=(OCTANE_ROUNDS,)) > 0


@pytest.mark.parametrize("name", CROSSINGS)
def test_crossing(benchmark: BenchmarkFixture, name: str, make: Callable[[], Engine]) -> None:
    benchmark.group = f"boundary {name}"
    try:
        action, benchmark.extra_info["crossings"] = CROSSINGS[name](make)
    except Unsupported:
        pytest.skip("this engine cannot do it")
    benchmark(action)
