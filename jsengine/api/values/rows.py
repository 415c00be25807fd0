"""A table, or one of its columns, as the importer reads it."""

from __future__ import annotations

from jsengine.api.errors import Unconvertible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Column:
    """`cells` is a list, or a contiguous array of float64 or int64.

    If it `has_times`, the integers are milliseconds (the wall clock's if it `is_local`), and the least int64 is null.
    """

    __slots__ = ("cells", "has_times", "is_local")

    def __init__(self, cells: Any, has_times: bool = False, is_local: bool = False) -> None:
        self.cells = cells
        self.has_times = has_times
        self.is_local = is_local


class Rows:
    """An Array of objects with these names, or of the one column's cells if `names` is None."""

    __slots__ = ("columns", "count", "names")

    def __init__(self, names: list[object] | None, columns: list[Column], count: int) -> None:
        self.names = names
        self.columns = columns
        self.count = count

    def as_list(self) -> list[object]:
        """If its columns are not packed."""
        if self.names is None:
            return self.columns[0].cells
        if len(set(self.names)) < len(self.names):
            raise Unconvertible("a table with two columns of one name")
        cells = zip(*(column.cells for column in self.columns), strict=True) if self.columns else [()] * self.count
        return [dict(zip(self.names, row, strict=True)) for row in cells]
