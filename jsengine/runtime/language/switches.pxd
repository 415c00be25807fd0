"""The helper behind a `switch` over many strings. tables/helpers.py says what it does."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef Value helper_find_case(Isolate* vm, Value value, Value cases) except NULL nogil
