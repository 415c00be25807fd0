"""Look-ups in the generated Unicode tables; tools/generate/unicode.py describes their layout."""

from libc.stdint cimport uint32_t

from jsengine.base.unicode_tables_gen cimport UNICODE_PAGE_SIZE, unicode_words

cdef struct CodePointList:
    uint32_t count
    uint32_t[0] items

# The code points in [bounds[0], bounds[1]), [bounds[2], bounds[3]) and so on. The bounds rise strictly.
cdef struct CodePointSet:
    const uint32_t* bounds
    uint32_t count


cdef inline CodePointList* unicode_list(uint32_t offset) noexcept nogil:
    """`offset` is one of the generated constants, or an item of a list of lists."""
    return <CodePointList*>(unicode_words + offset)


cdef inline CodePointList* unicode_lookup(uint32_t mapping, uint32_t code_point) noexcept nogil:
    """NULL if the mapping leaves the code point out."""
    cdef CodePointList* pages = unicode_list(mapping)
    cdef uint32_t page = code_point // UNICODE_PAGE_SIZE
    if page >= pages.count or pages.items[page] == 0:
        return NULL
    cdef uint32_t value = unicode_list(pages.items[page]).items[code_point % UNICODE_PAGE_SIZE]
    return unicode_list(value) if value else NULL


cdef CodePointSet unicode_set(uint32_t offset) noexcept nogil
cdef bint code_points_contain(CodePointSet members, uint32_t code_point) noexcept nogil
# The first code point from this one on that the mapping has, or else `end`.
cdef uint32_t next_mapped_code_point(uint32_t mapping, uint32_t code_point, uint32_t end) noexcept nogil
# Finds "Alphabetic", "gc=Lu", "sc=Greek" or "scx=Grek". `strings` is a list of lists, empty for most properties.
cdef bint find_unicode_property(const char* name, CodePointSet* members, CodePointList** strings) noexcept nogil
