"""RegExp.prototype[Symbol.matchAll] and its iterator."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_regexp_iterator(Isolate* vm) noexcept nogil
cdef Value regexp_match_all(Isolate* vm, Arguments* args) except NULL nogil
