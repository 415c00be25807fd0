"""The methods of String.prototype that take a pattern."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_string_pattern_methods(Isolate* vm, Object* prototype) noexcept nogil
