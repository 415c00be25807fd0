"""Runs a pattern: in the matcher at first, and as machine code once it is hot."""

from jsengine.base.text cimport Text
from jsengine.regexp.program cimport RegExpProgram

# Looks for a match at `start`, and further on unless `is_sticky`. After a match the program's registers hold each
# group's start and end. This polls, and keeps a pointer to the subject on the stack meanwhile.
cdef bint run_regexp(RegExpProgram* program, Text subject, ssize_t start, bint is_sticky) except -1 nogil
# Without this call a program stays with the matcher. An eager one is compiled at its first use.
cdef void allow_machine_code(RegExpProgram* program, bint is_eager) noexcept nogil
cdef void free_machine_code(RegExpProgram* program) noexcept nogil
