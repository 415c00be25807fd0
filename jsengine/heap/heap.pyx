"""The slow paths of allocation and of the write barrier."""

from libc.stdint cimport UINT64_MAX, int32_t, uint64_t
from libc.string cimport memset

from jsengine.base.limits cimport EXCESS_MEMORY, POLL_INTERVAL, charge_memory, poll, refund_memory
from jsengine.base.reserve cimport vital_zeroed
from jsengine.heap.cards cimport CARD_WORDS, add_to_card, card_count, summary_count
from jsengine.heap.core_cells_gen cimport Cell, External, KIND_EXTERNAL, Value
from jsengine.heap.pages cimport (
    PAGE_BYTES, PAGE_LARGE, PAGE_SHIFT, Page, find_page, give_pages, take_pages, try_take_pages,
)
from jsengine.heap.spaces cimport (
    PHASE_MARKING, Spaces, has_cards, note_growth, note_large_cell, push_cell, request_collection_if_due, spaces_of,
    take_nursery_page, take_old_cell,
)


cdef extern from * nogil:
    # The thread that helps to mark must see a new cell's header before any pointer to it.
    """
    #define js_publish_stores() __atomic_thread_fence(__ATOMIC_RELEASE)
    """
    void publish_stores "js_publish_stores"() noexcept

cdef enum:
    SLOW_TO_FILL = 4 << 20
    SMALLEST_SYSTEM_PAGE = 4096


cdef char* next_young_page(Heap* heap) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    cdef Page* page = take_nursery_page(spaces)
    if heap.top != NULL:
        spaces.young.top = heap.top
    page.next = spaces.young
    spaces.young = page
    heap.end = page.start + <int>PAGE_BYTES
    spaces.young_bytes += PAGE_BYTES
    request_collection_if_due(spaces)
    return page.start


cdef void remember(Heap* heap, void* owner, void* slot, size_t count) noexcept nogil:
    cdef Cell* cell = <Cell*>owner
    if not cell.gc & GC_ARMED or count == 0:
        return
    if not has_cards(cell):
        cell.gc &= ~GC_ARMED
        push_cell(&spaces_of(heap).remembered, cell)
        return
    # A large vector or table stays armed; `pinned` says that it is in the list.
    cdef Page* page = find_page(cell)
    if page.cards == NULL:
        page.cards = <uint64_t*>vital_zeroed((card_count(page) + summary_count(page)) * sizeof(uint64_t))
    cdef size_t taken, word = <Value*>slot - <Value*>page.start
    while count:
        taken = min(count, CARD_WORDS - word % CARD_WORDS)
        add_to_card(page, word // CARD_WORDS, UINT64_MAX >> (CARD_WORDS - taken) << word % CARD_WORDS)
        word, count = word + taken, count - taken
    if not page.pinned:
        page.pinned = True
        push_cell(&spaces_of(heap).remembered, cell)


cdef void remember_value(Heap* heap, void* owner, void* slot, void* value) noexcept nogil:
    if (<Cell*>value).gc & GC_YOUNG or spaces_of(heap).phase == PHASE_MARKING:
        remember(heap, owner, slot, 1)
    else:
        (<Cell*>owner).gc &= ~GC_MARKED


cdef inline size_t pages_for(size_t size) noexcept nogil:
    return (size + PAGE_BYTES - 1) >> PAGE_SHIFT


cdef void* adopt_large(Spaces* spaces, Page* page, int kind, size_t size, bint young) noexcept nogil:
    page.top = page.start + size
    if young:
        page.next = spaces.young_large
        spaces.young_large = page
        spaces.young_bytes += size
    else:
        page.next = spaces.old_large
        spaces.old_large = page
        spaces.old_bytes += size
    spaces.heap.limits.memory_used += size
    spaces.statistics.large_bytes += size
    note_large_cell(spaces, kind, size)
    note_growth(spaces)
    request_collection_if_due(spaces)
    (<uint64_t*>page.start)[0] = kind | (GC_LARGE | (GC_YOUNG if young else GC_ARMED)) << 8
    publish_stores()
    return page.start


cdef inline size_t rounded(size_t size) noexcept nogil:
    return max((size + 7) & ~<size_t>7, 16)


cdef void* allocate_any(Heap* heap, int kind, size_t size) noexcept nogil:
    size = rounded(size)
    if size <= MAX_SMALL_CELL:
        return allocate(heap, kind, size)
    return adopt_large(spaces_of(heap), take_pages(pages_for(size), heap, PAGE_LARGE), kind, size, True)


cdef int make_resident(Heap* heap, Page* run, size_t size) except -1 nogil:
    """Page faults are most of the time that filling a large cell takes, and here a limit can still cut them short."""
    cdef size_t offset = 0
    heap.limits.memory_used += size
    try:
        while offset < size:
            poll(&heap.limits, 1)
            run.start[offset] = 0
            offset += SMALLEST_SYSTEM_PAGE
    finally:
        heap.limits.memory_used -= size
        if offset < size:
            give_pages(run)
    return 0


cdef Page* take_checked_pages(Heap* heap, size_t size) except NULL nogil:
    ensure_room(heap, size)
    cdef Page* run = try_take_pages(pages_for(size), heap, PAGE_LARGE)
    if run == NULL:
        heap.limits.make_room(&heap.limits, size)
        run = try_take_pages(pages_for(size), heap, PAGE_LARGE)
    if run == NULL:
        heap.limits.exceed(&heap.limits, EXCESS_MEMORY)
    return run


cdef void* allocate_checked(Heap* heap, int kind, size_t size) except NULL nogil:
    size = rounded(size)
    if size <= MAX_SMALL_CELL:
        return allocate(heap, kind, size)
    cdef Page* run = take_checked_pages(heap, size)
    if size >= SLOW_TO_FILL:
        make_resident(heap, run, size)
    return adopt_large(spaces_of(heap), run, kind, size, True)


cdef void* allocate_old(Heap* heap, int kind, size_t size) noexcept nogil:
    cdef char* cell
    size = rounded(size)
    if size <= MAX_SMALL_CELL:
        cell = <char*>take_old_cell(spaces_of(heap), size // 8)
        (<uint64_t*>cell)[0] = cell_header(kind, GC_ARMED, size)
    else:
        cell = <char*>adopt_large(spaces_of(heap), take_pages(pages_for(size), heap, PAGE_LARGE), kind, size, False)
    memset(cell + 8, 0, size - 8)
    publish_stores()
    return cell


cdef int ensure_room(Heap* heap, size_t size) except -1 nogil:
    # Work on that much memory takes time, which the interrupt countdown must see.
    poll(&heap.limits, <int32_t>min(size >> 8, <size_t>POLL_INTERVAL))
    charge_memory(&heap.limits, size)
    refund_memory(&heap.limits, size)
    return 0


cdef int ensure_cell_room(Heap* heap, size_t size) except -1 nogil:
    if size < SLOW_TO_FILL:
        return ensure_room(heap, size)
    give_pages(take_checked_pages(heap, size))
    return 0


cdef External* new_external(Heap* heap, void* data, Release release, size_t size) noexcept nogil:
    cdef External* external = <External*>allocate(heap, KIND_EXTERNAL, sizeof(External))
    external.data = data
    external.release = <void*>release
    external.size = 0
    push_cell(&spaces_of(heap).young_externals, external)
    resize_external(heap, external, size)
    return external


cdef void resize_external(Heap* heap, External* external, size_t size) noexcept nogil:
    cdef Spaces* spaces = spaces_of(heap)
    if size > external.size and external.gc & GC_YOUNG:
        spaces.young_bytes += size - external.size
    elif size > external.size:
        spaces.old_bytes += size - external.size
    heap.limits.memory_used += size - external.size
    spaces.statistics.external_bytes += size - external.size
    external.size = size
    request_collection_if_due(spaces)
