"""Decides when a pattern gets machine code, and owns that code.

The matcher runs until it has spent a few times what compiling would cost, by an estimate in nanoseconds. A long search
changes over between two starts.
"""

from libc.stdint cimport int64_t, uint16_t

from jsengine.backend.executable cimport Executable, unmap_executable
from jsengine.backend.patcher cimport processor_runs_stencils
from jsengine.base.limits cimport Limits, POLL_INTERVAL, refund_memory
from jsengine.base.platform cimport atomic_add, keep_alive
from jsengine.base.text cimport Text, is_lead_surrogate, is_trail_surrogate
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE
from jsengine.regexp.matcher cimport interpret_pattern
from jsengine.regexp.program cimport ANCHOR_INPUT, CompiledForm, RegExpProgram
from jsengine.regexp.state cimport CompiledPattern, MatchState, close_match_state, open_match_state
from jsengine.regexp.stencils_gen cimport HAS_PATTERN_STENCILS
from jsengine.regexp.translator cimport translate_pattern

cdef enum:
    LEAST_PATIENCE = 40000
    PATIENCE_PER_WEIGHT = 1000
    # What is charged for a search, and for each unit of work that it polls. A position that it passes costs one.
    SEARCH_COST = 10
    WORK_COST = 4
    POSITIONS_PER_MEMCHR_COST = 32
    # After code was refused, the next attempt waits this many times as long as the first.
    POSTPONEMENT = 64
    MAX_COMPILED_WEIGHT = 20000
    # Compiling must not be what takes a script over its memory limit.
    LEAST_ROOM = 256 * 1024
    ROOM_PER_WEIGHT = 2048
    # Each piece may be a mapping of its own, and a process has only so many.
    MAX_PIECES = 8192

cdef int64_t piece_count = 0


cdef inline int64_t first_patience(RegExpProgram* program) noexcept nogil:
    return LEAST_PATIENCE + PATIENCE_PER_WEIGHT * program.weight


cdef void allow_machine_code(RegExpProgram* program, bint is_eager) noexcept nogil:
    if HAS_PATTERN_STENCILS and program.weight <= MAX_COMPILED_WEIGHT:
        program.forms[0].patience = program.forms[1].patience = 0 if is_eager else first_patience(program)


cdef void free_machine_code(RegExpProgram* program) noexcept nogil:
    cdef int is_wide
    for is_wide in range(2):
        if program.forms[is_wide].code.pages != NULL:
            atomic_add(&piece_count, -1)
            refund_memory(program.arena.limits, program.forms[is_wide].code.size)
            unmap_executable(&program.forms[is_wide].code)


cdef bint try_compiling(RegExpProgram* program, bint is_wide) except -1 nogil:
    cdef CompiledForm* form = &program.forms[is_wide]
    cdef Limits* limits = program.arena.limits
    form.patience = POSTPONEMENT * first_patience(program)
    if (
        limits.memory_used + LEAST_ROOM + ROOM_PER_WEIGHT * program.weight > limits.memory_limit
        or atomic_add(&piece_count, 0) >= MAX_PIECES or not processor_runs_stencils()
    ):
        return False
    translate_pattern(program, is_wide, &form.code)
    if form.code.pages == NULL:
        return False
    atomic_add(&piece_count, 1)
    limits.memory_used += form.code.size
    return True


cdef bint warm_up_pattern(RegExpProgram* program, MatchState* state, Text subject, ssize_t start) except -1 nogil:
    cdef CompiledForm* form = &program.forms[subject.wide]
    cdef ssize_t starts_end = state.starts_end
    cdef int stride = POSITIONS_PER_MEMCHR_COST if program.filter.fixed_offset >= 0 and not subject.wide else 1
    cdef int64_t countdown, passed
    cdef bint is_found
    while form.patience > 0 or not try_compiling(program, subject.wide):
        if form.patience < starts_end - start:
            state.starts_end = min(starts_end, start + form.patience * stride)
        countdown = state.limits.countdown
        is_found = interpret_pattern(program, state, subject, start)
        passed = max((program.registers[1] if is_found else state.starts_end) - start, 0)
        # The countdown has risen if there was an interrupt.
        countdown -= state.limits.countdown
        if countdown < 0:
            countdown = max(countdown + POLL_INTERVAL, 0)
        form.patience -= SEARCH_COST + passed // stride + WORK_COST * countdown
        if is_found or state.starts_end == starts_end:
            return is_found
        start = state.starts_end
        state.starts_end = starts_end
    return (<CompiledPattern>form.code.start)(state, program.registers, subject.data, subject.length, start)


cdef bint run_regexp(RegExpProgram* program, Text subject, ssize_t start, bint is_sticky) except -1 nogil:
    cdef ssize_t length = subject.length
    cdef const uint16_t* units = <const uint16_t*>subject.data
    if subject.wide and program.flags & REGEXP_EITHER_UNICODE and 0 < start < length:
        start -= is_trail_surrogate(units[start]) and is_lead_surrogate(units[start - 1])
    cdef MatchState state
    state.starts_end = length - program.filter.shortest + 1
    cdef ssize_t first = max(start, length - program.filter.distance_to_end)
    if first >= state.starts_end:
        return False
    if is_sticky or program.filter.anchor == ANCHOR_INPUT:
        if first > start:
            return False
        state.starts_end = 0
    cdef Executable* code = &program.forms[subject.wide].code
    open_match_state(&state, program.arena.limits)
    state.limits.countdown -= program.path_work
    try:
        if code.pages == NULL:
            return warm_up_pattern(program, &state, subject, first)
        return (<CompiledPattern>code.start)(&state, program.registers, subject.data, length, first)
    finally:
        close_match_state(&state)
        keep_alive(<void*>subject.data)
