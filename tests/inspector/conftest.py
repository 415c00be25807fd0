"""Fixtures for the tests that need machine code."""

import pytest

import jsengine
from jsengine import inspector


@pytest.fixture
def optimizing(js: jsengine.Context) -> jsengine.Context:
    """A context in which scripts can call `optimize(function)`."""
    if not inspector.optimize(js.eval("() => 0")):
        pytest.skip("there is no code generator for this machine")
    js.expose(inspector.optimize, "optimize")
    return js
