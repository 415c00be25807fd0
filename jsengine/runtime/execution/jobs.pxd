"""The isolate's queue of promise jobs: https://tc39.es/ecma262/#sec-jobs

Each job, like each timer, keeps the TaskScope in which it was made: the host's call that it belongs to, and the value
that AsyncLocalStorage carries along. Only the running call's jobs are run; at another's, the host has to switch.
"""

from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.heap cimport allocate
from jsengine.heap.promises_cells_gen cimport CallState, Job, JobQueue, KIND_JOB, TaskScope
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.intrinsics_gen cimport ROOT_JOB_QUEUE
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
    JOB_ANSWER_CALL  # sets `is_answered` in its call's state
    JOB_ACTION_COUNT

ctypedef int (*JobHandler)(Isolate* vm, Job* job) except -1 nogil

cdef JobHandler[<int>JOB_ACTION_COUNT] JOB_HANDLERS


cdef inline JobQueue* existing_job_queue(Isolate* vm) noexcept nogil:
    return <JobQueue*>vm.roots.items[ROOT_JOB_QUEUE]


cdef inline TaskScope* current_scope(Isolate* vm) noexcept nogil:
    """A call gets its scope and state only when it first needs them."""
    cdef JobQueue* queue = existing_job_queue(vm)
    return queue.scope if likely(queue != NULL and queue.scope != NULL) else open_scope_of_call(vm)


cdef inline Job* new_job(Isolate* vm, JobAction action, void* target, void* first, void* second) noexcept nogil:
    """It will run in the realm and the scope that are current now."""
    cdef TaskScope* scope = current_scope(vm)
    cdef Job* job = <Job*>allocate(&vm.heap, KIND_JOB, sizeof(Job))
    job.action = action
    job.next = NULL
    job.realm = vm.realm
    job.scope = scope
    job.argument = UNDEFINED
    job.target = <Value>target
    job.first = <Value>first
    job.second = <Value>second
    return job


cdef inline bint queue_needs_attention(Isolate* vm) noexcept nogil:
    """False if `run_jobs` would do nothing, no rejection waits to be reported, and the running call has no scope."""
    cdef JobQueue* queue = existing_job_queue(vm)
    return queue != NULL and (
        <size_t>queue.scope | <size_t>queue.first | <size_t>queue.first_tick | <size_t>queue.rejections
        | <size_t>queue.kept | <size_t>queue.registries
    ) != 0


# Runs a handler's work; False if it threw, which catch_exception must follow.
cdef bint try_job(Isolate* vm, JobHandler work, Job* job) noexcept nogil
cdef JobQueue* job_queue(Isolate* vm) noexcept nogil
cdef TaskScope* open_scope_of_call(Isolate* vm) noexcept nogil
cdef TaskScope* new_task_scope(Isolate* vm, CallState* state, Value async_context) noexcept nogil
# NULL is the scope of a call that has none yet.
cdef void enter_task_scope(Isolate* vm, TaskScope* scope) noexcept nogil
# The first is for a reaction, which was counted as outstanding when it was added to its promise.
cdef void enqueue_counted_job(Isolate* vm, Job* job) noexcept nogil
cdef void enqueue_job(Isolate* vm, Job* job) noexcept nogil
# queueMicrotask and process.nextTick: call `callback` with the one argument `value`, or with none if that is NULL.
cdef void enqueue_call(Isolate* vm, Value callback, Value value) noexcept nogil
cdef void enqueue_tick(Isolate* vm, Value callback, Value value) noexcept nogil
# Calls a task's function. The realm's handler of uncaught errors, if it has one, may take what that throws.
cdef int call_as_task(Isolate* vm, Value callback, Value this, Value* values, size_t count) except -1 nogil
# Whether that handler took the error. `promise` is undefined unless it is a rejection.
cdef bint offer_uncaught(Isolate* vm, Value error, Value promise) except -1 nogil
# Node evaluates an ES module as if in a promise job, so the jobs that it queues come before its ticks.
cdef void put_promise_jobs_first(Isolate* vm) noexcept nogil
# The job that is next in line, or NULL.
cdef Job* next_job(Isolate* vm) noexcept nogil
# Runs jobs, each in its realm, until none is left or the next is another call's. Ticks come first, but once promise
# jobs have begun, they go on until there is none. With all done, lets go of WeakRef targets and runs finalization
# callbacks. If a job throws this fails, and the others wait for the next call. Inside a job it does nothing.
cdef int run_jobs(Isolate* vm) except -1 nogil
# Sets a call's jobs aside for as long as they are next in line, and puts them back in line.
cdef void park_jobs(Isolate* vm, CallState* state) noexcept nogil
cdef void unpark_jobs(Isolate* vm, CallState* state) noexcept nogil
# Likewise, but for good.
cdef void drop_next_jobs(Isolate* vm, CallState* state) noexcept nogil
# Drops all that call's jobs, and forgets unhandled rejections.
cdef void discard_jobs(Isolate* vm, CallState* state) noexcept nogil
