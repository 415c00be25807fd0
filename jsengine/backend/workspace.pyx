# cython: infer_types=True
"""Chunks come from malloc, and belong to no isolate's memory limit: `MOST_BYTES` bounds them instead."""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove


cdef extern from "landing.h" nogil:
    bint js_call_with_landing(void* code, void* receiver, uint64_t* words, void** landing) noexcept
    void js_unwind(void* landing) noexcept

cdef extern from "<stdarg.h>" nogil:
    ctypedef struct va_list:
        pass
    void va_start(va_list, const void*) noexcept
    void va_end(va_list) noexcept

cdef extern from "<stdio.h>" nogil:
    int vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) noexcept

cdef extern from * nogil:
    """
    #ifdef _WIN32
    #define JS_LANDING_CONVENTION __attribute__((sysv_abi))
    #else
    #define JS_LANDING_CONVENTION
    #endif
    static JS_LANDING_CONVENTION uint64_t js_start_task(void *data, void (*task)(void *)) { task(data); return 0; }
    """
    void js_start_task() noexcept

cdef enum:
    CHUNK_BYTES = 60000
    MOST_BYTES = 128 << 20
    LONGEST_LINE = 512


cdef bint run_in_workspace(Workspace* space, WorkspaceTask task, void* data) noexcept nogil:
    cdef uint64_t[5] words = [<uint64_t>task, 0, 0, 0, 0]
    return js_call_with_landing(<void*>js_start_task, data, words, &space.landing)


cdef void refuse(Workspace* space, const char* reason) noexcept nogil:
    space.refusal = reason
    js_unwind(space.landing)


cdef void free_workspace(Workspace* space) noexcept nogil:
    while space.chunk != NULL:
        chunk = space.chunk
        space.chunk = (<void**>chunk)[0]
        free(chunk)


cdef void grow_workspace(Workspace* space, size_t size) noexcept nogil:
    size = max(size + sizeof(void*), <size_t>CHUNK_BYTES)
    space.size += size
    cdef void** chunk = <void**>malloc(size) if space.size <= MOST_BYTES else NULL
    if chunk == NULL:
        refuse(space, "it needs too much memory")
    chunk[0] = space.chunk
    space.chunk, space.top, space.end = chunk, <char*>(chunk + 1), <char*>chunk + size


cdef void* take_copy(Workspace* space, const void* data, size_t size, size_t room) noexcept nogil:
    cdef void* copy = take_zeroed(space, room)
    return memcpy(copy, data, size) if size else copy


cdef void grow_list(Workspace* space, PointerList* pointers) noexcept nogil:
    pointers.capacity = max(pointers.capacity * 2, 4U)
    cdef size_t room = pointers.capacity * sizeof(void*)
    pointers.items = <void**>take_copy(space, pointers.items, pointers.count * sizeof(void*), room)


cdef int position_in(const void* typed_list, const void* item) noexcept nogil:
    cdef PointerList* pointers = <PointerList*>typed_list
    for index in range(pointers.count):
        if pointers.items[index] == item:
            return index
    return -1


cdef void append_once(Workspace* space, void* typed_list, const void* item) noexcept nogil:
    if position_in(typed_list, item) < 0:
        append_to(space, typed_list, item)


cdef void insert_at(Workspace* space, void* typed_list, uint32_t index, const void* item) noexcept nogil:
    cdef PointerList* pointers = <PointerList*>typed_list
    append_to(space, pointers, item)
    memmove(pointers.items + index + 1, pointers.items + index, (pointers.count - 1 - index) * sizeof(void*))
    pointers.items[index] = <void*>item


cdef void remove_at(void* typed_list, uint32_t index) noexcept nogil:
    cdef PointerList* pointers = <PointerList*>typed_list
    pointers.count -= 1
    memmove(pointers.items + index, pointers.items + index + 1, (pointers.count - index) * sizeof(void*))


cdef TableEntry* probe_table(WordTable* table, uint64_t key) noexcept nogil:
    cdef size_t mask = table.capacity - 1, place = mixed(0, key ^ key >> 29) >> 32 & mask
    while table.entries[place].value != NULL and table.entries[place].key != key:
        place = (place + 1) & mask
    return &table.entries[place]


cdef void* look_up_word(WordTable* table, uint64_t key) noexcept nogil:
    return probe_table(table, key).value if table.capacity else NULL


cdef void put_word(Workspace* space, WordTable* table, uint64_t key, const void* value) noexcept nogil:
    cdef WordTable old = table[0]
    if table.count * 2 >= table.capacity:
        table.capacity = max(table.capacity * 4, 64U)
        table.entries = <TableEntry*>take_zeroed(space, table.capacity * sizeof(TableEntry))
        for index in range(old.capacity):
            if old.entries[index].value != NULL:
                probe_table(table, old.entries[index].key)[0] = old.entries[index]
    entry = probe_table(table, key)
    table.count += entry.value == NULL
    entry.key, entry.value = key, <void*>value


cdef void reserve_text(Workspace* space, TextBuffer* text, size_t size) noexcept nogil:
    if text.capacity - text.size < size:
        text.capacity = (text.size + size) * 2
        text.data = <char*>take_copy(space, text.data, text.size, text.capacity)


cdef void write_text(Workspace* space, TextBuffer* text, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    reserve_text(space, text, LONGEST_LINE)
    va_start(arguments, format)
    text.size += min(vsnprintf(text.data + text.size, LONGEST_LINE, format, arguments), LONGEST_LINE - 1)
    va_end(arguments)
