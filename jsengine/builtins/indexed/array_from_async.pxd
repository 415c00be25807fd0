"""Array.fromAsync."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef Value array_from_async(Isolate* vm, Arguments* args) except NULL nogil
