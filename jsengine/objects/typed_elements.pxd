"""Raw elements of typed arrays, for the types that hold Numbers."""

from jsengine.heap.core_cells_gen cimport TypedArray, Value

cdef enum ElementType:
    ELEMENT_INT8
    ELEMENT_UINT8
    ELEMENT_UINT8_CLAMPED
    ELEMENT_INT16
    ELEMENT_UINT16
    ELEMENT_INT32
    ELEMENT_UINT32
    ELEMENT_FLOAT16
    ELEMENT_FLOAT32
    ELEMENT_FLOAT64
    ELEMENT_BIGINT64
    ELEMENT_BIGUINT64


cdef inline bint has_fast_element(TypedArray* array, size_t index) noexcept nogil:
    return index < array.fast_length and array.buffer.data != NULL and array.element_type < ELEMENT_BIGINT64


cdef Value load_number_element(int element_type, const void* data, size_t index) noexcept nogil
cdef void store_number_element(int element_type, void* data, size_t index, Value number) noexcept nogil
