"""The optimizing tier as the embedding API sees it. Unlike the rest of the tier, this is a Python module."""

from jsengine.heap.core_cells_gen cimport Function
from jsengine.objects.isolate cimport Isolate

# Once, at import. Loads neither the compiler nor LLVM, and starts no thread.
cdef int install_optimizer() except -1
# Before free_isolate.
cdef void release_optimizer(Isolate* vm) noexcept nogil
# "lazy", "interpreted", "baseline" or "optimized".
cdef const char* tier_name(Function* function) noexcept nogil
# Compiles it with the feedback so far and waits, letting go of the GIL meanwhile if this thread has it. The isolate
# must have been entered. False if it cannot be optimized, as when the isolate has no `jit`.
cdef bint optimize_now(Isolate* vm, Function* function) except -1 nogil
cdef bint compiler_wants_gil() noexcept nogil
# Put these around getting the GIL back after running a script: the compiler's thread then gives way soon.
cdef void begin_gil_wait() noexcept nogil
cdef void end_gil_wait() noexcept nogil
