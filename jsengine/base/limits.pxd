"""The limits that every allocator, recursion and long loop is handed.

A failing function here has already told the owner of the limits why (an isolate then has an exception
pending), so callers only propagate.
"""

from libc.stdint cimport int32_t

from jsengine.base.platform cimport stack_pointer, unlikely

cdef enum Excess:
    EXCESS_STACK  # RangeError
    EXCESS_STRING_LENGTH  # RangeError
    EXCESS_ARRAY_LENGTH  # RangeError
    EXCESS_BIGINT_SIZE  # RangeError
    EXCESS_MEMORY  # stops the script

cdef enum:
    # Units of work between two interrupts; a unit is about one loop turn or call.
    POLL_INTERVAL = 20000

include "limits_gen.pxi"


cdef inline int poll(Limits* limits, int32_t work) except -1 nogil:
    limits.countdown -= work
    if unlikely(limits.countdown <= 0):
        return limits.interrupt(limits)
    return 0


cdef inline int check_stack(Limits* limits) except -1 nogil:
    if unlikely(stack_pointer() < limits.stack_bound):
        return limits.exceed(limits, EXCESS_STACK)
    return 0


# Limits with no memory bound for work outside any isolate; exceeding the stack fails without a message.
cdef void init_standalone_limits(Limits* limits) noexcept nogil
# Sets the stack bound for the running thread.
cdef void bind_stack(Limits* limits) noexcept nogil
# Counts `size` bytes against the memory limit. Like a poll, this and the two allocators below may collect garbage.
cdef int charge_memory(Limits* limits, size_t size) except -1 nogil
cdef void refund_memory(Limits* limits, size_t size) noexcept nogil
cdef void* metered_allocate(Limits* limits, size_t size) except NULL nogil
cdef void* metered_resize(Limits* limits, void* block, size_t old_size, size_t size) except NULL nogil
cdef void metered_free(Limits* limits, void* block, size_t size) noexcept nogil
