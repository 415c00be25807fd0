"""Operations on sets of code points, each held as the sorted bounds of its ranges."""

from libc.stdint cimport UINT32_MAX, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from jsengine.base.arena cimport Arena, arena_allocate
from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend
from jsengine.base.limits cimport poll
from jsengine.base.unicode cimport MAX_CODE_POINT
from jsengine.base.unicode_data cimport CodePointList, CodePointSet, next_mapped_code_point, unicode_lookup
from jsengine.base.unicode_tables_gen cimport UNICODE_SAME_FOLDING, UNICODE_SAME_UPPERCASE
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE, REGEXP_IGNORE_CASE

cdef struct Range:
    uint32_t start
    uint32_t end

cdef uint32_t[2] EVERYTHING = [0, MAX_CODE_POINT + 1]
cdef uint32_t[2] DIGITS = [c'0', c'9' + 1]
# The last two ranges are the long s and the Kelvin sign, which fold to ASCII letters.
cdef uint32_t[12] WORD_CHARACTERS = [
    c'0', c'9' + 1, c'A', c'Z' + 1, c'_', c'_' + 1, c'a', c'z' + 1, 0x017F, 0x0180, 0x212A, 0x212B,
]
cdef uint32_t[6] LINE_TERMINATORS = [0x0A, 0x0B, 0x0D, 0x0E, 0x2028, 0x202A]
cdef uint32_t[20] SPACES = [
    0x09, 0x0E, 0x20, 0x21, 0xA0, 0xA1, 0x1680, 0x1681, 0x2000, 0x200B, 0x2028, 0x202A, 0x202F, 0x2030, 0x205F, 0x2060,
    0x3000, 0x3001, 0xFEFF, 0xFF00,
]


cdef CodePointSet digit_set() noexcept nogil:
    return CodePointSet(&DIGITS[0], sizeof(DIGITS) // sizeof(uint32_t))


cdef CodePointSet white_space_set() noexcept nogil:
    return CodePointSet(&SPACES[0], sizeof(SPACES) // sizeof(uint32_t))


cdef CodePointSet line_terminator_set() noexcept nogil:
    return CodePointSet(&LINE_TERMINATORS[0], sizeof(LINE_TERMINATORS) // sizeof(uint32_t))


cdef CodePointSet word_character_set(int flags) noexcept nogil:
    # https://tc39.es/ecma262/#sec-wordcharacters
    cdef bint folds = flags & REGEXP_IGNORE_CASE and flags & REGEXP_EITHER_UNICODE
    return CodePointSet(&WORD_CHARACTERS[0], sizeof(WORD_CHARACTERS) // sizeof(uint32_t) - (0 if folds else 4))


cdef int combine_code_points(
    Arena* arena, CodePointSet* left, SetOperation operation, CodePointSet right
) except -1 nogil:
    cdef uint32_t* bounds = <uint32_t*>arena_allocate(arena, (left.count + right.count) * sizeof(uint32_t))
    cdef uint32_t left_index = 0, right_index = 0, count = 0
    cdef uint32_t left_bound, right_bound
    while left_index < left.count or right_index < right.count:
        left_bound = left.bounds[left_index] if left_index < left.count else UINT32_MAX
        right_bound = right.bounds[right_index] if right_index < right.count else UINT32_MAX
        left_index += left_bound <= right_bound
        right_index += right_bound <= left_bound
        if is_kept(operation, left_index & 1, right_index & 1) != <bint>(count & 1):
            bounds[count] = min(left_bound, right_bound)
            count += 1
    left[0] = CodePointSet(bounds, count)
    return poll(arena.limits, left_index + right_index)


cdef int invert_code_points(Arena* arena, CodePointSet* members) except -1 nogil:
    cdef CodePointSet excluded = members[0]
    members[0] = CodePointSet(&EVERYTHING[0], 2)
    return combine_code_points(arena, members, SET_DIFFERENCE, excluded)


cdef inline uint32_t equivalence_mapping(int flags) noexcept nogil:
    return UNICODE_SAME_FOLDING if flags & REGEXP_EITHER_UNICODE else UNICODE_SAME_UPPERCASE


cdef CodePointList* case_equivalents(uint32_t code_point, int flags) noexcept nogil:
    return unicode_lookup(equivalence_mapping(flags), code_point)


cdef int close_over_case(Arena* arena, Buffer* ranges, CodePointSet* members, int flags) except -1 nogil:
    cdef uint32_t mapping = equivalence_mapping(flags)
    cdef CodePointList* equivalents
    cdef size_t mark = ranges.size
    cdef uint32_t index, code_point, other
    cdef Range span
    for index in range(members.count // 2):
        span = (<Range*>members.bounds)[index]
        code_point = next_mapped_code_point(mapping, span.start, span.end)
        while code_point < span.end:
            equivalents = unicode_lookup(mapping, code_point)
            for other in range(equivalents.count):
                if not span.start <= equivalents.items[other] < span.end:
                    push_range(ranges, equivalents.items[other], equivalents.items[other])
            poll(arena.limits, 1)
            code_point = next_mapped_code_point(mapping, code_point + 1, span.end)
    cdef CodePointSet added
    pop_ranges(arena, ranges, mark, &added)
    return combine_code_points(arena, members, SET_UNION, added)


cdef int push_range(Buffer* ranges, uint32_t first, uint32_t last) except -1 nogil:
    cdef Range* span = <Range*>buffer_extend(ranges, sizeof(Range))
    span[0] = Range(first, last + 1)
    return 0


cdef int push_ranges(Buffer* ranges, CodePointSet members) except -1 nogil:
    buffer_append(ranges, members.bounds, members.count * sizeof(uint32_t))
    return poll(ranges.limits, members.count)


cdef int compare_ranges(const void* left, const void* right) noexcept nogil:
    return <int>(<Range*>left).start - <int>(<Range*>right).start


cdef int pop_ranges(Arena* arena, Buffer* ranges, size_t mark, CodePointSet* members) except -1 nogil:
    cdef Range* spans = <Range*>(ranges.data + mark)
    cdef size_t count = (ranges.size - mark) // sizeof(Range)
    cdef size_t kept = 0
    cdef size_t index
    for index in range(1, count):
        if spans[index].start < spans[index - 1].start:
            qsort(spans, count, sizeof(Range), compare_ranges)
            break
    for index in range(count):
        if kept and spans[index].start <= spans[kept - 1].end:
            spans[kept - 1].end = max(spans[kept - 1].end, spans[index].end)
        else:
            spans[kept] = spans[index]
            kept += 1
    cdef void* bounds = arena_allocate(arena, kept * sizeof(Range))
    if kept:
        memcpy(bounds, spans, kept * sizeof(Range))
    members[0] = CodePointSet(<uint32_t*>bounds, 2 * kept)
    ranges.size = mark
    return 0
