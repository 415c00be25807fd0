"""Set."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_set(Isolate* vm) noexcept nogil
cdef Value set_prototype_add(Isolate* vm, Arguments* args) except NULL nogil
