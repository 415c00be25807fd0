"""What `navigator` tells of the context."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def lend(services: Services) -> dict[str, object]:
    locale = services.options.locale
    return {"language": lambda: locale}
