"""The time of day, as scripts read it."""

from jsengine.objects.isolate cimport Isolate

# Whole milliseconds since 1970. Every builtin that tells the time asks here, so that a snapshot can record the answer.
cdef double read_clock(Isolate* vm) except -1 nogil
