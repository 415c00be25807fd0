# jsengine: python
"""Scavenges free the objects that scripts dropped at once. Full collections follow when links have grown old."""

from jsengine.api.entry cimport IsolateCore, release_dropped
from jsengine.api.exposure.links cimport Link, queue_dead_link, unpin_unused_wrappers, watch_next_scavenge
from jsengine.base.platform cimport monotonic_seconds
from jsengine.base.system cimport thread_seconds
from jsengine.heap.collector cimport collect_all, collect_early, is_collecting
from jsengine.heap.core_cells_gen cimport External
from jsengine.heap.heap cimport Heap
from jsengine.heap.spaces cimport CellList, spaces_of
from jsengine.runtime.lifecycle cimport shrink_isolate

cimport cython

from time import process_time

cdef enum:
    # A collection waits until the program has run for this many times as long as the last one took...
    USUAL_RATIO = 30
    # ...or this many, once links pile up...
    HURRIED_RATIO = 6
    # ...or this many, if it is only to see whether any of the old ones have been dropped.
    IDLE_RATIO = 200
    PILE_OF_LINKS = 128
    # Up to about this many, the links are not what a full collection spends its time on.
    FEW_LINKS = 4096
    # A larger heap is collected in steps, unless cycles pile up.
    SMALL_HEAP = 8 << 20

cdef const double LEAST_SCAVENGE_SPACING = 0.001
cdef const double LEAST_COLLECTION_SPACING = 0.02
cdef const double LEAST_IDLE_SPACING = 1
cdef const double MOST_PATIENCE = 64
cdef const double MARKING_SECONDS_PER_BYTE = 1e-9


@cython.final
cdef class Pacer:
    def __cinit__(self):
        self.scavenged_at = self.collected_at = process_time()
        self.patience = 1
        ask_later(self)


cdef void ask_later(Pacer pacer) noexcept:
    pacer.fresh_links_due = pacer.fresh_links + PILE_OF_LINKS
    pacer.asking_due = monotonic_seconds() + LEAST_SCAVENGE_SPACING


cdef inline bint is_due(double elapsed, double cost, double least_spacing, bint is_piling_up) noexcept:
    return elapsed >= (cost * <int>HURRIED_RATIO if is_piling_up else max(cost * <int>USUAL_RATIO, least_spacing))


cdef size_t count_old_links(IsolateCore isolate) except? 0:
    cdef CellList* young = &spaces_of(&isolate.vm.heap).young_externals
    cdef size_t index, count = len(isolate.referents)
    cdef External* external
    for index in range(young.count):
        external = <External*>young.items[index]
        count -= external.release == <void*>queue_dead_link and (<Link*>external.data).target != NULL
    return count


cdef int scavenge_for_links(IsolateCore isolate, Pacer pacer) except -1:
    cdef double started = thread_seconds()
    collect_early(&isolate.vm.heap, False)
    pacer.scavenge_seconds = thread_seconds() - started
    pacer.fresh_links = 0
    release_dropped(isolate)
    pacer.scavenged_at = process_time()
    return 0


cdef bint collect_any_cycles(IsolateCore isolate, Pacer pacer, size_t fewest_ties) except -1:
    """Whether it ran a full collection."""
    from jsengine.api.exposure.cycles import collect_cycles

    release_dropped(isolate)
    unpin_unused_wrappers(isolate)
    has_collected, ties = collect_cycles(isolate, fewest_ties)
    pacer.fewest_ties = ties if has_collected else min(ties, pacer.fewest_ties)
    return has_collected


cdef int collect_for_links(IsolateCore isolate, Pacer pacer) except -1:
    cdef Heap* heap = &isolate.vm.heap
    cdef double started = thread_seconds()
    pacer.links_collected_among = len(isolate.referents)
    cdef bint is_small = spaces_of(heap).statistics.old_bytes < SMALL_HEAP
    if not collect_any_cycles(isolate, pacer, 1 if is_small else pacer.fewest_ties * 5 // 4 + 1):
        if is_small:
            collect_all(heap)
        else:
            collect_early(heap, True)
    pacer.collection_seconds = thread_seconds() - started
    release_dropped(isolate)
    pacer.fewest_old_links = count_old_links(isolate)
    pacer.collected_at = process_time()
    return 0


cdef double expected_collection_seconds(Pacer pacer, Heap* heap, size_t links) noexcept:
    cdef double share = min(<double>(links + FEW_LINKS) / (pacer.links_collected_among + FEW_LINKS), 1)
    return max(pacer.collection_seconds * share, spaces_of(heap).statistics.old_bytes * MARKING_SECONDS_PER_BYTE)


cdef int collect_what_is_due(IsolateCore isolate, Pacer pacer) except -1:
    cdef Heap* heap = &isolate.vm.heap
    cdef double now = process_time()
    cdef bint is_piling_up = pacer.fresh_links >= PILE_OF_LINKS
    if pacer.fresh_links:
        if is_due(now - pacer.scavenged_at, pacer.scavenge_seconds, LEAST_SCAVENGE_SPACING, is_piling_up):
            scavenge_for_links(isolate, pacer)
    if isolate.closed or (is_collecting(heap) and not spaces_of(heap).stress):
        return 0
    cdef size_t links = count_old_links(isolate)
    cdef double elapsed = now - pacer.collected_at
    cdef double cost = expected_collection_seconds(pacer, heap, links)
    pacer.fewest_old_links = min(pacer.fewest_old_links, links)
    if links > pacer.fewest_old_links:
        if is_due(elapsed, cost, LEAST_COLLECTION_SPACING, links > pacer.fewest_old_links * 2 + PILE_OF_LINKS):
            pacer.patience = 1
            collect_for_links(isolate, pacer)
    elif links and elapsed >= max(cost * <int>IDLE_RATIO, LEAST_IDLE_SPACING) * pacer.patience:
        pacer.patience = min(pacer.patience * 2, MOST_PATIENCE)
        collect_for_links(isolate, pacer)
    return 0


cdef int collect_if_worthwhile(IsolateCore isolate) except -1:
    cdef Pacer pacer = isolate.pacer
    if pacer.is_busy or isolate.closed:
        return 0
    pacer.is_busy = True
    try:
        collect_what_is_due(isolate, pacer)
    except MemoryError:
        # The call that happens to be running has not asked for this.
        pacer.collected_at = process_time()
    finally:
        pacer.is_busy = False
        ask_later(pacer)
    if not pacer.has_watcher and isolate.referents:
        watch_next_scavenge(isolate)
    return 0


cdef int collect_both_heaps(IsolateCore isolate) except -1:
    if isolate.pacer is None or not collect_any_cycles(isolate, isolate.pacer, 1):
        release_dropped(isolate)
        collect_all(&isolate.vm.heap)
    cdef size_t links = len(isolate.referents)
    release_dropped(isolate)
    if len(isolate.referents) < links:
        # What Python has just freed may have held handles.
        release_dropped(isolate)
        collect_all(&isolate.vm.heap)
    shrink_isolate(isolate.vm)
    return 0
