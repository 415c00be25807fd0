# jsengine: python
"""Attaches a sampler to an isolate, and afterwards copies what it gathered into a Trace."""

from libc.math cimport INFINITY

from jsengine.api.entry cimport ContextState, Turn, embedder_of, new_turn, perform
from jsengine.bytecode.format cimport FunctionTemplate, template_source
from jsengine.heap.compiled_cells_gen cimport HotSpot
from jsengine.heap.core_cells_gen cimport Code, KIND_CODE
from jsengine.inspector.blame cimport Blame
from jsengine.inspector.heap_reader cimport HeapReader, cell_addresses, new_heap_reader
from jsengine.inspector.sampler cimport (
    ACTIVITY_COLLECTOR, ACTIVITY_ENGINE, ACTIVITY_IDLE, ACTIVITY_INTERPRETED, ACTIVITY_OMITTED, ACTIVITY_OPTIMIZED,
    ACTIVITY_PYTHON, COLLECTION_FULL, COLLECTION_STEP, COLLECTION_YOUNG, CallNode, CollectionEvent, Sampler, TierEvent,
    TimeSample, drop_sampled_cells, free_sampler, note_script_switch, start_sampler, stop_sampler,
)
from jsengine.jit.spots cimport AT_ENTRY, has_compiled_entry, is_loop_spot
from jsengine.objects.isolate cimport Isolate

from jsengine.api.errors import Error, refusal_error
from jsengine.inspector import trace
from jsengine.inspector.instruction_kinds import INSTRUCTION_KINDS
from jsengine.inspector.reasons import explain_exit

ACTIVITIES = {
    ACTIVITY_INTERPRETED: "interpreted", ACTIVITY_OPTIMIZED: "optimized", ACTIVITY_COLLECTOR: "collector",
    ACTIVITY_PYTHON: "python", ACTIVITY_ENGINE: "engine", ACTIVITY_IDLE: "idle", ACTIVITY_OMITTED: "omitted",
}
COLLECTION_KINDS = {COLLECTION_YOUNG: "young", COLLECTION_STEP: "step", COLLECTION_FULL: "full"}


cdef class Recorder:
    """The isolate holds it from `start` to `stop`, since it points at the sampler."""

    cdef Sampler sampler

    def __dealloc__(self):
        free_sampler(&self.sampler)


cdef object attach(ContextState context, Isolate* vm, object interval, void* unused):
    if context.core.recorder is not None:
        raise Error("The isolate is already being recorded")
    cdef Recorder recorder = Recorder()
    if not start_sampler(&recorder.sampler, vm, interval):
        raise refusal_error()
    context.core.recorder = recorder
    embedder_of(vm).on_switch = note_script_switch


cdef list read_nodes(HeapReader reader, Sampler* sampler):
    cdef CallNode* nodes = <CallNode*>sampler.nodes.data
    cdef size_t index
    return [
        trace.StackNode(
            nodes[index].parent,
            ACTIVITIES[nodes[index].activity],
            reader.function(nodes[index].code) if nodes[index].code != NULL else None,
        )
        for index in range(sampler.nodes.size // sizeof(CallNode))
    ]


cdef list read_samples(Sampler* sampler):
    cdef TimeSample* samples = <TimeSample*>sampler.samples.data
    cdef size_t index
    return [
        trace.Sample(samples[index].node, samples[index].seconds, samples[index].heap_bytes)
        for index in range(sampler.samples.size // sizeof(TimeSample))
    ]


cdef list read_collections(Sampler* sampler):
    cdef CollectionEvent* events = <CollectionEvent*>sampler.collections.data
    cdef size_t index
    return [
        trace.Collection(
            events[index].time, COLLECTION_KINDS[events[index].kind], events[index].pause, events[index].heap_bytes
        )
        for index in range(sampler.collections.size // sizeof(CollectionEvent))
    ]


cdef object read_tier_up(HeapReader reader, TierEvent* event):
    cdef HotSpot* spot = event.unit.spot
    function = reader.function(spot.code)
    place = function.start if spot.offset == AT_ENTRY else reader.place_at(spot.code, spot.offset)
    return trace.TierUp(
        event.time, function, place, is_loop_spot(spot), event.unit.size == 0, event.compile_seconds
    )


cdef object read_deoptimization(HeapReader reader, TierEvent* event):
    cdef Blame* blame = &event.blame
    site = reader.site(blame.code, blame.offset, False)
    name = INSTRUCTION_KINDS[blame.code.units[blame.offset]].name
    reason = explain_exit(
        event.exit.reason, blame.verdict, blame.invalidation, name, site, blame.old_hints, blame.new_hints
    )
    return trace.Deoptimization(
        event.time, reader.function(event.unit.spot.code), reader.function(blame.code),
        reader.place_at(blame.code, blame.offset), reason, event.count,
    )


cdef int read_tier_events(HeapReader reader, Sampler* sampler, object found) except -1:
    cdef TierEvent* events = <TierEvent*>sampler.tier_events.data
    cdef size_t index
    cdef dict by_exit = {}
    for index in range(sampler.tier_events.size // sizeof(TierEvent)):
        if events[index].exit == NULL:
            found.tier_ups.append(read_tier_up(reader, &events[index]))
        elif <size_t>events[index].exit in by_exit:
            by_exit[<size_t>events[index].exit].count += events[index].count
        else:
            by_exit[<size_t>events[index].exit] = read_deoptimization(reader, &events[index])
    found.deoptimizations += by_exit.values()
    return 0


cdef int read_feedback(HeapReader reader, object found) except -1:
    """Of every function in the sources that were met, since one that took no time may have made the shapes."""
    cdef Code* code
    cdef set sources = set(reader.sources)
    for address in cell_addresses(reader.vm, KIND_CODE):
        code = <Code*><size_t>address
        if code.feedback != NULL and <size_t>template_source(<FunctionTemplate*>code.template) in sources:
            found.sites += reader.sites(code, True)
            if has_compiled_entry(code):
                found.optimized.add(reader.function(code))
    found.shapes, found.origins = list(reader.shapes.values()), reader.origins
    return 0


cdef object detach(ContextState context, Isolate* vm, object applies_maps, void* nothing):
    cdef Recorder recorder = context.core.recorder
    cdef Sampler* sampler = &recorder.sampler
    embedder_of(vm).on_switch = NULL
    context.core.recorder = None
    stop_sampler(sampler)
    cdef HeapReader reader = new_heap_reader(vm)
    reader.mapping_context = context if applies_maps else None
    try:
        found = trace.Trace(
            read_nodes(reader, sampler), read_samples(sampler), read_collections(sampler), sampler.is_full
        )
        read_tier_events(reader, sampler, found)
        read_feedback(reader, found)
        return found
    finally:
        drop_sampled_cells(sampler)


def start_recording(ContextState context not None, double interval):
    perform(context, attach, interval, NULL, NULL)


def stop_recording(ContextState context not None, bint applies_maps):
    # However long another thread stays inside, the isolate must not be left recording.
    cdef Turn turn = new_turn(context, INFINITY)
    return perform(context, detach, applies_maps, NULL, &turn)
