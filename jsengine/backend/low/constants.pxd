"""Makes values of the long constants that loops use most, so that they may get registers."""

from jsengine.backend.low.ir cimport LowFunction

cdef void hold_constants(LowFunction* f) noexcept nogil
