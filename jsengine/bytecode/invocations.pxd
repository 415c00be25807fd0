"""Calls of every kind. These leave the result in the accumulator, and the caller frees their registers."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Node

cdef int generate_call(Codegen* gen, Node* node) except -1 nogil
cdef int generate_new(Codegen* gen, Node* node) except -1 nogil
cdef int generate_super_call(Codegen* gen, Node* node) except -1 nogil
cdef int generate_tagged_template(Codegen* gen, Node* node) except -1 nogil
# Calls the initializer that the NODE_HIDDEN refers to, if there is one, on the new instance.
cdef int initialize_instance(Codegen* gen, Node* initializer, int instance) except -1 nogil
