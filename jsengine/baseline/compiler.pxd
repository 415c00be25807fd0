"""Translates a function's bytecode to machine code in one pass."""

from jsengine.heap.core_cells_gen cimport Code, External
from jsengine.objects.isolate cimport Isolate

# Gives prepared code a new BaselineCode on the pages of `memory`, an External that owns a CodeSpace. It fails, with no
# exception, if the work needs more than `room` bytes or the system refuses. It never collects garbage.
cdef int compile_to_baseline(Isolate* vm, Code* code, External* memory, size_t room) except -1 nogil
# A direct entry for any function that has no baseline code, which lasts for good. NULL if the system refuses.
cdef void* shared_direct_entry() noexcept nogil

ctypedef void (*BaselineObserver)(Code* code, char* start, size_t size) noexcept nogil

# From now on, it is told of all the code that any isolate makes.
cdef void observe_baseline_code(BaselineObserver wanted) noexcept nogil
