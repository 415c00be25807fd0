"""What generators and async functions share: creating a coroutine, and suspending it on a promise.

Bytecode does the control flow. These only start a suspended frame again, through `hooks.resume`.
"""

from jsengine.heap.core_cells_gen cimport Coroutine, Value
from jsengine.heap.promises_cells_gen cimport Job
from jsengine.objects.isolate cimport Isolate

cdef enum CoroutineState:
    COROUTINE_NEW
    COROUTINE_YIELDED
    COROUTINE_RUNNING  # or awaiting
    COROUTINE_DRAINING  # an async generator that has finished, and is answering the requests left
    COROUTINE_DONE

cdef Value helper_create_generator(Isolate* vm, Value function) except NULL nogil
cdef Value helper_start_async(Isolate* vm, Value function) except NULL nogil
cdef Value helper_await_value(Isolate* vm, Value coroutine, Value value) except NULL nogil
cdef Value helper_resolve_async(Isolate* vm, Value coroutine, Value value) except NULL nogil
cdef Value helper_reject_async(Isolate* vm, Value coroutine, Value error) except NULL nogil
# `hooks.resume`, but NULL if it threw; follow that with catch_exception.
cdef Value try_resume(Isolate* vm, Coroutine* coroutine, int mode, Value value) noexcept nogil

# A walk outwards from the running job through the coroutines that await its outcome, for stack traces.
cdef struct AwaiterWalk:
    Job* job
    int steps_left

cdef AwaiterWalk start_awaiter_walk(Isolate* vm) noexcept nogil
# NULL at the end.
cdef Coroutine* next_awaiter(AwaiterWalk* walk) noexcept nogil
