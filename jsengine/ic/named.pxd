"""Everything but the first entry's hit, for sites with a name: further entries, the megamorphic cache, and misses."""

from jsengine.heap.core_cells_gen cimport Key, Shape, Value, Vector
from jsengine.heap.value cimport TRUE
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.lookup cimport CacheEntry, MAX_POLYMORPHISM, PropertySite, megamorphic_entry


cdef inline CacheEntry* find_site_entry(PropertySite* site, Shape* shape, Key key) noexcept nogil:
    """The site's own entry for them, valid or not, or else NULL."""
    if site.first.shape == shape and site.first.key == key:
        return &site.first
    if site.more == NULL or site.more == TRUE:
        return NULL
    cdef CacheEntry* entries = <CacheEntry*>(<Vector*>site.more).items
    cdef int index
    for index in range(MAX_POLYMORPHISM - 1):
        if entries[index].shape == shape and entries[index].key == key:
            return &entries[index]
    return NULL


cdef inline CacheEntry* find_load_entry(Isolate* vm, PropertySite* site, Shape* shape) noexcept nogil:
    """Likewise for a load, in the megamorphic cache too."""
    if site.more != TRUE:
        return find_site_entry(site, shape, site.first.key)
    cdef CacheEntry* entry = megamorphic_entry(vm.load_cache, vm.load_cache_mask, shape, site.first.key)
    return entry if entry.shape == shape and entry.key == site.first.key else NULL


cdef Value load_named(Isolate* vm, PropertySite* site, Value base) except NULL nogil
# For a blank site, whose load has been done another way. The key is one that all isolates share.
cdef void profile_load(Isolate* vm, PropertySite* site, Value base, Key key) noexcept nogil
cdef Value load_super(Isolate* vm, PropertySite* site, Value base, Value receiver) except NULL nogil
cdef int store_named(Isolate* vm, PropertySite* site, Value base, Value value, bint strict) except -1 nogil
cdef int define_named(Isolate* vm, PropertySite* site, Value base, Value value) except -1 nogil
# A private site's entries differ by key as well as by shape.
cdef Value load_private(Isolate* vm, PropertySite* site, Value base, Key key) except NULL nogil
cdef int store_private(Isolate* vm, PropertySite* site, Value base, Key key, Value value) except -1 nogil
cdef int define_private(Isolate* vm, PropertySite* site, Value base, Key key, Value value) except -1 nogil
