"""Vector instructions: https://webassembly.github.io/spec/core/exec/instructions.html#vector-instructions

Codes here are those after the prefix.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from jsengine.wasm.operations.model import VECTOR, Operation, Shape
from jsengine.wasm.operations.scalar import (
    EXTENSIONS,
    FLOAT_COMPARISONS,
    INTEGER_COMPARISONS,
    ROUNDINGS,
    SHIFTS,
    float_binary,
    float_unary,
    opaque,
    saturate,
)
from jsengine.wasm.operations.state import load, store

I8, I16, I32, I64, F32, F64 = map(Shape, ("i8x16", "i16x8", "i32x4", "i64x2", "f32x4", "f64x2"))
INTEGERS = (I8, I16, I32, I64)


def uniform(code: int, shape: Shape, name: str, arity: int, body: str) -> Operation:
    return Operation(code, f"{shape.name}.{name}", f"{f'{shape.name} ' * arity}-> {shape.name}", body)


def pick(shape: Shape, first: str, second: str, lanes: Iterable[int]) -> str:
    mask = [f"i32 {lane}" for lane in lanes]
    return f"shufflevector {shape} {first}, {shape} {second}, <{len(mask)} x i32> <{', '.join(mask)}>"


def splat(name: str, shape: Shape, lane: str) -> str:
    single = f"$single = insertelement {shape} poison, {shape.lane} {lane}, i32 0"
    return f"{single}\n{name} = {pick(shape, '$single', 'poison', [0] * shape.lanes)}"


def scalar_of(shape: Shape) -> Shape:
    return Shape("i32") if shape.bits < 32 else shape.lane


def to_lane(shape: Shape, operand: str) -> str:
    return f"$lane = {'trunc' if shape.bits < 32 else 'bitcast'} {scalar_of(shape)} {operand} to {shape.lane}\n"


def widen(name: str, narrow: Shape, operand: str, lanes: range, sign: str) -> str:
    half, wide = Shape(f"{narrow.lane.name}x{len(lanes)}"), Shape(f"i{narrow.bits * 2}x{len(lanes)}")
    return (
        f"{name}_half = {pick(narrow, operand, 'poison', lanes)}\n"
        f"{name} = {EXTENSIONS[sign]} {half} {name}_half to {wide}\n"
    )


def clamp(name: str, shape: Shape, operand: str, low: int, high: int) -> str:
    return (
        f"{name}_low = {shape.call('smax', operand, shape.all(low))}\n"
        f"{name} = {shape.call('smin', f'{name}_low', shape.all(high))}\n"
    )


def accesses() -> Iterator[Operation]:
    yield Operation(0, "v128.load", "i32 -> v128", load("$r", I64), 16)
    yield Operation(11, "v128.store", "i32 v128 ->", store("$b", I64), 16)
    for index, wide in enumerate(INTEGERS[1:]):
        half = wide.of(f"i{wide.bits // 2}")
        for code, (sign, extend) in enumerate(EXTENSIONS.items(), 1 + 2 * index):
            body = f"{load('$half', half)}\n$r = {extend} {half} $half to {wide}"
            yield Operation(code, f"v128.load{half.name[1:]}_{sign}", f"i32 -> {wide.name}", body, 8)
    for index, shape in enumerate(INTEGERS):
        t, bits, size, lane = shape.name, shape.bits, shape.bits // 8, load("$lane", shape.lane)
        yield Operation(
            7 + index, f"v128.load{bits}_splat", f"i32 -> {t}", f"{lane}\n{splat('$r', shape, '$lane')}", size
        )
        body = f"{lane}\n$r = insertelement {shape} $b, {shape.lane} $lane, i64 $y"
        yield Operation(84 + index, f"v128.load{bits}_lane", f"i32 {t} -> {t}", body, size, shape.lanes)
        body = f"$lane = extractelement {shape} $b, i64 $y\n{store('$lane', shape.lane)}"
        yield Operation(88 + index, f"v128.store{bits}_lane", f"i32 {t} ->", body, size, shape.lanes)
        if bits >= 32:
            body = f"{lane}\n$r = insertelement {shape} zeroinitializer, {shape.lane} $lane, i32 0"
            yield Operation(90 + index, f"v128.load{bits}_zero", f"i32 -> {t}", body, size)


def lanes() -> Iterator[Operation]:
    code = 21
    for index, shape in enumerate((*INTEGERS, F32, F64)):
        t, scalar = shape.name, scalar_of(shape)
        body = to_lane(shape, "$a") + splat("$r", shape, "$lane")
        yield Operation(15 + index, f"{t}.splat", f"{scalar.name} -> {t}", body)
        for suffix, extend in ({"_s": "sext", "_u": "zext"} if shape.bits < 32 else {"": "bitcast"}).items():
            body = f"$lane = extractelement {shape} $a, i64 $y\n$r = {extend} {shape.lane} $lane to {scalar}"
            yield Operation(code, f"{t}.extract_lane{suffix}", f"{t} -> {scalar.name}", body, lanes=shape.lanes)
            code += 1
        body = f"{to_lane(shape, '$b')}$r = insertelement {shape} $a, {shape.lane} $lane, i64 $y"
        yield Operation(code, f"{t}.replace_lane", f"{t} {scalar.name} -> {t}", body, lanes=shape.lanes)
        code += 1
    yield uniform(14, I8, "swizzle", 2, f"$r = call {I8} @swizzle({I8} $a, {I8} $b)")
    # The validator passes the immediate lanes as a third operand.
    body = f"""$left = call {I8} @swizzle({I8} $a, {I8} $c)
        $beyond = sub {I8} $c, {I8.all(16)}
        $right = call {I8} @swizzle({I8} $b, {I8} $beyond)
        $r = or {I8} $left, $right"""
    yield replace(uniform(13, I8, "shuffle", 3, body), code=None)


def comparisons() -> Iterator[Operation]:
    signed = {name: predicate for name, predicate in INTEGER_COMPARISONS.items() if not name.endswith("_u")}
    for shape, first, instruction, predicates in (
        *((shape, first, "icmp", INTEGER_COMPARISONS) for shape, first in ((I8, 35), (I16, 45), (I32, 55))),
        *((shape, first, "fcmp", FLOAT_COMPARISONS) for shape, first in ((F32, 65), (F64, 71))),
        (I64, 214, "icmp", signed),
    ):
        mask = shape.of(f"i{shape.bits}")
        for code, (name, predicate) in enumerate(predicates.items(), first):
            body = f"$holds = {instruction} {predicate} {shape} $a, $b\n$r = sext {shape.of('i1')} $holds to {mask}"
            yield Operation(code, f"{shape.name}.{name}", f"{shape.name} {shape.name} -> {mask.name}", body)


def bitwise() -> Iterator[Operation]:
    v128, ones = Shape("v128"), I64.all(-1)
    yield uniform(77, v128, "not", 1, f"$r = xor {I64} $a, {ones}")
    yield uniform(79, v128, "andnot", 2, f"$others = xor {I64} $b, {ones}\n$r = and {I64} $a, $others")
    for code, name in ((78, "and"), (80, "or"), (81, "xor")):
        yield uniform(code, v128, name, 2, f"$r = {name} {I64} $a, $b")
    body = f"$change = xor {I64} $a, $b\n$chosen = and {I64} $change, $c\n$r = xor {I64} $chosen, $b"
    yield uniform(82, v128, "bitselect", 3, body)
    body = f"$bits = bitcast {I64} $a to i128\n$holds = icmp ne i128 $bits, 0\n$r = zext i1 $holds to i32"
    yield Operation(83, "v128.any_true", "v128 -> i32", body)


def integer_arithmetic(shape: Shape, base: int) -> Iterator[Operation]:
    """The four shapes number their instructions alike, each from its own base."""
    t, flags, mask = shape.name, shape.of("i1"), f"i{shape.lanes}"
    yield uniform(base, shape, "abs", 1, f"$r = {shape.call('abs', '$a', extra=', i1 false')}")
    yield uniform(base + 1, shape, "neg", 1, f"$r = sub {shape} zeroinitializer, $a")
    gather = f"{shape} $a, zeroinitializer\n$mask = bitcast {flags} $flags to {mask}\n"
    body = f"$flags = icmp eq {gather}$holds = icmp eq {mask} $mask, 0\n$r = zext i1 $holds to i32"
    yield Operation(base + 3, f"{t}.all_true", f"{t} -> i32", body)
    yield Operation(base + 4, f"{t}.bitmask", f"{t} -> i32", f"$flags = icmp slt {gather}$r = zext {mask} $mask to i32")
    resize = "trunc" if shape.bits < 32 else "zext" if shape.bits > 32 else "bitcast"
    count = f"$count = and i32 $b, {shape.bits - 1}\n$lane = {resize} i32 $count to {shape.lane}\n"
    for code, (name, shift) in enumerate(SHIFTS.items(), base + 11):
        body = f"{count}{splat('$counts', shape, '$lane')}\n$r = {shift} {shape} $a, $counts"
        yield Operation(code, f"{t}.{name}", f"{t} i32 -> {t}", body)
    for first, name in ((base + 14, "add"), (base + 17, "sub")):
        yield uniform(first, shape, name, 2, f"$r = {name} {shape} $a, $b")
        for code, sign in enumerate("su" if shape.bits < 32 else "", first + 1):
            yield uniform(code, shape, f"{name}_sat_{sign}", 2, f"$r = {shape.call(f'{sign}{name}.sat', '$a', '$b')}")
    if shape.bits > 8:
        yield uniform(base + 21, shape, "mul", 2, f"$r = mul {shape} $a, $b")
    for code, name in enumerate(("smin", "umin", "smax", "umax") if shape.bits < 64 else (), base + 22):
        yield uniform(code, shape, f"{name[1:]}_{name[0]}", 2, f"$r = {shape.call(name, '$a', '$b')}")
    if shape.bits < 32:
        wide = shape.of(f"i{shape.bits * 2}")
        body = f"""$left = zext {shape} $a to {wide}
            $right = zext {shape} $b to {wide}
            $sum = add {wide} $left, $right
            $rounded = add {wide} $sum, {wide.all(1)}
            $mean = lshr {wide} $rounded, {wide.all(1)}
            $r = trunc {wide} $mean to {shape}"""
        yield uniform(base + 27, shape, "avgr_u", 2, body)


def resizings(narrow: Shape, wide: Shape, narrow_base: int, wide_base: int) -> Iterator[Operation]:
    n, w = narrow.name, wide.name
    halves = {"low": range(wide.lanes), "high": range(wide.lanes, narrow.lanes)}
    for index, (sign, half) in enumerate((sign, half) for sign in "su" for half in halves):
        name, left = f"{half}_{n}_{sign}", widen("$left", narrow, "$a", halves[half], sign)
        body = f"{left}$r = bitcast {wide} $left to {wide}"
        yield Operation(wide_base + 7 + index, f"{w}.extend_{name}", f"{n} -> {w}", body)
        body = f"{left}{widen('$right', narrow, '$b', halves[half], sign)}$r = mul {wide} $left, $right"
        yield Operation(wide_base + 28 + index, f"{w}.extmul_{name}", f"{n} {n} -> {w}", body)
    if wide == I64:
        return
    both, span = narrow.of(wide.lane.name), 1 << narrow.bits
    for index, (sign, low) in enumerate((("s", -span // 2), ("u", 0))):
        body = f"$both = {pick(wide, '$a', '$b', range(narrow.lanes))}\n"
        body += f"{clamp('$fits', both, '$both', low, low + span - 1)}$r = trunc {both} $fits to {narrow}"
        yield Operation(narrow_base + 5 + index, f"{n}.narrow_{w}_{sign}", f"{w} {w} -> {n}", body)
        body = widen("$even", narrow, "$a", range(0, narrow.lanes, 2), sign)
        body += f"{widen('$odd', narrow, '$a', range(1, narrow.lanes, 2), sign)}$r = add {wide} $even, $odd"
        yield Operation((124 if narrow == I8 else 126) + index, f"{w}.extadd_pairwise_{n}_{sign}", f"{n} -> {w}", body)


def products() -> Iterator[Operation]:
    wide = I16.of("i32")
    product = f"$left = sext {I16} $a to {wide}\n$right = sext {I16} $b to {wide}\n$product = mul {wide} $left, $right"
    body = f"""{product}
        $rounded = add {wide} $product, {wide.all(1 << 14)}
        $scaled = ashr {wide} $rounded, {wide.all(15)}
        {clamp("$fits", wide, "$scaled", -(1 << 15), (1 << 15) - 1)}$r = trunc {wide} $fits to {I16}"""
    yield uniform(130, I16, "q15mulr_sat_s", 2, body)
    body = f"""{product}
        $even = {pick(wide, "$product", "poison", range(0, 8, 2))}
        $odd = {pick(wide, "$product", "poison", range(1, 8, 2))}
        $r = add {I32} $even, $odd"""
    yield Operation(186, "i32x4.dot_i16x8_s", "i16x8 i16x8 -> i32x4", body)


def float_arithmetic(shape: Shape, base: int, roundings: Iterable[int]) -> Iterator[Operation]:
    for code, name in (*zip(roundings, ROUNDINGS, strict=True), (base, "abs"), (base + 1, "neg"), (base + 3, "sqrt")):
        yield uniform(code, shape, name, 1, float_unary(shape, name))
    for code, name in enumerate(("add", "sub", "mul", "div", "min", "max"), base + 4):
        yield uniform(code, shape, name, 2, float_binary(shape, name))
    for code, name, order in ((base + 10, "pmin", "$b, $a"), (base + 11, "pmax", "$a, $b")):
        body = f"$less = fcmp olt {shape} {order}\n$r = select {shape.of('i1')} $less, {shape} $b, {shape} $a"
        yield uniform(code, shape, name, 2, body)


def conversions() -> Iterator[Operation]:
    floats, integers = Shape("f32x2"), Shape("i32x2")

    def padded(half: Shape) -> str:
        return f"$r = {pick(half, '$half', 'zeroinitializer', range(4))}"

    body = f"$v = {opaque(F64, '$a')}\n$half = fptrunc {F64} $v to {floats}\n{padded(floats)}"
    yield Operation(94, "f32x4.demote_f64x2_zero", "f64x2 -> f32x4", body)
    body = (
        f"$v = {opaque(F32, '$a')}\n$half = {pick(F32, '$v', 'poison', range(2))}\n$r = fpext {floats} $half to {F64}"
    )
    yield Operation(95, "f64x2.promote_low_f32x4", "f32x4 -> f64x2", body)
    for index, sign in enumerate("su"):
        body = f"$r = {saturate(F32, I32, sign, '$a')}"
        yield Operation(248 + index, f"i32x4.trunc_sat_f32x4_{sign}", "f32x4 -> i32x4", body)
        yield Operation(
            250 + index, f"f32x4.convert_i32x4_{sign}", "i32x4 -> f32x4", f"$r = {sign}itofp {I32} $a to {F32}"
        )
        body = f"$half = {saturate(F64, integers, sign, '$a')}\n{padded(integers)}"
        yield Operation(252 + index, f"i32x4.trunc_sat_f64x2_{sign}_zero", "f64x2 -> i32x4", body)
        body = f"$half = {pick(I32, '$a', 'poison', range(2))}\n$r = {sign}itofp {integers} $half to {F64}"
        yield Operation(254 + index, f"f64x2.convert_low_i32x4_{sign}", "i32x4 -> f64x2", body)


def relaxed(exact: dict[str, Operation]) -> Iterator[Operation]:
    """Where the specification leaves a choice, every tier on every processor makes the same one."""
    same = {
        0x100: ("i8x16.relaxed_swizzle", "i8x16.swizzle"),
        0x101: ("i32x4.relaxed_trunc_f32x4_s", "i32x4.trunc_sat_f32x4_s"),
        0x102: ("i32x4.relaxed_trunc_f32x4_u", "i32x4.trunc_sat_f32x4_u"),
        0x103: ("i32x4.relaxed_trunc_f64x2_s_zero", "i32x4.trunc_sat_f64x2_s_zero"),
        0x104: ("i32x4.relaxed_trunc_f64x2_u_zero", "i32x4.trunc_sat_f64x2_u_zero"),
        **{0x109 + n: (f"{shape.name}.relaxed_laneselect", "v128.bitselect") for n, shape in enumerate(INTEGERS)},
        0x111: ("i16x8.relaxed_q15mulr_s", "i16x8.q15mulr_sat_s"),
    }
    yield from (replace(exact[model], code=code, name=name) for code, (name, model) in same.items())
    for index, shape in enumerate((F32, F64)):
        product = f"$left = {opaque(shape, '$a')}\n$product = fmul {shape} $left, $b\n"
        yield uniform(0x105 + 2 * index, shape, "relaxed_madd", 3, f"{product}$r = fadd {shape} $c, $product")
        yield uniform(0x106 + 2 * index, shape, "relaxed_nmadd", 3, f"{product}$r = fsub {shape} $c, $product")
        for code, (name, order) in enumerate((("min", "olt"), ("max", "ogt")), 0x10D + 2 * index):
            body = f"$first = fcmp {order} {shape} $a, $b\n$r = select {shape.of('i1')} $first, {shape} $a, {shape} $b"
            yield uniform(code, shape, f"relaxed_{name}", 2, body)
    dot = "".join(
        widen(f"${name}_a", I8, "$a", lanes, "s")
        + widen(f"${name}_b", I8, "$b", lanes, "s")
        + f"${name} = mul {I16} ${name}_a, ${name}_b\n"
        for name, lanes in (("even", range(0, 16, 2)), ("odd", range(1, 16, 2)))
    )
    pairs = I16.call("sadd.sat", "$even", "$odd")
    yield Operation(0x112, "i16x8.relaxed_dot_i8x16_i7x16_s", "i8x16 i8x16 -> i16x8", f"{dot}$r = {pairs}")
    body = f"{dot}$pairs = {pairs}\n{widen('$low', I16, '$pairs', range(0, 8, 2), 's')}"
    body += f"{widen('$high', I16, '$pairs', range(1, 8, 2), 's')}$sum = add {I32} $low, $high\n$r = add {I32} $sum, $c"
    yield Operation(0x113, "i32x4.relaxed_dot_i8x16_i7x16_add_s", "i8x16 i8x16 i32x4 -> i32x4", body)


def unprefixed() -> Iterator[Operation]:
    bases = (96, 128, 160, 192)
    for group in (accesses, lanes, comparisons, bitwise, products, conversions):
        yield from group()
    yield uniform(98, I8, "popcnt", 1, f"$r = {I8.call('ctpop', '$a')}")
    for shape, base in zip(INTEGERS, bases, strict=True):
        yield from integer_arithmetic(shape, base)
    for index in range(3):
        yield from resizings(INTEGERS[index], INTEGERS[index + 1], bases[index], bases[index + 1])
    yield from float_arithmetic(F32, 224, range(103, 107))
    yield from float_arithmetic(F64, 236, (116, 117, 122, 148))


def operations() -> Iterator[Operation]:
    exact = {each.name: each for each in unprefixed()}
    for each in (*exact.values(), *relaxed(exact)):
        yield each if each.code is None else replace(each, code=VECTOR + each.code)
