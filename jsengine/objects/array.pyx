"""Growing, shrinking and abandoning dense elements. The part of a vector outside the elements holds only holes."""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from jsengine.base.limits cimport EXCESS_ARRAY_LENGTH
from jsengine.heap.core_cells_gen cimport (
    Array, KIND_ARGUMENTS, KIND_ARRAY, KIND_VECTOR, Object, PropertyTable, Shape, Value, Vector,
)
from jsengine.heap.heap cimport MAX_SMALL_CELL, allocate, allocate_any, ensure_cell_room
from jsengine.heap.value cimport HOLE, index_key, is_index_key, key_index
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.names_gen cimport PRIVATE_elements
from jsengine.objects.object cimport (
    ARRAY_PLAIN, ELEMENTS_DOUBLES, ELEMENTS_FROZEN, ELEMENTS_HOLEY, ELEMENTS_OTHERS, ELEMENTS_SEALED, add_property,
    change_prototype, private_shape, remove_property, slot_address, update_plainness,
)
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, ENUMERABLE, WRITABLE, copy_table, find_slot
from jsengine.objects.shape cimport (
    SHAPE_BUILTIN_PROTOTYPE, SHAPE_GLOBAL, SHAPE_NOT_EXTENSIBLE, SHAPE_SPARSE, SHAPE_SPECIAL_PROPERTIES,
)
from jsengine.objects.vector cimport EMPTY_VECTOR, copy_values, move_values, new_checked_vector
from jsengine.objects.watchpoint cimport FIRED_BY_INHERITED_ELEMENTS, fire_watchpoint

cdef enum:
    # How far past its last element an array, or another object, may be written and stay dense.
    ARRAY_GAP = 1024
    OBJECT_GAP = 256
    # Twice a key, its attributes, two places in the index and a slot.
    BYTES_PER_DOUBLED_ENTRY = 50
    # `new Array(n)` makes room at once up to this length.
    LONGEST_PREALLOCATED = 1 << 25
    ELEMENTS_KIND = ELEMENTS_DOUBLES | ELEMENTS_OTHERS | ELEMENTS_HOLEY


cdef inline Array* array_over(Isolate* vm, Vector* vector, size_t count) noexcept nogil:
    cdef Array* array = <Array*>allocate(&vm.heap, KIND_ARRAY, sizeof(Array))
    array.flags = ARRAY_PLAIN
    array.shape = vm.realm.array_shape
    array.overflow = EMPTY_VECTOR
    array.vector = vector
    array.items = vector.items
    array.count = array.length = count
    return array


cdef Array* new_array(Isolate* vm) noexcept nogil:
    return array_over(vm, EMPTY_VECTOR, 0)


cdef inline int check_dense_length(Isolate* vm, size_t count) except -1 nogil:
    if count > MAX_DENSE_LENGTH:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_ARRAY_LENGTH)
    return 0


cdef Array* new_array_with_capacity(Isolate* vm, size_t capacity) except NULL nogil:
    check_dense_length(vm, capacity)
    return array_over(vm, new_checked_vector(vm, capacity, HOLE), 0)


cdef inline uint32_t kind_of_item(Value value) noexcept nogil:
    return ELEMENTS_HOLEY if value == HOLE else elements_kind_of(value)


cdef Array* new_array_from_values(Isolate* vm, const Value* values, size_t count) noexcept nogil:
    if count == 0:
        return new_array(vm)
    cdef size_t index, size = sizeof(Vector) + count * sizeof(Value)
    cdef Vector* vector = <Vector*>(
        allocate(&vm.heap, KIND_VECTOR, size) if size <= MAX_SMALL_CELL else allocate_any(&vm.heap, KIND_VECTOR, size)
    )
    cdef uint32_t kind = 0
    vector.capacity = count
    for index in range(count):
        vector.items[index] = values[index]
        kind |= kind_of_item(values[index])
    cdef Array* array = array_over(vm, vector, count)
    array.flags |= kind
    return array


cdef Array* new_array_of_length(Isolate* vm, uint32_t length, Object* prototype) except NULL nogil:
    cdef Array* array = new_array_with_capacity(vm, length if length <= LONGEST_PREALLOCATED else 0)
    array.count = array.vector.capacity
    array.length = length
    if length:
        array.flags |= ELEMENTS_HOLEY
    if prototype != vm.realm.array_prototype:
        change_prototype(vm, <Object*>array, prototype)
    return array


cdef int move_items(Isolate* vm, Array* array, size_t room_before, size_t capacity) except -1 nogil:
    cdef Vector* vector = new_checked_vector(vm, room_before + capacity, HOLE)
    memcpy(vector.items + room_before, array.items, array.count * sizeof(Value))
    store(vm, array, &array.vector, vector)
    array.items = vector.items + room_before
    return 0


cdef int reserve_items(Isolate* vm, Array* array, size_t count) except -1 nogil:
    if count <= array_capacity(array):
        return 0
    check_dense_length(vm, count)
    cdef size_t usual = array.count * <size_t>2 + 4 if array.count < 4096 else array.count + array.count // 2
    return move_items(vm, array, 0, max(count, min(usual, <size_t>MAX_DENSE_LENGTH)))


cdef int resize_items(Isolate* vm, Array* array, size_t count) except -1 nogil:
    cdef size_t index
    if count > array.count:
        reserve_items(vm, array, count)
        array.flags |= ELEMENTS_HOLEY
    for index in range(count, array.count):
        array.items[index] = HOLE
    array.count = count
    array.length = max(array.length, array.count)
    if array.vector.capacity > 1024 and count < array.vector.capacity // 8:
        move_items(vm, array, 0, count * 2)
    return 0


cdef void copy_items(Isolate* vm, Array* array, uint32_t index, const Value* values, size_t count) noexcept nogil:
    cdef size_t position
    cdef uint32_t kind = 0
    if not array.items <= values < array.items + array.count and array.flags & ELEMENTS_KIND != ELEMENTS_KIND:
        for position in range(count):
            kind |= kind_of_item(values[position])
        array.flags |= kind
    if array.flags & ELEMENTS_OTHERS:
        copy_values(vm, array.vector, array.items + index, values, count)
    else:
        move_values(vm, array.vector, array.items + index, values, count)


cdef void drop_first_items(Array* array, uint32_t count) noexcept nogil:
    cdef uint32_t index
    for index in range(count):
        array.items[index] = HOLE
    array.items += count
    array.count -= count
    array.length -= count


cdef int open_first_items(Isolate* vm, Array* array, uint32_t count) except -1 nogil:
    """The caller fills the holes, or else marks the array holey."""
    check_dense_length(vm, <size_t>array.count + count)
    if array.items - <Value*>array.vector.items < count:
        move_items(vm, array, <size_t>count + array.count // 2, min(array_capacity(array), array.count * <size_t>2))
    array.items -= count
    array.count += count
    array.length += count
    return 0


cdef Array* dense_elements(Object* owner) noexcept nogil:
    if owner.kind == KIND_ARRAY or owner.kind == KIND_ARGUMENTS:
        return <Array*>owner
    if owner.shape.elements_slot >= 0:
        return <Array*>slot_address(owner, owner.shape.elements_slot)[0]
    return NULL


cdef int dense_attributes(Array* elements) noexcept nogil:
    if elements.flags & ELEMENTS_SEALED:
        return ENUMERABLE if elements.flags & ELEMENTS_FROZEN else ENUMERABLE | WRITABLE
    return DEFAULT_ATTRIBUTES


cdef int make_sparse(Isolate* vm, Object* owner) except -1 nogil:
    if owner.shape.flags & SHAPE_SPARSE:
        return 0
    cdef Array* elements = dense_elements(owner)
    cdef uint32_t index
    if elements != NULL:
        # A key, its attributes, its place in the index and a slot, with room to grow.
        ensure_cell_room(&vm.heap, elements.count * <size_t>64)
    cdef Shape* shape = private_shape(vm, owner)
    shape.flags |= SHAPE_SPARSE
    update_plainness(owner)
    if elements == NULL:
        return 0
    if shape.elements_slot >= 0:
        remove_property(vm, owner, shape.elements_slot)
    for index in range(elements.count):
        if elements.items[index] != HOLE:
            add_property(vm, owner, index_key(index), elements.items[index], dense_attributes(elements))
    elements.vector = EMPTY_VECTOR
    elements.items = EMPTY_VECTOR.items
    elements.count = 0
    return 0


cdef bint has_filled_up(Array* array) noexcept nogil:
    """Whether a sparse array should be dense again. It is asked each time its size doubles."""
    cdef Shape* shape = array.shape
    return (
        shape.count >= 64
        and shape.count & (shape.count - 1) == 0
        and array.length // 16 < shape.count - shape.table.deleted
        and array.length <= MAX_DENSE_LENGTH
        and not shape.flags & (SHAPE_SPECIAL_PROPERTIES | SHAPE_NOT_EXTENSIBLE)
    )


cdef int make_dense(Isolate* vm, Array* array) except -1 nogil:
    resize_items(vm, array, array.length)
    cdef PropertyTable* table = copy_table(vm, array.shape.table, array.shape.count, array.shape.count)
    cdef uint32_t position
    cdef int32_t slot
    for position in range(table.used):
        if is_index_key(table.keys[position]):
            slot = find_slot(array.shape, table.keys[position])
            set_item(vm, array, key_index(table.keys[position]), slot_address(<Object*>array, slot)[0])
            remove_property(vm, <Object*>array, slot)
    array.shape.flags &= ~SHAPE_SPARSE
    update_plainness(<Object*>array)
    return 0


cdef bint stays_dense(Object* owner, Array* elements, uint32_t index) noexcept nogil:
    cdef size_t count = elements.count if elements != NULL else 0
    if owner.shape.flags & (SHAPE_SPARSE | SHAPE_GLOBAL) or index >= MAX_DENSE_LENGTH:
        return False
    if owner.kind != KIND_ARRAY:
        return index <= count + count // 2 + OBJECT_GAP
    return index <= count + count // 2 + ARRAY_GAP or index < elements.length <= LONGEST_PREALLOCATED


cdef int add_element(Isolate* vm, Object* owner, uint32_t index, Value value, int attributes) except -1 nogil:
    cdef Array* elements = dense_elements(owner)
    if owner.shape.flags & SHAPE_BUILTIN_PROTOTYPE:
        fire_watchpoint(vm.no_inherited_elements, FIRED_BY_INHERITED_ELEMENTS)
    if attributes != DEFAULT_ATTRIBUTES or not stays_dense(owner, elements, index):
        make_sparse(vm, owner)
        if owner.shape.count == owner.shape.table.capacity:
            # Unlike names, indices take no memory of their own, so their table alone can be most of the limit.
            ensure_cell_room(&vm.heap, owner.shape.count * <size_t>BYTES_PER_DOUBLED_ENTRY)
        add_property(vm, owner, index_key(index), value, attributes)
        if owner.kind == KIND_ARRAY:
            elements.length = max(elements.length, index + 1)
            if has_filled_up(elements):
                make_dense(vm, elements)
        return 0
    if elements == NULL:
        elements = new_array(vm)
        add_property(vm, owner, PRIVATE_elements, <Value>elements, WRITABLE)
    if index == elements.count:
        return array_push(vm, elements, value)
    if index > elements.count:
        resize_items(vm, elements, index + <size_t>1)
    set_item(vm, elements, index, value)
    return 0
