"""Instructions on references: casts, structs, arrays, exceptions and the string builtins.

A reference is a JavaScript value, or a function's cell, and null is 0. An i31 is an int32 value, and no other is.
wasm/aggregates.pxd draws structs and arrays.
"""

from collections.abc import Iterator

from jsengine.tables.abi.facts import constant, offset, size
from jsengine.wasm.abi import (
    FIXED,
    IN_CELL,
    IN_HEADER,
    IN_RUNTIME,
    RARELY,
    STRING_BUILTINS,
    VALUE_TYPES,
    field,
    helper,
    load_at,
    store_at,
)
from jsengine.wasm.operations.model import Operation, Shape
from jsengine.wasm.operations.state import ITEM, by_helper, helper_call

INT_TAG = constant("INT_TAG") - (1 << 64)
# The halves of words that keep the collector from taking a number for a pointer.
LOW_PADDING, HIGH_PADDING = constant("NULL_VALUE"), INT_TAG >> 32
# What an array's elements may be in memory.
ELEMENTS = (*VALUE_TYPES, "i8", "i16")
STRUCT_KIND, LAST_ARRAY_KIND = constant("KIND_WASM_STRUCT"), constant("KIND_WASM_REFERENCE_ARRAY")
assert (constant("KIND_WASM_ARRAY"), LAST_ARRAY_KIND) == (STRUCT_KIND + 1, STRUCT_KIND + 2)
assert offset("WasmReference.type") == offset("WasmStruct.type") == offset("WasmArray.type")
assert size("WasmArray") == size("WasmReferenceArray")

NOT_NULL = "$null = icmp eq i64 $a, 0\ntrap $null, null"
CELL = f"{NOT_NULL}\n$cell = inttoptr i64 $a to ptr"


# Casts. `$x` is the item of a type, and `$y` twice its depth, plus 1 if null passes.


def is_subtype(cell: str) -> str:
    """A type that is not as deep ends in itself, which cannot be the one wanted."""
    return f"""{field("$actual", "ptr", cell, "WasmStruct.type", IN_HEADER)}
        {field("$count", "i32", "$actual", "WasmType.count")}
        $wide_count = zext i32 $count to i64
        $last = sub i64 $wide_count, 1
        $depth = lshr i64 $y, 1
        $level = call i64 @llvm.umin.i64(i64 $depth, i64 $last)
        $ancestors = getelementptr i8, ptr $actual, i64 {size("WasmType")}
        $place = getelementptr ptr, ptr $ancestors, i64 $level
        $ancestor = load ptr, ptr $place, {FIXED}
        {ITEM}
        $fits = icmp eq ptr $ancestor, $item"""


def has_kind(first: int, last: int) -> str:
    """Leaves `$is_kind`. The context stands in for what is no cell."""
    return f"""$tag = and i64 $a, {INT_TAG | 2}
        $is_cell = icmp eq i64 $tag, 0
        $readable = select i1 $is_cell, ptr $cell, ptr %instance
        $kind = load i8, ptr $readable, {IN_HEADER}
        $rank = sub i8 $kind, {first - 256}
        $is_kind = icmp ule i8 $rank, {last - first}"""


def tests() -> dict[str, str]:
    """Each sets `$fits` for a reference that is not null, and ends in the block `$tested`."""
    is_i31, is_aggregate = f"$is_i31 = icmp uge i64 $a, {INT_TAG}", has_kind(STRUCT_KIND, LAST_ARRAY_KIND)
    straight = {
        "anything": "$fits = and i1 true, true",
        "nothing": "$fits = and i1 false, false",
        "eq": f"{is_i31}\n{is_aggregate}\n$fits = or i1 $is_i31, $is_kind",
        "i31": f"{is_i31}\n$fits = or i1 $is_i31, false",
        "struct": f"{has_kind(STRUCT_KIND, STRUCT_KIND)}\n$fits = or i1 $is_kind, false",
        "array": f"{has_kind(STRUCT_KIND + 1, LAST_ARRAY_KIND)}\n$fits = or i1 $is_kind, false",
        # For what is known to have a type.
        "subtype": is_subtype("$cell"),
        "final": f"""{field("$actual", "ptr", "$cell", "WasmStruct.type", IN_HEADER)}\n{ITEM}
            $fits = icmp eq ptr $actual, $item""",
    }
    defined = f"""{is_aggregate}
        br i1 $is_kind, label $typed, label $tested
        $typed:
        {is_subtype("$cell").replace("$fits", "$descends")}
        br label $tested
        $tested:
        $fits = phi i1 [false, $present], [$descends, $typed]"""
    return {name: f"{body}\nbr label $tested\n$tested:" for name, body in straight.items()} | {"defined": defined}


def casts() -> Iterator[Operation]:
    """Each cast follows its test."""
    for name, test in tests().items():
        body = f"""$cell = inttoptr i64 $a to ptr
            $null = icmp eq i64 $a, 0
            br i1 $null, label $absent, label $present
            $absent:
            $nullable = trunc i64 $y to i1
            br label $known
            $present:
            {test}
            br label $known
            $known:
            $holds = phi i1 [$nullable, $absent], [$fits, $tested]"""
        yield Operation(
            None, f"ref.test.{name}", "i64 -> i32", f"{body}\n$r = zext i1 $holds to i32", is_condition=True
        )
        body += "\n$fails = xor i1 $holds, true\ntrap $fails, cast\n$r = add i64 $a, 0"
        yield Operation(None, f"ref.cast.{name}", "i64 -> i64", body)
    yield Operation(None, "ref.as_non_null", "i64 -> i64", f"{NOT_NULL}\n$r = add i64 $a, 0")
    # For call_indirect, where the type may have subtypes.
    body = f"""{CELL.replace("$null, null", "$null, signature")}\n{is_subtype("$cell")}
        $fails = xor i1 $fits, true\ntrap $fails, signature\n$r = add i64 $a, 0"""
    yield Operation(None, "signature.cast", "i64 -> i64", body)


def small_integers() -> Iterator[Operation]:
    body = f"""$raised = shl i32 $a, 1
        $number = ashr i32 $raised, 1
        $word = zext i32 $number to i64
        $r = or i64 $word, {INT_TAG}"""
    yield Operation(None, "ref.i31", "i32 -> i64", body)
    for sign, mask in (("s", -1), ("u", (1 << 31) - 1)):
        body = f"{NOT_NULL}\n$number = trunc i64 $a to i32\n$r = and i32 $number, {mask}"
        yield Operation(None, f"i31.get_{sign}", "i64 -> i32", body)


# Structs. `$x` is the offset of a field.


def barrier(value: str) -> str:
    """After `value` has been stored at `$place` in `$cell`."""
    return f"""{field("$flags", "i8", "$cell", "Cell.gc", IN_RUNTIME)}
        $armed = and i8 $flags, {constant("GC_ARMED")}
        $watched = icmp ne i8 $armed, 0
        br i1 $watched, label $tell, label $stored, {RARELY}
        $tell:
        {helper("$barrier", "barrier")}
        call hostcc void $barrier(ptr %instance, ptr $cell, ptr $place, i64 {value})
        br label $stored
        $stored:"""


def allocation() -> Operation:
    """`$x` is the item of the type, and `$y` the size. No collection may come before every field is initialized."""
    header = "\n".join(
        f"{field(f'${name}', 'i64', '$item', f'WasmType.{name}')}\n"
        + store_at(f"${name}_copy", f"i64 ${name}", "$top", 8 * index, IN_HEADER)
        for index, name in enumerate(("header", "object_shape", "overflow"))
    )
    body = f"""{ITEM}
        {field("$heap", "ptr", "%instance", "WasmContext.limits")}
        {field("$top", "ptr", "$heap", "Heap.top", IN_RUNTIME)}
        {field("$end", "ptr", "$heap", "Heap.end", IN_RUNTIME)}
        $next = getelementptr i8, ptr $top, i64 $y
        $full = icmp ugt ptr $next, $end
        br i1 $full, label $refill, label $bump, {RARELY}
        $bump:
        store ptr $next, ptr $top.at, {IN_RUNTIME}
        {header}
        {store_at("$type_copy", "ptr $item", "$top", offset("WasmStruct.type"), IN_HEADER)}
        $bumped = ptrtoint ptr $top to i64
        br label $made
        $refill:
        {helper_call("struct_new_default", "->", ["i64 $x"])}
        br label $refilled
        $refilled:
        br label $made
        $made:
        $r = phi i64 [$bumped, $bump], [$outcome, $refilled]"""
    return Operation(None, "struct.allocate", "-> i64", body)


def halves(t: str) -> list[tuple[str, int]]:
    """The LLVM types of the pieces of a field, and their offsets."""
    return [("i64", 0), ("i64", 16)] if t == "v128" else [(str(Shape(t)), 0)]


def write_field(t: str, value: str, is_new: bool) -> str:
    lines = ["$place = getelementptr i8, ptr $cell, i64 $x"]
    for index, (piece, at) in enumerate(halves(t)):
        stored = f"$half{index}" if t == "v128" else value
        if t == "v128":
            lines.append(f"{stored} = extractelement <2 x i64> {value}, i32 {index}")
        lines.append(store_at(f"$piece{index}", f"{piece} {stored}", "$place", at, f"align 4, {IN_CELL}"))
        width = 4 if t in ("i32", "f32") else 8
        if is_new:
            lines.append(store_at(f"$above{index}", f"i32 {HIGH_PADDING}", "$place", at + width, IN_CELL))
        if is_new and width == 8:
            lines.append(store_at(f"$below{index}", f"i32 {LOW_PADDING}", "$place", at - 4, IN_CELL))
    return "\n".join(lines)


def read_field(t: str) -> str:
    if t != "v128":
        return load_at("$r", str(Shape(t)), "$cell", "$x", f"align 4, {IN_CELL}")
    return f"""{load_at("$low", "i64", "$cell", "$x", f"align 4, {IN_CELL}")}
        {load_at("$high", "i64", "$low.at", halves(t)[1][1], f"align 4, {IN_CELL}")}
        $half = insertelement <2 x i64> poison, i64 $low, i32 0
        $r = insertelement <2 x i64> $half, i64 $high, i32 1"""


def structs() -> Iterator[Operation]:
    """An `init` takes a value from under the new struct. Each family is in the order of VALUE_TYPES."""
    fresh = "$cell = inttoptr i64 $b to ptr\n$r = add i64 $b, 0"
    yield allocation()
    yield by_helper("struct.new_default", "-> i64", "x")
    for t in VALUE_TYPES:
        yield Operation(None, f"struct.get.{t}", f"i64 -> {t}", f"{CELL}\n{read_field(t)}")
    for t in VALUE_TYPES:
        yield Operation(None, f"struct.set.{t}", f"i64 {t} ->", f"{CELL}\n{write_field(t, '$b', False)}")
    for t in VALUE_TYPES:
        yield Operation(None, f"struct.init.{t}", f"{t} i64 -> i64", f"{fresh}\n{write_field(t, '$a', True)}")
    body = f"{CELL}\n{write_field('i64', '$b', False)}\n{barrier('$b')}"
    yield Operation(None, "struct.set.reference", "i64 i64 ->", body)
    yield Operation(None, "struct.init.reference", "i64 i64 -> i64", f"{fresh}\n{write_field('i64', '$a', False)}")


def arrays() -> Iterator[Operation]:
    """Each family is in the order of ELEMENTS. `init` is as for a struct."""
    length = f"{CELL}\n{field('$length', 'i64', '$cell', 'WasmArray.length')}"

    def element(t: str) -> str:
        # A loop must not be left with only a pointer outside the array, which the collector would not recognize.
        return f"""{length}
            $index = zext i32 $b to i64
            $outside = icmp uge i64 $index, $length
            trap $outside, array
            $first = getelementptr i8, ptr $cell, i64 {size("WasmArray")}
            $place = getelementptr {Shape(t)}, ptr $first, i64 $index
            call void (...) @llvm.fake.use(i64 $a)"""

    def write(t: str, value: str) -> str:
        narrowing = "bitcast" if t in VALUE_TYPES else "trunc"
        return f"""$element = {narrowing} {Shape(carrier(t))} {value} to {Shape(t)}
            store {Shape(t)} $element, ptr $place, align 1, {IN_CELL}"""

    def carrier(t: str) -> str:
        return t if t in VALUE_TYPES else "i32"

    for t in ELEMENTS:
        body = f"""{element(t)}\n$element = load {Shape(t)}, ptr $place, align 1, {IN_CELL}
            $r = {"bitcast" if t in VALUE_TYPES else "zext"} {Shape(t)} $element to {Shape(carrier(t))}"""
        yield Operation(None, f"array.get.{t}", f"i64 i32 -> {carrier(t)}", body)
    for t in ELEMENTS:
        yield Operation(None, f"array.set.{t}", f"i64 i32 {carrier(t)} ->", f"{element(t)}\n{write(t, '$c')}")
    for t in ELEMENTS:
        body = f"$cell = inttoptr i64 $b to ptr\n$place = getelementptr i8, ptr $cell, i64 $x\n{write(t, '$a')}"
        yield Operation(None, f"array.init.{t}", f"{carrier(t)} i64 -> i64", f"{body}\n$r = add i64 $b, 0")
    body = f"{element('i64')}\n{write('i64', '$c')}\n{barrier('$c')}"
    yield Operation(None, "array.set.reference", "i64 i32 i64 ->", body)
    yield Operation(None, "array.len", "i64 -> i32", f"{length}\n$r = trunc i64 $length to i32")
    # Operands that do not fit are stashed: a count, and then a value or another index.
    yield by_helper("array.new", "-> i64", "x")
    yield by_helper("array.new_default", "i32 -> i64", "x")
    yield by_helper("array.new_data", "i32 i32 -> i64", "xy")
    yield by_helper("array.new_elem", "i32 i32 -> i64", "xy")
    yield by_helper("array.fill", "i64 i32 ->")
    yield by_helper("array.copy", "i64 i32 i64 ->")
    yield by_helper("array.init_data", "i64 i32 i32 ->", "x")
    yield by_helper("array.init_elem", "i64 i32 i32 ->", "x")


def exceptions() -> Iterator[Operation]:
    """A call that has a handler goes through the context's guard, which leaves what is thrown in `caught`."""
    caught = field("$caught", "i64", "%instance", "WasmContext.caught", IN_RUNTIME)
    body = f"{caught}\n$holds = icmp ne i64 $caught, 0\n$r = zext i1 $holds to i32"
    yield Operation(None, "exception.is_caught", "-> i32", body, is_condition=True)
    body = f"{caught}\nstore i64 0, ptr $caught.at, {IN_RUNTIME}\n$r = add i64 $caught, 0"
    yield Operation(None, "exception.take", "-> i64", body)
    yield by_helper("exception.new", "i64 -> i64", "x")
    yield by_helper("exception.payload", "i64 -> i64", "x")
    yield by_helper("exception.throw", "i64 ->")

    def guarded(receiver: str) -> str:
        return f"""{store_at("$code_copy", "ptr $code", "%instance", offset("WasmContext.guarded_code"), IN_RUNTIME)}
            {store_at("$own", f"ptr {receiver}", "%instance", offset("WasmContext.guarded_receiver"), IN_RUNTIME)}
            {field("$r", "i64", "%instance", "WasmContext.guard")}"""

    body = f"""{field("$entries", "ptr", "%instance", "WasmContext.entries")}
        {load_at("$code", "ptr", "$entries", "$x", IN_RUNTIME)}"""
    yield Operation(None, "guard.function", "-> i64", f"{body}\n{guarded('%instance')}")
    body = f"""$cell = inttoptr i64 $a to ptr
        {field("$entry", "ptr", "$cell", "WasmReference.entry", IN_RUNTIME)}
        {field("$receiver", "ptr", "$cell", "WasmReference.receiver", IN_RUNTIME)}
        $code = load ptr, ptr $entry, {IN_RUNTIME}"""
    yield Operation(None, "guard.reference", "i64 -> i64", f"{body}\n{guarded('$receiver')}")


def operations() -> Iterator[Operation]:
    for group in (casts, small_integers, structs, arrays, exceptions):
        yield from group()
    yield from (by_helper(f"string.{name}", signature) for name, signature in STRING_BUILTINS.items())
