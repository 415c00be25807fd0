"""Low-level functions as the text of an LLVM module."""

from jsengine.backend.low.ir cimport LowFunction
from jsengine.backend.workspace cimport TextBuffer

# The second text defines the inner functions, which the first declares.
cdef void print_llvm_text(LowFunction* f, TextBuffer* text, TextBuffer* inner_text) noexcept nogil
