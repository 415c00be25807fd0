"""Statements. None of these keeps a register."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Node

cdef int generate_statement(Codegen* gen, Node* node) except -1 nogil
cdef int generate_statements(Codegen* gen, Node* node) except -1 nogil
# The completion value of a script or eval becomes undefined.
cdef int reset_completion(Codegen* gen) except -1 nogil
