"""When the targets of WeakRef and FinalizationRegistry may die, and what follows."""

from jsengine.heap.collections_cells_gen cimport FinalizationRegistry
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.promises_cells_gen cimport JobQueue
from jsengine.objects.isolate cimport Isolate

# AddToKeptObjects: keeps it alive until the jobs have next run out.
cdef int keep_until_idle(Isolate* vm, Value target) except -1 nogil
cdef void track_registry(Isolate* vm, FinalizationRegistry* registry) noexcept nogil
# Queues a cleanup call for each registered target that has died.
cdef void enqueue_finalizations(Isolate* vm, JobQueue* queue) noexcept nogil
