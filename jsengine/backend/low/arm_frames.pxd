"""AArch64 as a Processor. X18, which some systems reserve, and the frame pointer are left alone."""

from jsengine.backend.low.emitter cimport Processor

cdef void describe_arm(Processor* processor, bint has_vectors) noexcept nogil
