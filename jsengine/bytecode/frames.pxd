"""A whole function: its entry, its body and its ways out."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.format cimport Bytecode
from jsengine.syntax.ast cimport Variable

# Generates `gen.function`, and fills in what `bytecode` says about its parameters. `brand` may be NULL.
cdef int generate_function(Codegen* gen, Variable* brand, Bytecode* bytecode) except -1 nogil
# Returns the accumulator, from a place with no barrier around it.
cdef int leave_function(Codegen* gen) except -1 nogil
