"""The methods of Array.prototype that copy elements into a new array."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Array, Object
from jsengine.objects.isolate cimport Isolate

cdef void define_array_copiers(Isolate* vm, Object* prototype) noexcept nogil
# A new array of the source's species, with `count` of its elements.
cdef Object* slice_elements(Isolate* vm, Object* source, int64_t start, int64_t count) except NULL nogil
# Appends the elements from `start` to `end` to a list, with undefined for holes.
cdef int append_elements(Isolate* vm, Array* result, Object* source, int64_t start, int64_t end) except -1 nogil
