"""What a profiler needs to know about compiled code, and cannot tell from the chain of frames."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.jit.exit_format cimport ExitHeader
from jsengine.objects.isolate cimport Frame

cdef struct TierObserver:
    void (*installed)(TierObserver* observer, CompiledUnit* unit, double compile_seconds) noexcept nogil
    # The interpreter's frames have been rebuilt, and have not run yet.
    void (*exited)(TierObserver* observer, CompiledUnit* unit, ExitHeader* header) noexcept nogil

# An interpreter frame whose loop is being run by compiled code.
cdef struct RunningLoop:
    Frame* frame
    RunningLoop* outer

include "observation_gen.pxi"

cdef struct Observation:
    TierObserver* observer
    RunningLoop* loop
    # During an interrupt in an inlined loop: the indices in the unit's table of the Codes that it is inside, the
    # innermost in the lowest bits. They have no frames.
    CompiledUnit* interrupted
    uint64_t inlined
    uint32_t dice  # for forced exits
