"""A script can make a prototype chain long, so walking one counts as work."""

from jsengine.base.platform cimport unlikely
from jsengine.objects.isolate cimport Isolate, poll_isolate

include "chains_gen.pxi"


cdef inline int count_chain_step(Isolate* vm, size_t* steps) except -1 nogil:
    steps[0] += 1
    return poll_isolate(vm, CHAIN_STEPS_PER_POLL) if unlikely(steps[0] % CHAIN_STEPS_PER_POLL == 0) else 0
