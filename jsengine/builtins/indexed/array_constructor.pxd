"""The Array constructor."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_array_constructor(Isolate* vm) noexcept nogil
cdef Value construct_array(Isolate* vm, Arguments* args) except NULL nogil
cdef Value array_is_array(Isolate* vm, Arguments* args) except NULL nogil
# What Array.from and its kin fill: `new constructor(length)`, or `new constructor()` for a negative length, or a plain
# array if it is no constructor.
cdef Object* new_array_from_constructor(Isolate* vm, Value constructor, int64_t length) except NULL nogil
