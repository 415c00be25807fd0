"""Chunk management for arenas."""

from jsengine.base.limits cimport Limits, metered_allocate, metered_free

cdef enum:
    # The C library keeps blocks up to this size at hand for each thread.
    FIRST_CHUNK_SIZE = 1024
    SECOND_CHUNK_SIZE = 8 * 1024
    LARGEST_CHUNK_SIZE = 64 * 1024


cdef void arena_init(Arena* arena, Limits* limits) noexcept nogil:
    arena[0] = Arena(limits, NULL, NULL, NULL)


cdef int arena_grow(Arena* arena, size_t size) except -1 nogil:
    cdef size_t usual = FIRST_CHUNK_SIZE
    if arena.chunk != NULL:
        usual = min(max(arena.chunk.size * 2, <size_t>SECOND_CHUNK_SIZE), <size_t>LARGEST_CHUNK_SIZE)
    size = max(size + sizeof(ArenaChunk), usual)
    cdef ArenaChunk* chunk = <ArenaChunk*>metered_allocate(arena.limits, size)
    chunk[0] = ArenaChunk(arena.chunk, size)
    arena[0] = Arena(arena.limits, chunk, <char*>(chunk + 1), <char*>chunk + size)
    return 0


cdef void arena_rewind(Arena* arena, const Arena* mark) noexcept nogil:
    cdef ArenaChunk* chunk
    while arena.chunk != mark.chunk:
        chunk = arena.chunk
        arena.chunk = chunk.previous
        metered_free(arena.limits, chunk, chunk.size)
    arena.top = mark.top
    arena.end = mark.end


cdef void arena_free(Arena* arena) noexcept nogil:
    cdef Arena empty = Arena(arena.limits, NULL, NULL, NULL)
    arena_rewind(arena, &empty)
