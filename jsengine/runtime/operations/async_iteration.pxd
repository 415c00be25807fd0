"""Getting an async iterator. The methods of one that wraps a sync iterator are in builtins/control/."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

# GetIterator(iterable, async), without reading `next`. The second gives the hole if it is not iterable.
cdef Value helper_get_async_iterator(Isolate* vm, Value iterable) except NULL nogil
cdef Value find_async_iterator(Isolate* vm, Value iterable) except NULL nogil
