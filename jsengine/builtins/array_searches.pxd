"""The methods of Array.prototype that find an element by position or by value."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_array_searches(Isolate* vm, Object* prototype) noexcept nogil
