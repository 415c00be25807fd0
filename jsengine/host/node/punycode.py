"""RFC 3492."""

from __future__ import annotations

from jsengine.api.errors import JSError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services

# The codec takes quadratic time, and no limit interrupts it. A label of a domain has 63 characters at most.
LONGEST_TEXT = 500


def bounded(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise JSError(f"Punycode is for texts of at most {LONGEST_TEXT} characters", "RangeError")
    return text


def decode(text: str) -> str | None:
    try:
        return bounded(text).encode("ascii").decode("punycode")
    except UnicodeError:
        return None


def lend(services: Services) -> dict[str, object]:
    return {"encode": lambda text: bounded(text).encode("punycode").decode(), "decode": decode}
