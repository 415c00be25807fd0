"""Where one way into a merge decides the branch that follows it, that way goes straight to where the branch leads.

This is done after lowering, where a value may be assigned in several places, so no phi has to be made or repaired.
"""

from jsengine.backend.low.ir cimport LowFunction

cdef void take_shortcuts(LowFunction* f) noexcept nogil
