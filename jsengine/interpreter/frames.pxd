"""Interpreter frames, and the ways into the dispatch loop."""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.heap.core_cells_gen cimport Code, Coroutine, Function, Value
from jsengine.objects.isolate cimport Frame, Isolate

cdef enum:
    SUSPEND_UNITS = 4

# The arguments of the code that is compiled for a resumption.
cdef struct Resumption:
    Value value
    Value mode
    Coroutine* coroutine

cdef void install_interpreter(Isolate* vm) noexcept nogil
# Compiles it if need be, and gives it its feedback and the interpreter as its entry.
cdef int prepare_code(Isolate* vm, Code* code) except -1 nogil
# A frame for a prepared function, with its fixed registers set and the rest undefined. It becomes `vm.frame`.
cdef Frame* push_frame(Isolate* vm, Function* function, Value this, Value new_target) except NULL nogil
# Interprets from `vm.frame` until `entry`, which is that frame or one of its callers, has returned and is popped.
# The `pc` of `vm.frame` is the next instruction, and that of each caller the end of its call. If `accumulator` is NULL,
# the pending exception is first thrown in `vm.frame`, whose `pc` is then as Frame describes it.
cdef Value run_frames(Isolate* vm, Frame* entry, Value accumulator) except NULL nogil
# The Code of a function constant of the running Code.
cdef Code* inner_code(Isolate* vm, Code* outer, uint32_t slot) noexcept nogil
# Tells the optimizer of a function whose budget has run out.
cdef int report_hot_function(Isolate* vm, Function* function) except -1 nogil
# Saves the current frame, which stops before `following`.
cdef void suspend_frame(Isolate* vm, Coroutine* coroutine, int reason, uint16_t* following) noexcept nogil
