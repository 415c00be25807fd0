"""The values that a child's forms stand for. Each part is checked, and nothing is named but from the tables here."""

from __future__ import annotations

from array import array
from datetime import date, datetime, time, timedelta, timezone

import jsengine
from jsengine.api import errors
from jsengine.api.errors import JSError, JSSyntaxError
from jsengine.sandbox import protocol
from jsengine.sandbox.internals import with_frame
from jsengine.sandbox.wire import Damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container
    from types import TracebackType
    from typing import Any

ERROR_CLASSES: dict[str, type[Exception]] = {
    cls.__name__: cls
    for cls in (
        *(JSSyntaxError, JSError, errors.TimeLimitError, errors.MemoryLimitError, errors.Terminated),
        *(errors.ClosedError, errors.FormatError, errors.Error),
        *(KeyError, TypeError, ValueError, RecursionError, MemoryError, ImportError, NotADirectoryError, OSError),
    )
}
FIELDS_OF_ERROR: dict[type, tuple[type, ...]] = {
    JSError: (str, str, str, object),
    JSSyntaxError: (str, str, int, int, str),
}
TYPE_CODES = frozenset("bBhHiIqQfd")
MOST_FRAMES = 256
LONGEST_NAME = 1000
LAST_LINE = 1 << 30


class Uncopied:
    """Stands for what cannot leave a sandbox, such as a function. `description` is as the console would show it."""

    __module__ = "jsengine"
    __slots__ = ("description",)

    def __init__(self, description: str) -> None:
        self.description = description

    def __call__(self, *arguments: object) -> None:
        raise TypeError(f"{self.description} stays in its sandbox; call a function there by name, with call()")

    def __repr__(self) -> str:
        return f"<Uncopied {self.description}>"


def checked(parts: Any, *types: Any) -> Any:
    if type(parts) is not list or len(parts) != len(types) or not all(map(isinstance, parts, types)):
        raise Damage("it has a part of the wrong type")
    return parts


def revive_datetime(parts: list[Any]) -> datetime:
    text, fold, zone = checked(parts, str, int, str | timedelta | None)
    naive = datetime.fromisoformat(text).replace(fold=fold)
    if isinstance(zone, str):
        from zoneinfo import ZoneInfo

        # It would take a name such as "../x" for a path, and it refuses those.
        return naive.replace(tzinfo=ZoneInfo(zone))
    return naive if zone is None else naive.replace(tzinfo=timezone(zone))


def revive_array(parts: list[Any]) -> object:
    code, data = checked(parts, str, bytes)
    if code not in TYPE_CODES:
        raise Damage("it has an array of no known type")
    return array(code, data)


def traceback_of(frames: Any, filenames: Container[str], inner: TracebackType | None) -> TracebackType | None:
    """Python prints lines of whatever file a traceback names, so any name but the parent's own goes in brackets."""
    for frame in reversed(frames[-MOST_FRAMES:]):
        filename, name, line = checked(frame, str, str, int)
        if filename not in filenames:
            filename = f"<{filename[:LONGEST_NAME].strip('<>')}>".replace("\0", "")
        inner = with_frame(inner, filename, name[:LONGEST_NAME], max(1, min(line, LAST_LINE)))
    return inner


def revive_error(parts: list[Any], filenames: Container[str]) -> Exception:
    names, fields, frames, place, exit_code = checked(parts, list, list, list, str, int | None)
    cls = next((ERROR_CLASSES[name] for name in names if name in ERROR_CLASSES), errors.Error)
    error = cls(*checked(fields, *FIELDS_OF_ERROR.get(cls, (str,))))
    if isinstance(error, JSSyntaxError) and not (0 <= error.line <= LAST_LINE and 0 <= error.column <= LAST_LINE):
        raise Damage("it has a place beyond any source")
    if isinstance(error, errors.Error):
        error._place = place
    if isinstance(error, errors.Terminated):
        error.exit_code = exit_code
    return error.with_traceback(traceback_of(frames, filenames, None))


REVIVERS: dict[int, Callable[[list[Any]], object]] = {
    protocol.DATE: lambda parts: date.fromisoformat(*checked(parts, str)),
    protocol.TIME: lambda parts: time.fromisoformat(*checked(parts, str)),
    protocol.DATETIME: revive_datetime,
    protocol.DURATION: lambda parts: timedelta(*checked(parts, int, int, int)),
    protocol.ARRAY: revive_array,
    protocol.UNCOPIED: lambda parts: Uncopied(*checked(parts, str)),
    protocol.CELL: lambda parts: jsengine.Cell(*checked(parts, object, str, BaseException | None, str)),
}
