"""Facts about a pattern's tree that let the matcher skip work."""

from libc.stdint cimport uint32_t

from jsengine.base.limits cimport Limits
from jsengine.regexp.guard cimport UnitGuard
from jsengine.regexp.program cimport StartFilter
from jsengine.regexp.tree cimport PatternNode

# Fills in `first`, `is_transparent`, `shortest` and `longest` throughout.
cdef int analyze_pattern(Limits* limits, PatternNode* node) except -1 nogil
# Turns the guard for what follows an analyzed node into the guard for the node's start.
cdef void guard_before(PatternNode* node, UnitGuard* guard) noexcept nogil
# Fills in all but the leading loop.
cdef int build_start_filter(Limits* limits, PatternNode* root, StartFilter* filter) except -1 nogil
# A guess at how many in a thousand units of ordinary text have this guard class.
cdef int commonness(uint32_t unit_class) noexcept nogil
