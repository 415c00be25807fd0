"""Random bytes."""

from __future__ import annotations

from jsengine.api import primitives
from jsengine.api.values.handles import JSBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services

STEP_BYTES = 1 << 20


def lend(services: Services) -> dict[str, object]:
    outside = services.options.outside

    def fill(data: JSBuffer) -> None:
        with memoryview(data) as view:
            for start in range(0, len(view), STEP_BYTES):
                if start:
                    primitives.check_limits()
                view[start : start + STEP_BYTES] = outside.random_bytes(min(STEP_BYTES, len(view) - start))

    def random_hex(count: int) -> str:
        return outside.random_bytes(min(count, STEP_BYTES)).hex()

    return {"fill": fill, "randomHex": random_hex}
