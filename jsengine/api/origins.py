"""The origins that a context may fetch from, each in one spelling."""

from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}


def origin_of(scheme: str, ascii_host: str, port: int | None) -> str:
    host = f"[{ascii_host}]" if ":" in ascii_host else ascii_host
    return f"{scheme}://{host}" + ("" if port in (None, DEFAULT_PORTS.get(scheme)) else f":{port}")


def parse_origin(text: str) -> str:
    parts = urlsplit(text)
    extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname or "*" in parts.hostname or extras:
        raise ValueError(f"fetch takes origins such as 'https://api.example.com', not {text!r}")
    return origin_of(parts.scheme, parts.hostname.encode("idna").decode(), parts.port)
