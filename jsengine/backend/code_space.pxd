"""Executable memory for many small pieces that are freed together. No page is writable and executable at once.

Pages that hold earlier pieces cannot run between `open_code` and `seal_code`, so a space belongs to one isolate.
"""

cdef struct CodeChunk:
    CodeChunk* previous
    size_t size

# Starts zeroed.
cdef struct CodeSpace:
    CodeChunk* chunk
    char* top
    char* end
    size_t used

# Writable room for a piece, aligned for vectors; NULL if the system refuses.
cdef char* open_code(CodeSpace* space, size_t size) noexcept nogil
cdef void seal_code(char* start, size_t size) noexcept nogil
cdef void free_code_space(CodeSpace* space) noexcept nogil
# False on a system that forbids executable memory.
cdef bint can_make_code() noexcept nogil
