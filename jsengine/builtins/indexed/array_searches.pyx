"""The methods of Array.prototype that find an element by position or by value."""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from jsengine.base.text cimport text_at
from jsengine.base.vector_support cimport suits_vectors
from jsengine.base.word_vectors cimport count_other_words
from jsengine.builtins.define cimport define_method
from jsengine.builtins.indexed.array_like cimport (
    array_like_length, element_at, element_or_hole, elements_end, is_packed_until, is_plain_array, poll_bulk,
    this_array_like,
)
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value
from jsengine.heap.value cimport (
    FALSE, HOLE, TRUE, UNDEFINED, as_double, from_bool, from_double, from_int, from_int64, from_number, is_bigint,
    is_number, is_string,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.object cimport ELEMENTS_DOUBLES
from jsengine.objects.string cimport flatten, string_equals, text_of
from jsengine.runtime.operations.conversions cimport to_integer_or_infinity, to_relative_index
from jsengine.runtime.operations.operators cimport same_value_zero, strictly_equal

cdef enum:
    NOT_FOUND = -2


cdef Value array_prototype_at(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.at
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    cdef double index = as_double(to_integer_or_infinity(vm, argument(args, 0)))
    if index < 0:
        index += length
    if not 0 <= index < length:
        return UNDEFINED
    return element_at(vm, source, <int64_t>index)


cdef inline int64_t find_either(Value* items, int64_t index, int64_t stop, int step, Value a, Value b) noexcept nogil:
    if step > 0 and suits_vectors(2 * (stop - index)):
        index += count_other_words(<uint64_t*>items + index, stop - index, <uint64_t>a, <uint64_t>b)
    while index != stop:
        if items[index] == a or items[index] == b:
            return index
        index += step
    return NOT_FOUND


cdef inline int64_t find_item(
    Isolate* vm, Array* array, int64_t index, int64_t stop, int step, Value wanted
) except -1 nogil:
    """The first strictly equal item from `index` up or down to, but not including, `stop`. It must not be NaN."""
    cdef double number
    if is_number(wanted):
        number = as_double(wanted)
        if number != 0 or not array.flags & ELEMENTS_DOUBLES:
            wanted = from_number(number) if number != 0 else from_int(0)
            return find_either(array.items, index, stop, step, wanted, from_double(number))
    elif is_string(wanted) and (<String*>wanted).length > 0:
        return find_string_item(vm, array, index, stop, step, flatten(vm, <String*>wanted))
    elif not is_string(wanted) and not is_bigint(wanted):
        return find_either(array.items, index, stop, step, wanted, wanted)
    while index != stop:
        poll_isolate(vm, 1)
        if strictly_equal(vm, array.items[index], wanted):
            return index
        index += step
    return NOT_FOUND


cdef int64_t find_string_item(
    Isolate* vm, Array* array, int64_t index, int64_t stop, int step, String* wanted
) except -1 nogil:
    """`wanted` is flat and not empty. Strings often share their start, so the last unit is tried first."""
    cdef uint32_t last = wanted.length - 1
    cdef uint16_t last_unit = text_at(text_of(wanted), last)
    cdef String* item
    while index != stop:
        item = <String*>array.items[index]
        if item == wanted:
            return index
        if is_string(<Value>item) and item.length == wanted.length:
            if item.data == NULL or text_at(text_of(item), last) == last_unit:
                poll_isolate(vm, 1)
                if string_equals(vm, item, wanted):
                    return index
        index += step
    return NOT_FOUND


cdef inline bint is_nan_value(Value value) noexcept nogil:
    return is_number(value) and as_double(value) != as_double(value)


cdef inline Value search(
    Isolate* vm, Object* source, int64_t index, int64_t stop, int step, Value wanted
) except NULL nogil:
    cdef Value value
    if is_plain_array(vm, source) or is_packed_until(source, max(index + 1, stop)):
        if is_nan_value(wanted):
            return from_int(-1)
        index = find_item(vm, <Array*>source, index, stop, step, wanted)
        poll_bulk(vm, (<Array*>source).count)
        return from_int64(max(index, -1))
    while index != stop:
        value = element_or_hole(vm, source, index)
        if value != HOLE and strictly_equal(vm, value, wanted):
            return from_int64(index)
        poll_isolate(vm, 1)
        index += step
    return from_int(-1)


cdef Value search_forwards(Isolate* vm, Object* source, int64_t start, int64_t length, Value wanted) except NULL nogil:
    return search(vm, source, start, max(start, elements_end(vm, source, length)), 1, wanted)


cdef Value index_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.indexof
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    if length == 0:
        return from_int(-1)
    cdef int64_t start = to_relative_index(vm, args.values[1], length, 0) if args.count > 1 else 0
    return search_forwards(vm, source, start, length, argument(args, 0))


cdef Value last_index_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.lastindexof
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    if length == 0:
        return from_int(-1)
    cdef double start = as_double(to_integer_or_infinity(vm, args.values[1])) if args.count > 1 else -1
    if start < 0:
        start += length
    if start < 0:
        return from_int(-1)
    cdef int64_t end = <int64_t>start + 1 if start < length else length
    return search(vm, source, elements_end(vm, source, end) - 1, -1, -1, argument(args, 0))


cdef Value includes(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.includes
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t index, length = array_like_length(vm, source)
    cdef Value wanted = argument(args, 0)
    if length == 0:
        return FALSE
    cdef int64_t start = to_relative_index(vm, args.values[1], length, 0) if args.count > 1 else 0
    cdef bint reads_plainly = is_plain_array(vm, source) or is_packed_until(source, length)
    if reads_plainly and wanted != UNDEFINED and not is_nan_value(wanted):
        return from_bool(search_forwards(vm, source, start, length, wanted) != from_int(-1))
    for index in range(start, length):
        poll_isolate(vm, 1)
        if same_value_zero(vm, element_at(vm, source, index), wanted):
            return TRUE
    return FALSE


cdef void define_array_searches(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "at", array_prototype_at, 1)
    define_method(vm, prototype, "includes", includes, 1)
    define_method(vm, prototype, "indexOf", index_of, 1)
    define_method(vm, prototype, "lastIndexOf", last_index_of, 1)
