"""Remembered property lookups: the entries of inline caches and of the isolate's two megamorphic caches.

An entry lives inside a Vector, so each of its words must read as a Value.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t

from jsengine.heap.core_cells_gen cimport Key, Object, Shape, Value, Vector, Watchpoint
from jsengine.objects.isolate cimport Isolate

include "lookup_gen.pxi"

cdef enum:
    MAX_POLYMORPHISM = 4


cdef inline bint adds_property(CacheEntry* entry) noexcept nogil:
    return ADDING_ACCESSES >> entry.access & 1


cdef inline bint reads_own_slot(CacheEntry* entry) noexcept nogil:
    return entry.access in (ACCESS_INLINE, ACCESS_OVERFLOW, ACCESS_OWN_ACCESSOR)


cdef inline uint32_t slot_of_entry(CacheEntry* entry, uint32_t inline_capacity) noexcept nogil:
    if entry.access == ACCESS_INLINE:
        return entry.offset - sizeof(Object) // sizeof(Value)
    return entry.offset + (inline_capacity if entry.access == ACCESS_OVERFLOW else 0)


cdef inline CacheEntry* megamorphic_entry(Vector* cache, uint32_t mask, Shape* shape, Key key) noexcept nogil:
    # Neither shapes nor keys ever move.
    return <CacheEntry*>cache.items + ((<size_t>shape ^ <size_t>key * 3) * CACHE_MULTIPLIER >> CACHE_SHIFT & mask)


# These fill an entry and say whether the access can be cached. The key is no index, and `shape` is the receiver's.
cdef bint describe_load(Isolate* vm, Shape* shape, Key key, CacheEntry* entry) noexcept nogil
# With `define`, for a definition that ignores prototypes and setters.
cdef bint describe_store(Isolate* vm, Shape* shape, Key key, bint define, CacheEntry* entry) noexcept nogil
# The megamorphic caches' valid entry, made if need be, or NULL.
cdef CacheEntry* cached_load(Isolate* vm, Shape* shape, Key key) noexcept nogil
cdef CacheEntry* cached_store(Isolate* vm, Shape* shape, Key key) noexcept nogil
cdef void reset_lookup_caches(Isolate* vm) noexcept nogil
# The data property that a prototype has or inherits (undefined if none), with `dependent` made to fire if that
# changes; NULL if that cannot be promised. This is how a fast path checks that builtins are untouched.
cdef Value watch_property(Isolate* vm, Object* prototype, Key key, Watchpoint* dependent) noexcept nogil
# Likewise for an accessor property's getter.
cdef Value watch_getter(Isolate* vm, Object* prototype, Key key, Watchpoint* dependent) noexcept nogil
cdef void write_entry(Isolate* vm, Vector* owner, CacheEntry* place, CacheEntry* entry) noexcept nogil
