"""Opcode numbers and operand structs, and the interpreter's dispatch macros."""

import re
from collections.abc import Iterator

from jsengine.tables import opcodes
from jsengine.tables.opcodes import OPCODES, OPERAND_TYPES, PLAIN_OPCODES


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def enum_name(name: str) -> str:
    return f"OP_{snake_case(name).upper()}"


def frame_constants() -> Iterator[str]:
    yield "cdef enum:"
    for number, name in enumerate((*opcodes.FIXED_REGISTERS, "FIRST_PARAMETER_REGISTER")):
        yield f"    {name} = {number}"
    for site, words in opcodes.SITE_WORDS.items():
        yield f"    {site.upper()}_WORDS = {words}"
    for name, bit in (opcodes.HINTS | opcodes.RECEIVER_HINTS).items():
        yield f"    {name} = {bit}"
    for number, name in enumerate(opcodes.TYPE_NAMES):
        yield f"    TYPEOF_{name.upper()} = {number}"
    yield f"    MAX_LITERAL_KEYS = {opcodes.MAX_LITERAL_KEYS}"


def instructions() -> Iterator[str]:
    yield "from libc.stdint cimport int32_t, uint16_t, uint32_t"
    yield "cdef enum Opcode:"
    yield from (f'    {enum_name(op.name)} "{enum_name(op.name)}"' for op in OPCODES)
    yield "    OPCODE_COUNT"
    for op in PLAIN_OPCODES:
        yield f"cdef packed struct {op.name}Instruction:"
        yield "    uint16_t opcode"
        yield from (f"    {OPERAND_TYPES[kind]} {name}" for name, kind in op.operands)
    yield "cdef union Instruction:"
    yield "    uint16_t opcode"
    yield from (f"    {op.name}Instruction {op.name}" for op in PLAIN_OPCODES)


def dispatch_macros() -> Iterator[str]:
    labels = ", ".join(f"&&at_{enum_name(op.name)}" for op in OPCODES)
    tables = (
        f"static void *const handlers[] = {{ {labels} }}; "
        f"static void *const tracing_handlers[] = {{ [0 ... {len(OPCODES) - 1}] = &&shared_TRACE }}"
    )
    sizes = ", ".join(f"UNITS_{enum_name(op.name)} = {op.units}" for op in OPCODES)
    fused = " ".join(
        f"AT({enum_name(op.name)}); "
        f"if (!quick_{snake_case(op.fuses[0])}(ip, regs, feedback, &acc)) goto at_{enum_name(op.fuses[0])}; "
        f"ip = END(ip); goto at_{enum_name(op.fuses[1])};"
        for op in OPCODES
        if op.fuses
    )
    shortcuts = ", ".join(f"quick_{snake_case(name)}" for name in opcodes.FUSIONS)
    yield 'cdef extern from * nogil:\n    """'
    yield f"    enum {{ {sizes} }};"
    yield f"    #define DISPATCH_TABLE(choice) int units; void ***const table = (choice); {tables}"
    yield f"    #define FUSED_HANDLERS(ip, acc, regs, feedback, {shortcuts}) {fused}"
    yield '    """'
    yield "    void DISPATCH_TABLE(void*** choice) noexcept"
    yield "    void FUSED_HANDLERS(void* ip, ...) noexcept"


def generate() -> Iterator[tuple[str, str]]:
    yield "bytecode/constants_gen.pxd", "\n".join(frame_constants()) + "\n"
    yield "bytecode/opcodes_gen.pxd", "\n".join(instructions()) + "\n"
    yield "interpreter/dispatch_gen.pxd", "\n".join(dispatch_macros()) + "\n"
