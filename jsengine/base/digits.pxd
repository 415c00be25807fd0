"""Arithmetic on the magnitudes of BigInts, apart from any heap.

A magnitude is an array of 64-bit digits, least significant first, whose last digit is not zero. The caller provides
the room for a result, apart from the operands; a function returns the result's length without leading zeros.
Whatever takes `limits` polls them.
"""

from libc.stdint cimport int64_t, uint64_t

from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport leading_zeros64

ctypedef uint64_t Digit


cdef extern from *:
    ctypedef unsigned long long DoubleDigit "unsigned __int128"
    ctypedef long long SignedDoubleDigit "__int128"

cdef enum:
    DIGIT_BITS = 64
    # The size limit of a BigInt: 2**30 bits, as in V8.
    MAX_BIGINT_DIGITS = 1 << 24
    DOUBLE_DIGITS = 18

cdef enum DigitsLogic:
    DIGITS_AND
    DIGITS_OR
    DIGITS_XOR

cdef struct Digits:
    const Digit* data
    size_t length


cdef inline Digits trimmed_digits(const Digit* data, size_t length) noexcept nogil:
    while length and not data[length - 1]:
        length -= 1
    return Digits(data, length)


cdef inline uint64_t digits_bit_length(Digits a) noexcept nogil:
    return a.length * DIGIT_BITS - leading_zeros64(a.data[a.length - 1]) if a.length else 0


cdef int digits_compare(Digits a, Digits b) noexcept nogil
# Room: one more than the longer operand. `out` may be `a`.
cdef size_t digits_add(Digit* out, Digits a, Digits b) noexcept nogil
# Requires a >= b. Room: a.length. `out` may be `a`.
cdef size_t digits_subtract(Digit* out, Digits a, Digits b) noexcept nogil
# a * factor + addend. Room: a.length + 1. `out` may be `a`.
cdef size_t digits_scale(Digit* out, Digits a, Digit factor, Digit addend) noexcept nogil
# Room: a.length + b.length, all of which is written.
cdef int64_t digits_multiply(Limits* limits, Digit* out, Digits a, Digits b) except -1 nogil
# Writes a.length digits and returns the remainder. `quotient` may be `a`.
cdef Digit digits_divide_by_digit(Digit* quotient, Digits a, Digit divisor) noexcept nogil
# Requires a.length >= b.length > 0. Writes a.length - b.length + 1 and b.length digits; either output may be NULL.
cdef int digits_divide(Limits* limits, Digit* quotient, Digit* remainder, Digits a, Digits b) except -1 nogil
# Room: a.length + shift // 64 + 1, all of which is written.
cdef size_t digits_shift_left(Digit* out, Digits a, uint64_t shift) noexcept nogil
# Requires shift // 64 <= a.length. Room: a.length - shift // 64, and one more to round up.
cdef size_t digits_shift_right(Digit* out, Digits a, uint64_t shift, bint round_up) noexcept nogil
# Works on two's complements; `negative` holds a's sign and receives the result's. Room: as for digits_add.
cdef size_t digits_logic(Digit* out, DigitsLogic logic, Digits a, bint* negative, Digits b, bint b_sign) noexcept nogil
# The low `bits` bits of a, or of -a. Room: bits / 64, rounded up. `out` may be `a`.
cdef size_t digits_truncate(Digit* out, Digits a, bint negate, uint64_t bits) noexcept nogil

# a * 2**exponent, rounded to nearest with ties to even.
cdef double digits_to_double(Digits a, int exponent) noexcept nogil
# The magnitude of a finite number, without its fraction. Room: DOUBLE_DIGITS.
cdef size_t digits_from_double(Digit* out, double number) noexcept nogil
