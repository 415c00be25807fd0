"""The process-wide pool of aligned pages, cut from bytearray arenas.

Pages are described in a side table, so any word can be asked whether it points into a heap, and an unused page is
never touched. The table also has the collector's marks, which are all clear outside a collection.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t

cdef enum:
    PAGE_SHIFT = 16
    PAGE_BYTES = 1 << PAGE_SHIFT
    # Each region of the side table describes 4 GiB of a 48-bit address space.
    REGION_SHIFT = 32
    REGION_PAGES = 1 << (REGION_SHIFT - PAGE_SHIFT)
    REGION_COUNT = 1 << 16
    # A mark stands for 16 bytes, which is the smallest cell.
    MARK_SHIFT = 4
    MARK_WORD_SHIFT = MARK_SHIFT + 6
    MARK_WORDS_PER_PAGE = PAGE_BYTES >> MARK_WORD_SHIFT

cdef enum PageUse:
    PAGE_CLEAN  # free, and given back to the system
    PAGE_DIRTY  # free, and still resident
    PAGE_TAKEN  # in use, for no cells
    PAGE_YOUNG
    PAGE_OLD
    PAGE_LARGE

# A run of pages is described by its first. Its last, and for a large cell all of them, have `first`, `use` and `heap`.
cdef struct Page:
    void* heap
    Page* first
    Page* next
    Page* previous
    char* start
    char* top  # cells end here
    uint64_t* cards
    uint32_t count
    uint16_t cell_size  # of an old page
    uint8_t use
    uint8_t pinned

cdef struct PageRegion:
    Page[REGION_PAGES] pages
    uint64_t[REGION_PAGES * MARK_WORDS_PER_PAGE] marks

ctypedef PageRegion* PageRegionLink

cdef PageRegionLink[REGION_COUNT] PAGE_REGIONS


cdef inline Page* find_page(const void* address) noexcept nogil:
    """NULL for an address that is near no arena."""
    cdef size_t region = <size_t>address >> REGION_SHIFT
    if region >= REGION_COUNT or PAGE_REGIONS[region] == NULL:
        return NULL
    return &PAGE_REGIONS[region].pages[<uint32_t><size_t>address >> PAGE_SHIFT]


cdef inline uint64_t* mark_word(const void* cell) noexcept nogil:
    return &PAGE_REGIONS[<size_t>cell >> REGION_SHIFT].marks[<uint32_t><size_t>cell >> MARK_WORD_SHIFT]


cdef inline uint64_t mark_bit(const void* cell) noexcept nogil:
    return 1ULL << (<size_t>cell >> MARK_SHIFT & 63)


cdef inline bint is_marked(const void* cell) noexcept nogil:
    return mark_word(cell)[0] & mark_bit(cell) != 0


cdef void clear_marks(Page* page) noexcept nogil
# Around a fork.
cdef void lock_pool() noexcept nogil
cdef void unlock_pool() noexcept nogil
cdef size_t resident_free_bytes() noexcept nogil
# Adds a huge page's worth to those. False if the pool has no room for one.
cdef bint stock_pages(bint as_huge_page) noexcept nogil
# NULL if the system has no more memory.
cdef Page* try_take_pages(size_t count, void* heap, PageUse use) noexcept nogil
cdef Page* take_pages(size_t count, void* heap, PageUse use) noexcept nogil
# Sees that enough pages are free for the allocations that cannot fail, and that many more. False if the system refuses.
cdef bint hold_page_reserve(size_t more) noexcept nogil
# Whether a scavenge could have that many pages, with a few to spare.
cdef bint can_scavenge(size_t count) noexcept nogil
# Around a scavenge that may take that many. When there are not enough for all heaps at once, they take turns.
cdef void promise_pages(size_t count) noexcept nogil
cdef void withdraw_promise(size_t count) noexcept nogil
# Gives the system back the addresses of the arenas that are not in use. False if there were none.
cdef bint release_free_arenas() noexcept nogil
cdef void give_pages(Page* run) noexcept nogil
