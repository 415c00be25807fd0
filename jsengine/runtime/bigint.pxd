"""BigInt values: sign and magnitude, least significant digit first. Zero has no digits; `not_shape` is always 1."""

from libc.stdint cimport int64_t, uint64_t

from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport BigInt, String, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.operators cimport Operator, Ordering

cdef BigInt* bigint_from_int64(Isolate* vm, int64_t number) noexcept nogil
cdef BigInt* bigint_from_uint64(Isolate* vm, uint64_t number) noexcept nogil
# StringToBigInt: a BigInt, or undefined.
cdef Value bigint_from_text(Isolate* vm, Text text) except NULL nogil
cdef BigInt* to_bigint(Isolate* vm, Value value) except NULL nogil
cdef String* bigint_to_string(Isolate* vm, BigInt* number, int radix) except NULL nogil
cdef BigInt* bigint_apply(Isolate* vm, Operator operator, BigInt* left, BigInt* right) except NULL nogil
cdef BigInt* bigint_negate(Isolate* vm, BigInt* number) except NULL nogil
cdef BigInt* bigint_bit_not(Isolate* vm, BigInt* number) except NULL nogil
cdef Ordering bigint_compare(BigInt* left, BigInt* right) noexcept nogil
cdef Ordering bigint_compare_double(BigInt* left, double right) noexcept nogil
