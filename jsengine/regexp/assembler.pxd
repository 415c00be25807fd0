"""Writes a pattern's machine code from stencils: branches on the subject, tables, and code that is out of line.

The stencils, and the processor registers that they hand on, are in stencil_sources.py.
"""

from libc.stdint cimport int32_t, uint32_t

from jsengine.backend.executable cimport Executable
from jsengine.backend.patcher cimport Patcher, copy_stencil, place_label, reserve_labels
from jsengine.base.buffer cimport Buffer
from jsengine.regexp.guard cimport UnitGuard
from jsengine.regexp.program cimport MatchInstruction, RegExpProgram, UnitSet
from jsengine.regexp.stencils_gen cimport PATTERN_HOLE_TARGET, PATTERN_HOLE_X, PATTERN_HOLE_Y, PATTERN_STENCIL_COUNT

cdef enum:
    NO_LABEL = -1
    # In place of a unit's offset from the position.
    UNIT_BEHIND = -1
    TABLE_CACHE_SIZE = 64

cdef struct CachedTable:
    UnitGuard classes
    uint32_t end  # in the tables; zero if there is none

cdef struct Assembler:
    Patcher patcher
    Buffer tables
    Buffer detours
    bint is_wide
    int32_t path_work
    UnitGuard anything  # the classes that a subject of this width has
    int tables_label
    int attention_label
    CachedTable[<int>TABLE_CACHE_SIZE] cache


cdef inline int put_stencil(Assembler* code, int stencil, uint32_t x=0, uint32_t y=0) except -1 nogil:
    code.patcher.holes[<int>PATTERN_HOLE_X] = x
    code.patcher.holes[<int>PATTERN_HOLE_Y] = y
    return copy_stencil(&code.patcher, stencil + code.is_wide * PATTERN_STENCIL_COUNT)


cdef inline int put_branch(Assembler* code, int stencil, int target, uint32_t x=0, uint32_t y=0) except -1 nogil:
    code.patcher.holes[<int>PATTERN_HOLE_TARGET] = target
    return put_stencil(code, stencil, x, y)


cdef inline int new_pattern_label(Assembler* code) except -1 nogil:
    return reserve_labels(&code.patcher, 1)


cdef inline void put_label(Assembler* code, int label) noexcept nogil:
    place_label(&code.patcher, label)


cdef void open_assembler(Assembler* code, RegExpProgram* program, bint is_wide) noexcept nogil
cdef void close_assembler(Assembler* code) noexcept nogil
cdef int put_entry(Assembler* code) except -1 nogil
cdef int finish_assembly(Assembler* code, Executable* executable) except -1 nogil

# These set the table of the next stencil.
cdef int use_table(Assembler* code, const void* data, size_t size) except -1 nogil
cdef int use_class_table(Assembler* code, const UnitGuard* classes) except -1 nogil

# These three lose the unit and the limit. `resume` is the label of a choice.
cdef int put_poll(Assembler* code) except -1 nogil
cdef int put_push(Assembler* code, int stencil, int resume) except -1 nogil
cdef int put_register_push(Assembler* code, int32_t register) except -1 nogil

# Has the matcher run the instruction.
cdef int put_matcher_call(Assembler* code, MatchInstruction* instruction, int failure) except -1 nogil
# A label at which the matcher runs the instruction, from `rewind` units before the bound if that is not negative.
cdef int matcher_detour(
    Assembler* code, MatchInstruction* instruction, int32_t rewind, int success, int failure
) except -1 nogil

# Each of these jumps if its answer is `answer`. `possible` is what is known about the unit, and may be NULL.
# Whether the guard has the class of what comes next, which may be the end.
cdef int branch_on_guard(
    Assembler* code, const UnitGuard* guard, const UnitGuard* possible, bint answer, int target
) except -1 nogil
# Whether it has the class of the unit at the offset, which must exist. Here `possible` must not be NULL.
cdef int branch_on_class(
    Assembler* code, const UnitGuard* classes, const UnitGuard* possible, int32_t offset, bint answer, int target
) except -1 nogil
# Whether that unit is a member. A surrogate goes to `pairs` unless that is NO_LABEL.
cdef int branch_on_member(
    Assembler* code, UnitSet* members, const UnitGuard* possible, int32_t offset, bint answer, int target, int pairs
) except -1 nogil
cdef int branch_inside_pair(Assembler* code, int target) except -1 nogil

# The classes that hold only members. With `reads_pairs` there is no wide one among them.
cdef void classes_of_members(UnitSet* members, bint reads_pairs, UnitGuard* classes) noexcept nogil
