"""The methods of String.prototype that work on code units."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void define_string_methods(Isolate* vm, Object* prototype) noexcept nogil
cdef Value string_char_at(Isolate* vm, Arguments* args) except NULL nogil
cdef Value string_char_code_at(Isolate* vm, Arguments* args) except NULL nogil
cdef Value string_code_point_at(Isolate* vm, Arguments* args) except NULL nogil
