"""A complete parse that Python owns, for the listings of the front end."""

from libc.stdint cimport uint32_t

from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits
from jsengine.syntax.ast cimport Name
from jsengine.syntax.parser cimport ParseResult, TokenRecord
from jsengine.syntax.source cimport Source


cdef class ParsedSource:
    cdef Limits limits
    cdef Source* source
    cdef ParseResult result
    cdef Buffer token_log

    cdef str text(self, uint32_t start, uint32_t end)
    cdef const TokenRecord* token_records(self) noexcept
    cdef size_t token_count(self) noexcept
    # The index of the first token that starts at or after the position.
    cdef size_t token_index(self, uint32_t position) noexcept

cdef str spelling_of(const Name* name)
# As a script if it is one, and otherwise as a module.
cdef ParsedSource parse_either_way(str source)
