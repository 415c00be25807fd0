"""Statements and declarations."""

from jsengine.syntax.ast cimport Node
from jsengine.syntax.state cimport Parser
from jsengine.syntax.tokens cimport TokenKind

# These two fill the list at `tail`, and stop at the token `closer`. A body starts with its directives.
cdef int parse_body(Parser* parser, Node** tail, TokenKind closer) except -1 nogil
cdef int parse_statements(Parser* parser, Node** tail, TokenKind closer) except -1 nogil
cdef Node* parse_statement_or_declaration(Parser* parser) except NULL nogil
# Returns the new end of the list.
cdef Node** parse_directives(Parser* parser, Node** tail) except NULL nogil
# Whether `export` may come before it.
cdef bint starts_exportable_declaration(Parser* parser) except -1 nogil
