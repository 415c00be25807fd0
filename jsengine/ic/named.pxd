"""Everything but the first entry's hit, for sites with a name: further entries, the megamorphic cache, and misses."""

from jsengine.heap.core_cells_gen cimport Key, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.lookup cimport PropertySite

cdef Value load_named(Isolate* vm, PropertySite* site, Value base) except NULL nogil
cdef Value load_super(Isolate* vm, PropertySite* site, Value base, Value receiver) except NULL nogil
cdef int store_named(Isolate* vm, PropertySite* site, Value base, Value value, bint strict) except -1 nogil
cdef int define_named(Isolate* vm, PropertySite* site, Value base, Value value) except -1 nogil
# A private site's entries differ by key as well as by shape.
cdef Value load_private(Isolate* vm, PropertySite* site, Value base, Key key) except NULL nogil
cdef int store_private(Isolate* vm, PropertySite* site, Value base, Key key, Value value) except -1 nogil
cdef int define_private(Isolate* vm, PropertySite* site, Value base, Key key, Value value) except -1 nogil
