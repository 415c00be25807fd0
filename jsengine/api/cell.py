"""What running a cell gives."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Cell:
    """The outcome of `run_cell`. `str(cell)` is all of it, for a reader who has only that text.

    value: a copy of its completion value, or None if it failed.
    output: what it wrote to the console, at most 1 MiB.
    error: a jsengine.Error, the exception of a host function, or None.
    error_text: the cause, the line and a caret, or "". It shows no more of a host's exception than scripts see.
    """

    __module__ = "jsengine"
    __slots__ = ("error", "error_text", "output", "value")

    def __init__(
        self, value: Any = None, output: str = "", error: Exception | None = None, error_text: str | None = None
    ) -> None:
        self.value = value
        self.output = output
        self.error = error
        self.error_text = str(error or "") if error_text is None else error_text

    def __str__(self) -> str:
        outcome = self.error_text if self.value is None else repr(self.value)
        return "\n".join(filter(None, (self.output.removesuffix("\n"), outcome)))

    def __repr__(self) -> str:
        return f"Cell(value={self.value!r}, output={self.output!r}, error={self.error!r})"
