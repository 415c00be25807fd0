"""Typed arrays and data views: their bounds and elements. A DataView is laid out as a Uint8Array.

Any script may detach or resize the buffer, so take the length and the data anew after one has run.
"""

from libc.stdint cimport int64_t, uint8_t

from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport ArrayBuffer, Object, TypedArray, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.data.typed_elements cimport ELEMENT_BIGINT64

cdef enum:
    # As a length: the view follows the length of its resizable buffer.
    TRACKING_LENGTH = -1
    # As a length: the buffer is detached, or has become too short.
    OUT_OF_BOUNDS = -1


cdef inline int64_t typed_array_length(TypedArray* array) noexcept nogil:
    """May be OUT_OF_BOUNDS."""
    if likely(array.fast_length and array.buffer.data):
        return array.fast_length
    return measure_typed_array(array)


cdef inline uint8_t* typed_array_data(TypedArray* array) noexcept nogil:
    return array.buffer.data + array.byte_offset


cdef inline bint holds_bigints(int element_type) noexcept nogil:
    return element_type >= ELEMENT_BIGINT64


cdef int64_t measure_typed_array(TypedArray* array) noexcept nogil
# The length; throws if the array is out of bounds.
cdef int64_t validate_typed_array(Isolate* vm, TypedArray* array) except -1 nogil
# Zero if it is out of bounds.
cdef size_t typed_array_byte_length(TypedArray* array) noexcept nogil

# The numbers of intrinsics.
cdef int typed_array_constructor_of(int element_type) noexcept nogil
cdef int typed_array_prototype_of(int element_type) noexcept nogil
# Zeroed, with a buffer of its own. A NULL prototype means the current realm's.
cdef TypedArray* new_typed_array(Isolate* vm, int element_type, int64_t length, Object* prototype) except NULL nogil
cdef TypedArray* copy_typed_array(
    Isolate* vm, int element_type, TypedArray* source, Object* prototype
) except NULL nogil
# A KIND_TYPED_ARRAY or KIND_DATA_VIEW, whose range has been checked.
cdef TypedArray* new_buffer_view(
    Isolate* vm, int kind, Object* prototype, int element_type, ArrayBuffer* buffer, size_t byte_offset, int64_t length
) noexcept nogil

# ToBigInt or ToNumber, as the type requires.
cdef Value to_element_value(Isolate* vm, int element_type, Value value) except NULL nogil
# Raw elements of any type; what is stored comes from to_element_value.
cdef Value load_element(Isolate* vm, int element_type, const void* data, size_t index) noexcept nogil
cdef void store_element(int element_type, void* data, size_t index, Value value) noexcept nogil
# TypedArrayGetElement and TypedArraySetElement, for any index.
cdef Value typed_array_get(Isolate* vm, TypedArray* array, int64_t index) noexcept nogil
cdef int typed_array_set(Isolate* vm, TypedArray* array, int64_t index, Value value) except -1 nogil
