"""A compiled pattern: a graph of instructions, and what is known about where a match can start.

One program serves subjects of both widths. It holds the registers of its latest match, so it belongs to one thread.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.backend.executable cimport Executable
from jsengine.base.arena cimport Arena
from jsengine.base.unicode_data cimport CodePointSet
from jsengine.regexp.guard cimport GUARD_CLASSES, GUARD_NARROW_CLASSES, UnitGuard
from jsengine.regexp.tree cimport PatternGroup

# An instruction that succeeds goes on to `next`.
cdef enum MatchOperation:
    MATCH_SUCCEED
    MATCH_FAIL
    MATCH_UNIT  # `operand`
    MATCH_LITERAL  # `operand` units
    MATCH_SET
    MATCH_SET_BEHIND  # the same, moving backward
    MATCH_PEEK  # the next character is in the set exactly if `operand` is true
    # Between `minimum` and `maximum` members of the set, with one stack entry for all the lengths left to try.
    MATCH_POSSESSIVE  # no shorter length could succeed, so no entry
    MATCH_GREEDY  # takes the most and goes on to a MATCH_SHORTEN
    MATCH_SHORTEN
    MATCH_LAZY  # takes the minimum and goes on to a MATCH_LENGTHEN
    MATCH_LENGTHEN
    MATCH_CHOICE  # `next`, or else `other`, each only if its guard allows
    MATCH_SWITCH  # to the target for the next unit's guard class
    # These set the register `operand`. All but the first put the old value back on backtracking.
    MATCH_MARK
    MATCH_SAVE
    MATCH_ZERO
    MATCH_INCREMENT
    MATCH_CLEAR  # unsets the registers from `minimum` up to `maximum`
    MATCH_COUNT  # with the count in `operand`: `next` below the minimum, `other` below the maximum, else `exit`
    MATCH_PROGRESS  # fails at the position in `operand`, unless the count in `operand + 1` is below the minimum
    MATCH_LOOK  # notes the stack's height in `operand`; a body that fails, or its guard, leads to `other`
    # These end the body. `minimum` is true if it may have left captures to restore.
    MATCH_LOOK_ACCEPT
    MATCH_LOOK_REJECT
    MATCH_BACKREFERENCE  # to the registers from `operand`, under the flags in `minimum`
    MATCH_BACKREFERENCE_BEHIND
    MATCH_INPUT_START
    MATCH_INPUT_END
    MATCH_LINE_START
    MATCH_LINE_END
    MATCH_WORD_BOUNDARY  # there is one exactly if `operand` is true; the set is that of word characters

cdef enum StartAnchor:
    ANCHOR_NONE
    ANCHOR_LINE
    ANCHOR_INPUT

cdef enum:
    UNSET_REGISTER = -1
    MAX_FILTER_DEPTH = 8

cdef struct UnitSet:
    uint8_t[GUARD_NARROW_CLASSES] has_narrow
    CodePointSet wide  # the members beyond Latin-1 start here; lower ones may be missing
    uint64_t* unit_bits  # a bit for each code unit, if `wide` would be slow to search
    bint has_all_wide
    bint reads_pairs  # surrogate pairs must be decoded
    # The number of Latin-1 units that are not members, and the last of them.
    uint16_t outsider_count
    uint8_t outsider

cdef struct MatchInstruction:
    MatchOperation operation
    int32_t operand
    MatchInstruction* next
    MatchInstruction* other
    UnitSet* members
    UnitGuard* guard  # for what follows
    UnitGuard* other_guard
    int32_t minimum
    int32_t maximum
    # The literal's units, the switch's targets or the loop's exit.
    void* data
    # All instructions are listed, by falling number. Only the choice and the count of a loop lead back in that list.
    MatchInstruction* below
    uint32_t number

cdef struct SwitchTable:
    uint8_t[GUARD_CLASSES] target_of_class
    MatchInstruction* targets[0]

cdef struct StartFilter:
    StartAnchor anchor
    int32_t shortest
    int32_t distance_to_end  # a match starts no further than this from the end
    # Bit i of a class's mask says that it can be unit i of a match, for i below the depth.
    int32_t depth
    uint8_t[GUARD_CLASSES] masks
    # An offset below the depth at which only one Latin-1 unit can stand, or -1.
    int32_t fixed_offset
    uint8_t fixed_unit
    # The set of an unbounded loop at the very start. Where an attempt fails, so do all within that run.
    UnitSet* leading_loop

# The machine code for one width of subject.
cdef struct CompiledForm:
    Executable code
    int64_t patience  # roughly the nanoseconds that the matcher may still spend before the code is made

cdef struct RegExpProgram:
    Arena arena
    size_t size  # of the arena, which the owner of the program must count against the memory limit
    int flags
    MatchInstruction* entry
    MatchInstruction* topmost
    size_t weight  # its instructions, and the units and registers that they list
    CompiledForm[2] forms
    int32_t path_work  # charged for each choice and failure, as the whole program may run between two
    # A start and an end for each group, then those of loops and lookarounds.
    int32_t* registers
    uint32_t group_count  # including group zero
    PatternGroup* groups  # NULL unless some have names
    StartFilter filter
