"""Look-ups in the generated Unicode tables; tools/generate/unicode.py describes their layout."""

from libc.stdint cimport uint32_t

cdef struct CodePointList:
    uint32_t count
    uint32_t[0] items

# The code points in [bounds[0], bounds[1]), [bounds[2], bounds[3]) and so on. The bounds rise strictly.
cdef struct CodePointSet:
    const uint32_t* bounds
    uint32_t count

# `offset` is one of the generated constants, or an item of a list of lists.
cdef CodePointList* unicode_list(uint32_t offset) noexcept nogil
cdef CodePointSet unicode_set(uint32_t offset) noexcept nogil
cdef bint code_points_contain(CodePointSet members, uint32_t code_point) noexcept nogil
# The index in the mapping's list of the first pair whose key is not below the code point.
cdef uint32_t unicode_mapping_index(uint32_t mapping, uint32_t code_point) noexcept nogil
# NULL if the mapping leaves the code point out.
cdef CodePointList* unicode_lookup(uint32_t mapping, uint32_t code_point) noexcept nogil
# Finds "Alphabetic", "gc=Lu", "sc=Greek" or "scx=Grek". `strings` is a list of lists, empty for most properties.
cdef bint find_unicode_property(const char* name, CodePointSet* members, CodePointList** strings) noexcept nogil
