"""The origins that a context may fetch from, each in the one spelling that a script's `URL` gives it."""

DEFAULT_PORTS = {"http": 80, "https": 443}


def origin_of(scheme: str, ascii_host: str, port: int | None) -> str:
    host = f"[{ascii_host}]" if ":" in ascii_host else ascii_host
    return f"{scheme}://{host}" + ("" if port in (None, DEFAULT_PORTS.get(scheme)) else f":{port}")


def parse_origin(text: str) -> str:
    from ada_url import URL, check_url

    url = URL(text) if isinstance(text, str) and check_url(text) else None
    if url is None or url.protocol[:-1] not in DEFAULT_PORTS or url.href.rstrip("/?#") != url.origin or "*" in url.host:
        raise ValueError(f"fetch takes origins such as 'https://api.example.com', not {text!r}")
    return url.origin
