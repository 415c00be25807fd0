"""Only a full collection clears weak references, so registries are searched at most once after each."""

from libc.stdint cimport uint64_t

from jsengine.heap.collections_cells_gen cimport FinalizationRegistry, Registration
from jsengine.heap.collector cimport heap_statistics
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.promises_cells_gen cimport Job, JobQueue
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.vector cimport weak_append
from jsengine.runtime.data.ordered_table cimport collection_put, new_internal_map
from jsengine.runtime.execution.jobs cimport JOB_FINALIZE, JOB_HANDLERS, enqueue_job, job_queue, new_job
from jsengine.runtime.operations.calls cimport call1


cdef int keep_until_idle(Isolate* vm, Value target) except -1 nogil:
    cdef JobQueue* queue = job_queue(vm)
    if queue.kept == NULL:
        store(vm, queue, &queue.kept, new_internal_map(vm))
    collection_put(vm, queue.kept, target, UNDEFINED)
    return 0


cdef void track_registry(Isolate* vm, FinalizationRegistry* registry) noexcept nogil:
    cdef JobQueue* queue = job_queue(vm)
    store(vm, queue, &queue.registries, weak_append(vm, queue.registries, registry))


cdef void sweep_registry(Isolate* vm, FinalizationRegistry* registry) noexcept nogil:
    cdef Registration* registration = registry.first
    cdef Registration* following
    cdef Job* job
    registry.first = NULL
    while registration != NULL:
        following = registration.next
        registration.next = NULL
        if registration.target != NULL and registration.target.items[0] != HOLE:
            store(vm, registration, &registration.next, registry.first)
            store(vm, registry, &registry.first, registration)
        elif registration.target != NULL:
            job = new_job(vm, JOB_FINALIZE, registry, registration, NULL)
            job.realm = registry.realm
            enqueue_job(vm, job)
        registration = following


cdef int run_finalization(Isolate* vm, Job* job) except -1 nogil:
    cdef Registration* registration = <Registration*>job.first
    cdef Value held = registration.held
    # An earlier callback may have unregistered it.
    if registration.target != NULL:
        registration.target = NULL
        registration.held = UNDEFINED
        call1(vm, (<FinalizationRegistry*>job.target).cleanup, UNDEFINED, held)
    return 0


JOB_HANDLERS[<int>JOB_FINALIZE] = run_finalization


cdef void enqueue_finalizations(Isolate* vm, JobQueue* queue) noexcept nogil:
    cdef uint64_t collections = heap_statistics(&vm.heap).full_collections
    cdef size_t index
    if collections == queue.collections_seen:
        return
    queue.collections_seen = collections
    for index in range(queue.registries.used):
        if queue.registries.items[index] != HOLE:
            sweep_registry(vm, <FinalizationRegistry*>queue.registries.items[index])
