"""Substring search. It jumps between occurrences of the needle's first unit, and once the comparisons have cost more
than the distance covered it changes to Crochemore and Perrin's two-way algorithm, which is linear and needs no memory.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memchr

from jsengine.base.limits cimport Limits, poll
from jsengine.base.text cimport Text, text_at, text_slice

cdef enum:
    # Below this length a loop beats a call to memchr.
    MIN_MEMCHR_LENGTH = 8
    # The units compared in vain that are allowed at first, and for each unit of progress.
    INITIAL_CREDIT = 256
    CREDIT_PER_UNIT = 4

# A text that is read from either end.
cdef struct View:
    Text text
    ssize_t origin
    ssize_t step


cdef inline uint16_t view_at(View* view, ssize_t index) noexcept nogil:
    return text_at(view.text, view.origin + index * view.step)


cdef inline View view_of(Text text, bint is_reversed) noexcept nogil:
    return View(text, <ssize_t>text.length - 1, -1) if is_reversed else View(text, 0, 1)


cdef ssize_t find_greatest_suffix(Limits* limits, View* needle, int sign, ssize_t* period) except -1 nogil:
    """Its start and its period, under the order of units that `sign` chooses."""
    cdef ssize_t start = 0, rival = 1, offset = 0
    cdef int order
    period[0] = 1
    while rival + offset < needle.text.length:
        poll(limits, 1)
        order = sign * (<int>view_at(needle, rival + offset) - <int>view_at(needle, start + offset))
        offset += 1
        if order > 0:
            start = rival
            rival += 1
            period[0] = 1
            offset = 0
        elif order < 0 or offset == period[0]:
            rival += offset
            if order < 0:
                period[0] = rival - start
            offset = 0
    return start


cdef ssize_t two_way_search(Limits* limits, View text, View needle) except -1 nogil:
    cdef ssize_t length = needle.text.length
    cdef ssize_t period, other_period, index
    cdef ssize_t split = find_greatest_suffix(limits, &needle, 1, &period)
    cdef ssize_t other_split = find_greatest_suffix(limits, &needle, -1, &other_period)
    if other_split > split:
        split = other_split
        period = other_period
    # How much of the needle is known to match after a shift by the period.
    cdef ssize_t overlap = length - period
    for index in range(split):
        poll_at(limits, index)
        if view_at(&needle, index) != view_at(&needle, index + period):
            period = max(split, length - split) + 1
            overlap = 0
            break
    cdef ssize_t position = 0, known = 0, turns = 0
    while position + length <= text.text.length:
        poll_at(limits, turns)
        turns += 1
        index = max(split, known)
        while index < length and view_at(&needle, index) == view_at(&text, position + index):
            poll_at(limits, index)
            index += 1
        if index < length:
            position += index - split + 1
            known = 0
            continue
        index = split
        while index > known and view_at(&needle, index - 1) == view_at(&text, position + index - 1):
            poll_at(limits, index)
            index -= 1
        if index <= known:
            return position
        position += period
        known = overlap
    return NOT_FOUND


cdef inline int32_t find_unit(Limits* limits, Text text, uint16_t unit, uint32_t start) except -1 nogil:
    cdef uint8_t byte = max(unit & 0xFF, unit >> 8)
    cdef const char* found
    if unit > 0xFF and not text.wide:
        return NOT_FOUND
    # In wide text memchr finds a byte of the unit: the larger one, as zeros are everywhere.
    while start + MIN_MEMCHR_LENGTH <= text.length:
        found = <const char*>memchr(
            <const char*>text.data + (<size_t>start << text.wide), byte, <size_t>(text.length - start) << text.wide
        )
        if found == NULL:
            return NOT_FOUND
        start = (found - <const char*>text.data) >> text.wide
        if text_at(text, start) == unit:
            return start
        poll(limits, 1)
        start += 1
    while start < text.length:
        if text_at(text, start) == unit:
            return start
        start += 1
    return NOT_FOUND


cdef inline ssize_t find_last_unit(Limits* limits, Text text, uint16_t unit, ssize_t position) except -1 nogil:
    if text.wide:
        while position >= 0 and (<const uint16_t*>text.data)[position] != unit:
            poll_at(limits, position)
            position -= 1
    else:
        while position >= 0 and (<const uint8_t*>text.data)[position] != unit:
            poll_at(limits, position)
            position -= 1
    return position if position >= 0 else NOT_FOUND


cdef int32_t text_find_unit(Limits* limits, Text text, uint16_t unit, uint32_t start) except -1 nogil:
    return find_unit(limits, text, unit, start)


cdef inline int32_t count_matching(Limits* limits, Text text, uint32_t position, Text needle) except -1 nogil:
    cdef uint32_t count = 0
    while count < needle.length and text_at(text, position + count) == text_at(needle, count):
        poll_at(limits, count)
        count += 1
    return count


cdef int32_t find_linearly(Limits* limits, Text text, Text needle, uint32_t start, bint backwards) except -1 nogil:
    cdef Text rest = text_slice(text, 0, start + needle.length) if backwards else text_slice(text, start, text.length)
    cdef ssize_t distance = two_way_search(limits, view_of(rest, backwards), view_of(needle, backwards))
    if distance < 0:
        return NOT_FOUND
    return start - distance if backwards else start + distance


cdef inline int32_t find_from(Limits* limits, Text text, Text needle, ssize_t first, bint backwards) except -1 nogil:
    """Tries `first`, then each further place with the needle's first unit, unless comparing comes to cost too much."""
    cdef Text starts = text_slice(text, 0, text.length - needle.length + 1)
    cdef ssize_t position = first
    cdef ssize_t spent = 0
    cdef uint32_t count
    while position >= 0:
        count = count_matching(limits, text, position, needle)
        if count == needle.length:
            break
        poll(limits, 1)
        spent += count
        if spent > INITIAL_CREDIT + CREDIT_PER_UNIT * (first - position if backwards else position - first):
            return find_linearly(limits, text, needle, position, backwards)
        if backwards:
            position = find_last_unit(limits, starts, text_at(needle, 0), position - 1)
        else:
            position = find_unit(limits, starts, text_at(needle, 0), position + 1)
    return position


cdef int32_t text_find(Limits* limits, Text text, Text needle, uint32_t start) except -1 nogil:
    if <size_t>start + needle.length > text.length:
        return NOT_FOUND
    if needle.length == 0:
        return start
    cdef Text starts = text_slice(text, 0, text.length - needle.length + 1)
    return find_from(limits, text, needle, find_unit(limits, starts, text_at(needle, 0), start), False)


cdef int32_t text_find_last(Limits* limits, Text text, Text needle, uint32_t start) except -1 nogil:
    if needle.length > text.length:
        return NOT_FOUND
    return find_from(limits, text, needle, min(start, text.length - needle.length), True)


cdef bint text_is_ascii(Text text) noexcept nogil:
    cdef size_t words = (<size_t>text.length << text.wide) // sizeof(uint64_t)
    cdef uint64_t seen = 0
    cdef size_t index
    for index in range(words):
        seen |= (<const uint64_t*>text.data)[index]
    for index in range(words * sizeof(uint64_t) >> text.wide, text.length):
        seen |= text_at(text, index)
    return seen & (0xFF80FF80FF80FF80ULL if text.wide else 0x8080808080808080ULL) == 0
