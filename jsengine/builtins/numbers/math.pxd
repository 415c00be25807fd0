"""The Math object. The optimizer recognizes the functions declared here."""

from libc.stdint cimport uint64_t

from jsengine.heap.core_cells_gen cimport Realm, Value
from jsengine.objects.isolate cimport Arguments, Isolate

# The `variant` of math_unary.
cdef enum MathFunction:
    MATH_ACOS
    MATH_ACOSH
    MATH_ASIN
    MATH_ASINH
    MATH_ATAN
    MATH_ATANH
    MATH_CBRT
    MATH_COS
    MATH_COSH
    MATH_EXP
    MATH_EXPM1
    MATH_F16ROUND
    MATH_LOG
    MATH_LOG10
    MATH_LOG1P
    MATH_LOG2
    MATH_SIGN
    MATH_SIN
    MATH_SINH
    MATH_TAN
    MATH_TANH

ctypedef double (*UnaryMath)(double number) noexcept nogil

cdef void install_math(Isolate* vm) noexcept nogil
cdef UnaryMath unary_math_function(int variant) noexcept nogil
cdef double round_half_to_positive(double number) noexcept nogil
# From two words.
cdef void seed_random(Realm* realm, const uint64_t* seed) noexcept nogil
cdef double next_random(Realm* realm) noexcept nogil

cdef Value math_unary(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_abs(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_ceil(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_floor(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_round(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_trunc(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_sqrt(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_fround(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_clz32(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_imul(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_max(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_min(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_pow(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_atan2(Isolate* vm, Arguments* args) except NULL nogil
cdef Value math_random(Isolate* vm, Arguments* args) except NULL nogil
