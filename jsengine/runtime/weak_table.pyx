"""Linear probing over an EphemeronTable's pairs.

A key that is undefined ends a probe. One that is the hole, deleted or collected, does not; since the collector makes
holes without counting them, only `used` is kept, and the live pairs are counted when the table fills.
"""

from libc.stdint cimport uint32_t

from jsengine.heap.collections_cells_gen cimport WeakCollection
from jsengine.heap.core_cells_gen cimport Object, Symbol, Value
from jsengine.heap.heap cimport allocate_checked
from jsengine.heap.value cimport HOLE, UNDEFINED, is_cell, is_object, is_symbol
from jsengine.heap.weak_cells_gen cimport EphemeronTable, KIND_EPHEMERON_TABLE
from jsengine.objects.atoms cimport SYMBOL_IS_REGISTERED
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.object cimport identity_hash
from jsengine.runtime.errors cimport throw_range_error

cdef enum:
    SMALLEST_PAIRS = 4
    LARGEST_PAIRS = 1 << 27


cdef bint can_be_held_weakly(Value value) noexcept nogil:
    # https://tc39.es/ecma262/#sec-canbeheldweakly
    return is_object(value) or (is_symbol(value) and not (<Symbol*>value).flags & SYMBOL_IS_REGISTERED)


cdef inline Value* probe(Isolate* vm, EphemeronTable* table, Value key, Value also_stop_at) noexcept nogil:
    """The first pair on the key's path that has the key, `also_stop_at` or nothing."""
    cdef uint32_t hash = identity_hash(vm, <Object*>key) if is_object(key) else (<Symbol*>key).hash
    cdef uint32_t mask = table.capacity - 1
    cdef uint32_t index = <uint32_t>(hash * 0x9E3779B97F4A7C15ULL >> 32) * 2 & mask
    while table.items[index] != key and table.items[index] != UNDEFINED and table.items[index] != also_stop_at:
        index = (index + 2) & mask
    return &table.items[index]


cdef inline Value* find_pair(Isolate* vm, EphemeronTable* table, Value key) noexcept nogil:
    if table == NULL:
        return NULL
    cdef Value* pair = probe(vm, table, key, UNDEFINED)
    return pair if pair[0] == key else NULL


cdef void add_pair(Isolate* vm, EphemeronTable* table, Value key, Value value) noexcept nogil:
    cdef Value* pair = probe(vm, table, key, HOLE)
    table.used += pair[0] == UNDEFINED
    store(vm, table, &pair[0], key)
    store(vm, table, &pair[1], value)


cdef int rebuild(Isolate* vm, WeakCollection* collection) except -1 nogil:
    cdef EphemeronTable* old = collection.table
    cdef size_t old_words = 0 if old == NULL else old.capacity
    cdef size_t live = 0, pairs = SMALLEST_PAIRS, index
    cdef EphemeronTable* table
    for index in range(0, old_words, 2):
        live += is_cell(old.items[index])
    while pairs < 2 * live + 2:
        pairs *= 2
    if pairs > LARGEST_PAIRS:
        throw_range_error(vm, "Weak collection maximum size exceeded")
    table = <EphemeronTable*>allocate_checked(
        &vm.heap, KIND_EPHEMERON_TABLE, sizeof(EphemeronTable) + 2 * pairs * sizeof(Value)
    )
    table.capacity = 2 * pairs
    table.used = 0
    for index in range(2 * pairs):
        table.items[index] = UNDEFINED
    for index in range(0, old_words, 2):
        if is_cell(old.items[index]):
            add_pair(vm, table, old.items[index], old.items[index + 1])
    store(vm, collection, &collection.table, table)
    return 0


cdef Value weak_table_get(Isolate* vm, WeakCollection* collection, Value key) noexcept nogil:
    cdef Value* pair = find_pair(vm, collection.table, key)
    return HOLE if pair == NULL else pair[1]


cdef int weak_table_put(Isolate* vm, WeakCollection* collection, Value key, Value value) except -1 nogil:
    cdef EphemeronTable* table = collection.table
    cdef Value* pair = find_pair(vm, table, key)
    if pair != NULL:
        store(vm, table, &pair[1], value)
        return 0
    # At most three quarters of the pairs are in use.
    if table == NULL or table.used >= table.capacity // 8 * 3:
        rebuild(vm, collection)
    add_pair(vm, collection.table, key, value)
    return 0


cdef bint weak_table_delete(Isolate* vm, WeakCollection* collection, Value key) noexcept nogil:
    cdef Value* pair = find_pair(vm, collection.table, key)
    if pair == NULL:
        return False
    pair[0] = HOLE
    pair[1] = HOLE
    return True
