"""Iterators over arrays, typed arrays and other array-like objects."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Isolate

cdef enum ArrayIterationMode:
    ITERATE_ARRAY_VALUES
    ITERATE_ARRAY_KEYS
    ITERATE_ARRAY_ENTRIES

cdef void install_array_iterator(Isolate* vm) noexcept nogil
cdef void define_array_iteration(Isolate* vm, Object* prototype) noexcept nogil
# `mode` is an ArrayIterationMode.
cdef Value new_array_iterator(Isolate* vm, Object* source, int mode) noexcept nogil
