"""Machine code that passes over many units: a run of members, or positions at which no match can start."""

from jsengine.regexp.assembler cimport Assembler
from jsengine.regexp.program cimport StartFilter, UnitSet

# Moves over members, up to the limit, which must not lie beyond the subject as the end of the starts may. A surrogate
# goes to `pairs` unless that is NO_LABEL.
cdef int put_scan(Assembler* code, UnitSet* members, int pairs) except -1 nogil
# With the limit at the end of the starts, moves to the first that the filter may accept, or else goes to `failure`.
cdef int put_start_search(Assembler* code, StartFilter* filter, int failure) except -1 nogil
# The set of `.` without the flag `s`.
cdef UnitSet* units_within_line() noexcept nogil
