"""Runs a pattern: in the matcher at first, and as machine code once it is hot."""

from libc.stdint cimport uint16_t

from jsengine.backend.executable cimport Executable
from jsengine.base.platform cimport keep_alive
from jsengine.base.text cimport Text, is_lead_surrogate, is_trail_surrogate
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE
from jsengine.regexp.program cimport ANCHOR_INPUT, RegExpProgram
from jsengine.regexp.state cimport CompiledPattern, MatchState, close_match_state, open_match_state


cdef inline bint run_regexp(RegExpProgram* program, Text subject, ssize_t start, bint is_sticky) except -1 nogil:
    """Looks for a match at `start`, and further on unless `is_sticky`.

    After a match the program's registers hold each group's start and end. This polls, and keeps a pointer to the
    subject on the stack meanwhile.
    """
    cdef ssize_t length = subject.length
    cdef const uint16_t* units = <const uint16_t*>subject.data
    if subject.wide and program.flags & REGEXP_EITHER_UNICODE and 0 < start < length:
        start -= is_trail_surrogate(units[start]) and is_lead_surrogate(units[start - 1])
    cdef MatchState state
    state.starts_end = length - program.filter.shortest + 1
    if start >= state.starts_end:
        return False
    if is_sticky or program.filter.anchor == ANCHOR_INPUT:
        state.starts_end = 0
    else:
        start = max(start, length - program.filter.distance_to_end)
    cdef Executable* code = &program.forms[subject.wide].code
    open_match_state(&state, program.arena.limits)
    state.limits.countdown -= program.path_work
    try:
        if code.pages == NULL:
            return warm_up_pattern(program, &state, subject, start)
        return (<CompiledPattern>code.start)(&state, program.registers, subject.data, length, start)
    finally:
        close_match_state(&state)
        keep_alive(<void*>subject.data)


cdef bint warm_up_pattern(RegExpProgram* program, MatchState* state, Text subject, ssize_t start) except -1 nogil
# Without this call a program stays with the matcher. An eager one is compiled at its first use.
cdef void allow_machine_code(RegExpProgram* program, bint is_eager) noexcept nogil
cdef void free_machine_code(RegExpProgram* program) noexcept nogil
