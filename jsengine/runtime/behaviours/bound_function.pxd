"""Bound functions: https://tc39.es/ecma262/#sec-bound-function-exotic-objects"""

from jsengine.heap.core_cells_gen cimport BoundFunction, Value
from jsengine.objects.isolate cimport Isolate

# It has no properties yet. Its `arguments` is never NULL.
cdef BoundFunction* new_bound_function(
    Isolate* vm, Value target, Value this, const Value* values, size_t count
) except NULL nogil
