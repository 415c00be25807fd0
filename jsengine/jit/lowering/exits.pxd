"""Describes a unit's exits to the deoptimizer, in the format of jit/exit_format.pxd."""

from libc.stdint cimport uint64_t

from jsengine.backend.low.ir cimport LowExit
from jsengine.backend.workspace cimport WordList
from jsengine.jit.graph.nodes cimport FrameState
from jsengine.jit.lowering.values cimport Lowering

# For each state, before anything is lowered.
cdef void describe_state(Lowering* l, FrameState* state) noexcept nogil
# For the current node.
cdef LowExit* current_exit(Lowering* l) noexcept nogil
cdef LowExit* unwinding_exit(Lowering* l) noexcept nogil
# Once a back end has run.
cdef WordList unit_details(Lowering* l, uint64_t size, bint has_bulk_loops) noexcept nogil
