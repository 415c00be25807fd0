"""The methods of Array.prototype that call a function for each element."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_array_callbacks(Isolate* vm, Object* prototype) noexcept nogil
