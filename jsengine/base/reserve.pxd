"""Memory for the collector's tables, whose growth cannot fail.

A block is held back for the time when the system refuses. Scripts are stopped while none can be had.
"""

# Like realloc and calloc. They end the process if the reserve does not help.
cdef void* vital_resize(void* block, size_t size) noexcept nogil
cdef void* vital_zeroed(size_t size) noexcept nogil
# Takes the reserve if it is not held; false if the system refuses.
cdef bint hold_reserve() noexcept nogil
