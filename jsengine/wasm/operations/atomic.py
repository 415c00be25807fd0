"""The instructions of https://webassembly.github.io/threads/core/

All are sequentially consistent. Waiting and notifying share their list of waiters with JavaScript's `Atomics`.
"""

from collections.abc import Iterator

from jsengine.wasm.abi import IN_HEAP
from jsengine.wasm.operations.model import ATOMIC, Operation
from jsengine.wasm.operations.state import helper_call

# Each family has these members, in this order: the type of the operands, and how many bits are in memory.
WIDTHS = (("i32", 32), ("i64", 64), ("i32", 8), ("i32", 16), ("i64", 8), ("i64", 16), ("i64", 32))
FIRST_LOAD = 0x10
UPDATES = ("add", "sub", "and", "or", "xor", "xchg")


def aligned(code: int, name: str, signature: str, size: int, body: str) -> Operation:
    check = f"""$word = ptrtoint ptr $p to i64
        $excess = and i64 $word, {size - 1}
        $askew = icmp ne i64 $excess, 0
        trap $askew, alignment"""
    return Operation(ATOMIC + code, name, signature, f"{check}\n{body}" if size > 1 else body, size)


def families(t: str, bits: int) -> Iterator[tuple[str, str, str]]:
    """A name, a signature and a body for each, in the order of their codes."""
    part, is_whole = f"i{bits}", t == f"i{bits}"
    width, unsigned = ("", "") if is_whole else (str(bits), "_u")
    order = f"seq_cst, align {bits // 8}, {IN_HEAP}"
    b, c = (f"$part_{each} = {'bitcast' if is_whole else 'trunc'} {t} ${each} to {part}" for each in "bc")
    result = f"$r = {'bitcast' if is_whole else 'zext'} {part} $old to {t}"
    yield f"load{width}{unsigned}", f"i32 -> {t}", f"$old = load atomic {part}, ptr $p {order}\n{result}"
    yield f"store{width}", f"i32 {t} ->", f"{b}\nstore atomic {part} $part_b, ptr $p {order}"
    for update in UPDATES:
        body = f"{b}\n$old = atomicrmw {update} ptr $p, {part} $part_b {order}\n{result}"
        yield f"rmw{width}.{update}{unsigned}", f"i32 {t} -> {t}", body
    exchange = f"""$pair = cmpxchg ptr $p, {part} $part_b, {part} $part_c seq_cst {order}
        $old = extractvalue {{{{{part}, i1}}}} $pair, 0"""
    yield f"rmw{width}.cmpxchg{unsigned}", f"i32 {t} {t} -> {t}", f"{b}\n{c}\n{exchange}\n{result}"


def operations() -> Iterator[Operation]:
    waiting = (
        ("notify", "i32 i32 -> i32", 4),
        ("wait32", "i32 i32 i64 -> i32", 4),
        ("wait64", "i32 i64 i64 -> i32", 8),
    )
    for code, (name, signature, size) in enumerate(waiting):
        yield aligned(
            code, f"memory.atomic.{name}", signature, size, helper_call(f"memory_{name}", signature, ["ptr $p"])
        )
    yield Operation(None, "atomic.fence", "->", "fence seq_cst")
    for member, (t, bits) in enumerate(WIDTHS):
        for family, (name, signature, body) in enumerate(families(t, bits)):
            yield aligned(FIRST_LOAD + family * len(WIDTHS) + member, f"{t}.atomic.{name}", signature, bits // 8, body)
