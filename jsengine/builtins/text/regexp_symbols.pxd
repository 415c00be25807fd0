"""RegExp.prototype's Symbol.match, Symbol.search and Symbol.split."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef Value regexp_match(Isolate* vm, Arguments* args) except NULL nogil
cdef Value regexp_search(Isolate* vm, Arguments* args) except NULL nogil
cdef Value regexp_split(Isolate* vm, Arguments* args) except NULL nogil
