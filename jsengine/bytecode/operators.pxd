"""Operators and assignments. These leave a value in the accumulator, and the caller frees their registers."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.emitter cimport Label
from jsengine.syntax.ast cimport Name, Node

cdef int generate_unary(Codegen* gen, Node* node) except -1 nogil
cdef int generate_binary(Codegen* gen, Node* node) except -1 nogil
cdef int generate_logical(Codegen* gen, Node* node) except -1 nogil
cdef int generate_assignment(Codegen* gen, Node* node, bint needs_value) except -1 nogil
# target = value, for a declaration too.
cdef int generate_plain_assignment(Codegen* gen, Node* target, Node* value, bint needs_value) except -1 nogil
cdef int generate_update(Codegen* gen, Node* node, bint needs_value) except -1 nogil
# For a variable in a register: returns a new register with the old value.
cdef int push_postfix_update(Codegen* gen, Node* node) except -1 nogil
# The name that an anonymous function gets by being assigned to the target, or NULL.
cdef Name* name_given_by(Node* target) noexcept nogil
# Jumps if the truth of the expression equals `sense`. The accumulator is left with nothing useful.
cdef int generate_branch(Codegen* gen, Node* node, bint sense, Label* target) except -1 nogil
