"""x86-64 as a Processor, in the calling convention of System V."""

from jsengine.backend.low.emitter cimport Processor

cdef void describe_x86(Processor* processor, bint follows_linux, bint has_vectors) noexcept nogil
