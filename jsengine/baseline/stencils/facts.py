"""The offsets and constants that stencils use, read from where the engine declares them."""

import re
from functools import cache
from pathlib import Path

from jsengine.tables.layouts import Layout, kinds, layouts
from jsengine.tables.opcodes import FIXED_REGISTERS

PACKAGE = Path(__file__).parents[2]
INTERFACES = (
    *("base/limits", "heap/heap", "heap/value", "objects/isolate", "objects/lookup", "objects/object"),
    *("objects/string", "objects/function", "bytecode/format", "runtime/data/typed_elements"),
    *("runtime/operations/chains", "interpreter/activation", "interpreter/handover"),
)
WORD = 8
PLAIN_TYPES = {"bint": "int32_t", "int": "int32_t", "StopReason": "int32_t"}


@cache
def declared() -> str:
    text = "".join((PACKAGE / f"{name}.pxd").read_text(encoding="utf-8") for name in INTERFACES)
    return re.sub(r"\n *#.*|  #.*", "", text)


@cache
def structure(name: str) -> Layout:
    """A struct that starts with another has that one's fields as its own."""
    if name in layouts():
        return layouts()[name]
    (body,) = re.findall(rf"cdef struct {name}:\n((?:    .*\n)+)", declared())
    members = [re.sub(r".*\(\*(\w+)\).*", r"void* \1", line).split() for line in body.splitlines()]
    base = structure(members.pop(0)[0]) if f"cdef struct {members[0][0]}:" in declared() else None
    fields = (f"{PLAIN_TYPES.get(kind, kind)} {field}" for kind, field in members if not kind.endswith("[0]"))
    return Layout(name, base, ";".join(fields))


def field(path: str) -> tuple[int, int]:
    """The offset and size of "Struct.field". The name "tail" stands for what follows the fields."""
    name, member = path.split(".")
    layout = structure(name)
    return (layout.size, WORD) if member == "tail" else (layout[member].offset, layout[member].size)


@cache
def constant(name: str) -> int:
    if name.startswith("KIND_"):
        return kinds()[name.removeprefix("KIND_")][0]
    if match := re.search(rf'\b{name} (?:= (\d+)$|"(0x\w+)ULL")', declared(), re.M):
        return int(match[1] or match[2], 0)
    (members,) = re.findall(rf"cdef enum \w+:\n((?:    \w+\n)*)    {name}\n", declared())
    return len(members.split())


def register(name: str) -> int:
    """The offset of a fixed register."""
    return FIXED_REGISTERS.index(f"{name}_REGISTER") * WORD


NULL, FALSE, TRUE, UNDEFINED, HOLE = (constant(f"{name}_BITS") for name in "NULL FALSE TRUE UNDEFINED HOLE".split())
FIRST_PARAMETER = len(FIXED_REGISTERS) * WORD
FRAME_BYTES = structure("Frame").size
