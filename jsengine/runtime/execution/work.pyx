"""Starting a call, and going on with its jobs and timers."""

from jsengine.base.platform cimport keep_alive
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport is_object
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport NAME_then
from jsengine.objects.object cimport is_callable
from jsengine.runtime.execution.evaluate cimport compile_code, run_global_code
from jsengine.runtime.execution.jobs cimport put_promise_jobs_first, run_jobs
from jsengine.runtime.execution.promise cimport fulfill_promise, new_promise, reject_with_exception, to_promise
from jsengine.runtime.execution.timers cimport run_timers
from jsengine.runtime.modules.modules cimport run_module
from jsengine.runtime.operations.calls cimport call_function
from jsengine.runtime.operations.properties cimport get_property


cdef bint is_thenable(Isolate* vm, Value value) except -1 nogil:
    return is_object(value) and is_callable(get_property(vm, <Object*>value, NAME_then))


cdef Value begin_work(Isolate* vm, Work* work) except NULL nogil:
    if work.kind == WORK_CALL:
        return call_function(vm, work.callee, work.this, work.arguments.items, work.arguments.capacity)
    if work.kind == WORK_SCRIPT:
        return run_global_code(vm, compile_code(vm, work.source, work.filename, work.goal))
    cdef Promise* promise = run_module(vm, <Module*>work.callee)
    put_promise_jobs_first(vm)
    return <Value>promise


cdef Promise* try_promising(Isolate* vm, Work* work) noexcept nogil:
    cdef Promise* promise = NULL
    cdef Value value
    try:
        value = begin_work(vm, work)
        if is_thenable(vm, value):
            promise = to_promise(vm, value)
            promise.handled = True
        else:
            promise = new_promise(vm)
            fulfill_promise(vm, promise, value)
    finally:
        return promise


cdef int do_work(Isolate* vm, Work* work) except -1 nogil:
    if work.kind < WORK_JOBS:
        work.outcome = try_promising(vm, work)
        if work.outcome == NULL:
            work.outcome = new_promise(vm)
            work.outcome.handled = True
            reject_with_exception(vm, work.outcome)
    run_jobs(vm)
    if work.kind == WORK_TIMERS:
        run_timers(vm, work.timers)
    return 0


cdef void try_work(Isolate* vm, void* detail) noexcept nogil:
    # The collector finds the cells only on a stack.
    cdef Work work = (<Work*>detail)[0]
    keep_alive(&work)
    try:
        do_work(vm, &work)
    finally:
        (<Work*>detail).outcome = work.outcome
        return
