"""Bounds on an int32, as far as the few operations that made it tell."""

from jsengine.jit import operations as ops
from jsengine.jit.graph import INT32_MAX, INT32_MIN, Node

Range = tuple[int, int]

ANY_INT32 = (INT32_MIN, INT32_MAX)
# A checked operation may yet lose its check, if all its users want only the low bits; its exact value is then unknown.
UNBOUNDED = (-(1 << 63), 1 << 63)
STORED_RANGES = {"i8": (-0x80, 0x7F), "u8": (0, 0xFF), "i16": (-0x8000, 0x7FFF), "u16": (0, 0xFFFF)}
FIXED_RANGES = {ops.CODE_UNIT: (0, 0xFFFF), ops.BOOL_TO_INT32: (0, 1), ops.LEADING_ZEROS: (0, 32)}
SUMS = (ops.ADD, ops.CHECKED_ADD, ops.EXACT_ADD)
DIFFERENCES = (ops.SUBTRACT, ops.CHECKED_SUBTRACT, ops.EXACT_SUBTRACT)
PRODUCTS: tuple[ops.Operation, ...] = (
    ops.MULTIPLY,
    ops.CHECKED_MULTIPLY,
    ops.CHECKED_SCALE,
    ops.SMALL_MULTIPLY,
    ops.EXACT_MULTIPLY,
    ops.CHECKED_SMALL_SCALE,
)
ARITHMETIC = {*SUMS, *DIFFERENCES, *PRODUCTS}
DEPTH = 4


def fits_int32(bounds: Range) -> bool:
    return INT32_MIN <= bounds[0] and bounds[1] <= INT32_MAX


def exact_range(node: Node, depth: int = DEPTH) -> Range:
    """Of a sum, difference or product before it is wrapped or checked."""
    (low, high), (other_low, other_high) = (range_of(part, depth - 1) for part in node.inputs)
    if node.op in SUMS:
        return low + other_low, high + other_high
    if node.op in DIFFERENCES:
        return low - other_high, high - other_low
    corners = (low * other_low, low * other_high, high * other_low, high * other_high)
    return min(corners), max(corners)


def range_of(node: Node, depth: int = DEPTH) -> Range:
    op = node.op
    if op is ops.CONSTANT:
        return node.data, node.data
    if op in (ops.CHECKED_ADD, ops.CHECKED_SUBTRACT, ops.CHECKED_SMALL_SCALE, ops.UNSIGNED_TO_INT32):
        return UNBOUNDED
    if op is ops.LOAD:
        return STORED_RANGES.get(node.data.storage, ANY_INT32)
    if not op.modular and op not in ARITHMETIC:
        return FIXED_RANGES.get(op, ANY_INT32)
    last = node.inputs[-1]
    if op is ops.BIT_AND and last.op is ops.CONSTANT and last.data >= 0:
        return 0, last.data
    if op is ops.UNSIGNED_REMAINDER:
        return 0, last.data - 1
    if op is ops.SHIFT_RIGHT and last.op is ops.CONSTANT:
        return INT32_MIN >> last.data, INT32_MAX >> last.data
    if op is ops.SHIFT_RIGHT_UNSIGNED and last.op is ops.CONSTANT and last.data:
        return 0, 0xFFFFFFFF >> last.data
    if depth and op is ops.SAME_INT32:
        bounds = range_of(last, depth - 1)
    elif depth and op is ops.SHIFT_LEFT and last.op is ops.CONSTANT:
        low, high = range_of(node.inputs[0], depth - 1)
        bounds = low << last.data, high << last.data
    elif depth and op in ARITHMETIC:
        bounds = exact_range(node, depth)
    else:
        bounds = FIXED_RANGES.get(op, ANY_INT32)
    return bounds if fits_int32(bounds) else ANY_INT32
