"""Dividing an int32 by a constant takes a multiplication, which is several times quicker than the instruction."""

from jsengine.backend.low.ir cimport LowFunction, LowValue


cdef inline bint is_handy_divisor(LowValue* divisor) noexcept nogil:
    return divisor.is_constant and 0 < divisor.bits <= 0x7FFFFFFF


# Like `low_binary`, for a quotient or a remainder.
cdef LowValue* low_division(LowFunction* f, int operation, LowValue* left, LowValue* right) noexcept nogil
