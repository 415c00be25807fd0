"""The job queue: a list of Job cells, run in order.

A job is unlinked before it runs, so that a dead one in the old generation keeps no later one alive.
"""

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Realm, Value
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.promises_cells_gen cimport Job, JobQueue, KIND_JOB_QUEUE
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.intrinsics_gen cimport ROOT_JOB_QUEUE
from jsengine.objects.isolate cimport Isolate, get_root, poll_isolate, set_root, store
from jsengine.runtime.execution.finalization cimport enqueue_finalizations
from jsengine.runtime.operations.calls cimport call_function


cdef JobQueue* job_queue(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = <JobQueue*>get_root(vm, ROOT_JOB_QUEUE)
    if unlikely(queue == NULL):
        queue = <JobQueue*>allocate_old(&vm.heap, KIND_JOB_QUEUE, sizeof(JobQueue))
        set_root(vm, ROOT_JOB_QUEUE, queue)
    return queue


cdef void enqueue_job(Isolate* vm, Job* job) noexcept nogil:
    cdef JobQueue* queue = job_queue(vm)
    if queue.last == NULL:
        store(vm, queue, &queue.first, job)
    else:
        store(vm, queue.last, &queue.last.next, job)
    store(vm, queue, &queue.last, job)


cdef void enqueue_call(Isolate* vm, Value callback, Value value) noexcept nogil:
    enqueue_job(vm, new_job(vm, JOB_CALL, callback, value, NULL))


cdef int run_call(Isolate* vm, Job* job) except -1 nogil:
    cdef Value value = job.first
    call_function(vm, job.target, UNDEFINED, &value, value != NULL)
    return 0


JOB_HANDLERS[<int>JOB_CALL] = run_call


cdef bint try_job(Isolate* vm, JobHandler work, Job* job) noexcept nogil:
    cdef bint finished = False
    try:
        work(vm, job)
        finished = True
    finally:
        return finished


cdef bint has_jobs(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = <JobQueue*>get_root(vm, ROOT_JOB_QUEUE)
    return queue != NULL and queue.first != NULL


cdef int drain_queue(Isolate* vm, JobQueue* queue) except -1 nogil:
    cdef Job* job
    while queue.first != NULL:
        poll_isolate(vm, 1)
        job = queue.first
        store(vm, queue, &queue.first, job.next)
        if job.next == NULL:
            queue.last = NULL
        job.next = NULL
        store(vm, queue, &queue.running, job)
        vm.realm = job.realm
        JOB_HANDLERS[job.action](vm, job)
    return 0


cdef int run_jobs(Isolate* vm) except -1 nogil:
    cdef JobQueue* queue = <JobQueue*>get_root(vm, ROOT_JOB_QUEUE)
    cdef Realm* realm = vm.realm
    if queue == NULL or queue.running != NULL:
        return 0
    try:
        drain_queue(vm, queue)
        if queue.registries != NULL:
            enqueue_finalizations(vm, queue)
            drain_queue(vm, queue)
    finally:
        queue.running = NULL
        queue.kept = NULL
        vm.realm = realm
    return 0


cdef void discard_jobs(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = job_queue(vm)
    queue.first = NULL
    queue.last = NULL
    queue.rejections = NULL
    queue.kept = NULL
