# jsengine: python
"""References from JavaScript objects to Python objects."""

from libc.stdlib cimport calloc, free

from jsengine.api.cpython cimport PyObject, Py_REFCNT
from jsengine.api.entry cimport ContextState, Embedder, IsolateCore, embedder_of
from jsengine.base.lock cimport acquire_lock, release_lock
from jsengine.heap.core_cells_gen cimport External, Object, Value, WeakVector
from jsengine.heap.heap cimport new_external
from jsengine.heap.host_cells_gen cimport HostObject
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.objects.isolate cimport Isolate, drop_handle, handle_value, new_handle
from jsengine.objects.names_gen cimport PRIVATE_hostWeight
from jsengine.objects.object cimport set_private
from jsengine.objects.vector cimport new_weak_vector, weak_append

cdef enum:
    # What a Python object is taken to weigh, so that making many of them brings on a collection.
    LINK_WEIGHT = 1024
    MIN_PINS_DUE = 256


cdef void queue_dead_link(void* data) noexcept nogil:
    cdef Link* link = <Link*>data
    acquire_lock(&link.embedder.links_lock)
    link.next_dead = <Link*>link.embedder.dead_links
    link.embedder.dead_links = link
    release_lock(&link.embedder.links_lock)


cdef void release_nothing(void* data) noexcept nogil:
    pass


cdef void add_host_weight(Isolate* vm, Object* owner, size_t records) noexcept:
    cdef External* weight = new_external(&vm.heap, NULL, release_nothing, records * LINK_WEIGHT)
    set_private(vm, owner, PRIVATE_hostWeight, <Value>weight)


cdef bint take_dead_link(Embedder* embedder, Link* copy, size_t* address) noexcept:
    acquire_lock(&embedder.links_lock)
    cdef Link* link = <Link*>embedder.dead_links
    if link != NULL:
        embedder.dead_links = link.next_dead
        copy[0] = link[0]
        address[0] = <size_t>link
    release_lock(&embedder.links_lock)
    return link != NULL


cdef External* new_link(ContextState context, Isolate* vm, object target) except NULL:
    cdef Link* link = <Link*>calloc(1, sizeof(Link))
    if link == NULL:
        raise MemoryError
    link.target = <void*>target
    link.embedder = embedder_of(vm)
    context.core.referents[<size_t>link] = target
    return new_external(&vm.heap, link, queue_dead_link, LINK_WEIGHT)


cdef int remember_wrapper(ContextState context, Isolate* vm, object wrapped, Value wrapper, External* link) except -1:
    cdef Link* record = <Link*>link.data
    cdef WeakVector* holder = weak_append(vm, new_weak_vector(vm, 1), wrapper)
    record.weak_handle = new_handle(vm, <Value>holder)
    record.wrapped = <void*>wrapped
    record.context_serial = context.serial
    context.core.wrappers[<size_t>record.wrapped, context.serial] = record.weak_handle
    return 0


cdef Value find_wrapper(ContextState context, Isolate* vm, object wrapped) except NULL:
    handle = context.core.wrappers.get((<size_t><void*>wrapped, context.serial))
    if handle is None:
        return UNDEFINED
    cdef Value wrapper = (<WeakVector*>handle_value(vm, handle)).items[0]
    return UNDEFINED if wrapper == HOLE else wrapper


cdef int pin_wrapper(IsolateCore isolate, HostObject* wrapper) except -1:
    address = <size_t>wrapper.link.data
    if address not in isolate.pins:
        if len(isolate.pins) >= isolate.pins_due:
            unpin_unused_wrappers(isolate)
        isolate.pins[address] = new_handle(isolate.vm, <Value>wrapper)
    return 0


cdef int unpin_unused_wrappers(IsolateCore isolate) except -1:
    for address in list(isolate.pins):
        if Py_REFCNT(<PyObject*>(<Link*><size_t>address).target) == 1:
            drop_handle(isolate.vm, isolate.pins.pop(address))
    isolate.pins_due = max(2 * len(isolate.pins), <Py_ssize_t>MIN_PINS_DUE)
    return 0


cdef int release_dead_links(IsolateCore isolate) except -1:
    cdef Link link
    cdef size_t address
    while take_dead_link(&isolate.embedder, &link, &address):
        if link.weak_handle:
            key = (<size_t>link.wrapped, link.context_serial)
            if isolate.wrappers.get(key) == link.weak_handle:
                del isolate.wrappers[key]
            drop_handle(isolate.vm, link.weak_handle)
        isolate.referents.pop(address, None)
        free(<void*>address)
    return 0


cdef void free_dead_links(Embedder* embedder) noexcept:
    cdef Link link
    cdef size_t address
    while take_dead_link(embedder, &link, &address):
        free(<void*>address)
