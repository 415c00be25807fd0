"""Allocation and copying of vectors."""

from libc.stdint cimport UINT32_MAX, uint64_t
from libc.string cimport memcpy, memmove

from jsengine.base.limits cimport EXCESS_ARRAY_LENGTH, EXCESS_MEMORY
from jsengine.base.platform cimport atomic_store_pointer, likely
from jsengine.heap.core_cells_gen cimport (
    Bytes, Cell, KIND_BYTES, KIND_VECTOR, KIND_WEAK_VECTOR, Value, Vector, WeakVector,
)
from jsengine.heap.heap cimport (
    GC_ARMED, GC_LARGE, GC_MARKED, GC_PERMANENT, GC_YOUNG, MAX_SMALL_CELL, allocate, allocate_any, allocate_checked,
    allocate_old, remember,
)
from jsengine.heap.spaces cimport spaces_of
from jsengine.heap.value cimport HOLE
from jsengine.objects.isolate cimport Isolate, store

# A cell is at least two words.
cdef uint64_t[2] empty_vector_cell
EMPTY_VECTOR = <Vector*>empty_vector_cell
EMPTY_VECTOR.kind = KIND_VECTOR
EMPTY_VECTOR.gc = GC_PERMANENT | GC_MARKED


cdef inline size_t vector_size(size_t capacity) noexcept nogil:
    return sizeof(Vector) + capacity * sizeof(Value)


cdef inline Vector* fill(void* cell, size_t start, size_t capacity, Value filler) noexcept nogil:
    cdef Vector* vector = <Vector*>cell
    cdef Value* item = vector.items + start
    cdef Value* end = vector.items + capacity
    vector.capacity = capacity
    # Four at a time become vector stores.
    while item + 4 <= end:
        item[0] = item[1] = item[2] = item[3] = filler
        item += 4
    while item < end:
        item[0] = filler
        item += 1
    return vector


cdef Vector* new_vector(Isolate* vm, size_t capacity, Value filler) noexcept nogil:
    if 0 < capacity < MAX_SMALL_CELL // sizeof(Value):
        return fill(allocate(&vm.heap, KIND_VECTOR, vector_size(capacity)), 0, capacity, filler)
    if capacity == 0:
        return EMPTY_VECTOR
    return fill(allocate_any(&vm.heap, KIND_VECTOR, vector_size(capacity)), 0, capacity, filler)


cdef Vector* new_checked_vector(Isolate* vm, size_t capacity, Value filler) except NULL nogil:
    if capacity < MAX_SMALL_CELL // sizeof(Value):
        return new_vector(vm, capacity, filler)
    if capacity > UINT32_MAX:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_ARRAY_LENGTH)
    return fill(allocate_checked(&vm.heap, KIND_VECTOR, vector_size(capacity)), 0, capacity, filler)


cdef Vector* new_old_vector(Isolate* vm, size_t capacity) noexcept nogil:
    return fill(allocate_old(&vm.heap, KIND_VECTOR, vector_size(capacity)), capacity, capacity, NULL)


cdef Vector* grow_vector(Isolate* vm, Vector* vector, size_t capacity, Value filler) noexcept nogil:
    if vector == NULL:
        return new_vector(vm, capacity, filler)
    cdef Vector* grown = <Vector*>allocate_any(&vm.heap, KIND_VECTOR, vector_size(capacity))
    memcpy(grown.items, vector.items, vector.capacity * sizeof(Value))
    return fill(grown, vector.capacity, capacity, filler)


cdef void move_values(Isolate* vm, void* owner, Value* destination, const Value* source, size_t count) noexcept nogil:
    cdef size_t index, place
    if likely(not spaces_of(&vm.heap).marking.is_lent) or (<Cell*>owner).gc & (GC_YOUNG | GC_LARGE):
        memmove(destination, source, count * sizeof(Value))
    else:
        # The C library may copy byte by byte, and another thread is marking.
        for index in range(count):
            place = index if destination < source else count - 1 - index
            atomic_store_pointer(<void**>&destination[place], source[place])


cdef void copy_values(Isolate* vm, void* owner, Value* destination, const Value* source, size_t count) noexcept nogil:
    move_values(vm, owner, destination, source, count)
    if (<Cell*>owner).gc & GC_ARMED:
        remember(&vm.heap, owner, destination, count)


cdef Bytes* new_bytes(Isolate* vm, size_t size) except NULL nogil:
    if size > UINT32_MAX:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_MEMORY)
    cdef Bytes* cell = <Bytes*>allocate_checked(&vm.heap, KIND_BYTES, sizeof(Bytes) + size)
    cell.size = size
    return cell


cdef WeakVector* new_weak_vector(Isolate* vm, size_t capacity) noexcept nogil:
    cdef size_t size = sizeof(WeakVector) + capacity * sizeof(Value)
    cdef WeakVector* vector = <WeakVector*>allocate_any(&vm.heap, KIND_WEAK_VECTOR, size)
    cdef size_t index
    vector.capacity = capacity
    vector.used = 0
    for index in range(capacity):
        vector.items[index] = HOLE
    return vector


cdef WeakVector* with_room(Isolate* vm, WeakVector* full) noexcept nogil:
    cdef size_t index, live = 0
    for index in range(full.used):
        live += full.items[index] != HOLE
    cdef WeakVector* vector = new_weak_vector(vm, live * 2 + 2)
    for index in range(full.used):
        if full.items[index] != HOLE:
            vector.items[vector.used] = full.items[index]
            vector.used += 1
    return vector


cdef WeakVector* weak_append(Isolate* vm, WeakVector* vector, void* cell) noexcept nogil:
    if vector == NULL:
        vector = new_weak_vector(vm, 2)
    elif vector.used == vector.capacity:
        vector = with_room(vm, vector)
    store(vm, vector, &vector.items[vector.used], cell)
    vector.used += 1
    return vector
