"""Stack bounds and metered off-heap memory."""

from libc.stdint cimport SIZE_MAX
from libc.stdlib cimport free, realloc

from jsengine.base.platform cimport stack_bottom, stack_pointer

cdef enum:
    # Left below the bound for the deepest chain of unchecked native frames, and for building the RangeError.
    STACK_MARGIN = 48 * 1024
    # An unlimited stack would let runaway recursion use up the machine's memory.
    MAX_STACK_USE = 7 * 1024 * 1024


cdef int rearm(Limits* limits) except -1 nogil:
    limits.countdown = POLL_INTERVAL
    return 0


cdef int fail_silently(Limits* limits, Excess excess) except -1 nogil:
    return -1


cdef int refuse_room(Limits* limits, size_t size) except -1 nogil:
    return -1


cdef void init_standalone_limits(Limits* limits) noexcept nogil:
    limits.countdown = POLL_INTERVAL
    limits.memory_used = 0
    limits.memory_limit = SIZE_MAX // 2
    limits.interrupt = rearm
    limits.exceed = fail_silently
    limits.make_room = refuse_room
    bind_stack(limits)


cdef void bind_stack(Limits* limits) noexcept nogil:
    cdef char* low = stack_bottom()
    # Windows puts stacks at addresses so low that subtracting MAX_STACK_USE would wrap around.
    cdef Py_ssize_t room = stack_pointer() - (low + <int>STACK_MARGIN)
    limits.stack_bound = stack_pointer() - min(room, <Py_ssize_t>MAX_STACK_USE)


cdef int charge_memory(Limits* limits, size_t size) except -1 nogil:
    if size > limits.memory_limit or limits.memory_used + size > limits.memory_limit:
        limits.make_room(limits, size)
    limits.memory_used += size
    return 0


cdef void refund_memory(Limits* limits, size_t size) noexcept nogil:
    limits.memory_used -= size


cdef void* metered_allocate(Limits* limits, size_t size) except NULL nogil:
    return metered_resize(limits, NULL, 0, size)


cdef void* metered_resize(Limits* limits, void* block, size_t old_size, size_t size) except NULL nogil:
    charge_memory(limits, size)
    cdef void* resized = realloc(block, size if size else 1)
    if resized == NULL:
        # Garbage may own what the system lacks.
        refund_memory(limits, size)
        limits.make_room(limits, size)
        resized = realloc(block, size if size else 1)
        if resized == NULL:
            limits.exceed(limits, EXCESS_MEMORY)
        limits.memory_used += size
    refund_memory(limits, old_size)
    return resized


cdef void metered_free(Limits* limits, void* block, size_t size) noexcept nogil:
    free(block)
    refund_memory(limits, size)
