"""Offsets and values by name, for whatever writes machine code."""

from jsengine.tables import opcodes
from jsengine.tables.abi import accesses, constants, reasons, structs  # noqa: F401 (they fill the model's lists)
from jsengine.tables.abi.model import ENUMS, STRUCTS, WORD_BYTES
from jsengine.tables.layouts import FIRST_OBJECT_KIND, kinds, layouts

CONSTANTS = {
    **{name: value for each in ENUMS for name, value in each.members.items()},
    **opcodes.HINTS,
    **opcodes.RECEIVER_HINTS,
    **{name: number for number, name in enumerate((*opcodes.FIXED_REGISTERS, "FIRST_PARAMETER_REGISTER"))},
    **{f"KIND_{name}": number for name, (number, _) in kinds().items()},
    "FIRST_OBJECT_KIND": FIRST_OBJECT_KIND,
}


def constant(name: str) -> int:
    return CONSTANTS[name]


def size(name: str) -> int:
    """Of a cell or a struct, up to its tail."""
    return layouts()[name].size if name in layouts() else STRUCTS[name].size


def field(path: str) -> tuple[int, int]:
    """The offset and size of "Struct.field". The name "tail" stands for what follows the fields."""
    name, member = path.split(".")
    if member == "tail":
        return size(name), WORD_BYTES
    if name in STRUCTS:
        return STRUCTS[name].scalars()[member]
    return layouts()[name][member].offset, layouts()[name][member].size


def offset(path: str) -> int:
    return field(path)[0]


def register(name: str) -> int:
    """The offset of a fixed register among a frame's registers."""
    return CONSTANTS[f"{name}_REGISTER"] * WORD_BYTES
