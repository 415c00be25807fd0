"""Has one of each thing that the rewriter edits in a native module."""

from jsengine.base.limits cimport Limits, charge_memory, refund_memory
from jsengine.objects.intrinsics_gen cimport ROOT_COUNT

cdef size_t probe_size = 8


cdef int charge_briefly(Limits* limits) except -1 nogil:
    try:
        charge_memory(limits, probe_size * ROOT_COUNT)
    finally:
        refund_memory(limits, probe_size)
    return 0


cdef int not_in_the_interface(Limits* limits) except -1 nogil:
    return charge_briefly(limits)
