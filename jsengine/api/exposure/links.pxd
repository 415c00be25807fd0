"""References from JavaScript objects to Python objects.

The Python objects sit in `IsolateCore.referents`, where Python's collector sees them. The engine's collector runs
without the GIL, so it only queues a dead link, and the next crossing lets go of the object.
"""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.api.entry cimport ContextState, Embedder, IsolateCore
from jsengine.heap.core_cells_gen cimport External, Object, Value
from jsengine.heap.host_cells_gen cimport HostObject
from jsengine.objects.isolate cimport Isolate

# One with no target is a reminder to ask the pacer.
cdef struct Link:
    void* target
    Embedder* embedder
    Link* next_dead
    # If its owner is some object's one wrapper: a handle of a table that holds the owner weakly, and its key.
    uint32_t weak_handle
    void* wrapped
    uint64_t context_serial


cdef inline object link_target(External* link):
    return <object>(<Link*>link.data).target


cdef External* new_link(ContextState context, Isolate* vm, object target) except NULL
# For a target that can wait for an ordinary collection. This starts none.
cdef External* new_quiet_link(ContextState context, Isolate* vm, object target) except NULL
# For an object that Python keeps records about, so that they count against the memory limit.
cdef void add_host_weight(Isolate* vm, Object* owner, size_t records) noexcept
cdef void release_nothing(void* data) noexcept nogil
# Makes `wrapper`, which owns `link`, the answer of find_wrapper for as long as it lives.
cdef int remember_wrapper(ContextState context, Isolate* vm, object wrapped, Value wrapper, External* link) except -1
# Undefined if it has none.
cdef Value find_wrapper(ContextState context, Isolate* vm, object wrapped) except NULL
# Keeps a wrapper alive for as long as Python has a reference to its instance.
cdef int pin_wrapper(IsolateCore isolate, HostObject* wrapper) except -1
cdef int unpin_unused_wrappers(IsolateCore isolate) except -1
# Has the next scavenge queue a reminder.
cdef int watch_next_scavenge(IsolateCore isolate) except -1
# May collect, and run any Python code.
cdef int release_dead_links(IsolateCore isolate) except -1
# For an isolate that has been freed.
cdef void free_dead_links(Embedder* embedder) noexcept
# The Release of every link.
cdef void queue_dead_link(void* data) noexcept nogil
