"""A stable sort of values."""

from jsengine.heap.core_cells_gen cimport Array, Value, Vector
from jsengine.objects.isolate cimport Isolate

# Whether `later`, which stood after `earlier`, must come before it. May run a script, and must poll.
ctypedef bint (*Precedes)(Isolate* vm, void* context, Value later, Value earlier) except -1 nogil

# Sorts a list without holes that no script can reach. If this fails, the list is in no useful state.
cdef int merge_sort(Isolate* vm, Array* values, Precedes precedes, void* context) except -1 nogil
cdef void reverse_values(Isolate* vm, Vector* owner, Value* items, size_t count) noexcept nogil
