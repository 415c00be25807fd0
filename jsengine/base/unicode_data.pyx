"""Binary searches over the generated Unicode tables."""

from libc.stdint cimport uint32_t
from libc.string cimport strcmp

from jsengine.base.unicode_tables_gen cimport (
    UNICODE_NAME_SIZE, UNICODE_PROPERTY_DIRECTORY, unicode_property_names, unicode_words,
)


cdef CodePointList* unicode_list(uint32_t offset) noexcept nogil:
    return <CodePointList*>(unicode_words + offset)


cdef CodePointSet unicode_set(uint32_t offset) noexcept nogil:
    return CodePointSet(unicode_words + offset + 1, unicode_words[offset])


cdef inline uint32_t count_below(const uint32_t* keys, uint32_t count, uint32_t stride, uint32_t key) noexcept nogil:
    cdef uint32_t low = 0
    cdef uint32_t half
    if count == 0:
        return 0
    while count > 1:
        half = count // 2
        low = low + half if keys[(low + half) * stride] < key else low
        count -= half
    return low + (keys[low * stride] < key)


cdef bint code_points_contain(CodePointSet members, uint32_t code_point) noexcept nogil:
    return count_below(members.bounds, members.count, 1, code_point + 1) & 1


cdef uint32_t unicode_mapping_index(uint32_t mapping, uint32_t code_point) noexcept nogil:
    return 2 * count_below(unicode_words + mapping + 1, unicode_words[mapping] // 2, 2, code_point)


cdef CodePointList* unicode_lookup(uint32_t mapping, uint32_t code_point) noexcept nogil:
    cdef const uint32_t* pairs = unicode_words + mapping + 1
    cdef uint32_t index = unicode_mapping_index(mapping, code_point)
    if index == unicode_words[mapping] or pairs[index] != code_point:
        return NULL
    return unicode_list(pairs[index + 1])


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
