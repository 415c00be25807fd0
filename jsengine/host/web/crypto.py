"""Random bytes."""

from __future__ import annotations

import os

from jsengine.api.values.handles import JSBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def fill_randomly(data: JSBuffer) -> None:
    with memoryview(data) as view:
        view[:] = os.urandom(len(view))


def lend(services: Services) -> dict[str, object]:
    return {"fill": fill_randomly}
