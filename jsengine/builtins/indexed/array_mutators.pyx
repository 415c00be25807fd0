"""The methods of Array.prototype that change the array, but for sort.

Adding or removing items of a fast array moves whichever side of them is shorter, so both ends work in amortized
constant time.
"""

from libc.stdint cimport int64_t, uint32_t

from jsengine.base.platform cimport likely
from jsengine.builtins.define cimport define_method
from jsengine.builtins.indexed.array_copiers cimport slice_elements
from jsengine.builtins.indexed.array_like cimport (
    array_like_length, check_array_like_length, element_or_hole, is_fast_with_length, is_plain_array, poll_bulk,
    set_array_like_length, set_or_delete_element, this_array_like, truncate_array,
)
from jsengine.builtins.indexed.merge_sort cimport reverse_values
from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.heap cimport GC_ARMED, remember
from jsengine.heap.value cimport HOLE, UNDEFINED, from_int, from_int64, is_cell
from jsengine.objects.array cimport (
    MAX_DENSE_LENGTH, array_push, drop_first_items, elements_kind_of, is_fast_array, open_first_items, resize_items,
    set_item,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.object cimport ELEMENTS_HOLEY
from jsengine.objects.vector cimport copy_values
from jsengine.runtime.operations.conversions cimport to_length, to_relative_index
from jsengine.runtime.operations.properties cimport get_index


cdef Value array_prototype_push(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.push
    cdef size_t index
    if likely(is_fast_array(vm, args.this)):
        for index in range(args.count):
            array_push(vm, <Array*>args.this, args.values[index])
        return from_int((<Array*>args.this).length)
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, target)
    check_array_like_length(vm, length + args.count)
    for index in range(args.count):
        set_or_delete_element(vm, target, length + index, args.values[index])
    set_array_like_length(vm, target, length + args.count)
    return from_int64(length + args.count)


cdef Value array_prototype_pop(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.pop
    cdef Array* array = <Array*>args.this
    cdef Value last = UNDEFINED
    if likely(is_fast_array(vm, args.this) and array.count > 0):
        array.count -= 1
        array.length = array.count
        last = array.items[array.count]
        array.items[array.count] = HOLE
        return UNDEFINED if last == HOLE else last
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, target)
    if length > 0:
        length -= 1
        last = get_index(vm, target, length)
        set_or_delete_element(vm, target, length, HOLE)
    set_array_like_length(vm, target, length)
    return last


cdef int move_elements(
    Isolate* vm, Object* target, int64_t destination, int64_t source, int64_t count, bint backwards
) except -1 nogil:
    cdef int64_t step, offset
    for step in range(count):
        offset = count - 1 - step if backwards else step
        set_or_delete_element(vm, target, destination + offset, element_or_hole(vm, target, source + offset))
    return 0


cdef int replace_elements(
    Isolate* vm, Object* target, int64_t length, int64_t start, int64_t removed, Value* values, int64_t added
) except -1 nogil:
    """The steps that shift, unshift and splice share."""
    if is_fast_with_length(vm, target, length):
        return replace_items(vm, <Array*>target, <uint32_t>start, <uint32_t>removed, values, <uint32_t>added)
    cdef int64_t index, new_length = length - removed + added
    if added != removed:
        move_elements(vm, target, start + added, start + removed, length - start - removed, added > removed)
    for index in range(length - 1, new_length - 1, -1):
        set_or_delete_element(vm, target, index, HOLE)
    for index in range(added):
        set_or_delete_element(vm, target, start + index, values[index])
    return set_array_like_length(vm, target, new_length)


cdef inline int move_items(Isolate* vm, Array* array, size_t destination, size_t source, size_t count) except -1 nogil:
    if count > 0:
        copy_values(vm, array.vector, array.items + destination, array.items + source, count)
    return poll_bulk(vm, count)


cdef int replace_items(
    Isolate* vm, Array* array, uint32_t start, uint32_t removed, Value* values, uint32_t added
) except -1 nogil:
    cdef uint32_t after = array.count - start - removed
    cdef uint32_t was_holey = array.flags & ELEMENTS_HOLEY
    if added < removed:
        if start < after:
            move_items(vm, array, removed - added, 0, start)
            drop_first_items(array, removed - added)
        else:
            move_items(vm, array, start + added, start + removed, after)
            truncate_array(vm, array, start + added + after)
    elif added > removed:
        if start < after // 2:
            open_first_items(vm, array, added - removed)
            move_items(vm, array, 0, added - removed, start)
        else:
            resize_items(vm, array, <size_t>start + added + after)
            move_items(vm, array, start + added, start + removed, after)
    cdef uint32_t index
    for index in range(added):
        set_item(vm, array, start + index, values[index])
    # The holes that made room are all filled again.
    array.flags = array.flags & ~<uint32_t>ELEMENTS_HOLEY | was_holey
    return 0


cdef Value shift(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.shift
    cdef Array* array = <Array*>args.this
    cdef Value first
    if likely(is_fast_array(vm, args.this) and array.count > 0):
        first = array.items[0]
        drop_first_items(array, 1)
        return UNDEFINED if first == HOLE else first
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, target)
    if length == 0:
        set_array_like_length(vm, target, 0)
        return UNDEFINED
    first = get_index(vm, target, 0)
    replace_elements(vm, target, length, 0, 1, NULL, 0)
    return first


cdef Value unshift(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.unshift
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, target)
    check_array_like_length(vm, length + args.count)
    replace_elements(vm, target, length, 0, 0, args.values, args.count)
    return from_int64(length + args.count)


cdef int64_t splice_delete_count(Isolate* vm, Arguments* args, int64_t available) except -1 nogil:
    if args.count < 2:
        return available if args.count == 1 else 0
    return min(to_length(vm, args.values[1]), available)


cdef Value splice(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.splice
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, target)
    cdef int64_t start = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t removed = splice_delete_count(vm, args, length - start)
    cdef int64_t added = args.count - 2 if args.count > 2 else 0
    check_array_like_length(vm, length - removed + added)
    cdef Object* result = slice_elements(vm, target, start, removed)
    replace_elements(vm, target, length, start, removed, args.values + 2, added)
    return <Value>result


cdef Value reverse(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.reverse
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t lower, length = array_like_length(vm, target)
    cdef Array* array = <Array*>target
    cdef Value lower_value, upper_value
    if is_fast_array(vm, <Value>target):
        reverse_values(vm, array.vector, array.items, length)
        poll_bulk(vm, length)
        return <Value>target
    for lower in range(length // 2):
        lower_value = element_or_hole(vm, target, lower)
        upper_value = element_or_hole(vm, target, length - 1 - lower)
        if lower_value != HOLE or upper_value != HOLE:
            set_or_delete_element(vm, target, lower, upper_value)
            set_or_delete_element(vm, target, length - 1 - lower, lower_value)
    return <Value>target


cdef int fill_items(Isolate* vm, Array* array, uint32_t start, uint32_t end, Value value) except -1 nogil:
    if end > array.count:
        resize_items(vm, array, end)
    cdef Value* items = array.items
    cdef size_t index
    for index in range(start, end):
        items[index] = value
    if is_cell(value) and array.vector.gc & GC_ARMED:
        remember(&vm.heap, array.vector, items + start, end - start)
    if start == 0 and end == array.count:
        array.flags &= ~<uint32_t>ELEMENTS_HOLEY
    array.flags |= elements_kind_of(value)
    return poll_bulk(vm, end - start)


cdef Value fill(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.fill
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t index, length = array_like_length(vm, target)
    cdef int64_t start = to_relative_index(vm, argument(args, 1), length, 0)
    cdef int64_t end = to_relative_index(vm, argument(args, 2), length, length)
    if is_plain_array(vm, target) and start < end <= MAX_DENSE_LENGTH and start <= (<Array*>target).count:
        fill_items(vm, <Array*>target, <uint32_t>start, <uint32_t>end, argument(args, 0))
    else:
        for index in range(start, end):
            set_or_delete_element(vm, target, index, argument(args, 0))
    return <Value>target


cdef Value copy_within(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.copywithin
    cdef Object* target = this_array_like(vm, args)
    cdef int64_t length = array_like_length(vm, target)
    cdef int64_t destination = to_relative_index(vm, argument(args, 0), length, 0)
    cdef int64_t source = to_relative_index(vm, argument(args, 1), length, 0)
    cdef int64_t end = to_relative_index(vm, argument(args, 2), length, length)
    cdef int64_t count = max(min(end - source, length - destination), 0)
    if is_fast_with_length(vm, target, length):
        move_items(vm, <Array*>target, destination, source, count)
    else:
        move_elements(vm, target, destination, source, count, source < destination < source + count)
    return <Value>target


cdef void define_array_mutators(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "copyWithin", copy_within, 2)
    define_method(vm, prototype, "fill", fill, 1)
    define_method(vm, prototype, "pop", array_prototype_pop, 0)
    define_method(vm, prototype, "push", array_prototype_push, 1)
    define_method(vm, prototype, "reverse", reverse, 0)
    define_method(vm, prototype, "shift", shift, 0)
    define_method(vm, prototype, "splice", splice, 2)
    define_method(vm, prototype, "unshift", unshift, 1)
