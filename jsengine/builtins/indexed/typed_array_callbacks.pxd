"""The methods of %TypedArray%.prototype that call back for each element."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_typed_array_callback_methods(Isolate* vm, Object* prototype) noexcept nogil
