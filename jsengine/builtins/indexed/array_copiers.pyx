"""The methods of Array.prototype that copy elements into a new array: in bulk where nothing can observe the order."""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport define_method
from jsengine.builtins.indexed.array_like cimport (
    append_items, array_like_length, array_species_create, check_array_like_length, copy_into_array, create_element,
    dense_item, element_at, element_or_hole, elements_end, has_default_species, is_packed_until, is_plain_array,
    new_array_to_fill, set_array_like_length, this_array_like,
)
from jsengine.builtins.indexed.array_mutators cimport splice_delete_count
from jsengine.builtins.indexed.merge_sort cimport reverse_values
from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, as_double, from_int64, is_object
from jsengine.objects.array cimport MAX_DENSE_LENGTH, array_push, is_fast_array, new_array_with_capacity
from jsengine.objects.isolate cimport Arguments, Isolate, argument, check_recursion, poll_isolate
from jsengine.objects.names_gen cimport SYMBOL_isConcatSpreadable
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.calls cimport call3, require_callable
from jsengine.runtime.operations.conversions cimport to_boolean, to_integer_or_infinity, to_length, to_relative_index
from jsengine.runtime.operations.properties cimport get_property, is_array


cdef int copy_elements(
    Isolate* vm, Object* result, int64_t position, Object* source, int64_t start, int64_t count
) except -1 nogil:
    """Holes stay holes."""
    cdef int64_t index
    cdef Value value
    if is_plain_array(vm, result) and (<Array*>result).count == position and source != result:
        count = max(elements_end(vm, source, start + count) - start, 0)
        # Holes are copied as they are, but one at the end must not lengthen the result yet.
        if is_packed_until(source, start + count) or (
            is_plain_array(vm, source) and count > 0 and dense_item(source, start + count - 1) != HOLE
        ):
            return append_items(vm, <Array*>result, (<Array*>source).items + start, count, source.flags)
    for index in range(count):
        value = element_or_hole(vm, source, start + index)
        if value != HOLE:
            create_element(vm, result, position + index, value)
    return 0


cdef Object* slice_elements(Isolate* vm, Object* source, int64_t start, int64_t count) except NULL nogil:
    if is_plain_array(vm, source) and start + count <= (<Array*>source).count and has_default_species(vm, source):
        return <Object*>copy_into_array(vm, (<Array*>source).items + start, count, source.flags)
    cdef Object* result = array_species_create(vm, source, count)
    copy_elements(vm, result, 0, source, start, count)
    set_array_like_length(vm, result, count)
    return result


cdef Value array_slice(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.slice
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    cdef int64_t start = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t end = to_relative_index(vm, argument(args, 1), length, length)
    return <Value>slice_elements(vm, source, start, max(end - start, 0))


cdef bint is_concat_spreadable(Isolate* vm, Value value) except -1 nogil:
    # https://tc39.es/ecma262/#sec-isconcatspreadable
    if not is_object(value):
        return False
    cdef Value spreadable = get_property(vm, <Object*>value, SYMBOL_isConcatSpreadable)
    return is_array(vm, value) if spreadable == UNDEFINED else to_boolean(spreadable)


cdef inline Value concat_operand(Object* source, Arguments* args, size_t index) noexcept nogil:
    return <Value>source if index == 0 else args.values[index - 1]


cdef int64_t plain_concat_length(Isolate* vm, Object* source, Arguments* args) noexcept nogil:
    """The length of the result if every operand is a primitive or an untouched fast array, or else -1."""
    cdef int64_t total = 0
    cdef Value operand
    cdef size_t index
    for index in range(args.count + 1):
        operand = concat_operand(source, args, index)
        if not is_object(operand):
            total += 1
        elif is_fast_array(vm, operand) and has_default_species(vm, <Object*>operand):
            total += (<Array*>operand).count
        else:
            return -1
    return total


cdef Value concat_plain(Isolate* vm, Object* source, Arguments* args, size_t length) except NULL nogil:
    cdef Array* result = new_array_with_capacity(vm, length)
    cdef Value operand
    cdef size_t index
    for index in range(args.count + 1):
        operand = concat_operand(source, args, index)
        if is_object(operand):
            append_items(vm, result, (<Array*>operand).items, (<Array*>operand).count, (<Array*>operand).flags)
        else:
            array_push(vm, result, operand)
    return <Value>result


cdef Value concat(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.concat
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = plain_concat_length(vm, source, args)
    if 0 <= length <= MAX_DENSE_LENGTH:
        return concat_plain(vm, source, args, length)
    cdef Object* result = array_species_create(vm, source, 0)
    cdef int64_t position = 0
    cdef Value operand
    cdef size_t index
    for index in range(args.count + 1):
        operand = concat_operand(source, args, index)
        if is_concat_spreadable(vm, operand):
            length = array_like_length(vm, <Object*>operand)
            check_array_like_length(vm, position + length)
            copy_elements(vm, result, position, <Object*>operand, 0, length)
            position += length
        else:
            check_array_like_length(vm, position + 1)
            create_element(vm, result, position, operand)
            position += 1
    set_array_like_length(vm, result, position)
    return <Value>result


cdef int64_t flatten_value(Isolate* vm, Object* result, int64_t position, Value value, int64_t depth) except -1 nogil:
    """Adds the value, or its elements if it is an array and depth remains. Returns the next position."""
    poll_isolate(vm, 1)
    if depth > 0 and is_object(value) and is_array(vm, value):
        return flatten_into(vm, result, position, <Object*>value, array_like_length(vm, <Object*>value), depth - 1)
    create_element(vm, result, position, value)
    return position + 1


cdef int64_t flatten_into(
    Isolate* vm, Object* result, int64_t position, Object* source, int64_t length, int64_t depth
) except -1 nogil:
    # https://tc39.es/ecma262/#sec-flattenintoarray
    cdef int64_t index
    cdef Value value
    check_recursion(vm)
    for index in range(length):
        value = element_or_hole(vm, source, index)
        if value != HOLE:
            position = flatten_value(vm, result, position, value, depth)
    return position


cdef Value flat(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.flat
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    cdef int64_t depth = 1 if argument(args, 0) == UNDEFINED else to_length(vm, args.values[0])
    cdef Object* result = array_species_create(vm, source, 0)
    flatten_into(vm, result, 0, source, length, depth)
    return <Value>result


cdef Value flat_map(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.flatmap
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t index, position = 0, length = array_like_length(vm, source)
    cdef Value value, mapper = require_callable(vm, argument(args, 0))
    cdef Object* result = array_species_create(vm, source, 0)
    for index in range(length):
        value = element_or_hole(vm, source, index)
        if value != HOLE:
            value = call3(vm, mapper, argument(args, 1), value, from_int64(index), <Value>source)
            position = flatten_value(vm, result, position, value, 1)
    return <Value>result


cdef int append_elements(Isolate* vm, Array* result, Object* source, int64_t start, int64_t end) except -1 nogil:
    if is_packed_until(source, end):
        return append_items(vm, result, (<Array*>source).items + start, end - start, source.flags)
    cdef int64_t index
    for index in range(start, end):
        poll_isolate(vm, 1)
        array_push(vm, result, element_at(vm, source, index))
    return 0


cdef Value to_reversed(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.toreversed
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t index, length = array_like_length(vm, source)
    cdef Array* result
    if is_packed_until(source, length):
        result = copy_into_array(vm, (<Array*>source).items, length, source.flags)
        reverse_values(vm, result.vector, result.items, length)
        return <Value>result
    result = new_array_to_fill(vm, length)
    for index in range(length - 1, -1, -1):
        poll_isolate(vm, 1)
        array_push(vm, result, element_at(vm, source, index))
    return <Value>result


cdef Value copy_replacing(
    Isolate* vm, Object* source, int64_t length, int64_t start, int64_t removed, Value* values, int64_t added
) except NULL nogil:
    cdef Array* result = new_array_to_fill(vm, length - removed + added)
    cdef int64_t index
    append_elements(vm, result, source, 0, start)
    for index in range(added):
        array_push(vm, result, values[index])
    append_elements(vm, result, source, start + removed, length)
    return <Value>result


cdef Value to_spliced(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.tospliced
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    cdef int64_t start = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t removed = splice_delete_count(vm, args, length - start)
    cdef int64_t added = args.count - 2 if args.count > 2 else 0
    check_array_like_length(vm, length - removed + added)
    return copy_replacing(vm, source, length, start, removed, args.values + 2, added)


cdef Value array_with(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.with
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    cdef Value relative = to_integer_or_infinity(vm, argument(args, 0))
    cdef double index = as_double(relative) + (length if as_double(relative) < 0 else 0)
    if not 0 <= index < length:
        return throw_range_error(vm, "Invalid index : %v", relative)
    cdef Value value = argument(args, 1)
    return copy_replacing(vm, source, length, <int64_t>index, 1, &value, 1)


cdef void define_array_copiers(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "concat", concat, 1)
    define_method(vm, prototype, "flat", flat, 0)
    define_method(vm, prototype, "flatMap", flat_map, 1)
    define_method(vm, prototype, "slice", array_slice, 2)
    define_method(vm, prototype, "toReversed", to_reversed, 0)
    define_method(vm, prototype, "toSpliced", to_spliced, 2)
    define_method(vm, prototype, "with", array_with, 2)
