"""How control reaches each instruction of a program."""

from libc.stdint cimport uint32_t

from jsengine.regexp.guard cimport UnitGuard
from jsengine.regexp.program cimport MatchInstruction, RegExpProgram

cdef struct Arrival:
    uint32_t edge_count
    bint is_loop_body  # an edge leads back to it
    UnitGuard possible  # what can come next in the subject


cdef inline bint leads_back(MatchInstruction* source, MatchInstruction* target) noexcept nogil:
    return target.number >= source.number


# Fills in an Arrival for each instruction, by its number. They must be zeroed.
cdef void trace_arrivals(RegExpProgram* program, Arrival* arrivals) noexcept nogil
