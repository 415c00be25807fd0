# jsengine: cflags -O3
"""Reading, writing and converting the raw elements of typed arrays."""

from libc.math cimport INFINITY, NAN, fabs, isnan
from libc.stdint cimport int16_t, int32_t, int8_t, uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.base.platform cimport bits_double, double_bits, likely
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.value cimport as_double, as_int, from_double, from_int, from_int64, from_number, is_int
from jsengine.runtime.operations.conversions cimport double_to_int32

cdef enum:
    HALF_SIGN = 0x8000
    HALF_INFINITY = 0x7C00
    HALF_NAN = 0x7E00
    HALF_FRACTION_BITS = 10
    # How many more fraction bits a double has, and how much greater the bias of its exponent is.
    EXTRA_FRACTION_BITS = 42
    EXTRA_BIAS = 1008

cdef const double HALF_OVERFLOW = 65520
cdef const double LEAST_NORMAL_HALF = 0.00006103515625
cdef const double SUBNORMAL_HALF_SCALE = 16777216
# From here on doubles are integers, so adding it rounds to even.
cdef const double INTEGER_ROUNDER = 4503599627370496.0
cdef uint8_t[12] SHIFTS = [0, 0, 0, 1, 1, 2, 2, 1, 2, 3, 3, 3]
cdef const char** TYPE_NAMES = [
    "Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32", "Float16", "Float32", "Float64",
    "BigInt64", "BigUint64",
]


cdef int element_shift(int element_type) noexcept nogil:
    return SHIFTS[element_type]


cdef const char* element_type_name(int element_type) noexcept nogil:
    return TYPE_NAMES[element_type]


cdef inline int32_t round_to_even(double small) noexcept nogil:
    return <int32_t>double_bits(small + INTEGER_ROUNDER)


cdef uint16_t double_to_half(double number) noexcept nogil:
    cdef double magnitude = fabs(number)
    cdef uint16_t sign = double_bits(number) >> 48 & HALF_SIGN
    cdef uint64_t bits = double_bits(magnitude)
    if isnan(number):
        return HALF_NAN
    if magnitude >= HALF_OVERFLOW:
        return sign | HALF_INFINITY
    if magnitude < LEAST_NORMAL_HALF:
        return sign | round_to_even(magnitude * SUBNORMAL_HALF_SCALE)
    bits += (1ULL << (EXTRA_FRACTION_BITS - 1)) - 1 + (bits >> EXTRA_FRACTION_BITS & 1)
    return sign | ((bits >> EXTRA_FRACTION_BITS) - (EXTRA_BIAS << HALF_FRACTION_BITS))


cdef double half_to_double(uint16_t half) noexcept nogil:
    cdef uint64_t bits = half & (HALF_SIGN - 1)
    cdef double magnitude
    if bits >= HALF_INFINITY:
        magnitude = INFINITY if bits == HALF_INFINITY else NAN
    elif bits >> HALF_FRACTION_BITS:
        magnitude = bits_double((bits + (EXTRA_BIAS << HALF_FRACTION_BITS)) << EXTRA_FRACTION_BITS)
    else:
        magnitude = bits / SUBNORMAL_HALF_SCALE
    return -magnitude if half & HALF_SIGN else magnitude


cdef inline int32_t load_small_integer(int element_type, const void* data, size_t index) noexcept nogil:
    if element_type == ELEMENT_INT8:
        return (<const int8_t*>data)[index]
    elif element_type == ELEMENT_INT16:
        return (<const int16_t*>data)[index]
    elif element_type == ELEMENT_UINT16:
        return (<const uint16_t*>data)[index]
    elif element_type == ELEMENT_INT32:
        return (<const int32_t*>data)[index]
    return (<const uint8_t*>data)[index]


cdef inline double load_double(int element_type, const void* data, size_t index) noexcept nogil:
    if element_type == ELEMENT_FLOAT64:
        return (<const double*>data)[index]
    elif element_type == ELEMENT_FLOAT32:
        return (<const float*>data)[index]
    elif element_type == ELEMENT_FLOAT16:
        return half_to_double((<const uint16_t*>data)[index])
    elif element_type == ELEMENT_UINT32:
        return (<const uint32_t*>data)[index]
    return load_small_integer(element_type, data, index)


cdef inline void store_integer(int element_type, void* data, size_t index, int32_t integer) noexcept nogil:
    if element_type in (ELEMENT_INT32, ELEMENT_UINT32):
        (<int32_t*>data)[index] = integer
    elif element_type in (ELEMENT_INT16, ELEMENT_UINT16):
        (<int16_t*>data)[index] = integer
    elif element_type == ELEMENT_UINT8_CLAMPED:
        (<uint8_t*>data)[index] = max(min(integer, 0xFF), 0)
    else:
        (<int8_t*>data)[index] = integer


cdef inline void store_double(int element_type, void* data, size_t index, double number) noexcept nogil:
    if element_type == ELEMENT_FLOAT64:
        (<double*>data)[index] = number
    elif element_type == ELEMENT_FLOAT32:
        (<float*>data)[index] = <float>number
    elif element_type == ELEMENT_FLOAT16:
        (<uint16_t*>data)[index] = double_to_half(number)
    elif element_type == ELEMENT_UINT8_CLAMPED:
        (<uint8_t*>data)[index] = round_to_even(min(number, 255.0)) if number > 0 else 0
    else:
        store_integer(element_type, data, index, double_to_int32(number))


cdef Value load_number_element(int element_type, const void* data, size_t index) noexcept nogil:
    if element_type <= ELEMENT_INT32:
        return from_int(load_small_integer(element_type, data, index))
    if element_type == ELEMENT_UINT32:
        return from_int64((<const uint32_t*>data)[index])
    cdef double number = load_double(element_type, data, index)
    return from_double(number) if likely(number == number) else from_number(NAN)


cdef void store_number_element(int element_type, void* data, size_t index, Value number) noexcept nogil:
    if is_int(number) and element_type <= ELEMENT_UINT32:
        store_integer(element_type, data, index, as_int(number))
    else:
        store_double(element_type, data, index, as_double(number))


cdef void convert_elements(
    int target_type, void* target, int source_type, const void* source, size_t count
) noexcept nogil:
    cdef size_t index
    if source_type <= ELEMENT_INT32 and target_type <= ELEMENT_UINT32:
        for index in range(count):
            store_integer(target_type, target, index, load_small_integer(source_type, source, index))
    else:
        for index in range(count):
            store_double(target_type, target, index, load_double(source_type, source, index))
