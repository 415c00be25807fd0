"""RegExp.prototype[Symbol.replace]."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef Value regexp_replace(Isolate* vm, Arguments* args) except NULL nogil
