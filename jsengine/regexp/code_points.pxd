"""The algebra of sets of code points. Sets are immutable and live in an arena or in static data."""

from libc.stdint cimport uint32_t

from jsengine.base.arena cimport Arena
from jsengine.base.buffer cimport Buffer
from jsengine.base.unicode_data cimport CodePointList, CodePointSet

cdef enum SetOperation:
    SET_UNION
    SET_INTERSECTION
    SET_DIFFERENCE

cdef CodePointSet digit_set() noexcept nogil
cdef CodePointSet white_space_set() noexcept nogil
cdef CodePointSet line_terminator_set() noexcept nogil
cdef CodePointSet word_character_set(int flags) noexcept nogil

cdef int combine_code_points(
    Arena* arena, CodePointSet* left, SetOperation operation, CodePointSet right
) except -1 nogil
cdef int invert_code_points(Arena* arena, CodePointSet* members) except -1 nogil
# Adds all that match a member when case is ignored, under the rules that the flags choose.
cdef int close_over_case(Arena* arena, Buffer* ranges, CodePointSet* members, int flags) except -1 nogil
# All that match the code point when case is ignored, in order; NULL if only it does.
cdef CodePointList* case_equivalents(uint32_t code_point, int flags) noexcept nogil

# A buffer serves as a stack of unordered ranges, from which sets are made.
cdef int push_range(Buffer* ranges, uint32_t first, uint32_t last) except -1 nogil
cdef int push_ranges(Buffer* ranges, CodePointSet members) except -1 nogil
# Takes off all that was pushed since the buffer had the size `mark`.
cdef int pop_ranges(Arena* arena, Buffer* ranges, size_t mark, CodePointSet* members) except -1 nogil


cdef inline bint is_kept(SetOperation operation, bint in_left, bint in_right) noexcept nogil:
    if operation == SET_UNION:
        return in_left or in_right
    return in_left and in_right == (operation == SET_INTERSECTION)
