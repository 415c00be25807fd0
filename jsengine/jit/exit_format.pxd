"""What the compiler says about a unit besides its code. jit/exits.py writes it, as 64-bit words.

After the UnitDetails come the watchpoints that it assumes, the indices in its table that it uses, and where each of its
exits starts. An exit is an ExitHeader, its evidence, its suspects, the recipes of its values and then its frames.
"""

from libc.stdint cimport uint64_t, uint8_t

include "exit_format_gen.pxi"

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
