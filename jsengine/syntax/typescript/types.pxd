"""The grammar of types. Nothing here makes a node or touches a scope, so any of it may be tried and taken back."""

from libc.stdint cimport uint32_t

from jsengine.syntax.scanner cimport next_token
from jsengine.syntax.state cimport Parser
from jsengine.syntax.tokens cimport TOKEN_COLON, TOKEN_HAS_ESCAPE, TOKEN_IDENTIFIER, TOKEN_LESS, Token, WORD_NONE

# Reads on, and gives zero if what it read is not what it was looking for.
ctypedef int (*Guess)(Parser* parser) except -1 nogil

# What `guess` gives, or zero after a syntax error. With zero, or unless it `commits`, the parser is back where it was.
cdef int try_reading(Parser* parser, Guess guess, bint commits) except -1 nogil

cdef int skip_type(Parser* parser) except -1 nogil
# Also a predicate, such as `x is T`.
cdef int skip_return_type(Parser* parser) except -1 nogil
cdef int skip_object_type(Parser* parser) except -1 nogil
# One member of an object type, without its separator.
cdef int skip_type_member(Parser* parser) except -1 nogil
# Type parameters, parameters and any `: type`.
cdef int skip_signature(Parser* parser) except -1 nogil
# From an opening bracket of any kind past its partner. No regular expression may lie between them.
cdef int skip_brackets(Parser* parser) except -1 nogil
cdef bint starts_function_type(Parser* parser) except -1 nogil
# These start at the `<`. The last stops at the token that starts with the closing `>`.
cdef int skip_type_parameter_list(Parser* parser) except -1 nogil
cdef int skip_type_arguments(Parser* parser) except -1 nogil
cdef int skip_open_type_arguments(Parser* parser) except -1 nogil


cdef inline uint32_t word_of(const Token* token) noexcept nogil:
    return token.name.word if token.kind >= TOKEN_IDENTIFIER and not token.flags & TOKEN_HAS_ESCAPE else WORD_NONE


cdef inline int skip_annotation(Parser* parser) except -1 nogil:
    if parser.token.kind != TOKEN_COLON:
        return 0
    next_token(parser)
    return skip_type(parser)


cdef inline int skip_return_annotation(Parser* parser) except -1 nogil:
    if parser.token.kind != TOKEN_COLON:
        return 0
    next_token(parser)
    return skip_return_type(parser)


cdef inline int skip_type_parameters(Parser* parser) except -1 nogil:
    return skip_type_parameter_list(parser) if parser.token.kind == TOKEN_LESS else 0
