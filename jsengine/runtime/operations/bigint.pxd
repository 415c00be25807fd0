"""BigInt values: sign and magnitude, least significant digit first. Zero has no digits; `not_shape` is always 1."""

from libc.stdint cimport int64_t, uint64_t

from jsengine.base.digits cimport Digits
from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport BigInt, String, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.operations.operators cimport Operator, Ordering

cdef BigInt* bigint_from_int64(Isolate* vm, int64_t number) noexcept nogil
cdef BigInt* bigint_from_uint64(Isolate* vm, uint64_t number) noexcept nogil
# StringToBigInt: a BigInt, or undefined.
cdef Value bigint_from_text(Isolate* vm, Text text) except NULL nogil
cdef BigInt* to_bigint(Isolate* vm, Value value) except NULL nogil
cdef String* bigint_to_string(Isolate* vm, BigInt* number, int radix) except NULL nogil
cdef BigInt* bigint_apply(Isolate* vm, Operator operator, BigInt* left, BigInt* right) except NULL nogil
cdef BigInt* bigint_negate(Isolate* vm, BigInt* number) except NULL nogil
cdef BigInt* bigint_bit_not(Isolate* vm, BigInt* number) except NULL nogil
cdef Ordering bigint_compare(Isolate* vm, BigInt* left, BigInt* right) noexcept nogil
cdef Ordering bigint_compare_double(BigInt* left, double right) noexcept nogil
cdef BigInt* bigint_from_digits(Isolate* vm, Digits magnitude, bint negative) except NULL nogil
# The number must be an integer.
cdef BigInt* bigint_from_double(Isolate* vm, double number) except NULL nogil
cdef Digits bigint_magnitude(BigInt* number) noexcept nogil
cdef double bigint_to_double(BigInt* number) noexcept nogil
# Modulo 2**64.
cdef uint64_t bigint_low_bits(BigInt* number) noexcept nogil
# BigInt.asIntN and asUintN.
cdef BigInt* bigint_truncate(Isolate* vm, BigInt* number, uint64_t bits, bint is_signed) except NULL nogil
