"""Primary expressions: names, parentheses, and the literals that contain other expressions."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.syntax.ast cimport NODE_COMPUTED, NODE_IDENTIFIER, NODE_PRIVATE_NAME, NODE_STRING, Name, Node
from jsengine.syntax.expressions cimport parse_assignment_or_pattern
from jsengine.syntax.scanner cimport next_token
from jsengine.syntax.scopes cimport new_reference
from jsengine.syntax.state cimport Parser, reject_token
from jsengine.syntax.tokens cimport (
    TOKEN_BIGINT, TOKEN_ELLIPSIS, TOKEN_EVAL, TOKEN_IDENTIFIER, TOKEN_INSTANCEOF, TOKEN_LEFT_BRACKET,
    TOKEN_LEFT_PARENTHESIS, TOKEN_LESS, TOKEN_NUMBER, TOKEN_PRIVATE_NAME, TOKEN_STRING, Token, TokenKind,
)


cdef Node* parse_primary(Parser* parser) except NULL nogil
cdef Node* parse_template(Parser* parser, bint tagged) except NULL nogil
cdef Node* parse_spread(Parser* parser, Node* container) except NULL nogil
# Rejects a name that is no identifier here. A binding also may not be `eval` or `arguments` in strict code.
cdef int check_identifier(Parser* parser, const Name* name, uint32_t position, bint binding) except -1 nogil
cdef int note_await(Parser* parser) except -1 nogil
# A key into `member.left`. It may be a private name, which the caller declares, if `in_class`.
cdef int parse_property_key(Parser* parser, Node* member, bint in_class) except -1 nogil
# Reads the key with any `get`, `set`, `async` or `*` before it. Sets `member.op`, and returns the SyntaxFlags.
cdef int parse_member_head(Parser* parser, Node* member, bint in_class) except -1 nogil


cdef inline Name* parse_identifier_name(Parser* parser) except NULL nogil:
    """Any word, reserved or not."""
    cdef Name* name = parser.token.name
    if unlikely(parser.token.kind < TOKEN_INSTANCEOF):
        reject_token(parser)
    next_token(parser)
    return name


cdef inline Name* parse_identifier(Parser* parser, bint binding) except NULL nogil:
    cdef Name* name = parser.token.name
    if unlikely(parser.token.kind < TOKEN_IDENTIFIER):
        reject_token(parser)
    if unlikely(name.token >= TOKEN_EVAL):
        check_identifier(parser, name, parser.token.start, binding)
    next_token(parser)
    return name


cdef inline Node* parse_plain_identifier(Parser* parser) except NULL nogil:
    cdef uint32_t start = parser.token.start
    return new_reference(parser, NODE_IDENTIFIER, parse_identifier(parser, False), start)


cdef inline Node* parse_private_name(Parser* parser) except NULL nogil:
    cdef Token token = parser.token
    next_token(parser)
    return new_reference(parser, NODE_PRIVATE_NAME, token.name, token.start)


cdef inline Node* parse_element(Parser* parser, Node* container) except NULL nogil:
    """An argument, or an element of an array."""
    if unlikely(parser.token.kind == TOKEN_ELLIPSIS):
        return parse_spread(parser, container)
    return parse_assignment_or_pattern(parser, True)


cdef inline bint starts_property_key(uint32_t kind) noexcept nogil:
    return kind >= TOKEN_INSTANCEOF or kind in (
        TOKEN_STRING, TOKEN_NUMBER, TOKEN_BIGINT, TOKEN_LEFT_BRACKET, TOKEN_PRIVATE_NAME
    )


cdef inline bint starts_parameters(const Parser* parser) noexcept nogil:
    return parser.token.kind == TOKEN_LEFT_PARENTHESIS or (parser.token.kind == TOKEN_LESS and parser.typescript)


cdef inline bint is_key_named(const Node* member, TokenKind token) noexcept nogil:
    return not member.flags & NODE_COMPUTED and member.left.kind == NODE_STRING and member.left.name.token == token
