"""The methods of Array.prototype that find an element by position or by value."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void define_array_searches(Isolate* vm, Object* prototype) noexcept nogil
cdef Value array_prototype_at(Isolate* vm, Arguments* args) except NULL nogil
