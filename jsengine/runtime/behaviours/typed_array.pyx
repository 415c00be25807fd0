"""Typed arrays as exotic objects: https://tc39.es/ecma262/#sec-typedarray-exotic-objects

Every key that spells a number is the array's own business, and of those only array indexes can name an element.
"""

from libc.stdint cimport int64_t, uint64_t

from jsengine.base.number_text cimport NUMBER_TEXT_SIZE, format_number, short_text_to_number
from jsengine.base.platform cimport keep_alive
from jsengine.base.text cimport Text, ascii_text, text_at, text_equals
from jsengine.heap.core_cells_gen cimport (
    Array, ArrayBuffer, BigInt, KIND_ARRAY_BUFFER, KIND_SHARED_ARRAY_BUFFER, KIND_TYPED_ARRAY, Key, Object, String,
    TypedArray, Value,
)
from jsengine.heap.value cimport UNDEFINED, index_key, is_index_key, is_string, key_index
from jsengine.objects.array cimport array_push, new_array_with_capacity
from jsengine.objects.intrinsics_gen cimport INT8_ARRAY_CONSTRUCTOR, INT8_ARRAY_PROTOTYPE, UINT8_ARRAY_CONSTRUCTOR
from jsengine.objects.isolate cimport Isolate, intrinsic
from jsengine.objects.object cimport lock_object, new_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.string cimport text_of
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, ExoticMethods, data_descriptor, is_accessor_descriptor, ordinary_own_keys, ordinary_set,
    register_exotic,
)
from jsengine.runtime.data.array_buffer cimport MAX_BYTE_LENGTH, array_buffer_length, new_array_buffer, require_attached
from jsengine.runtime.data.element_ranges cimport copy_elements
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_BIGINT64, ELEMENT_BIGUINT64, element_shift, load_number_element, store_number_element,
)
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.bigint cimport bigint_from_int64, bigint_from_uint64, bigint_low_bits, to_bigint
from jsengine.runtime.operations.conversions cimport to_number

cdef enum:
    NO_ELEMENT = -1


cdef int64_t measure_typed_array(TypedArray* array) noexcept nogil:
    cdef size_t size = array_buffer_length(array.buffer)
    if not array.buffer.data or array.byte_offset > size:
        return OUT_OF_BOUNDS
    cdef size_t available = (size - array.byte_offset) >> element_shift(array.element_type)
    if array.tracks_length:
        return available
    return <int64_t>array.length if array.length <= available else <int64_t>OUT_OF_BOUNDS


cdef int64_t validate_typed_array(Isolate* vm, TypedArray* array) except -1 nogil:
    cdef int64_t length = typed_array_length(array)
    if length == OUT_OF_BOUNDS:
        require_attached(vm, array.buffer)
        throw_type_error(vm, "The view is outside the bounds of its ArrayBuffer")
    return length


cdef size_t typed_array_byte_length(TypedArray* array) noexcept nogil:
    return max(typed_array_length(array), <int64_t>0) << element_shift(array.element_type)


cdef int typed_array_constructor_of(int element_type) noexcept nogil:
    return INT8_ARRAY_CONSTRUCTOR + element_type * (UINT8_ARRAY_CONSTRUCTOR - INT8_ARRAY_CONSTRUCTOR)


cdef int typed_array_prototype_of(int element_type) noexcept nogil:
    return typed_array_constructor_of(element_type) + (INT8_ARRAY_PROTOTYPE - INT8_ARRAY_CONSTRUCTOR)


cdef TypedArray* new_typed_array(Isolate* vm, int element_type, int64_t length, Object* prototype) except NULL nogil:
    if length > MAX_BYTE_LENGTH >> element_shift(element_type):
        throw_range_error(vm, "Invalid typed array length: %d", <void*>length)
    cdef ArrayBuffer* buffer = new_array_buffer(vm, length << element_shift(element_type))
    if not prototype:
        prototype = intrinsic(vm, typed_array_prototype_of(element_type))
    return new_buffer_view(vm, KIND_TYPED_ARRAY, prototype, element_type, buffer, 0, length)


cdef TypedArray* copy_typed_array(
    Isolate* vm, int element_type, TypedArray* source, Object* prototype
) except NULL nogil:
    # https://tc39.es/ecma262/#sec-initializetypedarrayfromtypedarray
    cdef int64_t length = validate_typed_array(vm, source)
    cdef TypedArray* copy = new_typed_array(vm, element_type, length, prototype)
    copy_elements(vm, element_type, copy.data, source.element_type, typed_array_data(source), length)
    keep_alive(source)
    return copy


cdef TypedArray* new_buffer_view(
    Isolate* vm, int kind, Object* prototype, int element_type, ArrayBuffer* buffer, size_t byte_offset, int64_t length
) noexcept nogil:
    cdef TypedArray* view = <TypedArray*>new_object(vm, kind, prototype)
    view.buffer = buffer
    view.byte_offset = byte_offset
    view.element_type = element_type
    view.tracks_length = length == TRACKING_LENGTH
    view.length = max(length, <int64_t>0)
    if not buffer.resizable or buffer.kind == KIND_SHARED_ARRAY_BUFFER:
        view.data = typed_array_data(view)
        view.fast_length = view.length
    return view


# Elements

cdef Value to_element_value(Isolate* vm, int element_type, Value value) except NULL nogil:
    if holds_bigints(element_type):
        return <Value>to_bigint(vm, value)
    return to_number(vm, value)


cdef Value load_element(Isolate* vm, int element_type, const void* data, size_t index) noexcept nogil:
    if element_type == ELEMENT_BIGINT64:
        return <Value>bigint_from_int64(vm, (<const int64_t*>data)[index])
    if element_type == ELEMENT_BIGUINT64:
        return <Value>bigint_from_uint64(vm, (<const uint64_t*>data)[index])
    return load_number_element(element_type, data, index)


cdef void store_element(int element_type, void* data, size_t index, Value value) noexcept nogil:
    if holds_bigints(element_type):
        (<uint64_t*>data)[index] = bigint_low_bits(<BigInt*>value)
    else:
        store_number_element(element_type, data, index, value)


cdef inline bint has_element(TypedArray* array, int64_t index) noexcept nogil:
    return 0 <= index < typed_array_length(array)


cdef Value typed_array_get(Isolate* vm, TypedArray* array, int64_t index) noexcept nogil:
    if not has_element(array, index):
        return UNDEFINED
    return load_element(vm, array.element_type, typed_array_data(array), index)


cdef int typed_array_set(Isolate* vm, TypedArray* array, int64_t index, Value value) except -1 nogil:
    value = to_element_value(vm, array.element_type, value)
    if has_element(array, index):
        store_element(array.element_type, typed_array_data(array), index, value)
    return 0


# Internal methods

cdef bint is_numeric_key(Key key) noexcept nogil:
    # https://tc39.es/ecma262/#sec-canonicalnumericindexstring
    cdef char[NUMBER_TEXT_SIZE] canonical
    if is_index_key(key):
        return True
    if not is_string(<Value>key) or not 0 < (<String*>key).length < NUMBER_TEXT_SIZE:
        return False
    cdef Text text = text_of(<String*>key)
    if not (c'-' <= text_at(text, 0) <= c'9' or text_at(text, 0) in (c'I', c'N')):
        return False
    cdef int length = format_number(short_text_to_number(text), canonical)
    return text_equals(text, Text(&canonical[0], length, False)) or text_equals(text, ascii_text("-0"))


cdef inline int64_t element_index(Key key) noexcept nogil:
    return <int64_t>key_index(key) if is_index_key(key) else <int64_t>NO_ELEMENT


cdef bint element_descriptor(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil:
    cdef Value value = typed_array_get(vm, <TypedArray*>target, element_index(key))
    if value == UNDEFINED:
        return False
    result[0] = data_descriptor(value, DEFAULT_ATTRIBUTES)
    return True


cdef bint define_element(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    if not has_element(<TypedArray*>target, element_index(key)) or is_accessor_descriptor(descriptor):
        return False
    if descriptor.present & ~descriptor.attributes & DEFAULT_ATTRIBUTES:
        return False
    if descriptor.value:
        typed_array_set(vm, <TypedArray*>target, element_index(key), descriptor.value)
    return True


cdef bint has_numeric_key(Isolate* vm, Object* target, Key key) except -1 nogil:
    return has_element(<TypedArray*>target, element_index(key))


cdef Value get_element(Isolate* vm, Object* target, Key key, Value receiver) except NULL nogil:
    return typed_array_get(vm, <TypedArray*>target, element_index(key))


cdef bint set_element(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil:
    if receiver == <Value>target:
        typed_array_set(vm, <TypedArray*>target, element_index(key), value)
    elif has_element(<TypedArray*>target, element_index(key)):
        return ordinary_set(vm, target, key, value, receiver)
    return True


cdef bint delete_element(Isolate* vm, Object* target, Key key) except -1 nogil:
    return not has_element(<TypedArray*>target, element_index(key))


cdef Array* elements_and_keys(Isolate* vm, Object* target) except NULL nogil:
    cdef size_t length = max(typed_array_length(<TypedArray*>target), <int64_t>0), index
    cdef Array* keys = new_array_with_capacity(vm, length)
    for index in range(length):
        array_push(vm, keys, <Value>index_key(index))
    return ordinary_own_keys(vm, target, keys)


cdef bint prevent_extensions_if_fixed(Isolate* vm, Object* target) except -1 nogil:
    cdef TypedArray* array = <TypedArray*>target
    if array.tracks_length or (array.buffer.resizable and array.buffer.kind == KIND_ARRAY_BUFFER):
        return False
    lock_object(vm, target, 0)
    return True


cdef void register_methods() noexcept nogil:
    cdef ExoticMethods* methods = register_exotic(KIND_TYPED_ARRAY)
    methods.claims = is_numeric_key
    methods.get_own_property = element_descriptor
    methods.define_own_property = define_element
    methods.has_property = has_numeric_key
    methods.get = get_element
    methods.set = set_element
    methods.delete = delete_element
    methods.own_keys = elements_and_keys
    methods.prevent_extensions = prevent_extensions_if_fixed


register_methods()
