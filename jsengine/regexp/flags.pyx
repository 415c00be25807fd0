"""The letters of a regular expression's flags."""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text, text_at

cdef const char* LETTERS = "dgimsuvy"


cdef int parse_regexp_flags(Text letters) noexcept nogil:
    cdef int flags = 0
    cdef int bit
    cdef uint32_t index
    for index in range(letters.length):
        bit = 0
        while bit < REGEXP_FLAG_COUNT and LETTERS[bit] != text_at(letters, index):
            bit += 1
        if bit == REGEXP_FLAG_COUNT or flags & (1 << bit):
            return -1
        flags |= 1 << bit
    return -1 if flags & REGEXP_EITHER_UNICODE == REGEXP_EITHER_UNICODE else flags


cdef int format_regexp_flags(int flags, char* letters) noexcept nogil:
    cdef int count = 0
    cdef int bit
    for bit in range(REGEXP_FLAG_COUNT):
        if flags & (1 << bit):
            letters[count] = LETTERS[bit]
            count += 1
    return count
