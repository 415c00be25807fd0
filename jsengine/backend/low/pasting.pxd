"""Snippets: code that the build has compiled, between moves to and from its registers."""

from jsengine.backend.low.emitter cimport Emitter
from jsengine.backend.low.ir cimport LowInstruction

cdef void emit_snippet(Emitter* x, LowInstruction* instruction) noexcept nogil
