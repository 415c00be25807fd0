"""Metered bump allocation of zeroed memory that is freed all at once, or back to a mark."""

from libc.string cimport memset

from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport unlikely

cdef struct ArenaChunk:
    ArenaChunk* previous
    size_t size

cdef struct Arena:
    Limits* limits
    ArenaChunk* chunk
    char* top
    char* end


cdef inline void* arena_allocate(Arena* arena, size_t size) except NULL nogil:
    size = (size + 7) & ~<size_t>7
    if unlikely(size >= <size_t>(arena.end - arena.top)):
        arena_grow(arena, size)
    arena.top += size
    return memset(arena.top - size, 0, size)


cdef void arena_init(Arena* arena, Limits* limits) noexcept nogil
cdef int arena_grow(Arena* arena, size_t size) except -1 nogil
# Frees all that was allocated since `mark` was copied from the arena.
cdef void arena_rewind(Arena* arena, const Arena* mark) noexcept nogil
cdef void arena_free(Arena* arena) noexcept nogil
