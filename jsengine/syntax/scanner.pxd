"""Tokens, one at a time. The scanner knows no context: the parser asks for a / or } to be read again when it
starts a regular expression or continues a template, and checks for itself what strict code forbids.
"""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.syntax.state cimport Parser, reject_token
from jsengine.syntax.tokens cimport TOKEN_AFTER_NEWLINE, TOKEN_END, TOKEN_RIGHT_BRACE, TOKEN_SEMICOLON, Token, TokenKind


cdef int next_token(Parser* parser) except -1 nogil
# Goes on from `position`, as if a token had just ended there.
cdef int seek_token(Parser* parser, uint32_t position) except -1 nogil
# The token `distance` after the current one.
cdef int peek_token(Parser* parser, int distance, Token* token) except -1 nogil
# Returns the end of the identifier characters from `position`, which may hold no escapes.
cdef uint32_t skip_identifier_characters(const Parser* parser, uint32_t position) noexcept nogil


cdef inline bint accept_token(Parser* parser, TokenKind kind) except -1 nogil:
    if parser.token.kind != <uint32_t>kind:
        return False
    next_token(parser)
    return True


cdef inline int expect_token(Parser* parser, TokenKind kind) except -1 nogil:
    if unlikely(parser.token.kind != <uint32_t>kind):
        return reject_token(parser)
    return next_token(parser)


cdef inline bint follows_newline(const Token* token) noexcept nogil:
    return token.flags & TOKEN_AFTER_NEWLINE


cdef inline bint at_statement_end(const Parser* parser) noexcept nogil:
    return parser.token.kind in (TOKEN_SEMICOLON, TOKEN_RIGHT_BRACE, TOKEN_END) or follows_newline(&parser.token)


cdef inline int expect_semicolon(Parser* parser) except -1 nogil:
    # https://tc39.es/ecma262/#sec-automatic-semicolon-insertion
    if parser.token.kind == TOKEN_SEMICOLON:
        return next_token(parser)
    return 0 if at_statement_end(parser) else reject_token(parser)
