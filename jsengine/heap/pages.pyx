"""Free runs of pages are kept in bins by size, and merge with free neighbours of the same cleanliness."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport atomic_add, discard_memory, leading_zeros64
from jsengine.base.python cimport free_arena, new_arena
from jsengine.base.reserve cimport spend_reserve, system_can_spare
from jsengine.base.system cimport ask_for_huge_pages, sleep_seconds, system_page_size

cdef enum:
    ARENA_PAGES = 4096
    SMALL_ARENA_PAGES = 256
    # Free pages that stay resident, to spare the next user the page faults.
    MAX_DIRTY_PAGES = 512
    # Free pages that only an allocation which cannot fail may take. They last a scavenge of the largest nursery.
    RESERVED_PAGES = 1024
    # With fewer than this beyond what its scavenge needs, an isolate may not even be entered.
    LAST_PAGES = 256
    # A whole arena is taken only from a system that has several, since the rest of the process may need them more.
    AMPLE_ARENAS = 4
    MOST_SCAVENGE_WAITS = 1000
    BIN_COUNT = 32
    HUGE_PAGE_BYTES = 2 << 20

cdef const double SCAVENGE_WAIT_SECONDS = 0.001

cdef struct Arena:
    Arena* next
    void* owner
    char* start
    size_t count

ctypedef Page* PageLink

cdef PageLink[2][BIN_COUNT] bins
cdef size_t[2] free_pages
cdef Arena* arenas
cdef SpinLock pool_lock
# What the scavenges that are under way may take.
cdef int64_t promised_pages


cdef void clear_marks(Page* page) noexcept nogil:
    memset(mark_word(page.start), 0, MARK_WORDS_PER_PAGE * sizeof(uint64_t))


cdef inline int bin_of(size_t count) noexcept nogil:
    return 63 - leading_zeros64(count)


cdef void label(Page* page, Page* first, void* heap, PageUse use) noexcept nogil:
    page.first = first
    page.heap = heap
    page.use = use


cdef Page* describe_run(char* start, size_t count, void* heap, PageUse use) noexcept nogil:
    cdef Page* run = find_page(start)
    run[0] = Page(NULL, NULL, NULL, NULL, start, start, NULL, count, 0, use, False)
    label(run, run, heap, use)
    label(find_page(start + (count - 1) * PAGE_BYTES), run, heap, use)
    return run


cdef void link_free(char* start, size_t count, PageUse use) noexcept nogil:
    cdef Page* run = describe_run(start, count, NULL, use)
    run.next = bins[<int>use][bin_of(count)]
    if run.next != NULL:
        run.next.previous = run
    bins[<int>use][bin_of(count)] = run
    free_pages[<int>use] += count


cdef void unlink_free(Page* run) noexcept nogil:
    if run.previous != NULL:
        run.previous.next = run.next
    else:
        bins[run.use][bin_of(run.count)] = run.next
    if run.next != NULL:
        run.next.previous = run.previous
    free_pages[run.use] -= run.count


cdef Page* find_free(size_t count, PageUse use) noexcept nogil:
    cdef int bin
    cdef Page* run
    for bin in range(bin_of(count), BIN_COUNT):
        run = bins[<int>use][bin]
        if run != NULL and run.count >= count:
            return run
    return NULL


cdef inline size_t arena_bytes(size_t count) noexcept nogil:
    # A spare page aligns the start, and keeps the runs of two arenas from merging.
    return (count + 2) * PAGE_BYTES


cdef bint describe_arena(Arena* arena) noexcept nogil:
    global arenas
    cdef size_t region, start = <size_t>arena.start
    for region in range(start >> REGION_SHIFT, ((start + arena.count * PAGE_BYTES) >> REGION_SHIFT) + 1):
        if PAGE_REGIONS[region] == NULL:
            PAGE_REGIONS[region] = <PageRegion*>calloc(1, sizeof(PageRegion))
        if PAGE_REGIONS[region] == NULL:
            return False
    link_free(arena.start, arena.count, PAGE_CLEAN)
    arena.next = arenas
    arenas = arena
    return True


cdef void discard_arena(Arena* arena) noexcept nogil:
    free_arena(arena.owner, arena_bytes(arena.count))
    free(arena)


cdef bint add_arena(size_t count) noexcept nogil:
    cdef Arena* arena = <Arena*>malloc(sizeof(Arena))
    cdef char* start = new_arena(arena_bytes(count), &arena.owner) if arena != NULL else NULL
    if start == NULL:
        free(arena)
        return False
    arena.start, arena.count = <char*>((<size_t>start + PAGE_BYTES) & ~<size_t>(PAGE_BYTES - 1)), count
    acquire_lock(&pool_lock)
    cdef bint is_added = describe_arena(arena)
    release_lock(&pool_lock)
    if not is_added:
        discard_arena(arena)
    return is_added


cdef bint grow_pool(size_t count) noexcept nogil:
    if count < ARENA_PAGES and system_can_spare(arena_bytes(ARENA_PAGES) * AMPLE_ARENAS) and add_arena(ARENA_PAGES):
        return True
    count = max(count, <size_t>SMALL_ARENA_PAGES)
    return system_can_spare(arena_bytes(count)) and add_arena(count)


cdef inline bint has_free_pages(size_t count) noexcept nogil:
    return free_pages[<int>PAGE_CLEAN] + free_pages[<int>PAGE_DIRTY] >= count


cdef bint gather_free_pages(size_t count) noexcept nogil:
    while not has_free_pages(count):
        if not grow_pool(1):
            return False
    return True


cdef bint hold_page_reserve(size_t more) noexcept nogil:
    return gather_free_pages(RESERVED_PAGES + more)


cdef bint can_scavenge(size_t count) noexcept nogil:
    return gather_free_pages(LAST_PAGES + count)


cdef void promise_pages(size_t count) noexcept nogil:
    # The wait has an end, since this thread may hold the GIL, and the other may need that for an arena.
    cdef size_t promised = atomic_add(&promised_pages, count)
    for _ in range(MOST_SCAVENGE_WAITS):
        if promised == count or can_scavenge(promised):
            return
        atomic_add(&promised_pages, -<int64_t>count)
        sleep_seconds(SCAVENGE_WAIT_SECONDS)
        promised = atomic_add(&promised_pages, count)


cdef void withdraw_promise(size_t count) noexcept nogil:
    atomic_add(&promised_pages, -<int64_t>count)


cdef void cut_run(Page* run, size_t count, void* heap, PageUse use) noexcept nogil:
    unlink_free(run)
    if run.count > count:
        link_free(run.start + count * PAGE_BYTES, run.count - count, <PageUse>run.use)
    describe_run(run.start, count, heap, use)


cdef size_t resident_free_bytes() noexcept nogil:
    return free_pages[<int>PAGE_DIRTY] * PAGE_BYTES


cdef bint stock_pages(bint as_huge_page) noexcept nogil:
    cdef size_t offset
    cdef char* start = NULL
    acquire_lock(&pool_lock)
    cdef Page* run = find_free(2 * HUGE_PAGE_BYTES // PAGE_BYTES, PAGE_CLEAN)
    if run != NULL:
        start = run.start + -<size_t>run.start % HUGE_PAGE_BYTES
        cut_run(run, (start + <int>HUGE_PAGE_BYTES - run.start) // PAGE_BYTES, NULL, PAGE_TAKEN)
    release_lock(&pool_lock)
    if run == NULL:
        return False
    ask_for_huge_pages(start, HUGE_PAGE_BYTES, as_huge_page)
    for offset in range(<size_t>run.count * PAGE_BYTES // system_page_size()):
        run.start[offset * system_page_size()] = 0
    # Or else Linux would later fill up again whatever part of it is given back.
    ask_for_huge_pages(start, HUGE_PAGE_BYTES, False)
    merge_into_pool(run, PAGE_DIRTY)
    return True


cdef Page* take_run(size_t count, void* heap, PageUse use) noexcept nogil:
    """NULL if the pool has no such run."""
    acquire_lock(&pool_lock)
    cdef Page* run = find_free(count, PAGE_DIRTY)
    if run == NULL:
        run = find_free(count, PAGE_CLEAN)
    if run != NULL:
        cut_run(run, count, heap, use)
    release_lock(&pool_lock)
    cdef size_t index
    if run != NULL and use == PAGE_LARGE:
        for index in range(1, count):
            label(find_page(run.start + index * PAGE_BYTES), run, heap, use)
    return run


cdef Page* try_take_pages(size_t count, void* heap, PageUse use) noexcept nogil:
    cdef Page* run = take_run(count, heap, use)
    while run == NULL and (grow_pool(count) or (release_free_arenas() and grow_pool(count))):
        run = take_run(count, heap, use)
    if run != NULL and not hold_page_reserve(0):
        give_pages(run)
        return NULL
    return run


cdef Page* take_pages(size_t count, void* heap, PageUse use) noexcept nogil:
    cdef Page* run = take_run(count, heap, use)
    while run == NULL:
        if not (grow_pool(count) or add_arena(max(count, <size_t>SMALL_ARENA_PAGES)) or release_free_arenas()):
            spend_reserve()
        run = take_run(count, heap, use)
    return run


cdef bint is_unused(Arena* arena) noexcept nogil:
    cdef char* position = arena.start
    while position < arena.start + arena.count * PAGE_BYTES:
        if find_page(position).use >= PAGE_TAKEN:
            return False
        position += <size_t>find_page(position).count * PAGE_BYTES
    return True


cdef void forget_pages(Arena* arena) noexcept nogil:
    cdef char* position = arena.start
    while position < arena.start + arena.count * PAGE_BYTES:
        unlink_free(find_page(position))
        position += <size_t>find_page(position).count * PAGE_BYTES
    cdef size_t index
    for index in range(arena.count):
        memset(find_page(arena.start + index * PAGE_BYTES), 0, sizeof(Page))


cdef Arena* unlink_unused_arena() noexcept nogil:
    cdef Arena** link = &arenas
    acquire_lock(&pool_lock)
    while link[0] != NULL and not (has_free_pages(RESERVED_PAGES + link[0].count) and is_unused(link[0])):
        link = &link[0].next
    cdef Arena* arena = link[0]
    if arena != NULL:
        link[0] = arena.next
        forget_pages(arena)
    release_lock(&pool_lock)
    return arena


cdef bint release_free_arenas() noexcept nogil:
    cdef Arena* arena = unlink_unused_arena()
    cdef bint has_released = arena != NULL
    while arena != NULL:
        discard_arena(arena)
        arena = unlink_unused_arena()
    return has_released


cdef inline bint is_free_as(Page* page, PageUse use) noexcept nogil:
    return page != NULL and page.first != NULL and page.use == use


cdef void give_pages(Page* run) noexcept nogil:
    cdef char* start = run.start
    cdef size_t count = run.count
    cdef size_t index
    if run.use == PAGE_LARGE:
        for index in range(count):
            find_page(start + index * PAGE_BYTES).heap = NULL
    cdef PageUse use = PAGE_DIRTY
    if free_pages[<int>PAGE_DIRTY] + count > MAX_DIRTY_PAGES or run.use == PAGE_TAKEN:
        use = PAGE_CLEAN
        discard_memory(start, count * PAGE_BYTES)
    merge_into_pool(run, use)


cdef void merge_into_pool(Page* run, PageUse use) noexcept nogil:
    cdef char* start = run.start
    cdef size_t count = run.count
    acquire_lock(&pool_lock)
    run.heap = NULL
    cdef Page* neighbour = find_page(start + count * PAGE_BYTES)
    if is_free_as(neighbour, use):
        unlink_free(neighbour)
        count += neighbour.count
    neighbour = find_page(start - 1)
    if is_free_as(neighbour, use):
        unlink_free(neighbour.first)
        start = neighbour.first.start
        count += neighbour.first.count
    link_free(start, count, use)
    release_lock(&pool_lock)


cdef void lock_pool() noexcept nogil:
    acquire_lock(&pool_lock)


cdef void unlock_pool() noexcept nogil:
    release_lock(&pool_lock)
