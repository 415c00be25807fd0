"""The memory of one compilation, with its lists and tables. It is freed all at once.

Nothing here fails: when memory runs out, or the compiler gives up, `refuse` leaves the whole compilation in one step.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from jsengine.base.platform cimport unlikely

cdef struct Workspace:
    char* top
    char* end
    void* chunk
    size_t size
    void* landing
    const char* refusal

# A typed list is a struct that begins like this one, and is passed to the same functions.
cdef struct PointerList:
    void** items
    uint32_t count
    uint32_t capacity

cdef struct WordList:
    uint64_t* items
    uint32_t count
    uint32_t capacity

cdef struct TableEntry:
    uint64_t key
    void* value

# From words to pointers, which are never NULL. It starts zeroed.
cdef struct WordTable:
    TableEntry* entries
    uint32_t count
    uint32_t capacity

cdef struct TextBuffer:
    char* data
    size_t size
    size_t capacity

ctypedef void (*WorkspaceTask)(void* data) noexcept nogil

cdef bint run_in_workspace(Workspace* space, WorkspaceTask task, void* data) noexcept nogil
cdef void refuse(Workspace* space, const char* reason) noexcept nogil
cdef void free_workspace(Workspace* space) noexcept nogil
cdef void grow_workspace(Workspace* space, size_t size) noexcept nogil
cdef void* take_copy(Workspace* space, const void* data, size_t size, size_t room) noexcept nogil
cdef void grow_list(Workspace* space, PointerList* pointers) noexcept nogil
cdef int position_in(const void* typed_list, const void* item) noexcept nogil
cdef void append_once(Workspace* space, void* typed_list, const void* item) noexcept nogil
cdef void insert_at(Workspace* space, void* typed_list, uint32_t index, const void* item) noexcept nogil
cdef void remove_at(void* typed_list, uint32_t index) noexcept nogil
cdef void* look_up_word(WordTable* table, uint64_t key) noexcept nogil
cdef void put_word(Workspace* space, WordTable* table, uint64_t key, const void* value) noexcept nogil
cdef void reserve_text(Workspace* space, TextBuffer* text, size_t size) noexcept nogil


cdef inline void* take_zeroed(Workspace* space, size_t size) noexcept nogil:
    size = (size + 7) & ~<size_t>7
    if unlikely(size > <size_t>(space.end - space.top)):
        grow_workspace(space, size)
    space.top += size
    return memset(space.top - size, 0, size)


cdef inline void append_to(Workspace* space, void* typed_list, const void* item) noexcept nogil:
    cdef PointerList* pointers = <PointerList*>typed_list
    if unlikely(pointers.count == pointers.capacity):
        grow_list(space, pointers)
    pointers.items[pointers.count] = <void*>item
    pointers.count += 1


cdef inline void append_word(Workspace* space, WordList* words, uint64_t word) noexcept nogil:
    append_to(space, words, <void*>word)


cdef inline bint has_bit(const uint64_t* bits, size_t number) noexcept nogil:
    return bits[number // 64] >> number % 64 & 1


cdef inline void set_bit(uint64_t* bits, size_t number) noexcept nogil:
    bits[number // 64] |= 1ULL << number % 64


cdef inline void clear_bit(uint64_t* bits, size_t number) noexcept nogil:
    bits[number // 64] &= ~(1ULL << number % 64)


cdef inline uint64_t mixed(uint64_t hash, uint64_t word) noexcept nogil:
    return ((hash << 23 | hash >> 41) ^ word) * 0x9E3779B97F4A7C15ULL


# Like printf.
cdef void write_text(Workspace* space, TextBuffer* text, const char* format, ...) noexcept nogil
