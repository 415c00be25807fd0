"""Loops. Each has one header and one Loop instruction, which `continue` jumps forward to."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Node

# The caller frees its registers.
cdef int generate_loop(Codegen* gen, Node* node) except -1 nogil
