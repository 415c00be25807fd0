"""The methods of Array.prototype that change the array."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void define_array_mutators(Isolate* vm, Object* prototype) noexcept nogil
cdef Value array_prototype_push(Isolate* vm, Arguments* args) except NULL nogil
cdef Value array_prototype_pop(Isolate* vm, Arguments* args) except NULL nogil
# How many elements splice or toSpliced removes, of those `available` from its start.
cdef int64_t splice_delete_count(Isolate* vm, Arguments* args, int64_t available) except -1 nogil
