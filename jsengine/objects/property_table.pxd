"""The keys of a shape, in the order they were added. A deleted key is the hole.

The shapes along one chain of transitions share a table, each seeing its first `count` keys.
"""

from libc.stdint cimport int32_t, uint32_t, uint8_t

from jsengine.heap.core_cells_gen cimport Key, PropertyTable, Shape
from jsengine.objects.isolate cimport Isolate

cdef enum Attribute:
    WRITABLE = 1
    ENUMERABLE = 2
    CONFIGURABLE = 4
    DEFAULT_ATTRIBUTES = 7
    HIDDEN_ATTRIBUTES = 5  # as a builtin method has
    IS_ACCESSOR = 8  # the slot holds an Accessor
    IS_BOXED = 16  # the slot holds a Box: all properties of the global object
    IS_VOLATILE = 32  # of a prototype: has been overwritten, so caches must not take it as constant


cdef inline uint8_t* table_attributes(PropertyTable* table) noexcept nogil:
    return <uint8_t*>(table.keys + table.capacity)


# The slot of the key, or -1.
cdef int32_t find_slot(Shape* shape, Key key) noexcept nogil
# The first `count` keys of a table, which may be NULL, with room for `capacity`.
cdef PropertyTable* copy_table(Isolate* vm, PropertyTable* table, uint32_t count, uint32_t capacity) noexcept nogil
cdef PropertyTable* duplicate_table(Isolate* vm, PropertyTable* table) noexcept nogil
# There must be room.
cdef void append_key(Isolate* vm, PropertyTable* table, Key key, int attributes) noexcept nogil
# An index gets no seed here, so this is not for indices that a script chooses.
cdef uint32_t key_hash(Key key) noexcept nogil
cdef bint has_hash_index(PropertyTable* table) noexcept nogil
# For one that has, and was made under another seed.
cdef void rehash_properties(Isolate* vm, PropertyTable* table) noexcept nogil
