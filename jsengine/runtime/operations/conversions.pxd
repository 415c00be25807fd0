"""Type conversion: https://tc39.es/ecma262/#sec-type-conversion"""

from libc.stdint cimport int32_t, int64_t

from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport Cell, KIND_BIGINT, KIND_STRING, Key, Object, String, Value, Wrapper
from jsengine.heap.value cimport TRUE, as_double, as_int, is_cell, is_int, is_number
from jsengine.objects.isolate cimport Isolate

cdef enum PreferredType:
    PREFER_DEFAULT
    PREFER_NUMBER
    PREFER_STRING


cdef inline bint to_boolean(Value value) noexcept nogil:
    if is_cell(value):
        # A string's and a BigInt's length are in the same place.
        return ((<Cell*>value).kind != KIND_STRING and (<Cell*>value).kind != KIND_BIGINT) or (<String*>value).length
    if is_int(value):
        return as_int(value) != 0
    if is_number(value):
        return as_double(value) < 0 or as_double(value) > 0
    return value == TRUE


cdef inline int32_t double_to_int32(double number) noexcept nogil:
    if -9e18 < number < 9e18:
        return <int32_t><int64_t>number
    return huge_double_to_int32(number)


cdef inline Value to_number(Isolate* vm, Value value) except NULL nogil:
    if likely(is_number(value)):
        return value
    return non_number_to_number(vm, value)


cdef int32_t huge_double_to_int32(double number) noexcept nogil
cdef Value non_number_to_number(Isolate* vm, Value value) except NULL nogil
cdef Value to_primitive(Isolate* vm, Value value, PreferredType preferred) except NULL nogil
cdef Value ordinary_to_primitive(Isolate* vm, Object* source, PreferredType preferred) except NULL nogil
cdef Value to_numeric(Isolate* vm, Value value) except NULL nogil
cdef Value to_integer_or_infinity(Isolate* vm, Value value) except NULL nogil
# Cast the result for ToInt32, ToUint16 and the rest.
cdef int64_t to_uint32(Isolate* vm, Value value) except -1 nogil
cdef int64_t to_length(Isolate* vm, Value value) except -1 nogil
# `message` is the RangeError's, and may have a %v.
cdef int64_t to_index(Isolate* vm, Value value, const char* message) except -1 nogil
# As slice takes its arguments: from the end if negative, clamped to 0..length, and `default` for undefined.
cdef int64_t to_relative_index(Isolate* vm, Value value, int64_t length, int64_t default) except -1 nogil
# The result is flat; that of the second may be a rope.
cdef String* to_string(Isolate* vm, Value value) except NULL nogil
cdef String* to_string_or_rope(Isolate* vm, Value value) except NULL nogil
cdef String* number_to_string(Isolate* vm, Value number) noexcept nogil
cdef Object* to_object(Isolate* vm, Value value) except NULL nogil
cdef Wrapper* new_wrapper(Isolate* vm, Value primitive, Object* prototype) noexcept nogil
# The prototype of the wrapper of a primitive that is not nullish.
cdef Object* primitive_prototype(Isolate* vm, Value primitive) noexcept nogil
cdef Key to_key(Isolate* vm, Value value) except NULL nogil
# For any integer, an array index or not.
cdef Key integer_key(Isolate* vm, int64_t index) noexcept nogil
# A string or a symbol.
cdef Value key_to_value(Isolate* vm, Key key) noexcept nogil
