"""Values as the child receives and sends them, and its stand-ins for what the parent lends."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from array import array
from collections import deque
from collections.abc import Iterator, Set
from concurrent.futures import Future, InvalidStateError
from datetime import date, datetime, time, timedelta
from functools import partial
from traceback import walk_tb

import jsengine
from jsengine.api.errors import Error, JSError, JSSyntaxError, Terminated, Unconvertible, is_stop
from jsengine.api.exposure.signatures import Signature
from jsengine.api.markers import BigInt
from jsengine.api.values import adapters, rows, times
from jsengine.api.values.handles import Handle, JSFunction, JSObject, copy_at, defined_entries, to_python
from jsengine.sandbox import protocol, wire
from jsengine.sandbox.wire import Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

LONGEST_DESCRIPTION = 200
ALL_ARGUMENTS = -1


class Loan:
    __slots__ = ("dropped", "number")

    def __init__(self, dropped: deque[int], number: int) -> None:
        self.dropped = dropped
        self.number = number

    def __del__(self) -> None:
        self.dropped.append(self.number)


class Members(Set):  # type: ignore[type-arg]
    """A Set to be. Its members may have become dicts, which cannot be hashed."""

    def __init__(self, items: list[object]) -> None:
        self.items = items

    def __iter__(self) -> Iterator[object]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __contains__(self, item: object) -> bool:
        return item in self.items


class Arrangement(tuple):  # type: ignore[type-arg]
    """The arguments of a call that the parent has to fit to its function's signature."""


class Relay(Signature):
    """A function of the parent's. It is its own signature, so that it sees its arguments as the script gave them."""

    length = 0

    def __init__(self, borrower: Borrower, number: int, name: str, length: int) -> None:
        super().__init__(None, name)
        self.here = borrower.here
        self._loan = Loan(borrower.dropped, number)
        self.length = length
        self.builds = False

    def prepare(self) -> tuple[int, bool, int, bool, bool]:
        count, has_rest, self.builds, takes_options = self.here.line.ask(protocol.PREPARE, self._loan.number, ())
        return count, has_rest, ALL_ARGUMENTS, self.builds, takes_options

    def arrange(self, values: list[object], options: Any, position: int) -> tuple[list[object], dict[str, object]]:
        copies = [copy_at(value, f"argument {index + 1}", self.builds) for index, value in enumerate(values)]
        if options is not None:
            place = f"argument {position + 1}"
            entries = defined_entries(options).items()
            options = {name: copy_at(value, f'{place}, ["{name}"]', self.builds) for name, value in entries}
        return [Arrangement((copies, options, position))], {}

    def __call__(self, *arguments: Any) -> object:
        if arguments and type(arguments[0]) is Arrangement:
            return self.here.line.ask(protocol.ARRANGE, self._loan.number, tuple(arguments[0]))
        return self.here.line.ask(protocol.INVOKE, self._loan.number, arguments)


class Promised:
    """An awaitable of the parent's."""

    def __init__(self, future: Future[object]) -> None:
        self.future = future

    def __await__(self) -> Any:
        return asyncio.wrap_future(self.future).__await__()


def revive_column(cells: Any, cell_format: Any, has_times: bool, is_local: bool) -> rows.Column:
    return rows.Column(memoryview(cells).cast(cell_format) if cell_format else cells, has_times, is_local)


def script_frames(error: BaseException) -> list[tuple[str, str, int]]:
    frames = [(frame, line) for frame, line in walk_tb(error.__traceback__) if "__name__" not in frame.f_globals]
    return [(frame.f_code.co_filename, frame.f_code.co_name, line) for frame, line in frames]


def thrown_value(error: JSError) -> object:
    """Of an Error, that is its own properties, such as `code`."""
    try:
        copy = to_python(error.value)
        if isinstance(copy, BaseException):
            return {name: to_python(value) for name, value in defined_entries(error.value).items()}  # type: ignore[arg-type]
        return copy
    except (Error, TypeError, RecursionError) as failure:
        if is_stop(failure):
            raise
        return None


def error_form(error: BaseException, value: object) -> Form:
    has_own_text = isinstance(error, Error | KeyError) and len(error.args) == 1
    fields: tuple[object, ...] = (str(error.args[0] if has_own_text else error),)
    if isinstance(error, JSSyntaxError):
        fields = error.message, error.filename, error.line, error.column, error.text
    elif isinstance(error, JSError):
        fields = error.message, error.name, error.stack, value
    classes = [cls.__name__ for cls in type(error).__mro__]
    place, exit_code = getattr(error, "_place", ""), getattr(error, "exit_code", None)
    return Form(protocol.ERROR, classes, fields, script_frames(error), place, exit_code)


def describe(handle: Handle) -> str:
    if isinstance(handle, JSFunction):
        name = getattr(handle, "name", "")
        return f"[Function: {name}]" if name and isinstance(name, str) else "[Function (anonymous)]"
    return repr(handle).partition(" ")[2][:-1]


class Borrower:
    def __init__(self) -> None:
        self.budget = protocol.UNLIMITED
        # Has the `line` of each thread.
        self.here = threading.local()
        self.dropped: deque[int] = deque()
        # A promise and its outcome come by different sockets, in either order.
        self.unpaired: dict[int, Future[object]] = {}
        self.revivers: dict[int, Callable[..., object]] = {
            protocol.BIGINT: BigInt,
            protocol.INSTANT: adapters.DateValue,
            protocol.TEMPORAL: times.TemporalValue,
            protocol.NUMBERS: wire.Numbers,
            protocol.ROWS: adapters.Rows,
            protocol.COLUMN: revive_column,
            protocol.FUNCTION: partial(Relay, self),
            protocol.PROMISE: lambda ticket: Promised(self._future(ticket)),
            protocol.HOST_ERROR: self._host_error,
        }

    def decode(self, message: bytes | bytearray) -> list[Any]:
        return wire.decode(message, self._revive, Members)[0]

    def _revive(self, kind: int, parts: list[Any]) -> object:
        return self.revivers[kind](*parts)

    def _host_error(self, number: int | None, stops: bool, name: str, message: str, properties: Any) -> Exception:
        error: Any = Terminated(message) if stops else JSError(message, name)
        error._properties = properties
        error._loan = number and Loan(self.dropped, number)
        return error

    def _future(self, ticket: int) -> Future[object]:
        new: Future[object] = Future()
        return new if self.unpaired.setdefault(ticket, new) is new else self.unpaired.pop(ticket)

    def settle(self, ticket: int, has_failed: bool, outcome: Any) -> None:
        future = self._future(ticket)
        # Its call may have been stopped.
        with contextlib.suppress(InvalidStateError):
            future.set_exception(outcome) if has_failed else future.set_result(outcome)

    def encode(self, kind: int, values: tuple[object, ...]) -> tuple[bytes, list[Loan]]:
        """Also gives the loans that the message names."""
        named: list[Loan] = []
        dropped: list[int] = []
        with_values = [values[0]] if kind == protocol.FAILURE else []
        try:
            while self.dropped:
                dropped.append(self.dropped.popleft())
        except IndexError:
            pass
        try:
            reduce = partial(self._reduce, named, with_values)
            return wire.encode((kind, dropped), values, reduce, None, None, self.budget), named
        except BaseException:
            self.dropped += dropped
            raise

    def _reduce(self, named: list[Loan], with_values: list[object], value: Any, is_verbatim: bool) -> Form:
        """Only the errors `with_values` bring what was thrown, since each copy of that has new errors in it."""
        if isinstance(value, Handle):
            return Form(protocol.UNCOPIED, describe(value)[:LONGEST_DESCRIPTION])
        if loan := getattr(value, "_loan", None):
            named.append(loan)
            return Form(protocol.LENT, loan.number, script_frames(value) if isinstance(value, Exception) else [])
        if isinstance(value, datetime):
            zone = getattr(value.tzinfo, "key", None) or value.utcoffset()
            return Form(protocol.DATETIME, value.replace(tzinfo=None).isoformat(), value.fold, zone)
        if isinstance(value, date | time):
            return Form(protocol.DATE if isinstance(value, date) else protocol.TIME, value.isoformat())
        if isinstance(value, timedelta):
            return Form(protocol.DURATION, value.days, value.seconds, value.microseconds)
        if isinstance(value, array):
            return Form(protocol.ARRAY, value.typecode, value.tobytes())
        if isinstance(value, BaseException):
            has_value = isinstance(value, JSError) and (value in with_values or not isinstance(value.value, JSObject))
            return error_form(value, thrown_value(value) if has_value else None)  # type: ignore[arg-type]
        if isinstance(value, jsengine.Cell):
            with_values.append(value.error)
            return Form(protocol.CELL, value.value, value.output, value.error, value.error_text)
        raise Unconvertible(f"a {type(value).__name__}, which cannot leave a sandbox")
