"""Reacting to promises as the web's specifications do, whatever scripts have done to Promise.prototype."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_promise_functions(Isolate* vm, Object* holder) noexcept nogil
