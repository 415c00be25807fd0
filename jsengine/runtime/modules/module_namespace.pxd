"""Module namespace objects."""

from jsengine.heap.core_cells_gen cimport Array, Box, Key, Object
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.lookup cimport CacheEntry

# The binding whose value is the module's namespace object.
cdef Box* namespace_box(Isolate* vm, Module* module) noexcept nogil
# Like describe_load. An export can be cached for as long as it is not reassigned.
cdef bint describe_export_load(Isolate* vm, Object* namespace, Key key, CacheEntry* entry) except -1 nogil

ctypedef int (*ItemOrder)(const void* a, const void* b) noexcept nogil

# Sorts a list; `order` is given the addresses of two items.
cdef void sort_list(Isolate* vm, Array* items, ItemOrder order) noexcept nogil
# For `require`: a new namespace of a module that has run, with `__esModule` beside its own names.
cdef Object* marked_namespace(Isolate* vm, Module* module) except NULL nogil
