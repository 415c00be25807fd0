"""Making strings, and flattening ropes.

A flattened rope is a slice of a hidden buffer, whose `length` is the part in use and whose `hash` is its capacity. A
string that ends where its buffer's use ends grows in place, so a loop that appends and reads stays linear.

A rope counts the short pieces that were appended in a row to make it. From a certain number on they are copied into a
*tail*: such a buffer as the right half of a rope, which sees as much of it as its own length leaves. Each further rope
takes the place of the last, so the collector has no long chain to keep.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport strlen

from jsengine.base.limits cimport EXCESS_STRING_LENGTH
from jsengine.base.short_copy cimport copy_piece
from jsengine.base.text cimport Text, text_at, text_compare, text_equals, text_fits_latin1, text_slice
from jsengine.heap.core_cells_gen cimport KIND_STRING, Rope, String
from jsengine.heap.heap cimport MAX_SMALL_CELL, allocate, allocate_any, allocate_checked
from jsengine.objects.atoms cimport EMPTY_STRING, LATIN1_STRINGS, atom_hash
from jsengine.objects.isolate cimport Isolate, poll_isolate, store

cdef enum:
    # Shorter strings are copied: that is no larger than a slice or a rope, and keeps nothing else alive.
    SHORTEST_SHARED = 20
    # Comparing this many code units takes about as long as a turn of a loop.
    UNITS_PER_TURN = 256
    LONGEST_PIECE = 64
    # In a rope's flags, above those that all strings have.
    ONE_PIECE = 4
    ENOUGH_PIECES = 12 * ONE_PIECE
    SHORTEST_TAIL = 2 * LONGEST_PIECE
    LONGEST_TAIL = 2000


cdef inline String* describe(void* cell, size_t length, bint wide, void* data, String* owner) noexcept nogil:
    cdef String* string = <String*>cell
    string.length = length
    (<uint64_t*>&string.not_shape)[0] = 1
    string.wide = wide
    string.data = data
    string.owner = owner
    return string


cdef inline String* small_string(Isolate* vm, size_t length, bint wide) noexcept nogil:
    cdef String* cell = <String*>allocate(&vm.heap, KIND_STRING, (sizeof(String) + (length << wide) + 7) & ~7)
    return describe(cell, length, wide, cell + 1, NULL)


cdef inline String* new_slice(Isolate* vm, String* owner, const void* data, size_t length, bint wide) noexcept nogil:
    return describe(allocate(&vm.heap, KIND_STRING, sizeof(String)), length, wide, <void*>data, owner)


cdef String* allocate_string(Isolate* vm, size_t length, bint wide) except NULL nogil:
    if length < MAX_SMALL_CELL // 4:
        return small_string(vm, length, wide)
    if length > MAX_STRING_LENGTH:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STRING_LENGTH)
    cdef String* cell = <String*>allocate_checked(&vm.heap, KIND_STRING, sizeof(String) + (length << wide))
    return describe(cell, length, wide, cell + 1, NULL)


cdef String* new_string(Isolate* vm, Text text) except NULL nogil:
    if text.length <= 1:
        return unit_string(vm, text_at(text, 0)) if text.length else EMPTY_STRING
    cdef String* string = allocate_string(vm, text.length, text.wide and not text_fits_latin1(text))
    copy_piece(string.data, string.wide, text)
    return string


cdef String* new_ascii_string(Isolate* vm, const char* characters) noexcept nogil:
    return new_latin1_string(vm, characters, strlen(characters))


cdef String* new_latin1_string(Isolate* vm, const char* characters, size_t length) noexcept nogil:
    cdef String* cell = <String*>allocate_any(&vm.heap, KIND_STRING, sizeof(String) + length)
    copy_piece(cell + 1, False, Text(characters, length, False))
    return describe(cell, length, False, cell + 1, NULL)


cdef String* unit_string(Isolate* vm, uint16_t unit) noexcept nogil:
    if unit <= 0xFF:
        return LATIN1_STRINGS[unit]
    cdef String* string = small_string(vm, 1, True)
    (<uint16_t*>string.data)[0] = unit
    return string


cdef String* substring(Isolate* vm, String* flat, uint32_t start, uint32_t end) noexcept nogil:
    if end - start == flat.length:
        return flat
    cdef Text text = text_slice(text_of(flat), start, end)
    if text.length <= 1:
        return unit_string(vm, text_at(text, 0)) if text.length else EMPTY_STRING
    if text.length >= SHORTEST_SHARED:
        return new_slice(vm, flat.owner if flat.owner != NULL else flat, text.data, text.length, text.wide)
    cdef String* copy = small_string(vm, text.length, text.wide and not text_fits_latin1(text))
    copy_piece(copy.data, copy.wide, text)
    return copy


cdef inline char* unit_address(void* data, size_t index, bint wide) noexcept nogil:
    return <char*>data + (index << wide)


cdef inline bint ends_its_buffer(String* flat) noexcept nogil:
    cdef String* buffer = flat.owner
    return (
        buffer != NULL
        and buffer.flags & STRING_EXTENSIBLE
        and unit_address(flat.data, flat.length, flat.wide) == unit_address(buffer.data, buffer.length, buffer.wide)
    )


cdef inline bint can_extend(String* flat, size_t extra, bint wide) noexcept nogil:
    return ends_its_buffer(flat) and wide <= flat.wide and flat.owner.length + extra <= flat.owner.hash


cdef inline String* new_rope(Isolate* vm, String* left, String* right, size_t length, bint wide) noexcept nogil:
    cdef String* rope = describe(allocate(&vm.heap, KIND_STRING, sizeof(Rope)), length, wide, NULL, left)
    (<Rope*>rope).right = right
    return rope


cdef String* start_tail(Isolate* vm, String* rope, bint wide) noexcept nogil:
    cdef size_t capacity = min(max(rope.length // 2, <size_t>SHORTEST_TAIL), <size_t>LONGEST_TAIL)
    cdef String* tail = small_string(vm, capacity, wide)
    tail.flags = STRING_EXTENSIBLE
    tail.hash = capacity
    tail.length = 0
    return tail


cdef String* append_to_tail(Isolate* vm, String* rope, String* piece, bint wide) noexcept nogil:
    cdef String* start = rope.owner
    cdef String* tail = (<Rope*>rope).right
    # Only once, or a prefix that many strings share would give each a tail.
    rope.flags = 0
    if not tail.flags & STRING_EXTENSIBLE or tail.length + piece.length > tail.hash or piece.wide > tail.wide:
        start, tail = rope, start_tail(vm, rope, wide)
    write_part(unit_address(tail.data, tail.length, tail.wide), tail.wide, piece, piece.length)
    tail.length += piece.length
    cdef String* longer = new_rope(vm, start, tail, rope.length + piece.length, wide)
    longer.flags = ENOUGH_PIECES
    return longer


cdef String* concatenate(Isolate* vm, String* left, String* right) except NULL nogil:
    if left.length == 0 or right.length == 0:
        return right if left.length == 0 else left
    cdef size_t length = <size_t>left.length + right.length
    cdef bint wide = left.wide | right.wide
    cdef String* result
    if length < SHORTEST_SHARED:
        result = small_string(vm, length, wide)
        copy_piece(result.data, wide, text_of(left))
        copy_piece(unit_address(result.data, left.length, wide), wide, text_of(right))
        return result
    if length > MAX_STRING_LENGTH:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STRING_LENGTH)
    if left.data != NULL or right.length > LONGEST_PIECE:
        return new_rope(vm, left, right, length, wide)
    if left.flags == ENOUGH_PIECES:
        return append_to_tail(vm, left, right, wide)
    result = new_rope(vm, left, right, length, wide)
    result.flags = left.flags + ONE_PIECE
    return result


cdef void write_rope(char* destination, bint wide, String* string, uint32_t length) noexcept nogil:
    """Only a tail has more than that length."""
    # Recursing into the shorter half bounds the depth by the logarithm of the length.
    cdef String* left
    cdef String* right
    while string.data == NULL:
        left, right = string.owner, (<Rope*>string).right
        length -= left.length
        if left.length < length:
            write_part(destination, wide, left, left.length)
            destination = unit_address(destination, left.length, wide)
            string = right
        else:
            write_part(unit_address(destination, left.length, wide), wide, right, length)
            string, length = left, left.length
    write_part(destination, wide, string, length)


cdef inline void write_part(char* destination, bint wide, String* string, uint32_t length) noexcept nogil:
    if string.data == NULL:
        write_rope(destination, wide, string, length)
    elif string.data != destination:
        copy_piece(destination, wide, Text(string.data, length, string.wide))


cdef int flatten_rope(Isolate* vm, String* rope) except -1 nogil:
    cdef String* first = rope.owner
    while first.data == NULL:
        first = first.owner
    cdef String* buffer = first.owner
    cdef size_t capacity = rope.length
    cdef void* data = first.data
    if can_extend(first, rope.length - first.length, rope.wide):
        buffer.length += rope.length - first.length
    else:
        if first.length > rope.length // 2 and ends_its_buffer(first):
            capacity = min(capacity + capacity // 2, <size_t>MAX_STRING_LENGTH)
        buffer = allocate_string(vm, capacity, rope.wide)
        buffer.flags = STRING_EXTENSIBLE
        buffer.hash = capacity
        buffer.length = rope.length
        data = buffer.data
    write_rope(<char*>data, buffer.wide, rope, rope.length)
    rope.flags = 0
    rope.wide = buffer.wide
    rope.data = data
    store(vm, rope, &rope.owner, buffer)
    return 0


cdef inline int poll_for_text(Isolate* vm, uint32_t length) except -1 nogil:
    return poll_isolate(vm, length // UNITS_PER_TURN) if length >= UNITS_PER_TURN else 0


cdef int string_compare(Isolate* vm, String* a, String* b, int* order) except -1 nogil:
    flatten(vm, a)
    flatten(vm, b)
    poll_for_text(vm, min(a.length, b.length))
    order[0] = text_compare(text_of(a), text_of(b))
    return 0


cdef bint string_equals(Isolate* vm, String* a, String* b) except -1 nogil:
    if a.flags & b.flags & STRING_HAS_ATOM:
        return a.owner == b.owner
    if a.length != b.length:
        return False
    flatten(vm, a)
    flatten(vm, b)
    if a.length and text_at(text_of(a), 0) != text_at(text_of(b), 0):
        return False
    poll_for_text(vm, a.length)
    return text_equals(text_of(a), text_of(b))


cdef uint32_t string_hash(Isolate* vm, String* flat) noexcept nogil:
    if flat.hash == 0:
        flat.hash = atom_hash(vm, text_of(flat))
    return flat.hash
