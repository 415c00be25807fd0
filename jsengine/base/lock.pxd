"""A lock for short sections that threads without the GIL share. Zero is unlocked; never take the GIL inside."""

from libc.stdint cimport int32_t

from jsengine.base.platform cimport atomic_exchange, yield_thread

ctypedef int32_t SpinLock


cdef inline void acquire_lock(SpinLock* lock) noexcept nogil:
    while atomic_exchange(lock, 1):
        yield_thread()


cdef inline void release_lock(SpinLock* lock) noexcept nogil:
    atomic_exchange(lock, 0)
