"""The names of the builtin modules."""

from __future__ import annotations

from jsengine.host.builtins import BUILTINS, PREFIX, PREFIXED_BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    return {"builtinNames": lambda: sorted(BUILTINS) + [PREFIX + name for name in sorted(PREFIXED_BUILTINS)]}
