"""Finds the instruction whose guess made compiled code leave, and what was wrong with it."""

from libc.stdint cimport uint32_t

from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Code
from jsengine.jit.exit_format cimport ExitHeader
from jsengine.objects.isolate cimport Frame

include "blame_gen.pxi"

cdef struct Blame:
    Verdict verdict
    Code* code
    uint32_t offset
    # For VERDICT_HINTS.
    uint32_t old_hints
    uint32_t new_hints
    # For VERDICT_ASSUMPTION.
    uint32_t invalidation

# Just after the exit, whose innermost frame is `frame`.
cdef Blame first_blame(CompiledUnit* unit, ExitHeader* header, Frame* frame) noexcept nogil
# Once the interpreter has had time to run the instructions again. Does nothing to a blame that has a verdict.
cdef void settle_blame(CompiledUnit* unit, ExitHeader* header, Blame* blame) noexcept nogil
