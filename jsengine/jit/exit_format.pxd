"""What the compiler says about a unit besides its code. jit/exits.py writes it, as 64-bit words.

After the UnitDetails come the watchpoints that it assumes, the indices in its table that it uses, and where each of its
exits starts. An exit is an ExitHeader, its evidence, its suspects, the recipes of its values and then its frames.
"""

from libc.stdint cimport uint64_t, uint8_t

cdef enum ExitKind:
    EXIT_GUESS  # a check failed, or code was reached that had never run
    EXIT_THROW  # an exception has a handler in one of the frames, which had never caught one
    EXIT_LEAVE  # the end of what was compiled, such as that of a loop

# A recipe is one of these and its operands. Values are numbered in order.
cdef enum ValueRecipe:
    PASSED_WORD  # these four take the next of the deoptimizer's variable arguments
    PASSED_INT32
    PASSED_FLOAT
    PASSED_BOOLEAN
    RECIPE_BITS  # the value itself
    RECIPE_TABLE  # an index in the unit's table
    RECIPE_CELL  # a count, and the numbers of the values that are the words of a new cell
    RECIPE_OFFSET  # the number of a value, and how many bytes past it to point

cdef enum:
    # An exit passes its unit's address with its own number above this many bits.
    EXIT_NUMBER_SHIFT = 48
    # The offset of a frame that is an array method, and whose registers are the words of an UnfinishedVisit.
    VISIT_OFFSET = 0x7FFFFFFF
    # Likewise for an assignment that has called a setter. Its one register is the value.
    ASSIGNMENT_OFFSET = 0x7FFFFFFE

cdef struct UnitDetails:
    uint64_t size  # as in CompiledUnit
    uint64_t assumption_count
    uint64_t cell_count
    uint64_t exit_count
    uint64_t[0] words

# A frame is its offset, a count, and that many pairs of a register and a value's number. The number of the
# accumulator's value comes last.
cdef struct ExitHeader:
    uint64_t failures
    uint64_t kind
    uint64_t evidence_count
    uint64_t suspect_count
    uint64_t value_count
    uint64_t frame_count

# Feedback that the guesses were made from, as it was then.
cdef struct ExitEvidence:
    void* place
    uint64_t size
    uint64_t bits

# A hint to set if the exit is taken although the evidence has not changed.
cdef struct ExitSuspect:
    uint8_t* hints
    uint64_t bit


cdef inline ExitHeader* unit_exit(uint64_t* words, size_t number) noexcept nogil:
    cdef UnitDetails* details = <UnitDetails*>words
    return <ExitHeader*>(words + details.words[details.assumption_count + details.cell_count + number])


cdef inline ExitEvidence* exit_evidence(ExitHeader* header) noexcept nogil:
    return <ExitEvidence*>(header + 1)


cdef inline ExitSuspect* exit_suspects(ExitHeader* header) noexcept nogil:
    return <ExitSuspect*>(exit_evidence(header) + header.evidence_count)
