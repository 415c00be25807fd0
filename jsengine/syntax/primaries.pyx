"""Primary expressions."""

from libc.stdint cimport uint32_t

from jsengine.syntax.ast cimport (
    MEMBER_GETTER, MEMBER_METHOD, MEMBER_PROTOTYPE, MEMBER_SETTER, MEMBER_VALUE, NODE_ARRAY, NODE_ASSIGN, NODE_COMPUTED,
    NODE_ELISION, NODE_EMPTY, NODE_FALSE, NODE_HAS_SPREAD, NODE_IDENTIFIER, NODE_IMPORT_CALL, NODE_IMPORT_META,
    NODE_NULL, NODE_OBJECT, NODE_PARENTHESIZED, NODE_PRIVATE_NAME, NODE_PROPERTY, NODE_SEQUENCE, NODE_SHORTHAND,
    NODE_SPREAD, NODE_STRING, NODE_TEMPLATE, NODE_THIS, NODE_TRAILING_COMMA, NODE_TRUE, Name, Node, NodeKind,
    SYNTAX_ASYNC, SYNTAX_GENERATOR, SYNTAX_METHOD,
)
from jsengine.syntax.classes cimport parse_class_expression
from jsengine.syntax.expressions cimport (
    parse_assignment, parse_assignment_or_pattern, parse_expression, turn_out_parameters,
)
from jsengine.syntax.functions cimport parse_function_expression, parse_method, starts_async_function
from jsengine.syntax.literals cimport (
    parse_numeric_literal, parse_regexp_literal, parse_string_literal, parse_template_string, scan_template,
)
from jsengine.syntax.parser cimport CONTEXT_MODULE, CONTEXT_NO_ARGUMENTS, CONTEXT_STRICT
from jsengine.syntax.scanner cimport accept_token, expect_token, follows_newline, next_token, peek_token
from jsengine.syntax.scopes cimport new_hidden_reference, new_reference
from jsengine.syntax.state cimport (
    CODE_AWAITS, CODE_IN_PARAMETERS, CODE_ONLY_CHECKED, CODE_RESERVES_AWAIT, CODE_YIELDS, Parser, append_node,
    finish_node, new_node, reject_at, reject_name, reject_token,
)
from jsengine.syntax.tokens cimport (
    TOKEN_ARGUMENTS, TOKEN_ARROW, TOKEN_ASSIGN, TOKEN_ASSIGN_DIVIDE, TOKEN_ASYNC, TOKEN_AWAIT, TOKEN_BIGINT,
    TOKEN_CLASS, TOKEN_COLON, TOKEN_COMMA, TOKEN_DIVIDE, TOKEN_DOT, TOKEN_ELLIPSIS, TOKEN_END, TOKEN_EVAL, TOKEN_FALSE,
    TOKEN_FUNCTION, TOKEN_GET, TOKEN_HIDDEN_THIS, TOKEN_IDENTIFIER, TOKEN_IMPORT, TOKEN_IN, TOKEN_INSTANCEOF,
    TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET, TOKEN_LEFT_PARENTHESIS, TOKEN_META, TOKEN_MULTIPLY, TOKEN_NOT, TOKEN_NULL,
    TOKEN_NUMBER, TOKEN_OF, TOKEN_PRIVATE_NAME, TOKEN_PROTO, TOKEN_QUESTION, TOKEN_RIGHT_BRACE, TOKEN_RIGHT_BRACKET,
    TOKEN_RIGHT_PARENTHESIS, TOKEN_SET, TOKEN_STRING, TOKEN_TEMPLATE_END, TOKEN_TEMPLATE_PART, TOKEN_THIS, TOKEN_TRUE,
    TOKEN_YIELD, Token,
)


cdef int check_identifier(Parser* parser, const Name* name, uint32_t position, bint binding) except -1 nogil:
    # https://tc39.es/ecma262/#sec-identifiers-static-semantics-early-errors
    cdef uint32_t flags = parser.code.flags
    if name.token in (TOKEN_EVAL, TOKEN_ARGUMENTS):
        if binding and flags & CONTEXT_STRICT:
            reject_at(parser, position, "Unexpected eval or arguments in strict mode")
        if name.token == TOKEN_ARGUMENTS and flags & CONTEXT_NO_ARGUMENTS:
            reject_at(
                parser, position, "'arguments' is not allowed in class field initializer or static initialization block"
            )
    elif name.token == TOKEN_AWAIT:
        if flags & (CODE_AWAITS | CODE_RESERVES_AWAIT | CONTEXT_MODULE):
            reject_at(parser, position, "Unexpected reserved word")
    elif name.token >= TOKEN_YIELD and flags & CONTEXT_STRICT:
        reject_at(parser, position, "Unexpected strict mode reserved word")
    elif name.token == TOKEN_YIELD and flags & CODE_YIELDS:
        reject_name(parser, position, "Unexpected identifier '%'", name)
    return 0


cdef int note_await(Parser* parser) except -1 nogil:
    if parser.code.flags & CODE_IN_PARAMETERS:
        reject_at(parser, parser.token.start, "Illegal await-expression in formal parameters of an async function")
    parser.code.function.flags |= SYNTAX_ASYNC
    return 0


cdef Node* parse_keyword_literal(Parser* parser, NodeKind kind) except NULL nogil:
    cdef Node* node = new_node(parser, kind, parser.token.start)
    next_token(parser)
    return finish_node(parser, node)


cdef Node* parse_primary(Parser* parser) except NULL nogil:
    cdef uint32_t kind = parser.token.kind, start = parser.token.start
    if kind == TOKEN_STRING:
        return parse_string_literal(parser, not parser.code.flags & CODE_ONLY_CHECKED)
    elif kind in (TOKEN_NUMBER, TOKEN_BIGINT):
        return parse_numeric_literal(parser)
    elif kind == TOKEN_THIS:
        next_token(parser)
        return new_hidden_reference(parser, NODE_THIS, TOKEN_HIDDEN_THIS, start)
    elif kind == TOKEN_LEFT_PARENTHESIS:
        return parse_parenthesized(parser)
    elif kind == TOKEN_LEFT_BRACKET:
        return parse_array_literal(parser)
    elif kind == TOKEN_LEFT_BRACE:
        return parse_object_literal(parser)
    elif kind == TOKEN_FUNCTION:
        return parse_function_expression(parser)
    elif kind == TOKEN_NULL:
        return parse_keyword_literal(parser, NODE_NULL)
    elif kind == TOKEN_TRUE:
        return parse_keyword_literal(parser, NODE_TRUE)
    elif kind == TOKEN_FALSE:
        return parse_keyword_literal(parser, NODE_FALSE)
    elif kind in (TOKEN_TEMPLATE_PART, TOKEN_TEMPLATE_END):
        return parse_template(parser, False)
    elif kind in (TOKEN_DIVIDE, TOKEN_ASSIGN_DIVIDE):
        return parse_regexp_literal(parser)
    elif kind == TOKEN_CLASS:
        return parse_class_expression(parser)
    elif kind == TOKEN_IMPORT:
        return parse_import_expression(parser)
    if kind == TOKEN_ASYNC and starts_async_function(parser):
        return parse_function_expression(parser)
    if kind == TOKEN_AWAIT:
        reject_misplaced_await(parser)
    return parse_plain_identifier(parser)


cdef int reject_misplaced_await(Parser* parser) except -1 nogil:
    """Gives a better message when `await` is an identifier but was clearly meant as the operator."""
    cdef Token following
    peek_token(parser, 1, &following)
    if follows_newline(&following) or following.kind in (TOKEN_OF, TOKEN_IN, TOKEN_INSTANCEOF):
        return 0
    if following.kind > TOKEN_IN or following.kind in (TOKEN_NUMBER, TOKEN_STRING):
        reject_at(
            parser, parser.token.start, "await is only valid in async functions and the top level bodies of modules"
        )
    return 0


cdef Node* parse_parenthesized(Parser* parser) except NULL nogil:
    cdef Node* sequence = NULL
    cdef Node* node = NULL
    cdef Node** tail = NULL
    cdef Token parameters_only
    parameters_only.kind = TOKEN_END
    next_token(parser)
    cdef uint32_t start = parser.token.start
    parser.eager_position = start
    while True:
        if parser.token.kind in (TOKEN_RIGHT_PARENTHESIS, TOKEN_ELLIPSIS):
            parameters_only = parser.token
            node = new_node(parser, NODE_EMPTY, start)
            if parser.typescript:
                return turn_out_parameters(parser, node)
            if parser.token.kind == TOKEN_ELLIPSIS:
                parse_spread(parser, node)
            if parser.token.kind == TOKEN_COMMA:
                reject_at(parser, parameters_only.start, "Rest parameter must be last formal parameter")
            break
        node = parse_assignment_or_pattern(parser, True)
        if sequence == NULL and parser.token.kind == TOKEN_COMMA:
            sequence = new_node(parser, NODE_SEQUENCE, start)
            tail = &sequence.left
        if sequence != NULL:
            tail = append_node(tail, node)
            node = finish_node(parser, sequence)
        if not accept_token(parser, TOKEN_COMMA):
            break
    if parser.token.kind in (TOKEN_COLON, TOKEN_QUESTION) and parser.typescript:
        return turn_out_parameters(parser, node)
    expect_token(parser, TOKEN_RIGHT_PARENTHESIS)
    if parameters_only.kind != TOKEN_END and parser.token.kind != TOKEN_ARROW:
        parser.token = parameters_only
        reject_token(parser)
    node.flags |= NODE_PARENTHESIZED
    return node


cdef Node* parse_spread(Parser* parser, Node* container) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_SPREAD, parser.token.start)
    container.flags |= NODE_HAS_SPREAD
    next_token(parser)
    node.left = parse_assignment_or_pattern(parser, True)
    if parser.token.kind == TOKEN_COMMA:
        node.flags |= NODE_TRAILING_COMMA
    return finish_node(parser, node)


cdef Node* parse_array_literal(Parser* parser) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_ARRAY, parser.token.start)
    cdef Node** tail = &node.left
    next_token(parser)
    while not accept_token(parser, TOKEN_RIGHT_BRACKET):
        if parser.token.kind == TOKEN_COMMA:
            tail = append_node(tail, new_node(parser, NODE_ELISION, parser.token.start))
        else:
            tail = append_node(tail, parse_element(parser, node))
        node.data.count += 1
        if parser.token.kind != TOKEN_RIGHT_BRACKET:
            expect_token(parser, TOKEN_COMMA)
    return finish_node(parser, node)


cdef int parse_property_key(Parser* parser, Node* member, bint in_class) except -1 nogil:
    cdef uint32_t kind = parser.token.kind, start = parser.token.start
    if kind >= TOKEN_INSTANCEOF or (kind == TOKEN_PRIVATE_NAME and in_class):
        member.left = new_node(parser, NODE_STRING if kind >= TOKEN_INSTANCEOF else NODE_PRIVATE_NAME, start)
        member.left.name = parser.token.name
        member.left.end = parser.token.end
        return next_token(parser)
    if kind in (TOKEN_NUMBER, TOKEN_BIGINT):
        member.left = parse_numeric_literal(parser)
    elif accept_token(parser, TOKEN_LEFT_BRACKET):
        member.flags |= NODE_COMPUTED
        member.left = parse_assignment(parser, True)
        expect_token(parser, TOKEN_RIGHT_BRACKET)
    else:
        member.left = parse_string_literal(parser, True)
    return 0


cdef inline int skip_optional_mark(Parser* parser, bint in_class) except -1 nogil:
    if in_class and parser.typescript and parser.token.kind in (TOKEN_QUESTION, TOKEN_NOT):
        next_token(parser)
    return 0


cdef int parse_member_head(Parser* parser, Node* member, bint in_class) except -1 nogil:
    cdef uint32_t first = parser.token.kind
    cdef int flags = 0
    if first != TOKEN_MULTIPLY:
        parse_property_key(parser, member, in_class)
        if first in (TOKEN_GET, TOKEN_SET) and starts_property_key(parser.token.kind):
            member.op = MEMBER_GETTER if first == TOKEN_GET else MEMBER_SETTER
            return parse_property_key(parser, member, in_class)
        if first != TOKEN_ASYNC or follows_newline(&parser.token) or not (
            parser.token.kind == TOKEN_MULTIPLY or starts_property_key(parser.token.kind)
        ):
            skip_optional_mark(parser, in_class)
            member.op = MEMBER_METHOD if starts_parameters(parser) else MEMBER_VALUE
            return 0
        flags = SYNTAX_ASYNC
    if accept_token(parser, TOKEN_MULTIPLY):
        flags |= SYNTAX_GENERATOR
    member.op = MEMBER_METHOD
    parse_property_key(parser, member, in_class)
    skip_optional_mark(parser, in_class)
    return flags


cdef inline void allow_only_in_pattern(Parser* parser, uint32_t position, const char* message) noexcept nogil:
    parser.pattern_only_position = position
    parser.pattern_only_message = message


cdef int parse_shorthand(Parser* parser, Node* member) except -1 nogil:
    cdef Node* value
    check_identifier(parser, member.left.name, member.start, False)
    member.flags |= NODE_SHORTHAND
    member.right = new_reference(parser, NODE_IDENTIFIER, member.left.name, member.start)
    if parser.token.kind == TOKEN_ASSIGN:
        allow_only_in_pattern(parser, parser.token.start, "Invalid shorthand property initializer")
        next_token(parser)
        value = new_node(parser, NODE_ASSIGN, member.start)
        value.left = member.right
        value.right = parse_assignment(parser, True)
        member.right = finish_node(parser, value)
    return 0


cdef Node* parse_object_member(Parser* parser) except NULL nogil:
    cdef Node* member = new_node(parser, NODE_PROPERTY, parser.token.start)
    cdef uint32_t first = parser.token.kind
    cdef int flags = parse_member_head(parser, member, False)
    if member.op != MEMBER_VALUE:
        member.right = parse_method(parser, member, member.start, flags, SYNTAX_METHOD)
    elif accept_token(parser, TOKEN_COLON):
        if is_key_named(member, TOKEN_PROTO):
            member.op = MEMBER_PROTOTYPE
        member.right = parse_assignment_or_pattern(parser, True)
    elif first >= TOKEN_IDENTIFIER:
        parse_shorthand(parser, member)
    else:
        reject_token(parser)
    return finish_node(parser, member)


cdef Node* parse_object_literal(Parser* parser) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_OBJECT, parser.token.start)
    cdef Node** tail = &node.left
    cdef Node* member
    cdef bint has_prototype = False
    next_token(parser)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        member = parse_spread(parser, node) if parser.token.kind == TOKEN_ELLIPSIS else parse_object_member(parser)
        if member.op == MEMBER_PROTOTYPE:
            if has_prototype:
                allow_only_in_pattern(
                    parser, member.start, "Duplicate __proto__ fields are not allowed in object literals"
                )
            has_prototype = True
        tail = append_node(tail, member)
        node.data.count += 1
        if parser.token.kind != TOKEN_RIGHT_BRACE:
            expect_token(parser, TOKEN_COMMA)
    return finish_node(parser, node)


cdef Node* parse_template(Parser* parser, bint tagged) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_TEMPLATE, parser.token.start)
    cdef Node** strings = &node.left
    cdef Node** substitutions = &node.right
    while parser.token.kind == TOKEN_TEMPLATE_PART:
        strings = append_node(strings, parse_template_string(parser, tagged))
        substitutions = append_node(substitutions, parse_expression(parser, True))
        if parser.token.kind != TOKEN_RIGHT_BRACE:
            reject_at(parser, parser.token.start, "Missing } in template expression")
        scan_template(parser)
    append_node(strings, parse_template_string(parser, tagged))
    return finish_node(parser, node)


cdef Node* parse_import_expression(Parser* parser) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_IMPORT_CALL, parser.token.start)
    next_token(parser)
    if accept_token(parser, TOKEN_DOT):
        expect_token(parser, TOKEN_META)
        if not parser.code.flags & CONTEXT_MODULE:
            reject_at(parser, node.start, "Cannot use 'import.meta' outside a module")
        node.kind = NODE_IMPORT_META
        return finish_node(parser, node)
    if parser.token.kind != TOKEN_LEFT_PARENTHESIS and not parser.code.flags & CONTEXT_MODULE:
        reject_at(parser, node.start, "Cannot use import statement outside a module")
    expect_token(parser, TOKEN_LEFT_PARENTHESIS)
    node.left = parse_assignment(parser, True)
    if accept_token(parser, TOKEN_COMMA) and parser.token.kind != TOKEN_RIGHT_PARENTHESIS:
        node.right = parse_assignment(parser, True)
        accept_token(parser, TOKEN_COMMA)
    expect_token(parser, TOKEN_RIGHT_PARENTHESIS)
    return finish_node(parser, node)
