"""Machine code that passes over many units: a run of members, or positions at which no match can start."""

from jsengine.regexp.assembler cimport Assembler
from jsengine.regexp.program cimport StartFilter, UnitSet

# Moves over members, up to the limit. A surrogate goes to `pairs` unless that is NO_LABEL.
cdef int put_scan(Assembler* code, UnitSet* members, int pairs) except -1 nogil
# Moves to the first position below the limit that the filter may accept, or else goes to `failure`.
cdef int put_start_search(Assembler* code, StartFilter* filter, int failure) except -1 nogil
# The set of `.` without the flag `s`.
cdef UnitSet* units_within_line() noexcept nogil
