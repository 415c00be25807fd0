"""The state of one search, with its backtracking stack. The matcher and machine code use it alike."""

from libc.stdint cimport int32_t

from jsengine.base.limits cimport Limits, metered_free
from jsengine.base.platform cimport unlikely
from jsengine.regexp.program cimport MatchInstruction

include "state_gen.pxi"

ctypedef bint (*CompiledPattern)(
    MatchState* state, int32_t* registers, const void* subject, ssize_t length, ssize_t start
) except -1 nogil
ctypedef ssize_t (*MatchHelper)(
    MatchState* state, MatchInstruction* instruction, int32_t* registers, const void* subject, ssize_t length,
    ssize_t position,
) noexcept nogil


cdef inline void open_match_state(MatchState* state, Limits* limits) noexcept nogil:
    state.limits = limits
    state.base = state.first_entries
    state.end = state.base + <int>INLINE_STACK_ENTRIES


cdef inline void close_match_state(MatchState* state) noexcept nogil:
    if unlikely(state.base != state.first_entries):
        metered_free(state.limits, state.base, (state.end - state.base) * sizeof(StackEntry))


# Gives the new top of a stack that was full.
cdef StackEntry* grow_match_stack(MatchState* state) except NULL nogil
# For machine code whose stack is full or whose countdown is spent.
cdef ssize_t attend_to_match(MatchState* state) except -1 nogil
