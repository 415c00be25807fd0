from collections.abc import Iterator

import pytest

import jsengine


@pytest.fixture
def sandbox() -> Iterator[jsengine.Sandbox]:
    with jsengine.Sandbox(time_limit=60) as made:
        yield made
