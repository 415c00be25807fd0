# cython: infer_types=True
"""After Granlund and Montgomery, "Division by invariant integers using multiplication", with products of 64 bits."""

from libc.stdint cimport uint64_t

from jsengine.backend.low.ir cimport (
    LOW_ADD, LOW_AND, LOW_DIVIDE, LOW_INT32, LOW_LOW_HALF, LOW_MULTIPLY, LOW_REMAINDER, LOW_SHIFT_RIGHT,
    LOW_SHIFT_RIGHT_UNSIGNED, LOW_SIGN_EXTEND, LOW_SUBTRACT, LOW_UNSIGNED_DIVIDE, LOW_UNSIGNED_REMAINDER, LOW_WORD,
    LOW_ZERO_EXTEND, LowFunction, LowValue, low_binary, low_immediate, low_unary,
)
from jsengine.base.platform cimport leading_zeros64


cdef LowValue* signed_quotient(LowFunction* f, LowValue* dividend, uint64_t divisor, int bits) noexcept nogil:
    word = low_unary(f, LOW_SIGN_EXTEND, LOW_WORD, dividend)
    product = low_immediate(f, LOW_MULTIPLY, word, (1ULL << 31 + bits) // divisor + 1)
    floor = low_unary(f, LOW_LOW_HALF, LOW_INT32, low_immediate(f, LOW_SHIFT_RIGHT, product, 31 + bits))
    return low_binary(f, LOW_SUBTRACT, floor, low_immediate(f, LOW_SHIFT_RIGHT, dividend, 31))


cdef LowValue* unsigned_quotient(LowFunction* f, LowValue* dividend, uint64_t divisor, int bits) noexcept nogil:
    if divisor == 1ULL << bits:
        return low_immediate(f, LOW_SHIFT_RIGHT_UNSIGNED, dividend, bits)
    word = low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, dividend)
    # The factor has 33 bits, and adding the dividend stands for the highest.
    product = low_immediate(f, LOW_MULTIPLY, word, (1ULL << 32 + bits) // divisor + 1 - (1ULL << 32))
    total = low_binary(f, LOW_ADD, low_immediate(f, LOW_SHIFT_RIGHT_UNSIGNED, product, 32), word)
    return low_unary(f, LOW_LOW_HALF, LOW_INT32, low_immediate(f, LOW_SHIFT_RIGHT_UNSIGNED, total, bits))


cdef LowValue* low_division(LowFunction* f, int operation, LowValue* left, LowValue* right) noexcept nogil:
    if left.type != LOW_INT32 or left.is_constant or not is_handy_divisor(right):
        return low_binary(f, operation, left, right)
    cdef int bits = 63 - leading_zeros64(2 * right.bits - 1)
    if operation == LOW_UNSIGNED_REMAINDER and right.bits == 1ULL << bits:
        return low_immediate(f, LOW_AND, left, right.bits - 1)
    if operation in (LOW_DIVIDE, LOW_REMAINDER):
        quotient = signed_quotient(f, left, right.bits, bits)
    else:
        quotient = unsigned_quotient(f, left, right.bits, bits)
    if operation in (LOW_DIVIDE, LOW_UNSIGNED_DIVIDE):
        return quotient
    return low_binary(f, LOW_SUBTRACT, left, low_binary(f, LOW_MULTIPLY, quotient, right))
