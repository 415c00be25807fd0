"""Stencils for operators, of `left` and `acc`.

A test has three stencils in a row: to give a boolean, to jump unless it holds, and to jump if it does.
"""

from collections.abc import Callable
from functools import partial

from jsengine.baseline.stencils.writer import FALSE, HOLE, NULL, TRUE, UNDEFINED, Catalogue, Writer
from jsengine.tables.abi.facts import constant

STENCILS = Catalogue(
    check_ints=lambda w: w.require(w.is_int(w.do("and", "%left", "%acc"))),
    check_left_int=lambda w: w.require(w.is_int("%left")),
    check_acc_int=lambda w: w.require(w.is_int("%acc")),
    bit_not=lambda w: w.produce(w.from_int(w.do("xor", w.as_int("%acc"), -1, "i32"))),
)
# In the order of their opcodes.
ARITHMETIC = {"add": "add", "subtract": "sub", "multiply": "mul", "divide": "div"}
BITWISE = {
    **{"bit_and": "and", "bit_or": "or", "bit_xor": "xor"},
    **{"shift_left": "shl", "shift_right": "ashr", "shift_right_unsigned": "lshr"},
}
ORDERS = {"less": "lt", "greater": "gt", "less_equal": "le", "greater_equal": "ge"}
SHIFT_MASK = 31


@STENCILS.add
def check_acc_string(w: Writer) -> None:
    w.require(w.is_cell("%acc"))
    w.require(w.has_kind("%acc", "STRING"))


@STENCILS.add
def check_numbers(w: Writer) -> None:
    w.require(w.is_number("%left"))
    w.require(w.is_number("%acc"))


def checked(w: Writer, operation: str, a: str, b: str | int) -> str:
    pair = w.op(f"call {{i32, i1}} @llvm.s{operation}.with.overflow.i32(i32 {a}, i32 {b})")
    w.forbid(w.op(f"extractvalue {{i32, i1}} {pair}, 1"))
    return w.op(f"extractvalue {{i32, i1}} {pair}, 0")


def int_arithmetic(operation: str, w: Writer) -> None:
    a, b = w.as_int("%left"), w.as_int("%acc")
    if operation == "div":
        w.require(w.test(a, "sge", 0, "i32"))
        w.require(w.test(b, "sgt", 0, "i32"))
        w.require(w.test(w.do("urem", a, b, "i32"), "eq", 0, "i32"))
        return w.produce(w.from_int(w.do("udiv", a, b, "i32")))
    result = checked(w, operation, a, b)
    if operation == "mul":
        with w.when(w.test(result, "eq", 0, "i32")):
            w.forbid(w.test(w.do("or", a, b, "i32"), "slt", 0, "i32"))
    return w.produce(w.from_int(result))


def int_remainder(w: Writer) -> None:
    a, b = w.as_int("%left"), w.as_int("%acc")
    w.require(w.test(a, "sge", 0, "i32"))
    w.require(w.test(b, "sgt", 0, "i32"))
    w.produce(w.from_int(w.do("urem", a, b, "i32")))


def bitwise(w: Writer, operation: str, a: str, b: str) -> str:
    return w.do(operation, a, w.do("and", b, SHIFT_MASK, "i32") if "sh" in operation else b, "i32")


def int_bitwise(operation: str, w: Writer) -> None:
    if operation in ("and", "or"):
        return w.produce(w.do(operation, "%left", "%acc"))
    result = bitwise(w, operation, w.as_int("%left"), w.as_int("%acc"))
    if operation == "lshr":
        w.require(w.test(result, "sge", 0, "i32"))
    return w.produce(w.from_int(result))


def number_arithmetic(operation: str, w: Writer) -> None:
    result = w.do(f"f{operation}", w.as_double("%left"), w.as_double("%acc"), "double")
    w.produce(w.from_number(result) if operation == "div" else w.from_double(result))


def to_int32(w: Writer, number: str) -> str:
    whole = w.truncate(w.as_double(number), "i64")
    # Both ends of the range stand for what did not fit.
    w.require(w.test(w.do("add", whole, 1 << 62), "sge", 0))
    return w.as_int(whole)


def number_bitwise(operation: str, w: Writer) -> None:
    result = bitwise(w, operation, to_int32(w, "%left"), to_int32(w, "%acc"))
    if operation == "lshr":
        with w.when(w.test(result, "slt", 0, "i32")):
            w.produce(w.from_double(w.op(f"uitofp i32 {result} to double")))
    w.produce(w.from_int(result))


STENCILS.update({f"int_{name}": partial(int_arithmetic, operation) for name, operation in ARITHMETIC.items()})
STENCILS.update({f"number_{name}": partial(number_arithmetic, operation) for name, operation in ARITHMETIC.items()})
STENCILS.update({f"int_{name}": partial(int_bitwise, operation) for name, operation in BITWISE.items()})
STENCILS.update({f"number_{name}": partial(number_bitwise, operation) for name, operation in BITWISE.items()})
STENCILS.update(
    int_remainder=int_remainder,
    increment=lambda w: w.produce(w.from_int(checked(w, "add", w.as_int("%left"), 1))),
    decrement=lambda w: w.produce(w.from_int(checked(w, "sub", w.as_int("%left"), 1))),
)


@STENCILS.add
def negate(w: Writer) -> None:
    w.forbid(w.test(w.as_int("%acc"), "eq", 0, "i32"))
    w.produce(w.from_int(checked(w, "sub", "0", w.as_int("%acc"))))


@STENCILS.add
def number_remainder(w: Writer) -> None:
    """Of a whole number below 2**62 by a positive int32."""
    w.require(w.is_int("%acc"))
    w.require(w.test(w.as_int("%acc"), "sgt", 0, "i32"))
    number = w.as_double("%left")
    whole = w.truncate(number, "i64")
    w.require(w.test(w.do("sub", whole, 1), "ult", 1 << 62))
    w.require(w.do("fcmp oeq", w.op(f"sitofp i64 {whole} to double"), number, "double"))
    w.produce(w.do("or", w.do("urem", whole, w.as_index("%acc")), "%tag"))


@STENCILS.add
def imul(w: Writer) -> None:
    w.require(w.is_int(w.do("and", "%left", "%acc")))
    w.produce(w.from_int(w.do("mul", w.as_int("%left"), w.as_int("%acc"), "i32")))


@STENCILS.add
def floor(w: Writer) -> None:
    """Of an int32, or of a positive number that gives one."""
    w.branch(w.is_int("%acc"), "NEXT")
    w.require(w.is_number("%acc"))
    number = w.as_double("%acc")
    whole = w.truncate(number, "i64")
    w.require(w.do("fcmp ogt", number, "0.0", "double"))
    w.require(w.test(whole, "ult", 1 << 31))
    w.produce(w.do("or", whole, "%tag"))


def extremum(relation: str, w: Writer) -> None:
    """Fails for equal numbers that are not both int32s, since they may be zeros, and for NaN."""
    with w.when(w.is_int(w.do("and", "%left", "%acc"))):
        w.produce(w.choose(w.test(w.as_int("%left"), f"s{relation}", w.as_int("%acc"), "i32"), "%left", "%acc"))
    check_numbers(w)
    a, b = w.as_double("%left"), w.as_double("%acc")
    w.require(w.do("fcmp one", a, b, "double"))
    w.produce(w.choose(w.do(f"fcmp o{relation}", a, b, "double"), "%left", "%acc"))


STENCILS.update(min=partial(extremum, "lt"), max=partial(extremum, "gt"))


# A test branches to `yes` or `no`, or else returns the condition that decides.
Test = Callable[[Writer, str, str], str]


def use_test(test: Test, sense: bool | None, w: Writer) -> None:
    yes, no = {None: ("yes", "no"), False: ("NEXT", "TARGET"), True: ("TARGET", "NEXT")}[sense]
    condition = test(w, yes, no)
    if sense is not None:
        w.branch(condition, yes)
        return w.jump(no)
    w.produce(w.choose(condition, TRUE, FALSE))
    for label, value in ((yes, TRUE), (no, FALSE)):
        w.place(label)
        w.produce(value)
    return None


def add_test(name: str, test: Test) -> None:
    for prefix, sense in (("test", None), ("jump_unless", False), ("jump_if", True)):
        STENCILS[f"{prefix}_{name}"] = partial(use_test, test, sense)


def int_order(relation: str, w: Writer, yes: str, no: str) -> str:
    return w.test(w.as_int("%left"), f"s{relation}", w.as_int("%acc"), "i32")


def number_order(relation: str, w: Writer, yes: str, no: str) -> str:
    return w.do(f"fcmp o{relation}", w.as_double("%left"), w.as_double("%acc"), "double")


def same_text(w: Writer, yes: str, no: str) -> str:
    """Of two strings. Fails if their characters must be compared."""
    flags = w.do("and", w.get("%left", "String.flags"), w.get("%acc", "String.flags"))
    with w.when(w.lacks_bits(flags, constant("STRING_HAS_ATOM"))):
        w.branch(w.test(w.get("%left", "String.length"), "ne", w.get("%acc", "String.length")), no)
        w.jump("SLOW")
    return w.test(w.get("%left", "String.owner"), "eq", w.get("%acc", "String.owner"))


def same_as_string(w: Writer, yes: str, no: str) -> str:
    """`acc` is a string, and `left` anything."""
    w.branch(w.test("%left", "eq", "%acc"), yes)
    w.branch(w.negate(w.is_cell("%left")), no)
    w.branch(w.negate(w.has_kind("%left", "STRING")), no)
    return same_text(w, yes, no)


def same_strings(w: Writer, yes: str, no: str) -> str:
    """`acc` is a string, and `left` must be."""
    w.branch(w.test("%left", "eq", "%acc"), yes)
    w.require(w.is_cell("%left"))
    w.require(w.has_kind("%left", "STRING"))
    return same_text(w, yes, no)


def same_identity(w: Writer, yes: str, no: str) -> str:
    """Fails unless `left` is an object or a special value."""
    with w.when(w.test("%left", "ugt", HOLE)):
        w.require(w.is_cell("%left"))
        w.require(w.is_object("%left"))
    return w.test("%left", "eq", "%acc")


def same_anything(w: Writer, yes: str, no: str) -> str:
    """Strict equality. Fails for doubles and BigInts."""
    with w.when(w.is_number("%left")):
        w.branch(w.negate(w.is_number("%acc")), no)
        w.require(w.is_int(w.do("and", "%left", "%acc")))
    w.branch(w.test("%left", "eq", "%acc"), yes)
    w.branch(w.negate(w.is_cell(w.do("or", "%left", "%acc"))), no)
    w.forbid(w.has_kind("%left", "BIGINT"))
    w.branch(w.negate(w.has_kind("%left", "STRING")), no)
    w.branch(w.negate(w.has_kind("%acc", "STRING")), no)
    return same_text(w, yes, no)


def same_kind_of_thing(w: Writer, yes: str, no: str) -> str:
    """Loose equality. Fails unless both are int32s or both are objects."""
    with w.when(w.negate(w.is_int(w.do("and", "%left", "%acc")))):
        w.require(w.is_cell(w.do("or", "%left", "%acc")))
        w.require(w.is_object("%left"))
        w.require(w.is_object("%acc"))
    return w.test("%left", "eq", "%acc")


def truthy(w: Writer, yes: str, no: str) -> str:
    w.branch(w.test("%acc", "eq", TRUE), yes)
    w.branch(w.test("%acc", "ule", HOLE), no)
    with w.when(w.is_number("%acc")):
        w.require(w.is_int("%acc"))
        w.branch(w.test("%acc", "eq", "%tag"), no)
        w.jump(yes)
    w.branch(w.is_object("%acc"), yes)
    w.require(w.has_kind("%acc", "STRING"))
    return w.test(w.get("%acc", "String.length"), "ne", 0)


def is_string(w: Writer, yes: str, no: str) -> str:
    w.branch(w.negate(w.is_cell("%acc")), no)
    return w.has_kind("%acc", "STRING")


def is_callable(expected: bool, w: Writer, yes: str, no: str) -> str:
    if not expected:
        w.branch(w.test("%acc", "eq", NULL), yes)
    w.branch(w.negate(w.is_cell("%acc")), no)
    w.branch(w.negate(w.is_object("%acc")), no)
    return (w.has_bits if expected else w.lacks_bits)(w.get("%acc", "Object.flags"), constant("OBJECT_CALLABLE"))


for name, relation in ORDERS.items():
    add_test(f"int_{name}", partial(int_order, relation))
for name, relation in ORDERS.items():
    add_test(f"number_{name}", partial(number_order, relation))
for each in (same_as_string, same_strings, same_identity, same_anything, same_kind_of_thing, truthy):
    add_test(each.__name__, each)
add_test("same_bits", lambda w, yes, no: w.test("%left", "eq", "%acc"))
add_test("same_number", partial(number_order, "eq"))
add_test("special", lambda w, yes, no: w.test("%acc", "eq", w.hole("A")))
add_test("nullish", lambda w, yes, no: w.test(w.do("or", "%acc", UNDEFINED ^ NULL), "eq", UNDEFINED))
add_test("type_string", is_string)
add_test("type_function", partial(is_callable, True))
add_test("type_object", partial(is_callable, False))
add_test("type_number", lambda w, yes, no: w.is_number("%acc"))
add_test("type_boolean", lambda w, yes, no: w.test(w.do("or", "%acc", TRUE ^ FALSE), "eq", TRUE))
STENCILS.update(invert=lambda w: w.produce(w.do("xor", "%acc", TRUE ^ FALSE)))
