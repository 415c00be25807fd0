"""The kinds of row that declare structs and constants."""

import re
import struct as packing
from dataclasses import dataclass, field
from functools import cached_property

from jsengine.tables.layouts import SCALAR_SIZES, Field

WORD_BYTES = 8
FUNCTION_POINTER = re.compile(r"\(\*(\w+)\)\(")
PACKING_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


@dataclass
class Enum:
    """A `word_type` makes its members constants of that type, since an enumeration holds only an int."""

    home: str
    name: str
    members: dict[str, int]
    word_type: str = ""


@dataclass
class Struct:
    """`members` are Cython declarations. An array must come last, and only its start is known to compiled code."""

    home: str
    name: str
    members: tuple[str, ...]
    fields: dict[str, Field] = field(init=False)
    # Up to the array, if there is one.
    size: int = field(init=False)

    def __post_init__(self) -> None:
        self.fields, end, alignment = {}, 0, 1
        for member in self.members:
            pointer = FUNCTION_POINTER.search(member)
            type_name, name = ("void*", pointer[1]) if pointer else member.rsplit(" ", 1)
            element, is_array, _ = type_name.partition("[")
            size = size_of(element)
            boundary = min(size, WORD_BYTES)
            self.fields[name] = Field(name, type_name, end + -end % boundary)
            end, alignment = self.fields[name].offset + (0 if is_array else size), max(alignment, boundary)
        self.size = end + -end % alignment

    @cached_property
    def packer(self) -> packing.Struct:
        """For a struct of unsigned scalars and pointers."""
        return packing.Struct("".join(PACKING_CODES[size_of(each.type)] for each in self.fields.values()))

    def read(self, data: bytes, start: int = 0) -> dict[str, int]:
        return dict(zip(self.fields, self.packer.unpack_from(data, start), strict=True))

    def words(self, **values: int) -> list[int]:
        """For a struct of words, up to its array."""
        return [values[name] for name, each in self.fields.items() if each.offset < self.size]

    def scalars(self) -> dict[str, tuple[int, int]]:
        """The offset and size of each field, with those of an inner struct in its place."""
        found: dict[str, tuple[int, int]] = {}
        for each in self.fields.values():
            inner = STRUCTS[each.type].scalars() if each.type in STRUCTS else {each.name: (0, size_of(each.type))}
            found |= {name: (each.offset + offset, size) for name, (offset, size) in inner.items()}
        return found


ENUMS: list[Enum] = []
STRUCTS: dict[str, Struct] = {}


def size_of(type_name: str) -> int:
    if type_name in STRUCTS:
        return STRUCTS[type_name].size
    if type_name.endswith(("*", "]")) or type_name in ("Value", "Key", "ssize_t"):
        return WORD_BYTES
    if type_name == "bint" or any(each.name == type_name for each in ENUMS):
        return SCALAR_SIZES["int32_t"]
    return SCALAR_SIZES[type_name]


def enum(home: str, name: str, /, *numbered: str, **valued: int) -> Enum:
    ENUMS.append(Enum(home, name, {**{member: number for number, member in enumerate(numbered)}, **valued}))
    return ENUMS[-1]


def constants(home: str, /, **valued: int) -> Enum:
    return enum(home, "", **valued)


def words(home: str, word_type: str, /, **valued: int) -> Enum:
    ENUMS.append(Enum(home, "", valued, word_type))
    return ENUMS[-1]


def struct(path: str, *members: str) -> Struct:
    home, _, name = path.rpartition(".")
    STRUCTS[name] = Struct(home, name, members)
    return STRUCTS[name]
