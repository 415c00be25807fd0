"""Builtins that are compiled in place, as tables/abi/inlined.py lists them.

Each gives its result, or None before it has added anything if the call is not of a form that it handles.
"""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from jsengine.backend.ir_text import pointer
from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.arithmetic import power
from jsengine.jit.building.creation import new_array
from jsengine.jit.building.elements import append_item, code_unit, present_item, require_attached, require_plain_array
from jsengine.jit.building.walker import Builder
from jsengine.jit.graph import Node
from jsengine.jit.native import FUNCTIONS, K
from jsengine.tables.abi import runtimes
from jsengine.tables.abi.inlined import INLINED_BUILTINS

FIRST_LEAD_SURROGATE, SURROGATE_MASK = 0xD800, 0xFC00


class Invocation(NamedTuple):
    callee: Node
    this: Node
    new_target: Node
    arguments: list[Node]


Build = Callable[[Builder, Invocation], Node | None]


class Inliner(NamedTuple):
    least_arguments: int
    build: Build


# By the address of the builtin's entry.
INLINERS: dict[int, Inliner] = {}


def inlines(name: str) -> Callable[[Build], Build]:
    def register(build: Build) -> Build:
        INLINERS[FUNCTIONS[name]] = Inliner(INLINED_BUILTINS[name].least_arguments, build)
        return build

    return register


def _float_function(callee: str, b: Builder, call: Invocation) -> Node:
    return b.emit(ops.FLOAT_FUNCTION, b.as_number(call.arguments[0]), data=callee)


def _are_likely_int32s(b: Builder, values: list[Node]) -> bool:
    """Calls have no feedback on their arguments, so this goes by the rest of the function until it proves wrong."""
    if b.hints() & (K.HINT_SUSPECTED | K.HINT_DEOPTIMIZED) or b.code.has_met_doubles:
        return False
    return all((value.inputs[0] if value.op is ops.PHI else value).rep != ops.FLOAT for value in values)


def _extreme(callee: str, b: Builder, call: Invocation) -> Node:
    convert = b.as_int32 if _are_likely_int32s(b, call.arguments) else b.as_number
    return reduce(partial(b.emit, ops.FLOAT_FUNCTION2, data=callee), [convert(each) for each in call.arguments])


for _name in ("floor", "ceil", "trunc", "sqrt"):
    inlines(f"math_{_name}")(partial(_float_function, f"@llvm.{_name}.f64"))
inlines("math_abs")(partial(_float_function, ops.ABSOLUTE))
inlines("math_max")(partial(_extreme, ops.MAXIMUM))
inlines("math_min")(partial(_extreme, ops.MINIMUM))


@inlines("math_pow")
def math_pow(b: Builder, call: Invocation) -> Node:
    return power(b, *[b.as_number(each) for each in call.arguments[:2]])


@inlines("math_round")
def math_round(b: Builder, call: Invocation) -> Node:
    return b.emit(ops.ROUND, b.as_number(call.arguments[0]))


@inlines("math_unary")
def math_unary(b: Builder, call: Invocation) -> Node:
    variant = b.image.field(call.callee.data, "NativeFunction", "variant")
    return _float_function(pointer(FUNCTIONS[f"unary_math_{variant}"]), b, call)


@inlines("math_fround")
def math_fround(b: Builder, call: Invocation) -> Node:
    return b.emit(ops.ROUND_TO_SINGLE, b.as_number(call.arguments[0]))


@inlines("math_imul")
def math_imul(b: Builder, call: Invocation) -> Node:
    return b.emit(ops.MULTIPLY, *[b.as_number(factor, ops.TRUNCATE) for factor in call.arguments[:2]])


@inlines("math_clz32")
def math_clz32(b: Builder, call: Invocation) -> Node:
    return b.emit(ops.LEADING_ZEROS, b.as_number(call.arguments[0], ops.TRUNCATE))


@inlines("math_random")
def math_random(b: Builder, call: Invocation) -> Node:
    # Drawing again after an exit would skip a number, which nothing can tell.
    return b.emit(ops.RANDOM, b.graph.value(b.image.realm))


def _test_number(test: Callable[[Builder, Node], Node], b: Builder, call: Invocation) -> Node:
    return b.first_of(lambda: test(b, b.as_number(call.arguments[0])), lambda: b.graph.boolean(False))


def _is_finite(b: Builder, number: Node) -> Node:
    size = b.emit(ops.FLOAT_FUNCTION, number, data=ops.ABSOLUTE)
    return b.emit(ops.COMPARE_FLOAT, size, b.graph.float64(math.inf), data="olt")


def _is_integer(b: Builder, number: Node) -> Node:
    fraction = b.emit(ops.FLOAT_SUBTRACT, number, b.emit(ops.FLOAT_FUNCTION, number, data="@llvm.trunc.f64"))
    return b.emit(ops.COMPARE_FLOAT, fraction, b.graph.int32(0), data="oeq")


def _is_nan(b: Builder, number: Node) -> Node:
    return b.emit(ops.NOT, b.emit(ops.COMPARE_FLOAT, number, number, data="oeq"))


for _name, _test in (("finite", _is_finite), ("integer", _is_integer), ("nan", _is_nan)):
    inlines(f"number_is_{_name}")(partial(_test_number, _test))


@inlines("string_char_code_at")
def char_code_at(b: Builder, call: Invocation) -> Node:
    b.require_kind(call.this, K.KIND_STRING)
    return code_unit(b, call.this, b.as_int32(call.arguments[0]) if call.arguments else b.graph.int32(0))


@inlines("string_char_at")
def char_at(b: Builder, call: Invocation) -> Node | None:
    unit = char_code_at(b, call)
    return unit and b.emit(ops.UNIT_STRING, unit)


@inlines("string_code_point_at")
def code_point_at(b: Builder, call: Invocation) -> Node | None:
    unit = char_code_at(b, call)
    assert unit
    b.require(b.compare(b.emit(ops.BIT_AND, unit, b.graph.int32(SURROGATE_MASK)), "ne", FIRST_LEAD_SURROGATE))
    return unit


@inlines("string_from_char_code")
def from_char_code(b: Builder, call: Invocation) -> Node | None:
    if len(call.arguments) > 1:
        return None
    unit = b.emit(ops.BIT_AND, b.as_number(call.arguments[0], ops.TRUNCATE), b.graph.int32(0xFFFF))
    return b.emit(ops.UNIT_STRING, unit)


def _require_fast_array(b: Builder, array: Node) -> None:
    b.require_kind(array, K.KIND_ARRAY)
    require_plain_array(b, array)
    b.require(b.compare(b.load(fields.COUNT, array), "eq", b.load(fields.LENGTH, array)))


@inlines("array_prototype_push")
def push(b: Builder, call: Invocation) -> Node | None:
    if len(call.arguments) > 1 or not b.image.is_intact(b.image.request.no_inherited_elements):
        return None
    _require_fast_array(b, call.this)
    return append_item(b, call.this, call.arguments[0])


@inlines("array_prototype_pop")
def pop(b: Builder, call: Invocation) -> Node | None:
    if not b.image.is_intact(b.image.request.no_inherited_elements):
        return None
    array = call.this
    _require_fast_array(b, array)

    def in_place() -> Node:
        last = b.emit(ops.EXACT_SUBTRACT, b.load(fields.COUNT, array), b.graph.int32(1))
        items, item = present_item(b, array, last)
        b.store(fields.ITEM, items, last, b.graph.hole)
        b.store(fields.COUNT, array, last)
        b.store(fields.LENGTH, array, last)
        return item

    in_runtime = partial(b.runtime, runtimes.POP, array)
    return b.first_of(in_place, in_runtime) if b.image.request.thorough else in_runtime()


@inlines("array_prototype_at")
def at(b: Builder, call: Invocation) -> Node:
    b.require_kind(call.this, K.KIND_ARRAY)
    index, length = b.as_int32(call.arguments[0]), b.load(fields.LENGTH, call.this)
    b.require(b.compare(length, "sge", 0))
    from_end = b.emit(ops.ADD, length, index)
    return present_item(b, call.this, b.emit(ops.SELECT_INT32, b.compare(index, "slt", 0), from_end, index))[1]


@inlines("construct_array")
def construct_array(b: Builder, call: Invocation) -> Node | None:
    # One argument may be a length.
    return None if len(call.arguments) == 1 else new_array(b, call.arguments)


@inlines("array_is_array")
def is_array(b: Builder, call: Invocation) -> Node:
    value = call.arguments[0]

    def of_object() -> Node:
        b.require(b.emit(ops.IS_CELL, value))
        kind = b.load(fields.KIND, value)
        b.insist(b.compare(kind, "ne", K.KIND_PROXY))
        b.insist(b.compare(kind, "ne", K.KIND_HOST_LIST))
        return b.compare(kind, "eq", K.KIND_ARRAY)

    return b.first_of(of_object, lambda: b.graph.boolean(False))


@inlines("typed_array_length_getter")
def typed_array_length(b: Builder, call: Invocation) -> Node:
    b.require_kind(call.this, K.KIND_TYPED_ARRAY)
    require_attached(b, call.this)
    length = b.load(fields.FAST_LENGTH, call.this)
    b.require(b.differ(length, b.graph.word(0)))
    b.require(b.emit(ops.COMPARE_WORD, length, b.graph.word(1 << 31), data="ult"))
    return b.emit(ops.WORD_TO_INT32, length)


@inlines("function_prototype_call")
def function_call(b: Builder, call: Invocation) -> Node:
    this, *arguments = call.arguments or [b.graph.undefined]
    return b.call_value(call.this, this, arguments, may_inline=True)


@inlines("function_prototype_apply")
def function_apply(b: Builder, call: Invocation) -> Node | None:
    arguments = b.untouched.get(call.arguments[1])
    return None if arguments is None else b.call_value(call.this, call.arguments[0], arguments, may_inline=True)
