"""Making modules and instances whole again in a copy of a snapshot."""

from jsengine.objects.isolate cimport Isolate

# For each module and context, as it is made.
cdef void list_for_revival(Isolate* vm, void* cell) noexcept nogil
# Before any script runs in the copy.
cdef int revive_wasm(Isolate* vm) except -1 nogil
