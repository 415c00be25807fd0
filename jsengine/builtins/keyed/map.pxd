"""Map."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_map(Isolate* vm) noexcept nogil
cdef Value map_prototype_get(Isolate* vm, Arguments* args) except NULL nogil
cdef Value map_prototype_set(Isolate* vm, Arguments* args) except NULL nogil
