"""Full case conversion, and the four normalization forms of https://www.unicode.org/reports/tr15/."""

from libc.stdint cimport UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend
from jsengine.base.limits cimport Limits, poll
from jsengine.base.platform cimport trailing_zeros64
from jsengine.base.text cimport (
    Text, is_lead_surrogate, is_trail_surrogate, lead_surrogate_of, text_at, text_code_point_at, trail_surrogate_of,
)
from jsengine.base.unicode_data cimport CodePointList, code_points_contain, unicode_lookup, unicode_set
from jsengine.base.unicode_tables_gen cimport (
    UNICODE_CANONICAL_DECOMPOSITION, UNICODE_CASED, UNICODE_CASE_IGNORABLE, UNICODE_COMBINING_RANK,
    UNICODE_COMPATIBILITY_DECOMPOSITION, UNICODE_COMPOSITIONS, UNICODE_LOWERCASE, UNICODE_UPPERCASE,
)

cdef enum:
    CAPITAL_SIGMA = 0x3A3
    FINAL_SIGMA = 0x3C2
    # Nothing below these decomposes, or combines with what precedes it.
    FIRST_DECOMPOSABLE = 0xA0
    FIRST_COMBINING = 0x300
    # While it is being normalized, a code point carries its combining rank from this bit up.
    RANK_SHIFT = 24
    CODE_POINT_MASK = (1 << RANK_SHIFT) - 1

# A Hangul syllable is a leading consonant, a vowel and perhaps a trailing consonant.
cdef enum:
    FIRST_SYLLABLE = 0xAC00
    FIRST_LEADING = 0x1100
    FIRST_VOWEL = 0x1161
    NO_TRAILING = 0x11A7
    LEADING_COUNT = 19
    VOWEL_COUNT = 21
    TRAILING_COUNT = 28
    SYLLABLE_COUNT = LEADING_COUNT * VOWEL_COUNT * TRAILING_COUNT


cdef int encode_utf16(uint32_t code_point, uint16_t* units) noexcept nogil:
    if code_point <= 0xFFFF:
        units[0] = code_point
        return 1
    units[0] = lead_surrogate_of(code_point)
    units[1] = trail_surrogate_of(code_point)
    return 2


cdef inline int append_encoded(Buffer* buffer, uint32_t code_point) except -1 nogil:
    encode_utf16(code_point, <uint16_t*>buffer_extend(buffer, sizeof(uint16_t) << (code_point > 0xFFFF)))
    return 0


cdef bint reaches_cased_letter(Text text, int64_t index, int step) noexcept nogil:
    """Whether the nearest character in that direction that is not case-ignorable is cased."""
    cdef uint32_t code_point
    index += step
    while 0 <= index < text.length:
        code_point = text_code_point_at(text, index)
        if is_trail_surrogate(code_point) and index > 0 and is_lead_surrogate(text_at(text, index - 1)):
            code_point = text_code_point_at(text, index - 1)
        if not code_points_contain(unicode_set(UNICODE_CASE_IGNORABLE), code_point):
            return code_points_contain(unicode_set(UNICODE_CASED), code_point)
        index += step
    return False


cdef int convert_text_case(Text text, bint to_upper, Buffer* buffer, Text* result) except -1 nogil:
    cdef uint32_t first_letter = c'a' if to_upper else c'A'
    cdef uint32_t index = 0
    cdef uint32_t code_point, item
    cdef CodePointList* mapped
    while index < text.length:
        poll(buffer.limits, 1)
        code_point = text_at(text, index)
        if is_lead_surrogate(code_point):
            code_point = text_code_point_at(text, index)
        mapped = NULL
        if code_point < 0x80:
            code_point ^= 0x20 if code_point - first_letter < 26 else 0
        elif (
            code_point == CAPITAL_SIGMA and not to_upper
            and reaches_cased_letter(text, index, -1) and not reaches_cased_letter(text, index, 1)
        ):
            code_point = FINAL_SIGMA
        else:
            mapped = unicode_lookup(UNICODE_UPPERCASE if to_upper else UNICODE_LOWERCASE, code_point)
        if mapped == NULL:
            append_encoded(buffer, code_point)
        else:
            for item in range(mapped.count):
                append_encoded(buffer, mapped.items[item])
        index += 1 + (code_point > 0xFFFF)
    result[0] = Text(buffer.data, min(buffer.size // sizeof(uint16_t), <size_t>UINT32_MAX), True)
    return 0


cdef int decompose(Buffer* buffer, uint32_t code_point, int form) except -1 nogil:
    cdef uint32_t syllable = code_point - FIRST_SYLLABLE
    cdef CodePointList* parts = NULL
    cdef uint32_t index
    if syllable < SYLLABLE_COUNT:
        decompose(buffer, FIRST_LEADING + syllable // (VOWEL_COUNT * TRAILING_COUNT), form)
        decompose(buffer, FIRST_VOWEL + syllable // TRAILING_COUNT % VOWEL_COUNT, form)
        return decompose(buffer, NO_TRAILING + syllable % TRAILING_COUNT, form) if syllable % TRAILING_COUNT else 0
    if code_point >= FIRST_DECOMPOSABLE:
        parts = unicode_lookup(UNICODE_CANONICAL_DECOMPOSITION, code_point)
        if parts == NULL and form & FORM_COMPATIBLE:
            parts = unicode_lookup(UNICODE_COMPATIBILITY_DECOMPOSITION, code_point)
    if parts != NULL:
        for index in range(parts.count):
            decompose(buffer, parts.items[index], form)
        return 0
    cdef CodePointList* rank = NULL
    if code_point >= FIRST_COMBINING:
        rank = unicode_lookup(UNICODE_COMBINING_RANK, code_point)
    if rank != NULL:
        code_point |= rank.items[0] << RANK_SHIFT
    return buffer_append(buffer, &code_point, sizeof(uint32_t))


cdef int sort_marks(Buffer* buffer, size_t start, size_t end) except -1 nogil:
    """A stable sort by rank. There are few ranks, so a pass for each that is present is linear."""
    cdef uint32_t* ordered = <uint32_t*>buffer_extend(buffer, (end - start) * sizeof(uint32_t))
    cdef uint32_t* items = <uint32_t*>buffer.data
    cdef uint64_t ranks = 0
    cdef size_t count = 0
    cdef size_t index
    for index in range(start, end):
        ranks |= <uint64_t>1 << (items[index] >> RANK_SHIFT)
    while ranks:
        poll(buffer.limits, end - start)
        for index in range(start, end):
            if items[index] >> RANK_SHIFT == <uint32_t>trailing_zeros64(ranks):
                ordered[count] = items[index]
                count += 1
        ranks &= ranks - 1
    memcpy(items + start, ordered, count * sizeof(uint32_t))
    buffer.size -= count * sizeof(uint32_t)
    return 0


cdef int order_marks(Buffer* buffer, size_t count) except -1 nogil:
    cdef size_t start = 0
    cdef size_t index
    for index in range(count + 1):
        if index == count or (<uint32_t*>buffer.data)[index] >> RANK_SHIFT == 0:
            if index > start + 1:
                sort_marks(buffer, start, index)
            start = index + 1
    return 0


cdef uint32_t composite_of(uint32_t first, uint32_t second) noexcept nogil:
    """Zero if the two do not compose."""
    if second < FIRST_COMBINING:
        return 0
    if first - FIRST_LEADING < LEADING_COUNT and second - FIRST_VOWEL < VOWEL_COUNT:
        return FIRST_SYLLABLE + ((first - FIRST_LEADING) * VOWEL_COUNT + second - FIRST_VOWEL) * TRAILING_COUNT
    if first - FIRST_SYLLABLE < SYLLABLE_COUNT and (first - FIRST_SYLLABLE) % TRAILING_COUNT == 0:
        return first + second - NO_TRAILING if 0 < second - NO_TRAILING < TRAILING_COUNT else 0
    cdef CodePointList* pairs = unicode_lookup(UNICODE_COMPOSITIONS, first)
    cdef uint32_t index
    for index in range(0, 0 if pairs == NULL else pairs.count, 2):
        if pairs.items[index] == second:
            return pairs.items[index + 1]
    return 0


cdef int64_t compose(Limits* limits, uint32_t* items, size_t count) except -1 nogil:
    """Works in place, and returns the new count."""
    cdef uint32_t* starter = NULL
    cdef size_t kept = 0
    cdef size_t index
    cdef uint32_t item, composite
    for index in range(count):
        poll(limits, 1)
        item = items[index]
        if starter != NULL and (starter == items + kept - 1 or items[kept - 1] >> RANK_SHIFT < item >> RANK_SHIFT):
            composite = composite_of(starter[0], item & CODE_POINT_MASK)
            if composite:
                starter[0] = composite
                continue
        if item >> RANK_SHIFT == 0:
            starter = items + kept
        items[kept] = item
        kept += 1
    return kept


cdef int normalize_text(Text text, int form, Buffer* buffer, Text* result) except -1 nogil:
    cdef size_t index = 0
    cdef size_t length = 0
    cdef uint32_t code_point
    while index < text.length:
        poll(buffer.limits, 1)
        code_point = text_code_point_at(text, index)
        decompose(buffer, code_point, form)
        index += 1 + (code_point > 0xFFFF)
    cdef size_t count = buffer.size // sizeof(uint32_t)
    order_marks(buffer, count)
    if form & FORM_COMPOSED:
        count = compose(buffer.limits, <uint32_t*>buffer.data, count)
    for index in range(count):
        length += encode_utf16((<uint32_t*>buffer.data)[index] & CODE_POINT_MASK, <uint16_t*>buffer.data + length)
    result[0] = Text(buffer.data, min(length, <size_t>UINT32_MAX), True)
    return 0
