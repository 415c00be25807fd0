"""Modifiers, index signatures and parameter properties."""

from libc.stdint cimport uint32_t

from jsengine.syntax.ast cimport (
    FunctionNode, NODE_IDENTIFIER, Node, SYNTAX_BASE_CONSTRUCTOR, SYNTAX_DERIVED_CONSTRUCTOR, VARIABLE_ESCAPES,
    VARIABLE_PARAMETER, VARIABLE_USED,
)
from jsengine.syntax.patterns cimport parse_binding_target, parse_default
from jsengine.syntax.primaries cimport parse_identifier_name, starts_property_key
from jsengine.syntax.scanner cimport (
    accept_token, expect_semicolon, expect_token, follows_newline, next_token, peek_token,
)
from jsengine.syntax.state cimport Parser, append_node, finish_node, new_node, reject_at
from jsengine.syntax.tokens cimport (
    TOKEN_ASSIGN, TOKEN_COLON, TOKEN_COMMA, TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET, TOKEN_LESS, TOKEN_MULTIPLY,
    TOKEN_QUESTION, TOKEN_RIGHT_PARENTHESIS, TOKEN_SHIFT_LEFT, TOKEN_STATIC, TOKEN_THIS, Token, WORD_ABSTRACT,
    WORD_ACCESSOR, WORD_DECLARE, WORD_IMPLEMENTS, WORD_PUBLIC, WORD_READONLY,
)
from jsengine.syntax.typescript.types cimport (
    skip_annotation, skip_type, skip_type_arguments, skip_type_member, try_reading, word_of,
)


cdef bint is_modifier(Parser* parser) except -1 nogil:
    """Whether the word is one, and not the name of a member or parameter."""
    cdef Token following
    peek_token(parser, 1, &following)
    if follows_newline(&following) and parser.token.kind != TOKEN_STATIC:
        return False
    return starts_property_key(following.kind) or following.kind in (TOKEN_MULTIPLY, TOKEN_LEFT_BRACE)


cdef int parse_modifiers(Parser* parser) except -1 nogil:
    cdef int modifiers = 0
    cdef uint32_t word
    while True:
        word = word_of(&parser.token)
        if not (WORD_DECLARE <= word <= WORD_READONLY or parser.token.kind == TOKEN_STATIC) or not is_modifier(parser):
            return modifiers
        if parser.token.kind == TOKEN_STATIC:
            if modifiers & MODIFIER_STATIC:
                return modifiers
            modifiers |= MODIFIER_STATIC
        elif word in (WORD_DECLARE, WORD_ABSTRACT):
            modifiers |= MODIFIER_AMBIENT
        elif word == WORD_ACCESSOR and not modifiers & MODIFIER_AMBIENT:
            reject_at(parser, parser.token.start, "Decorators, and `accessor` fields, are not supported")
        next_token(parser)


cdef int guess_index_signature(Parser* parser) except -1 nogil:
    next_token(parser)
    parse_identifier_name(parser)
    return parser.token.kind == TOKEN_COLON


cdef bint accept_index_signature(Parser* parser) except -1 nogil:
    if parser.token.kind != TOKEN_LEFT_BRACKET or not try_reading(parser, guess_index_signature, False):
        return False
    skip_type_member(parser)
    if not accept_token(parser, TOKEN_COMMA):
        expect_semicolon(parser)
    return True


cdef int skip_implemented_types(Parser* parser) except -1 nogil:
    if parser.token.kind in (TOKEN_LESS, TOKEN_SHIFT_LEFT):
        skip_type_arguments(parser)
    if word_of(&parser.token) == WORD_IMPLEMENTS:
        next_token(parser)
        skip_type(parser)
        while accept_token(parser, TOKEN_COMMA):
            skip_type(parser)
    return 0


cdef int skip_ambient_value(Parser* parser) except -1 nogil:
    skip_annotation(parser)
    # Only a literal or an enum's member may be given, and those are types too.
    return skip_type(parser) if accept_token(parser, TOKEN_ASSIGN) else 0


cdef int skip_this_parameter(Parser* parser) except -1 nogil:
    if accept_token(parser, TOKEN_THIS):
        skip_annotation(parser)
        if parser.token.kind != TOKEN_RIGHT_PARENTHESIS:
            expect_token(parser, TOKEN_COMMA)
    return 0


cdef Node* parse_typed_parameter(Parser* parser, FunctionNode* function, Node*** properties) except NULL nogil:
    cdef uint32_t start = parser.token.start
    while WORD_PUBLIC <= word_of(&parser.token) <= WORD_READONLY and is_modifier(parser):
        next_token(parser)
    cdef Node* target = parse_binding_target(parser, VARIABLE_PARAMETER)
    cdef Node* copy
    if target.start != start:
        if function.kind not in (SYNTAX_BASE_CONSTRUCTOR, SYNTAX_DERIVED_CONSTRUCTOR):
            reject_at(parser, start, "Only a constructor can have parameter properties")
        if target.kind != NODE_IDENTIFIER:
            reject_at(parser, start, "A parameter property cannot be a pattern")
        copy = finish_node(parser, new_node(parser, NODE_IDENTIFIER, target.start))
        copy.name = target.name
        copy.data.variable = target.data.variable
        copy.data.variable.flags |= VARIABLE_USED | VARIABLE_ESCAPES
        properties[0] = append_node(properties[0], copy)
        function.property_count += 1
    accept_token(parser, TOKEN_QUESTION)
    skip_annotation(parser)
    return parse_default(parser, target, VARIABLE_PARAMETER)
