"""Type aliases, interfaces, ambient declarations, and TypeScript's own forms of `import` and `export`."""

from libc.stdint cimport uint32_t

from jsengine.syntax.ast cimport (
    NODE_ALIAS, NODE_ASSIGN, NODE_ERASED, NODE_EXPRESSION_STATEMENT, NODE_IDENTIFIER, NODE_MEMBER, NODE_OPTIONAL,
    NODE_OPTIONAL_CHAIN, Name, Node, VARIABLE_CONST,
)
from jsengine.syntax.classes cimport parse_class_declaration
from jsengine.syntax.expressions cimport parse_assignment, parse_left_hand_side
from jsengine.syntax.module_items cimport parse_export_name
from jsengine.syntax.names cimport intern_ascii_name
from jsengine.syntax.parser cimport GOAL_COMMONJS
from jsengine.syntax.patterns cimport parse_binding_target
from jsengine.syntax.primaries cimport parse_identifier_name, parse_plain_identifier
from jsengine.syntax.scanner cimport (
    accept_token, expect_semicolon, expect_token, follows_newline, next_token, peek_token,
)
from jsengine.syntax.scopes cimport new_reference
from jsengine.syntax.state cimport Parser, finish_node, new_node, reject_at, reject_token
from jsengine.syntax.tokens cimport (
    TOKEN_AS, TOKEN_ASSIGN, TOKEN_CLASS, TOKEN_COMMA, TOKEN_CONST, TOKEN_DEFAULT, TOKEN_DOT, TOKEN_ENUM, TOKEN_EXPORT,
    TOKEN_EXTENDS, TOKEN_FROM, TOKEN_FUNCTION, TOKEN_IDENTIFIER, TOKEN_IMPORT, TOKEN_INSTANCEOF, TOKEN_LEFT_BRACE,
    TOKEN_LEFT_BRACKET, TOKEN_LEFT_PARENTHESIS, TOKEN_LET, TOKEN_MULTIPLY, TOKEN_RIGHT_BRACE, TOKEN_SATISFIES,
    TOKEN_STRING, TOKEN_VAR, TOKEN_WITH, Token, WORD_ABSTRACT, WORD_DECLARE, WORD_GLOBAL, WORD_INTERFACE, WORD_MODULE,
    WORD_NAMESPACE, WORD_TYPE,
)
from jsengine.syntax.typescript.members cimport skip_ambient_value, skip_implemented_types
from jsengine.syntax.typescript.namespaces cimport parse_enum, parse_namespace
from jsengine.syntax.typescript.types cimport (
    skip_brackets, skip_object_type, skip_signature, skip_type, skip_type_parameters, try_reading, word_of,
)


cdef bint starts_declaration(Parser* parser) except -1 nogil:
    cdef uint32_t kind = parser.token.kind, word = word_of(&parser.token)
    cdef Token following
    if kind != TOKEN_CONST and not WORD_TYPE <= word <= WORD_ABSTRACT:
        return kind == TOKEN_ENUM
    peek_token(parser, 1, &following)
    if kind == TOKEN_CONST:
        return following.kind == TOKEN_ENUM
    if follows_newline(&following):
        return False
    if word == WORD_ABSTRACT:
        return following.kind == TOKEN_CLASS
    if word == WORD_DECLARE:
        return WORD_GLOBAL <= word_of(&following) <= WORD_ABSTRACT or following.kind in (
            TOKEN_VAR, TOKEN_LET, TOKEN_CONST, TOKEN_FUNCTION, TOKEN_CLASS, TOKEN_ENUM
        )
    return following.kind >= TOKEN_IDENTIFIER and following.kind not in (TOKEN_AS, TOKEN_SATISFIES)


cdef bint starts_type_import(Parser* parser) except -1 nogil:
    """After `import`. The word `type` may also be the name of a default import."""
    cdef Token following
    if word_of(&parser.token) != WORD_TYPE:
        return False
    peek_token(parser, 1, &following)
    if following.kind != TOKEN_FROM:
        return following.kind >= TOKEN_IDENTIFIER or following.kind in (TOKEN_LEFT_BRACE, TOKEN_MULTIPLY)
    peek_token(parser, 2, &following)
    return following.kind != TOKEN_STRING


cdef int guess_import(Parser* parser) except -1 nogil:
    next_token(parser)
    if starts_type_import(parser):
        return True
    parse_identifier_name(parser)
    return parser.token.kind == TOKEN_ASSIGN


cdef int guess_export(Parser* parser) except -1 nogil:
    next_token(parser)
    if accept_token(parser, TOKEN_DEFAULT):
        return word_of(&parser.token) == WORD_INTERFACE
    return parser.token.kind in (TOKEN_ASSIGN, TOKEN_AS) or word_of(&parser.token) in (
        WORD_TYPE, WORD_INTERFACE, WORD_DECLARE
    )


cdef bint starts_typescript_statement(Parser* parser) except -1 nogil:
    if parser.token.kind == TOKEN_IMPORT:
        return at_top_level(parser) and try_reading(parser, guess_import, False)
    if parser.token.kind == TOKEN_EXPORT:
        return at_top_level(parser) and try_reading(parser, guess_export, False)
    return starts_declaration(parser)


# What is erased

cdef int skip_declared_name(Parser* parser) except -1 nogil:
    if parser.token.kind < TOKEN_IDENTIFIER:
        reject_token(parser)
    parser.token.name.is_erased = True
    return next_token(parser)


cdef int skip_head(Parser* parser) except -1 nogil:
    """Of an interface or an ambient class, from its keyword to its body."""
    next_token(parser)
    skip_declared_name(parser)
    skip_type_parameters(parser)
    if accept_token(parser, TOKEN_EXTENDS):
        skip_type(parser)
        while accept_token(parser, TOKEN_COMMA):
            skip_type(parser)
    return skip_implemented_types(parser)


cdef int skip_type_alias(Parser* parser) except -1 nogil:
    skip_declared_name(parser)
    skip_type_parameters(parser)
    expect_token(parser, TOKEN_ASSIGN)
    skip_type(parser)
    return expect_semicolon(parser)


cdef int skip_ambient_body(Parser* parser) except -1 nogil:
    return skip_brackets(parser) if parser.token.kind == TOKEN_LEFT_BRACE else reject_token(parser)


cdef int skip_ambient_variables(Parser* parser) except -1 nogil:
    while True:
        if parser.token.kind in (TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET):
            skip_brackets(parser)
        else:
            skip_declared_name(parser)
        skip_ambient_value(parser)
        if not accept_token(parser, TOKEN_COMMA):
            return expect_semicolon(parser)


cdef int skip_declaration(Parser* parser) except -1 nogil:
    """An interface, a type alias, or whatever follows `declare`."""
    if word_of(&parser.token) == WORD_DECLARE:
        next_token(parser)
    skip_abstract(parser)
    cdef uint32_t kind = parser.token.kind, word = word_of(&parser.token)
    if word == WORD_INTERFACE or kind == TOKEN_CLASS:
        skip_head(parser)
        return skip_object_type(parser) if word == WORD_INTERFACE else skip_ambient_body(parser)
    if not WORD_GLOBAL <= word <= WORD_MODULE and kind not in (
        TOKEN_VAR, TOKEN_LET, TOKEN_CONST, TOKEN_FUNCTION, TOKEN_ENUM
    ):
        reject_token(parser)
    next_token(parser)
    if word == WORD_TYPE:
        return skip_type_alias(parser)
    if kind == TOKEN_FUNCTION:
        skip_declared_name(parser)
        skip_signature(parser)
        return expect_semicolon(parser)
    if kind in (TOKEN_VAR, TOKEN_LET, TOKEN_CONST) and not accept_token(parser, TOKEN_ENUM):
        return skip_ambient_variables(parser)
    if word == WORD_MODULE and accept_token(parser, TOKEN_STRING):
        return skip_brackets(parser) if parser.token.kind == TOKEN_LEFT_BRACE else expect_semicolon(parser)
    if word != WORD_GLOBAL:
        skip_declared_name(parser)
        while accept_token(parser, TOKEN_DOT):
            parse_identifier_name(parser)
    return skip_ambient_body(parser)


cdef int skip_specifier(Parser* parser) except -1 nogil:
    cdef Name* name = parse_export_name(parser).name
    if accept_token(parser, TOKEN_AS):
        name = parse_export_name(parser).name
    name.is_erased = True
    return 0 if parser.token.kind == TOKEN_RIGHT_BRACE else expect_token(parser, TOKEN_COMMA)


cdef int skip_type_clause(Parser* parser) except -1 nogil:
    """What follows `import type` or `export type`, if that is no type alias."""
    if accept_token(parser, TOKEN_LEFT_BRACE):
        while not accept_token(parser, TOKEN_RIGHT_BRACE):
            skip_specifier(parser)
    elif not accept_token(parser, TOKEN_MULTIPLY) or accept_token(parser, TOKEN_AS):
        parse_export_name(parser).name.is_erased = True
    if accept_token(parser, TOKEN_ASSIGN):
        skip_type(parser)
        if parser.token.kind == TOKEN_LEFT_PARENTHESIS and not follows_newline(&parser.token):
            skip_brackets(parser)
    elif accept_token(parser, TOKEN_FROM):
        expect_token(parser, TOKEN_STRING)
        if accept_token(parser, TOKEN_WITH):
            skip_ambient_body(parser)
    return expect_semicolon(parser)


cdef int guess_type_specifier(Parser* parser) except -1 nogil:
    """With the modifier it has two words or four; without, as in `type as as`, one or three."""
    cdef int count = 0
    while count <= 4 and (parser.token.kind >= TOKEN_INSTANCEOF or parser.token.kind == TOKEN_STRING):
        next_token(parser)
        count += 1
    return count % 2 == 0


cdef bint accept_type_specifier(Parser* parser) except -1 nogil:
    if word_of(&parser.token) != WORD_TYPE or not try_reading(parser, guess_type_specifier, False):
        return False
    next_token(parser)
    skip_specifier(parser)
    return True


cdef int skip_abstract(Parser* parser) except -1 nogil:
    return next_token(parser) if word_of(&parser.token) == WORD_ABSTRACT and starts_declaration(parser) else 0


# What is run

cdef Node* new_member(Parser* parser, Node* subject, Name* name) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_MEMBER, subject.start)
    node.left = subject
    node.name = name
    return finish_node(parser, node)


cdef Node* parse_aliased(Parser* parser) except NULL nogil:
    """`require("m")`, or a dotted name. Any part of that may be only a type, so it is read as an optional chain."""
    cdef Token following
    peek_token(parser, 1, &following)
    if following.kind == TOKEN_LEFT_PARENTHESIS:
        return parse_left_hand_side(parser)
    cdef Node* chain = new_node(parser, NODE_OPTIONAL_CHAIN, parser.token.start)
    chain.left = parse_plain_identifier(parser)
    while accept_token(parser, TOKEN_DOT):
        chain.left = new_member(parser, chain.left, parse_identifier_name(parser))
        chain.left.flags |= NODE_OPTIONAL
    return finish_node(parser, chain)


cdef int parse_typescript_import(Parser* parser, Node* node) except -1 nogil:
    if starts_type_import(parser):
        next_token(parser)
        return skip_type_clause(parser)
    node.kind = NODE_ALIAS
    node.left = parse_binding_target(parser, VARIABLE_CONST)
    expect_token(parser, TOKEN_ASSIGN)
    node.right = parse_aliased(parser)
    node.left.data.variable.initialized_at = parser.previous_end
    return expect_semicolon(parser)


cdef int parse_export_assignment(Parser* parser, uint32_t start) except -1 nogil:
    if parser.request.goal != GOAL_COMMONJS or parser.open_namespace != NULL:
        reject_at(parser, start, "`export =` is only valid at the top level of CommonJS, such as a .cts file")
    cdef Node* assignment = new_node(parser, NODE_ASSIGN, start)
    cdef Node* module = new_reference(parser, NODE_IDENTIFIER, intern_ascii_name(parser, "module"), start)
    assignment.left = new_member(parser, module, intern_ascii_name(parser, "exports"))
    assignment.right = parse_assignment(parser, True)
    parser.export_assignment = new_node(parser, NODE_EXPRESSION_STATEMENT, start)
    parser.export_assignment.left = finish_node(parser, assignment)
    return expect_semicolon(parser)


cdef int parse_typescript_export(Parser* parser, uint32_t start) except -1 nogil:
    if accept_token(parser, TOKEN_ASSIGN):
        return parse_export_assignment(parser, start)
    if accept_token(parser, TOKEN_AS):
        if word_of(&parser.token) != WORD_NAMESPACE:
            reject_token(parser)
        next_token(parser)
        parse_identifier_name(parser)
        return expect_semicolon(parser)
    if word_of(&parser.token) != WORD_TYPE:
        accept_token(parser, TOKEN_DEFAULT)
        return skip_declaration(parser)
    next_token(parser)
    return skip_type_alias(parser) if parser.token.kind >= TOKEN_IDENTIFIER else skip_type_clause(parser)


cdef Node* parse_typescript_statement(Parser* parser, bint is_member) except NULL nogil:
    cdef uint32_t word = word_of(&parser.token)
    if word == WORD_ABSTRACT:
        next_token(parser)
        return parse_class_declaration(parser, NULL)
    if word in (WORD_NAMESPACE, WORD_MODULE):
        return parse_namespace(parser, is_member)
    if parser.token.kind in (TOKEN_CONST, TOKEN_ENUM):
        return parse_enum(parser, is_member)
    cdef Node* node = new_node(parser, NODE_ERASED, parser.token.start)
    if accept_token(parser, TOKEN_IMPORT):
        parse_typescript_import(parser, node)
    elif accept_token(parser, TOKEN_EXPORT):
        parse_typescript_export(parser, node.start)
    else:
        skip_declaration(parser)
    return finish_node(parser, node)
