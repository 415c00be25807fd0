"""A JavaScript value in 64 bits.

    0000 pppp pppp pppp   the address of a cell; NULL is no value, and means that an exception is pending
    0000 0000 0000 00ss   null, false, true, undefined or the hole: all have bit 1 set, which no address has
    0002 .... to FFFC ..  a double, plus 2**49
    FFFE 0000 iiii iiii   an int32

A whole number may be held either way. A property Key is an interned string, a symbol, or an array index tagged like
an int32; the collector reads it as a Value.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.base.platform cimport bits_double, double_bits
from jsengine.heap.core_cells_gen cimport Cell, FIRST_OBJECT_KIND, KIND_BIGINT, KIND_STRING, KIND_SYMBOL, Key, Value

include "value_gen.pxi"

cdef extern from *:
    const int64_t MAX_SAFE_INTEGER "9007199254740991LL"


cdef inline bint is_int(Value value) noexcept nogil:
    return <uint64_t>value >= INT_TAG


cdef inline bint is_number(Value value) noexcept nogil:
    return <uint64_t>value & INT_TAG != 0


cdef inline bint is_cell(Value value) noexcept nogil:
    return <uint64_t>value & (INT_TAG | 2) == 0


cdef inline bint is_nullish(Value value) noexcept nogil:
    return <uint64_t>value | 8 == <uint64_t>UNDEFINED


cdef inline bint is_boolean(Value value) noexcept nogil:
    return <uint64_t>value | 1 == <uint64_t>TRUE


cdef inline bint has_kind(Value value, int kind) noexcept nogil:
    return is_cell(value) and (<Cell*>value).kind == kind


cdef inline bint is_object(Value value) noexcept nogil:
    return is_cell(value) and (<Cell*>value).kind >= FIRST_OBJECT_KIND


cdef inline bint is_string(Value value) noexcept nogil:
    return has_kind(value, KIND_STRING)


cdef inline bint is_symbol(Value value) noexcept nogil:
    return has_kind(value, KIND_SYMBOL)


cdef inline bint is_bigint(Value value) noexcept nogil:
    return has_kind(value, KIND_BIGINT)


cdef inline int32_t as_int(Value value) noexcept nogil:
    return <int32_t><uint64_t>value


cdef inline double as_double(Value number) noexcept nogil:
    """Of any number, int32 or not."""
    if is_int(number):
        return as_int(number)
    return bits_double(<uint64_t>number - DOUBLE_OFFSET)


cdef inline Value from_int(int32_t number) noexcept nogil:
    return <Value>(INT_TAG | <uint32_t>number)


cdef inline Value from_bool(bint truth) noexcept nogil:
    return <Value>(<uint64_t>FALSE | (truth != 0))


cdef inline Value from_double(double number) noexcept nogil:
    """For the results of arithmetic, whose NaNs carry no payload."""
    return <Value>(double_bits(number) + DOUBLE_OFFSET)


cdef inline Value from_number(double number) noexcept nogil:
    """For any double: an int32 where that is exact, and the one NaN."""
    if -2147483648.0 <= number <= 2147483647.0:
        if double_bits(<double><int32_t>number) == double_bits(number):
            return from_int(<int32_t>number)
    elif number != number:
        return <Value>(0x7FF8000000000000ULL + DOUBLE_OFFSET)
    return from_double(number)


cdef inline Value from_int64(int64_t number) noexcept nogil:
    return from_int(<int32_t>number) if number == <int32_t>number else from_double(<double>number)


cdef inline Key index_key(uint32_t index) noexcept nogil:
    """The index must be below 2**32 - 1."""
    return <Key>(INT_TAG | index)


cdef inline bint is_index_key(Key key) noexcept nogil:
    return <uint64_t>key >= INT_TAG


cdef inline uint32_t key_index(Key key) noexcept nogil:
    return <uint32_t><uint64_t>key
