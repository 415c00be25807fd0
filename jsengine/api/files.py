"""Reading source files."""

import os

from jsengine.api.errors import JSSyntaxError


def read_source(path: "str | os.PathLike[str]") -> str:
    with open(os.fspath(path), "rb") as file:
        return decode_source(file.read(), os.fsdecode(path))


def decode_source(data: bytes, filename: str) -> str:
    """UTF-8 text without its byte-order mark."""
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        start = data.rfind(b"\n", 0, error.start) + 1
        line = data[start:].partition(b"\n")[0].decode(errors="replace").rstrip("\r")
        column = len(data[start : error.start].decode()) + 1
        message = f"{filename} is not UTF-8: it has the byte {data[error.start]:#04x}"
        raise JSSyntaxError(message, filename, data.count(b"\n", 0, start) + 1, column, line) from None
