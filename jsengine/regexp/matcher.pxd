"""Runs a compiled pattern."""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text
from jsengine.regexp.program cimport RegExpProgram

# Looks for a match at `start`, and further on unless `is_sticky`. After a match the program's registers hold each
# group's start and end. This polls, and keeps a pointer to the subject on the stack meanwhile.
cdef bint run_regexp(RegExpProgram* program, Text subject, uint32_t start, bint is_sticky) except -1 nogil
