"""Targets of binding and assignment."""

from jsengine.syntax.ast cimport (
    NODE_ARRAY, NODE_INDEX, NODE_MEMBER, NODE_OBJECT, NODE_ONLY_READ, NODE_PARENTHESIZED, Node, VariableKind,
)
from jsengine.syntax.state cimport Parser

ctypedef int (*NameVisitor)(Parser* parser, Node* identifier, void* detail) except -1 nogil

cdef Node* parse_binding_identifier(Parser* parser) except NULL nogil
# These three declare the names they bind as `kind`.
cdef Node* parse_binding_target(Parser* parser, VariableKind kind) except NULL nogil
cdef Node* parse_binding_element(Parser* parser, VariableKind kind) except NULL nogil
cdef Node* parse_binding_rest(Parser* parser, VariableKind kind) except NULL nogil
# The target itself, unless `=` follows.
cdef Node* parse_default(Parser* parser, Node* target, VariableKind kind) except NULL nogil
# Calls `visit` with each NODE_IDENTIFIER that a declaration, or any part of one, binds.
cdef int visit_bound_names(Parser* parser, Node* node, NameVisitor visit, void* detail) except -1 nogil
# Turns an array or object literal into an assignment pattern.
cdef int convert_to_pattern(Parser* parser, Node* literal) except -1 nogil
# Marks an expression as assigned, or rejects it. For the web's sake, sloppy code may assign to a call in some places.
cdef int require_simple_target(Parser* parser, Node* target, bint allow_call, const char* message) except -1 nogil


cdef inline bint is_pattern_literal(const Node* node) noexcept nogil:
    return node.kind in (NODE_ARRAY, NODE_OBJECT) and not node.flags & NODE_PARENTHESIZED


cdef inline void note_object_escapes(Node* expression) noexcept nogil:
    """Writing, deleting or calling a member does more to its object than read from it."""
    if expression.kind in (NODE_MEMBER, NODE_INDEX):
        expression.left.flags &= ~NODE_ONLY_READ
