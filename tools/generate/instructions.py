"""A function that emits each instruction, and the facts about opcodes that the bytecode passes look up."""

from collections.abc import Iterator
from dataclasses import replace

from jsengine.tables.opcodes import OPCODES, OPERAND_TYPES, PLAIN_OPCODES, TYPE_NAMES, Opcode
from tools.generate.opcodes import enum_name, snake_case

CIMPORTS = [
    "from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t",
    "from jsengine.bytecode.emitter cimport Emitter, Label",
]


def signature(op: Opcode) -> str:
    parameters = [
        f"Label* {name}" if kind == "target" else f"{OPERAND_TYPES[kind]} {name}"
        for name, kind in op.operands
        if name != "copy"
    ]
    return f"cdef int emit_{snake_case(op.name)}({', '.join(['Emitter* out', *parameters])}) except -1 nogil"


def keeps_mirror(op: Opcode) -> bool:
    """Whether a register that equals the accumulator before the instruction still does after it."""
    writes_register = any(kind.startswith(("write", "update")) for _, kind in op.operands)
    return op.reads_accumulator and not op.writes_accumulator and not writes_register


def emitter(op: Opcode) -> Iterator[str]:
    yield f"{signature(op)}:"
    yield "    if not out.reachable:\n        return 0"
    yield f"    cdef Instruction* instruction = begin_instruction(out, {enum_name(op.name)}, {op.units})"
    for name, kind in op.operands:
        value = "SINK_REGISTER" if name == "copy" else f"link_jump(out, {name})" if kind == "target" else name
        yield f"    instruction.{op.name}.{name} = {value}"
    if not keeps_mirror(op):
        yield "    out.mirror = SINK_REGISTER"
    if not op.falls_through:
        yield "    out.reachable = False"
    yield "    return 0"


def target_unit(op: Opcode) -> int:
    """Where in the instruction its jump target is, or zero."""
    kinds = [kind for _, kind in op.operands]
    return replace(op, operands=op.operands[: kinds.index("target")]).units if "target" in kinds else 0


def fusion() -> Iterator[str]:
    yield "cdef uint16_t fused_opcode(uint16_t first, uint16_t second) noexcept nogil:"
    for first in dict.fromkeys(op.fuses[0] for op in OPCODES if op.fuses):
        yield f"    if first == {enum_name(first)}:"
        pairs = [(op.fuses[1], op.name) for op in OPCODES if op.fuses and op.fuses[0] == first]
        for index, (second, fused) in enumerate(pairs):
            yield f"        {'elif' if index else 'if'} second == {enum_name(second)}: return {enum_name(fused)}"
    yield "    return first"


def generate() -> Iterator[tuple[str, str]]:
    emitted = [op for op in PLAIN_OPCODES if op.name != "Loop"]
    names = [op.name for op in OPCODES]
    tables = {
        "OPCODE_UNITS": [op.units for op in OPCODES],
        "OPCODE_UNFUSED": [names.index(op.fuses[0] if op.fuses else op.name) for op in OPCODES],
        "OPCODE_TARGET_UNIT": [target_unit(op) for op in OPCODES],
        "OPCODE_HAS_COPY": [int(("copy", "write") in op.operands) for op in OPCODES],
    }
    interface = [
        *CIMPORTS,
        *(f"cdef uint8_t[{len(OPCODES)}] {name}" for name in tables),
        "cdef const char** TESTED_TYPE_NAMES",
        "cdef uint16_t fused_opcode(uint16_t first, uint16_t second) noexcept nogil",
        *map(signature, emitted),
    ]
    body = [
        "from jsengine.bytecode.constants_gen cimport SINK_REGISTER",
        "from jsengine.bytecode.emitter cimport begin_instruction, link_jump",
        "from jsengine.bytecode.opcodes_gen cimport *",
        *(f"{name}[:] = {values}" for name, values in tables.items()),
        f"cdef const char** TESTED_TYPE_NAMES = {list(TYPE_NAMES)}",
        *fusion(),
        *(line for op in emitted for line in emitter(op)),
    ]
    yield "bytecode/instructions_gen.pxd", "\n".join(interface) + "\n"
    yield "bytecode/instructions_gen.pyx", "\n".join(body) + "\n"
