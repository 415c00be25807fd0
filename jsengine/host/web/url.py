"""Parsing URLs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services

URL_PARTS = "href origin protocol username password host hostname port pathname search hash".split()


def parse_url(text: str, base: str | None, part: str | None = None, value: str = "") -> dict[str, str] | None:
    """The parts of the URL, after setting one if `part` names it; None if it is invalid."""
    import ada_url

    try:
        url = ada_url.URL(text) if base is None else ada_url.URL(text, base)
    except ValueError:
        return None
    if part in URL_PARTS:
        try:
            setattr(url, part, value)
        except ValueError:
            # The web's setters ignore what they cannot use.
            return parse_url(text, base)
    return {name: getattr(url, name) for name in URL_PARTS}


def lend(services: Services) -> dict[str, object]:
    return {"parse": parse_url, "decode": lambda data: str(bytes(data), "utf-8", "replace")}
