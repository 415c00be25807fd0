"""The frames that Error.prepareStackTrace is given."""

from jsengine.heap.core_cells_gen cimport Array, Vector
from jsengine.objects.isolate cimport Isolate

cdef void install_call_site(Isolate* vm) noexcept nogil
cdef Array* new_call_sites(Isolate* vm, Vector* frames) except NULL nogil
