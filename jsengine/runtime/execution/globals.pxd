"""The global environment: the lexical declarations of scripts, then the global object."""

from jsengine.heap.core_cells_gen cimport Box, Key, Value
from jsengine.objects.isolate cimport Isolate

# The Box of a top-level let, const or class, or NULL.
cdef Box* find_global_lexical(Isolate* vm, Key name) noexcept nogil
# Uninitialized: set_box gives it its value. The name must be new among the lexicals.
cdef Box* declare_global_lexical(Isolate* vm, Key name, bint constant) noexcept nogil
# The Box that is this variable now, or NULL if it is no own data property.
cdef Box* find_global_box(Isolate* vm, Key name) noexcept nogil
# The hole if there is no such variable.
cdef Value get_global(Isolate* vm, Key name) except NULL nogil
cdef int set_global(Isolate* vm, Key name, Value value, bint strict) except -1 nogil
