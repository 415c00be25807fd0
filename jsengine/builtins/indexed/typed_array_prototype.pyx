"""%TypedArray%.prototype: https://tc39.es/ecma262/#sec-properties-of-the-%typedarrayprototype%-object

Converting an argument may shrink or detach the buffer, so each method measures the array again before it touches raw
memory. The methods that take a callback are in typed_array_callbacks.pyx.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport strcat, strcpy

from jsengine.base.number_text cimport NUMBER_TEXT_SIZE, format_number
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, ascii_text
from jsengine.builtins.define cimport define_accessor, define_method, define_value, variant_of
from jsengine.builtins.indexed.array_iterator cimport (
    ITERATE_ARRAY_ENTRIES, ITERATE_ARRAY_KEYS, ITERATE_ARRAY_VALUES, new_array_iterator,
)
from jsengine.builtins.indexed.array_join cimport localize_array_like
from jsengine.builtins.indexed.array_sort cimport require_comparator, sort_value_list
from jsengine.builtins.indexed.typed_array_constructor cimport create_typed_species, set_from_array_like
from jsengine.heap.core_cells_gen cimport Array, KIND_TYPED_ARRAY, NativeFunction, Object, TypedArray, Value
from jsengine.heap.value cimport UNDEFINED, as_double, from_bool, from_int, from_int64, has_kind, is_number
from jsengine.objects.array cimport array_push, new_array_with_capacity
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.intrinsics_gen cimport ARRAY_TO_STRING
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, poll_isolate
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.objects.string cimport text_of
from jsengine.objects.string_builder cimport StringBuilder, append_string, append_text, finish_string, start_string
from jsengine.runtime.behaviours.typed_array cimport (
    OUT_OF_BOUNDS, copy_typed_array, new_typed_array, to_element_value, typed_array_byte_length, typed_array_data,
    typed_array_get, typed_array_length, typed_array_set, validate_typed_array,
)
from jsengine.runtime.data.array_buffer cimport MAX_BYTE_LENGTH
from jsengine.runtime.data.element_ranges cimport (
    SEARCH_FIRST_INDEX, SEARCH_INCLUDES, SEARCH_LAST_INDEX, SearchKind, copy_elements, fill_elements, move_bytes,
    reverse_elements, search_elements, sort_elements,
)
from jsengine.runtime.data.typed_elements cimport element_shift, element_type_name
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_integer_or_infinity, to_object, to_relative_index, to_string
from jsengine.runtime.operations.properties cimport length_of_array_like

cdef enum:
    NAME_SIZE = 24


cdef TypedArray* this_typed_array(Isolate* vm, Arguments* args) except NULL nogil:
    if unlikely(not has_kind(args.this, KIND_TYPED_ARRAY)):
        throw_type_error(vm, "this is not a typed array.")
    return <TypedArray*>args.this


cdef inline uint8_t* element_address(TypedArray* array, int64_t index) noexcept nogil:
    return typed_array_data(array) + (index << element_shift(array.element_type))


cdef inline int64_t length_or_zero(TypedArray* array) noexcept nogil:
    return max(typed_array_length(array), <int64_t>0)


cdef int to_position(Isolate* vm, Value relative, int64_t length, int64_t* position) except -1 nogil:
    """Counts a negative index from the end. What is far out of range comes out as just out of every array's."""
    cdef double index = as_double(to_integer_or_infinity(vm, relative))
    position[0] = <int64_t>max(min(index + length if index < 0 else index, <double>MAX_BYTE_LENGTH), -1.0)
    return 0


# Getters

cdef Value get_buffer(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.buffer
    return <Value>this_typed_array(vm, args).buffer


cdef Value get_byte_length(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.bytelength
    return from_int64(typed_array_byte_length(this_typed_array(vm, args)))


cdef Value get_byte_offset(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.byteoffset
    cdef TypedArray* array = this_typed_array(vm, args)
    return from_int64(0 if typed_array_length(array) == OUT_OF_BOUNDS else array.byte_offset)


cdef Value typed_array_length_getter(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.length
    return from_int64(length_or_zero(this_typed_array(vm, args)))


cdef Value get_to_string_tag(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-%typedarray%.prototype-%symbol.tostringtag%
    cdef char[NAME_SIZE] name
    if not has_kind(args.this, KIND_TYPED_ARRAY):
        return UNDEFINED
    return <Value>ascii_key(vm, strcat(strcpy(name, element_type_name((<TypedArray*>args.this).element_type)), "Array"))


# Reading

cdef Value at(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.at
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array), index
    to_position(vm, argument(args, 0), length, &index)
    return typed_array_get(vm, array, index) if index < length else UNDEFINED


cdef Value iterate_typed_array(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.values and the like; the variant says what it yields.
    cdef TypedArray* array = this_typed_array(vm, args)
    validate_typed_array(vm, array)
    return new_array_iterator(vm, <Object*>array, variant_of(args))


cdef Value find_value(
    Isolate* vm, TypedArray* array, int64_t start, int64_t end, Value value, SearchKind kind
) except NULL nogil:
    """The index, or -1, among those elements from `start` to `end` that still exist."""
    cdef int64_t count = min(end, typed_array_length(array)) - start
    if count <= 0:
        return from_int(-1)
    cdef int64_t found = search_elements(vm, array.element_type, element_address(array, start), count, value, kind)
    return from_int64(start + found if found < count else -1)


cdef Value includes(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.includes
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array)
    cdef int64_t start = to_relative_index(vm, argument(args, 1), length, 0) if length else 0
    if argument(args, 0) == UNDEFINED:
        return from_bool(max(start, typed_array_length(array)) < length)
    return from_bool(find_value(vm, array, start, length, argument(args, 0), SEARCH_INCLUDES) != from_int(-1))


cdef Value index_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.indexof
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array)
    cdef int64_t start = to_relative_index(vm, argument(args, 1), length, 0) if length else 0
    return find_value(vm, array, start, length, argument(args, 0), SEARCH_FIRST_INDEX)


cdef Value last_index_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.lastindexof
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array), last = length
    if length and args.count > 1:
        to_position(vm, args.values[1], length, &last)
    return find_value(vm, array, 0, min(last + 1, length), argument(args, 0), SEARCH_LAST_INDEX)


cdef Value join(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.join
    cdef StringBuilder builder
    cdef char[NUMBER_TEXT_SIZE] digits
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array), index
    cdef Text separator = ascii_text(",") if argument(args, 0) == UNDEFINED else text_of(to_string(vm, args.values[0]))
    cdef Value element
    start_string(&builder, vm)
    for index in range(length):
        poll_isolate(vm, 1)
        if index:
            append_text(&builder, separator)
        element = typed_array_get(vm, array, index)
        if is_number(element):
            append_text(&builder, Text(&digits[0], format_number(as_double(element), digits), False))
        elif element != UNDEFINED:
            append_string(&builder, to_string(vm, element))
    return <Value>finish_string(&builder)


cdef Value to_locale_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.tolocalestring
    cdef TypedArray* array = this_typed_array(vm, args)
    return localize_array_like(vm, args, <Object*>array, validate_typed_array(vm, array))


# Changing in place

cdef Value copy_within(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array)
    cdef int64_t target = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t start = to_relative_index(vm, argument(args, 1), length, 0)
    cdef int64_t count = min(to_relative_index(vm, argument(args, 2), length, length) - start, length - target)
    if count > 0:
        count = min(count, validate_typed_array(vm, array) - max(start, target))
    if count > 0:
        count <<= element_shift(array.element_type)
        move_bytes(vm, element_address(array, target), element_address(array, start), count)
    return args.this


cdef Value fill(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array)
    cdef Value value = to_element_value(vm, array.element_type, argument(args, 0))
    cdef int64_t start = to_relative_index(vm, argument(args, 1), length, 0)
    cdef int64_t end = to_relative_index(vm, argument(args, 2), length, length)
    end = min(end, validate_typed_array(vm, array))
    if start < end:
        fill_elements(vm, array.element_type, element_address(array, start), end - start, value)
    return args.this


cdef Value reverse(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse; toReversed is the variant that copies.
    cdef TypedArray* array = this_typed_array(vm, args)
    if variant_of(args):
        array = copy_typed_array(vm, array.element_type, array, NULL)
    cdef int64_t length = validate_typed_array(vm, array)
    reverse_elements(vm, array.element_type, typed_array_data(array), length)
    return <Value>array


cdef Value set_elements(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.set
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef double offset = as_double(to_integer_or_infinity(vm, argument(args, 1)))
    if offset < 0:
        return throw_range_error(vm, "offset is out of bounds")
    cdef int64_t length = validate_typed_array(vm, array)
    cdef Object* source = to_object(vm, argument(args, 0))
    cdef TypedArray* typed = <TypedArray*>source if source.kind == KIND_TYPED_ARRAY else NULL
    cdef int64_t count = validate_typed_array(vm, typed) if typed else length_of_array_like(vm, source)
    cdef uint8_t* target
    if offset + count > length:
        return throw_range_error(vm, "offset is out of bounds")
    if typed:
        target = element_address(array, <int64_t>offset)
        copy_elements(vm, array.element_type, target, typed.element_type, typed_array_data(typed), count)
    else:
        set_from_array_like(vm, array, <int64_t>offset, source, count)
    return UNDEFINED


cdef int sort_by_comparator(Isolate* vm, TypedArray* array, int64_t length, Value comparator) except -1 nogil:
    cdef Array* values = new_array_with_capacity(vm, length)
    cdef int64_t index
    for index in range(length):
        poll_isolate(vm, 1)
        array_push(vm, values, typed_array_get(vm, array, index))
    sort_value_list(vm, values, comparator)
    return set_from_array_like(vm, array, 0, <Object*>values, length)


cdef Value sort(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort; toSorted is the variant that copies.
    cdef Value comparator = argument(args, 0)
    require_comparator(vm, comparator)
    cdef TypedArray* array = this_typed_array(vm, args)
    if variant_of(args):
        array = copy_typed_array(vm, array.element_type, array, NULL)
    cdef int64_t length = validate_typed_array(vm, array)
    if comparator == UNDEFINED:
        sort_elements(vm, array.element_type, typed_array_data(array), length)
    else:
        sort_by_comparator(vm, array, length, comparator)
    return <Value>array


# Making others

cdef int copy_forwards(
    Isolate* vm, TypedArray* target, TypedArray* source, int64_t start, int64_t count
) except -1 nogil:
    """A species constructor may return a view of the same buffer, and slice then reads what it has just written."""
    cdef uint8_t* to = typed_array_data(target)
    cdef uint8_t* origin = element_address(source, start)
    cdef int64_t size = count << element_shift(source.element_type), index
    cdef bint same_type = target.element_type == source.element_type
    if target.buffer.data != source.buffer.data or (same_type and not origin < to < origin + size):
        return copy_elements(vm, target.element_type, to, source.element_type, origin, count)
    for index in range(count):
        if same_type:
            move_bytes(vm, element_address(target, index), element_address(source, start + index), size // count)
        else:
            typed_array_set(vm, target, index, typed_array_get(vm, source, start + index))
        poll_isolate(vm, 1)
    return 0


cdef Value slice_elements(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array)
    cdef int64_t start = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t count = max(to_relative_index(vm, argument(args, 1), length, length) - start, <int64_t>0)
    cdef Value result_length = from_int64(count)
    cdef TypedArray* result = create_typed_species(vm, array, &result_length, 1)
    if count:
        count = min(count, validate_typed_array(vm, array) - start)
    if count > 0:
        copy_forwards(vm, result, array, start, count)
    return <Value>result


cdef Value subarray(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray
    cdef Value[3] values
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = length_or_zero(array)
    cdef int64_t start = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t end = to_relative_index(vm, argument(args, 1), length, length)
    values[0] = <Value>array.buffer
    values[1] = from_int64(array.byte_offset + (start << element_shift(array.element_type)))
    values[2] = from_int64(max(end - start, <int64_t>0))
    cdef bint keeps_tracking = array.tracks_length and argument(args, 1) == UNDEFINED
    return <Value>create_typed_species(vm, array, values, 2 if keeps_tracking else 3)


cdef Value with_element(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.with
    cdef TypedArray* array = this_typed_array(vm, args)
    cdef int64_t length = validate_typed_array(vm, array), position
    to_position(vm, argument(args, 0), length, &position)
    cdef Value value = to_element_value(vm, array.element_type, argument(args, 1))
    if not 0 <= position < typed_array_length(array):
        return throw_range_error(vm, "Invalid typed array index")
    cdef TypedArray* result = new_typed_array(vm, array.element_type, length, NULL)
    cdef int64_t kept = min(length, typed_array_length(array))
    move_bytes(vm, result.data, typed_array_data(array), kept << element_shift(array.element_type))
    if kept < length:
        fill_elements(
            vm, array.element_type, element_address(result, kept), length - kept,
            to_element_value(vm, array.element_type, UNDEFINED),
        )
    typed_array_set(vm, result, position, value)
    return <Value>result


cdef void define_typed_array_methods(Isolate* vm, Object* prototype) noexcept nogil:
    define_accessor(vm, prototype, "buffer", get_buffer, NULL)
    define_accessor(vm, prototype, "byteLength", get_byte_length, NULL)
    define_accessor(vm, prototype, "byteOffset", get_byte_offset, NULL)
    define_accessor(vm, prototype, "length", typed_array_length_getter, NULL)
    define_accessor(vm, prototype, "[toStringTag]", get_to_string_tag, NULL)
    define_method(vm, prototype, "at", at, 1)
    define_method(vm, prototype, "copyWithin", copy_within, 2)
    define_method(vm, prototype, "entries", iterate_typed_array, 0).variant = ITERATE_ARRAY_ENTRIES
    define_method(vm, prototype, "fill", fill, 1)
    define_method(vm, prototype, "includes", includes, 1)
    define_method(vm, prototype, "indexOf", index_of, 1)
    define_method(vm, prototype, "join", join, 1)
    define_method(vm, prototype, "keys", iterate_typed_array, 0).variant = ITERATE_ARRAY_KEYS
    define_method(vm, prototype, "lastIndexOf", last_index_of, 1)
    define_method(vm, prototype, "reverse", reverse, 0)
    define_method(vm, prototype, "set", set_elements, 1)
    define_method(vm, prototype, "slice", slice_elements, 2)
    define_method(vm, prototype, "sort", sort, 1)
    define_method(vm, prototype, "subarray", subarray, 2)
    define_method(vm, prototype, "toLocaleString", to_locale_string, 0)
    define_method(vm, prototype, "toReversed", reverse, 0).variant = True
    define_method(vm, prototype, "toSorted", sort, 1).variant = True
    define_value(vm, prototype, "toString", intrinsic(vm, ARRAY_TO_STRING), HIDDEN_ATTRIBUTES)
    define_method(vm, prototype, "with", with_element, 2)
    cdef NativeFunction* values = define_method(vm, prototype, "values", iterate_typed_array, 0)
    values.variant = ITERATE_ARRAY_VALUES
    define_value(vm, prototype, "[iterator]", values, HIDDEN_ATTRIBUTES)
