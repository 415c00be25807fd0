"""The operators, for operands of any type."""

from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.objects.isolate cimport Isolate

cdef enum Operator:
    OPERATOR_ADD
    OPERATOR_SUBTRACT
    OPERATOR_MULTIPLY
    OPERATOR_DIVIDE
    OPERATOR_REMAINDER
    OPERATOR_EXPONENTIATE
    OPERATOR_BIT_AND
    OPERATOR_BIT_OR
    OPERATOR_BIT_XOR
    OPERATOR_SHIFT_LEFT
    OPERATOR_SHIFT_RIGHT
    OPERATOR_SHIFT_RIGHT_UNSIGNED

include "operators_gen.pxi"

cdef Value apply_operator(Isolate* vm, Operator operator, Value left, Value right) except NULL nogil
cdef double exponentiate(double base, double exponent) noexcept nogil
cdef double number_remainder(double dividend, double divisor) noexcept nogil
cdef Value negate_value(Isolate* vm, Value value) except NULL nogil
cdef Value bit_not_value(Isolate* vm, Value value) except NULL nogil
# ToNumeric(value) + step, for ++ and --.
cdef Value step_value(Isolate* vm, Value value, int step) except NULL nogil
# An Ordering, for <, >, <= and >=.
cdef int compare_values(Isolate* vm, Value left, Value right) except -1 nogil
cdef bint strictly_equal(Isolate* vm, Value a, Value b) except -1 nogil
cdef bint loosely_equal(Isolate* vm, Value a, Value b) except -1 nogil
cdef bint same_value(Isolate* vm, Value a, Value b) except -1 nogil
cdef bint same_value_zero(Isolate* vm, Value a, Value b) except -1 nogil
# One of TYPEOF_UNDEFINED and the rest, and its string.
cdef int type_of(Value value) noexcept nogil
cdef String* type_name(int number) noexcept nogil
cdef bint instance_of(Isolate* vm, Value value, Value constructor) except -1 nogil
cdef bint ordinary_has_instance(Isolate* vm, Value constructor, Value value) except -1 nogil
cdef bint inherits_from(Isolate* vm, Object* start, Object* prototype) except -1 nogil
cdef bint has_key_in(Isolate* vm, Value key, Value container) except -1 nogil
