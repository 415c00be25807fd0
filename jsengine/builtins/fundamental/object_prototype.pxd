"""Object.prototype."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void define_object_prototype(Isolate* vm, Object* prototype) noexcept nogil
cdef Value object_prototype_has_own_property(Isolate* vm, Arguments* args) except NULL nogil
# What Object.prototype.toString gives for that `this`.
cdef Value tagged_string_of(Isolate* vm, Value value) except NULL nogil
