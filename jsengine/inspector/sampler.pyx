"""The stack is sampled at interrupts, where the chain of frames is whole in every tier, so no signal or thread is
needed. While sampling, interrupts come about every 20 microseconds; most only read the clock.

Time in scripts, in the collector and outside are added up apart, and each gets a sample, which stands for exactly its
sum, once that has reached the interval. An isolate that is not being sampled runs none of this.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.base.buffer cimport Buffer, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport Limits, POLL_INTERVAL, init_standalone_limits
from jsengine.base.platform cimport likely, monotonic_seconds
from jsengine.heap.collector cimport heap_statistics
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.heap.owner cimport HeapStatistics
from jsengine.heap.spaces cimport spaces_of
from jsengine.inspector.blame cimport first_blame, settle_blame
from jsengine.jit.exit_format cimport ExitHeader
from jsengine.jit.observation cimport INLINED_INDEX_BITS, Observation, RunningLoop, TierObserver
from jsengine.jit.policy cimport observation_of
from jsengine.objects.isolate cimport Frame, Isolate, drop_handle, new_handle

cdef enum:
    MOST_STORAGE = 256 << 20
    DEEPEST_SAMPLE = 256
    # Beyond these, a node or an event is made again rather than sought; the reader merges them.
    MOST_SIBLINGS_SEARCHED = 256
    MOST_EVENTS_SEARCHED = 64
    # An exit's blame is settled within this many further events, or never.
    UNSETTLED_EVENTS = 8
    SHORTEST_STRIDE = 16

cdef const double STRIDE_SECONDS = 20e-6

cdef struct SampledFrame:
    Code* code
    Activity activity


cdef inline Sampler* sampler_of(Isolate* vm) noexcept nogil:
    return <Sampler*>observation_of(vm).observer


cdef void* new_record(Sampler* sampler, Buffer* records, size_t size) noexcept nogil:
    """NULL from the time that storage runs out."""
    cdef void* record = NULL
    try:
        if not sampler.is_full:
            record = buffer_extend(records, size)
    finally:
        sampler.is_full = record == NULL
        return record


# Samples

cdef uint32_t child_node(Sampler* sampler, uint32_t parent, Code* code, Activity activity) noexcept nogil:
    cdef CallNode* nodes = <CallNode*>sampler.nodes.data
    cdef uint32_t index = nodes[parent].first_child
    for _ in range(MOST_SIBLINGS_SEARCHED):
        if index == 0:
            break
        if nodes[index].code == code and nodes[index].activity == activity:
            return index
        index = nodes[index].next_sibling
    cdef CallNode* node = <CallNode*>new_record(sampler, &sampler.nodes, sizeof(CallNode))
    if node == NULL:
        return parent
    nodes = <CallNode*>sampler.nodes.data
    node[0] = CallNode(parent, 0, nodes[parent].first_child, 0, activity, code)
    if code != NULL:
        node.handle = new_handle(sampler.vm, <Value>code)
    nodes[parent].first_child = node - nodes
    return node - nodes


cdef uint32_t stack_node(Sampler* sampler) noexcept nogil:
    cdef Isolate* vm = sampler.vm
    cdef SampledFrame[DEEPEST_SAMPLE] frames
    cdef Frame* frame = vm.frame
    cdef Observation* observation = observation_of(vm)
    cdef RunningLoop* loop = observation.loop
    cdef uint64_t inlined = observation.inlined
    cdef size_t index, depth = 0
    while inlined:
        index = inlined & (1 << INLINED_INDEX_BITS) - 1
        frames[depth] = SampledFrame(<Code*>observation.interrupted.table.items[index], ACTIVITY_OPTIMIZED)
        inlined >>= INLINED_INDEX_BITS
        depth += 1
    while frame != NULL and depth < DEEPEST_SAMPLE:
        frames[depth] = SampledFrame(frame.code, ACTIVITY_OPTIMIZED)
        if loop != NULL and loop.frame == frame:
            loop = loop.outer
        elif vm.stack <= <Value*>frame < vm.stack_end:
            frames[depth].activity = ACTIVITY_INTERPRETED
        frame = frame.caller
        depth += 1
    cdef uint32_t node = child_node(sampler, 0, NULL, ACTIVITY_OMITTED) if frame != NULL else 0
    while depth:
        depth -= 1
        node = child_node(sampler, node, frames[depth].code, frames[depth].activity)
    return node


cdef void add_sample(Sampler* sampler, uint32_t node, double* seconds) noexcept nogil:
    cdef TimeSample* sample = <TimeSample*>new_record(sampler, &sampler.samples, sizeof(TimeSample))
    if sample != NULL:
        sample[0] = TimeSample(node, seconds[0], sampler.vm.heap.limits.memory_used)
    seconds[0] = 0


cdef void sample_script(Sampler* sampler) noexcept nogil:
    cdef uint32_t node = stack_node(sampler)
    add_sample(sampler, node if node else child_node(sampler, 0, NULL, ACTIVITY_ENGINE), &sampler.script_seconds)


cdef void sample_outside(Sampler* sampler) noexcept nogil:
    cdef uint32_t node = stack_node(sampler)
    node = child_node(sampler, node, NULL, ACTIVITY_PYTHON if node else ACTIVITY_IDLE)
    add_sample(sampler, node, &sampler.outside_seconds)


cdef void sample_collector(Sampler* sampler) noexcept nogil:
    add_sample(sampler, child_node(sampler, 0, NULL, ACTIVITY_COLLECTOR), &sampler.collector_seconds)


cdef void count_time(Sampler* sampler, double seconds) noexcept nogil:
    if sampler.in_script:
        sampler.script_seconds += seconds
        sampler.stride_seconds += seconds
    else:
        sampler.outside_seconds += seconds


cdef void read_clock(Sampler* sampler) noexcept nogil:
    cdef double now = monotonic_seconds()
    count_time(sampler, now - sampler.last_reading)
    sampler.last_reading = now


cdef void notice_collections(Sampler* sampler) noexcept nogil:
    cdef HeapStatistics* statistics = &spaces_of(&sampler.vm.heap).statistics
    if likely(statistics.total_pause == sampler.seen.total_pause):
        return
    cdef double pause = statistics.total_pause - sampler.seen.total_pause
    cdef CollectionKind kind = COLLECTION_YOUNG if statistics.scavenges != sampler.seen.scavenges else COLLECTION_STEP
    if statistics.full_collections != sampler.seen.full_collections:
        kind = COLLECTION_FULL
    sampler.seen = statistics[0]
    read_clock(sampler)
    count_time(sampler, -pause)
    sampler.collector_seconds += pause
    cdef CollectionEvent* event = <CollectionEvent*>new_record(sampler, &sampler.collections, sizeof(CollectionEvent))
    if event != NULL:
        event[0] = CollectionEvent(
            sampler.last_reading - pause - sampler.started, pause, sampler.vm.heap.limits.memory_used, kind
        )
    if sampler.collector_seconds >= sampler.interval:
        sample_collector(sampler)


cdef void adapt_stride(Sampler* sampler) noexcept nogil:
    cdef double factor = STRIDE_SECONDS / max(sampler.stride_seconds, STRIDE_SECONDS / 2)
    sampler.stride = <int32_t>min(max(sampler.stride * factor, <double>SHORTEST_STRIDE), <double>POLL_INTERVAL)
    sampler.stride_seconds = 0


cdef int sampling_interrupt(Limits* limits) except -1 nogil:
    cdef Sampler* sampler = sampler_of(<Isolate*>limits)
    read_clock(sampler)
    notice_collections(sampler)
    if sampler.in_script:
        adapt_stride(sampler)
        if sampler.script_seconds >= sampler.interval:
            sample_script(sampler)
            settle_recent_blames(sampler)
    try:
        return sampler.usual_interrupt(limits)
    finally:
        notice_collections(sampler)
        limits.countdown = min(limits.countdown, sampler.stride)


cdef void note_script_switch(Isolate* vm, bint in_script) noexcept nogil:
    cdef Sampler* sampler = sampler_of(vm)
    read_clock(sampler)
    notice_collections(sampler)
    sampler.in_script = in_script
    if sampler.outside_seconds >= sampler.interval:
        sample_outside(sampler)
    # A script that mostly calls Python may go a long time without an interrupt.
    if sampler.script_seconds >= sampler.interval and vm.frame != NULL:
        sample_script(sampler)


# The optimizer's events

cdef inline size_t tier_event_count(Sampler* sampler) noexcept nogil:
    return sampler.tier_events.size // sizeof(TierEvent)


cdef void settle_recent_blames(Sampler* sampler) noexcept nogil:
    cdef TierEvent* events = <TierEvent*>sampler.tier_events.data
    cdef size_t index, count = tier_event_count(sampler)
    for index in range(count - min(count, <size_t>UNSETTLED_EVENTS), count):
        if events[index].exit != NULL:
            settle_blame(events[index].unit, events[index].exit, &events[index].blame)


cdef TierEvent* add_tier_event(Sampler* sampler, CompiledUnit* unit, ExitHeader* header) noexcept nogil:
    settle_recent_blames(sampler)
    cdef TierEvent* event = <TierEvent*>new_record(sampler, &sampler.tier_events, sizeof(TierEvent))
    if event != NULL:
        event.time, event.unit, event.exit, event.count = monotonic_seconds() - sampler.started, unit, header, 1
        event.handle = new_handle(sampler.vm, <Value>unit)
    return event


cdef void note_installed(TierObserver* observer, CompiledUnit* unit, double seconds) noexcept nogil:
    cdef TierEvent* event = add_tier_event(<Sampler*>observer, unit, NULL)
    if event != NULL:
        event.compile_seconds = seconds


cdef void note_exit(TierObserver* observer, CompiledUnit* unit, ExitHeader* header) noexcept nogil:
    cdef Sampler* sampler = <Sampler*>observer
    # A loop leaves at its next poll once better code has replaced it, without having guessed wrong.
    if unit.watchpoint.intact and unit.spot.unit != unit:
        return
    cdef size_t index, count = tier_event_count(sampler)
    cdef TierEvent* event
    for index in range(min(count, <size_t>MOST_EVENTS_SEARCHED)):
        event = <TierEvent*>sampler.tier_events.data + count - 1 - index
        if event.exit == header:
            event.count += 1
            if event.count == 2:
                settle_blame(unit, header, &event.blame)
            return
    event = add_tier_event(sampler, unit, header)
    if event != NULL:
        event.blame = first_blame(unit, header, sampler.vm.frame)


# Starting and stopping

cdef bint start_sampler(Sampler* sampler, Isolate* vm, double interval) noexcept nogil:
    sampler.observer = TierObserver(note_installed, note_exit)
    sampler.vm, sampler.interval, sampler.stride = vm, interval, SHORTEST_STRIDE
    init_standalone_limits(&sampler.storage)
    sampler.storage.memory_limit = MOST_STORAGE
    buffer_init(&sampler.nodes, &sampler.storage)
    buffer_init(&sampler.samples, &sampler.storage)
    buffer_init(&sampler.collections, &sampler.storage)
    buffer_init(&sampler.tier_events, &sampler.storage)
    cdef CallNode* root = <CallNode*>new_record(sampler, &sampler.nodes, sizeof(CallNode))
    if root == NULL:
        return False
    root[0] = CallNode(0, 0, 0, 0, ACTIVITY_IDLE, NULL)
    sampler.seen = heap_statistics(&vm.heap)
    sampler.started = sampler.last_reading = monotonic_seconds()
    observation_of(vm).observer = &sampler.observer
    sampler.usual_interrupt = vm.heap.limits.interrupt
    vm.heap.limits.interrupt = sampling_interrupt
    vm.heap.limits.countdown = min(vm.heap.limits.countdown, sampler.stride)
    return True


cdef void stop_sampler(Sampler* sampler) noexcept nogil:
    read_clock(sampler)
    notice_collections(sampler)
    settle_recent_blames(sampler)
    if sampler.script_seconds > 0:
        sample_script(sampler)
    if sampler.collector_seconds > 0:
        sample_collector(sampler)
    if sampler.outside_seconds > 0:
        sample_outside(sampler)
    sampler.vm.heap.limits.interrupt = sampler.usual_interrupt
    observation_of(sampler.vm).observer = NULL


cdef void drop_sampled_cells(Sampler* sampler) noexcept nogil:
    cdef CallNode* nodes = <CallNode*>sampler.nodes.data
    cdef size_t index
    for index in range(sampler.nodes.size // sizeof(CallNode)):
        if nodes[index].handle:
            drop_handle(sampler.vm, nodes[index].handle)
    for index in range(tier_event_count(sampler)):
        drop_handle(sampler.vm, (<TierEvent*>sampler.tier_events.data)[index].handle)


cdef void free_sampler(Sampler* sampler) noexcept nogil:
    if sampler.vm != NULL:
        buffer_free(&sampler.nodes)
        buffer_free(&sampler.samples)
        buffer_free(&sampler.collections)
        buffer_free(&sampler.tier_events)
        sampler.vm = NULL
