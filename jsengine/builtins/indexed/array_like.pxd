"""Element operations for the Array builtins, on any array-like object.

Each tries an array's dense items first and else follows the specification, so a loop that is built from them stays
right whatever a callback does to the array. The slow paths poll.
"""

from libc.stdint cimport int64_t, uint32_t

from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport Array, KIND_ARGUMENTS, KIND_ARRAY, Object, Value
from jsengine.heap.value cimport HOLE, is_object
from jsengine.objects.array cimport array_push, is_fast_array
from jsengine.objects.isolate cimport Arguments, Isolate, poll_isolate
from jsengine.objects.object cimport ARRAY_PLAIN, ELEMENTS_HOLEY
from jsengine.runtime.operations.conversions cimport integer_key
from jsengine.runtime.operations.properties cimport create_data_property, get_index, length_of_array_like

cdef enum:
    ELEMENTS_KIND_FLAGS = 28  # ELEMENTS_DOUBLES, ELEMENTS_OTHERS and ELEMENTS_HOLEY
    # Copying or scanning 2**this items counts as one unit of work.
    BULK_WORK_SHIFT = 4


cdef inline Value dense_item(Object* source, int64_t index) noexcept nogil:
    """The hole unless the element is among the items of an array or an arguments object."""
    if (source.kind == KIND_ARRAY or source.kind == KIND_ARGUMENTS) and index < (<Array*>source).count:
        return (<Array*>source).items[index]
    return HOLE


cdef inline Value element_at(Isolate* vm, Object* source, int64_t index) except NULL nogil:
    cdef Value item = dense_item(source, index)
    if likely(item != HOLE):
        return item
    poll_isolate(vm, 1)
    return get_index(vm, source, index)


cdef inline Value element_or_hole(Isolate* vm, Object* source, int64_t index) except NULL nogil:
    """HasProperty, then Get."""
    cdef Value item = dense_item(source, index)
    if likely(item != HOLE):
        return item
    return look_up_element(vm, source, index)


cdef inline int create_element(Isolate* vm, Object* target, int64_t index, Value value) except -1 nogil:
    """CreateDataPropertyOrThrow."""
    if likely(target.kind == KIND_ARRAY and target.flags & ARRAY_PLAIN and index == (<Array*>target).count):
        return array_push(vm, <Array*>target, value)
    poll_isolate(vm, 1)
    return create_data_property(vm, target, integer_key(vm, index), value)


cdef inline Object* this_array_like(Isolate* vm, Arguments* args) except NULL nogil:
    return <Object*>args.this if likely(is_object(args.this)) else box_array_receiver(vm, args)


cdef inline int64_t array_like_length(Isolate* vm, Object* source) except -1 nogil:
    return (<Array*>source).length if likely(source.kind == KIND_ARRAY) else length_of_array_like(vm, source)


cdef inline bint is_plain_array(Isolate* vm, Object* source) noexcept nogil:
    """Like is_fast_array, but its length may exceed its count."""
    return source.kind == KIND_ARRAY and source.flags & ARRAY_PLAIN and vm.no_inherited_elements.intact


cdef inline bint is_packed_until(Object* source, int64_t end) noexcept nogil:
    """True if the elements below `end` can all be read from `items`, whatever else is true of the object."""
    return (
        (source.kind == KIND_ARRAY or source.kind == KIND_ARGUMENTS)
        and not source.flags & ELEMENTS_HOLEY
        and end <= (<Array*>source).count
    )


cdef inline bint is_fast_with_length(Isolate* vm, Object* source, int64_t length) noexcept nogil:
    """For after converting arguments, which may have changed the array since its length was read."""
    return is_fast_array(vm, <Value>source) and (<Array*>source).count == length


cdef inline int poll_bulk(Isolate* vm, size_t count) except -1 nogil:
    return poll_isolate(vm, <int>(count >> BULK_WORK_SHIFT))


cdef Value look_up_element(Isolate* vm, Object* source, int64_t index) except NULL nogil
cdef Object* box_array_receiver(Isolate* vm, Arguments* args) except NULL nogil
# An index, at most `length`, from which on there is no element for as long as no script runs.
cdef int64_t elements_end(Isolate* vm, Object* source, int64_t length) noexcept nogil
# Sets the element, or deletes it for the hole.
cdef int set_or_delete_element(Isolate* vm, Object* target, int64_t index, Value value) except -1 nogil
cdef int set_array_like_length(Isolate* vm, Object* target, int64_t length) except -1 nogil
cdef int check_array_like_length(Isolate* vm, int64_t length) except -1 nogil

# ArrayCreate in the current realm, for an array that will be filled from its start.
cdef Array* new_array_to_fill(Isolate* vm, int64_t length) except NULL nogil
# `flags` has the elements kind that covers the values.
cdef Array* copy_into_array(Isolate* vm, const Value* values, size_t count, uint32_t flags) except NULL nogil
cdef int append_items(Isolate* vm, Array* array, const Value* values, size_t count, uint32_t flags) except -1 nogil
# Shortens a plain array.
cdef int truncate_array(Isolate* vm, Array* array, uint32_t length) except -1 nogil

# True for an array whose `constructor`, species and Symbol.isConcatSpreadable are known to be the defaults.
cdef bint has_default_species(Isolate* vm, Object* source) noexcept nogil
cdef Object* array_species_create(Isolate* vm, Object* source, int64_t length) except NULL nogil
