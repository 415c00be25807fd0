"""Promise.all, allSettled, any and race."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_promise_combinators(Isolate* vm, Object* constructor) noexcept nogil
