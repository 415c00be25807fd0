"""Compares as the root locale does: by base letters, then by accents, then by case.

Latin, Greek, Cyrillic, kana and common symbols have their proper ranks. All else follows them in code point order.
Canonically equivalent texts are equal.
"""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.base.buffer cimport Buffer, buffer_free, buffer_init
from jsengine.base.limits cimport Limits, poll
from jsengine.base.text cimport Text, is_lead_surrogate, text_at, text_code_point_at
from jsengine.base.text_search cimport poll_at, poll_text, text_is_ascii
from jsengine.base.unicode_data cimport CodePointList, unicode_lookup
from jsengine.base.unicode_tables_gen cimport UNICODE_COLLATION
from jsengine.base.unicode_text cimport normalize_text

cdef enum Level:
    LEVEL_BASE
    LEVEL_ACCENT
    LEVEL_CASE
    LEVEL_COUNT

cdef enum:
    FIRST_UNRANKED_BASE = 1 << 16

cdef struct KeyReader:
    Text text
    uint32_t index
    uint32_t pending  # the second key of a ligature
    uint32_t number_end
    int flags


cdef inline uint32_t rank_at_level(uint32_t key, int level) noexcept nogil:
    if level == LEVEL_BASE:
        return key >> 16
    return (key >> 8 if level == LEVEL_ACCENT else key) & 0xFF


cdef inline uint32_t next_rank(KeyReader* reader, int level) noexcept nogil:
    """Skips what the level ignores. Zero at the end."""
    cdef uint32_t rank = rank_at_level(reader.pending, level)
    cdef uint32_t code_point
    cdef CodePointList* keys
    reader.pending = 0
    while rank == 0 and reader.index < reader.text.length:
        code_point = text_at(reader.text, reader.index)
        if is_lead_surrogate(code_point):
            code_point = text_code_point_at(reader.text, reader.index)
        reader.index += 1 + (code_point > 0xFFFF)
        keys = unicode_lookup(UNICODE_COLLATION, code_point)
        if keys == NULL:
            return FIRST_UNRANKED_BASE + code_point if level == LEVEL_BASE else 1
        if reader.flags & COLLATE_ACCENT or rank_at_level(keys.items[0], LEVEL_BASE):
            rank = rank_at_level(keys.items[0], level)
        if keys.count > 1:
            reader.pending = keys.items[1]
    return rank


cdef inline bint has_digit_at(Text text, uint32_t index) noexcept nogil:
    return index < text.length and c'0' <= text_at(text, index) <= c'9'


cdef uint64_t next_weight(KeyReader* reader, int level) noexcept nogil:
    """The next rank. A number loses its leading zeros, and starts with a zero that is weighted by its length."""
    cdef bint may_start = reader.flags & COLLATE_NUMERIC and not reader.pending and reader.index >= reader.number_end
    if not (may_start and has_digit_at(reader.text, reader.index)):
        return <uint64_t>next_rank(reader, level) << 32
    while has_digit_at(reader.text, reader.index + 1) and text_at(reader.text, reader.index) == c'0':
        reader.index += 1
    reader.number_end = reader.index
    while has_digit_at(reader.text, reader.number_end):
        reader.number_end += 1
    cdef uint64_t zero = rank_at_level(unicode_lookup(UNICODE_COLLATION, c'0').items[0], level)
    return zero << 32 | reader.number_end - reader.index


cdef int compare_decomposed(Limits* limits, Text left, Text right, int flags, int* order) except -1 nogil:
    cdef KeyReader left_reader, right_reader
    cdef uint64_t left_rank, right_rank
    cdef uint32_t shared = 0
    cdef int level
    while shared < min(left.length, right.length) and text_at(left, shared) == text_at(right, shared):
        poll_at(limits, shared)
        shared += 1
    if shared and is_lead_surrogate(text_at(left, shared - 1)):
        shared -= 1
    while shared and flags & COLLATE_NUMERIC and has_digit_at(left, shared - 1):
        shared -= 1
    for level in range(LEVEL_COUNT):
        if not flags & COLLATE_BASE << level:
            continue
        left_reader = KeyReader(left, shared, 0, 0, flags)
        right_reader = KeyReader(right, shared, 0, 0, flags)
        left_rank = right_rank = 1
        while left_rank and left_rank == right_rank:
            poll(limits, 1)
            left_rank = next_weight(&left_reader, level)
            right_rank = next_weight(&right_reader, level)
        order[0] = (left_rank > right_rank) - (left_rank < right_rank)
        if order[0]:
            break
    return 0


cdef int collate_texts(Limits* limits, Text left, Text right, int flags, int* order) except -1 nogil:
    cdef Buffer left_buffer, right_buffer
    buffer_init(&left_buffer, limits)
    buffer_init(&right_buffer, limits)
    poll_text(limits, left.length + right.length)
    try:
        if not text_is_ascii(left):
            normalize_text(left, 0, &left_buffer, &left)
        if not text_is_ascii(right):
            normalize_text(right, 0, &right_buffer, &right)
        return compare_decomposed(limits, left, right, flags, order)
    finally:
        buffer_free(&left_buffer)
        buffer_free(&right_buffer)
