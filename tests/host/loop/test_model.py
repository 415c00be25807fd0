"""The first seeds of model.py."""

import pytest

from tests.host.loop.model import DRIVERS
from tests.modes import MODES


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("driver", DRIVERS)
def test_each_call_ends_as_it_would_alone(driver: str, seed: int) -> None:
    if driver in ("uvloop", "gevent"):
        pytest.importorskip(driver)
    DRIVERS[driver](seed)


@pytest.mark.parametrize("mode", ["gc-stress", "eager-baseline"])
def test_in_other_modes(mode: str) -> None:
    with MODES[mode].active():
        DRIVERS["asyncio"](100)
