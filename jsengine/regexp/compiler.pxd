"""Compiles a pattern into a program."""

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text
from jsengine.regexp.program cimport RegExpProgram

# On a syntax error sets `error` to its static description and `program` to NULL. Fails only through `limits`.
cdef int compile_regexp(
    Limits* limits, Text source, int flags, RegExpProgram** program, const char** error
) except -1 nogil
cdef void free_regexp_program(RegExpProgram* program) noexcept nogil
