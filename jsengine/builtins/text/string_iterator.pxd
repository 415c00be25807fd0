"""String.prototype[Symbol.iterator] and its iterator."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_string_iterator(Isolate* vm) noexcept nogil
cdef Value iterate_string(Isolate* vm, Arguments* args) except NULL nogil
cdef Value step_string_iterator(Isolate* vm, Value receiver) except NULL nogil
