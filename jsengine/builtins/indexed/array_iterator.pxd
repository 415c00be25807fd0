"""Iterators over arrays, typed arrays and other array-like objects."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef enum ArrayIterationMode:
    ITERATE_ARRAY_VALUES
    ITERATE_ARRAY_KEYS
    ITERATE_ARRAY_ENTRIES

cdef void install_array_iterator(Isolate* vm) noexcept nogil
cdef void define_array_iteration(Isolate* vm, Object* prototype) noexcept nogil
# `mode` is an ArrayIterationMode.
cdef Value new_array_iterator(Isolate* vm, Object* source, int mode) noexcept nogil
cdef Value step_array_iterator(Isolate* vm, Value receiver) except NULL nogil
cdef Value iterate_array_like(Isolate* vm, Arguments* args) except NULL nogil
