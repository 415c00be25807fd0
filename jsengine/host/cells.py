"""Cells: the one implementation behind `run_cell`, the REPL and the notebook magics.

The compiler gives a cell its top-level `await`, its imports and its declarations. Here it gets a name, its output is
gathered, and its error is given a text.
"""

from __future__ import annotations

from contextvars import ContextVar
from itertools import count

from jsengine.api import cell_code
from jsengine.api.calls import Pending
from jsengine.api.cell import Cell
from jsengine.api.errors import (
    CELL_PLACE,
    CELL_PREFIX,
    ClosedError,
    Error,
    JSError,
    JSSyntaxError,
    Terminated,
    excerpt,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import EllipsisType
    from typing import Any

    from jsengine.api.context import Context

    TimeLimit = float | EllipsisType | None

LONGEST_OUTPUT = 1 << 20
CUT_OFF = b"\n[The output was cut off here: a cell keeps 1 MiB]\n"
MOST_CALLERS_SHOWN = 5


class Output:
    """What one cell writes. Once that has ended, whatever is left of its work writes to the console."""

    __slots__ = ("data", "is_open")

    def __init__(self) -> None:
        self.data = bytearray()
        self.is_open = True

    def write(self, chunk: str | bytes) -> None:
        room = LONGEST_OUTPUT + 1 - len(self.data)
        if room > 0:
            self.data += chunk[:room].encode(errors="replace") if isinstance(chunk, str) else chunk[:room]

    def close(self) -> str:
        self.is_open = False
        text = self.data.decode(errors="replace")
        # Each byte that is not UTF-8 has grown to three.
        data = self.data if text.isascii() else text.encode()
        self.data = bytearray()
        if len(data) <= LONGEST_OUTPUT:
            return text
        return data[: LONGEST_OUTPUT - len(CUT_OFF)].decode(errors="ignore") + CUT_OFF.decode()


def describe_place(error: BaseException) -> str:
    """The innermost line of a cell that it came through, with a caret, and the calls in cells that led there."""
    frames = []
    traceback = error.__traceback__
    while traceback is not None:
        if place := traceback.tb_frame.f_globals.get(CELL_PLACE):
            filename, column, before, after = place
            frames.append((traceback.tb_frame.f_code.co_name, f"{filename}:{traceback.tb_lineno}:{column}"))
        traceback = traceback.tb_next
    if not frames:
        return ""
    text = f" ({frames[-1][1]})\n{excerpt(before, after)}"
    if len(frames) > 1:
        for name, position in [*dict.fromkeys(reversed(frames))][: MOST_CALLERS_SHOWN + 1]:
            text += f"\n    at {position}" if name == "<anonymous>" else f"\n    at {name} ({position})"
    return text


def describe_error(context: Context, error: Exception) -> str:
    """The cause, the line and a caret. An error of the engine's own is given the last two for its `str`."""
    if isinstance(error, JSSyntaxError):
        return str(error)
    if not isinstance(error, Error):
        return f"{type(error).__name__}: {cell_code.visible_message(context, error)}{describe_place(error)}"
    error._place = describe_place(error)
    if isinstance(error, JSError):
        return str(error) if error.name else f"Uncaught {error}"
    return f"{type(error).__name__}: {error}"


def check_request(context: Context, source: str, time_limit: TimeLimit) -> None:
    """The caller's own mistakes are raised, since they are not the cell's."""
    cell_code.check_arguments(source, time_limit)
    if context._closed:
        raise ClosedError("The context is closed")


def failed_cell(context: Context, output: Output, error: Exception) -> Cell:
    if isinstance(error, Terminated) and error.exit_code == 0:
        return Cell(None, output.close(), None, "")
    return Cell(None, output.close(), error, describe_error(context, error))


class Cells:
    """Those of one context."""

    def __init__(self) -> None:
        self.numbers = count(1)
        # A call's timers and host tasks run under its contextvars, so cells that overlap each get their own output.
        self.output: ContextVar[Output | None] = ContextVar("output", default=None)

    def current_output(self) -> Output | None:
        output = self.output.get()
        return output if output is not None and output.is_open else None

    def next_filename(self) -> str:
        return f"{CELL_PREFIX}{next(self.numbers)}>"

    def evaluate(
        self, context: Context, source: str, typescript: bool, time_limit: TimeLimit, copies: bool, waits: bool
    ) -> Any:
        """Raises its error, and leaves the console as it is. Unless it `copies`, gives a handle to show or keep.

        If it `waits`, that is also for a promise that is its value, its host calls, and its timers that are due soon.
        """
        try:
            result = cell_code.run(context, source, self.next_filename(), typescript, time_limit, copies, waits)
            return context._services().loop.wait(result) if type(result) is Pending else result
        except BaseException:
            release_names(context)
            raise

    def run(self, context: Context, source: str, typescript: bool, time_limit: TimeLimit) -> Cell:
        check_request(context, source, time_limit)
        output = Output()
        token = self.output.set(output)
        try:
            return Cell(self.evaluate(context, source, typescript, time_limit, True, True), output.close(), None, "")
        except Exception as error:
            return failed_cell(context, output, error)
        finally:
            output.is_open = False
            self.output.reset(token)

    async def run_asynchronously(self, context: Context, source: str, typescript: bool, time_limit: TimeLimit) -> Cell:
        check_request(context, source, time_limit)
        output = Output()
        try:
            token = self.output.set(output)
            try:
                result = cell_code.start(context, source, self.next_filename(), typescript, time_limit)
            finally:
                self.output.reset(token)
            if type(result) is Pending:
                result = await context._services().loop.wait_asynchronously(result)
            return Cell(result, output.close(), None, "")
        except BaseException as error:
            release_names(context)
            if not isinstance(error, Exception):
                raise
            return failed_cell(context, output, error)
        finally:
            output.is_open = False


def release_names(context: Context) -> None:
    try:
        cell_code.release_names(context)
    except Error:
        # The heap is full, or the context is closing. The names can still be declared again.
        pass
