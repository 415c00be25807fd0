"""Classes."""

from jsengine.syntax.ast cimport Name, Node
from jsengine.syntax.state cimport Parser

cdef Node* parse_class_expression(Parser* parser) except NULL nogil
# `default_name` is bound if the class has no name, which is an error if that is NULL.
cdef Node* parse_class_declaration(Parser* parser, Name* default_name) except NULL nogil
