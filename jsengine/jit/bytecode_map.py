"""Decoded bytecode: its instructions, its loops, and the registers that are live before each instruction.

Sets of registers are integers with a bit for each. The accumulator takes the number of SINK_REGISTER, which nothing
reads.
"""

import struct
from functools import lru_cache
from typing import NamedTuple

from jsengine.backend.worker import give_way
from jsengine.jit.native import K
from jsengine.tables.opcodes import OPCODES, OPERAND_TYPES, Opcode

ACCUMULATOR = K.SINK_REGISTER
JUMP_UNITS = next(opcode.units for opcode in OPCODES if opcode.name == "Jump")
STRUCT_CODES = {"uint16_t": "H", "uint32_t": "I", "int32_t": "i"}
# Registers that instructions use without naming them.
IMPLIED_READS = {
    K.SCOPE_REGISTER: "PushScope PopScope CloneScope LoadSlot LoadFixedSlot StoreSlot CreateClosure".split(),
    K.THIS_REGISTER: ["CoerceThis"],
}
IMPLIED_WRITES = {K.SCOPE_REGISTER: ["PushScope", "PopScope", "CloneScope"], K.THIS_REGISTER: ["CoerceThis"]}
READ_WIDTHS = {"read": 1, "update": 1, "update_pair": 3}
WRITE_WIDTHS = {"write": 1, "update": 1, "write_pair": 3, "update_pair": 3}


class Form:
    """What all instructions with one opcode share. A fused opcode is taken for its first half."""

    def __init__(self, opcode: Opcode) -> None:
        self.name = opcode.fuses[0] if opcode.fuses else opcode.name
        self.units = opcode.units
        self.falls_through = opcode.falls_through
        self.has_copy = bool(opcode.operands) and opcode.operands[-1][0] == "copy"
        kinds = [kind for _, kind in opcode.operands]
        self.kinds = kinds[:-1] if self.has_copy else kinds
        self.unpack = struct.Struct("=2x" + "".join(STRUCT_CODES[OPERAND_TYPES[kind]] for kind in kinds)).unpack_from
        self.reads = opcode.reads_accumulator << ACCUMULATOR
        self.reads |= sum(1 << register for register, names in IMPLIED_READS.items() if self.name in names)
        self.writes = opcode.writes_accumulator << ACCUMULATOR
        self.writes |= sum(1 << register for register, names in IMPLIED_WRITES.items() if self.name in names)
        self.read_operands = [(index, READ_WIDTHS[kind]) for index, kind in enumerate(kinds) if kind in READ_WIDTHS]
        self.written_operands = [
            (index, WRITE_WIDTHS[kind]) for index, kind in enumerate(kinds) if kind in WRITE_WIDTHS
        ]
        self.list_operand = kinds.index("list") if "list" in kinds else None
        self.target_operand = kinds.index("target") if "target" in kinds else None


FORMS = [Form(opcode) for opcode in OPCODES]


class Handler(NamedTuple):
    start: int
    end: int
    target: int


class Instruction:
    __slots__ = ("end", "form", "handler", "offset", "operands", "reads", "targets", "writes")

    def __init__(self, form: Form, offset: int, operands: tuple[int, ...]) -> None:
        self.form, self.offset, self.end, self.operands = form, offset, offset + form.units, operands
        self.handler: int | None = None
        reads, writes = form.reads, form.writes
        for index, width in form.read_operands:
            reads |= width << operands[index]
        for index, width in form.written_operands:
            if operands[index] != ACCUMULATOR:
                writes |= width << operands[index]
        if form.list_operand is not None:
            reads |= (1 << operands[form.list_operand + 1]) - 1 << operands[form.list_operand]
        self.reads, self.writes = reads, writes
        self.targets: tuple[int, ...] = ()
        if form.target_operand is not None:
            self.targets = (offset + operands[form.target_operand],)
        elif form.name == "Switch":
            self.targets = tuple(self.end + case * JUMP_UNITS for case in range(operands[1] + 1))


class LoopRange(NamedTuple):
    last: Instruction  # the last Loop that goes to this header
    written: int


class BytecodeMap:
    def __init__(self, code: bytes, handlers: tuple[Handler, ...]) -> None:
        units = memoryview(code).cast("H")
        self.at: dict[int, Instruction] = {}
        offset = 0
        while offset < len(units):
            form = FORMS[units[offset]]
            self.at[offset] = Instruction(form, offset, form.unpack(code, offset * 2))
            offset += form.units
        for handler in reversed(handlers):
            for instruction in self.between(handler.start, handler.end):
                instruction.handler = handler.target
        closers = {each.targets[0]: each for each in self.at.values() if each.form.name == "Loop"}
        self.loops = {header: LoopRange(last, self._written(header, last.end)) for header, last in closers.items()}
        self.makes_closures = any(each.form.name == "CreateClosure" for each in self.at.values())
        self.live = dict.fromkeys([*self.at, len(units)], 0)
        while self._propagate_liveness() and (self.loops or handlers):
            give_way()

    def between(self, start: int, end: int) -> list[Instruction]:
        instructions = []
        while start < end:
            instructions.append(self.at[start])
            start = instructions[-1].end
        return instructions

    def _written(self, start: int, end: int) -> int:
        written = 0
        for instruction in self.between(start, end):
            written |= instruction.writes
        return written

    def live_in_handler(self, instruction: Instruction) -> int:
        return 0 if instruction.handler is None else self.live[instruction.handler] & ~(1 << ACCUMULATOR)

    def live_across(self, instruction: Instruction) -> int:
        """What is needed again when a call that the instruction makes has returned or thrown."""
        return self.live[instruction.end] & ~instruction.writes | self.live_in_handler(instruction)

    def _propagate_liveness(self) -> bool:
        live, changed = self.live, False
        for instruction in reversed(self.at.values()):
            needed = instruction.reads
            if instruction.form.falls_through:
                needed |= live[instruction.end] & ~instruction.writes
            for target in instruction.targets:
                needed |= live[target]
            if instruction.handler is not None:
                needed |= self.live_in_handler(instruction)
            if needed != live[instruction.offset]:
                live[instruction.offset], changed = needed, True
        return changed


map_bytecode = lru_cache(maxsize=128)(BytecodeMap)


def members(registers: int) -> list[int]:
    found = []
    while registers:
        lowest = registers & -registers
        found.append(lowest.bit_length() - 1)
        registers ^= lowest
    return found
