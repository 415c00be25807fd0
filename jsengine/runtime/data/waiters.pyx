"""Waiting on shared memory: https://tc39.es/ecma262/#sec-waiterlist-records

Each shared memory has one ring of waiters, oldest first, under its lock. Notifying only takes a waiter out of the
ring; its own thread notices by looking, so no isolate ever touches another. A blocked thread has to wake for
interrupts anyway, and sleeps in short naps.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free

from jsengine.base.limits cimport POLL_INTERVAL, metered_allocate, refund_memory
from jsengine.base.lock cimport acquire_lock, release_lock
from jsengine.base.platform cimport keep_alive, monotonic_seconds
from jsengine.base.system cimport sleep_seconds
from jsengine.heap.core_cells_gen cimport Array, ArrayBuffer, External, Value
from jsengine.heap.heap cimport new_external
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED
from jsengine.objects.array cimport array_push, copy_items, new_array, reserve_items
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.intrinsics_gen cimport ROOT_ASYNC_WAITS, ROOT_CANNOT_BLOCK
from jsengine.objects.isolate cimport Isolate, get_root, poll_isolate, set_root
from jsengine.objects.names_gen cimport NAME_ok
from jsengine.runtime.data.array_buffer cimport (
    SharedMemory, release_shared_memory, retain_shared_memory, shared_memory_of,
)
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.execution.promise cimport fulfill_promise, new_promise

cdef const double FIRST_NAP = 20e-6
cdef const double LONGEST_NAP = 1e-3

cdef struct Waiter:
    Waiter* next  # NULL once out of the ring
    Waiter* previous
    SharedMemory* memory
    const void* place
    double deadline


cdef bint join_ring(Waiter* waiter, const WaitRequest* request) noexcept nogil:
    """False if the place does not hold what is expected."""
    cdef SharedMemory* memory = shared_memory_of(request.buffer)
    waiter[0] = Waiter(NULL, NULL, memory, request.place, monotonic_seconds() + request.timeout)
    acquire_lock(&memory.lock)
    cdef bint matches = load_shared_word(request.place, request.shift) == request.expected
    cdef Waiter* first = <Waiter*>memory.waiters
    if matches and first:
        waiter.next, waiter.previous = first, first.previous
        first.previous.next = waiter
        first.previous = waiter
    elif matches:
        memory.waiters = waiter.next = waiter.previous = waiter
    release_lock(&memory.lock)
    return matches


cdef void unlink(Waiter* waiter) noexcept nogil:
    if waiter.memory.waiters == waiter:
        waiter.memory.waiters = waiter.next if waiter.next != waiter else NULL
    waiter.previous.next = waiter.next
    waiter.next.previous = waiter.previous
    waiter.next = NULL


cdef Value outcome_at(Isolate* vm, Waiter* waiter, double now) noexcept nogil:
    """Undefined while it goes on waiting; otherwise the waiter has left the ring."""
    cdef bint is_waiting = leave_ring_if(waiter, now >= waiter.deadline)
    if not is_waiting:
        return <Value>NAME_ok
    return <Value>ascii_key(vm, "timed-out") if now >= waiter.deadline else UNDEFINED


cdef bint leave_ring_if(Waiter* waiter, bint leave) noexcept nogil:
    """Says whether it was still in the ring."""
    acquire_lock(&waiter.memory.lock)
    cdef bint was_waiting = waiter.next != NULL
    if was_waiting and leave:
        unlink(waiter)
    release_lock(&waiter.memory.lock)
    return was_waiting


cdef void set_can_block(Isolate* vm, bint can_block) noexcept nogil:
    set_root(vm, ROOT_CANNOT_BLOCK, NULL if can_block else TRUE)


cdef Value wait_blocking(Isolate* vm, const WaitRequest* request) except NULL nogil:
    # https://tc39.es/ecma262/#sec-dowait
    cdef Waiter waiter
    cdef double nap = FIRST_NAP, now
    cdef Value outcome
    if get_root(vm, ROOT_CANNOT_BLOCK):
        return throw_type_error(vm, "Atomics.wait cannot be called in this context")
    if not join_ring(&waiter, request):
        return <Value>ascii_key(vm, "not-equal")
    try:
        while True:
            now = monotonic_seconds()
            outcome = outcome_at(vm, &waiter, now)
            if outcome != UNDEFINED:
                return outcome
            poll_isolate(vm, POLL_INTERVAL)
            sleep_seconds(min(nap, waiter.deadline - now))
            nap = min(2 * nap, LONGEST_NAP)
    finally:
        leave_ring_if(&waiter, True)
        keep_alive(request.buffer)


cdef void release_waiter(void* waiter) noexcept nogil:
    leave_ring_if(<Waiter*>waiter, True)
    release_shared_memory((<Waiter*>waiter).memory)
    free(waiter)


cdef Value wait_asynchronously(Isolate* vm, const WaitRequest* request) except NULL nogil:
    """The isolate's list of waits holds pairs: the External that owns a Waiter, and its promise."""
    if not request.timeout:
        if load_shared_word(request.place, request.shift) != request.expected:
            return <Value>ascii_key(vm, "not-equal")
        return <Value>ascii_key(vm, "timed-out")
    if not get_root(vm, ROOT_ASYNC_WAITS):
        set_root(vm, ROOT_ASYNC_WAITS, new_array(vm))
    cdef Array* waits = <Array*>get_root(vm, ROOT_ASYNC_WAITS)
    reserve_items(vm, waits, waits.count + 2)
    cdef Waiter* waiter = <Waiter*>metered_allocate(&vm.heap.limits, sizeof(Waiter))
    # From here on the External accounts for it.
    refund_memory(&vm.heap.limits, sizeof(Waiter))
    cdef bint is_waiting = join_ring(waiter, request)
    retain_shared_memory(waiter.memory)
    cdef External* owner = new_external(&vm.heap, waiter, release_waiter, sizeof(Waiter))
    if not is_waiting:
        return <Value>ascii_key(vm, "not-equal")
    cdef Promise* promise = new_promise(vm)
    array_push(vm, waits, <Value>owner)
    array_push(vm, waits, <Value>promise)
    return <Value>promise


cdef double settle_async_waits(Isolate* vm) noexcept nogil:
    cdef Array* waits = <Array*>get_root(vm, ROOT_ASYNC_WAITS)
    if not waits:
        return INFINITY
    cdef double now = monotonic_seconds(), delay = INFINITY
    cdef uint32_t kept = 0, index
    cdef Waiter* waiter
    cdef Value outcome
    for index in range(0, waits.count, 2):
        waiter = <Waiter*>(<External*>waits.items[index]).data
        outcome = outcome_at(vm, waiter, now)
        if outcome != UNDEFINED:
            fulfill_promise(vm, <Promise*>waits.items[index + 1], outcome)
            continue
        copy_items(vm, waits, kept, waits.items + index, 2)
        kept += 2
        delay = min(delay, waiter.deadline - now)
        if waiter.memory.is_sent:
            delay = min(delay, LONGEST_NAP)
    for index in range(kept, waits.count):
        waits.items[index] = HOLE
    waits.count = waits.length = kept
    return delay


cdef int64_t notify_waiters(Isolate* vm, ArrayBuffer* buffer, const void* place, double most) except -1 nogil:
    # https://tc39.es/ecma262/#sec-atomics.notify
    cdef SharedMemory* memory = shared_memory_of(buffer)
    cdef int64_t woken = 0, visited = 0
    acquire_lock(&memory.lock)
    cdef Waiter* waiter = <Waiter*>memory.waiters
    cdef Waiter* last = waiter.previous if waiter else NULL
    cdef Waiter* following
    while waiter and woken < most:
        following = waiter.next if waiter != last else NULL
        if waiter.place == place:
            unlink(waiter)
            woken += 1
        visited += 1
        waiter = following
    release_lock(&memory.lock)
    cdef Array* waits = <Array*>get_root(vm, ROOT_ASYNC_WAITS)
    if woken and waits:
        visited += waits.count
        settle_async_waits(vm)
    poll_isolate(vm, visited)
    return woken
