"""Reading source files, and finding those of Python packages."""

import os
import sys

from jsengine.api.errors import JSSyntaxError


def read_source(path: "str | os.PathLike[str]") -> str:
    with open(os.fspath(path), "rb") as file:
        return decode_source(file.read(), os.fsdecode(path))


def package_folder(name: str) -> "str | None":
    """Of an installed Python package, which is not imported. `importlib.util` alone would take milliseconds."""
    specs = (finder.find_spec(name, None) for finder in sys.meta_path)
    folders = next((spec.submodule_search_locations for spec in specs if spec), None)
    return next(iter(folders or ()), None)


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
