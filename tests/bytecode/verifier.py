"""The promises that bytecode makes to the interpreter and the optimizer, checked on a compiled function."""

from jsengine.inspector.compiled import CompiledFunction, DecodedInstruction
from jsengine.tables.helpers import HELPERS
from jsengine.tables.opcodes import FIXED_REGISTERS

SINK = FIXED_REGISTERS.index("SINK_REGISTER")
UNDEFINED = FIXED_REGISTERS.index("UNDEFINED_REGISTER")
REGISTERS_NAMED = {"read": 1, "write": 1, "update": 1, "write_pair": 2, "update_pair": 2}


def check_operands(function: CompiledFunction, instruction: DecodedInstruction) -> None:
    operands = instruction.operands
    for name, kind in instruction.opcode.operands:
        count = operands["count"] if kind == "list" else REGISTERS_NAMED.get(kind, 0)
        for register in range(operands[name], operands[name] + count):
            assert register < function.register_count
            assert register != (UNDEFINED if kind.startswith("write") else SINK)
        if kind == "constant":
            assert operands[name] in function.constants
        if kind == "helper":
            assert len(HELPERS[operands[name]].parameters) == operands["count"]
        if kind == "target":
            assert (operands[name] <= 0) == (instruction.opcode.name == "Loop")


def successors(instruction: DecodedInstruction, instructions: dict[int, DecodedInstruction]) -> list[int]:
    following = instruction.offset + instruction.opcode.units
    found = [following] if instruction.opcode.falls_through else []
    if "target" in instruction.operands:
        found.append(instruction.offset + instruction.operands["target"])
    if instruction.opcode.name == "Switch":
        for _ in range(instruction.operands["count"]):
            assert instructions[following].opcode.name == "Jump"
            following += instructions[following].opcode.units
            found.append(following)
    return found


def check_accumulator(instructions: dict[int, DecodedInstruction]) -> None:
    """Nothing reads the accumulator as it is on entry, after a Loop, or after an iteration has ended."""
    pending = [0] + [
        each.offset + each.operands["target"]
        for each in instructions.values()
        if each.opcode.name in ("Loop", "IteratorStep", "ForInNext")
    ]
    seen = set()
    while pending:
        instruction = instructions[pending.pop()]
        assert not instruction.opcode.reads_accumulator, instruction
        if instruction.offset not in seen and not instruction.opcode.writes_accumulator:
            seen.add(instruction.offset)
            pending += successors(instruction, instructions)


def verify(function: CompiledFunction) -> None:
    instructions = {instruction.offset: instruction for instruction in function.instructions()}
    for instruction in instructions.values():
        check_operands(function, instruction)
        following = successors(instruction, instructions)
        assert all(offset in instructions for offset in following), instruction
        if instruction.opcode.fuses:
            assert f"{instructions[following[0]].opcode.name}Then".startswith(f"{instruction.opcode.fuses[1]}Then")
    for start, end, target in function.handlers:
        assert start < end <= target and start in instructions and target in instructions
    check_accumulator(instructions)
