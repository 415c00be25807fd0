"""Decides when to collect, and sizes the generations by what survives.

Pauses are kept short by bounding the work in each: the nursery shrinks while much of it survives, and the old
generation is marked and swept in steps, paid for by what is promoted meanwhile.
"""

from libc.stdint cimport SIZE_MAX
from libc.stdlib cimport free

from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.base.platform cimport invariant, may_collect, monotonic_seconds, stack_pointer
from jsengine.base.reserve cimport vital_zeroed
from jsengine.heap.blocks cimport free_spare_blocks
from jsengine.heap.core_cells_gen cimport External, Value
from jsengine.heap.heap cimport Heap
from jsengine.heap.helped_marking cimport awaits_new_loan, is_being_helped, lend_marking, recall_marking
from jsengine.heap.hollows cimport hollow_out
from jsengine.heap.marker cimport finish_marking, free_marking, mark_roots, mark_some, settle_ephemerons
from jsengine.heap.owner cimport HeapStatistics, PausedFrames, RootSource
from jsengine.heap.pages cimport PAGE_BYTES, PAGE_TAKEN, PAGE_YOUNG, Page, clear_marks, give_pages
from jsengine.heap.scavenger cimport scavenge
from jsengine.heap.spaces cimport (
    CellList, PHASE_IDLE, PHASE_MARKING, PHASE_SWEEPING, SIZE_CLASS_COUNT, Spaces, release_external,
    release_spare_pages, spaces_of, trim_cell_list,
)
from jsengine.heap.sweeper cimport abandon_sweeping, start_sweeping, sweep_some
from jsengine.heap.verifier cimport verify_heap

cdef enum:
    MEGABYTE = 1 << 20
    # The nursery starts small enough for the processor's cache.
    MIN_YOUNG_BUDGET = 1 * MEGABYTE
    MAX_YOUNG_BUDGET = 32 * MEGABYTE
    # A larger nursery lets a job's data die young, so it is only held back once the data has proved to be long-lived.
    LONG_LIVED_HEAP = 64 * MEGABYTE
    MOST_SURVIVORS = 3 * MEGABYTE // 2
    MIN_OLD_BUDGET = 24 * MEGABYTE
    GENEROUS_GROWTH = 192 * MEGABYTE
    MARKING_STEP = 1 * MEGABYTE
    SWEEPING_STEP = 4 * MEGABYTE
    STRESS_STEP = 2048
    # Bytes of work owed for each byte that becomes old during a collection.
    PACE = 6
    # A smaller heap is marked in about the time that a few steps take.
    SMALLEST_HELPED_HEAP = 8 * MEGABYTE
    SHORT_INTERVAL = 200
    HASTY_SCAVENGES = 16


cdef void init_heap(Heap* heap, RootSource roots, bint stress) noexcept nogil:
    cdef Spaces* spaces = <Spaces*>vital_zeroed(sizeof(Spaces))
    spaces.heap = heap
    spaces.roots = roots
    spaces.stress = stress
    spaces.young_budget = MIN_YOUNG_BUDGET
    spaces.old_budget = allowed_growth(0, heap.limits.memory_limit)
    heap.spaces = spaces
    heap.top = heap.end = NULL
    heap.limits.countdown = 0 if stress else POLL_INTERVAL


cdef void give_all_pages(Page* page, bint marked) noexcept nogil:
    cdef Page* following
    while page != NULL:
        following = page.next
        free(page.cards)
        if marked:
            clear_marks(page)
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
    recall_marking(&spaces.marking)
    release_all_externals(spaces, &spaces.young_externals)
    release_all_externals(spaces, &spaces.old_externals)
    free_spare_blocks(spaces)
    if spaces.phase == PHASE_SWEEPING:
        abandon_sweeping(spaces)
    for index in range(SIZE_CLASS_COUNT):
        give_all_pages(spaces.classes[index].pages, spaces.phase != PHASE_IDLE)
    give_all_pages(spaces.old_large, spaces.phase != PHASE_IDLE)
    give_all_pages(spaces.young, False)
    give_all_pages(spaces.spare, False)
    give_all_pages(spaces.young_large, False)
    free(spaces.remembered.items)
    free(spaces.pinned.items)
    free(spaces.work.items)
    free(spaces.undecided.items)
    free_marking(&spaces.marking)
    free(spaces)


cdef void set_stack_base(Heap* heap, char* base) noexcept nogil:
    spaces_of(heap).stack_base = base


cdef char* stack_base_of(Heap* heap) noexcept nogil:
    return spaces_of(heap).stack_base


cdef void pause_frames(Heap* heap, PausedFrames* frames, char* top) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    frames[0] = PausedFrames(top, spaces.stack_base, NULL, spaces.paused)
    if frames.next != NULL:
        frames.next.previous = frames
    spaces.paused = frames


cdef void resume_frames(Heap* heap, PausedFrames* frames) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    if frames.previous == NULL:
        spaces.paused = frames.next
    else:
        frames.previous.next = frames.next
    if frames.next != NULL:
        frames.next.previous = frames.previous
    spaces.stack_base = frames.base


cdef void record_pause(Spaces* spaces, double start) noexcept nogil:
    cdef double pause = monotonic_seconds() - start
    spaces.statistics.total_pause += pause
    spaces.statistics.longest_pause = max(spaces.statistics.longest_pause, pause)


cdef void collect_young(Spaces* spaces) noexcept nogil:
    invariant(may_collect(), "jsengine: a collection began where none may")
    cdef size_t aged = spaces.aged_bytes
    scavenge(spaces, spaces.hasty_scavenges > 0)
    cdef size_t budget = spaces.young_budget, survived = spaces.survived_bytes
    if spaces.hasty_scavenges:
        spaces.hasty_scavenges -= 1
    elif aged > budget // 8 and survived - spaces.aged_bytes > aged - aged // 8:
        # Nearly all that survived once has survived again, so its first copy was wasted.
        spaces.hasty_scavenges = HASTY_SCAVENGES
    cdef size_t most = MAX_YOUNG_BUDGET // 2
    if spaces.old_bytes > LONG_LIVED_HEAP:
        most = min(<size_t>MOST_SURVIVORS, budget - budget // 4)
    spaces.copied_since_growth += survived
    if survived > most:
        budget //= 2
    elif budget // 32 < survived < most // 2 and spaces.copied_since_growth > budget // 2:
        # Touching a byte of new memory costs about as much as copying one, so growth waits until it would have paid.
        budget *= 2
        spaces.copied_since_growth = 0
    elif survived < budget // 256:
        budget -= budget // 8
    # A cell stays young for as long as it is pinned. Scanning what points at it must not outweigh the allocation.
    budget = max(min(budget, <size_t>MAX_YOUNG_BUDGET), spaces.revisited_bytes // 2)
    budget = min(budget, spaces.heap.limits.memory_limit // 8)
    spaces.young_budget = max(budget, <size_t>MIN_YOUNG_BUDGET)
    spaces.statistics.scavenges += 1


cdef void start_marking(Spaces* spaces) noexcept nogil:
    spaces.roots.before_marking(spaces.heap)
    spaces.phase = PHASE_MARKING
    spaces.paid_up_to = spaces.old_bytes
    spaces.debt = MARKING_STEP


cdef size_t allowed_growth(size_t live, size_t limit) noexcept nogil:
    """A small heap may triple before it is marked again, and a large one grow by half, well within the limit."""
    cdef size_t growth = max(<size_t>MIN_OLD_BUDGET, min(live * 2, <size_t>GENEROUS_GROWTH), live // 2)
    return min(growth, max((limit - min(live, limit)) // 2, limit // 16))


cdef void advance_marking(Spaces* spaces, size_t budget) noexcept nogil:
    recall_marking(&spaces.marking)
    if not mark_some(&spaces.marking, budget):
        return
    scavenge(spaces, True)
    mark_roots(spaces)
    if not mark_some(&spaces.marking, budget):
        return
    finish_marking(&spaces.marking)
    if spaces.stress:
        verify_heap(spaces, True)
    spaces.roots.after_marking(spaces.heap)
    spaces.phase = PHASE_SWEEPING
    start_sweeping(spaces)
    free_marking(&spaces.marking)
    spaces.paid_up_to = spaces.old_bytes
    spaces.old_budget = spaces.old_bytes + allowed_growth(spaces.old_bytes, spaces.heap.limits.memory_limit)
    spaces.statistics.full_collections += 1


cdef void advance(Spaces* spaces, size_t marking_budget, size_t sweeping_budget) noexcept nogil:
    if spaces.phase == PHASE_MARKING:
        advance_marking(spaces, marking_budget)
    elif sweep_some(spaces, sweeping_budget):
        spaces.phase = PHASE_IDLE


cdef void finish_collection(Spaces* spaces) noexcept nogil:
    while spaces.phase != PHASE_IDLE:
        advance(spaces, SIZE_MAX, SIZE_MAX)


cdef void start_exact_marking(Spaces* spaces) noexcept nogil:
    # What is promoted during marking counts as live, even if only a dead old cell refers to it.
    scavenge(spaces, True)
    start_marking(spaces)


cdef void collect_all(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    cdef double start = monotonic_seconds()
    # One that is under way has marked cells that may have died since.
    finish_collection(spaces)
    start_exact_marking(spaces)
    finish_collection(spaces)
    record_pause(spaces, start)


cdef void complete_collection(Heap* heap) noexcept nogil:
    cdef double start = monotonic_seconds()
    finish_collection(spaces_of(heap))
    record_pause(spaces_of(heap), start)


cdef void mark_all(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    cdef double start = monotonic_seconds()
    start_exact_marking(spaces)
    mark_roots(spaces)
    mark_some(&spaces.marking, SIZE_MAX)
    settle_ephemerons(&spaces.marking)
    record_pause(spaces, start)


cdef void collect_early(Heap* heap, bint everything) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    cdef double start = monotonic_seconds()
    if everything and spaces.phase == PHASE_IDLE:
        start_exact_marking(spaces)
    else:
        # How much survives this one says nothing about the size that the nursery should have.
        scavenge(spaces, False)
    spaces.statistics.scavenges += 1
    if spaces.phase != PHASE_IDLE:
        advance(spaces, MARKING_STEP, SWEEPING_STEP)
    record_pause(spaces, start)


cdef void shrink_heap(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    spaces.young_budget = MIN_YOUNG_BUDGET
    release_spare_pages(spaces)
    free_spare_blocks(spaces)
    if spaces.phase == PHASE_IDLE:
        hollow_out(spaces)
    trim_cell_list(&spaces.work)
    trim_cell_list(&spaces.undecided)
    trim_cell_list(&spaces.young_externals)
    trim_cell_list(&spaces.old_externals)


cdef bint is_collecting(Heap* heap) noexcept nogil:
    return spaces_of(heap).phase != PHASE_IDLE


cdef int finish_in_steps(Spaces* spaces, int (*check)(Heap*) except -1 nogil) except -1 nogil:
    cdef double start
    while spaces.phase != PHASE_IDLE:
        start = monotonic_seconds()
        advance(spaces, SWEEPING_STEP, SWEEPING_STEP)
        record_pause(spaces, start)
        check(spaces.heap)
    return 0


cdef int collect_all_in_steps(Heap* heap, int (*check)(Heap*) except -1 nogil) except -1 nogil:
    finish_in_steps(spaces_of(heap), check)
    start_exact_marking(spaces_of(heap))
    return finish_in_steps(spaces_of(heap), check)


cdef void count_root(void* count, Value* slot) noexcept nogil:
    (<size_t*>count)[0] += 1


cdef void collect_under_stress(Spaces* spaces) noexcept nogil:
    if spaces.survived_bytes or spaces.young_bytes or spaces.heap.top != spaces.young.top:
        scavenge(spaces, False)
        spaces.statistics.scavenges += 1
    # A collection of the old generation is always under way, in steps of varying size.
    spaces.stress_polls += 1
    if spaces.phase == PHASE_IDLE:
        verify_heap(spaces, False)
        start_marking(spaces)
    advance(spaces, STRESS_STEP * (1 + spaces.stress_polls % 3), PAGE_BYTES)
    if spaces.old_bytes > spaces.old_budget:
        finish_collection(spaces)
    # In deep recursion a scan of the stacks at every call would be quadratic.
    cdef size_t roots = (spaces.stack_base - stack_pointer()) // 8
    spaces.roots.visit_roots(spaces.heap, count_root, &roots)
    spaces.heap.limits.countdown = roots // 1024 * (roots // 1024)


cdef void pay_debt(Spaces* spaces) noexcept nogil:
    advance(spaces, MARKING_STEP, SWEEPING_STEP)
    spaces.debt -= min(spaces.debt, <size_t>MARKING_STEP)
    # A script that outruns the steps has to wait for the end.
    if spaces.old_bytes > spaces.old_budget * 2:
        finish_collection(spaces)


cdef size_t pressing_debt(Spaces* spaces, bint is_helped) noexcept nogil:
    """The script leaves marking to the helper until the heap has grown by 1 / PACE of its budget."""
    return spaces.debt - min(spaces.debt, spaces.old_budget if is_helped else 0)


cdef void seek_help(Spaces* spaces) noexcept nogil:
    recall_marking(&spaces.marking)
    spaces.debt -= min(spaces.debt, spaces.marking.helped_bytes)
    spaces.marking.helped_bytes = 0
    if spaces.marking.grey.count and spaces.old_bytes >= SMALLEST_HELPED_HEAP:
        lend_marking(&spaces.marking)


cdef void collect_if_due(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    heap.limits.countdown = POLL_INTERVAL
    if spaces.stress:
        collect_under_stress(spaces)
        return
    if spaces.phase == PHASE_IDLE and spaces.old_bytes > spaces.old_budget:
        start_marking(spaces)
    cdef bint young_is_full = spaces.young_bytes > spaces.young_budget
    if not young_is_full and awaits_new_loan(&spaces.marking):
        seek_help(spaces)
    cdef bint is_helped = is_being_helped(&spaces.marking)
    if not young_is_full and (spaces.phase == PHASE_IDLE or pressing_debt(spaces, is_helped) == 0):
        return
    cdef double start = monotonic_seconds()
    if young_is_full:
        collect_young(spaces)
    if spaces.phase != PHASE_IDLE:
        spaces.debt += (spaces.old_bytes - spaces.paid_up_to) * PACE + young_is_full * MARKING_STEP // 4
        spaces.paid_up_to = spaces.old_bytes
        # A step gets a pause of its own, soon, unless scavenges leave no room for it.
        if not young_is_full or pressing_debt(spaces, is_helped) > MIN_OLD_BUDGET * 2:
            pay_debt(spaces)
        heap.limits.countdown = SHORT_INTERVAL
        seek_help(spaces)
    record_pause(spaces, start)


cdef HeapStatistics heap_statistics(Heap* heap) noexcept nogil:
    return spaces_of(heap).statistics
