"""The AArch64 code of each low-level instruction that computes."""

from jsengine.backend.low.emitter cimport Emitter
from jsengine.backend.low.ir cimport LowInstruction

cdef int emit_arm_test(Emitter* x, LowInstruction* instruction) noexcept nogil
cdef void emit_arm_computation(Emitter* x, LowInstruction* instruction) noexcept nogil
