"""Bytecode as text. All it knows about instructions comes from the opcode table."""

import json
from collections.abc import Iterator

from jsengine.inspector.compiled import CompiledFunction, DecodedInstruction, Literal
from jsengine.inspector.templates import SPECIAL_NAMES, compile_text, read_template
from jsengine.tables.helpers import HELPERS
from jsengine.tables.opcodes import FIXED_REGISTERS, TYPE_NAMES

SINK = FIXED_REGISTERS.index("SINK_REGISTER")
REGISTER_KINDS = ("read", "write", "update", "write_pair", "update_pair")
LONGEST_CONSTANT = 60


def show_constant(constant: object) -> str:
    if isinstance(constant, CompiledFunction):
        return f"<function {constant.name or '(anonymous)'}>"
    if isinstance(constant, Literal):
        return constant.text
    if isinstance(constant, list):
        text = f"[{', '.join(map(show_constant, constant[:LONGEST_CONSTANT]))}]"
    else:
        text = json.dumps(constant).removesuffix(".0")
    return text if len(text) <= LONGEST_CONSTANT else text[:LONGEST_CONSTANT] + "..."


def show_register(function: CompiledFunction, register: int) -> str:
    """Parameters are a0, a1 and so on; the registers after them are r0, r1 and so on."""
    if register < len(FIXED_REGISTERS):
        return FIXED_REGISTERS[register].removesuffix("_REGISTER").lower()
    index = register - len(FIXED_REGISTERS)
    return f"a{index}" if index < function.parameter_count else f"r{index - function.parameter_count}"


def show_operands(function: CompiledFunction, instruction: DecodedInstruction) -> Iterator[str]:
    for name, kind in instruction.opcode.operands:
        value = instruction.operands[name]
        if name == "copy" or kind == "call_site" or (name == "count" and "first" in instruction.operands):
            continue
        if kind in REGISTER_KINDS:
            yield show_register(function, value)
        elif kind == "list":
            registers = range(value, value + instruction.operands["count"])
            yield f"({', '.join(show_register(function, register) for register in registers)})"
        elif kind == "target":
            yield f"@{instruction.offset + value}"
        elif kind == "helper":
            yield HELPERS[value].name
        elif kind == "constant" or kind.endswith("_site"):
            yield show_constant(function.constants[value]) if value in function.constants else f"#{value}"
        elif name == "bits":
            yield SPECIAL_NAMES[value]
        elif name == "sense":
            yield "is true" if value else "is false"
        else:
            yield TYPE_NAMES[value] if name == "type" else str(value)


def show_instruction(function: CompiledFunction, instruction: DecodedInstruction) -> str:
    text = f"{instruction.opcode.name} {', '.join(show_operands(function, instruction))}".rstrip()
    copy = instruction.operands.get("copy", SINK)
    return text if copy == SINK else f"{text} -> {show_register(function, copy)}"


def show_function(function: CompiledFunction) -> Iterator[str]:
    temporaries = function.register_count - len(FIXED_REGISTERS) - function.parameter_count
    yield (
        f"function {function.name or '(anonymous)'} at {function.line}:{function.column} "
        f"(parameters: {function.parameter_count}, registers: {temporaries})"
    )
    for instruction in function.instructions():
        if instruction.offset in function.lines:
            yield "  // {}: {}".format(*function.lines[instruction.offset])
        yield f"{instruction.offset:6}  {show_instruction(function, instruction)}"
    for start, end, target in function.handlers:
        yield f"  handler @{target} for {start}..{end}"


def disassemble(function: CompiledFunction) -> str:
    """The listing of a function and of all the functions inside it."""
    return "\n".join("\n".join(show_function(each)) + "\n" for each in function.with_inner_functions())


def disassemble_source(text: str, module: bool = False) -> str:
    return disassemble(compile_text(text, module))


def disassemble_template(address: int) -> str:
    return disassemble(read_template(address))
