"""%TypedArray%.prototype."""

from jsengine.heap.core_cells_gen cimport Object, TypedArray, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void define_typed_array_methods(Isolate* vm, Object* prototype) noexcept nogil
cdef TypedArray* this_typed_array(Isolate* vm, Arguments* args) except NULL nogil
# The getter of `length`, which caches and the optimizer recognize.
cdef Value typed_array_length_getter(Isolate* vm, Arguments* args) except NULL nogil
cdef Value iterate_typed_array(Isolate* vm, Arguments* args) except NULL nogil
