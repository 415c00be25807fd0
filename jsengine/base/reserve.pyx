"""The reserve is never touched, so it costs addresses, but no resident memory."""

from libc.stdlib cimport calloc, free, malloc, realloc

from jsengine.base.platform cimport atomic_exchange_pointer, atomic_load_pointer, fatal

cdef enum:
    LARGEST_RESERVE = 32 << 20
    SMALLEST_RESERVE = 1 << 20

cdef void* reserve


cdef bint replace_reserve(void* block) noexcept nogil:
    """Whether there was one."""
    block = atomic_exchange_pointer(&reserve, block)
    free(block)
    return block != NULL


cdef void spend_reserve() noexcept nogil:
    if not replace_reserve(NULL):
        fatal("jsengine: out of memory")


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


cdef bint hold_reserve() noexcept nogil:
    cdef size_t size = LARGEST_RESERVE
    while atomic_load_pointer(&reserve) == NULL:
        if size < SMALLEST_RESERVE:
            return False
        replace_reserve(malloc(size))
        size //= 2
    return True
