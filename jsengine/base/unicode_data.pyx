"""Searches in the generated Unicode tables."""

from libc.stdint cimport uint32_t
from libc.string cimport strcmp

from jsengine.base.unicode_tables_gen cimport (
    UNICODE_NAME_SIZE, UNICODE_PAGE_SIZE, UNICODE_PROPERTY_DIRECTORY, unicode_property_names, unicode_words,
)


cdef CodePointSet unicode_set(uint32_t offset) noexcept nogil:
    return CodePointSet(unicode_words + offset + 1, unicode_words[offset])


cdef bint code_points_contain(CodePointSet members, uint32_t code_point) noexcept nogil:
    cdef uint32_t count = members.count
    cdef uint32_t low = 0
    cdef uint32_t half
    while count > 1:
        half = count // 2
        low = low + half if members.bounds[low + half] <= code_point else low
        count -= half
    return count and low % 2 == 0 and members.bounds[low] <= code_point


cdef uint32_t next_mapped_code_point(uint32_t mapping, uint32_t code_point, uint32_t end) noexcept nogil:
    cdef CodePointList* pages = unicode_list(mapping)
    while code_point < min(end, pages.count * UNICODE_PAGE_SIZE):
        if pages.items[code_point // UNICODE_PAGE_SIZE] == 0:
            code_point |= UNICODE_PAGE_SIZE - 1
        elif unicode_lookup(mapping, code_point) != NULL:
            return code_point
        code_point += 1
    return end


cdef bint find_unicode_property(const char* name, CodePointSet* members, CodePointList** strings) noexcept nogil:
    cdef const uint32_t* directory = unicode_words + UNICODE_PROPERTY_DIRECTORY + 1
    cdef uint32_t low = 0
    cdef uint32_t high = unicode_words[UNICODE_PROPERTY_DIRECTORY] // 2
    cdef uint32_t middle
    cdef int order
    while low < high:
        middle = (low + high) // 2
        order = strcmp(name, unicode_property_names + middle * UNICODE_NAME_SIZE)
        if order == 0:
            members[0] = unicode_set(directory[2 * middle])
            strings[0] = unicode_list(directory[2 * middle + 1])
            return True
        if order < 0:
            high = middle
        else:
            low = middle + 1
    return False
