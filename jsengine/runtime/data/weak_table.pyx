"""An EphemeronTable's pairs lie in the order they were added, and an index with linear probing finds them.

That order is usually the order of the keys in memory, which keeps the collector's work on a large table local. A pair
that was deleted or collected is two holes, and stays in the index until the table fills and is rebuilt.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from jsengine.heap.collections_cells_gen cimport WeakCollection
from jsengine.heap.core_cells_gen cimport Object, Symbol, Value
from jsengine.heap.heap cimport allocate_checked
from jsengine.heap.value cimport HOLE, is_object, is_symbol
from jsengine.heap.weak_cells_gen cimport EphemeronTable, KIND_EPHEMERON_TABLE
from jsengine.objects.atoms cimport SYMBOL_IS_REGISTERED
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.object cimport identity_hash
from jsengine.runtime.errors cimport throw_range_error

cdef enum:
    SMALLEST_ROOM = 4
    LARGEST_ROOM = 1 << 26
    INDEX_ITEMS_PER_PAIR = 2
    # An item of the index is 1 + the number of a pair, above these bits of its key's hash; or else 0.
    TAG_BITS = 5
    TAG_MASK = (1 << TAG_BITS) - 1


cdef bint can_be_held_weakly(Value value) noexcept nogil:
    # https://tc39.es/ecma262/#sec-canbeheldweakly
    return is_object(value) or (is_symbol(value) and not (<Symbol*>value).flags & SYMBOL_IS_REGISTERED)


cdef inline uint32_t hash_of(Isolate* vm, Value key) noexcept nogil:
    cdef uint32_t hash = identity_hash(vm, <Object*>key) if is_object(key) else (<Symbol*>key).hash
    return hash * 0x9E3779B97F4A7C15ULL >> 32


cdef inline uint32_t* index_of(EphemeronTable* table) noexcept nogil:
    return <uint32_t*>(table.items + 2 * <size_t>table.room)


cdef inline Value* pair_of(EphemeronTable* table, uint32_t item) noexcept nogil:
    return table.items + 2 * ((item >> TAG_BITS) - 1)


cdef inline uint32_t* probe(EphemeronTable* table, Value key, uint32_t hash) noexcept nogil:
    """The item of the index that is the key's, or the empty one that would be."""
    cdef uint32_t* index = index_of(table)
    cdef uint32_t mask = table.room * INDEX_ITEMS_PER_PAIR - 1
    cdef uint32_t place = hash >> TAG_BITS & mask
    while index[place] and ((index[place] ^ hash) & TAG_MASK or pair_of(table, index[place])[0] != key):
        place = (place + 1) & mask
    return &index[place]


cdef inline Value* find_pair(Isolate* vm, EphemeronTable* table, Value key) noexcept nogil:
    cdef uint32_t item = 0 if table == NULL else probe(table, key, hash_of(vm, key))[0]
    return pair_of(table, item) if item else NULL


cdef inline void add_pair(Isolate* vm, EphemeronTable* table, Value key, Value value) noexcept nogil:
    cdef uint32_t hash = hash_of(vm, key)
    cdef Value* pair = table.items + table.capacity
    table.capacity += 2
    probe(table, key, hash)[0] = table.capacity // 2 << TAG_BITS | hash & TAG_MASK
    store(vm, table, &pair[0], key)
    store(vm, table, &pair[1], value)


cdef int rebuild(Isolate* vm, WeakCollection* collection) except -1 nogil:
    cdef EphemeronTable* old = collection.table
    cdef size_t old_words = 0 if old == NULL else old.capacity
    cdef size_t live = 0, room = SMALLEST_ROOM, word
    for word in range(0, old_words, 2):
        live += old.items[word] != HOLE
    while room < live + live // 2:
        room *= 2
    if room > LARGEST_ROOM:
        throw_range_error(vm, "Weak collection maximum size exceeded")
    cdef size_t index_size = room * INDEX_ITEMS_PER_PAIR * sizeof(uint32_t)
    cdef EphemeronTable* table = <EphemeronTable*>allocate_checked(
        &vm.heap, KIND_EPHEMERON_TABLE, sizeof(EphemeronTable) + room * 2 * sizeof(Value) + index_size
    )
    table.capacity = 0
    table.room = room
    memset(index_of(table), 0, index_size)
    for word in range(0, old_words, 2):
        if old.items[word] != HOLE:
            add_pair(vm, table, old.items[word], old.items[word + 1])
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
    if table == NULL or table.capacity == 2 * table.room:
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
