"""Enumerable keys, for `for...in`, Object.keys and the like."""

from jsengine.heap.core_cells_gen cimport Enumerator, Object, Value, Vector
from jsengine.objects.isolate cimport Isolate

# True if the shape tells all: the object has no elements, and only enumerable data properties under string keys
# (and private or deleted ones). Property n is then table.keys[n], with its value at slot_address(n).
cdef bint has_simple_properties(Object* target) noexcept nogil
# The own enumerable string keys in order, as strings. Shapes cache these: do not change it.
cdef Vector* enumerable_own_keys(Isolate* vm, Object* target) except NULL nogil
cdef Enumerator* start_enumeration(Isolate* vm, Value source) except NULL nogil
# The hole at the end.
cdef Value next_enumerated(Isolate* vm, Enumerator* enumerator) except NULL nogil
