# cython: infer_types=True
"""A checked operation may yet lose its check, if all its users want only the low bits; its value is then unbounded."""

from libc.stdint cimport INT32_MAX, INT32_MIN, UINT32_MAX, int64_t

from jsengine.backend.low.ir cimport STORED_INT16, STORED_INT32, STORED_INT8, storage_shift
from jsengine.jit.graph.nodes cimport Node, field_of, input_of, last_of
from jsengine.jit.graph.numbers_gen cimport (
    DO_ADD, DO_BIT_AND, DO_BOOL_TO_INT32, DO_CHECKED_ADD, DO_CHECKED_MULTIPLY, DO_CHECKED_SCALE, DO_CHECKED_SMALL_SCALE,
    DO_CHECKED_SUBTRACT, DO_CODE_UNIT, DO_CONSTANT, DO_EXACT_ADD, DO_EXACT_MULTIPLY, DO_EXACT_SUBTRACT,
    DO_LEADING_ZEROS, DO_LOAD, DO_MULTIPLY, DO_SAME_INT32, DO_SHIFT_LEFT, DO_SHIFT_RIGHT, DO_SHIFT_RIGHT_UNSIGNED,
    DO_SMALL_MULTIPLY, DO_SUBTRACT, DO_UNSIGNED_REMAINDER, DO_UNSIGNED_TO_INT32,
)

cdef enum:
    DEPTH = 4

cdef extern from *:
    const int64_t FAR "(1LL << 60)"


cdef bint is_sum(int op) noexcept nogil:
    return op in (DO_ADD, DO_CHECKED_ADD, DO_EXACT_ADD)


cdef bint is_difference(int op) noexcept nogil:
    return op in (DO_SUBTRACT, DO_CHECKED_SUBTRACT, DO_EXACT_SUBTRACT)


cdef bint is_product(int op) noexcept nogil:
    return op in (
        DO_MULTIPLY, DO_CHECKED_MULTIPLY, DO_CHECKED_SCALE, DO_SMALL_MULTIPLY, DO_EXACT_MULTIPLY, DO_CHECKED_SMALL_SCALE
    )


cdef bint fits_int32(Range bounds) noexcept nogil:
    return INT32_MIN <= bounds.low and bounds.high <= INT32_MAX


cdef Range exact_range_within(Node* node, int depth) noexcept nogil:
    left, right = range_within(input_of(node, 0), depth - 1), range_within(input_of(node, 1), depth - 1)
    if not fits_int32(left) or not fits_int32(right):
        return Range(-FAR, FAR)
    if is_sum(node.op):
        return Range(left.low + right.low, left.high + right.high)
    if is_difference(node.op):
        return Range(left.low - right.high, left.high - right.low)
    a, b, c, d = left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high
    return Range(min(a, b, c, d), max(a, b, c, d))


cdef Range exact_range(Node* node) noexcept nogil:
    return exact_range_within(node, DEPTH)


cdef Range range_within(Node* node, int depth) noexcept nogil:
    cdef Range bounds = Range(INT32_MIN, INT32_MAX)
    cdef int op = node.op, bits
    if op == DO_CONSTANT:
        return Range(node.data, node.data)
    if op in (DO_CHECKED_ADD, DO_CHECKED_SUBTRACT, DO_CHECKED_SMALL_SCALE, DO_UNSIGNED_TO_INT32):
        return Range(-FAR, FAR)
    if op == DO_LOAD and field_of(node).storage < STORED_INT32:
        bits = 8 << storage_shift(field_of(node).storage)
        if field_of(node).storage in (STORED_INT8, STORED_INT16):
            return Range(-(1 << bits - 1), (1 << bits - 1) - 1)
        return Range(0, (1 << bits) - 1)
    if op in (DO_CODE_UNIT, DO_BOOL_TO_INT32, DO_LEADING_ZEROS):
        return Range(0, 0xFFFF if op == DO_CODE_UNIT else 1 if op == DO_BOOL_TO_INT32 else 32)
    if node.inputs.count == 0:
        return bounds
    last = last_of(&node.inputs)
    if last.op == DO_CONSTANT:
        if op == DO_BIT_AND and last.data >= 0:
            return Range(0, last.data)
        if op == DO_UNSIGNED_REMAINDER:
            return Range(0, last.data - 1)
        if op == DO_SHIFT_RIGHT:
            return Range(bounds.low >> last.data, bounds.high >> last.data)
        if op == DO_SHIFT_RIGHT_UNSIGNED and last.data:
            return Range(0, UINT32_MAX >> last.data)
    if depth and op == DO_SAME_INT32:
        bounds = range_within(last, depth - 1)
    elif depth and op == DO_SHIFT_LEFT and last.op == DO_CONSTANT:
        bounds = range_within(input_of(node, 0), depth - 1)
        if fits_int32(bounds):
            bounds = Range(bounds.low * (1LL << last.data), bounds.high * (1LL << last.data))
    elif depth and (is_sum(op) or is_difference(op) or is_product(op)):
        bounds = exact_range_within(node, depth)
    return bounds if fits_int32(bounds) else Range(INT32_MIN, INT32_MAX)


cdef Range range_of(Node* node) noexcept nogil:
    return range_within(node, DEPTH)


cdef int without_check(int op) noexcept nogil:
    if op in (DO_CHECKED_ADD, DO_EXACT_ADD):
        return DO_ADD
    if op in (DO_CHECKED_SUBTRACT, DO_EXACT_SUBTRACT):
        return DO_SUBTRACT
    if op in (DO_EXACT_MULTIPLY, DO_SMALL_MULTIPLY, DO_CHECKED_SMALL_SCALE):
        return DO_MULTIPLY
    if op == DO_CHECKED_MULTIPLY:
        return DO_CHECKED_SCALE
    return DO_SAME_INT32 if op == DO_UNSIGNED_TO_INT32 else op


cdef bint needs_whole_inputs(int op) noexcept nogil:
    return op in (DO_SMALL_MULTIPLY, DO_CHECKED_SMALL_SCALE, DO_CHECKED_MULTIPLY)
