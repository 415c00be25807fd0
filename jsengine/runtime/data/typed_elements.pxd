"""Raw elements of typed arrays, for the types that hold Numbers."""

from libc.stdint cimport uint16_t

from jsengine.heap.core_cells_gen cimport TypedArray, Value

include "typed_elements_gen.pxi"


cdef inline bint has_fast_element(TypedArray* array, size_t index) noexcept nogil:
    return index < array.fast_length and array.buffer.data != NULL and array.element_type < ELEMENT_BIGINT64


cdef Value load_number_element(int element_type, const void* data, size_t index) noexcept nogil
cdef void store_number_element(int element_type, void* data, size_t index, Value number) noexcept nogil
# The base-2 logarithm of an element's size in bytes.
cdef int element_shift(int element_type) noexcept nogil
# "Int8", "Uint8Clamped" and so on.
cdef const char* element_type_name(int element_type) noexcept nogil
# Converts elements between two types that both hold Numbers. The ranges must not overlap.
cdef void convert_elements(
    int target_type, void* target, int source_type, const void* source, size_t count
) noexcept nogil
cdef uint16_t double_to_half(double number) noexcept nogil
cdef double half_to_double(uint16_t half) noexcept nogil
