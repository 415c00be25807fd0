"""The layout of every kind of heap cell.

Each module here defines a `GROUP`. From them come the structs (`heap/<module>_cells_gen.pxd`), the kind numbers, the
collector's pointer maps and the offsets that compiled code uses.

A field is traced if its type is `Value`, `Key` or a pointer to a layout; it may be NULL. Any other pointer is native.
"""

import importlib
import pkgutil
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

SCALAR_SIZES = {
    **{"uint8_t": 1, "uint16_t": 2, "int16_t": 2, "uint32_t": 4, "int32_t": 4},
    **{"uint64_t": 8, "int64_t": 8, "size_t": 8, "double": 8},
}
FIRST_OBJECT_KIND = 64


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    offset: int

    @property
    def size(self) -> int:
        return SCALAR_SIZES.get(self.type, 8)


@dataclass
class Layout:
    """`members` reads "type name; type name". `tail` is one more, repeated to the end of the cell.

    A traced tail is traced whole, or for `counted` layouts as far as the 32-bit field after the header says.
    `kinds` defaults to one named after the layout; an abstract layout has none.
    """

    name: str
    base: "Layout | None"
    members: str = ""
    tail: str = ""
    counted: bool = False
    kinds: tuple[str, ...] | None = None
    fields: list[Field] = field(init=False)

    def __post_init__(self) -> None:
        if self.kinds is None:
            self.kinds = (re.sub(r"(?<!^)(?=[A-Z])", "_", self.name).upper(),)
        self.fields = list(self.base.fields) if self.base else []
        for member in filter(str.strip, self.members.split(";")):
            type_name, name = member.split()
            size = SCALAR_SIZES.get(type_name, 8)
            self.fields.append(Field(name, type_name, -(-self.end // size) * size))

    @property
    def end(self) -> int:
        return self.fields[-1].offset + self.fields[-1].size if self.fields else 0

    @property
    def size(self) -> int:
        """Bytes before the tail."""
        return -(-self.end // 8) * 8

    @property
    def is_object(self) -> bool:
        return self.name == "Object" or bool(self.base and self.base.is_object)

    def __getitem__(self, name: str) -> Field:
        return next(field for field in self.fields if field.name == name)


@dataclass(frozen=True)
class Group:
    """Layouts that share an interface. Its kinds are numbered from its own ranges, so groups grow independently."""

    cell_kinds: Sequence[int]
    object_kinds: range
    layouts: tuple[Layout, ...]

    def kinds(self) -> dict[str, tuple[int, Layout]]:
        numbers = {False: iter(self.cell_kinds), True: iter(self.object_kinds)}
        pairs = [(kind, layout) for layout in self.layouts for kind in layout.kinds or ()]
        return {kind: (next(numbers[layout.is_object]), layout) for kind, layout in pairs}


@cache
def groups() -> dict[str, Group]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return {name: importlib.import_module(f"{__name__}.{name}").GROUP for name in names}


@cache
def layouts() -> dict[str, Layout]:
    return {layout.name: layout for group in groups().values() for layout in group.layouts}


@cache
def kinds() -> dict[str, tuple[int, Layout]]:
    return {name: kind for group in groups().values() for name, kind in group.kinds().items()}


def is_traced(type_name: str) -> bool:
    return type_name in ("Value", "Key") or (type_name.endswith("*") and type_name[:-1] in layouts())
