"""Operators that compute: on int32s while only those have been seen, then on floats, and at last in the runtime."""

from jsengine.backend.ir_text import pointer
from jsengine.jit import operations as ops
from jsengine.jit.building.assembler import Way
from jsengine.jit.building.walker import Builder, translates
from jsengine.jit.folding import is_constant
from jsengine.jit.graph import Node
from jsengine.jit.native import FUNCTIONS, K
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types
from jsengine.tables.opcodes import BINARY_OPERATORS

NOT_NUMERIC = K.HINT_STRING | K.HINT_OTHER
SEEN = K.HINT_DOUBLE | K.HINT_ODDBALL | NOT_NUMERIC
OPERATOR_NUMBERS = {name: number for number, name in enumerate(BINARY_OPERATORS)}
# On int32s, and on floats.
ARITHMETIC = {
    "Add": (ops.CHECKED_ADD, ops.FLOAT_ADD),
    "Subtract": (ops.CHECKED_SUBTRACT, ops.FLOAT_SUBTRACT),
    "Multiply": (ops.CHECKED_MULTIPLY, ops.FLOAT_MULTIPLY),
    "Divide": (ops.CHECKED_DIVIDE, ops.FLOAT_DIVIDE),
    "Remainder": (ops.CHECKED_REMAINDER, ops.FLOAT_REMAINDER),
}
BITWISE = {"BitAnd": ops.BIT_AND, "BitOr": ops.BIT_OR, "BitXor": ops.BIT_XOR}
SHIFTS = {"ShiftLeft": ops.SHIFT_LEFT, "ShiftRight": ops.SHIFT_RIGHT, "ShiftRightUnsigned": ops.SHIFT_RIGHT_UNSIGNED}
SHIFT_MASK = 31
POWER = pointer(FUNCTIONS["exponentiate"])


def seen(b: Builder) -> int:
    """Whatever makes arithmetic on floats leave, the interpreter notes; so caution need go no further than floats."""
    return int(b.hints() & SEEN | (K.HINT_DOUBLE if b.cautious else 0))


def as_float(b: Builder, value: Node, hints: int) -> Node:
    return b.emit(ops.TO_FLOAT, b.emit(ops.ODDBALL_TO_NUMBER, value) if hints & K.HINT_ODDBALL else value)


def as_bits(b: Builder, value: Node, hints: int) -> Node:
    if hints & K.HINT_ODDBALL:
        value = b.emit(ops.ODDBALL_TO_NUMBER, value)
    return b.emit(ops.TRUNCATE if hints or value.rep == ops.FLOAT else ops.TO_INT32, value)


def _in_runtime(b: Builder, left: Node) -> Node:
    right = b.accumulator
    if b.name != "Add":
        return b.runtime(runtimes.APPLY_OPERATOR, b.graph.word(OPERATOR_NUMBERS[b.name]), left, right)
    if types.STRING not in (left.type, right.type):
        return b.runtime(runtimes.ADD, left, right)
    may_run_script = (left.type | right.type) & types.OBJECT
    return b.runtime(runtimes.ADD_TO_STRING if may_run_script else runtimes.ADD_PRIMITIVES, left, right)


def numbers_first(b: Builder, left: Node, of_numbers: Way, of_any: Way) -> Node:
    """Feedback does not tell an operator that once met a string from one that always does, so thorough code asks."""
    may_be_numbers = b.image.request.thorough and left.type & b.accumulator.type & types.NUMBER
    return b.first_of(of_numbers, of_any) if may_be_numbers else of_any()


def _is_numeric(hints: int, *operands: Node) -> bool:
    return not hints & NOT_NUMERIC and all(operand.type & ~types.CELL for operand in operands)


@translates(*ARITHMETIC)
def arithmetic(b: Builder, left: Node) -> Node:
    right, hints = b.accumulator, seen(b)
    on_integers, on_floats = ARITHMETIC[b.name]

    def of_numbers() -> Node:
        if hints & (K.HINT_DOUBLE | K.HINT_ODDBALL):
            return b.emit(on_floats, b.as_number(left), b.as_number(right))
        return b.emit(on_integers, b.as_int32(left), b.as_int32(right))

    if not _is_numeric(hints, left, right):
        return numbers_first(b, left, of_numbers, lambda: _in_runtime(b, left))
    return b.emit(on_floats, as_float(b, left, hints), as_float(b, right, hints)) if hints else of_numbers()


@translates("Exponentiate")
def exponentiate(b: Builder, left: Node) -> Node:
    right, hints = b.accumulator, seen(b)
    if not _is_numeric(hints, left, right):
        return _in_runtime(b, left)
    return power(b, as_float(b, left, hints), as_float(b, right, hints))


def power(b: Builder, base: Node, exponent: Node) -> Node:
    if is_constant(exponent, 2):
        return b.emit(ops.FLOAT_MULTIPLY, base, base)
    return b.emit(ops.FLOAT_FUNCTION2, base, exponent, data=POWER)


@translates(*BITWISE, *SHIFTS)
def bitwise(b: Builder, left: Node) -> Node:
    hints = seen(b)
    if not _is_numeric(hints, left, b.accumulator):
        return _in_runtime(b, left)
    first, second = as_bits(b, left, hints), as_bits(b, b.accumulator, hints)
    if b.name in BITWISE:
        return b.emit(BITWISE[b.name], *((second, first) if first.op is ops.CONSTANT else (first, second)))
    result = b.emit(SHIFTS[b.name], first, b.emit(ops.BIT_AND, second, b.graph.int32(SHIFT_MASK)))
    if b.name == "ShiftRightUnsigned":
        return b.emit(ops.UNSIGNED_TO_FLOAT if hints else ops.UNSIGNED_TO_INT32, result)
    return result


@translates("Increment", "Decrement")
def step(b: Builder, value: Node) -> Node:
    hints, amount = seen(b), 1 if b.name == "Increment" else -1
    if hints & NOT_NUMERIC:
        return b.runtime(runtimes.STEP, value, b.graph.word(amount & 0xFFFFFFFF))
    if hints:
        return b.emit(ops.FLOAT_ADD, as_float(b, value, hints), b.graph.int32(amount))
    return b.emit(ops.CHECKED_ADD, b.as_int32(value), b.graph.int32(amount))


@translates("Negate")
def negate(b: Builder) -> Node:
    hints = seen(b)
    if hints & NOT_NUMERIC:
        return b.runtime(runtimes.NEGATE, b.accumulator)
    if hints:
        return b.emit(ops.FLOAT_NEGATE, as_float(b, b.accumulator, hints))
    return b.emit(ops.CHECKED_MULTIPLY, b.as_int32(b.accumulator), b.graph.int32(-1))


@translates("BitNot")
def bit_not(b: Builder) -> Node:
    hints = seen(b)
    if hints & NOT_NUMERIC:
        return b.runtime(runtimes.BIT_NOT, b.accumulator)
    return b.emit(ops.BIT_XOR, as_bits(b, b.accumulator, hints), b.graph.int32(-1))


@translates("ToNumber", "ToNumeric")
def to_number(b: Builder) -> Node:
    value, hints = b.accumulator, seen(b)
    if value.type == types.NUMBER:
        return value
    if hints & NOT_NUMERIC:
        return b.runtime(runtimes.TO_NUMBER if b.name == "ToNumber" else runtimes.TO_NUMERIC, value)
    return as_float(b, value, hints) if hints else b.as_int32(value)


@translates("ToString")
def to_string(b: Builder) -> Node:
    value = b.accumulator
    return value if value.type == types.STRING else b.runtime(runtimes.TO_STRING, value)


@translates("ToPropertyKey")
def to_property_key(b: Builder, owner: Node) -> Node:
    if b.cautious:
        return b.runtime(runtimes.TO_KEY, owner, b.accumulator)
    b.insist(b.emit(ops.NOT, b.emit(ops.IS_OBJECT, b.accumulator)))
    return b.accumulator
