"""The methods of String.prototype that wrap a string in an HTML element."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_string_html_methods(Isolate* vm, Object* prototype) noexcept nogil
