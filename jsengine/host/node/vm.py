"""Further realms in the context's heap, and runs with a time limit of their own."""

from __future__ import annotations

from jsengine.api import primitives
from jsengine.api.errors import TimeLimitError
from jsengine.api.modules import call_within, realm_functions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.api.values.handles import JSFunction
    from jsengine.host.services import Services


def finishes_within(action: JSFunction, milliseconds: int) -> bool:
    """The caller's own limit still holds, and still stops the script for good."""
    try:
        call_within(action, milliseconds / 1000)
    except TimeLimitError:
        primitives.check_limits()
        return False
    return True


def lend(services: Services) -> dict[str, object]:
    return {
        "builtinNames": lambda: primitives.BUILTIN_GLOBALS,
        "realmFunctions": lambda: realm_functions(primitives.current_context()),
        "finishesWithin": lambda action, milliseconds: finishes_within(action, milliseconds),
    }
