"""The String constructor."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_string_constructor(Isolate* vm) noexcept nogil
cdef Value string_from_char_code(Isolate* vm, Arguments* args) except NULL nogil
