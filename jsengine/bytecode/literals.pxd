"""Literals that allocate, and the members that object literals and classes have in common."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Node

# How the helper define_method defines one.
cdef enum MethodFlag:
    METHOD_IS_GETTER = 1
    METHOD_IS_SETTER = 2
    METHOD_IS_ENUMERABLE = 4
    METHOD_NEEDS_NAME = 8

# These leave the value in the accumulator.
cdef int generate_array_literal(Codegen* gen, Node* elements) except -1 nogil
cdef int generate_object_literal(Codegen* gen, Node* node) except -1 nogil
cdef int generate_template_literal(Codegen* gen, Node* node) except -1 nogil
cdef int generate_regexp_literal(Codegen* gen, Node* node) except -1 nogil
cdef int generate_bigint_literal(Codegen* gen, Node* node) except -1 nogil
# The closure of a NODE_PROPERTY's function, with `home` as its home object.
cdef int generate_method_closure(Codegen* gen, Node* member, int home) except -1 nogil
# The value of a member whose key is in a register.
cdef int generate_keyed_value(Codegen* gen, Node* value, int key) except -1 nogil

cdef int append_elements(Codegen* gen, int array, Node* elements) except -1 nogil
cdef int push_member_key(Codegen* gen, Node* member) except -1 nogil
cdef int generate_method_definition(Codegen* gen, Node* member, int owner, bint enumerable) except -1 nogil
