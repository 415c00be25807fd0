"""Enums and namespaces, each of which is a NODE_NAMESPACE."""

from jsengine.syntax.ast cimport Node
from jsengine.syntax.state cimport Parser

cdef Node* parse_enum(Parser* parser, bint is_member) except NULL nogil
# A NODE_ERASED if it holds only types.
cdef Node* parse_namespace(Parser* parser, bint is_member) except NULL nogil
# Just before the file's scope is closed: lets each block of a namespace or enum see what its other blocks export.
cdef int merge_namespaces(Parser* parser) except -1 nogil
