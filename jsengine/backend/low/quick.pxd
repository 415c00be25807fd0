"""The quick back end, for x86-64 in the calling convention of System V, and for AArch64."""

from jsengine.backend.low.ir cimport LowFunction
from jsengine.backend.workspace cimport TextBuffer

cdef bint has_quick_back_end() noexcept nogil
# Code that was made where this gave a number runs only where it gives the same.
cdef int instruction_set() noexcept nogil
# It runs wherever it is put.
cdef TextBuffer generate_quick_code(LowFunction* f) noexcept nogil
