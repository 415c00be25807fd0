"""Source maps, with lines and columns that count from 0. https://tc39.es/ecma426/"""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from jsengine.api.mappings import decode_mappings

ORIGIN_FIELDS = 4


@dataclass(eq=False)
class OriginalSource:
    """`name` starts as the map has it, with its `sourceRoot`."""

    name: str | None
    text: str | None
    is_ignored: bool

    def get_source(self, module: str) -> str:
        """As a loader, so that Python's tracebacks find its lines without looking for a file."""
        return self.text or ""


class Origin(NamedTuple):
    source: OriginalSource
    line: int
    column: int
    name: str | None


def field(holder: Any, name: str, kind: Any, default: Any = ...) -> Any:
    if not isinstance(holder, dict):
        raise ValueError(f"what should hold `{name}` is no object")
    value = holder.get(name, default)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"`{name}` is missing or has the wrong type")
    return value


def list_field(holder: Any, name: str, kind: Any, default: Any = ...) -> list[Any]:
    return [field({name: item}, name, kind) for item in field(holder, name, list, default)]


class Section:
    """A map that is no index."""

    def __init__(self, data: Any) -> None:
        names, root = list_field(data, "sources", str | None), field(data, "sourceRoot", str | None, None)
        texts = dict(enumerate(list_field(data, "sourcesContent", str | None, [])))
        ignored = set(list_field(data, "ignoreList", int, []))
        if not ignored <= set(range(len(names))):
            raise ValueError("`ignoreList` refers to a source that is not there")
        prefix = f"{root.removesuffix('/')}/" if root else ""
        self.sources = [
            OriginalSource(None if name is None else prefix + name, texts.get(index), index in ignored)
            for index, name in enumerate(names)
        ]
        self._names = list_field(data, "names", str, [])
        self._places, self._origins = decode_mappings(field(data, "mappings", str), len(names), len(self._names))
        self._order: Any = range(len(self._places))
        if any(map(int.__gt__, self._places, self._places[1:])):
            self._order = sorted(self._order, key=self._places.__getitem__)

    def origin_of(self, line: int, column: int) -> Origin | None:
        found = bisect_right(self._order, line << 32 | column, key=self._places.__getitem__)
        if not found or self._places[index := self._order[found - 1]] >> 32 != line:
            return None
        source, line, column, name = self._origins[index * ORIGIN_FIELDS : (index + 1) * ORIGIN_FIELDS]
        return (
            None if source < 0 else Origin(self.sources[source], line, column, None if name < 0 else self._names[name])
        )


class SourceMap:
    """Made from parsed JSON. It raises a ValueError unless that is a valid map."""

    def __init__(self, data: Any) -> None:
        self._starts: list[tuple[int, int]] = []
        self._sections: list[Section] = []
        self._add(data, 0, 0)
        if any(first >= second for first, second in pairwise(self._starts)):
            raise ValueError("`sections` are out of order")
        self.sources = [source for section in self._sections for source in section.sources]

    def _add(self, data: Any, line: int, column: int) -> None:
        if field(data, "version", int) != 3:
            raise ValueError("`version` is not 3")
        field(data, "file", str | None, None)
        if "sections" not in data:
            self._starts.append((line, column))
            self._sections.append(Section(data))
            return
        if "mappings" in data:
            raise ValueError("an index map has no `mappings`")
        for section in field(data, "sections", list):
            lines, columns = (field(field(section, "offset", dict), name, int) for name in ("line", "column"))
            self._add(field(section, "map", dict), line + lines, columns + (0 if lines else column))

    def origin_of(self, line: int, column: int) -> Origin | None:
        if not (found := bisect_right(self._starts, (line, column))):
            return None
        first_line, first_column = self._starts[found - 1]
        return self._sections[found - 1].origin_of(
            line - first_line, column - (first_column if line == first_line else 0)
        )
