"""A compiled function as plain data, and the decoder of its instructions."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from jsengine.tables.opcodes import OPCODES, OPERAND_TYPES, Opcode

STRUCT_CODES = {"uint16_t": "H", "int32_t": "i", "uint32_t": "I"}
FORMATS = [
    struct.Struct("=H" + "".join(STRUCT_CODES[OPERAND_TYPES[kind]] for _, kind in op.operands)) for op in OPCODES
]


@dataclass(frozen=True)
class Literal:
    """A constant that has no Python value of its own, as JavaScript spells it."""

    text: str


@dataclass(frozen=True)
class DecodedInstruction:
    offset: int
    opcode: Opcode
    operands: dict[str, int]


@dataclass(frozen=True)
class CompiledFunction:
    name: str
    line: int
    column: int
    code: bytes
    parameter_count: int
    register_count: int
    constants: dict[int, object]  # by word of the feedback
    handlers: list[tuple[int, int, int]]  # start, end and target
    lines: dict[int, tuple[int, str]]  # the number and text of the line, by the offset at which its code starts

    def instructions(self) -> Iterator[DecodedInstruction]:
        units = memoryview(self.code).cast("H")
        offset = 0
        while offset < len(units):
            opcode = OPCODES[units[offset]]
            _, *values = FORMATS[units[offset]].unpack_from(self.code, offset * units.itemsize)
            yield DecodedInstruction(offset, opcode, dict(zip(dict(opcode.operands), values, strict=True)))
            offset += opcode.units

    def with_inner_functions(self) -> Iterator["CompiledFunction"]:
        yield self
        for constant in self.constants.values():
            if isinstance(constant, CompiledFunction):
                yield from constant.with_inner_functions()
