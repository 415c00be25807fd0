"""Reading the options argument of a builtin, which is an object or undefined."""

from jsengine.heap.core_cells_gen cimport Key, Value
from jsengine.objects.isolate cimport Isolate

cdef Value get_option(Isolate* vm, Value options, Key name) except NULL nogil
# The index of a string option among `choices`, which end with NULL; the first if it is absent. Any other value throws
# the error whose prototype is the intrinsic `error`.
cdef int get_choice(Isolate* vm, Value options, Key name, const char** choices, int error) except -1 nogil
