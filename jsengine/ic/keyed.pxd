"""Element accesses of every kind. `hints` is the instruction's hints, which these update."""

from libc.stdint cimport uint8_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef Value load_keyed(Isolate* vm, uint8_t* hints, Value base, Value key) except NULL nogil
cdef int store_keyed(Isolate* vm, uint8_t* hints, Value base, Value key, Value value, bint strict) except -1 nogil
cdef int define_keyed(Isolate* vm, Value base, Value key, Value value) except -1 nogil
cdef Value delete_keyed(Isolate* vm, Value base, Value key, bint strict) except NULL nogil
