"""The methods of String.prototype that know about Unicode."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_string_unicode_methods(Isolate* vm, Object* prototype) noexcept nogil
