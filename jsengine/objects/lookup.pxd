"""Remembered property lookups: the entries of inline caches and of the isolate's two megamorphic caches.

An entry lives inside a Vector, so each of its words must read as a Value.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t

from jsengine.heap.core_cells_gen cimport Key, Object, Shape, Value, Vector, Watchpoint
from jsengine.objects.isolate cimport Isolate

cdef enum Access:
    ACCESS_NONE
    ACCESS_INLINE  # own data at word `offset` of the object
    ACCESS_OVERFLOW  # own data at overflow.items[offset]
    # The rest hold only while `guard` is intact.
    ACCESS_CONSTANT  # inherited or absent: the value is `target`
    ACCESS_HOLDER  # inherited data in slot `offset` of `target`
    ACCESS_ACCESSOR  # inherited: call `target`, the getter or setter
    ACCESS_OWN_ACCESSOR  # the Accessor in slot `offset`
    ACCESS_ADD_INLINE  # the object takes the shape `target`, and the value goes as for ACCESS_INLINE
    ACCESS_ADD_OVERFLOW  # likewise; the overflow may have to grow

cdef struct CacheEntry:
    Key key
    Shape* shape
    int32_t offset
    uint16_t access
    uint16_t int_tag
    Value target
    Watchpoint* guard

# A named site. `more` is NULL, a Vector of further entries, or TRUE once the site is megamorphic.
cdef struct PropertySite:
    CacheEntry first
    Value more

cdef enum:
    CACHE_ENTRY_WORDS = 5
    MAX_POLYMORPHISM = 4
    CACHE_SHIFT = 40

cdef extern from *:
    const uint64_t CACHE_MULTIPLIER "0x9E3779B97F4A7C15ULL"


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
