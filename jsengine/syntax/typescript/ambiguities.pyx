"""Telling type arguments from comparisons, and return types from the colons of conditionals, as `tsc` does."""

from libc.stdint cimport uint32_t
from libc.string cimport strchr, strncmp, strstr

from jsengine.base.text cimport ascii_text
from jsengine.syntax.ast cimport (
    NODE_ARRAY, NODE_ASSIGN, NODE_IDENTIFIER, NODE_OBJECT, NODE_PARENTHESIZED, NODE_SEQUENCE, Node,
)
from jsengine.syntax.expressions cimport is_async_call, parse_assignment
from jsengine.syntax.functions cimport go_back_to_arrow
from jsengine.syntax.scanner cimport accept_token, follows_newline, next_token, skip_identifier_characters
from jsengine.syntax.state cimport Parser, is_remembered, remember_position
from jsengine.syntax.tokens cimport (
    TOKEN_ADD, TOKEN_ARROW, TOKEN_AS, TOKEN_ASYNC, TOKEN_BIT_NOT, TOKEN_COLON, TOKEN_DECREMENT, TOKEN_DIVIDE,
    TOKEN_GREATER, TOKEN_IDENTIFIER, TOKEN_IN, TOKEN_INCREMENT, TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET,
    TOKEN_LEFT_PARENTHESIS, TOKEN_LESS, TOKEN_NOT, TOKEN_NUMBER, TOKEN_PRIVATE_NAME, TOKEN_SATISFIES, TOKEN_SUBTRACT,
    Token,
)
from jsengine.syntax.typescript.types cimport (
    skip_open_type_arguments, skip_return_type, skip_type_arguments, skip_type_parameter_list, starts_function_type,
    try_reading,
)

cdef enum:
    # What may follow a colon, before `=>`.
    ONLY_A_TYPE = 1
    TYPE_OR_PARAMETERS = 2


cdef bint starts_operand(uint32_t kind) noexcept nogil:
    if kind > TOKEN_IN:
        return kind not in (TOKEN_AS, TOKEN_SATISFIES)
    return TOKEN_NUMBER <= kind <= TOKEN_PRIVATE_NAME or kind in (
        TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET, TOKEN_NOT, TOKEN_BIT_NOT, TOKEN_INCREMENT, TOKEN_DECREMENT, TOKEN_DIVIDE
    )


cdef int guess_type_arguments(Parser* parser) except -1 nogil:
    skip_open_type_arguments(parser)
    if not accept_token(parser, TOKEN_GREATER):
        return False
    if parser.token.kind in (TOKEN_ADD, TOKEN_SUBTRACT, TOKEN_LESS, TOKEN_GREATER):
        return False
    return follows_newline(&parser.token) or not starts_operand(parser.token.kind)


cdef bint skip_type_suffix(Parser* parser) except -1 nogil:
    if parser.token.kind != TOKEN_NOT:
        return try_reading(parser, guess_type_arguments, True)
    return not follows_newline(&parser.token) and accept_token(parser, TOKEN_NOT)


cdef int guess_type_parameters(Parser* parser) except -1 nogil:
    skip_type_parameter_list(parser)
    return parser.token.kind == TOKEN_LEFT_PARENTHESIS


cdef int skip_type_prefix(Parser* parser) except -1 nogil:
    parser.possible_tag = parser.token.end
    return 0 if try_reading(parser, guess_type_parameters, True) else skip_type_arguments(parser)


cdef int guess_generic_arrow(Parser* parser) except -1 nogil:
    next_token(parser)
    return guess_type_parameters(parser)


cdef int guess_generic_call(Parser* parser) except -1 nogil:
    next_token(parser)
    return guess_type_arguments(parser)


cdef bint starts_generic_arrow(Parser* parser) except -1 nogil:
    """Like `async(x)`, `async<T>(x)` is a call until an arrow or an annotation shows otherwise."""
    return try_reading(parser, guess_generic_arrow, False) and not try_reading(parser, guess_generic_call, False)


cdef int guess_return_type(Parser* parser) except -1 nogil:
    next_token(parser)
    cdef Token first = parser.token
    cdef bint is_function = starts_function_type(parser)
    skip_return_type(parser)
    if parser.token.kind != TOKEN_ARROW:
        return 0
    if is_function or (first.kind >= TOKEN_IDENTIFIER and first.end == parser.previous_end):
        return TYPE_OR_PARAMETERS
    return ONLY_A_TYPE


cdef bint has_another_colon(Parser* parser) except -1 nogil:
    """In `a ? (b) : c => d` the colon is the conditional's, unless that can have a later one."""
    cdef Token colon = parser.token
    cdef uint32_t previous_end = parser.previous_end
    next_token(parser)
    parse_assignment(parser, True)
    if parser.token.kind == TOKEN_COLON:
        return True
    # Otherwise a chain of these would double the work at each link.
    remember_position(parser, &parser.plain_colons, colon.start)
    go_back_to_arrow(parser, colon.start, False)
    parser.token = colon
    parser.previous_end = previous_end
    return False


cdef bint has_return_type(Parser* parser, const Node* head, uint32_t start, uint32_t first) except -1 nogil:
    if first == TOKEN_ASYNC:
        if not is_async_call(head):
            return False
    elif not head.flags & NODE_PARENTHESIZED or head.kind not in (
        NODE_IDENTIFIER, NODE_SEQUENCE, NODE_ASSIGN, NODE_OBJECT, NODE_ARRAY
    ):
        return False
    # When an arrow function is parsed by itself, the conditional that its body ends in is not there to say so.
    if parser.code.summary != NULL and parser.token.start >= parser.code.summary.end:
        return False
    if is_remembered(parser, &parser.plain_colons, parser.token.start):
        return False
    cdef int found = try_reading(parser, guess_return_type, False)
    if found == TYPE_OR_PARAMETERS and start == parser.consequent_start and first != TOKEN_ASYNC:
        return has_another_colon(parser)
    return found != 0


cdef bint is_jsx_tag(const Parser* parser, uint32_t name_start) noexcept nogil:
    """Whether it has a closing tag, or else the error lies inside it and it may close itself."""
    cdef const char* name = <const char*>parser.bytes + name_start
    cdef size_t length = skip_identifier_characters(parser, name_start) - name_start
    cdef const char* closer = strstr(name, "</")
    while closer != NULL:
        if strncmp(closer + 2, name, length) == 0 and closer[2 + length] in (c'>', c'.', c'-'):
            return True
        closer = strstr(closer + 2, "</")
    closer = strstr(name, "/>")
    return closer != NULL and <const char*>parser.bytes + parser.result.error_position < strchr(name, c'>')


cdef void blame_jsx(Parser* parser) noexcept nogil:
    if parser.possible_tag and is_jsx_tag(parser, parser.possible_tag):
        parser.result.error_message = ascii_text("JSX is not supported")
        parser.result.error_position = parser.possible_tag - 1
