"""The early errors of a regular expression literal."""

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

# Sets `message` to NULL if the literal is valid and to a static description otherwise. Fails only through `limits`.
cdef int validate_regexp(Limits* limits, Text pattern, Text flags, const char** message) except -1 nogil
