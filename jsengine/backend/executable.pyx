"""Each piece of code has pages of its own, so no page that is running ever has to become writable again."""

from libc.string cimport memcpy

from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE, mmap, mprotect, munmap

cdef extern from "<unistd.h>" nogil:
    int getpagesize() noexcept

cdef enum:
    CACHE_LINE = 64

cdef size_t pieces_mapped = 0


cdef Executable map_executable(const char* code, size_t size) noexcept nogil:
    global pieces_mapped
    cdef size_t page = getpagesize()
    cdef Executable made = Executable(NULL, (size + page - 1) // page * page, NULL)
    cdef void* pages = mmap(NULL, made.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
    if pages == MAP_FAILED:
        return made
    # If all code began at the start of a page, it would compete for a few sets of the instruction cache.
    pieces_mapped += 1
    made.start = <char*>pages + pieces_mapped * 23 % ((made.size - size) // CACHE_LINE + 1) * CACHE_LINE
    memcpy(made.start, code, size)
    if mprotect(pages, made.size, PROT_READ | PROT_EXEC) == 0:
        made.pages = pages
    else:
        munmap(pages, made.size)
    return made


cdef void unmap_executable(Executable* executable) noexcept nogil:
    if executable.pages != NULL:
        munmap(executable.pages, executable.size)
        executable.pages = NULL
