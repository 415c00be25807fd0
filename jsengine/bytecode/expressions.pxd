"""Expressions, by where their value is wanted. None of these keeps a register, except generate_operand."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.format cimport Constant
from jsengine.syntax.ast cimport Name, Node

# In the accumulator.
cdef int generate_value(Codegen* gen, Node* node) except -1 nogil
# Likewise; an anonymous function or class gets the name, which may be NULL.
cdef int generate_named_value(Codegen* gen, Node* node, Name* name) except -1 nogil
# Nowhere.
cdef int generate_effect(Codegen* gen, Node* node) except -1 nogil
# In that register, which is not written before the last step.
cdef int generate_into(Codegen* gen, Node* node, int destination) except -1 nogil
# In the next register, which is returned.
cdef int push_value(Codegen* gen, Node* node) except -1 nogil
# In any register that keeps it while the two lists of later expressions run. Either may be NULL.
cdef int generate_operand(Codegen* gen, Node* node, Node* later, Node* even_later) except -1 nogil
cdef int generate_constant(Codegen* gen, const Constant* constant) except -1 nogil
