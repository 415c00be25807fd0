"""The hash table of WeakMap and WeakSet. Keys must pass `can_be_held_weakly`."""

from jsengine.heap.collections_cells_gen cimport WeakCollection
from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef bint can_be_held_weakly(Value value) noexcept nogil
# The hole if the key is not there.
cdef Value weak_table_get(Isolate* vm, WeakCollection* collection, Value key) noexcept nogil
cdef int weak_table_put(Isolate* vm, WeakCollection* collection, Value key, Value value) except -1 nogil
cdef bint weak_table_delete(Isolate* vm, WeakCollection* collection, Value key) noexcept nogil
