"""The hash table of Map and Set, which keeps its entries in the order they were added.

A Map or Set is a Collection of KIND_MAP or KIND_SET, and its size is `table.count`. A Collection also serves the engine
as a dictionary from values to any cells. No function here runs a script.

    cursor = start_cursor(collection)
    while advance_cursor(&cursor, &entry):
        ...
"""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.heap.collections_cells_gen cimport Collection, OrderedTable
from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

# A Set's entry ends before `value`. `link` holds the hash and the next entry of the bucket, and reads as no cell.
cdef struct TableEntry:
    uint64_t link
    Value key  # the hole once deleted
    Value value

# A place in the order, which stays right whatever happens to the collection. `table` is NULL at the end.
cdef struct TableCursor:
    OrderedTable* table
    uint32_t position

# `kind` is KIND_MAP or KIND_SET; it gets this realm's prototype. The second is for a Collection made another way.
cdef Collection* new_collection(Isolate* vm, int kind) noexcept nogil
cdef void clear_collection(Isolate* vm, Collection* collection) noexcept nogil
# A Map that no script will see.
cdef Collection* new_internal_map(Isolate* vm) noexcept nogil
# The value in a Map, or the hole.
cdef Value collection_get(Isolate* vm, Collection* collection, Value key) except NULL nogil
cdef bint collection_has(Isolate* vm, Collection* collection, Value key) except -1 nogil
# A Set ignores `value`. True if the key is new.
cdef bint collection_put(Isolate* vm, Collection* collection, Value key, Value value) except -1 nogil
cdef bint collection_delete(Isolate* vm, Collection* collection, Value key) except -1 nogil
# Replaces the contents with those of a table of the same kind.
cdef int copy_collection(Isolate* vm, Collection* collection, OrderedTable* source) except -1 nogil
# The form in which a key is stored: -0 becomes 0.
cdef Value canonical_collection_key(Value key) noexcept nogil
cdef TableCursor start_cursor(Collection* collection) noexcept nogil
# Read the entry before the collection can change.
cdef bint advance_cursor(TableCursor* cursor, TableEntry** entry) noexcept nogil
# For a table that has no successor, and was made under another seed.
cdef void rehash_entries(Isolate* vm, OrderedTable* table) noexcept nogil
