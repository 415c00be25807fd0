"""The ISO 8601 texts of Temporal's objects."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

# `toString`, for any kind. The options must be an object or undefined.
cdef Value temporal_to_string(Isolate* vm, Value value, Value given) except NULL nogil
# "+05:30", with seconds if there are any.
cdef Value offset_string(Isolate* vm, int64_t offset) noexcept nogil
cdef Value month_code_string(Isolate* vm, int code) noexcept nogil
