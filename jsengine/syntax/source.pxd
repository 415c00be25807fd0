"""Source text: immutable, reference-counted and shared between isolates and threads.

A source also owns what parsing it leaves behind (every ScopeInfo and FunctionSummary), so whoever keeps one of
those keeps a reference to the source and nothing else.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

cdef struct SourceChunk:
    SourceChunk* previous

# The line that a position is in, counted from 1, and where that line starts.
cdef struct LineMark:
    uint32_t line
    uint32_t start

# An allocation that holds whole sources, among other things. Each has a reference to it.
cdef struct SourceHome:
    int64_t references
    int64_t[0] contents

cdef struct Source:
    Text text
    Text filename
    # What the scanner reads: a byte for each code unit, 0xFF for those that do not fit, and then a zero.
    const uint8_t* bytes
    # For direct eval, the source that owns the enclosing scopes.
    Source* outer
    int64_t references
    SourceHome* home  # NULL if it is an allocation of its own
    # These are set before it is first parsed. The last two are its ParseRequest's, for a debugger to repeat it.
    bint is_typescript
    uint32_t goal
    uint32_t parameters_end
    uint64_t map_serial  # the host's, for its source map
    # The rest changes only under lock_sources.
    uint32_t mark_count  # those found so far
    LineMark* line_marks  # for evenly spaced positions, so that their size is known from the start
    size_t memory  # bytes held, for whoever meters them
    SourceChunk* chunk
    char* top
    char* end

# Copies both texts. The result has one reference.
cdef Source* source_new(Limits* limits, Text text, Text filename) except NULL nogil
cdef void source_retain(Source* source) noexcept nogil
cdef void source_release(Source* source) noexcept nogil
cdef void release_source_home(SourceHome* home) noexcept nogil
# Lines and columns count from 1.
cdef void source_locate(Source* source, uint32_t position, uint32_t* line, uint32_t* column) noexcept nogil
# Zeroed memory that lasts as long as the source.
cdef void* source_allocate(Source* source, Limits* limits, size_t size) except NULL nogil
# The line that has this position, without its terminator.
cdef Text source_line_at(Source* source, uint32_t position) noexcept nogil
# For short changes to any source. There is one lock for all, so that a fork can hold it.
cdef void lock_sources() noexcept nogil
cdef void unlock_sources() noexcept nogil
