"""ArrayBuffer and SharedArrayBuffer: https://tc39.es/ecma262/#sec-arraybuffer-objects

They differ little, so the functions that both have take the kind of buffer as their variant.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_method, define_species, require_new,
    require_this, variant_of,
)
from jsengine.heap.core_cells_gen cimport (
    ArrayBuffer, KIND_ARRAY_BUFFER, KIND_DATA_VIEW, KIND_SHARED_ARRAY_BUFFER, KIND_TYPED_ARRAY, NativeFunction, Object,
    Value,
)
from jsengine.heap.value cimport UNDEFINED, from_bool, from_int64, has_kind, is_object
from jsengine.objects.intrinsics_gen cimport (
    ARRAY_BUFFER_CONSTRUCTOR, ARRAY_BUFFER_PROTOTYPE, SHARED_ARRAY_BUFFER_CONSTRUCTOR, SHARED_ARRAY_BUFFER_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic
from jsengine.objects.names_gen cimport NAME_maxByteLength
from jsengine.runtime.data.array_buffer cimport (
    FIXED_LENGTH, allocate_array_buffer, array_buffer_length, grow_shared_memory, require_attached, resize_array_buffer,
    shared_memory_of, transfer_array_buffer,
)
from jsengine.runtime.data.element_ranges cimport move_bytes
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport construct, prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_index, to_relative_index
from jsengine.runtime.operations.properties cimport get_property, species_constructor

cdef const char* INVALID_LENGTH = "Invalid array buffer length: %v"


cdef inline ArrayBuffer* this_buffer(Isolate* vm, Arguments* args) except NULL nogil:
    return <ArrayBuffer*>require_this(vm, args, variant_of(args))


cdef Value buffer_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-arraybuffer-length
    require_new(vm, args)
    cdef int kind = variant_of(args)
    cdef int64_t size = to_index(vm, argument(args, 0), INVALID_LENGTH), max_byte_length = FIXED_LENGTH
    cdef Value option = UNDEFINED
    if is_object(argument(args, 1)):
        option = get_property(vm, <Object*>argument(args, 1), NAME_maxByteLength)
    if option != UNDEFINED:
        max_byte_length = to_index(vm, option, "Invalid array buffer max length: %v")
        if size > max_byte_length:
            return throw_range_error(vm, "Invalid array buffer max length: %v", option)
    cdef int default = ARRAY_BUFFER_PROTOTYPE if kind == KIND_ARRAY_BUFFER else SHARED_ARRAY_BUFFER_PROTOTYPE
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, default)
    return <Value>allocate_array_buffer(vm, kind, prototype, size, max_byte_length)


cdef Value is_view(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-arraybuffer.isview
    return from_bool(has_kind(argument(args, 0), KIND_TYPED_ARRAY) or has_kind(argument(args, 0), KIND_DATA_VIEW))


cdef Value get_byte_length(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.bytelength
    return from_int64(array_buffer_length(this_buffer(vm, args)))


cdef Value get_detached(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.detached
    return from_bool((<ArrayBuffer*>require_this(vm, args, KIND_ARRAY_BUFFER)).data == NULL)


cdef Value get_max_byte_length(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.maxbytelength
    return from_int64(this_buffer(vm, args).max_byte_length)


cdef Value get_resizable(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.resizable
    return from_bool(this_buffer(vm, args).resizable)


cdef Value resize(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize and #sec-sharedarraybuffer.prototype.grow
    cdef ArrayBuffer* buffer = this_buffer(vm, args)
    if not buffer.resizable:
        return throw_type_error(vm, "Cannot change the length of a fixed-length buffer")
    cdef int64_t size = to_index(vm, argument(args, 0), INVALID_LENGTH)
    require_attached(vm, buffer)
    if <size_t>size > buffer.max_byte_length:
        return throw_range_error(vm, INVALID_LENGTH, from_int64(size))
    if buffer.kind == KIND_ARRAY_BUFFER:
        resize_array_buffer(vm, buffer, size)
    elif not grow_shared_memory(shared_memory_of(buffer), size):
        return throw_range_error(vm, INVALID_LENGTH, from_int64(size))
    return UNDEFINED


cdef Value buffer_slice(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice
    cdef ArrayBuffer* buffer = this_buffer(vm, args)
    require_attached(vm, buffer)
    cdef int64_t length = array_buffer_length(buffer)
    cdef int64_t start = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t count = max(to_relative_index(vm, argument(args, 1), length, length) - start, <int64_t>0)
    cdef int default = ARRAY_BUFFER_CONSTRUCTOR if buffer.kind == KIND_ARRAY_BUFFER else SHARED_ARRAY_BUFFER_CONSTRUCTOR
    cdef Value constructor = species_constructor(vm, <Object*>buffer, intrinsic(vm, default))
    cdef Value size = from_int64(count)
    cdef ArrayBuffer* result = <ArrayBuffer*>construct(vm, constructor, constructor, &size, 1)
    if result.kind != buffer.kind:
        return throw_type_error(vm, "The species constructor returned the wrong kind of object: %v", result)
    require_attached(vm, result)
    require_attached(vm, buffer)
    if result == buffer or (buffer.kind == KIND_SHARED_ARRAY_BUFFER and result.data == buffer.data):
        return throw_type_error(vm, "ArrayBuffer subclass returned this from species constructor")
    if array_buffer_length(result) < <size_t>count:
        return throw_type_error(vm, "ArrayBuffer subclass constructor returned a buffer that is too short")
    count = min(count, <int64_t>array_buffer_length(buffer) - start)
    if count > 0:
        move_bytes(vm, result.data, buffer.data + start, count)
    return <Value>result


cdef Value transfer(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-arraybuffercopyanddetach; the variant says whether it stays resizable.
    cdef ArrayBuffer* buffer = <ArrayBuffer*>require_this(vm, args, KIND_ARRAY_BUFFER)
    cdef int64_t size = buffer.byte_length, max_byte_length = FIXED_LENGTH
    if argument(args, 0) != UNDEFINED:
        size = to_index(vm, argument(args, 0), INVALID_LENGTH)
    require_attached(vm, buffer)
    if variant_of(args) and buffer.resizable:
        max_byte_length = buffer.max_byte_length
        if size > max_byte_length:
            return throw_range_error(vm, INVALID_LENGTH, from_int64(size))
    return <Value>transfer_array_buffer(vm, buffer, size, max_byte_length)


cdef Object* define_buffer_class(
    Isolate* vm, int kind, const char* name, int constructor_number, int prototype_number
) noexcept nogil:
    cdef bint shared = kind == KIND_SHARED_ARRAY_BUFFER
    cdef Object* prototype = define_intrinsic_object(vm, prototype_number, name)
    cdef Object* constructor = define_constructor(vm, constructor_number, name, buffer_constructor, 1, prototype)
    (<NativeFunction*>constructor).variant = kind
    define_species(vm, constructor)
    define_accessor(vm, prototype, "byteLength", get_byte_length, NULL).variant = kind
    define_accessor(vm, prototype, "maxByteLength", get_max_byte_length, NULL).variant = kind
    define_accessor(vm, prototype, "growable" if shared else "resizable", get_resizable, NULL).variant = kind
    define_method(vm, prototype, "grow" if shared else "resize", resize, 1).variant = kind
    define_method(vm, prototype, "slice", buffer_slice, 2).variant = kind
    return prototype


cdef void install_array_buffer(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_buffer_class(
        vm, KIND_ARRAY_BUFFER, "ArrayBuffer", ARRAY_BUFFER_CONSTRUCTOR, ARRAY_BUFFER_PROTOTYPE
    )
    define_method(vm, intrinsic(vm, ARRAY_BUFFER_CONSTRUCTOR), "isView", is_view, 1)
    define_accessor(vm, prototype, "detached", get_detached, NULL)
    define_method(vm, prototype, "transfer", transfer, 0).variant = True
    define_method(vm, prototype, "transferToFixedLength", transfer, 0).variant = False
    define_buffer_class(
        vm, KIND_SHARED_ARRAY_BUFFER, "SharedArrayBuffer",
        SHARED_ARRAY_BUFFER_CONSTRUCTOR, SHARED_ARRAY_BUFFER_PROTOTYPE,
    )
