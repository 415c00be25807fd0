"""Decides when to collect, and sizes the generations by what survives."""

from libc.stdlib cimport calloc, free

from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.base.platform cimport fatal, monotonic_seconds, stack_pointer
from jsengine.heap.core_cells_gen cimport External, Value
from jsengine.heap.heap cimport Heap
from jsengine.heap.mark_sweep cimport mark_and_sweep
from jsengine.heap.owner cimport HeapStatistics, RootSource
from jsengine.heap.pages cimport PAGE_TAKEN, PAGE_YOUNG, Page, give_pages
from jsengine.heap.scavenger cimport scavenge
from jsengine.heap.spaces cimport CellList, SIZE_CLASS_COUNT, Spaces, release_external, spaces_of
from jsengine.heap.verifier cimport verify_heap

cdef enum:
    MEGABYTE = 1 << 20
    # The nursery starts small enough for the processor's cache, and grows while much survives.
    MIN_YOUNG_BUDGET = 1 * MEGABYTE
    MAX_YOUNG_BUDGET = 32 * MEGABYTE
    MIN_OLD_BUDGET = 24 * MEGABYTE
    # Beyond this much live data the old space may double between collections; below it, triple.
    LARGE_HEAP = 128 * MEGABYTE


cdef void init_heap(Heap* heap, RootSource roots, bint stress) noexcept nogil:
    cdef Spaces* spaces = <Spaces*>calloc(1, sizeof(Spaces))
    if spaces == NULL:
        fatal("jsengine: out of memory")
    spaces.heap = heap
    spaces.roots = roots
    spaces.stress = stress
    spaces.young_budget = MIN_YOUNG_BUDGET
    spaces.old_budget = MIN_OLD_BUDGET
    heap.spaces = spaces
    heap.top = heap.end = NULL
    heap.limits.countdown = 0 if stress else POLL_INTERVAL


cdef void give_all_pages(Page* page) noexcept nogil:
    cdef Page* following
    while page != NULL:
        following = page.next
        free(page.cards)
        if page.use == PAGE_TAKEN:
            page.use = PAGE_YOUNG
        give_pages(page)
        page = following


cdef void release_all_externals(Spaces* spaces, CellList* externals) noexcept nogil:
    cdef size_t index
    for index in range(externals.count):
        release_external(spaces, <External*>externals.items[index])
    free(externals.items)


cdef void free_heap(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    cdef int index
    release_all_externals(spaces, &spaces.young_externals)
    release_all_externals(spaces, &spaces.old_externals)
    for index in range(SIZE_CLASS_COUNT):
        give_all_pages(spaces.classes[index].pages)
    give_all_pages(spaces.young)
    give_all_pages(spaces.spare)
    give_all_pages(spaces.young_large)
    give_all_pages(spaces.old_large)
    free(spaces.remembered.items)
    free(spaces.pinned.items)
    free(spaces.work.items)
    free(spaces)


cdef void set_stack_base(Heap* heap, char* base) noexcept nogil:
    spaces_of(heap).stack_base = base


cdef void record_pause(Spaces* spaces, double start) noexcept nogil:
    cdef double pause = monotonic_seconds() - start
    spaces.statistics.total_pause += pause
    spaces.statistics.longest_pause = max(spaces.statistics.longest_pause, pause)


cdef void collect_young(Spaces* spaces) noexcept nogil:
    cdef double start = monotonic_seconds()
    scavenge(spaces, False)
    cdef size_t largest = min(<size_t>MAX_YOUNG_BUDGET, spaces.heap.limits.memory_limit // 8)
    if spaces.survived_bytes > spaces.young_budget // 16:
        spaces.young_budget = max(min(spaces.young_budget * 2, largest), <size_t>MIN_YOUNG_BUDGET)
    elif spaces.survived_bytes < spaces.young_budget // 256:
        spaces.young_budget = max(spaces.young_budget * 7 // 8, <size_t>MIN_YOUNG_BUDGET)
    spaces.statistics.scavenges += 1
    record_pause(spaces, start)


cdef void collect_all(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    cdef double start = monotonic_seconds()
    spaces.roots.before_marking(heap)
    scavenge(spaces, True)
    mark_and_sweep(spaces)
    spaces.old_budget = spaces.old_bytes * 2 + max(min(spaces.old_bytes, <size_t>LARGE_HEAP), <size_t>MIN_OLD_BUDGET)
    spaces.statistics.full_collections += 1
    record_pause(spaces, start)


cdef void count_root(void* count, Value* slot) noexcept nogil:
    (<size_t*>count)[0] += 1


cdef void collect_under_stress(Spaces* spaces) noexcept nogil:
    # The whole heap is checked and collected as often as keeps that cheaper than the scavenges.
    spaces.stress_polls += 1
    if spaces.stress_polls > spaces.old_bytes // 2048 or spaces.old_bytes > spaces.old_budget:
        spaces.stress_polls = 0
        verify_heap(spaces)
        collect_all(spaces.heap)
        verify_heap(spaces)
    elif spaces.survived_bytes or spaces.young_bytes or spaces.heap.top != spaces.young.top:
        scavenge(spaces, False)
        spaces.statistics.scavenges += 1
    # In deep recursion a scan of the stacks at every call would be quadratic.
    cdef size_t roots = (spaces.stack_base - stack_pointer()) // 8
    spaces.roots.visit_roots(spaces.heap, count_root, &roots)
    spaces.heap.limits.countdown = roots // 1024 * (roots // 1024)


cdef void collect_if_due(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    heap.limits.countdown = POLL_INTERVAL
    if spaces.stress:
        collect_under_stress(spaces)
    elif spaces.old_bytes > spaces.old_budget:
        collect_all(heap)
    elif spaces.young_bytes > spaces.young_budget:
        collect_young(spaces)


cdef HeapStatistics heap_statistics(Heap* heap) noexcept nogil:
    return spaces_of(heap).statistics
