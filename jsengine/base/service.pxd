"""A thread that serves all isolates. It starts when first needed, and is stopped for a fork."""

from jsengine.base.lock cimport SpinLock
from jsengine.base.system cimport Monitor

cdef struct Service:
    Monitor monitor
    void* thread
    bint must_stop  # the thread returns when it sees this
    SpinLock fork_lock

# Inside the monitor. If the system has no thread to spare, nothing runs.
cdef void start_service(Service* service, void* (*run)(void*) noexcept nogil) noexcept nogil
# Ends the thread, and stays inside the monitor until `allow_service`.
cdef void stop_service(Service* service) noexcept nogil
cdef void allow_service(Service* service) noexcept nogil
