"""A context in each tier."""

import sys
from collections.abc import Iterator

import pytest

import jsengine
from tests.modes import ALL_MODES
from tests.wasm.suite import TIERS


@pytest.fixture(params=TIERS)
def tiered(request: pytest.FixtureRequest) -> Iterator[jsengine.Context]:
    mode = ALL_MODES[TIERS[request.param]]
    with mode.active(), jsengine.Context(jit=mode.jit, time_limit=60, memory_limit=64 << 20) as context:
        yield context


@pytest.fixture(autouse=True)
def sound_optimizer(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """A fault in the optimizer leaves the function to the baseline, where the test would pass."""
    faults: list[str] = []
    monkeypatch.setattr(sys, "unraisablehook", lambda fault: faults.append(repr(fault.exc_value)))
    yield
    assert faults == []
