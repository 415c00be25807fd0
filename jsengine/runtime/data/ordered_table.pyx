"""Entries lie in the order they were added, chained from buckets. Deleting unlinks an entry and leaves a hole.

A table that is full, or mostly holes, is replaced by a packed one. If a cursor may be on the old table, that keeps its
`successor`, and in each entry's `link` the position that the entry has there; so a cursor catches up in one step.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from jsengine.base.hashing cimport hash_word, mix_hash
from jsengine.base.platform cimport likely, unlikely
from jsengine.base.text cimport text_equals
from jsengine.heap.collections_cells_gen cimport Collection, KIND_MAP, KIND_ORDERED_TABLE, OrderedTable
from jsengine.heap.core_cells_gen cimport BigInt, Object, Shape, String, Symbol, Value
from jsengine.heap.heap cimport GC_ARMED, allocate, allocate_checked, remember, write_barrier
from jsengine.heap.value cimport (
    HOLE, as_double, as_int, from_number, is_bigint, is_cell, is_int, is_number, is_object, is_string, is_symbol,
)
from jsengine.objects.intrinsics_gen cimport MAP_SHAPE, SET_SHAPE
from jsengine.objects.isolate cimport Isolate, intrinsic, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_Map, NAME_Set
from jsengine.objects.object cimport OBJECT_HASH_SHIFT, identity_hash, new_object, new_object_with_shape
from jsengine.objects.string cimport flatten, string_hash, text_of
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.bigint cimport bigint_compare
from jsengine.runtime.operations.operators cimport ORDER_EQUAL

cdef enum:
    SMALLEST_CAPACITY = 4
    LARGEST_CAPACITY = 1 << 26
    SHRINK_RATIO = 8
    SET_WIDTH = 2
    MAP_WIDTH = 3
    # A reference is an entry's word offset, shifted past a bit that tells the collector the link is no address.
    REFERENCE_SHIFT = 2
    NOT_A_CELL = 2
    NO_ENTRY = 0
    BUCKETS_PER_ENTRY = 2
    # The seed places each run of integers. Those of one run can be chosen to collide, but fewer than a hundred at once.
    RUN_BITS = 14


cdef inline uint32_t int_hash(Isolate* vm, uint32_t number) noexcept nogil:
    """Within a run, consecutive integers get neighbouring buckets and multiples of a power of two spread out."""
    return (number ^ number >> 5 ^ number >> 11) + <uint32_t>mix_hash(vm.hash_seed, number >> RUN_BITS)


cdef inline uint32_t* bucket_for(OrderedTable* table, uint32_t hash) noexcept nogil:
    cdef uint32_t* buckets = <uint32_t*>(table.entries + <size_t>table.capacity * table.width)
    return buckets + (hash & (table.capacity * BUCKETS_PER_ENTRY - 1))


cdef inline TableEntry* entry_at(OrderedTable* table, size_t position) noexcept nogil:
    return <TableEntry*>(table.entries + position * table.width)


cdef inline TableEntry* referenced(OrderedTable* table, uint32_t reference) noexcept nogil:
    """References count from the start of the cell, so none is NO_ENTRY."""
    return <TableEntry*>(<Value*>table + (reference >> REFERENCE_SHIFT))


cdef inline uint32_t next_reference(TableEntry* entry) noexcept nogil:
    return <uint32_t>entry.link ^ NOT_A_CELL


cdef inline uint32_t entry_hash(TableEntry* entry) noexcept nogil:
    return entry.link >> 32


cdef inline uint64_t make_link(uint32_t hash, uint32_t following) noexcept nogil:
    return <uint64_t>hash << 32 | following | NOT_A_CELL


cdef Value canonical_collection_key(Value key) noexcept nogil:
    if is_number(key) and not is_int(key):
        return from_number(as_double(key) + 0.0)
    return key


cdef uint32_t bigint_hash(Isolate* vm, BigInt* number) noexcept nogil:
    cdef uint64_t state = vm.hash_seed
    cdef size_t index
    for index in range(number.length):
        state = mix_hash(state, number.digits[index])
    return hash_word(state, number.negative)


cdef inline uint32_t hash_flat_key(Isolate* vm, Value key) noexcept nogil:
    if is_int(key):
        return int_hash(vm, as_int(key))
    if not is_cell(key):
        return hash_word(vm.hash_seed, <uint64_t>key)
    if is_string(key):
        return (<String*>key).hash if (<String*>key).hash else string_hash(vm, <String*>key)
    if is_object(key):
        return (<Object*>key).flags >> OBJECT_HASH_SHIFT or identity_hash(vm, <Object*>key)
    if is_symbol(key):
        return (<Symbol*>key).hash
    return bigint_hash(vm, <BigInt*>key)


cdef inline int64_t hash_key(Isolate* vm, Value key) except -1 nogil:
    """Of a canonical key. Strings are flat afterwards."""
    if is_string(key):
        flatten(vm, <String*>key)
    return hash_flat_key(vm, key)


cdef bint have_same_contents(Isolate* vm, Value a, Value b) noexcept nogil:
    if is_string(a):
        return is_string(b) and text_equals(text_of(<String*>a), text_of(<String*>b))
    return is_bigint(a) and is_bigint(b) and bigint_compare(vm, <BigInt*>a, <BigInt*>b) == ORDER_EQUAL


cdef TableEntry* search_chain(Isolate* vm, OrderedTable* table, Value key, uint32_t hash) noexcept nogil:
    cdef uint32_t reference = bucket_for(table, hash)[0]
    cdef TableEntry* entry
    while reference != NO_ENTRY:
        entry = referenced(table, reference)
        if entry_hash(entry) == hash and (entry.key == key or have_same_contents(vm, key, entry.key)):
            return entry
        reference = next_reference(entry)
    return NULL


cdef inline TableEntry* find_entry(Isolate* vm, OrderedTable* table, Value key, uint32_t hash) noexcept nogil:
    cdef uint32_t reference = bucket_for(table, hash)[0]
    if reference == NO_ENTRY:
        return NULL
    if likely(referenced(table, reference).key == key):
        return referenced(table, reference)
    return search_chain(vm, table, key, hash)


cdef inline void link_entry(OrderedTable* table, TableEntry* entry, uint32_t hash) noexcept nogil:
    cdef uint32_t* bucket = bucket_for(table, hash)
    entry.link = make_link(hash, bucket[0])
    bucket[0] = <uint32_t>(<Value*>entry - <Value*>table) << REFERENCE_SHIFT


cdef inline TableEntry* append_entry(OrderedTable* table, Value key, uint32_t hash) noexcept nogil:
    """There must be room. The caller sets the value, and sees to the barrier."""
    cdef TableEntry* entry = <TableEntry*>(table.entries + table.traced_words)
    entry.key = key
    link_entry(table, entry, hash)
    table.traced_words += table.width
    table.used += 1
    table.count += 1
    return entry


cdef inline size_t table_size(size_t capacity, uint32_t width) noexcept nogil:
    return sizeof(OrderedTable) + capacity * (width * sizeof(Value) + BUCKETS_PER_ENTRY * sizeof(uint32_t))


cdef inline OrderedTable* initialize_table(void* cell, uint32_t capacity, uint32_t width) noexcept nogil:
    cdef OrderedTable* table = <OrderedTable*>cell
    table.traced_words = table.used = table.count = table.first_live = table.has_cursors = 0
    table.successor = NULL
    table.capacity = capacity
    table.width = width
    memset(bucket_for(table, 0), NO_ENTRY, capacity * BUCKETS_PER_ENTRY * sizeof(uint32_t))
    return table


cdef OrderedTable* packed_copy(Isolate* vm, OrderedTable* source, size_t room) except NULL nogil:
    cdef size_t capacity = SMALLEST_CAPACITY, position
    cdef OrderedTable* table
    cdef TableEntry* entry
    cdef TableEntry* copy
    while capacity < room:
        capacity *= 2
    if capacity > LARGEST_CAPACITY:
        throw_range_error(vm, "%k maximum size exceeded", NAME_Map if source.width == MAP_WIDTH else NAME_Set)
    poll_isolate(vm, source.used // 4)
    table = <OrderedTable*>allocate_checked(&vm.heap, KIND_ORDERED_TABLE, table_size(capacity, source.width))
    initialize_table(table, capacity, source.width)
    for position in range(source.first_live, source.used):
        entry = entry_at(source, position)
        if entry.key != HOLE:
            copy = append_entry(table, entry.key, entry_hash(entry))
            if source.width == MAP_WIDTH:
                copy.value = entry.value
    if table.gc & GC_ARMED and table.used:
        remember(&vm.heap, table, table.entries, table.traced_words)
    return table


cdef void rehash_entries(Isolate* vm, OrderedTable* table) noexcept nogil:
    cdef size_t position
    cdef TableEntry* entry
    memset(bucket_for(table, 0), NO_ENTRY, table.capacity * BUCKETS_PER_ENTRY * sizeof(uint32_t))
    for position in range(table.first_live, table.used):
        entry = entry_at(table, position)
        if entry.key != HOLE:
            link_entry(table, entry, hash_flat_key(vm, entry.key))


cdef void replace_table(Isolate* vm, Collection* collection, OrderedTable* table) noexcept nogil:
    cdef OrderedTable* old = collection.table
    cdef uint32_t position, packed_position = 0
    cdef TableEntry* entry
    if old != NULL and old.has_cursors:
        for position in range(old.used):
            entry = entry_at(old, position)
            entry.link = make_link(packed_position, NO_ENTRY)
            packed_position += entry.key != HOLE
        old.traced_words = 0
        table.has_cursors = True
        store(vm, old, &old.successor, table)
    store(vm, collection, &collection.table, table)


cdef int repack(Isolate* vm, Collection* collection) except -1 nogil:
    cdef size_t count = collection.table.count
    replace_table(vm, collection, packed_copy(vm, collection.table, count + count // 2))
    return 0


cdef void clear_collection(Isolate* vm, Collection* collection) noexcept nogil:
    cdef uint32_t width = MAP_WIDTH if collection.kind == KIND_MAP else SET_WIDTH
    cdef void* cell = allocate(&vm.heap, KIND_ORDERED_TABLE, table_size(SMALLEST_CAPACITY, width))
    if collection.table != NULL:
        collection.table.used = collection.table.count = 0
    replace_table(vm, collection, initialize_table(cell, SMALLEST_CAPACITY, width))


cdef Collection* new_collection(Isolate* vm, int kind) noexcept nogil:
    cdef Shape* shape = <Shape*>intrinsic(vm, MAP_SHAPE if kind == KIND_MAP else SET_SHAPE)
    cdef Collection* collection = <Collection*>new_object_with_shape(vm, shape)
    clear_collection(vm, collection)
    return collection


cdef Collection* new_internal_map(Isolate* vm) noexcept nogil:
    cdef Collection* collection = <Collection*>new_object(vm, KIND_MAP, NULL)
    clear_collection(vm, collection)
    return collection


cdef int copy_collection(Isolate* vm, Collection* collection, OrderedTable* source) except -1 nogil:
    cdef OrderedTable* table = packed_copy(vm, source, source.count)
    collection.table.used = collection.table.count = 0
    replace_table(vm, collection, table)
    return 0


cdef Value collection_get(Isolate* vm, Collection* collection, Value key) except NULL nogil:
    key = canonical_collection_key(key)
    cdef uint32_t hash = hash_key(vm, key)
    cdef TableEntry* entry = find_entry(vm, collection.table, key, hash)
    return HOLE if entry == NULL else entry.value


cdef bint collection_has(Isolate* vm, Collection* collection, Value key) except -1 nogil:
    key = canonical_collection_key(key)
    cdef uint32_t hash = hash_key(vm, key)
    return find_entry(vm, collection.table, key, hash) != NULL


cdef bint collection_put(Isolate* vm, Collection* collection, Value key, Value value) except -1 nogil:
    key = canonical_collection_key(key)
    cdef uint32_t hash = hash_key(vm, key)
    cdef OrderedTable* table = collection.table
    cdef TableEntry* entry = find_entry(vm, table, key, hash)
    cdef bint is_new = entry == NULL
    if is_new:
        if unlikely(table.used == table.capacity):
            repack(vm, collection)
            table = collection.table
        entry = append_entry(table, key, hash)
        write_barrier(&vm.heap, table, &entry.key, key)
    if table.width == MAP_WIDTH:
        store(vm, table, &entry.value, value)
    return is_new


cdef void unlink_entry(OrderedTable* table, TableEntry* entry) noexcept nogil:
    cdef uint32_t* bucket = bucket_for(table, entry_hash(entry))
    cdef TableEntry* previous = referenced(table, bucket[0])
    if previous == entry:
        bucket[0] = next_reference(entry)
        return
    while referenced(table, next_reference(previous)) != entry:
        previous = referenced(table, next_reference(previous))
    previous.link = make_link(entry_hash(previous), next_reference(entry))


cdef bint collection_delete(Isolate* vm, Collection* collection, Value key) except -1 nogil:
    key = canonical_collection_key(key)
    cdef uint32_t hash = hash_key(vm, key)
    cdef OrderedTable* table = collection.table
    cdef TableEntry* entry = find_entry(vm, table, key, hash)
    if entry == NULL:
        return False
    unlink_entry(table, entry)
    entry.key = HOLE
    if table.width == MAP_WIDTH:
        entry.value = HOLE
    table.count -= 1
    # A queue or an LRU cache keeps asking for the first entry, which must not mean crossing the same holes again.
    while table.first_live < table.used and entry_at(table, table.first_live).key == HOLE:
        table.first_live += 1
    if table.capacity > SHRINK_RATIO * (table.count + SMALLEST_CAPACITY):
        repack(vm, collection)
    return True


cdef TableCursor start_cursor(Collection* collection) noexcept nogil:
    collection.table.has_cursors = True
    return TableCursor(collection.table, 0)


cdef bint advance_cursor(TableCursor* cursor, TableEntry** entry) noexcept nogil:
    cdef OrderedTable* table = cursor.table
    cdef uint32_t position = cursor.position
    cdef TableEntry* found
    if table == NULL:
        return False
    while unlikely(table.successor != NULL):
        position = entry_hash(entry_at(table, position)) if position < table.used else table.count
        table = table.successor
    position = max(position, table.first_live)
    while position < table.used:
        found = entry_at(table, position)
        position += 1
        if found.key != HOLE:
            entry[0], cursor.table, cursor.position = found, table, position
            return True
    cursor.table = NULL
    return False
