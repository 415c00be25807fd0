"""Reading past types: https://www.typescriptlang.org/docs/handbook/2/types-from-types.html"""

from libc.stdint cimport uint32_t

from jsengine.base.limits cimport check_stack
from jsengine.syntax.literals cimport scan_template
from jsengine.syntax.primaries cimport parse_identifier_name, starts_property_key
from jsengine.syntax.scanner cimport (
    accept_token, expect_semicolon, expect_token, follows_newline, next_token, peek_token, seek_token,
)
from jsengine.syntax.state cimport Parser, reject_token
from jsengine.syntax.tokens cimport (
    TOKEN_ADD, TOKEN_ARROW, TOKEN_AS, TOKEN_ASSIGN, TOKEN_BIGINT, TOKEN_BIT_AND, TOKEN_BIT_OR, TOKEN_COLON, TOKEN_COMMA,
    TOKEN_CONST, TOKEN_DOT, TOKEN_ELLIPSIS, TOKEN_END, TOKEN_EXTENDS, TOKEN_FALSE, TOKEN_GET, TOKEN_GREATER,
    TOKEN_IDENTIFIER, TOKEN_IMPORT, TOKEN_IN, TOKEN_INSTANCEOF, TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET,
    TOKEN_LEFT_PARENTHESIS, TOKEN_LESS, TOKEN_NEW, TOKEN_NULL, TOKEN_NUMBER, TOKEN_PRIVATE_NAME, TOKEN_QUESTION,
    TOKEN_RIGHT_BRACE, TOKEN_RIGHT_BRACKET, TOKEN_RIGHT_PARENTHESIS, TOKEN_SET, TOKEN_SHIFT_LEFT, TOKEN_STRING,
    TOKEN_SUBTRACT, TOKEN_TEMPLATE_END, TOKEN_TEMPLATE_PART, TOKEN_THIS, TOKEN_TRUE, TOKEN_TYPEOF, TOKEN_VOID, Token,
    WORD_ABSTRACT, WORD_ASSERTS, WORD_INFER, WORD_IS, WORD_KEYOF, WORD_NONE, WORD_OUT, WORD_READONLY, WORD_UNIQUE,
)

cdef enum:
    # In `[a < b, c < d, ...]` each `<` looks like the start of type arguments that hold all the later ones.
    DEEPEST_GUESSED_TYPE_ARGUMENTS = 64


cdef int try_reading(Parser* parser, Guess guess, bint commits) except -1 nogil:
    cdef Token token = parser.token
    cdef uint32_t previous_end = parser.previous_end, depth = parser.type_argument_depth
    cdef bint was_guessing = parser.is_guessing
    cdef int found = 0
    parser.is_guessing = True
    try:
        found = guess(parser)
        return found
    finally:
        parser.is_guessing = was_guessing
        if not (found and commits):
            parser.token = token
            parser.previous_end = previous_end
        if parser.guessed_wrong:
            parser.guessed_wrong = False
            parser.type_argument_depth = depth
            parser.scratch.size = 0
            return 0


cdef inline bint opens_brackets(uint32_t kind) noexcept nogil:
    return kind in (TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET, TOKEN_LEFT_PARENTHESIS, TOKEN_TEMPLATE_PART)


cdef int skip_brackets(Parser* parser) except -1 nogil:
    cdef uint32_t opener = parser.token.kind, closer = TOKEN_RIGHT_BRACE
    if opener == TOKEN_LEFT_BRACKET:
        closer = TOKEN_RIGHT_BRACKET
    elif opener == TOKEN_LEFT_PARENTHESIS:
        closer = TOKEN_RIGHT_PARENTHESIS
    check_stack(parser.limits)
    while parser.token.kind == opener:
        next_token(parser)
        while parser.token.kind != closer:
            if opens_brackets(parser.token.kind):
                skip_brackets(parser)
            elif parser.token.kind in (TOKEN_END, TOKEN_RIGHT_BRACE, TOKEN_RIGHT_BRACKET, TOKEN_RIGHT_PARENTHESIS):
                reject_token(parser)
            else:
                next_token(parser)
        if opener == TOKEN_TEMPLATE_PART:
            scan_template(parser)
    return next_token(parser)


# Angle brackets

cdef int skip_closing_angle(Parser* parser) except -1 nogil:
    """It may be only the first character of a token, such as `>>` or `>=`."""
    if parser.bytes[parser.token.start] != c'>':
        reject_token(parser)
    return seek_token(parser, parser.token.start + 1)


cdef int skip_open_type_arguments(Parser* parser) except -1 nogil:
    parser.type_argument_depth += 1
    if parser.is_guessing and parser.type_argument_depth > DEEPEST_GUESSED_TYPE_ARGUMENTS:
        reject_token(parser)
    seek_token(parser, parser.token.start + 1)
    skip_type(parser)
    while accept_token(parser, TOKEN_COMMA) and parser.token.kind != TOKEN_GREATER:
        skip_type(parser)
    parser.type_argument_depth -= 1
    return 0


cdef int skip_type_arguments(Parser* parser) except -1 nogil:
    skip_open_type_arguments(parser)
    return skip_closing_angle(parser)


cdef int skip_type_parameter_list(Parser* parser) except -1 nogil:
    cdef uint32_t word
    next_token(parser)
    while True:
        while parser.token.kind in (TOKEN_CONST, TOKEN_IN):
            next_token(parser)
        word = word_of(&parser.token)
        skip_type_name(parser)
        if word == WORD_OUT and parser.token.kind >= TOKEN_IDENTIFIER:
            next_token(parser)
        if accept_token(parser, TOKEN_EXTENDS):
            skip_type(parser)
        if accept_token(parser, TOKEN_ASSIGN):
            skip_type(parser)
        if not accept_token(parser, TOKEN_COMMA) or parser.token.kind == TOKEN_GREATER:
            return skip_closing_angle(parser)


# Functions

cdef int skip_parameter_name(Parser* parser) except -1 nogil:
    if parser.token.kind in (TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET):
        return skip_brackets(parser)
    return next_token(parser) if parser.token.kind == TOKEN_THIS else skip_type_name(parser)


cdef int skip_parameter_types(Parser* parser) except -1 nogil:
    skip_type_parameters(parser)
    expect_token(parser, TOKEN_LEFT_PARENTHESIS)
    while not accept_token(parser, TOKEN_RIGHT_PARENTHESIS):
        accept_token(parser, TOKEN_ELLIPSIS)
        skip_parameter_name(parser)
        accept_token(parser, TOKEN_QUESTION)
        skip_annotation(parser)
        if parser.token.kind != TOKEN_RIGHT_PARENTHESIS:
            expect_token(parser, TOKEN_COMMA)
    return 0


cdef int skip_signature(Parser* parser) except -1 nogil:
    skip_parameter_types(parser)
    return skip_return_annotation(parser)


cdef int guess_parameters(Parser* parser) except -1 nogil:
    next_token(parser)
    if parser.token.kind in (TOKEN_RIGHT_PARENTHESIS, TOKEN_ELLIPSIS):
        return True
    skip_parameter_name(parser)
    if accept_token(parser, TOKEN_RIGHT_PARENTHESIS):
        return parser.token.kind == TOKEN_ARROW
    return parser.token.kind in (TOKEN_COLON, TOKEN_COMMA, TOKEN_QUESTION)


cdef bint starts_function_type(Parser* parser) except -1 nogil:
    if parser.token.kind == TOKEN_LEFT_PARENTHESIS:
        return try_reading(parser, guess_parameters, False)
    return parser.token.kind == TOKEN_LESS


cdef int skip_function_type(Parser* parser) except -1 nogil:
    skip_parameter_types(parser)
    expect_token(parser, TOKEN_ARROW)
    return skip_return_type(parser)


cdef int skip_return_type(Parser* parser) except -1 nogil:
    cdef Token following
    if word_of(&parser.token) == WORD_ASSERTS:
        peek_token(parser, 1, &following)
        if (following.kind >= TOKEN_IDENTIFIER or following.kind == TOKEN_THIS) and not follows_newline(&following):
            next_token(parser)
    skip_type(parser)
    if word_of(&parser.token) == WORD_IS and not follows_newline(&parser.token):
        next_token(parser)
        skip_type(parser)
    return 0


# Objects and tuples

cdef int skip_member_key(Parser* parser) except -1 nogil:
    """Also the brackets of an index signature or a mapped type."""
    if not starts_property_key(parser.token.kind):
        reject_token(parser)
    if not accept_token(parser, TOKEN_LEFT_BRACKET):
        return next_token(parser)
    skip_type(parser)
    if accept_token(parser, TOKEN_COLON) or accept_token(parser, TOKEN_IN):
        skip_type(parser)
        if accept_token(parser, TOKEN_AS):
            skip_type(parser)
    return expect_token(parser, TOKEN_RIGHT_BRACKET)


cdef inline int skip_sign(Parser* parser) except -1 nogil:
    return next_token(parser) if parser.token.kind in (TOKEN_ADD, TOKEN_SUBTRACT) else 0


cdef int skip_type_member(Parser* parser) except -1 nogil:
    cdef bint may_be_modifier
    if parser.token.kind not in (TOKEN_LEFT_PARENTHESIS, TOKEN_LESS):
        skip_sign(parser)
        may_be_modifier = parser.token.kind in (TOKEN_GET, TOKEN_SET) or word_of(&parser.token) == WORD_READONLY
        skip_member_key(parser)
        if may_be_modifier and starts_property_key(parser.token.kind):
            skip_member_key(parser)
        skip_sign(parser)
        accept_token(parser, TOKEN_QUESTION)
    if parser.token.kind in (TOKEN_LEFT_PARENTHESIS, TOKEN_LESS):
        return skip_signature(parser)
    return skip_annotation(parser)


cdef int skip_object_type(Parser* parser) except -1 nogil:
    expect_token(parser, TOKEN_LEFT_BRACE)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        skip_type_member(parser)
        if not accept_token(parser, TOKEN_COMMA):
            expect_semicolon(parser)
    return 0


cdef int guess_label(Parser* parser) except -1 nogil:
    next_token(parser)
    accept_token(parser, TOKEN_QUESTION)
    return accept_token(parser, TOKEN_COLON)


cdef int skip_tuple_type(Parser* parser) except -1 nogil:
    next_token(parser)
    while not accept_token(parser, TOKEN_RIGHT_BRACKET):
        accept_token(parser, TOKEN_ELLIPSIS)
        if parser.token.kind >= TOKEN_INSTANCEOF:
            try_reading(parser, guess_label, True)
        skip_type(parser)
        accept_token(parser, TOKEN_QUESTION)
        if parser.token.kind != TOKEN_RIGHT_BRACKET:
            expect_token(parser, TOKEN_COMMA)
    return 0


# Types

cdef inline int skip_type_name(Parser* parser) except -1 nogil:
    return next_token(parser) if parser.token.kind >= TOKEN_IDENTIFIER else reject_token(parser)


cdef inline int skip_rest_of_reference(Parser* parser) except -1 nogil:
    while accept_token(parser, TOKEN_DOT):
        if not accept_token(parser, TOKEN_PRIVATE_NAME):
            parse_identifier_name(parser)
    if parser.token.kind in (TOKEN_LESS, TOKEN_SHIFT_LEFT) and not follows_newline(&parser.token):
        skip_type_arguments(parser)
    return 0


cdef int skip_template_type(Parser* parser) except -1 nogil:
    while accept_token(parser, TOKEN_TEMPLATE_PART):
        skip_type(parser)
        if parser.token.kind != TOKEN_RIGHT_BRACE:
            reject_token(parser)
        scan_template(parser)
    return next_token(parser)


cdef int skip_branches(Parser* parser) except -1 nogil:
    """Of a conditional type, up to the last."""
    expect_token(parser, TOKEN_QUESTION)
    skip_type(parser)
    return expect_token(parser, TOKEN_COLON)


cdef int skip_operand_of(Parser* parser, uint32_t word, bint allow_conditional) except -1 nogil:
    """After a word that may be an operator, or else a name."""
    if word == WORD_ABSTRACT and accept_token(parser, TOKEN_NEW):
        return skip_function_type(parser)
    if word == WORD_INFER and parser.token.kind >= TOKEN_IDENTIFIER:
        next_token(parser)
        if accept_token(parser, TOKEN_EXTENDS):
            skip_union(parser, False)
            # Then it was no constraint, but the test of a conditional type.
            if allow_conditional and parser.token.kind == TOKEN_QUESTION:
                skip_branches(parser)
                skip_type(parser)
        return 0
    if word in (WORD_KEYOF, WORD_READONLY, WORD_UNIQUE) and (
        parser.token.kind > TOKEN_IN or opens_brackets(parser.token.kind)
        or TOKEN_NUMBER <= parser.token.kind <= TOKEN_TEMPLATE_END
    ):
        return skip_primary_type(parser, allow_conditional)
    return skip_rest_of_reference(parser)


cdef int skip_primary_type(Parser* parser, bint allow_conditional) except -1 nogil:
    cdef uint32_t kind = parser.token.kind, word
    check_stack(parser.limits)
    if kind >= TOKEN_IDENTIFIER:
        word = parser.token.name.word
        next_token(parser)
        return skip_rest_of_reference(parser) if word == WORD_NONE else skip_operand_of(parser, word, allow_conditional)
    elif kind in (
        TOKEN_STRING, TOKEN_NUMBER, TOKEN_BIGINT, TOKEN_VOID, TOKEN_NULL, TOKEN_TRUE, TOKEN_FALSE, TOKEN_THIS,
        TOKEN_CONST,
    ):
        return next_token(parser)
    elif kind == TOKEN_LEFT_BRACE:
        return skip_object_type(parser)
    elif kind == TOKEN_LEFT_BRACKET:
        return skip_tuple_type(parser)
    elif kind in (TOKEN_TEMPLATE_PART, TOKEN_TEMPLATE_END):
        return skip_template_type(parser)
    elif starts_function_type(parser) or accept_token(parser, TOKEN_NEW):
        return skip_function_type(parser)
    elif accept_token(parser, TOKEN_LEFT_PARENTHESIS):
        skip_type(parser)
        return expect_token(parser, TOKEN_RIGHT_PARENTHESIS)
    elif accept_token(parser, TOKEN_SUBTRACT):
        return next_token(parser) if parser.token.kind in (TOKEN_NUMBER, TOKEN_BIGINT) else reject_token(parser)
    if kind != TOKEN_IMPORT:
        expect_token(parser, TOKEN_TYPEOF)
    if parse_identifier_name(parser).token == TOKEN_IMPORT:
        if parser.token.kind != TOKEN_LEFT_PARENTHESIS:
            reject_token(parser)
        skip_brackets(parser)
    return skip_rest_of_reference(parser)


cdef int skip_union(Parser* parser, bint allow_conditional) except -1 nogil:
    """Or an intersection: how they group makes no difference here."""
    while True:
        while parser.token.kind in (TOKEN_BIT_OR, TOKEN_BIT_AND):
            next_token(parser)
        skip_primary_type(parser, allow_conditional)
        while parser.token.kind == TOKEN_LEFT_BRACKET and not follows_newline(&parser.token):
            next_token(parser)
            if parser.token.kind != TOKEN_RIGHT_BRACKET:
                skip_type(parser)
            expect_token(parser, TOKEN_RIGHT_BRACKET)
        if parser.token.kind not in (TOKEN_BIT_OR, TOKEN_BIT_AND):
            return 0


cdef int skip_type(Parser* parser) except -1 nogil:
    skip_union(parser, True)
    while parser.token.kind == TOKEN_EXTENDS and not follows_newline(&parser.token):
        next_token(parser)
        skip_union(parser, False)
        skip_branches(parser)
        skip_union(parser, True)
    return 0
