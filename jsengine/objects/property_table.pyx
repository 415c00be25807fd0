"""A small table is searched from end to end. A larger one has a power of two for its capacity, and a hash index of
twice that size whose entries are a slot plus one. After that comes the seed for the hashes of array indices."""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from jsengine.base.hashing cimport hash_word
from jsengine.base.platform cimport leading_zeros32
from jsengine.heap.core_cells_gen cimport KIND_PROPERTY_TABLE, Key, PropertyTable, Shape, String, Value
from jsengine.heap.heap cimport allocate_any
from jsengine.heap.value cimport HOLE, is_index_key, key_index
from jsengine.objects.isolate cimport Isolate, store

cdef enum:
    LARGEST_UNINDEXED = 8


cdef inline uint32_t* hash_index(PropertyTable* table) noexcept nogil:
    return <uint32_t*>(table_attributes(table) + table.capacity)


cdef inline uint64_t* seed_of(PropertyTable* table) noexcept nogil:
    return <uint64_t*>(hash_index(table) + <size_t>table.capacity * 2)


cdef uint32_t key_hash(Key key) noexcept nogil:
    return hash_word(0, key_index(key)) if is_index_key(key) else (<String*>key).hash


cdef inline uint32_t hash_in_table(PropertyTable* table, Key key) noexcept nogil:
    return hash_word(seed_of(table)[0], key_index(key)) if is_index_key(key) else (<String*>key).hash


cdef int32_t find_slot(Shape* shape, Key key) noexcept nogil:
    cdef PropertyTable* table = shape.table
    cdef uint32_t slot
    if shape.count <= LARGEST_UNINDEXED:
        for slot in range(shape.count):
            if table.keys[slot] == key:
                return slot
        return -1
    cdef uint32_t* index = hash_index(table)
    cdef uint32_t mask = table.capacity * 2 - 1
    cdef uint32_t position = hash_in_table(table, key) & mask
    while index[position]:
        slot = index[position] - 1
        if table.keys[slot] == key:
            return <int32_t>slot if slot < shape.count else -1
        position = (position + 1) & mask
    return -1


cdef inline void index_slot(PropertyTable* table, Key key, uint32_t slot) noexcept nogil:
    cdef uint32_t* index = hash_index(table)
    cdef uint32_t mask = table.capacity * 2 - 1
    cdef uint32_t position = hash_in_table(table, key) & mask
    while index[position]:
        position = (position + 1) & mask
    index[position] = slot + 1


cdef void append_key(Isolate* vm, PropertyTable* table, Key key, int attributes) noexcept nogil:
    store(vm, table, &table.keys[table.used], key)
    table_attributes(table)[table.used] = attributes
    table.used += 1
    if <Value>key == HOLE:
        table.deleted += 1
        return
    if table.capacity > LARGEST_UNINDEXED:
        index_slot(table, key, table.used - 1)


cdef bint has_hash_index(PropertyTable* table) noexcept nogil:
    return table.capacity > LARGEST_UNINDEXED


cdef void rehash_properties(Isolate* vm, PropertyTable* table) noexcept nogil:
    cdef uint32_t slot
    memset(hash_index(table), 0, table.capacity * sizeof(uint32_t) * 2)
    seed_of(table)[0] = vm.hash_seed
    for slot in range(table.used):
        if <Value>table.keys[slot] != HOLE:
            index_slot(table, table.keys[slot], slot)


cdef inline size_t size_of_index(uint32_t capacity) noexcept nogil:
    return capacity * sizeof(uint32_t) * 2 + sizeof(uint64_t) if capacity > LARGEST_UNINDEXED else 0


cdef inline size_t size_of_table(uint32_t capacity) noexcept nogil:
    return sizeof(PropertyTable) + capacity * (sizeof(Key) + 1) + size_of_index(capacity)


cdef PropertyTable* duplicate_table(Isolate* vm, PropertyTable* table) noexcept nogil:
    cdef size_t size = size_of_table(table.capacity)
    cdef PropertyTable* copy = <PropertyTable*>allocate_any(&vm.heap, KIND_PROPERTY_TABLE, size)
    copy.used, copy.capacity, copy.deleted = table.used, table.capacity, table.deleted
    memcpy(copy.keys, table.keys, size - sizeof(PropertyTable))
    return copy


cdef PropertyTable* copy_table(Isolate* vm, PropertyTable* table, uint32_t count, uint32_t capacity) noexcept nogil:
    capacity = 4 if capacity <= 4 else 1U << (32 - leading_zeros32(capacity - 1))
    cdef size_t index_size = size_of_index(capacity), size = size_of_table(capacity)
    cdef PropertyTable* copy = <PropertyTable*>allocate_any(&vm.heap, KIND_PROPERTY_TABLE, size)
    cdef uint32_t slot
    copy.used = copy.deleted = 0
    copy.capacity = capacity
    memset(hash_index(copy), 0, index_size)
    if index_size:
        seed_of(copy)[0] = vm.hash_seed
    for slot in range(count):
        append_key(vm, copy, table.keys[slot], table_attributes(table)[slot])
    return copy
