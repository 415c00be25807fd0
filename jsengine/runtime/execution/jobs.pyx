"""The job queue: a list of ticks and a list of promise jobs, each run in order.

A job is unlinked before it runs, so that a dead one in the old generation keeps no later one alive.

A call whose state has no link to the host, and is not the running one, was saved in a snapshot. Its jobs become those
of whichever call they come up in.
"""

from libc.string cimport memset

from jsengine.base.platform cimport likely, unlikely
from jsengine.heap.core_cells_gen cimport Realm, Value
from jsengine.heap.heap cimport allocate, allocate_old
from jsengine.heap.promises_cells_gen cimport (
    CallState, Job, JobQueue, KIND_CALL_STATE, KIND_JOB_QUEUE, KIND_TASK_SCOPE, TaskScope,
)
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.intrinsics_gen cimport ROOT_JOB_QUEUE
from jsengine.objects.isolate cimport Isolate, poll_isolate, set_root, store
from jsengine.objects.names_gen cimport PRIVATE_uncaughtHandler
from jsengine.objects.object cimport get_private, is_callable
from jsengine.runtime.errors cimport catch_exception, throw_value
from jsengine.runtime.execution.finalization cimport enqueue_finalizations
from jsengine.runtime.operations.calls cimport call2, try_call
from jsengine.runtime.operations.conversions cimport to_boolean


cdef JobQueue* job_queue(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = existing_job_queue(vm)
    if unlikely(queue == NULL):
        queue = <JobQueue*>allocate_old(&vm.heap, KIND_JOB_QUEUE, sizeof(JobQueue))
        set_root(vm, ROOT_JOB_QUEUE, queue)
    return queue


# Scopes

cdef TaskScope* new_task_scope(Isolate* vm, CallState* state, Value async_context) noexcept nogil:
    cdef TaskScope* scope = <TaskScope*>allocate(&vm.heap, KIND_TASK_SCOPE, sizeof(TaskScope))
    scope.state = state
    scope.async_context = async_context
    return scope


cdef void enter_task_scope(Isolate* vm, TaskScope* scope) noexcept nogil:
    cdef JobQueue* queue = job_queue(vm)
    store(vm, queue, &queue.scope, scope)


cdef TaskScope* open_scope_of_call(Isolate* vm) noexcept nogil:
    cdef CallState* state = <CallState*>allocate(&vm.heap, KIND_CALL_STATE, sizeof(CallState))
    memset(&state.link, 0, <char*>(state + 1) - <char*>&state.link)
    state.outstanding = 0
    cdef TaskScope* scope = new_task_scope(vm, state, UNDEFINED)
    enter_task_scope(vm, scope)
    return scope


# Lists of jobs

cdef inline void append_job(Isolate* vm, void* owner, Job** first, Job** last, Job* job) noexcept nogil:
    if last[0] == NULL:
        store(vm, owner, first, job)
    else:
        store(vm, last[0], &last[0].next, job)
    store(vm, owner, last, job)


cdef inline Job* take_first_job(Isolate* vm, void* owner, Job** first, Job** last) noexcept nogil:
    cdef Job* job = first[0]
    store(vm, owner, first, job.next)
    if job.next == NULL:
        last[0] = NULL
    job.next = NULL
    return job


cdef void enqueue_counted_job(Isolate* vm, Job* job) noexcept nogil:
    cdef JobQueue* queue = job_queue(vm)
    append_job(vm, queue, &queue.first, &queue.last, job)


cdef void enqueue_job(Isolate* vm, Job* job) noexcept nogil:
    job.scope.state.outstanding += 1
    enqueue_counted_job(vm, job)


cdef void enqueue_call(Isolate* vm, Value callback, Value value) noexcept nogil:
    enqueue_job(vm, new_job(vm, JOB_CALL, callback, value, NULL))


cdef void enqueue_tick(Isolate* vm, Value callback, Value value) noexcept nogil:
    cdef Job* job = new_job(vm, JOB_CALL, callback, value, NULL)
    cdef JobQueue* queue = job_queue(vm)
    job.scope.state.outstanding += 1
    append_job(vm, queue, &queue.first_tick, &queue.last_tick, job)


cdef inline Job* peek_job(JobQueue* queue) noexcept nogil:
    if likely(queue.first != NULL) and (queue.is_past_ticks or queue.first_tick == NULL):
        return queue.first
    queue.is_past_ticks = False
    return queue.first_tick


cdef inline void take_job(Isolate* vm, JobQueue* queue, Job* job) noexcept nogil:
    """It is the one that `peek_job` gave."""
    if likely(job == queue.first):
        queue.is_past_ticks = True
        take_first_job(vm, queue, &queue.first, &queue.last)
    else:
        take_first_job(vm, queue, &queue.first_tick, &queue.last_tick)


cdef void put_promise_jobs_first(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = existing_job_queue(vm)
    if queue != NULL and queue.first != NULL:
        queue.is_past_ticks = True


cdef Job* next_job(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = existing_job_queue(vm)
    return NULL if queue == NULL else peek_job(queue)


# Running

cdef bint offer_uncaught(Isolate* vm, Value error, Value promise) except -1 nogil:
    cdef Value handler = get_private(vm.realm.global_object, PRIVATE_uncaughtHandler)
    return handler != NULL and is_callable(handler) and to_boolean(call2(vm, handler, UNDEFINED, error, promise))


cdef int call_as_task(Isolate* vm, Value callback, Value this, Value* values, size_t count) except -1 nogil:
    cdef Value error
    if try_call(vm, callback, this, values, count) == NULL:
        error = catch_exception(vm)
        if not offer_uncaught(vm, error, UNDEFINED):
            throw_value(vm, error)
    return 0


cdef int run_call(Isolate* vm, Job* job) except -1 nogil:
    cdef Value value = job.first
    return call_as_task(vm, job.target, UNDEFINED, &value, value != NULL)


cdef int answer_call(Isolate* vm, Job* job) except -1 nogil:
    current_scope(vm).state.is_answered = True
    return 0


JOB_HANDLERS[<int>JOB_CALL] = run_call
JOB_HANDLERS[<int>JOB_ANSWER_CALL] = answer_call


cdef bint try_job(Isolate* vm, JobHandler work, Job* job) noexcept nogil:
    cdef bint finished = False
    try:
        work(vm, job)
        finished = True
    finally:
        return finished


cdef bint switch_scope(Isolate* vm, JobQueue* queue, TaskScope* scope) noexcept nogil:
    """False if it is another call's."""
    if queue.scope == NULL or scope.state != queue.scope.state:
        if scope.state.link != NULL:
            return False
        scope = new_task_scope(vm, current_scope(vm).state, scope.async_context)
    store(vm, queue, &queue.scope, scope)
    return True


cdef bint drain_queue(Isolate* vm, JobQueue* queue) except -1 nogil:
    """False if it came to another call's job."""
    cdef Job* job
    while True:
        poll_isolate(vm, 1)
        job = peek_job(queue)
        if job == NULL:
            return True
        if unlikely(job.scope != queue.scope) and not switch_scope(vm, queue, job.scope):
            return False
        take_job(vm, queue, job)
        job.scope.state.outstanding -= 1
        store(vm, queue, &queue.running, job)
        vm.realm = job.realm
        JOB_HANDLERS[job.action](vm, job)


cdef int run_jobs(Isolate* vm) except -1 nogil:
    cdef JobQueue* queue = existing_job_queue(vm)
    cdef Realm* realm = vm.realm
    if queue == NULL or queue.running != NULL:
        return 0
    try:
        if (peek_job(queue) == NULL or drain_queue(vm, queue)) and queue.registries != NULL:
            enqueue_finalizations(vm, queue)
            drain_queue(vm, queue)
    finally:
        queue.running = NULL
        queue.kept = NULL
        vm.realm = realm
    return 0


# Jobs that cannot run now

cdef void park_jobs(Isolate* vm, CallState* state) noexcept nogil:
    cdef JobQueue* queue = job_queue(vm)
    cdef Job* job = peek_job(queue)
    while job != NULL and job.scope.state == state:
        take_job(vm, queue, job)
        append_job(vm, state, &state.first_parked, &state.last_parked, job)
        job = peek_job(queue)


cdef void unpark_jobs(Isolate* vm, CallState* state) noexcept nogil:
    while state.first_parked != NULL:
        enqueue_counted_job(vm, take_first_job(vm, state, &state.first_parked, &state.last_parked))


cdef void drop_next_jobs(Isolate* vm, CallState* state) noexcept nogil:
    park_jobs(vm, state)
    while state.first_parked != NULL:
        take_first_job(vm, state, &state.first_parked, &state.last_parked)
        state.outstanding -= 1


cdef void drop_from_list(Isolate* vm, JobQueue* queue, Job** first, Job** last, CallState* state) noexcept nogil:
    cdef Job* job = first[0]
    cdef Job* following
    first[0] = last[0] = NULL
    while job != NULL:
        following = job.next
        job.next = NULL
        if job.scope.state == state:
            state.outstanding -= 1
        else:
            append_job(vm, queue, first, last, job)
        job = following


cdef void discard_jobs(Isolate* vm, CallState* state) noexcept nogil:
    cdef JobQueue* queue = job_queue(vm)
    unpark_jobs(vm, state)
    drop_from_list(vm, queue, &queue.first, &queue.last, state)
    drop_from_list(vm, queue, &queue.first_tick, &queue.last_tick, state)
    queue.rejections = NULL
    queue.kept = NULL
