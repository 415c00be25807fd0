"""Class definitions, and the initializers of their fields."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Name, Node, Variable

# Loads the constructor. Its name is the key in the register `key`, or if that is zero `name`, which may be NULL.
cdef int generate_class(Codegen* gen, Node* node, Name* name, int key) except -1 nogil
# Defines a field on `this`, or runs a static block.
cdef int initialize_class_member(Codegen* gen, Node* member) except -1 nogil
cdef int stamp_brand(Codegen* gen, Variable* brand) except -1 nogil
