"""That spares scripts the page faults. None waits for it: one that finds nothing in stock takes the faults itself.

Huge pages are quicker to get and to address, unless the system must first make room for one, or ask its own host.
"""

from libc.math cimport INFINITY

from jsengine.base.platform cimport around_fork
from jsengine.base.service cimport Service, allow_service, start_service, stop_service
from jsengine.base.system cimport (
    enter_monitor, init_monitor, leave_monitor, notify_monitor, thread_seconds, wait_in_monitor,
)
from jsengine.heap.pages cimport lock_pool, resident_free_bytes, stock_pages, unlock_pool

cdef enum:
    # Most pages of a smaller heap are never more than partly used.
    GROWING_HEAP = 3 << 20
    HEAP_BYTES_PER_STOCKED = 4
    LARGEST_STOCK = 8 << 20
    TURNS_AFTER_SLOW_PAGE = 16

cdef const double SLOW_SECONDS = 0.0015

# Its monitor guards the variables below.
cdef Service stocker
cdef size_t wanted_bytes


cdef void* keep_stocking(void* unused) noexcept nogil:
    global wanted_bytes
    cdef int small_turns = 0
    cdef double started
    cdef bint is_stocked
    enter_monitor(&stocker.monitor)
    while not stocker.must_stop:
        if resident_free_bytes() >= wanted_bytes:
            wanted_bytes = 0
            wait_in_monitor(&stocker.monitor, INFINITY)
            continue
        leave_monitor(&stocker.monitor)
        started = thread_seconds()
        is_stocked = stock_pages(small_turns == 0)
        if small_turns:
            small_turns -= 1
        elif thread_seconds() - started > SLOW_SECONDS:
            small_turns = TURNS_AFTER_SLOW_PAGE
        enter_monitor(&stocker.monitor)
        wanted_bytes = wanted_bytes if is_stocked else 0
    leave_monitor(&stocker.monitor)
    return NULL


cdef void expect_growth(size_t heap_bytes) noexcept nogil:
    global wanted_bytes
    cdef size_t wanted = min(heap_bytes // HEAP_BYTES_PER_STOCKED, <size_t>LARGEST_STOCK)
    if heap_bytes < GROWING_HEAP or wanted_bytes or resident_free_bytes() >= wanted:
        return
    enter_monitor(&stocker.monitor)
    wanted_bytes = wanted
    start_service(&stocker, keep_stocking)
    notify_monitor(&stocker.monitor)
    leave_monitor(&stocker.monitor)


cdef void stop_stocker() noexcept nogil:
    """The thread could not end while the pool is locked."""
    global wanted_bytes
    stop_service(&stocker)
    wanted_bytes = 0
    lock_pool()


cdef void allow_stocker() noexcept nogil:
    unlock_pool()
    allow_service(&stocker)


init_monitor(&stocker.monitor)
around_fork(stop_stocker, allow_stocker)
