"""The reserve is never touched, so it costs addresses, but no resident memory."""

from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, realloc

from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport around_fork, atomic_add, fatal, keep_alive, likely
from jsengine.base.system cimport make_writable, map_pages, reserve_pages, sleep_seconds, system_page_size, unmap_pages

cdef enum:
    BLOCK_BYTES = 16 << 20
    MOST_BLOCKS = 4096
    LEAST_RESERVE = 2 * BLOCK_BYTES
    PYTHON_MARGIN = 16 << 20
    LIBRARY_MARGIN = 48 << 20
    STRIPES = 8
    MOST_WAITS = 3000

cdef const double WAIT_SECONDS = 0.01

ctypedef void* Block

cdef Block[MOST_BLOCKS] blocks
cdef size_t block_count
cdef SpinLock blocks_lock
cdef int64_t wanted_bytes = LEAST_RESERVE
cdef int64_t margin_bytes = PYTHON_MARGIN
cdef int64_t waits


cdef bint drop_block() noexcept nogil:
    global block_count
    acquire_lock(&blocks_lock)
    cdef bint has_block = block_count > 0
    if has_block:
        block_count -= 1
        unmap_pages(blocks[block_count], BLOCK_BYTES)
    release_lock(&blocks_lock)
    return has_block


cdef void* map_striped_block() noexcept nogil:
    """The system limits the number of mappings too, so the last blocks to be spent give back several."""
    cdef size_t stripe, page = system_page_size()
    cdef char* block = <char*>reserve_pages(BLOCK_BYTES)
    for stripe in range(1, 2 * STRIPES if block != NULL else 0, 2):
        if not make_writable(block + stripe * page, page if stripe < 2 * STRIPES - 1 else BLOCK_BYTES - stripe * page):
            unmap_pages(block, BLOCK_BYTES)
            return NULL
    return block


cdef bint add_block() noexcept nogil:
    global block_count
    acquire_lock(&blocks_lock)
    cdef void* block = NULL
    if block_count < MOST_BLOCKS:
        block = map_striped_block() if block_count < LEAST_RESERVE // BLOCK_BYTES else map_pages(BLOCK_BYTES)
    if block != NULL:
        blocks[block_count] = block
        block_count += 1
    release_lock(&blocks_lock)
    return block != NULL


cdef void spend_reserve() noexcept nogil:
    if drop_block():
        return
    # Only another thread, or another process, can have taken what was given back. It may yet let go.
    if atomic_add(&waits, 1) > MOST_WAITS:
        fatal("jsengine: the memory that was held back for the collector has been taken by something else")
    sleep_seconds(WAIT_SECONDS)


cdef void* vital_resize(void* block, size_t size) noexcept nogil:
    cdef void* resized = realloc(block, size)
    while resized == NULL:
        spend_reserve()
        resized = realloc(block, size)
    return resized


cdef void* vital_zeroed(size_t size) noexcept nogil:
    cdef void* block = calloc(1, size)
    while block == NULL:
        spend_reserve()
        block = calloc(1, size)
    return block


cdef void make_vital_room(size_t size) noexcept nogil:
    cdef void* block = vital_resize(NULL, size)
    keep_alive(block)
    free(block)


cdef inline size_t wanted_blocks() noexcept nogil:
    return min(<size_t>wanted_bytes // BLOCK_BYTES, <size_t>MOST_BLOCKS)


cdef void change_reserve(int64_t bytes) noexcept nogil:
    atomic_add(&wanted_bytes, bytes)
    while block_count > wanted_blocks():
        drop_block()


cdef bint hold_reserve() noexcept nogil:
    global waits
    if likely(block_count >= wanted_blocks()):
        return True
    while block_count < wanted_blocks():
        if not (system_can_spare(BLOCK_BYTES) and add_block()):
            return False
    waits = 0
    return True


cdef bint system_can_spare(size_t size) noexcept nogil:
    size += margin_bytes
    cdef void* pages = map_pages(size)
    if pages != NULL:
        unmap_pages(pages, size)
    return pages != NULL


cdef bint claim_margin(size_t size) noexcept nogil:
    if not system_can_spare(size):
        return False
    atomic_add(&margin_bytes, LIBRARY_MARGIN)
    return True


cdef void release_margin() noexcept nogil:
    atomic_add(&margin_bytes, -LIBRARY_MARGIN)


cdef void lock_blocks() noexcept nogil:
    acquire_lock(&blocks_lock)


cdef void unlock_blocks() noexcept nogil:
    release_lock(&blocks_lock)


around_fork(lock_blocks, unlock_blocks)
