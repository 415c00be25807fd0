"""What TypeScript adds to classes and parameter lists."""

from jsengine.syntax.ast cimport FunctionNode, Node
from jsengine.syntax.state cimport Parser

cdef enum Modifier:
    MODIFIER_STATIC = 1 << 0
    MODIFIER_AMBIENT = 1 << 1  # `declare` or `abstract`: the member is only described

# Gives the Modifiers before a class member.
cdef int parse_modifiers(Parser* parser) except -1 nogil
cdef bint accept_index_signature(Parser* parser) except -1 nogil
# What may follow a class's name and `extends` clause, up to its body.
cdef int skip_implemented_types(Parser* parser) except -1 nogil
# The type and value of a field or variable that is only described.
cdef int skip_ambient_value(Parser* parser) except -1 nogil
cdef int skip_this_parameter(Parser* parser) except -1 nogil
# One that is no rest parameter. If it is a parameter property, it is added at `properties`, which moves on.
cdef Node* parse_typed_parameter(Parser* parser, FunctionNode* function, Node*** properties) except NULL nogil
