"""DataView: https://tc39.es/ecma262/#sec-dataview-objects

The getters share one entry and the setters another; the variant is the element type.
"""

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, strcat, strcpy

from jsengine.base.platform cimport likely, unlikely
from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_method, require_new, require_this, variant_of,
)
from jsengine.heap.core_cells_gen cimport ArrayBuffer, KIND_DATA_VIEW, Object, TypedArray, Value
from jsengine.heap.value cimport UNDEFINED, as_int, from_int64, has_kind, is_int
from jsengine.objects.intrinsics_gen cimport DATA_VIEW_CONSTRUCTOR, DATA_VIEW_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.behaviours.typed_array cimport (
    TRACKING_LENGTH, load_element, new_buffer_view, store_element, to_element_value, typed_array_data,
    typed_array_length, validate_typed_array,
)
from jsengine.runtime.data.array_buffer cimport array_buffer_length, is_any_array_buffer, require_attached
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_BIGUINT64, ELEMENT_UINT8, ELEMENT_UINT8_CLAMPED, element_shift, element_type_name,
)
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_boolean, to_index


cdef extern from * nogil:
    uint64_t reverse_bytes "__builtin_bswap64"(uint64_t word) noexcept

cdef enum:
    NAME_SIZE = 16

cdef const char* OUTSIDE_VIEW = "Offset is outside the bounds of the DataView"
cdef const char* OUTSIDE_BUFFER = "Start offset %v is outside the bounds of the buffer"
cdef const char* INVALID_LENGTH = "Invalid DataView length %v"


cdef int check_range(Isolate* vm, ArrayBuffer* buffer, int64_t offset, int64_t length) except -1 nogil:
    require_attached(vm, buffer)
    if <size_t>offset > array_buffer_length(buffer):
        throw_range_error(vm, OUTSIDE_BUFFER, from_int64(offset))
    if offset + length > <int64_t>array_buffer_length(buffer):
        throw_range_error(vm, INVALID_LENGTH, from_int64(length))
    return 0


cdef Value data_view_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength
    require_new(vm, args)
    if not is_any_array_buffer(argument(args, 0)):
        return throw_type_error(vm, "First argument to DataView constructor must be an ArrayBuffer")
    cdef ArrayBuffer* buffer = <ArrayBuffer*>argument(args, 0)
    cdef int64_t offset = to_index(vm, argument(args, 1), OUTSIDE_BUFFER)
    check_range(vm, buffer, offset, 0)
    cdef int64_t available = array_buffer_length(buffer) - offset
    cdef int64_t length = <int64_t>TRACKING_LENGTH if buffer.resizable else available
    if argument(args, 2) != UNDEFINED:
        length = to_index(vm, argument(args, 2), INVALID_LENGTH)
        if length > available:
            return throw_range_error(vm, INVALID_LENGTH, from_int64(length))
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, DATA_VIEW_PROTOTYPE)
    check_range(vm, buffer, offset, length)
    return <Value>new_buffer_view(vm, KIND_DATA_VIEW, prototype, ELEMENT_UINT8, buffer, offset, length)


cdef inline TypedArray* this_view(Isolate* vm, Arguments* args) except NULL nogil:
    if likely(has_kind(args.this, KIND_DATA_VIEW)):
        return <TypedArray*>args.this
    return <TypedArray*>require_this(vm, args, KIND_DATA_VIEW)


cdef Value get_buffer(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-dataview.prototype.buffer
    return <Value>this_view(vm, args).buffer


cdef Value get_byte_length(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-dataview.prototype.bytelength
    return from_int64(validate_typed_array(vm, this_view(vm, args)))


cdef Value get_byte_offset(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-dataview.prototype.byteoffset
    cdef TypedArray* view = this_view(vm, args)
    validate_typed_array(vm, view)
    return from_int64(view.byte_offset)


cdef inline int64_t to_offset(Isolate* vm, Value offset) except -1 nogil:
    if likely(is_int(offset) and as_int(offset) >= 0):
        return as_int(offset)
    return to_index(vm, offset, OUTSIDE_VIEW)


cdef inline uint8_t* locate(Isolate* vm, TypedArray* view, int64_t offset, int size) except NULL nogil:
    if unlikely(offset + size > typed_array_length(view)):
        validate_typed_array(vm, view)
        throw_range_error(vm, OUTSIDE_VIEW)
    return typed_array_data(view) + offset


cdef inline void copy_in_order(uint8_t* target, const uint8_t* source, int size, bint little_endian) noexcept nogil:
    if size == 1:
        target[0] = source[0]
    elif size == 2:
        copy_word(target, source, 2, little_endian)
    elif size == 4:
        copy_word(target, source, 4, little_endian)
    else:
        copy_word(target, source, 8, little_endian)


cdef inline void copy_word(uint8_t* target, const uint8_t* source, int size, bint little_endian) noexcept nogil:
    """With a constant size, this is one load and one store."""
    cdef uint64_t word = 0
    memcpy(&word, source, size)
    if not little_endian:
        word = reverse_bytes(word) >> (64 - 8 * size)
    memcpy(target, &word, size)


cdef Value get_view_value(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-getviewvalue
    cdef uint64_t word
    cdef TypedArray* view = this_view(vm, args)
    cdef int64_t offset = to_offset(vm, argument(args, 0))
    cdef int element_type = variant_of(args), size = 1 << element_shift(element_type)
    copy_in_order(<uint8_t*>&word, locate(vm, view, offset, size), size, to_boolean(argument(args, 1)))
    return load_element(vm, element_type, &word, 0)


cdef Value set_view_value(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-setviewvalue
    cdef uint64_t word
    cdef TypedArray* view = this_view(vm, args)
    cdef int64_t offset = to_offset(vm, argument(args, 0))
    cdef int element_type = variant_of(args), size = 1 << element_shift(element_type)
    store_element(element_type, &word, 0, to_element_value(vm, element_type, argument(args, 1)))
    copy_in_order(locate(vm, view, offset, size), <uint8_t*>&word, size, to_boolean(argument(args, 2)))
    return UNDEFINED


cdef void install_data_view(Isolate* vm) noexcept nogil:
    cdef char[NAME_SIZE] name
    cdef Object* prototype = define_intrinsic_object(vm, DATA_VIEW_PROTOTYPE, "DataView")
    cdef int element_type
    define_constructor(vm, DATA_VIEW_CONSTRUCTOR, "DataView", data_view_constructor, 1, prototype)
    define_accessor(vm, prototype, "buffer", get_buffer, NULL)
    define_accessor(vm, prototype, "byteLength", get_byte_length, NULL)
    define_accessor(vm, prototype, "byteOffset", get_byte_offset, NULL)
    for element_type in range(ELEMENT_BIGUINT64 + 1):
        if element_type != ELEMENT_UINT8_CLAMPED:
            strcat(strcpy(name, "get"), element_type_name(element_type))
            define_method(vm, prototype, name, get_view_value, 1).variant = element_type
            strcat(strcpy(name, "set"), element_type_name(element_type))
            define_method(vm, prototype, name, set_view_value, 2).variant = element_type
