"""sort and toSorted. They work on a private copy, so a comparator that changes the array cannot disturb them."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from jsengine.base.text cimport Text, text_compare
from jsengine.builtins.callback cimport Callback, prepare_callback, run_callback
from jsengine.builtins.define cimport define_method
from jsengine.builtins.indexed.array_copiers cimport append_elements
from jsengine.builtins.indexed.array_like cimport (
    array_like_length, copy_into_array, element_or_hole, elements_end, is_packed_until, is_plain_array,
    new_array_to_fill, set_or_delete_element, this_array_like,
)
from jsengine.builtins.indexed.merge_sort cimport merge_sort
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value
from jsengine.heap.value cimport DOUBLE_OFFSET, HOLE, UNDEFINED, as_double, as_int, from_int, is_int, is_string
from jsengine.objects.array cimport array_push, copy_items, new_array, new_array_with_capacity, set_item
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.object cimport is_callable
from jsengine.objects.string cimport flatten, text_of
from jsengine.objects.vector cimport copy_values
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.conversions cimport to_number, to_string

cdef enum:
    INT32_DIGITS = 10
    # Comparing 2**this code units counts as one unit of work.
    TEXT_WORK_SHIFT = 6
    # Most strings differ so early that calling memcmp costs more than it saves.
    UNITS_COMPARED_SINGLY = 12


cdef bint precedes_by_comparator(Isolate* vm, void* context, Value later, Value earlier) except -1 nogil:
    cdef Callback* comparator = <Callback*>context
    comparator.values[0], comparator.values[1] = later, earlier
    cdef Value order = run_callback(vm, comparator)
    return as_int(order) < 0 if is_int(order) else as_double(to_number(vm, order)) < 0


cdef bint string_precedes(Isolate* vm, void* _context, Value later, Value earlier) except -1 nogil:
    cdef Text a = text_of(<String*>later), b = text_of(<String*>earlier)
    cdef uint32_t index, shared = min(a.length, b.length)
    poll_isolate(vm, 1 + (a.length >> TEXT_WORK_SHIFT))
    if not a.wide and not b.wide:
        for index in range(min(shared, <uint32_t>UNITS_COMPARED_SINGLY)):
            if (<const uint8_t*>a.data)[index] != (<const uint8_t*>b.data)[index]:
                return (<const uint8_t*>a.data)[index] < (<const uint8_t*>b.data)[index]
        if shared <= UNITS_COMPARED_SINGLY:
            return a.length < b.length
    return text_compare(a, b) < 0


cdef bint key_precedes(Isolate* vm, void* keys, Value later, Value earlier) except -1 nogil:
    return string_precedes(vm, keys, (<Array*>keys).items[as_int(later)], (<Array*>keys).items[as_int(earlier)])


cdef bint rank_precedes(Isolate* vm, void* _context, Value later, Value earlier) except -1 nogil:
    poll_isolate(vm, 1)
    return <uint64_t>later < <uint64_t>earlier


cdef Value rank_of(int32_t number) noexcept nogil:
    """A double whose bits are ordered as the number's text is: by sign, padded digits, then count of digits."""
    cdef uint64_t padded = -<int64_t>number if number < 0 else number
    cdef uint64_t digits = INT32_DIGITS
    while digits > 1 and padded < 1_000_000_000:
        padded *= 10
        digits -= 1
    return <Value>(DOUBLE_OFFSET | <uint64_t>(number >= 0) << 40 | padded << 4 | digits)


cdef Value number_of(Value rank) noexcept nogil:
    cdef int64_t magnitude = (<uint64_t>rank >> 4) & ((1ULL << 36) - 1)
    cdef int _
    for _ in range(<int>(<uint64_t>rank & 15), INT32_DIGITS):
        magnitude //= 10
    return from_int(<int32_t>(magnitude if <uint64_t>rank >> 40 & 1 else -magnitude))


cdef int sort_integers_as_text(Isolate* vm, Array* values) except -1 nogil:
    cdef uint32_t index
    for index in range(values.count):
        values.items[index] = rank_of(as_int(values.items[index]))
    merge_sort(vm, values, rank_precedes, NULL)
    for index in range(values.count):
        values.items[index] = number_of(values.items[index])
    return 0


cdef int sort_by_text(Isolate* vm, Array* values) except -1 nogil:
    """Converts each value once, and sorts positions by those strings."""
    cdef Array* keys = new_array_with_capacity(vm, values.count)
    cdef Array* order = new_array_with_capacity(vm, values.count)
    cdef uint32_t index
    for index in range(values.count):
        poll_isolate(vm, 1)
        array_push(vm, keys, <Value>to_string(vm, values.items[index]))
        array_push(vm, order, from_int(index))
    merge_sort(vm, order, key_precedes, keys)
    for index in range(values.count):
        set_item(vm, order, index, values.items[as_int(order.items[index])])
    copy_values(vm, values.vector, values.items, order.items, values.count)
    return 0


cdef int sort_by_default_order(Isolate* vm, Array* values) except -1 nogil:
    cdef uint32_t index, integers = 0, strings = 0
    for index in range(values.count):
        if is_int(values.items[index]):
            integers += 1
        elif is_string(values.items[index]):
            flatten(vm, <String*>values.items[index])
            strings += 1
    if integers == values.count:
        return sort_integers_as_text(vm, values)
    if strings == values.count:
        return merge_sort(vm, values, string_precedes, NULL)
    return sort_by_text(vm, values)


cdef int sort_value_list(Isolate* vm, Array* values, Value comparator) except -1 nogil:
    # https://tc39.es/ecma262/#sec-comparearrayelements
    cdef uint32_t index, defined = 0, count = values.count
    cdef Callback callback
    for index in range(count):
        if values.items[index] != UNDEFINED:
            set_item(vm, values, defined, values.items[index])
            defined += 1
    for index in range(defined, count):
        values.items[index] = UNDEFINED
    if defined < 2:
        return 0
    values.count = defined
    if comparator == UNDEFINED:
        sort_by_default_order(vm, values)
    else:
        prepare_callback(vm, &callback, comparator, UNDEFINED, 2)
        merge_sort(vm, values, precedes_by_comparator, &callback)
    values.count = count
    return 0


cdef int require_comparator(Isolate* vm, Value comparator) except -1 nogil:
    if comparator != UNDEFINED and not is_callable(comparator):
        throw_type_error(vm, "The comparison function must be either a function or undefined")
    return 0


cdef Array* present_elements(Isolate* vm, Object* source, int64_t length) except NULL nogil:
    cdef int64_t index, end = elements_end(vm, source, length)
    if is_packed_until(source, end):
        return copy_into_array(vm, (<Array*>source).items, end, source.flags)
    cdef Array* present = new_array(vm)
    cdef Value value
    for index in range(end):
        value = element_or_hole(vm, source, index)
        if value != HOLE:
            array_push(vm, present, value)
    return present


cdef Value sort(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.sort
    require_comparator(vm, argument(args, 0))
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t index, length = array_like_length(vm, target)
    cdef Array* values = present_elements(vm, target, length)
    sort_value_list(vm, values, argument(args, 0))
    if is_plain_array(vm, target) and values.count <= (<Array*>target).count:
        copy_items(vm, <Array*>target, 0, values.items, values.count)
    else:
        for index in range(values.count):
            set_or_delete_element(vm, target, index, values.items[index])
    for index in range(values.count, elements_end(vm, target, length)):
        set_or_delete_element(vm, target, index, HOLE)
    return <Value>target


cdef Value to_sorted(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.tosorted
    require_comparator(vm, argument(args, 0))
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, source)
    cdef Array* values = new_array_to_fill(vm, length)
    append_elements(vm, values, source, 0, length)
    sort_value_list(vm, values, argument(args, 0))
    return <Value>values


cdef void define_array_sorts(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "sort", sort, 1)
    define_method(vm, prototype, "toSorted", to_sorted, 1)
