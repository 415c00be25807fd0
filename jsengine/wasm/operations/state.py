"""Instructions on memories, tables and globals. Addresses and sizes are i64s, whatever the module's are.

Here `$x` and `$y` are offsets of items in the context, except in memory accesses and for segments.
"""

from collections.abc import Iterator

from jsengine.tables.layouts import layouts
from jsengine.wasm.abi import FIXED, IN_GLOBAL, IN_HEAP, IN_RUNTIME, VALUE_TYPES, field, helper, load_at, store_at
from jsengine.wasm.operations.model import Operation, Shape
from jsengine.wasm.operations.scalar import EXTENSIONS

NUMBERS = VALUE_TYPES[:4]
PARTS = (("i32", 8), ("i32", 16), ("i64", 8), ("i64", 16), ("i64", 32))
ITEM = load_at("$item", "ptr", "%instance", "$x", FIXED)
TABLE_SIZE = f"""{ITEM}
    {field("$count", "i32", "$item", "WasmTable.size", IN_RUNTIME)}
    $size = zext i32 $count to i64"""
TABLE_ELEMENT = f"""{TABLE_SIZE}
    $outside = icmp uge i64 $a, $size
    trap $outside, table
    {field("$vector", "ptr", "$item", "WasmTable.elements", IN_RUNTIME)}
    $first = getelementptr i8, ptr $vector, i64 {layouts()["Vector"].size}
    $place = getelementptr i64, ptr $first, i64 $a
    $r = load i64, ptr $place, {IN_RUNTIME}"""


def load(name: str, shape: object) -> str:
    return f"{name} = load {shape}, ptr $p, align 1, {IN_HEAP}"


def store(value: str, shape: object) -> str:
    return f"store {shape} {value}, ptr $p, align 1, {IN_HEAP}"


def accesses() -> Iterator[Operation]:
    for index, t in enumerate(NUMBERS):
        shape = Shape(t)
        size = shape.bits // 8
        yield Operation(0x28 + index, f"{t}.load", f"i32 -> {t}", load("$r", shape), size)
        yield Operation(0x36 + index, f"{t}.store", f"i32 {t} ->", store("$b", shape), size, takes_constant="i" in t)
    for index, (t, bits) in enumerate(PARTS):
        for code, (sign, extend) in enumerate(EXTENSIONS.items(), 0x2C + 2 * index):
            body = f"{load('$part', f'i{bits}')}\n$r = {extend} i{bits} $part to {t}"
            yield Operation(code, f"{t}.load{bits}_{sign}", f"i32 -> {t}", body, bits // 8)
        body = f"$part = trunc {t} $b to i{bits}\n{store('$part', f'i{bits}')}"
        yield Operation(0x3A + index, f"{t}.store{bits}", f"i32 {t} ->", body, bits // 8, takes_constant=True)


def helper_call(name: str, signature: str, leading: list[str]) -> str:
    """The helper takes the context, the leading arguments, and the operands."""
    operands, _, result = signature.partition("->")
    lines, arguments = [], list(leading)
    for letter, t in zip("abc", operands.split(), strict=False):
        lines.append(f"$word_{letter} = {'zext' if t == 'i32' else 'bitcast'} {t} ${letter} to i64")
        arguments.append(f"i64 $word_{letter}")
    lines += [
        helper("$helper", name),
        f"$outcome = call hostcc i64 $helper({', '.join(['ptr %instance', *arguments])})",
        "$failed = icmp eq i64 $outcome, -1",
        "trap $failed, pending",
    ]
    if t := result.strip():
        lines.append(f"$r = {'trunc' if t == 'i32' else 'bitcast'} i64 $outcome to {t}")
    return "\n".join(lines)


def by_helper(name: str, signature: str, immediates: str = "") -> Operation:
    body = helper_call(name.replace(".", "_"), signature, [f"i64 ${letter}" for letter in immediates])
    return Operation(None, name, signature, body)


def typed_families() -> Iterator[Operation]:
    """Each family is in the order of VALUE_TYPES."""
    place = f"{ITEM}\n$place = getelementptr i8, ptr $item, i64 $y\n"
    for t in VALUE_TYPES:
        body = f"$holds = icmp ne i32 $c, 0\n$r = select i1 $holds, {Shape(t)} $a, {Shape(t)} $b"
        yield Operation(None, f"select.{t}", f"{t} {t} i32 -> {t}", body)
    for t in VALUE_TYPES:
        body = f"{place}$r = load {Shape(t)}, ptr $place, align 8, {IN_GLOBAL}"
        yield Operation(None, f"global.get.{t}", f"-> {t}", body)
    for t in VALUE_TYPES:
        body = f"{place}store {Shape(t)} $a, ptr $place, align 8, {IN_GLOBAL}"
        yield Operation(None, f"global.set.{t}", f"{t} ->", body)
    # Leaves a value at that offset in the context, for a step that follows.
    for t in VALUE_TYPES:
        body = store_at("$stash", f"{Shape(t)} $a", "%instance", "$x", f"align 8, {IN_RUNTIME}")
        yield Operation(None, f"stash.{t}", f"{t} ->", body)


def operations() -> Iterator[Operation]:
    yield from accesses()
    yield from typed_families()
    pages = field("$pages", "i32", "$item", "WasmMemory.pages", IN_RUNTIME)
    yield Operation(None, "memory.size", "-> i64", f"{ITEM}\n{pages}\n$r = zext i32 $pages to i64")
    yield Operation(None, "table.size", "-> i64", f"{TABLE_SIZE}\n$r = add i64 $size, 0")
    yield Operation(None, "table.get", "i64 -> i64", TABLE_ELEMENT)
    yield Operation(None, "imported.callee", "-> i64", f"{ITEM}\n$r = ptrtoint ptr $item to i64")
    yield Operation(
        None,
        "indirect.callee",
        "i64 -> i64",
        f"""{TABLE_ELEMENT}
        $null = icmp eq i64 $r, 0
        trap $null, signature
        $callee = inttoptr i64 $r to ptr
        {field("$actual", "ptr", "$callee", "WasmReference.type", IN_RUNTIME)}
        {load_at("$expected", "ptr", "%instance", "$y", FIXED)}
        $differs = icmp ne ptr $actual, $expected
        trap $differs, signature""",
    )
    # Their helpers give 1 more than the instruction, whose -1 would mean a failure.
    for name, signature in (("memory.grow", "i64 ->"), ("table.grow", "i64 i64 ->")):
        body = helper_call(name.replace(".", "_"), signature, ["i64 $x"])
        yield Operation(None, name, f"{signature} i64", f"{body}\n$r = sub i64 $outcome, 1")
    yield by_helper("memory.fill", "i64 i32 i64 ->", "x")
    yield by_helper("memory.copy", "i64 i64 i64 ->", "xy")
    yield by_helper("memory.init", "i64 i32 i32 ->", "xy")
    yield by_helper("segment.drop", "->", "x")
    yield by_helper("table.set", "i64 i64 ->", "x")
    yield by_helper("table.fill", "i64 i64 i64 ->", "x")
    yield by_helper("table.copy", "i64 i64 i64 ->", "xy")
    yield by_helper("table.init", "i64 i32 i32 ->", "xy")
    yield by_helper("ref.func", "-> i64", "x")
    yield by_helper("global.set", "i64 ->", "x")
