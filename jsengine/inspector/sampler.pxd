"""Gathers samples and events while an isolate runs."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Code
from jsengine.heap.owner cimport HeapStatistics
from jsengine.inspector.blame cimport Blame
from jsengine.jit.exit_format cimport ExitHeader
from jsengine.jit.observation cimport TierObserver
from jsengine.objects.isolate cimport Isolate

cdef enum Activity:
    ACTIVITY_INTERPRETED
    ACTIVITY_OPTIMIZED
    ACTIVITY_COLLECTOR
    ACTIVITY_PYTHON  # called by a script
    ACTIVITY_ENGINE  # with no script function running, as when parsing
    ACTIVITY_IDLE  # outside the engine
    ACTIVITY_OMITTED  # stands for the outer frames of a very deep stack

# The first node is the root, so 0 also means no child or sibling. A node with a `code` keeps it alive by `handle`.
cdef struct CallNode:
    uint32_t parent
    uint32_t first_child
    uint32_t next_sibling
    uint32_t handle
    Activity activity
    Code* code

cdef struct TimeSample:
    uint32_t node
    float seconds
    size_t heap_bytes

cdef enum CollectionKind:
    COLLECTION_YOUNG
    COLLECTION_STEP
    COLLECTION_FULL

cdef struct CollectionEvent:
    double time
    double pause
    size_t heap_bytes
    CollectionKind kind

# A unit was installed if `exit` is NULL, and otherwise left there `count` times. `handle` keeps the unit alive.
cdef struct TierEvent:
    double time
    double compile_seconds
    CompiledUnit* unit
    ExitHeader* exit
    uint64_t count
    uint32_t handle
    Blame blame

cdef struct Sampler:
    TierObserver observer
    Isolate* vm
    int (*usual_interrupt)(Limits* limits) except -1 nogil
    Limits storage
    bint is_full
    Buffer nodes
    Buffer samples
    Buffer collections
    Buffer tier_events
    double interval
    double started
    double last_reading
    bint in_script
    # Seconds that no sample stands for yet.
    double script_seconds
    double outside_seconds
    double collector_seconds
    # The work between two readings of the clock, and the time that the present stretch has taken.
    int32_t stride
    double stride_seconds
    HeapStatistics seen

# `sampler` is zeroed, and stays where it is until it has been stopped or the isolate freed.
# False if the system refuses memory.
cdef bint start_sampler(Sampler* sampler, Isolate* vm, double interval) noexcept nogil
# Whenever the isolate's thread starts or stops running scripts.
cdef void note_script_switch(Isolate* vm, bint in_script) noexcept nogil
cdef void stop_sampler(Sampler* sampler) noexcept nogil
# After it has stopped: lets go of the cells that its nodes and events point at.
cdef void drop_sampled_cells(Sampler* sampler) noexcept nogil
cdef void free_sampler(Sampler* sampler) noexcept nogil
