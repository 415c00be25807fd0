"""Code for the parts of TypeScript that mean something at run time."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Node

cdef int generate_namespace(Codegen* gen, Node* node) except -1 nogil
cdef int generate_alias(Codegen* gen, Node* node) except -1 nogil
# For a reference to a VARIABLE_MEMBER. The store keeps the accumulator.
cdef int load_namespace_member(Codegen* gen, Node* node) except -1 nogil
cdef int store_namespace_member(Codegen* gen, Node* node) except -1 nogil
# They come before the fields, whose initializers may read them.
cdef int define_parameter_properties(Codegen* gen, int instance) except -1 nogil
