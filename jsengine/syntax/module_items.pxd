"""The top level of a module."""

from jsengine.syntax.ast cimport Node
from jsengine.syntax.state cimport Parser

# Fills the list at `tail`, and the result's ModuleSyntax.
cdef int parse_module_items(Parser* parser, Node** tail) except -1 nogil
