"""The quick back end for x86-64, in the calling convention of System V."""

from jsengine.backend.low.ir cimport LowFunction
from jsengine.backend.workspace cimport TextBuffer

cdef bint runs_x86_code() noexcept nogil
# It runs wherever it is put.
cdef TextBuffer generate_x86_code(LowFunction* f) noexcept nogil
