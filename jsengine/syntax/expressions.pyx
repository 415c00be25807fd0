"""Operators, calls and member accesses.

The parameters of an arrow function are first read as an expression. When `=>` follows, the parser goes back and reads
them again as parameters, so an expression has only to accept every parameter list, not to tell which are valid.
"""

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memset

from jsengine.base.limits cimport check_stack
from jsengine.base.platform cimport likely, unlikely
from jsengine.syntax.ast cimport (
    NODE_ASSIGN, NODE_ASSIGNED, NODE_AWAIT, NODE_BINARY, NODE_CALL, NODE_CONDITIONAL, NODE_DELEGATES, NODE_DIRECT_EVAL,
    NODE_EMPTY, NODE_HIDDEN, NODE_IDENTIFIER, NODE_IMPORT_CALL, NODE_INDEX, NODE_LOGICAL, NODE_MEMBER, NODE_NEW,
    NODE_NEW_TARGET, NODE_ONLY_READ, NODE_OPTIONAL, NODE_OPTIONAL_CHAIN, NODE_PARENTHESIZED, NODE_PREFIX,
    NODE_PRIVATE_IN, NODE_PRIVATE_MEMBER, NODE_PRIVATE_NAME, NODE_SEQUENCE, NODE_SUPER_CALL, NODE_SUPER_MEMBER,
    NODE_TAGGED_TEMPLATE, NODE_THIS, NODE_UNARY, NODE_UPDATE, NODE_YIELD, Node, NodeKind, OPERATOR_ADD,
    OPERATOR_BIT_NOT, OPERATOR_COALESCE, OPERATOR_DECREMENT, OPERATOR_DELETE, OPERATOR_INCREMENT, OPERATOR_NEGATE,
    OPERATOR_NOT, OPERATOR_PLUS, OPERATOR_TYPEOF, OPERATOR_VOID, Operator, SYNTAX_CALLS_SUPER,
)
from jsengine.syntax.functions cimport go_back_to_arrow, parse_arrow_function, starts_arrow_function
from jsengine.syntax.parser cimport CONTEXT_MODULE, CONTEXT_NEW_TARGET, CONTEXT_SUPER_CALL, CONTEXT_SUPER_PROPERTY
from jsengine.syntax.patterns cimport convert_to_pattern, is_pattern_literal, note_object_escapes, require_simple_target
from jsengine.syntax.primaries cimport (
    note_await, parse_element, parse_identifier_name, parse_plain_identifier, parse_primary, parse_private_name,
    parse_template,
)
from jsengine.syntax.scanner cimport (
    accept_token, at_statement_end, expect_token, follows_newline, next_token, seek_token,
)
from jsengine.syntax.scopes cimport new_hidden_reference, note_direct_eval
from jsengine.syntax.state cimport (
    CODE_AWAITS, CODE_CONTEXT_MASK, CODE_IN_PARAMETERS, CODE_YIELDS, Parser, append_node, finish_node, in_strict_code,
    new_node, reject_at, reject_name, reject_token,
)
from jsengine.syntax.tokens cimport (
    TOKEN_ADD, TOKEN_AND, TOKEN_ARROW, TOKEN_AS, TOKEN_ASSIGN, TOKEN_ASSIGN_AND, TOKEN_ASSIGN_COALESCE, TOKEN_ASYNC,
    TOKEN_AWAIT, TOKEN_BIT_AND, TOKEN_BIT_NOT, TOKEN_BIT_OR, TOKEN_BIT_XOR, TOKEN_COALESCE, TOKEN_COLON, TOKEN_COMMA,
    TOKEN_DECREMENT, TOKEN_DELETE, TOKEN_DOT, TOKEN_EQUAL, TOKEN_EVAL, TOKEN_EXPONENT, TOKEN_HIDDEN_FIELDS,
    TOKEN_HIDDEN_FUNCTION, TOKEN_HIDDEN_HOME, TOKEN_HIDDEN_NEW_TARGET, TOKEN_HIDDEN_THIS, TOKEN_IDENTIFIER, TOKEN_IN,
    TOKEN_INCREMENT, TOKEN_LEFT_BRACKET, TOKEN_LEFT_PARENTHESIS, TOKEN_LESS, TOKEN_MULTIPLY, TOKEN_NEW, TOKEN_NOT,
    TOKEN_OR, TOKEN_PRIVATE_NAME, TOKEN_QUESTION, TOKEN_QUESTION_DOT, TOKEN_REMAINDER, TOKEN_RIGHT_BRACKET,
    TOKEN_RIGHT_PARENTHESIS, TOKEN_SATISFIES, TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT_UNSIGNED, TOKEN_STRICT_NOT_EQUAL,
    TOKEN_SUBTRACT, TOKEN_SUPER, TOKEN_TARGET, TOKEN_TEMPLATE_END, TOKEN_TEMPLATE_PART, TOKEN_TYPEOF, TOKEN_VOID,
    TOKEN_YIELD, TokenKind,
)
from jsengine.syntax.typescript.ambiguities cimport has_return_type, skip_type_prefix, skip_type_suffix
from jsengine.syntax.typescript.types cimport skip_type, skip_type_arguments

cdef enum:
    PRECEDENCE_COALESCE = 1
    PRECEDENCE_OR, PRECEDENCE_AND, PRECEDENCE_BIT_OR, PRECEDENCE_BIT_XOR, PRECEDENCE_BIT_AND, PRECEDENCE_EQUALITY
    PRECEDENCE_RELATION, PRECEDENCE_SHIFT, PRECEDENCE_SUM, PRECEDENCE_PRODUCT, PRECEDENCE_EXPONENT

# By token; zero for one that is no binary operator.
cdef uint8_t[256] precedences


cdef void set_precedence(TokenKind first, TokenKind last, int precedence) noexcept nogil:
    memset(&precedences[<int>first], precedence, last - first + 1)


cdef void fill_precedences() noexcept nogil:
    set_precedence(TOKEN_COALESCE, TOKEN_COALESCE, PRECEDENCE_COALESCE)
    set_precedence(TOKEN_OR, TOKEN_OR, PRECEDENCE_OR)
    set_precedence(TOKEN_AND, TOKEN_AND, PRECEDENCE_AND)
    set_precedence(TOKEN_BIT_OR, TOKEN_BIT_OR, PRECEDENCE_BIT_OR)
    set_precedence(TOKEN_BIT_XOR, TOKEN_BIT_XOR, PRECEDENCE_BIT_XOR)
    set_precedence(TOKEN_BIT_AND, TOKEN_BIT_AND, PRECEDENCE_BIT_AND)
    set_precedence(TOKEN_EQUAL, TOKEN_STRICT_NOT_EQUAL, PRECEDENCE_EQUALITY)
    set_precedence(TOKEN_LESS, TOKEN_IN, PRECEDENCE_RELATION)
    set_precedence(TOKEN_AS, TOKEN_AS, PRECEDENCE_RELATION)
    set_precedence(TOKEN_SATISFIES, TOKEN_SATISFIES, PRECEDENCE_RELATION)
    set_precedence(TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT_UNSIGNED, PRECEDENCE_SHIFT)
    set_precedence(TOKEN_ADD, TOKEN_SUBTRACT, PRECEDENCE_SUM)
    set_precedence(TOKEN_MULTIPLY, TOKEN_REMAINDER, PRECEDENCE_PRODUCT)
    set_precedence(TOKEN_EXPONENT, TOKEN_EXPONENT, PRECEDENCE_EXPONENT)


fill_precedences()


cdef inline Node* start_operation(Parser* parser, NodeKind kind, uint32_t start, Node* left) except NULL nogil:
    """A node for the operator that is the current token, which is consumed."""
    cdef Node* node = new_node(parser, kind, start)
    node.left = left
    node.position = parser.token.start
    next_token(parser)
    return node


cdef Node* parse_expression(Parser* parser, bint allow_in) except NULL nogil:
    cdef uint32_t pattern_only = parser.pattern_only_position
    cdef Node* node = parse_expression_or_pattern(parser, allow_in)
    reject_pattern_only_syntax(parser, pattern_only)
    return node


cdef Node* parse_expression_or_pattern(Parser* parser, bint allow_in) except NULL nogil:
    cdef uint32_t start = parser.token.start
    cdef Node* first = parse_assignment_or_pattern(parser, allow_in)
    if parser.token.kind != TOKEN_COMMA:
        return first
    cdef Node* sequence = new_node(parser, NODE_SEQUENCE, start)
    cdef Node** tail = append_node(&sequence.left, first)
    while accept_token(parser, TOKEN_COMMA):
        tail = append_node(tail, parse_assignment_or_pattern(parser, allow_in))
    return finish_node(parser, sequence)


cdef Node* parse_assignment(Parser* parser, bint allow_in) except NULL nogil:
    cdef uint32_t pattern_only = parser.pattern_only_position
    cdef Node* node = parse_assignment_or_pattern(parser, allow_in)
    reject_pattern_only_syntax(parser, pattern_only)
    return node


cdef Node* parse_last_operand(Parser* parser, uint32_t start, bint allow_in) except NULL nogil:
    if unlikely(parser.consequent_start == start):
        parser.consequent_start = parser.token.start
    return parse_assignment(parser, allow_in)


cdef Node* parse_assignment_or_pattern(Parser* parser, bint allow_in) except NULL nogil:
    cdef uint32_t start = parser.token.start, first = parser.token.kind
    cdef uint32_t pattern_only = parser.pattern_only_position, arrow_count = parser.arrow_count
    cdef uint32_t eager_position = parser.eager_position
    check_stack(parser.limits)
    if unlikely(first == TOKEN_YIELD) and parser.code.flags & CODE_YIELDS:
        return parse_yield(parser, allow_in)
    if unlikely(first == TOKEN_ASYNC or parser.known_arrows.size) and starts_arrow_function(parser):
        return parse_arrow_function(parser, allow_in)
    cdef Node* node = parse_unary(parser, allow_in)
    if precedences[parser.token.kind]:
        node = parse_binary(parser, node, start, PRECEDENCE_COALESCE, allow_in)
    cdef uint32_t kind = parser.token.kind
    if kind == TOKEN_QUESTION:
        node = parse_conditional(parser, node, start, allow_in)
    elif TOKEN_ASSIGN <= kind <= TOKEN_ASSIGN_COALESCE:
        if kind == TOKEN_ASSIGN and is_pattern_literal(node):
            convert_to_pattern(parser, node)
            parser.pattern_only_position = pattern_only
        else:
            require_simple_target(parser, node, kind < TOKEN_ASSIGN_AND, "Invalid left-hand side in assignment")
            if node.kind == NODE_MEMBER and node.left.kind == NODE_THIS:
                parser.code.function.property_count += 1
        node = start_operation(parser, NODE_ASSIGN, start, node)
        node.op = kind - TOKEN_ASSIGN
        node.right = parse_last_operand(parser, start, allow_in)
        finish_node(parser, node)
    elif kind == TOKEN_ARROW or (
        unlikely(kind == TOKEN_COLON) and parser.typescript and has_return_type(parser, node, start, first)
    ):
        if not (node.flags & NODE_PARENTHESIZED or node.kind == NODE_IDENTIFIER or first == TOKEN_ASYNC):
            reject_at(parser, start, "Malformed arrow function parameter list")
        parser.pattern_only_position = pattern_only
        parser.eager_position = eager_position
        go_back_to_arrow(parser, start, parser.arrow_count != arrow_count)
        return parse_arrow_function(parser, allow_in)
    if unlikely(parser.pattern_only_position != pattern_only) and not is_pattern_literal(node):
        reject_pattern_only_syntax(parser, pattern_only)
    return node


cdef Node* parse_conditional(Parser* parser, Node* test, uint32_t start, bint allow_in) except NULL nogil:
    cdef Node* node = start_operation(parser, NODE_CONDITIONAL, start, NULL)
    cdef uint32_t outer_consequent = parser.consequent_start
    if parser.typescript and parser.token.kind in (TOKEN_COLON, TOKEN_COMMA, TOKEN_RIGHT_PARENTHESIS):
        # It is an optional parameter.
        seek_token(parser, node.position)
        return test
    node.test = test
    parser.consequent_start = parser.token.start
    node.left = parse_assignment(parser, True)
    parser.consequent_start = outer_consequent
    expect_token(parser, TOKEN_COLON)
    node.right = parse_last_operand(parser, start, allow_in)
    return finish_node(parser, node)


cdef Node* parse_yield(Parser* parser, bint allow_in) except NULL nogil:
    if parser.code.flags & CODE_IN_PARAMETERS:
        reject_at(parser, parser.token.start, "Yield expression not allowed in formal parameter")
    cdef Node* node = start_operation(parser, NODE_YIELD, parser.token.start, NULL)
    if at_statement_end(parser):
        return finish_node(parser, node)
    if accept_token(parser, TOKEN_MULTIPLY):
        node.flags |= NODE_DELEGATES
    elif parser.token.kind in (TOKEN_RIGHT_PARENTHESIS, TOKEN_RIGHT_BRACKET, TOKEN_COMMA, TOKEN_COLON, TOKEN_IN):
        return finish_node(parser, node)
    node.left = parse_last_operand(parser, node.start, allow_in)
    return finish_node(parser, node)


cdef inline bint is_bare_and_or(const Node* node) noexcept nogil:
    return node.kind == NODE_LOGICAL and node.op != OPERATOR_COALESCE and not node.flags & NODE_PARENTHESIZED


cdef Node* parse_binary(Parser* parser, Node* left, uint32_t start, int lowest, bint allow_in) except NULL nogil:
    """Applies to `left` the operators that bind at least as tightly as `lowest`."""
    cdef uint32_t kind, right_start
    cdef int precedence, right_lowest
    cdef Node* node
    check_stack(parser.limits)
    while True:
        kind = parser.token.kind
        precedence = precedences[kind]
        if precedence < lowest or (kind == TOKEN_IN and not allow_in):
            break
        if unlikely(kind > TOKEN_IN):
            if not parser.typescript or follows_newline(&parser.token):
                break
            next_token(parser)
            skip_type(parser)
            continue
        if kind == TOKEN_EXPONENT and left.kind in (NODE_UNARY, NODE_AWAIT) and not left.flags & NODE_PARENTHESIZED:
            reject_at(parser, start, "Unary operator used immediately before exponentiation expression. "
                      "Parenthesis must be used to disambiguate operator precedence")
        if kind == TOKEN_COALESCE and is_bare_and_or(left):
            reject_token(parser)
        node = start_operation(parser, NODE_LOGICAL if precedence <= PRECEDENCE_AND else NODE_BINARY, start, left)
        node.op = kind - TOKEN_ADD + OPERATOR_ADD
        if left.kind == NODE_PRIVATE_NAME:
            node.kind = NODE_PRIVATE_IN
        right_lowest = PRECEDENCE_BIT_OR if kind == TOKEN_COALESCE else precedence + (kind != TOKEN_EXPONENT)
        right_start = parser.token.start
        node.right = parse_unary(parser, allow_in and right_lowest <= PRECEDENCE_RELATION)
        if precedences[parser.token.kind] >= right_lowest:
            node.right = parse_binary(parser, node.right, right_start, right_lowest, allow_in)
        if kind == TOKEN_COALESCE and parser.token.kind in (TOKEN_AND, TOKEN_OR):
            reject_token(parser)
        left = finish_node(parser, node)
    return left


cdef inline Node* parse_unary(Parser* parser, bint allow_private_name) except NULL nogil:
    """Also reads the private name before `in`, where the caller can take that operator."""
    cdef uint32_t start = parser.token.start, kind = parser.token.kind
    cdef Node* node
    if likely(kind == TOKEN_IDENTIFIER):
        node = parse_plain_identifier(parser)
    elif kind in (
        TOKEN_ADD, TOKEN_SUBTRACT, TOKEN_NOT, TOKEN_BIT_NOT, TOKEN_TYPEOF, TOKEN_VOID, TOKEN_DELETE, TOKEN_INCREMENT,
        TOKEN_DECREMENT,
    ):
        return parse_prefix_operator(parser)
    elif kind == TOKEN_AWAIT and parser.code.flags & CODE_AWAITS:
        return parse_await(parser)
    elif kind == TOKEN_PRIVATE_NAME and allow_private_name:
        node = parse_private_name(parser)
        if parser.token.kind != TOKEN_IN:
            reject_name(parser, start, "Unexpected identifier '%'", node.name)
        return node
    elif unlikely(kind == TOKEN_LESS) and parser.typescript:
        return parse_type_assertion(parser)
    else:
        node = parse_primary_or_new(parser)
    if starts_suffix(parser.token.kind) or (parser.typescript and may_start_type_suffix(parser.token.kind)):
        node = parse_suffixes(parser, node, start, True)
    if unlikely(parser.token.kind in (TOKEN_INCREMENT, TOKEN_DECREMENT)) and not follows_newline(&parser.token):
        return parse_postfix_operator(parser, node, start)
    return node


cdef Node* parse_type_assertion(Parser* parser) except NULL nogil:
    check_stack(parser.limits)
    skip_type_prefix(parser)
    return parse_unary(parser, False)


cdef Node* parse_postfix_operator(Parser* parser, Node* target, uint32_t start) except NULL nogil:
    cdef Operator op = OPERATOR_INCREMENT if parser.token.kind == TOKEN_INCREMENT else OPERATOR_DECREMENT
    require_simple_target(parser, target, True, "Invalid left-hand side expression in postfix operation")
    cdef Node* node = start_operation(parser, NODE_UPDATE, start, target)
    node.op = op
    return finish_node(parser, node)


cdef Operator prefix_operator_of(uint32_t kind) noexcept nogil:
    if kind == TOKEN_ADD:
        return OPERATOR_PLUS
    elif kind == TOKEN_SUBTRACT:
        return OPERATOR_NEGATE
    elif kind == TOKEN_NOT:
        return OPERATOR_NOT
    elif kind == TOKEN_BIT_NOT:
        return OPERATOR_BIT_NOT
    elif kind == TOKEN_TYPEOF:
        return OPERATOR_TYPEOF
    elif kind == TOKEN_VOID:
        return OPERATOR_VOID
    elif kind == TOKEN_DELETE:
        return OPERATOR_DELETE
    return OPERATOR_INCREMENT if kind == TOKEN_INCREMENT else OPERATOR_DECREMENT


cdef Node* parse_prefix_operator(Parser* parser) except NULL nogil:
    cdef Operator op = prefix_operator_of(parser.token.kind)
    check_stack(parser.limits)
    cdef Node* node = start_operation(parser, NODE_UNARY, parser.token.start, NULL)
    if op == OPERATOR_NOT:
        parser.eager_position = parser.token.start
    node.op = op
    node.left = parse_unary(parser, False)
    if op in (OPERATOR_INCREMENT, OPERATOR_DECREMENT):
        node.kind = NODE_UPDATE
        node.flags |= NODE_PREFIX
        require_simple_target(parser, node.left, True, "Invalid left-hand side expression in prefix operation")
    elif op == OPERATOR_DELETE:
        check_deletion(parser, node.left)
    return finish_node(parser, node)


cdef int check_deletion(Parser* parser, Node* operand) except -1 nogil:
    if operand.kind == NODE_OPTIONAL_CHAIN:
        operand = operand.left
    if operand.kind == NODE_IDENTIFIER and in_strict_code(parser):
        reject_at(parser, operand.start, "Delete of an unqualified identifier in strict mode.")
    if operand.kind == NODE_PRIVATE_MEMBER:
        reject_at(parser, operand.position, "Private fields can not be deleted")
    if operand.kind in (NODE_MEMBER, NODE_INDEX):
        operand.flags |= NODE_ASSIGNED
        note_object_escapes(operand)
    return 0


cdef Node* parse_await(Parser* parser) except NULL nogil:
    check_stack(parser.limits)
    note_await(parser)
    cdef Node* node = start_operation(parser, NODE_AWAIT, parser.token.start, NULL)
    node.left = parse_unary(parser, False)
    return finish_node(parser, node)


cdef inline bint starts_suffix(uint32_t kind) noexcept nogil:
    return kind in (
        TOKEN_DOT, TOKEN_LEFT_PARENTHESIS, TOKEN_LEFT_BRACKET, TOKEN_QUESTION_DOT, TOKEN_TEMPLATE_PART,
        TOKEN_TEMPLATE_END
    )


cdef inline bint may_start_type_suffix(uint32_t kind) noexcept nogil:
    return kind in (TOKEN_NOT, TOKEN_LESS, TOKEN_SHIFT_LEFT)


cdef Node* parse_left_hand_side(Parser* parser) except NULL nogil:
    cdef uint32_t start = parser.token.start
    return parse_suffixes(parser, parse_primary_or_new(parser), start, True)


cdef inline Node* parse_primary_or_new(Parser* parser) except NULL nogil:
    if parser.token.kind == TOKEN_NEW:
        return parse_new(parser)
    if parser.token.kind == TOKEN_SUPER:
        return parse_super(parser)
    return parse_primary(parser)


cdef Node* parse_new(Parser* parser) except NULL nogil:
    cdef uint32_t start = parser.token.start
    check_stack(parser.limits)
    next_token(parser)
    if accept_token(parser, TOKEN_DOT):
        expect_token(parser, TOKEN_TARGET)
        if not parser.code.flags & CONTEXT_NEW_TARGET:
            reject_at(parser, start, "new.target expression is not allowed here")
        return new_hidden_reference(parser, NODE_NEW_TARGET, TOKEN_HIDDEN_NEW_TARGET, start)
    cdef Node* node = new_node(parser, NODE_NEW, start)
    start = parser.token.start
    cdef Node* callee = parse_primary_or_new(parser)
    if callee.kind == NODE_IMPORT_CALL and not callee.flags & NODE_PARENTHESIZED:
        reject_at(parser, start, "Cannot use new with import")
    if callee.kind == NODE_SUPER_CALL and not callee.flags & NODE_PARENTHESIZED:
        reject_at(parser, start, "'super' keyword unexpected here")
    node.left = parse_suffixes(parser, callee, start, False)
    if parser.token.kind == TOKEN_LEFT_PARENTHESIS:
        parse_arguments(parser, node)
    return finish_node(parser, node)


cdef Node* parse_super(Parser* parser) except NULL nogil:
    cdef uint32_t start = parser.token.start
    cdef Node* node = start_operation(parser, NODE_SUPER_MEMBER, start, NULL)
    cdef uint32_t kind = parser.token.kind
    cdef Node** tail = append_node(&node.left, new_hidden_reference(parser, NODE_THIS, TOKEN_HIDDEN_THIS, start))
    if kind == TOKEN_LEFT_PARENTHESIS and parser.code.flags & CONTEXT_SUPER_CALL:
        node.kind = NODE_SUPER_CALL
        parser.code.function.flags |= SYNTAX_CALLS_SUPER
        tail = append_node(tail, new_hidden_reference(parser, NODE_NEW_TARGET, TOKEN_HIDDEN_NEW_TARGET, start))
        tail = append_node(tail, new_hidden_reference(parser, NODE_HIDDEN, TOKEN_HIDDEN_FUNCTION, start))
        append_node(tail, new_hidden_reference(parser, NODE_HIDDEN, TOKEN_HIDDEN_FIELDS, start))
        parse_arguments(parser, node)
    elif kind in (TOKEN_DOT, TOKEN_LEFT_BRACKET) and parser.code.flags & CONTEXT_SUPER_PROPERTY:
        node.test = new_hidden_reference(parser, NODE_HIDDEN, TOKEN_HIDDEN_HOME, start)
        next_token(parser)
        node.position = parser.token.start
        if kind == TOKEN_DOT:
            node.name = parse_identifier_name(parser)
        else:
            node.right = parse_expression(parser, True)
            expect_token(parser, TOKEN_RIGHT_BRACKET)
    else:
        reject_at(parser, start, "'super' keyword unexpected here")
    return finish_node(parser, node)


cdef int parse_arguments(Parser* parser, Node* call) except -1 nogil:
    """After `async` these may turn out to be parameters, so syntax that only patterns allow is left pending."""
    cdef Node** tail = &call.right
    next_token(parser)
    while parser.token.kind != TOKEN_RIGHT_PARENTHESIS:
        tail = append_node(tail, parse_element(parser, call))
        call.data.count += 1
        if parser.token.kind != TOKEN_RIGHT_PARENTHESIS and not accept_token(parser, TOKEN_COMMA):
            if parser.typescript and parser.token.kind in (TOKEN_COLON, TOKEN_QUESTION) and is_async_call(call):
                turn_out_parameters(parser, call)
                return 0
            reject_at(parser, parser.previous_end - 1, "missing ) after argument list")
    return next_token(parser)


cdef inline Node* parse_member(Parser* parser, Node* subject, uint32_t start) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_MEMBER, start)
    node.left = subject
    node.position = parser.token.start
    if unlikely(parser.token.kind == TOKEN_PRIVATE_NAME):
        node.kind = NODE_PRIVATE_MEMBER
        node.right = parse_private_name(parser)
    else:
        node.name = parse_identifier_name(parser)
        if subject.kind == NODE_IDENTIFIER:
            subject.flags |= NODE_ONLY_READ
    return node


cdef inline Node* parse_index(Parser* parser, Node* subject, uint32_t start) except NULL nogil:
    cdef Node* node = start_operation(parser, NODE_INDEX, start, subject)
    node.right = parse_expression(parser, True)
    expect_token(parser, TOKEN_RIGHT_BRACKET)
    if subject.kind == NODE_IDENTIFIER:
        subject.flags |= NODE_ONLY_READ
    return node


cdef inline Node* parse_call(Parser* parser, Node* callee, uint32_t start, bint optional) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_CALL, start)
    node.left = callee
    node.position = callee.position if callee.kind in (NODE_IDENTIFIER, NODE_MEMBER) else parser.token.start
    note_object_escapes(callee)
    if unlikely(callee.kind == NODE_IDENTIFIER and callee.name.token == TOKEN_EVAL) and not optional:
        node.flags |= NODE_DIRECT_EVAL
        node.test = new_node(parser, NODE_EMPTY, start)
        node.test.data.count = parser.code.flags & CODE_CONTEXT_MASK & ~CONTEXT_MODULE
        note_direct_eval(parser, start)
    parse_arguments(parser, node)
    return node


cdef Node* parse_suffixes(Parser* parser, Node* node, uint32_t start, bint allow_calls) except NULL nogil:
    cdef uint32_t kind
    cdef bint in_chain = False, optional
    cdef Node* outer
    while True:
        kind = parser.token.kind
        optional = kind == TOKEN_QUESTION_DOT
        if unlikely(optional):
            if not allow_calls:
                reject_at(parser, parser.token.start, "Invalid optional chain from new expression")
            in_chain = True
            next_token(parser)
            if parser.typescript and parser.token.kind == TOKEN_LESS:
                skip_type_arguments(parser)
            kind = parser.token.kind
        if kind == TOKEN_LEFT_PARENTHESIS and allow_calls:
            node = parse_call(parser, node, start, optional)
        elif kind == TOKEN_LEFT_BRACKET:
            node = parse_index(parser, node, start)
        elif kind in (TOKEN_TEMPLATE_PART, TOKEN_TEMPLATE_END):
            if in_chain:
                reject_at(parser, parser.token.start, "Invalid tagged template on optional chain")
            note_object_escapes(node)
            outer = new_node(parser, NODE_TAGGED_TEMPLATE, start)
            outer.left = node
            outer.right = parse_template(parser, True)
            node = outer
        elif optional or accept_token(parser, TOKEN_DOT):
            node = parse_member(parser, node, start)
        elif parser.typescript and may_start_type_suffix(kind) and skip_type_suffix(parser):
            continue
        else:
            break
        if optional:
            node.flags |= NODE_OPTIONAL
        finish_node(parser, node)
    if not in_chain:
        return node
    outer = new_node(parser, NODE_OPTIONAL_CHAIN, start)
    outer.left = node
    note_object_escapes(node)
    return finish_node(parser, outer)
