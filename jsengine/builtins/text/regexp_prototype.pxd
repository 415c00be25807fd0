"""RegExp.prototype."""

from jsengine.heap.core_cells_gen cimport Object, String
from jsengine.heap.text_cells_gen cimport RegExpData
from jsengine.objects.isolate cimport Isolate

cdef void define_regexp_methods(Isolate* vm, Object* prototype) noexcept nogil
# EscapeRegExpPattern.
cdef String* escaped_source(Isolate* vm, RegExpData* data) except NULL nogil
