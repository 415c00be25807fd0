"""Free runs of pages are kept in bins by size, and merge with free neighbours of the same cleanliness."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc
from libc.string cimport memset

from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport around_fork, discard_memory, fatal, leading_zeros64, new_bytearray

cdef enum:
    ARENA_PAGES = 4096
    SMALL_ARENA_PAGES = 256
    # Free pages that stay resident, to spare the next user the page faults.
    MAX_DIRTY_PAGES = 512
    # Free pages that only an allocation which cannot fail may take. They last a scavenge of the largest nursery.
    RESERVED_PAGES = 1024
    BIN_COUNT = 32

ctypedef Page* PageLink

cdef PageLink[2][BIN_COUNT] bins
cdef size_t[2] free_pages
cdef SpinLock pool_lock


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


cdef bint add_arena(size_t count) noexcept nogil:
    # A spare page aligns the start, and keeps the runs of two arenas from merging.
    cdef char* start = new_bytearray((count + 2) * PAGE_BYTES)
    if start == NULL:
        return False
    start = <char*>((<size_t>start + PAGE_BYTES) & ~<size_t>(PAGE_BYTES - 1))
    cdef size_t region
    acquire_lock(&pool_lock)
    for region in range(<size_t>start >> REGION_SHIFT, ((<size_t>start + count * PAGE_BYTES) >> REGION_SHIFT) + 1):
        if PAGE_REGIONS[region] == NULL:
            PAGE_REGIONS[region] = <PageRegion*>calloc(1, sizeof(PageRegion))
        if PAGE_REGIONS[region] == NULL:
            release_lock(&pool_lock)
            return False
    link_free(start, count, PAGE_CLEAN)
    release_lock(&pool_lock)
    return True


cdef bint grow_pool(size_t count) noexcept nogil:
    """A system that refuses a whole arena may still have a part of one."""
    return (count < ARENA_PAGES and add_arena(ARENA_PAGES)) or add_arena(max(count, <size_t>SMALL_ARENA_PAGES))


cdef inline bint has_free_pages(size_t count) noexcept nogil:
    return free_pages[<int>PAGE_CLEAN] + free_pages[<int>PAGE_DIRTY] >= count


cdef bint hold_page_reserve() noexcept nogil:
    while not has_free_pages(RESERVED_PAGES):
        if not grow_pool(1):
            return False
    return True


cdef Page* take_run(size_t count, void* heap, PageUse use) noexcept nogil:
    cdef Page* run
    while True:
        acquire_lock(&pool_lock)
        run = find_free(count, PAGE_DIRTY)
        if run == NULL:
            run = find_free(count, PAGE_CLEAN)
        if run != NULL:
            break
        release_lock(&pool_lock)
        if not grow_pool(count):
            return NULL
    unlink_free(run)
    if run.count > count:
        link_free(run.start + count * PAGE_BYTES, run.count - count, <PageUse>run.use)
    describe_run(run.start, count, heap, use)
    release_lock(&pool_lock)
    cdef size_t index
    if use == PAGE_LARGE:
        for index in range(1, count):
            label(find_page(run.start + index * PAGE_BYTES), run, heap, use)
    return run


cdef Page* try_take_pages(size_t count, void* heap, PageUse use) noexcept nogil:
    cdef Page* run = take_run(count, heap, use)
    if run != NULL and not hold_page_reserve():
        give_pages(run)
        return NULL
    return run


cdef Page* take_pages(size_t count, void* heap, PageUse use) noexcept nogil:
    cdef Page* run = take_run(count, heap, use)
    if run == NULL:
        fatal("jsengine: out of memory")
    return run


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


around_fork(lock_pool, unlock_pool)
