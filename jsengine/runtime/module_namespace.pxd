"""Module namespace objects."""

from jsengine.heap.core_cells_gen cimport Array, Box
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.objects.isolate cimport Isolate

# The binding whose value is the module's namespace object.
cdef Box* namespace_box(Isolate* vm, Module* module) noexcept nogil

ctypedef int (*ItemOrder)(const void* a, const void* b) noexcept nogil

# Sorts a list; `order` is given the addresses of two items.
cdef void sort_list(Isolate* vm, Array* items, ItemOrder order) noexcept nogil
