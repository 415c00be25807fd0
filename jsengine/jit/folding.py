"""Local simplification: constants, what types alone decide, and conversions that have turned out to be needless.

Each rule gives the node that replaces the one it was shown, or None. It may also change that node in place.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from jsengine.jit import operations as ops
from jsengine.jit.graph import INT32_MAX, INT32_MIN, Graph, Node, wrap_int32
from jsengine.jit.native import UNIT_CODES, K
from jsengine.jit.operations import BOOL, CONSTANT, FLOAT, INT, TAGGED, WORD, Operation
from jsengine.jit.ranges import exact_range, fits_int32, range_of
from jsengine.tables.abi import value_types as types

EXACT_BITS = 53
DEEPEST_SUM = 12
LARGEST_SMALL_FACTOR = 64
UINT32 = 0xFFFFFFFF


class Emitter:
    """Whatever adds nodes to a graph: the builder, or a pass."""

    graph: Graph

    def add(self, node: Node) -> Node:
        raise NotImplementedError

    def emit(self, op: Operation, *inputs: Node, data: Any = None) -> Node:
        return self.add(Node(op, [*inputs], data))


Rule = Callable[[Emitter, Node], "Node | None"]


def folds(*operations: Operation) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        for op in operations:
            op.fold = rule
        return rule

    return register


def is_constant(node: Node, data: object) -> bool:
    return node.op is CONSTANT and node.data == data


@folds(ops.GUARD)
def _guard(emitter: Emitter, node: Node) -> Node | None:
    return emitter.graph.undefined if is_constant(node.inputs[0], True) else None


@folds(ops.BRANCH_ON_TRUTH)
def _branch_on_truth(emitter: Emitter, node: Node) -> None:
    if truth := known_truth(emitter, node.inputs[0]):
        node.op, node.inputs = ops.BRANCH, [truth]


def known_truth(emitter: Emitter, value: Node) -> Node | None:
    """ToBoolean, if that needs no look at what type the value has."""
    graph = emitter.graph
    if value.rep == BOOL:
        return value
    if value.rep == INT:
        return emitter.emit(ops.COMPARE_INT32, value, graph.int32(0), data="ne")
    if value.rep == FLOAT:
        return emitter.emit(ops.COMPARE_FLOAT, value, graph.float64(0.0), data="one")
    if not value.type & ~(types.NULLISH | types.BOOLEAN):
        return emitter.emit(ops.COMPARE_WORD, value, graph.boolean(True), data="eq")
    if not value.type & ~(types.OBJECT | types.NULLISH):
        return emitter.emit(ops.IS_CELL, value)
    return None


@folds(ops.TO_INT32, ops.UNBOX_INT32, ops.FLOAT_TO_INT32)
def _to_int32(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    if value.rep == INT:
        return value
    if value.op is ops.UNSIGNED_TO_FLOAT and node.op.exits:
        node.op, node.inputs = ops.UNSIGNED_TO_INT32, value.inputs[:]
    elif value.rep == FLOAT and node.op is ops.TO_INT32:
        node.op = ops.FLOAT_TO_INT32
    return None


@folds(ops.TO_FLOAT)
def _to_float(emitter: Emitter, node: Node) -> Node | None:
    return node.inputs[0] if node.inputs[0].rep in (INT, FLOAT) else None


@folds(ops.ODDBALL_TO_NUMBER)
def _oddball_to_number(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    if value.rep == BOOL:
        return emitter.emit(ops.BOOL_TO_INT32, value)
    return value if value.type == types.NUMBER else None


def integer_bits(node: Node, depth: int = DEEPEST_SUM) -> int:
    """A bound on the bits in the magnitude of a number that is certainly whole; otherwise more than EXACT_BITS."""
    op, inputs = node.op, node.inputs
    if op is CONSTANT and node.rep in (INT, FLOAT) and math.isfinite(node.data) and node.data % 1 == 0:
        return int(node.data).bit_length()
    if op is ops.UNSIGNED_TO_FLOAT:
        return 32
    if op is ops.CHECKED_SMALL_SCALE:
        return 31 + LARGEST_SMALL_FACTOR.bit_length()
    if node.rep == INT and fits_int32(bounds := range_of(node)):
        return max(-bounds[0], bounds[1]).bit_length()
    if depth and (op is ops.CHECKED_ADD or op is ops.CHECKED_SUBTRACT or op in MODULAR):
        left = integer_bits(inputs[0], depth - 1)
        right = integer_bits(inputs[1], depth // 2) if left <= EXACT_BITS else left
        return left + right if op is ops.FLOAT_MULTIPLY else max(left, right) + 1
    return EXACT_BITS + 1


def _fits_32_bits(number: Node) -> bool:
    return number.rep == INT or integer_bits(number, 0) <= 32


def _widened(emitter: Emitter, number: Node) -> Node:
    if number.op is CONSTANT:
        return emitter.graph.word(int(number.data) % (1 << 64))
    if number.rep == INT:
        return emitter.emit(ops.SIGN_EXTEND, number)
    return emitter.emit(ops.ZERO_EXTEND, number.inputs[0])


MODULAR = {ops.FLOAT_ADD: ops.ADD, ops.FLOAT_SUBTRACT: ops.SUBTRACT, ops.FLOAT_MULTIPLY: ops.MULTIPLY}
DIVISIONS = {ops.FLOAT_DIVIDE: "sdiv", ops.FLOAT_REMAINDER: "srem", ops.POWER_REMAINDER: "srem"}


@folds(ops.TRUNCATE, ops.TRUNCATE_FLOAT)
def _truncate(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    if value.rep == INT:
        return value
    if value.rep != FLOAT:
        return None
    if value.op is CONSTANT:
        return emitter.graph.int32(wrap_int32(int(value.data)) if math.isfinite(value.data) else 0)
    if value.op is ops.UNSIGNED_TO_FLOAT:
        return value.inputs[0]
    if value.op in MODULAR and integer_bits(value) <= EXACT_BITS:
        return emitter.emit(MODULAR[value.op], *[emitter.emit(ops.TRUNCATE_FLOAT, part) for part in value.inputs])
    if value.op in DIVISIONS and all(map(_fits_32_bits, value.inputs)):
        parts = [_widened(emitter, part) for part in value.inputs]
        return emitter.emit(ops.TRUNCATED_DIVISION, *parts, data=DIVISIONS[value.op])
    node.op = ops.TRUNCATE_FLOAT
    return None


@folds(ops.UNSIGNED_TO_FLOAT, ops.UNSIGNED_TO_INT32)
def _unsigned(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    if value.op is CONSTANT:
        if value.data >= 0:
            return value
        return emitter.graph.float64(float(value.data & UINT32)) if node.rep == FLOAT else None
    return value if range_of(value)[0] >= 0 else None


@folds(ops.SIGN_EXTEND)
def _sign_extend(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    return emitter.graph.word(value.data) if value.op is CONSTANT and value.data >= 0 else None


@folds(ops.WORD_TO_INT32)
def _word_to_int32(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    return emitter.graph.int32(value.data) if value.op is CONSTANT and value.data <= INT32_MAX else None


@folds(*ops.TYPE_TESTS)
def _type_test(emitter: Emitter, node: Node) -> Node | None:
    possible, tested = node.inputs[0].type, ops.TYPE_TESTS[node.op]
    if possible & tested and possible & ~tested:
        return None
    return emitter.graph.boolean(possible & tested)


@folds(ops.IS_INT32)
def _is_int32(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    return emitter.graph.boolean(value.rep == INT) if value.rep == INT or not value.type & types.NUMBER else None


def unit_of(graph: Graph, string: Node) -> Node | None:
    """The code unit of what is known to be a string of length one."""
    if string.op is ops.UNIT_STRING:
        return string.inputs[0]
    return graph.int32(UNIT_CODES[string.data]) if string.is_cell_constant() and string.data in UNIT_CODES else None


@folds(ops.EQUALS_STRING)
def _equals_string(emitter: Emitter, node: Node) -> Node | None:
    value, string = node.inputs
    if value is string or not value.type & types.STRING:
        return emitter.graph.boolean(value is string)
    left, right = unit_of(emitter.graph, value), unit_of(emitter.graph, string)
    return emitter.emit(ops.COMPARE_INT32, left, right, data="eq") if left and right else None


@folds(ops.WIDEN_ELEMENTS)
def _widen_elements(emitter: Emitter, node: Node) -> Node | None:
    return emitter.graph.undefined if is_constant(node.inputs[1], 0) else None


@folds(ops.FLOAT_FUNCTION, ops.ROUND)
def _float_function(emitter: Emitter, node: Node) -> Node | None:
    rounds = node.op is ops.ROUND or node.data in ops.ROUNDINGS
    return node.inputs[0] if rounds and node.inputs[0].rep == INT else None


@folds(ops.FLOAT_REMAINDER)
def _float_remainder(emitter: Emitter, node: Node) -> Node | None:
    dividend, divisor = node.inputs
    if divisor.op is not CONSTANT or not divisor.data >= 1:
        return None
    if dividend.op is ops.UNSIGNED_TO_FLOAT and divisor.rep == INT:
        return emitter.emit(ops.UNSIGNED_REMAINDER, dividend.inputs[0], divisor)
    if math.frexp(divisor.data)[0] == 0.5:
        node.op = ops.POWER_REMAINDER
    return None


def _extreme(emitter: Emitter, left: Node, right: Node, predicate: str) -> Node:
    return emitter.emit(ops.SELECT_INT32, emitter.emit(ops.COMPARE_INT32, left, right, data=predicate), left, right)


@folds(ops.FLOAT_FUNCTION2)
def _float_function2(emitter: Emitter, node: Node) -> Node | None:
    left, right = node.inputs
    if left.rep == right.rep == INT and node.data in (ops.MAXIMUM, ops.MINIMUM):
        return _extreme(emitter, left, right, "sgt" if node.data == ops.MAXIMUM else "slt")
    return None


@folds(ops.CLAMP_TO_BYTE)
def _clamp_to_byte(emitter: Emitter, node: Node) -> Node | None:
    value, graph = node.inputs[0], emitter.graph
    if value.rep != INT:
        return None
    return _extreme(emitter, _extreme(emitter, value, graph.int32(0), "sgt"), graph.int32(0xFF), "slt")


@folds(ops.ELEMENTS_KIND)
def _elements_kind(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[0]
    if value.rep == TAGGED and value.type & types.NUMBER:
        return None
    return emitter.graph.int32({INT: 0, FLOAT: K.ELEMENTS_DOUBLES}.get(value.rep, K.ELEMENTS_OTHERS))


@folds(ops.BARRIER)
def _barrier(emitter: Emitter, node: Node) -> Node | None:
    value = node.inputs[1]
    if not value.type & types.CELL:
        return emitter.graph.undefined
    if value.op is CONSTANT and not emitter.graph.image.may_move(value.data):
        node.op = ops.BARRIER_FOR_OLD
    return None


RELATIONS = {
    **{"eq": operator.eq, "ne": operator.ne},
    **{"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge},
}
INTEGER_PREDICATES = {"oeq": "eq", "one": "ne", "olt": "slt", "ole": "sle", "ogt": "sgt", "oge": "sge"}
OPPOSITES = {"eq": "ne", "slt": "sge", "sgt": "sle", "ult": "uge", "ugt": "ule"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


@folds(ops.COMPARE_INT32)
def _compare_int32(emitter: Emitter, node: Node) -> Node | None:
    left, right = node.inputs
    if left.op is CONSTANT and right.op is CONSTANT:
        mask = UINT32 if node.data[0] == "u" else -1
        return emitter.graph.boolean(RELATIONS[node.data[-2:]](left.data & mask, right.data & mask))
    if left.op is ops.BOOL_TO_INT32 and node.data == "ne" and is_constant(right, 0):
        return left.inputs[0]
    return None


@folds(ops.COMPARE_FLOAT)
def _compare_float(emitter: Emitter, node: Node) -> Node | None:
    left, right = node.inputs
    predicate = INTEGER_PREDICATES[node.data]
    if left.rep == INT and right.rep == INT:
        return emitter.emit(ops.COMPARE_INT32, left, right, data=predicate)
    if ops.UNSIGNED_TO_FLOAT in (left.op, right.op) and _fits_32_bits(left) and _fits_32_bits(right):
        return emitter.emit(ops.COMPARE_WORD, _widened(emitter, left), _widened(emitter, right), data=predicate)
    return None


@folds(ops.COMPARE_WORD)
def _compare_word(emitter: Emitter, node: Node) -> Node | None:
    left, right = node.inputs
    graph = emitter.graph
    if left.op is CONSTANT and right.op is CONSTANT and left.rep == right.rep == WORD and node.data[0] != "s":
        return graph.boolean(RELATIONS[node.data[-2:]](left.data, right.data))
    if node.data not in ("eq", "ne") or WORD in (left.rep, right.rep):
        return None
    if left is right:
        return graph.boolean(node.data == "eq")
    if not left.type & right.type or (left.op is CONSTANT and right.op is CONSTANT):
        return graph.boolean(node.data == "ne")
    if left.rep == BOOL and right.op is CONSTANT:
        return left if right.data == (node.data == "eq") else emitter.emit(ops.NOT, left)
    return None


@folds(ops.NOT)
def _not(emitter: Emitter, node: Node) -> Node | None:
    truth = node.inputs[0]
    if truth.op is CONSTANT:
        return emitter.graph.boolean(not truth.data)
    if truth.op is ops.COMPARE_INT32 or truth.op is ops.COMPARE_WORD:
        return emitter.emit(truth.op, *truth.inputs, data=OPPOSITES[truth.data])
    return truth.inputs[0] if truth.op is ops.NOT else None


@folds(ops.BOTH, ops.EITHER)
def _connective(emitter: Emitter, node: Node) -> Node | None:
    for one, other in (node.inputs, node.inputs[::-1]):
        if one.op is CONSTANT:
            return one if one.data == (node.op is ops.EITHER) else other
    return None


@folds(ops.SELECT_INT32, ops.SELECT_VALUE)
def _select(emitter: Emitter, node: Node) -> Node | None:
    truth, yes, no = node.inputs
    if node.rep == TAGGED:
        node.type = yes.type | no.type
    return (yes if truth.data else no) if truth.op is CONSTANT else None


# What each computes, and the right operand that leaves the left one as it is.
INTEGER_OPERATIONS: dict[Operation, tuple[Callable[[int, int], int], int | None]] = {
    **{ops.ADD: (operator.add, 0), ops.SUBTRACT: (operator.sub, 0), ops.MULTIPLY: (operator.mul, None)},
    **{ops.BIT_AND: (operator.and_, None), ops.BIT_OR: (operator.or_, 0), ops.BIT_XOR: (operator.xor, 0)},
    **{ops.SHIFT_LEFT: (operator.lshift, 0), ops.SHIFT_RIGHT: (operator.rshift, 0)},
    **{ops.SHIFT_RIGHT_UNSIGNED: (lambda left, right: (left & UINT32) >> right, 0)},
    **{ops.CHECKED_ADD: (operator.add, 0), ops.CHECKED_SUBTRACT: (operator.sub, 0)},
    **{ops.CHECKED_SCALE: (operator.mul, 1), ops.CHECKED_SMALL_SCALE: (operator.mul, 1)},
}

WITHOUT_OVERFLOW = {
    ops.CHECKED_ADD: ops.EXACT_ADD,
    ops.CHECKED_SUBTRACT: ops.EXACT_SUBTRACT,
    ops.CHECKED_SCALE: ops.EXACT_MULTIPLY,
    ops.CHECKED_SMALL_SCALE: ops.EXACT_MULTIPLY,
}


@folds(*INTEGER_OPERATIONS)
def _integer_operation(emitter: Emitter, node: Node) -> Node | None:
    left, right = node.inputs
    function, neutral = INTEGER_OPERATIONS[node.op]
    if node.op in WITHOUT_OVERFLOW and fits_int32(exact_range(node)):
        node.op, node.state = WITHOUT_OVERFLOW[node.op], None
    if right.op is not CONSTANT:
        return None
    if left.op is CONSTANT:
        result = function(left.data, right.data)
        if node.op.modular or INT32_MIN <= result <= INT32_MAX:
            return emitter.graph.int32(wrap_int32(result))
    elif right.data == neutral:
        # `x | 0` must stay in sight of a checked x, as it is what says that an overflow does not matter.
        if not (node.op.modular and (left.op in ops.UNCHECKED or left.op in ops.SIGNLESS)):
            return left
        node.op, node.inputs = ops.SAME_INT32, [left]
    return None


@folds(ops.CHECKED_MULTIPLY)
def _checked_multiply(emitter: Emitter, node: Node) -> Node | None:
    for one, other in (node.inputs, node.inputs[::-1]):
        if other.op is CONSTANT and other.data > 0:
            node.op = ops.CHECKED_SMALL_SCALE if other.data <= LARGEST_SMALL_FACTOR else ops.CHECKED_SCALE
            node.inputs = [one, other]
            return _integer_operation(emitter, node)
    if all(range_of(factor)[0] >= 0 for factor in node.inputs):
        node.op = ops.CHECKED_SCALE
        return _integer_operation(emitter, node)
    if fits_int32(exact_range(node)):
        node.op = ops.SMALL_MULTIPLY
    return None


def value_of_field(graph: Graph, word: Node, field: ops.Field) -> Node | None:
    """The part of a cell's word that a field covers."""
    if field.storage == "i64":
        return word
    if word.op is not CONSTANT or word.rep != WORD:
        return None
    return graph.int32(wrap_int32(word.data >> field.offset % 8 * 8 & (1 << int(field.storage[1:])) - 1))


@folds(ops.LOAD)
def _load(emitter: Emitter, node: Node) -> Node | None:
    """What never changes in a cell is known if the cell is a constant or new."""
    field, base, graph = node.data, node.inputs[0], emitter.graph
    if base.op is ops.OFFSET and len(node.inputs) > 1 and node.inputs[1].op is CONSTANT and node.inputs[1].data >= 0:
        # An item of a new array is a word of its vector.
        node.data = field._replace(offset=base.data + node.inputs[1].data * K.WORD_BYTES)
        node.inputs = [base.inputs[0].resolved()]
    if field.region is not None or len(node.inputs) > 1:
        return None
    if base.op is ops.ALLOCATE and field.offset // 8 < len(base.inputs):
        return value_of_field(graph, base.inputs[field.offset // 8].resolved(), field)
    if base.is_cell_constant():
        bits = graph.image.peek(base.data, field.offset // 8 * 8)
        if bits is not None and (field.rep != TAGGED or graph.image.has(bits)):
            return value_of_field(graph, graph.value(bits) if field.rep == TAGGED else graph.word(bits), field)
    return None
