"""Binding patterns, which are parsed as such, and assignment patterns, which are first parsed as literals."""

from libc.stdint cimport uint32_t

from jsengine.base.limits cimport check_stack
from jsengine.base.platform cimport unlikely
from jsengine.syntax.ast cimport (
    MEMBER_VALUE, NODE_ARRAY, NODE_ARRAY_PATTERN, NODE_ASSIGN, NODE_ASSIGNED, NODE_CALL, NODE_COMPUTED, NODE_DEFAULT,
    NODE_ELISION, NODE_HAS_SPREAD, NODE_IDENTIFIER, NODE_INDEX, NODE_MEMBER, NODE_OBJECT, NODE_OBJECT_PATTERN,
    NODE_PARENTHESIZED, NODE_PRIVATE_MEMBER, NODE_PROPERTY, NODE_REST, NODE_SHORTHAND, NODE_SPREAD, NODE_SUPER_MEMBER,
    NODE_TRAILING_COMMA, Node, OPERATOR_NONE, SYNTAX_PARAMETER_EXPRESSIONS, VARIABLE_PARAMETER, VariableKind,
)
from jsengine.syntax.expressions cimport parse_assignment
from jsengine.syntax.primaries cimport check_identifier, parse_identifier, parse_property_key
from jsengine.syntax.scanner cimport accept_token, expect_token, next_token
from jsengine.syntax.scopes cimport declare_binding
from jsengine.syntax.state cimport Parser, append_node, finish_node, in_strict_code, new_node, reject_at
from jsengine.syntax.tokens cimport (
    TOKEN_ASSIGN, TOKEN_COLON, TOKEN_COMMA, TOKEN_ELLIPSIS, TOKEN_EVAL, TOKEN_IDENTIFIER, TOKEN_LEFT_BRACE,
    TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACE, TOKEN_RIGHT_BRACKET, TokenKind,
)

cdef const char* INVALID_TARGET = "Invalid destructuring assignment target"
cdef const char* REST_NOT_LAST = "Rest element must be last element"


cdef Node* parse_binding_identifier(Parser* parser) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_IDENTIFIER, parser.token.start)
    node.name = parse_identifier(parser, True)
    return finish_node(parser, node)


cdef Node* parse_binding_target(Parser* parser, VariableKind kind) except NULL nogil:
    if parser.token.kind == TOKEN_LEFT_BRACKET:
        return parse_array_binding(parser, kind)
    if parser.token.kind == TOKEN_LEFT_BRACE:
        return parse_object_binding(parser, kind)
    cdef Node* node = parse_binding_identifier(parser)
    declare_binding(parser, node, kind)
    return node


cdef inline void note_expression_in_binding(Parser* parser, VariableKind kind) noexcept nogil:
    if kind == VARIABLE_PARAMETER:
        parser.code.function.flags |= SYNTAX_PARAMETER_EXPRESSIONS


cdef Node* parse_default(Parser* parser, Node* target, VariableKind kind) except NULL nogil:
    if not accept_token(parser, TOKEN_ASSIGN):
        return target
    cdef Node* node = new_node(parser, NODE_DEFAULT, target.start)
    note_expression_in_binding(parser, kind)
    node.left = target
    node.right = parse_assignment(parser, True)
    return finish_node(parser, node)


cdef Node* parse_binding_element(Parser* parser, VariableKind kind) except NULL nogil:
    return parse_default(parser, parse_binding_target(parser, kind), kind)


cdef Node* parse_binding_rest(Parser* parser, VariableKind kind) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_REST, parser.token.start)
    next_token(parser)
    node.left = parse_binding_target(parser, kind)
    return finish_node(parser, node)


cdef int end_binding_element(Parser* parser, const Node* element, TokenKind closer) except -1 nogil:
    if parser.token.kind == <uint32_t>closer:
        return 0
    if element.kind == NODE_REST:
        reject_at(parser, element.start, REST_NOT_LAST)
    return expect_token(parser, TOKEN_COMMA)


cdef Node* parse_array_binding(Parser* parser, VariableKind kind) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_ARRAY_PATTERN, parser.token.start)
    cdef Node** tail = &node.left
    cdef Node* element
    check_stack(parser.limits)
    next_token(parser)
    while not accept_token(parser, TOKEN_RIGHT_BRACKET):
        if parser.token.kind == TOKEN_COMMA:
            element = new_node(parser, NODE_ELISION, parser.token.start)
        elif parser.token.kind == TOKEN_ELLIPSIS:
            node.flags |= NODE_HAS_SPREAD
            element = parse_binding_rest(parser, kind)
        else:
            element = parse_binding_element(parser, kind)
        tail = append_node(tail, element)
        node.data.count += 1
        end_binding_element(parser, element, TOKEN_RIGHT_BRACKET)
    return finish_node(parser, node)


cdef Node* parse_binding_property(Parser* parser, VariableKind kind) except NULL nogil:
    cdef Node* member = new_node(parser, NODE_PROPERTY, parser.token.start)
    cdef uint32_t first = parser.token.kind
    cdef Node* target
    parse_property_key(parser, member, False)
    if member.flags & NODE_COMPUTED:
        note_expression_in_binding(parser, kind)
    if first >= TOKEN_IDENTIFIER and parser.token.kind != TOKEN_COLON:
        member.flags |= NODE_SHORTHAND
        target = finish_node(parser, new_node(parser, NODE_IDENTIFIER, member.start))
        target.name = member.left.name
        check_identifier(parser, target.name, target.start, True)
        declare_binding(parser, target, kind)
        member.right = parse_default(parser, target, kind)
    else:
        expect_token(parser, TOKEN_COLON)
        member.right = parse_binding_element(parser, kind)
    return finish_node(parser, member)


cdef Node* parse_object_binding(Parser* parser, VariableKind kind) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_OBJECT_PATTERN, parser.token.start)
    cdef Node** tail = &node.left
    cdef Node* element
    check_stack(parser.limits)
    next_token(parser)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        if parser.token.kind == TOKEN_ELLIPSIS:
            node.flags |= NODE_HAS_SPREAD
            element = parse_binding_rest(parser, kind)
            if element.left.kind != NODE_IDENTIFIER:
                reject_at(parser, element.left.start, "`...` must be followed by an identifier in declaration contexts")
        else:
            element = parse_binding_property(parser, kind)
        tail = append_node(tail, element)
        node.data.count += 1
        end_binding_element(parser, element, TOKEN_RIGHT_BRACE)
    return finish_node(parser, node)


cdef int visit_bound_names(Parser* parser, Node* node, NameVisitor visit, void* detail) except -1 nogil:
    cdef Node* part = node.left
    check_stack(parser.limits)
    if node.kind == NODE_IDENTIFIER:
        return visit(parser, node, detail)
    if node.kind == NODE_PROPERTY:
        return visit_bound_names(parser, node.right, visit, detail)
    while part != NULL:
        visit_bound_names(parser, part, visit, detail)
        part = part.next
    return 0


cdef int require_simple_target(Parser* parser, Node* target, bint allow_call, const char* message) except -1 nogil:
    # https://tc39.es/ecma262/#sec-static-semantics-assignmenttargettype
    if target.kind == NODE_IDENTIFIER:
        if unlikely(target.name.token >= TOKEN_EVAL):
            check_identifier(parser, target.name, target.start, True)
    elif target.kind in (NODE_MEMBER, NODE_INDEX, NODE_PRIVATE_MEMBER, NODE_SUPER_MEMBER):
        note_object_escapes(target)
    elif target.kind != NODE_CALL or not allow_call or in_strict_code(parser):
        reject_at(parser, target.start, message)
    target.flags |= NODE_ASSIGNED
    return 0


cdef int convert_target(Parser* parser, Node* node) except -1 nogil:
    if is_pattern_literal(node):
        return convert_to_pattern(parser, node)
    return require_simple_target(parser, node, False, INVALID_TARGET)


cdef int convert_element(Parser* parser, Node* node) except -1 nogil:
    if node.kind != NODE_ASSIGN or node.op != OPERATOR_NONE or node.flags & NODE_PARENTHESIZED:
        return convert_target(parser, node)
    node.kind = NODE_DEFAULT
    if node.left.kind in (NODE_ARRAY_PATTERN, NODE_OBJECT_PATTERN):
        return 0
    return convert_target(parser, node.left)


cdef int convert_to_pattern(Parser* parser, Node* literal) except -1 nogil:
    cdef Node* element = literal.left
    check_stack(parser.limits)
    while element != NULL:
        if element.kind == NODE_SPREAD:
            if element.flags & NODE_TRAILING_COMMA:
                reject_at(parser, element.start, REST_NOT_LAST)
            if literal.kind == NODE_OBJECT and is_pattern_literal(element.left):
                reject_at(parser, element.left.start, "`...` must be followed by an assignable reference")
            element.kind = NODE_REST
            convert_target(parser, element.left)
        elif element.kind == NODE_PROPERTY:
            element.op = MEMBER_VALUE
            convert_element(parser, element.right)
        elif element.kind != NODE_ELISION:
            convert_element(parser, element)
        element = element.next
    literal.kind = NODE_ARRAY_PATTERN if literal.kind == NODE_ARRAY else NODE_OBJECT_PATTERN
    return 0
