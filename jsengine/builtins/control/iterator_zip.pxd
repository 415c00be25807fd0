"""Iterator.zip and Iterator.zipKeyed."""

from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.iterators_cells_gen cimport IteratorHelper
from jsengine.objects.isolate cimport Isolate

cdef void define_zip_functions(Isolate* vm, Object* constructor) noexcept nogil
cdef Value step_zip(Isolate* vm, IteratorHelper* helper) except NULL nogil
# IteratorCloseAll, of a list of Iterations. It treats a pending exception as close_iteration does.
cdef int close_iterations(Isolate* vm, Array* iterations) except -1 nogil
