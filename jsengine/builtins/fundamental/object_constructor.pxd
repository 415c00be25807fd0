"""The Object constructor."""

from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef enum KeyFilter:
    STRING_KEYS = 1
    SYMBOL_KEYS = 2

cdef void install_object_constructor(Isolate* vm) noexcept nogil
# An array of the own keys that a combination of KeyFilters lets through.
cdef Array* own_key_values(Isolate* vm, Object* target, int wanted) except NULL nogil
cdef int require_prototype_value(Isolate* vm, Value prototype) except -1 nogil
cdef int set_prototype_or_throw(Isolate* vm, Object* target, Value prototype) except -1 nogil
cdef Value object_is(Isolate* vm, Arguments* args) except NULL nogil
cdef Value object_has_own(Isolate* vm, Arguments* args) except NULL nogil
