# jsengine: python
"""The optimizing tier as the embedding API sees it."""

from jsengine.heap.core_cells_gen cimport Function
from jsengine.objects.isolate cimport Isolate


cdef int install_optimizer() except -1:
    return 0


cdef void release_optimizer(Isolate* vm) noexcept nogil:
    vm.optimizer = NULL


cdef const char* tier_name(Function* function) noexcept nogil:
    return "lazy" if function.code.feedback == NULL else "interpreted"


cdef bint optimize_now(Isolate* vm, Function* function) except -1 nogil:
    return False


cdef void begin_gil_wait() noexcept nogil:
    pass


cdef void end_gil_wait() noexcept nogil:
    pass
