"""Translates a program into machine code."""

from jsengine.backend.executable cimport Executable
from jsengine.regexp.program cimport RegExpProgram

# Makes a CompiledPattern for subjects of one width. Its pages are NULL if the system refuses them.
cdef int translate_pattern(RegExpProgram* program, bint is_wide, Executable* executable) except -1 nogil
