"""Where one way into a merge decides the branch that follows it, that way goes straight to where the branch leads."""

from jsengine.backend.low.ir cimport LowFunction

cdef void take_shortcuts(LowFunction* f) noexcept nogil
