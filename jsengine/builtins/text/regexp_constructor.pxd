"""The RegExp constructor."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.text_cells_gen cimport RegExpData
from jsengine.objects.isolate cimport Isolate

cdef void install_regexp_constructor(Isolate* vm) noexcept nogil
# The conversions and checks of RegExpInitialize.
cdef RegExpData* to_regexp_data(Isolate* vm, Value pattern, Value flags) except NULL nogil
