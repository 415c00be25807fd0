"""What `inspect`, `util.types`, `assert` and `structuredClone` must see of an object without running any script."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_introspection_functions(Isolate* vm, Object* holder) noexcept nogil
