"""DataView."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_data_view(Isolate* vm) noexcept nogil
cdef Value get_view_value(Isolate* vm, Arguments* args) except NULL nogil
cdef Value set_view_value(Isolate* vm, Arguments* args) except NULL nogil
