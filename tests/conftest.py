"""Fixtures that every test may use."""

import os
from collections.abc import Iterator

import pytest

import jsengine
from tests import suites
from tests.modes import MODES


def pytest_sessionstart() -> None:
    if os.environ.get("JSENGINE_REQUIRE_SUITES") and suites.missing():
        raise pytest.UsageError(suites.summary())


@pytest.fixture
def js() -> Iterator[jsengine.Context]:
    with jsengine.Context() as context:
        yield context


@pytest.fixture(params=MODES)
def js_in_every_mode(request: pytest.FixtureRequest) -> Iterator[jsengine.Context]:
    mode = MODES[request.param]
    with mode.active(), jsengine.Context(jit=mode.jit, time_limit=300) as context:
        yield context
