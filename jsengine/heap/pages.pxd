"""The process-wide pool of aligned pages, cut from bytearray arenas.

Pages are described in a side table, so any word can be asked whether it points into a heap, and an unused page is
never touched.
"""

from libc.stdint cimport uint16_t, uint32_t, uint8_t

cdef enum:
    PAGE_SHIFT = 16
    PAGE_BYTES = 1 << PAGE_SHIFT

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
    uint8_t* cards
    uint32_t count
    uint16_t cell_size  # of an old page
    uint8_t use
    uint8_t pinned

# NULL for an address that is near no arena.
cdef Page* find_page(const void* address) noexcept nogil
# NULL if the system has no more memory.
cdef Page* try_take_pages(size_t count, void* heap, PageUse use) noexcept nogil
cdef Page* take_pages(size_t count, void* heap, PageUse use) noexcept nogil
cdef void give_pages(Page* run) noexcept nogil
