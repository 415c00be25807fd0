"""Writing JSON text."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

# JSON.stringify: a string, or undefined.
cdef Value stringify_json(Isolate* vm, Value value, Value replacer, Value space) except NULL nogil
