"""Whoever takes a page from a heap's `Sweeping` sweeps it, and puts it back with its free cells.

Sweeping reads and clears the marks, which lie apart from the cells, and writes to dead cells. It never touches a live
one, and cells are only allocated on swept pages, so it shares no byte with a running script. Whatever concerns the
isolate (finalizers, the memory meter, giving up pages) is done by the heap's own thread. That thread sweeps whatever
the helper has not when it is due, so a small heap or a forked child needs no helper.
"""

from libc.math cimport INFINITY
from libc.stdint cimport SIZE_MAX, uint64_t
from libc.string cimport memset

from jsengine.base.platform cimport around_fork, unlikely, yield_thread
from jsengine.base.service cimport Service, allow_service, start_service, stop_service
from jsengine.base.system cimport enter_monitor, init_monitor, leave_monitor, notify_monitor, wait_in_monitor
from jsengine.heap.core_cells_gen cimport Cell, External, KIND_FILLER
from jsengine.heap.heap cimport GC_MARKED
from jsengine.heap.pages cimport (
    MARK_WORDS_PER_PAGE, MARK_WORD_SHIFT, PAGE_BYTES, Page, clear_marks, is_marked, mark_bit, mark_word,
)
from jsengine.heap.spaces cimport (
    CellList, FreeCell, POISON, SIZE_CLASS_COUNT, SIZE_CLASS_OF, SizeClass, Spaces, Sweeping, note_large_cell,
    push_cell, release_external, release_page,
)

cdef enum:
    # A smaller heap is swept in less time than a thread takes to wake.
    SMALLEST_HELPED_HEAP = 8 << 20
    # A longer run of full pages is left to the collector's own steps.
    PAGES_SWEPT_ON_DEMAND = 4

# Its monitor guards the two variables below, and every heap's `Sweeping`.
cdef Service helper
cdef Sweeping* queue
cdef Sweeping* being_helped


cdef inline void push_page(Page** pages, Page* page) noexcept nogil:
    page.next = pages[0]
    pages[0] = page


cdef inline Page* pop_page(Page** pages) noexcept nogil:
    cdef Page* page = pages[0]
    pages[0] = page.next
    return page


cdef bint has_marks(Page* page) noexcept nogil:
    cdef uint64_t* marks = mark_word(page.start)
    cdef size_t index
    for index in range(MARK_WORDS_PER_PAGE):
        if marks[index]:
            return True
    return False


cdef FreeCell** link_dead_cells(Page* page, FreeCell** link, bint poison) noexcept nogil:
    """Appends them to a list in address order, and returns its new end."""
    cdef uint64_t* marks = mark_word(page.start)
    cdef size_t offset = 0, cell_size = page.cell_size, end = page.top - page.start
    cdef FreeCell* cell
    while offset < end:
        cell = <FreeCell*>(page.start + offset)
        if not marks[offset >> MARK_WORD_SHIFT] & mark_bit(cell):
            if unlikely(poison):
                memset(cell, POISON, cell_size)
            cell.header = KIND_FILLER
            link[0] = cell
            link = &cell.next
        offset += cell_size
    clear_marks(page)
    return link


cdef bint sweep_next_page(Sweeping* sweeping, int size_class) noexcept nogil:
    """Inside the monitor, which it leaves meanwhile. False if the size class has no unswept page."""
    if sweeping.unswept[size_class] == NULL:
        return False
    cdef Page* page = pop_page(&sweeping.unswept[size_class])
    cdef FreeCell* first = NULL
    leave_monitor(&helper.monitor)
    cdef FreeCell** end = link_dead_cells(page, &first, sweeping.poison) if has_marks(page) else NULL
    enter_monitor(&helper.monitor)
    if end == NULL:
        push_page(&sweeping.empty, page)
    else:
        push_page(&sweeping.swept, page)
        end[0] = sweeping.free[size_class]
        sweeping.free[size_class] = first
    sweeping.swept_bytes += PAGE_BYTES
    return True


cdef bint sweep_any_page(Sweeping* sweeping) noexcept nogil:
    """The size classes take turns, so that each soon has free cells."""
    for _ in range(SIZE_CLASS_COUNT):
        sweeping.turn = (sweeping.turn + 1) % SIZE_CLASS_COUNT
        if sweep_next_page(sweeping, sweeping.turn):
            return True
    return False


cdef void leave_queue(Sweeping* sweeping) noexcept nogil:
    cdef Sweeping** link = &queue
    while link[0] != NULL and link[0] != sweeping:
        link = &link[0].next
    if link[0] != NULL:
        link[0] = sweeping.next


cdef void* keep_helping(void* unused) noexcept nogil:
    global being_helped
    enter_monitor(&helper.monitor)
    while not helper.must_stop:
        if queue == NULL:
            wait_in_monitor(&helper.monitor, INFINITY)
            continue
        being_helped = queue
        if not sweep_any_page(being_helped):
            leave_queue(being_helped)
        being_helped = NULL
    leave_monitor(&helper.monitor)
    return NULL


cdef void ask_for_help(Sweeping* sweeping) noexcept nogil:
    global queue
    sweeping.next = queue
    queue = sweeping
    start_service(&helper, keep_helping)
    notify_monitor(&helper.monitor)


cdef void dismiss_helper(Sweeping* sweeping) noexcept nogil:
    leave_queue(sweeping)
    # Waiting on the monitor's condition would leave it broken in a child that another thread forks meanwhile.
    while being_helped == sweeping:
        leave_monitor(&helper.monitor)
        yield_thread()
        enter_monitor(&helper.monitor)


cdef void stop_helper() noexcept nogil:
    global queue
    stop_service(&helper)
    queue = NULL


cdef void allow_helper() noexcept nogil:
    allow_service(&helper)


init_monitor(&helper.monitor)
around_fork(stop_helper, allow_helper)


cdef void take_back_pages(Spaces* spaces, Page** pages) noexcept nogil:
    cdef Page* page
    cdef Page** first
    while pages[0] != NULL:
        page = pop_page(pages)
        first = &spaces.classes[SIZE_CLASS_OF[page.cell_size // 8]].pages
        # The page that is being bump-allocated stays first.
        push_page(first if first[0] == NULL else &first[0].next, page)


cdef void release_empty_pages(Spaces* spaces, size_t budget) noexcept nogil:
    """Inside the monitor, which it leaves meanwhile."""
    cdef Page* pages = NULL
    while spaces.sweeping.empty != NULL and budget >= PAGE_BYTES:
        push_page(&pages, pop_page(&spaces.sweeping.empty))
        budget -= PAGE_BYTES
    leave_monitor(&helper.monitor)
    while pages != NULL:
        release_page(spaces, pop_page(&pages))
    enter_monitor(&helper.monitor)


cdef void find_free_cells(Spaces* spaces, int size_class) noexcept nogil:
    cdef Sweeping* sweeping = &spaces.sweeping
    if sweeping.total_bytes == 0:
        return
    enter_monitor(&helper.monitor)
    for _ in range(PAGES_SWEPT_ON_DEMAND):
        if sweeping.free[size_class] != NULL or not sweep_next_page(sweeping, size_class):
            break
    spaces.classes[size_class].free = sweeping.free[size_class]
    sweeping.free[size_class] = NULL
    if spaces.classes[size_class].free == NULL and sweeping.empty != NULL:
        release_empty_pages(spaces, PAGE_BYTES)
    leave_monitor(&helper.monitor)


cdef bint sweep_some(Spaces* spaces, size_t budget) noexcept nogil:
    cdef Sweeping* sweeping = &spaces.sweeping
    enter_monitor(&helper.monitor)
    sweeping.due_bytes += min(budget, sweeping.total_bytes - sweeping.due_bytes)
    while sweeping.swept_bytes < sweeping.due_bytes and sweep_any_page(sweeping):
        pass
    if budget == SIZE_MAX:
        dismiss_helper(sweeping)
    release_empty_pages(spaces, budget)
    cdef bint done = sweeping.swept_bytes == sweeping.total_bytes and sweeping.empty == NULL
    if done:
        dismiss_helper(sweeping)
        take_back_pages(spaces, &sweeping.swept)
    leave_monitor(&helper.monitor)
    return done


cdef void abandon_sweeping(Spaces* spaces) noexcept nogil:
    cdef Sweeping* sweeping = &spaces.sweeping
    cdef int size_class
    enter_monitor(&helper.monitor)
    dismiss_helper(sweeping)
    leave_monitor(&helper.monitor)
    take_back_pages(spaces, &sweeping.swept)
    take_back_pages(spaces, &sweeping.empty)
    for size_class in range(SIZE_CLASS_COUNT):
        take_back_pages(spaces, &sweeping.unswept[size_class])


cdef void drop_dead_entries(Spaces* spaces, CellList* cells, bint externals) noexcept nogil:
    cdef size_t index, count = cells.count
    cdef Cell* cell
    cells.count = 0
    for index in range(count):
        cell = cells.items[index]
        if is_marked(cell):
            push_cell(cells, cell)
            if externals:
                spaces.old_bytes += (<External*>cell).size
        elif externals:
            release_external(spaces, <External*>cell)


cdef void sweep_large_cells(Spaces* spaces) noexcept nogil:
    cdef Page** link = &spaces.old_large
    cdef Page* page
    spaces.largest_table = 0
    while link[0] != NULL:
        page = link[0]
        if is_marked(page.start):
            mark_word(page.start)[0] = 0
            (<Cell*>page.start).gc &= ~GC_MARKED
            spaces.old_bytes += page.top - page.start
            note_large_cell(spaces, (<Cell*>page.start).kind, page.top - page.start)
            link = &page.next
        else:
            release_page(spaces, pop_page(link))


cdef void start_sweeping(Spaces* spaces) noexcept nogil:
    cdef Sweeping* sweeping = &spaces.sweeping
    cdef int size_class
    spaces.old_bytes = spaces.marking.live_bytes
    drop_dead_entries(spaces, &spaces.remembered, False)
    drop_dead_entries(spaces, &spaces.old_externals, True)
    sweep_large_cells(spaces)
    enter_monitor(&helper.monitor)
    memset(sweeping, 0, sizeof(Sweeping))
    sweeping.total_bytes = spaces.statistics.old_bytes
    sweeping.poison = spaces.stress
    for size_class in range(SIZE_CLASS_COUNT):
        sweeping.unswept[size_class] = spaces.classes[size_class].pages
        spaces.classes[size_class] = SizeClass(NULL, NULL, NULL)
        # Bump allocation goes on where it was.
        sweep_next_page(sweeping, size_class)
    take_back_pages(spaces, &sweeping.swept)
    if sweeping.total_bytes >= SMALLEST_HELPED_HEAP:
        ask_for_help(sweeping)
    leave_monitor(&helper.monitor)
