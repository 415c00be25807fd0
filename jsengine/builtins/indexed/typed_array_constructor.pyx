"""%TypedArray% and the constructor of each element type: https://tc39.es/ecma262/#sec-typedarray-objects

The twelve constructors share one entry; the variant is the element type.
"""

from libc.stdint cimport int64_t, intptr_t, uint8_t
from libc.string cimport strcat, strcpy

from jsengine.builtins.define cimport (
    define_constructor, define_derived_object, define_intrinsic_object, define_method, define_species, define_value,
    require_new, variant_of,
)
from jsengine.builtins.indexed.typed_array_callbacks cimport define_typed_array_callback_methods
from jsengine.builtins.indexed.typed_array_prototype cimport define_typed_array_methods
from jsengine.builtins.indexed.uint8_array cimport define_uint8_array_methods
from jsengine.heap.core_cells_gen cimport (
    Array, ArrayBuffer, KIND_ARRAY, KIND_OBJECT, KIND_TYPED_ARRAY, NativeFunction, Object, TypedArray, Value,
)
from jsengine.heap.value cimport UNDEFINED, as_double, from_int, from_int64, has_kind, is_number, is_object
from jsengine.objects.array cimport array_push, is_fast_array, new_array
from jsengine.objects.intrinsics_gen cimport ARRAY_VALUES, TYPED_ARRAY_CONSTRUCTOR, TYPED_ARRAY_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, poll_isolate
from jsengine.objects.names_gen cimport SYMBOL_iterator
from jsengine.objects.object cimport ELEMENTS_OTHERS, change_prototype, is_constructor
from jsengine.runtime.behaviours.typed_array cimport (
    TRACKING_LENGTH, copy_typed_array, holds_bigints, new_buffer_view, new_typed_array, typed_array_constructor_of,
    typed_array_data, typed_array_length, typed_array_prototype_of, typed_array_set, validate_typed_array,
)
from jsengine.runtime.data.array_buffer cimport array_buffer_length, is_any_array_buffer, require_attached
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_BIGUINT64, ELEMENT_UINT8, element_shift, element_type_name, store_number_element,
)
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport call2, construct, prototype_from_constructor, require_callable
from jsengine.runtime.operations.conversions cimport to_index, to_object
from jsengine.runtime.operations.iteration cimport (
    Iteration, append_iterable, array_iteration_is_untouched, open_iteration_with, step_iteration,
)
from jsengine.runtime.operations.properties cimport get_index, get_method, length_of_array_like, species_constructor

cdef enum:
    NAME_SIZE = 24

cdef const char* INVALID_LENGTH = "Invalid typed array length: %v"
cdef const char* OUTSIDE_BUFFER = "Start offset %v is outside the bounds of the buffer"


# Creating for other builtins

cdef TypedArray* construct_typed_array(Isolate* vm, Value constructor, Value* values, size_t count) except NULL nogil:
    # https://tc39.es/ecma262/#sec-typedarraycreatefromctor
    cdef TypedArray* array = <TypedArray*>construct(vm, constructor, constructor, values, count)
    if array.kind != KIND_TYPED_ARRAY:
        throw_type_error(vm, "%v is not a typed array", array)
    cdef int64_t length = validate_typed_array(vm, array)
    if count == 1 and is_number(values[0]) and length < as_double(values[0]):
        throw_type_error(vm, "Derived TypedArray constructor created an array which was too small")
    return array


cdef TypedArray* create_typed_species(Isolate* vm, TypedArray* exemplar, Value* values, size_t count) except NULL nogil:
    # https://tc39.es/ecma262/#typedarray-species-create
    cdef Object* default = intrinsic(vm, typed_array_constructor_of(exemplar.element_type))
    cdef Value constructor = species_constructor(vm, <Object*>exemplar, default)
    cdef Object* prototype = intrinsic(vm, typed_array_prototype_of(exemplar.element_type))
    if constructor == <Value>default and count == 1:
        return new_typed_array(vm, exemplar.element_type, <int64_t>as_double(values[0]), prototype)
    if constructor == <Value>default:
        return view_of_buffer(
            vm, exemplar.element_type, prototype, <ArrayBuffer*>values[0],
            values[1], values[2] if count > 2 else UNDEFINED,
        )
    cdef TypedArray* array = construct_typed_array(vm, constructor, values, count)
    if holds_bigints(array.element_type) != holds_bigints(exemplar.element_type):
        throw_type_error(vm, "Content type mismatch")
    return array


cdef int64_t set_from_numbers(
    Isolate* vm, TypedArray* target, int64_t offset, Array* source, int64_t count
) except -1 nogil:
    """Copies items for as long as they need no conversion, and returns how many that was."""
    cdef uint8_t* data = typed_array_data(target)
    cdef int64_t index = 0
    if holds_bigints(target.element_type):
        return 0
    count = min(count, <int64_t>source.count, typed_array_length(target) - offset)
    while index < count and is_number(source.items[index]):
        store_number_element(target.element_type, data, offset + index, source.items[index])
        index += 1
    poll_isolate(vm, index // 4)
    return index


cdef int set_from_array_like(
    Isolate* vm, TypedArray* target, int64_t offset, Object* source, int64_t count
) except -1 nogil:
    cdef int64_t start = set_from_numbers(vm, target, offset, <Array*>source, count) if source.kind == KIND_ARRAY else 0
    cdef int64_t index
    for index in range(start, count):
        poll_isolate(vm, 1)
        typed_array_set(vm, target, offset + index, get_index(vm, source, index))
    return 0


cdef Object* list_or_array_like(Isolate* vm, Value source, bint may_borrow) except NULL nogil:
    """The values of an iterable, or else the source as an object.

    With `may_borrow`, an array of numbers stands for its own values, as no script runs before they are read.
    """
    cdef Iteration iteration
    cdef Value value
    cdef Value method = get_method(vm, source, SYMBOL_iterator)
    cdef Array* array = <Array*>source
    if method == UNDEFINED:
        return to_object(vm, source)
    if is_fast_array(vm, source) and method == <Value>intrinsic(vm, ARRAY_VALUES) and array_iteration_is_untouched(vm):
        if may_borrow and not array.flags & ELEMENTS_OTHERS:
            return <Object*>source
        return <Object*>append_iterable(vm, new_array(vm), source)
    array = new_array(vm)
    open_iteration_with(vm, source, method, &iteration)
    while step_iteration(vm, &iteration, &value):
        array_push(vm, array, value)
    return <Object*>array


# The constructors

cdef TypedArray* view_of_buffer(
    Isolate* vm, int element_type, Object* prototype, ArrayBuffer* buffer, Value byte_offset, Value requested
) except NULL nogil:
    # https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer
    cdef intptr_t element_size = 1 << element_shift(element_type)
    cdef const char* name = element_type_name(element_type)
    cdef int64_t offset = to_index(vm, byte_offset, OUTSIDE_BUFFER), length = TRACKING_LENGTH
    if offset & (element_size - 1):
        throw_range_error(vm, "start offset of %sArray should be a multiple of %d", name, <void*>element_size)
    if requested != UNDEFINED:
        length = to_index(vm, requested, INVALID_LENGTH)
    require_attached(vm, buffer)
    cdef int64_t available = <int64_t>array_buffer_length(buffer) - offset
    if available < 0:
        throw_range_error(vm, OUTSIDE_BUFFER, from_int64(offset))
    if length * element_size > available:
        throw_range_error(vm, INVALID_LENGTH, from_int64(length))
    if requested == UNDEFINED and not buffer.resizable:
        if available & (element_size - 1):
            throw_range_error(vm, "byte length of %sArray should be a multiple of %d", name, <void*>element_size)
        length = available >> element_shift(element_type)
    return new_buffer_view(vm, KIND_TYPED_ARRAY, prototype, element_type, buffer, offset, length)


cdef Value typed_array_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-typedarray
    require_new(vm, args)
    cdef int element_type = variant_of(args)
    cdef Value source = argument(args, 0)
    cdef int64_t length = 0 if is_object(source) else to_index(vm, source, INVALID_LENGTH)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, typed_array_prototype_of(element_type))
    cdef TypedArray* array
    cdef Object* values
    if not is_object(source):
        return <Value>new_typed_array(vm, element_type, length, prototype)
    if is_any_array_buffer(source):
        return <Value>view_of_buffer(
            vm, element_type, prototype, <ArrayBuffer*>source, argument(args, 1), argument(args, 2)
        )
    if has_kind(source, KIND_TYPED_ARRAY):
        return <Value>copy_typed_array(vm, element_type, <TypedArray*>source, prototype)
    values = list_or_array_like(vm, source, True)
    length = length_of_array_like(vm, values)
    array = new_typed_array(vm, element_type, length, prototype)
    set_from_array_like(vm, array, 0, values, length)
    return <Value>array


cdef Value abstract_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%
    return throw_type_error(vm, "Abstract class TypedArray not directly constructable")


cdef int require_this_constructor(Isolate* vm, Arguments* args) except -1 nogil:
    if not is_constructor(args.this):
        throw_type_error(vm, "%v is not a constructor", args.this)
    return 0


cdef Value typed_array_from(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.from
    cdef Value mapper = argument(args, 1), value
    require_this_constructor(vm, args)
    if mapper != UNDEFINED:
        require_callable(vm, mapper)
    cdef Object* values = list_or_array_like(vm, argument(args, 0), False)
    cdef int64_t length = length_of_array_like(vm, values), index
    cdef Value count = from_int64(length)
    cdef TypedArray* array = construct_typed_array(vm, args.this, &count, 1)
    if mapper == UNDEFINED:
        set_from_array_like(vm, array, 0, values, length)
        return <Value>array
    for index in range(length):
        value = get_index(vm, values, index)
        typed_array_set(vm, array, index, call2(vm, mapper, argument(args, 2), value, from_int64(index)))
    return <Value>array


cdef Value typed_array_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.of
    cdef Value count = from_int64(args.count)
    cdef size_t index
    require_this_constructor(vm, args)
    cdef TypedArray* array = construct_typed_array(vm, args.this, &count, 1)
    for index in range(args.count):
        typed_array_set(vm, array, index, args.values[index])
    return <Value>array


cdef void define_element_class(Isolate* vm, int element_type, Object* base, Object* base_prototype) noexcept nogil:
    cdef char[NAME_SIZE] name
    cdef Value element_size = from_int(1 << element_shift(element_type))
    strcat(strcpy(name, element_type_name(element_type)), "Array")
    cdef Object* prototype = define_derived_object(
        vm, typed_array_prototype_of(element_type), NULL, KIND_OBJECT, base_prototype
    )
    cdef Object* constructor = define_constructor(
        vm, typed_array_constructor_of(element_type), name, typed_array_constructor, 3, prototype
    )
    (<NativeFunction*>constructor).variant = element_type
    change_prototype(vm, constructor, base)
    define_value(vm, constructor, "BYTES_PER_ELEMENT", element_size, 0)
    define_value(vm, prototype, "BYTES_PER_ELEMENT", element_size, 0)
    if element_type == ELEMENT_UINT8:
        define_uint8_array_methods(vm, constructor, prototype)


cdef void install_typed_array_constructor(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, TYPED_ARRAY_PROTOTYPE, NULL)
    cdef Object* base = define_constructor(
        vm, TYPED_ARRAY_CONSTRUCTOR, "TypedArray", abstract_constructor, 0, prototype
    )
    cdef int element_type
    define_method(vm, base, "from", typed_array_from, 1)
    define_method(vm, base, "of", typed_array_of, 0)
    define_species(vm, base)
    define_typed_array_methods(vm, prototype)
    define_typed_array_callback_methods(vm, prototype)
    for element_type in range(ELEMENT_BIGUINT64 + 1):
        define_element_class(vm, element_type, base, prototype)
