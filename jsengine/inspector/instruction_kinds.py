"""Which instructions keep feedback, and what their hints mean."""

from typing import NamedTuple

from jsengine.inspector.model import SiteKind
from jsengine.tables.opcodes import BINARY_OPERATORS, COMPARISONS, HINTS, OPCODES, RECEIVER_HINTS, Opcode

OPERATOR_SYMBOLS = {
    **BINARY_OPERATORS,
    **COMPARISONS,
    **{f"JumpIf{name}": symbol for name, symbol in COMPARISONS.items()},
    **{"Increment": "++", "Decrement": "--", "Negate": "-", "BitNot": "~"},
}
HINTED_TYPES = {
    HINTS["HINT_DOUBLE"]: "double",
    HINTS["HINT_STRING"]: "string",
    HINTS["HINT_ODDBALL"]: "boolean or nullish",
    HINTS["HINT_OTHER"]: "other",
}
HINTED_RECEIVERS = {
    RECEIVER_HINTS["RECEIVER_ARRAY"]: "array",
    RECEIVER_HINTS["RECEIVER_TYPED_ARRAY"]: "typed array",
    RECEIVER_HINTS["RECEIVER_STRING"]: "string",
    RECEIVER_HINTS["RECEIVER_OTHER"]: "object",
}
HINTED_KEYS = {
    HINTS["HINT_DOUBLE"]: "double key",
    HINTS["HINT_STRING"]: "string key",
    HINTS["HINT_OTHER"]: "other key",
    HINTS["HINT_OUT_OF_BOUNDS"]: "out of bounds",
}


class InstructionKind(NamedTuple):
    """`site_unit` is how many units into the instruction its feedback operand starts, if it has one."""

    name: str
    kind: SiteKind | None
    site_unit: int


def hinted(meanings: dict[int, str], bits: int) -> tuple[str, ...]:
    return tuple(meaning for bit, meaning in meanings.items() if bits & bit)


def classify(opcode: Opcode) -> InstructionKind:
    name = opcode.fuses[0] if opcode.fuses else opcode.name
    # The sites of an iteration stand for nothing in the source.
    kinds = [] if name.startswith("Iterator") else [kind for _, kind in opcode.operands]
    site = next((kind for kind in kinds if kind.endswith("_site")), None)
    # Only registers and counts, of one unit each, come before a site.
    unit = 1 + kinds.index(site) if site else 0
    if site == "property_site":
        return InstructionKind(name, "load" if name.startswith("Get") else "store", unit)
    if site == "call_site" and name != "InstanceOf":
        return InstructionKind(name, "call", unit)
    if name in ("GetElement", "SetElement"):
        return InstructionKind(name, "element", unit)
    return InstructionKind(name, "operator" if name in OPERATOR_SYMBOLS else None, unit)


INSTRUCTION_KINDS = [classify(opcode) for opcode in OPCODES]
