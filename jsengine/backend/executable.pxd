"""Memory for machine code, which is never writable and executable at once."""

cdef struct Executable:
    void* pages
    size_t size
    char* start

# A copy of position-independent code. `pages` is NULL if the system refuses.
cdef Executable map_executable(const char* code, size_t size) noexcept nogil
# The same in two steps, for code that must know its address: write it at `start` in between.
cdef Executable open_executable(size_t size) noexcept nogil
cdef void seal_executable(Executable* executable) noexcept nogil
cdef void unmap_executable(Executable* executable) noexcept nogil
