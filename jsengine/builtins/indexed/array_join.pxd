"""Turning arrays into text."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void define_array_joins(Isolate* vm, Object* prototype) noexcept nogil
# The steps of `toLocaleString` after the length has been read. Typed arrays share them.
cdef Value localize_array_like(Isolate* vm, Arguments* args, Object* source, int64_t length) except NULL nogil
