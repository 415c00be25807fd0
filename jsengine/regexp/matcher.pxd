"""Interprets a pattern's instructions."""

from libc.stdint cimport int32_t

from jsengine.base.text cimport Text
from jsengine.regexp.program cimport MatchInstruction, RegExpProgram
from jsengine.regexp.state cimport MatchState

# Looks for a match from `start` on, within the state's `starts_end`.
cdef bint interpret_pattern(RegExpProgram* program, MatchState* state, Text subject, ssize_t start) except -1 nogil

# These are MatchHelpers that run one instruction for machine code: a backreference, the end of a lookaround, or one
# that tests a set. They give the position after it, or -1 if it fails.
cdef ssize_t run_narrow_instruction(
    MatchState* state, MatchInstruction* instruction, int32_t* registers, const void* subject, ssize_t length,
    ssize_t position,
) noexcept nogil
cdef ssize_t run_wide_instruction(
    MatchState* state, MatchInstruction* instruction, int32_t* registers, const void* subject, ssize_t length,
    ssize_t position,
) noexcept nogil
