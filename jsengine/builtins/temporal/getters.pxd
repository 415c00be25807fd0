"""The accessors of all Temporal's prototypes but Duration's."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_temporal_getters(Isolate* vm, Object* prototype, int kind) noexcept nogil
