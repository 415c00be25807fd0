"""Sorting arrays."""

from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.objects.isolate cimport Isolate

cdef void define_array_sorts(Isolate* vm, Object* prototype) noexcept nogil
# Throws unless it is undefined or a function.
cdef int require_comparator(Isolate* vm, Value comparator) except -1 nogil
# Sorts a list that no script can reach and that has no holes, as Array.prototype.sort does.
cdef int sort_value_list(Isolate* vm, Array* values, Value comparator) except -1 nogil
