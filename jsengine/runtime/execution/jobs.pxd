"""The isolate's queue of promise jobs: https://tc39.es/ecma262/#sec-jobs"""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.heap cimport allocate
from jsengine.heap.promises_cells_gen cimport Job, JobQueue, KIND_JOB
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.isolate cimport Isolate

# What a job does. The module that owns an action puts its handler in JOB_HANDLERS from a top-level statement.
cdef enum JobAction:
    JOB_CALL
    JOB_FINALIZE
    JOB_THEN
    JOB_ADOPT_THENABLE
    JOB_COMBINE
    JOB_RESUME_ASYNC_CALL
    JOB_RESUME_ASYNC_GENERATOR
    JOB_RETURN_ASYNC_GENERATOR
    JOB_UNWRAP_SYNC_RESULT
    JOB_CONTINUE_FROM_ASYNC
    JOB_CONTINUE_DISPOSAL
    JOB_FINISH_MODULE
    JOB_IMPORT_MODULE
    JOB_FINISH_IMPORT
    JOB_ACTION_COUNT

ctypedef int (*JobHandler)(Isolate* vm, Job* job) except -1 nogil

cdef JobHandler[<int>JOB_ACTION_COUNT] JOB_HANDLERS


cdef inline Job* new_job(Isolate* vm, JobAction action, void* target, void* first, void* second) noexcept nogil:
    """It will run in the realm that is current now."""
    cdef Job* job = <Job*>allocate(&vm.heap, KIND_JOB, sizeof(Job))
    job.action = action
    job.next = NULL
    job.realm = vm.realm
    job.argument = UNDEFINED
    job.target = <Value>target
    job.first = <Value>first
    job.second = <Value>second
    return job


# Runs a handler's work; False if it threw, which catch_exception must follow.
cdef bint try_job(Isolate* vm, JobHandler work, Job* job) noexcept nogil
cdef JobQueue* job_queue(Isolate* vm) noexcept nogil
cdef void enqueue_job(Isolate* vm, Job* job) noexcept nogil
# queueMicrotask: calls `callback` with the one argument `value`, or with none if that is NULL.
cdef void enqueue_call(Isolate* vm, Value callback, Value value) noexcept nogil
cdef bint has_jobs(Isolate* vm) noexcept nogil
# Runs jobs, each in its realm, until none is left; then lets go of WeakRef targets and runs finalization callbacks. If
# a job throws this fails, and the others wait for the next call. Inside a job it does nothing.
cdef int run_jobs(Isolate* vm) except -1 nogil
# Also forgets unhandled rejections.
cdef void discard_jobs(Isolate* vm) noexcept nogil
