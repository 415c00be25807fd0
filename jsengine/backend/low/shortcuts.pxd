"""Where one way into a merge decides the branch that follows it, that way goes straight to where the branch leads."""

from libc.stdint cimport uint32_t

from jsengine.backend.low.ir cimport LowFunction

cdef void take_shortcuts(LowFunction* f) noexcept nogil
# For each value, by its number.
cdef uint32_t* count_uses(LowFunction* f) noexcept nogil
