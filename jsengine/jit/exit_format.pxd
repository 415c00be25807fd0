"""What the compiler says about a unit besides its code. jit/lowering/exits.pyx writes it, as 64-bit words.

After the UnitDetails come the indices in its table of the watchpoints that it assumes and of the cells that it uses, an
ExitHeader for each exit, the evidence and the states that those share, and the links of movable code. Such code has no
evidence or suspects, which leaves no address here.
"""

from libc.stdint cimport uint64_t, uint8_t

from jsengine.heap.core_cells_gen cimport Value

include "exit_format_gen.pxi"

# The last two are int32s: the first register of the pair, and where to go when the iterator is done.
cdef struct UnfinishedStep:
    Value iterator
    Value next
    Value pair
    Value target

# Feedback that the guesses were made from, as it was then.
cdef struct ExitEvidence:
    void* place
    uint64_t size
    uint64_t bits


cdef inline ExitHeader* unit_exit(uint64_t* words, size_t number) noexcept nogil:
    cdef UnitDetails* details = <UnitDetails*>words
    return <ExitHeader*>&details.words[details.assumption_count + details.cell_count] + number


cdef inline ExitEvidence* exit_evidence(uint64_t* words, ExitHeader* header) noexcept nogil:
    return <ExitEvidence*>(words + header.evidence)


cdef inline ExitState* exit_state(uint64_t* words, ExitHeader* header) noexcept nogil:
    return <ExitState*>(words + header.state)
