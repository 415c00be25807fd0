"""Dense elements. An array or arguments object holds its own; any other object keeps a hidden Array in a slot.

An object's elements are all dense, or else it is SHAPE_SPARSE and they are all properties. A plain Array also serves
the engine as a growable list.
"""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Array, KIND_ARRAY, Object, Value
from jsengine.heap.heap cimport write_barrier
from jsengine.heap.value cimport has_kind, is_int, is_number
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.object cimport ARRAY_PLAIN, ELEMENTS_DOUBLES, ELEMENTS_OTHERS

include "array_gen.pxi"


cdef inline uint32_t elements_kind_of(Value value) noexcept nogil:
    """The flags that an array must have to hold this value, which is no hole."""
    if is_int(value):
        return 0
    return ELEMENTS_DOUBLES if is_number(value) else ELEMENTS_OTHERS


cdef inline void set_item(Isolate* vm, Array* array, uint32_t index, Value value) noexcept nogil:
    """Overwrites an element below `count`."""
    array.items[index] = value
    if not is_int(value):
        array.flags |= elements_kind_of(value)
        write_barrier(&vm.heap, array.vector, &array.items[index], value)


cdef inline size_t array_capacity(Array* array) noexcept nogil:
    return array.vector.items + array.vector.capacity - array.items


cdef inline int array_push(Isolate* vm, Array* array, Value value) except -1 nogil:
    """Adds an element at `count`."""
    if unlikely(array.count == array_capacity(array)):
        reserve_items(vm, array, array.count + <size_t>1)
    set_item(vm, array, array.count, value)
    array.count += 1
    if array.length < array.count:
        array.length = array.count
    return 0


cdef inline bint is_fast_array(Isolate* vm, Value value) noexcept nogil:
    """True if `items` is the whole truth: `count` is its length, holes read as undefined, and any write is allowed."""
    return (
        has_kind(value, KIND_ARRAY)
        and (<Array*>value).flags & ARRAY_PLAIN
        and (<Array*>value).count == (<Array*>value).length
        and vm.no_inherited_elements.intact
    )


cdef Array* new_array(Isolate* vm) noexcept nogil
# Empty, with exactly that much room.
cdef Array* new_array_with_capacity(Isolate* vm, size_t capacity) except NULL nogil
# `values` may have holes. The count must be bounded, or charged with ensure_room.
cdef Array* new_array_from_values(Isolate* vm, const Value* values, size_t count) noexcept nogil
# ArrayCreate: `length` holes.
cdef Array* new_array_of_length(Isolate* vm, uint32_t length, Object* prototype) except NULL nogil
# Makes room for `count` items in all, growing geometrically.
cdef int reserve_items(Isolate* vm, Array* array, size_t count) except -1 nogil
# Sets `count`, adding holes or dropping items; raises `length` if it must, and never lowers it.
cdef int resize_items(Isolate* vm, Array* array, size_t count) except -1 nogil
# Copies over items below `count`, with the barrier and the elements kind. The ranges may overlap.
cdef void copy_items(Isolate* vm, Array* array, uint32_t index, const Value* values, size_t count) noexcept nogil
# Removes items from the front in time proportional to their number, and lowers `length`.
cdef void drop_first_items(Array* array, uint32_t count) noexcept nogil
# Adds holes at the front in amortized time proportional to their number, and raises `length`.
cdef int open_first_items(Isolate* vm, Array* array, uint32_t count) except -1 nogil

# NULL if it has none.
cdef Array* dense_elements(Object* owner) noexcept nogil
cdef int dense_attributes(Array* elements) noexcept nogil
# The element must be new.
cdef int add_element(Isolate* vm, Object* owner, uint32_t index, Value value, int attributes) except -1 nogil
cdef int make_sparse(Isolate* vm, Object* owner) except -1 nogil
