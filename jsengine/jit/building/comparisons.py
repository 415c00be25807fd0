"""Equality, order and tests of type."""

from functools import partial

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.arithmetic import NOT_NUMERIC, SEEN, as_float, numbers_first, seen
from jsengine.jit.building.assembler import Way
from jsengine.jit.building.properties import constructor_prototype, require_shapes
from jsengine.jit.building.walker import Builder, translates
from jsengine.jit.folding import unit_of
from jsengine.jit.graph import Node
from jsengine.jit.native import K
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types
from jsengine.tables.opcodes import COMPARISONS, JUMP_COMPARISONS, TYPE_NAMES

# LLVM's predicate without its first letter, and the Orderings in which it holds.
ORDERS = {
    "Less": ("lt", K.ORDER_LESS),
    "Greater": ("gt", K.ORDER_GREATER),
    "LessEqual": ("le", K.ORDER_LESS | K.ORDER_EQUAL),
    "GreaterEqual": ("ge", K.ORDER_GREATER | K.ORDER_EQUAL),
}
TYPE_TESTS = {"boolean": ops.IS_BOOLEAN, "number": ops.IS_NUMBER, "string": ops.IS_STRING}


@translates(*COMPARISONS)
def compare(b: Builder, left: Node) -> Node:
    name, right = b.name.removeprefix("JumpIf"), b.accumulator
    if name in ORDERS:
        return _order(b, left, right, *ORDERS[name])
    return _strictly_equal(b, left, right) if name == "StrictEqual" else _loosely_equal(b, left, right)


@translates(*JUMP_COMPARISONS)
def jump_on_comparison(b: Builder, left: Node, sense: int, target: int) -> None:
    raise b.branch(*b.fork(compare(b, left), b.walk.registers), target, sense)


def _order(b: Builder, left: Node, right: Node, relation: str, orderings: int) -> Node:
    hints = seen(b)
    if (first := unit_of(b.graph, left)) and (second := unit_of(b.graph, right)):
        return b.compare(first, f"s{relation}", second)

    def of_int32s() -> Node:
        return b.compare(b.as_int32(left), f"s{relation}", b.as_int32(right))

    if hints & NOT_NUMERIC:
        in_runtime = partial(b.runtime, runtimes.IS_ORDERED, left, right, b.graph.word(orderings))
        return numbers_first(b, left, of_int32s, in_runtime)
    if hints or ops.FLOAT in (left.rep, right.rep):
        return b.emit(ops.COMPARE_FLOAT, as_float(b, left, hints), as_float(b, right, hints), data=f"o{relation}")
    return of_int32s()


def _equal_as_numbers(b: Builder, left: Node, right: Node) -> Node | None:
    """If only numbers have been compared."""
    hints = seen(b)
    if hints & ~K.HINT_DOUBLE and not left.type == right.type == types.NUMBER:
        return None
    if hints or ops.FLOAT in (left.rep, right.rep):
        return b.emit(ops.COMPARE_FLOAT, b.as_number(left), b.as_number(right), data="oeq")
    return _equal_as_int32s(b, left, right)


def _equal_as_int32s(b: Builder, left: Node, right: Node) -> Node:
    return b.compare(b.as_int32(left), "eq", b.as_int32(right))


def _identical_if(b: Builder, test: ops.Operation, left: Node, right: Node, *tested: Node) -> Node:
    for value in tested:
        b.require(b.emit(test, value))
    return b.same(left, right)


def _equal_by_content(b: Builder, left: Node, right: Node) -> Node:
    if (first := unit_of(b.graph, left)) and (second := unit_of(b.graph, right)):
        return b.compare(first, "eq", second)
    for value, other in ((left, right), (right, left)):
        if other.op is ops.CONSTANT and other.type == types.STRING:
            header = b.image.peek(other.data, 0) or 0
            return b.emit(ops.EQUALS_STRING, value, other, data=header & K.KIND_AND_LENGTH)
    return b.runtime(runtimes.STRICTLY_EQUAL, left, right)


def _strictly_equal(b: Builder, left: Node, right: Node) -> Node:
    if not left.type & right.type & types.COMPARED_BY_CONTENT:
        return b.same(left, right)
    if types.STRING in (left.type, right.type):
        return _equal_by_content(b, left, right)
    if result := _equal_as_numbers(b, left, right):
        return result
    hints, ways = b.hints(), list[Way]()
    if types.NUMBER in (left.type, right.type):
        ways.append(partial(_equal_as_int32s, b, left, right))
    elif hints & K.HINT_OTHER and not hints & K.HINT_STRING:
        ways.append(partial(_identical_if, b, ops.IS_OBJECT, left, right, left))
    return b.first_of(*ways, partial(_equal_by_content, b, left, right))


def _loosely_equal(b: Builder, left: Node, right: Node) -> Node:
    hints = b.hints() & SEEN
    if left.type == right.type == types.STRING:
        return _equal_by_content(b, left, right)
    if result := _equal_as_numbers(b, left, right):
        return result

    def strings() -> Node:
        b.require_kind(left, K.KIND_STRING)
        b.require_kind(right, K.KIND_STRING)
        return _equal_by_content(b, left, right)

    def nullish() -> Node:
        tests = b.emit(ops.IS_NULLISH, left), b.emit(ops.IS_NULLISH, right)
        b.require(b.emit(ops.EITHER, *tests))
        return b.emit(ops.BOTH, *tests)

    ways: list[Way] = []
    if hints & K.HINT_STRING:
        ways.append(strings)
    elif hints & K.HINT_OTHER:
        ways.append(partial(_identical_if, b, ops.IS_OBJECT, left, right, left, right))
    else:
        ways.append(partial(_equal_as_int32s, b, left, right))
    if hints & K.HINT_ODDBALL:
        ways.append(nullish)
    # These are the only hints that leave no doubt about what was compared.
    if b.cautious or hints not in (K.HINT_STRING, K.HINT_OTHER, K.HINT_OTHER | K.HINT_ODDBALL):
        ways.append(lambda: b.runtime(runtimes.LOOSELY_EQUAL, left, right))
    return b.first_of(*ways)


@translates("TypeOf")
def type_of(b: Builder) -> Node:
    return b.runtime(runtimes.TYPE_OF, b.accumulator)


@translates("TestType")
def test_type(b: Builder, number: int) -> Node:
    value, name = b.accumulator, TYPE_NAMES[number]
    if name == "undefined":
        return b.same(value, b.graph.undefined)
    if name in TYPE_TESTS:
        return b.emit(TYPE_TESTS[name], value)
    if name not in ("object", "function"):
        return b.runtime(runtimes.HAS_TYPE, value, b.graph.word(number))

    def of_object() -> Node:
        b.require(b.emit(ops.IS_OBJECT, value))
        return b.has_bits(b.load(fields.FLAGS, value), K.OBJECT_CALLABLE, name == "function")

    null = b.graph.value(K.NULL_VALUE)
    return b.first_of(of_object, lambda: b.same(value, null) if name == "object" else b.graph.boolean(False))


@translates("In")
def has_key(b: Builder, key: Node) -> Node:
    return b.runtime(runtimes.HAS_KEY, key, b.accumulator)


@translates("InstanceOf")
def instance_of(b: Builder, value: Node, slot: int) -> Node:
    constructor, seen_before = b.accumulator, b.code.feedback[slot]
    if not seen_before:
        b.never_ran()
    expected = constructor.data if constructor.is_cell_constant() else seen_before
    kind = b.image.kind(expected)
    prototype, guard = (kind in (K.KIND_FUNCTION, K.KIND_NATIVE_FUNCTION) and b.image.annex(expected)) or (0, 0)
    if b.cautious or not b.image.is_intact(guard):
        return b.runtime(runtimes.INSTANCE_OF, value, constructor)
    known = b.graph.value(expected)
    b.insist(b.same(constructor, known))
    require_shapes(b, known, frozenset({b.image.field(expected, "Object", "shape")}))
    b.assume(guard)
    if kind == K.KIND_FUNCTION:
        b.insist(b.same(constructor_prototype(b, known), b.graph.value(prototype)))
    return b.emit(ops.INHERITS, value, b.graph.value(prototype))
