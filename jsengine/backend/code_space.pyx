"""Pieces lie end to end in chunks, each at least as large as all before it. Pages above `top` are still writable.

A chunk's first page is always sealed and its last never is. So sealing only moves the border between two mappings, and
needs no new one, which the system could refuse.
"""

from jsengine.base.platform cimport fatal
from jsengine.base.system cimport make_executable, make_writable, map_pages, system_page_size, unmap_pages

cdef enum:
    ALIGNMENT = 16
    LEAST_CHUNK = 64 * 1024


cdef inline size_t round_up(size_t size, size_t unit) noexcept nogil:
    return (size + unit - 1) & ~(unit - 1)


cdef inline char* page_of(char* address) noexcept nogil:
    return address - <size_t>address % system_page_size()


cdef bint can_make_code() noexcept nogil:
    cdef void* page = map_pages(system_page_size())
    if page == NULL:
        return True
    cdef bint is_allowed = make_executable(page, 1)
    unmap_pages(page, system_page_size())
    return is_allowed


cdef bint add_chunk(CodeSpace* space, size_t room) noexcept nogil:
    cdef size_t page = system_page_size()
    cdef size_t size = round_up(max(room, space.used, <size_t>LEAST_CHUNK), page) + 2 * page
    cdef CodeChunk* chunk = <CodeChunk*>map_pages(size)
    if chunk == NULL:
        return False
    chunk[0] = CodeChunk(space.chunk, size)
    # A system that forbids executable memory must say so now, while the caller can still give up.
    if not make_executable(chunk, 1):
        unmap_pages(chunk, size)
        return False
    space.chunk = chunk
    space.top = <char*>chunk + page
    space.end = <char*>chunk + size - page
    return True


cdef char* open_code(CodeSpace* space, size_t size) noexcept nogil:
    size = round_up(size, ALIGNMENT)
    if size >= <size_t>(space.end - space.top):
        if not add_chunk(space, size):
            return NULL
    elif not make_writable(page_of(space.top), 1):
        return NULL
    space.top += size
    space.used += size
    return space.top - size


cdef void seal_code(char* start, size_t size) noexcept nogil:
    if not make_executable(page_of(start), start + size - page_of(start)):
        fatal("jsengine: the system has stopped allowing executable memory")


cdef void free_code_space(CodeSpace* space) noexcept nogil:
    cdef CodeChunk* chunk
    while space.chunk != NULL:
        chunk = space.chunk
        space.chunk = chunk.previous
        unmap_pages(chunk, chunk.size)
