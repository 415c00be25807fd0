# jsengine: python
"""References from JavaScript objects to Python objects."""

from libc.math cimport INFINITY
from libc.stdint cimport SIZE_MAX
from libc.stdlib cimport calloc, free

from jsengine.api.cpython cimport PyObject, Py_REFCNT
from jsengine.api.entry cimport ContextState, Embedder, IsolateCore
from jsengine.api.exposure.pacing cimport Pacer, collect_if_worthwhile
from jsengine.api.exposure.stillness cimport while_python_is_still
from jsengine.base.lock cimport acquire_lock, release_lock
from jsengine.base.platform cimport monotonic_seconds
from jsengine.heap.core_cells_gen cimport External, Object, Value
from jsengine.heap.heap cimport allocate, new_external
from jsengine.heap.host_cells_gen cimport HostObject
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.heap.weak_cells_gen cimport EphemeronTable, KIND_EPHEMERON_TABLE
from jsengine.objects.isolate cimport Isolate, drop_handle, handle_value, new_handle
from jsengine.objects.names_gen cimport PRIVATE_hostWeight
from jsengine.objects.object cimport set_private

cdef enum:
    # What a Python object counts for against the memory limit.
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


cdef Link* blank_link(IsolateCore isolate) except NULL:
    cdef Link* link = <Link*>calloc(1, sizeof(Link))
    if link == NULL:
        raise MemoryError
    link.embedder = &isolate.embedder
    return link


cdef int count_fresh_link(IsolateCore isolate) except -1:
    if isolate.pacer is None:
        isolate.pacer = Pacer()
    cdef Pacer pacer = <Pacer>isolate.pacer
    pacer.fresh_links += 1
    if pacer.fresh_links >= pacer.fresh_links_due or monotonic_seconds() > pacer.asking_due:
        # The caller may have a cell half made, so any collection has to wait for the next crossing.
        queue_dead_link(blank_link(isolate))
        pacer.fresh_links_due, pacer.asking_due = SIZE_MAX, INFINITY
    return 0


cdef int watch_next_scavenge(IsolateCore isolate) except -1:
    cdef Link* link = blank_link(isolate)
    link.wrapped = <void*>isolate.pacer
    (<Pacer>isolate.pacer).has_watcher = True
    new_external(&isolate.vm.heap, link, queue_dead_link, 0)
    return 0


cdef External* new_link(ContextState context, Isolate* vm, object target) except NULL:
    count_fresh_link(context.core)
    return new_quiet_link(context, vm, target)


cdef External* new_quiet_link(ContextState context, Isolate* vm, object target) except NULL:
    cdef Link* link = blank_link(context.core)
    link.target = <void*>target
    context.core.referents[<size_t>link] = target
    return new_external(&vm.heap, link, queue_dead_link, LINK_WEIGHT)


cdef int remember_wrapper(ContextState context, Isolate* vm, object wrapped, Value wrapper, External* link) except -1:
    cdef Link* record = <Link*>link.data
    # A WeakVector would keep it through every scavenge.
    cdef size_t size = sizeof(EphemeronTable) + 2 * sizeof(Value)
    cdef EphemeronTable* holder = <EphemeronTable*>allocate(&vm.heap, KIND_EPHEMERON_TABLE, size)
    holder.capacity, holder.room, holder.items[0], holder.items[1] = 2, 1, wrapper, UNDEFINED
    record.weak_handle = new_handle(vm, <Value>holder)
    record.wrapped = <void*>wrapped
    record.context_serial = context.serial
    context.core.wrappers[<size_t>record.wrapped, context.serial] = record.weak_handle
    return 0


cdef Value find_wrapper(ContextState context, Isolate* vm, object wrapped) except NULL:
    handle = context.core.wrappers.get((<size_t><void*>wrapped, context.serial))
    if handle is None:
        return UNDEFINED
    cdef Value wrapper = (<EphemeronTable*>handle_value(vm, handle)).items[0]
    return UNDEFINED if wrapper == HOLE else wrapper


cdef int pin_wrapper(IsolateCore isolate, HostObject* wrapper) except -1:
    address = <size_t>wrapper.link.data
    if address not in isolate.pins:
        if len(isolate.pins) >= isolate.pins_due:
            unpin_unused_wrappers(isolate)
        isolate.pins[address] = new_handle(isolate.vm, <Value>wrapper)
    return 0


cdef int unpin_if_only_linked(IsolateCore isolate, void* unused) except -1:
    for address in list(isolate.pins):
        if Py_REFCNT(<PyObject*>(<Link*><size_t>address).target) == 1:
            drop_handle(isolate.vm, isolate.pins.pop(address))
    return 0


cdef int unpin_unused_wrappers(IsolateCore isolate) except -1:
    if isolate.pins:
        while_python_is_still(unpin_if_only_linked, isolate, NULL)
    isolate.pins_due = max(2 * len(isolate.pins), <Py_ssize_t>MIN_PINS_DUE)
    return 0


cdef int release_dead_links(IsolateCore isolate) except -1:
    cdef Link link
    cdef size_t address
    cdef bint is_reminded = False
    while take_dead_link(&isolate.embedder, &link, &address):
        if link.target == NULL:
            is_reminded = True
            if link.wrapped != NULL:
                (<Pacer>isolate.pacer).has_watcher = False
        elif link.weak_handle:
            key = (<size_t>link.wrapped, link.context_serial)
            if isolate.wrappers.get(key) == link.weak_handle:
                del isolate.wrappers[key]
            drop_handle(isolate.vm, link.weak_handle)
        isolate.referents.pop(address, None)
        free(<void*>address)
    return collect_if_worthwhile(isolate) if is_reminded else 0


cdef void free_dead_links(Embedder* embedder) noexcept:
    cdef Link link
    cdef size_t address
    while take_dead_link(embedder, &link, &address):
        free(<void*>address)
