"""A fork copies no thread but its caller, so a service must hold no lock and no work at that moment."""

from jsengine.base.lock cimport acquire_lock, release_lock
from jsengine.base.system cimport enter_monitor, join_thread, leave_monitor, notify_monitor, start_thread

cdef enum:
    SERVICE_STACK_SIZE = 256 * 1024


cdef void start_service(Service* service, void* (*run)(void*) noexcept nogil) noexcept nogil:
    if service.thread == NULL:
        service.thread = start_thread(run, SERVICE_STACK_SIZE)


cdef void stop_service(Service* service) noexcept nogil:
    acquire_lock(&service.fork_lock)
    enter_monitor(&service.monitor)
    if service.thread != NULL:
        service.must_stop = True
        notify_monitor(&service.monitor)
        leave_monitor(&service.monitor)
        join_thread(service.thread)
        enter_monitor(&service.monitor)
        service.thread, service.must_stop = NULL, False


cdef void allow_service(Service* service) noexcept nogil:
    leave_monitor(&service.monitor)
    release_lock(&service.fork_lock)
