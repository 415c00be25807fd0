"""Numeric instructions: https://webassembly.github.io/spec/core/exec/numerics.html

The bodies that take a Shape serve vectors too.
"""

from collections.abc import Iterator

from jsengine.wasm.operations.model import MISCELLANEOUS, Operation, Shape

I32, I64, F32, F64 = map(Shape, ("i32", "i64", "f32", "f64"))
INTEGER_COMPARISONS = {
    **{"eq": "eq", "ne": "ne", "lt_s": "slt", "lt_u": "ult", "gt_s": "sgt", "gt_u": "ugt"},
    **{"le_s": "sle", "le_u": "ule", "ge_s": "sge", "ge_u": "uge"},
}
FLOAT_COMPARISONS = {"eq": "oeq", "ne": "une", "lt": "olt", "gt": "ogt", "le": "ole", "ge": "oge"}
SHIFTS = {"shl": "shl", "shr_s": "ashr", "shr_u": "lshr"}
ROUNDINGS = {"ceil": "ceil", "floor": "floor", "trunc": "trunc", "nearest": "roundeven"}
EXTENSIONS = {"s": "sext", "u": "zext"}


def opaque(shape: Shape, operand: str) -> str:
    """LLVM would fold `x * 1.0` and the like to `x`, which leaves a signalling NaN as it is."""
    return shape.call("arithmetic.fence", operand)


def float_unary(shape: Shape, name: str) -> str:
    if name == "neg":
        return f"$r = fneg {shape} $a"
    return f"$r = {shape.call({'abs': 'fabs', 'sqrt': 'sqrt', **ROUNDINGS}[name], '$a')}"


def float_binary(shape: Shape, name: str) -> str:
    if name == "copysign":
        return f"$r = {shape.call(name, '$a', '$b')}"
    operands = f"$left = {opaque(shape, '$a')}\n$right = {opaque(shape, '$b')}\n"
    if name not in ("min", "max"):
        return f"{operands}$r = f{name} {shape} $left, $right"
    return f"""{operands}$unordered = fcmp uno {shape} $a, $b
        $quiet = fadd {shape} $left, $right
        $ordered = {shape.call(f"{name}imum", "$a", "$b").replace("call", "call nnan")}
        $r = select {shape.of("i1")} $unordered, {shape} $quiet, {shape} $ordered"""


def saturate(source: Shape, target: Shape, sign: str, operand: str) -> str:
    return f"call {target} @llvm.fpto{sign}i.sat.{target.suffix}.{source.suffix}({source} {operand})"


def divide(shape: Shape, name: str) -> str:
    check = f"$zero = icmp eq {shape} $b, 0\ntrap $zero, {'division' if 'div' in name else 'remainder'}\n"
    if name == "div_s":
        return f"""{check}$least = icmp eq {shape} $a, {-(1 << shape.bits - 1)}
            $negates = icmp eq {shape} $b, -1
            $overflows = and i1 $least, $negates
            trap $overflows, overflow
            $r = sdiv {shape} $a, $b"""
    if name == "rem_s":
        return f"""{check}$negates = icmp eq {shape} $b, -1
            $divisor = select i1 $negates, {shape} 1, {shape} $b
            $r = srem {shape} $a, $divisor"""
    return f"{check}$r = u{name[:3]} {shape} $a, $b"


def integers(shape: Shape, comparisons: int, arithmetic: int) -> Iterator[Operation]:
    t = shape.name
    truth = "\n$r = zext i1 $holds to i32"
    yield Operation(comparisons, f"{t}.eqz", f"{t} -> i32", f"$holds = icmp eq {t} $a, 0{truth}", is_condition=True)
    for code, (name, predicate) in enumerate(INTEGER_COMPARISONS.items(), comparisons + 1):
        body = f"$holds = icmp {predicate} {t} $a, $b{truth}"
        yield Operation(code, f"{t}.{name}", f"{t} {t} -> i32", body, takes_constant=True, is_condition=True)
    unary = {
        "clz": shape.call("ctlz", "$a", extra=", i1 false"),
        "ctz": shape.call("cttz", "$a", extra=", i1 false"),
        "popcnt": shape.call("ctpop", "$a"),
    }
    for code, (name, value) in enumerate(unary.items(), arithmetic):
        yield Operation(code, f"{t}.{name}", f"{t} -> {t}", f"$r = {value}")
    count = f"$count = and {t} $b, {shape.bits - 1}\n"
    divisions = {name: divide(shape, name) for name in ("div_s", "div_u", "rem_s", "rem_u")}
    binary = {
        **{name: f"$r = {name} {t} $a, $b" for name in ("add", "sub", "mul")},
        **divisions,
        **{name: f"$r = {name} {t} $a, $b" for name in ("and", "or", "xor")},
        **{name: f"{count}$r = {shift} {t} $a, $count" for name, shift in SHIFTS.items()},
        **{f"rot{side}": f"$r = {shape.call(f'fsh{side}', '$a', '$a', '$b')}" for side in "lr"},
    }
    for code, (name, body) in enumerate(binary.items(), arithmetic + len(unary)):
        yield Operation(
            code,
            f"{t}.{name}",
            f"{t} {t} -> {t}",
            body,
            takes_constant=name not in divisions,
            is_condition=(t, name) == ("i32", "and"),
        )


def floats(shape: Shape, comparisons: int, arithmetic: int) -> Iterator[Operation]:
    t = shape.name
    for code, (name, predicate) in enumerate(FLOAT_COMPARISONS.items(), comparisons):
        body = f"$holds = fcmp {predicate} {shape} $a, $b\n$r = zext i1 $holds to i32"
        yield Operation(code, f"{t}.{name}", f"{t} {t} -> i32", body, is_condition=True)
    unary = ("abs", "neg", *ROUNDINGS, "sqrt")
    for code, name in enumerate(unary, arithmetic):
        yield Operation(code, f"{t}.{name}", f"{t} -> {t}", float_unary(shape, name))
    for code, name in enumerate(("add", "sub", "mul", "div", "min", "max", "copysign"), arithmetic + len(unary)):
        yield Operation(code, f"{t}.{name}", f"{t} {t} -> {t}", float_binary(shape, name))


def truncate(source: Shape, target: Shape, sign: str) -> str:
    low, high = (-(1 << target.bits - 1), 1 << target.bits - 1) if sign == "s" else (0, 1 << target.bits)
    return f"""$whole = {source.call("trunc", "$a")}
        $below = fcmp ult {source} $whole, {low}.0
        trap $below, conversion
        $above = fcmp oge {source} $whole, {high}.0
        trap $above, conversion
        $r = fpto{sign}i {source} $a to {target}"""


def conversions() -> Iterator[Operation]:
    def convert(code: int, name: str, source: Shape, target: Shape, body: str) -> Operation:
        return Operation(code, f"{target.name}.{name}", f"{source.name} -> {target.name}", body)

    def cast(code: int, name: str, source: Shape, target: Shape, instruction: str) -> Operation:
        return convert(code, name, source, target, f"$r = {instruction} {source} $a to {target}")

    yield cast(0xA7, "wrap_i64", I64, I32, "trunc")
    yield cast(0xAC, "extend_i32_s", I32, I64, "sext")
    yield cast(0xAD, "extend_i32_u", I32, I64, "zext")
    for target, trapping, saturating in ((I32, 0xA8, MISCELLANEOUS), (I64, 0xAE, MISCELLANEOUS + 4)):
        for index, (source, sign) in enumerate((source, sign) for source in (F32, F64) for sign in "su"):
            name = f"{source.name}_{sign}"
            yield convert(trapping + index, f"trunc_{name}", source, target, truncate(source, target, sign))
            body = f"$r = {saturate(source, target, sign, '$a')}"
            yield convert(saturating + index, f"trunc_sat_{name}", source, target, body)
    for target, first in ((F32, 0xB2), (F64, 0xB7)):
        for index, (source, sign) in enumerate((source, sign) for source in (I32, I64) for sign in "su"):
            yield cast(first + index, f"convert_{source.name}_{sign}", source, target, f"{sign}itofp")
    yield convert(0xB6, "demote_f64", F64, F32, f"$v = {opaque(F64, '$a')}\n$r = fptrunc double $v to float")
    yield convert(0xBB, "promote_f32", F32, F64, f"$v = {opaque(F32, '$a')}\n$r = fpext float $v to double")
    for code, (source, target) in enumerate(((F32, I32), (F64, I64), (I32, F32), (I64, F64)), 0xBC):
        yield cast(code, f"reinterpret_{source.name}", source, target, "bitcast")
    for code, (shape, bits) in enumerate(((I32, 8), (I32, 16), (I64, 8), (I64, 16), (I64, 32)), 0xC0):
        body = f"$low = trunc {shape} $a to i{bits}\n$r = sext i{bits} $low to {shape}"
        yield convert(code, f"extend{bits}_s", shape, shape, body)


def operations() -> Iterator[Operation]:
    yield from integers(I32, 0x45, 0x67)
    yield from integers(I64, 0x50, 0x79)
    yield from floats(F32, 0x5B, 0x8B)
    yield from floats(F64, 0x61, 0x99)
    yield from conversions()
    # The condition of a branch that no comparison comes before.
    yield Operation(None, "test", "i32 -> i32", "$r = add i32 $a, 0", is_condition=True)
