"""Each piece of code has pages of its own, so no page that is running ever has to become writable again."""

from libc.string cimport memcpy

from jsengine.base.system cimport make_executable, map_pages, system_page_size, unmap_pages

cdef enum:
    CACHE_LINE = 64

cdef size_t pieces_mapped = 0


cdef Executable open_executable(size_t size) noexcept nogil:
    global pieces_mapped
    cdef size_t page = system_page_size()
    cdef Executable made = Executable(NULL, (size + page - 1) // page * page, NULL)
    made.pages = map_pages(made.size)
    # If all code began at the start of a page, it would compete for a few sets of the instruction cache.
    pieces_mapped += 1
    made.start = <char*>made.pages + pieces_mapped * 23 % ((made.size - size) // CACHE_LINE + 1) * CACHE_LINE
    return made


cdef void seal_executable(Executable* executable) noexcept nogil:
    if not make_executable(executable.pages, executable.size):
        unmap_executable(executable)


cdef Executable map_executable(const char* code, size_t size) noexcept nogil:
    cdef Executable made = open_executable(size)
    if made.pages != NULL:
        memcpy(made.start, code, size)
        seal_executable(&made)
    return made


cdef void unmap_executable(Executable* executable) noexcept nogil:
    if executable.pages != NULL:
        unmap_pages(executable.pages, executable.size)
        executable.pages = NULL
