"""Statements and declarations."""

from libc.stdint cimport int64_t, uint32_t

from jsengine.base.limits cimport check_stack, poll
from jsengine.base.text cimport ascii_text, text_equals, text_slice
from jsengine.syntax.ast cimport (
    FunctionNode, NODE_ASSIGNED, NODE_AWAITS, NODE_BLOCK, NODE_BREAK, NODE_CASE, NODE_CATCH, NODE_CONTINUE,
    NODE_DEBUGGER, NODE_DECLARATION, NODE_DECLARATOR, NODE_DIRECTIVE, NODE_DO_WHILE, NODE_EMPTY,
    NODE_EXPRESSION_STATEMENT, NODE_FOR, NODE_FOR_IN, NODE_FOR_OF, NODE_FUNCTION_DECLARATION, NODE_IDENTIFIER, NODE_IF,
    NODE_LABELLED, NODE_RETURN, NODE_STRING, NODE_SWITCH, NODE_THROW, NODE_TRY, NODE_WHILE, NODE_WITH, Node, NodeKind,
    SCOPE_BLOCK, SCOPE_CATCH, SCOPE_EVAL, SCOPE_HAS_AWAIT_USING, SCOPE_HAS_USING, SCOPE_SCRIPT, SCOPE_SWITCH,
    SCOPE_WITH, SYNTAX_CELL, SYNTAX_GENERATOR, SYNTAX_SIMPLE_PARAMETERS, SYNTAX_STRICT, Scope, VARIABLE_AWAIT_USING,
    VARIABLE_CATCH, VARIABLE_CONST, VARIABLE_LET, VARIABLE_UNDECLARED, VARIABLE_USING, VARIABLE_VAR, Variable,
    VariableKind,
)
from jsengine.syntax.classes cimport parse_class_declaration
from jsengine.syntax.expressions cimport (
    parse_assignment, parse_expression, parse_expression_or_pattern, parse_left_hand_side, reject_pattern_only_syntax,
)
from jsengine.syntax.functions cimport parse_function_declaration, starts_async_function
from jsengine.syntax.parser cimport CONTEXT_STRICT
from jsengine.syntax.patterns cimport (
    convert_to_pattern, is_pattern_literal, parse_binding_target, require_simple_target,
)
from jsengine.syntax.primaries cimport note_await, parse_identifier
from jsengine.syntax.scanner cimport (
    accept_token, at_statement_end, expect_semicolon, expect_token, follows_newline, next_token, peek_token,
)
from jsengine.syntax.scopes cimport PendingReference, add_hidden_slot, close_scope, end_dead_zone, open_scope
from jsengine.syntax.state cimport (
    CODE_AWAITS, CODE_RETURNS, JumpTarget, Parser, append_node, finish_node, in_strict_code, new_node, reject_at,
    reject_name, reject_token,
)
from jsengine.syntax.tokens cimport (
    TOKEN_ASSIGN, TOKEN_ASYNC, TOKEN_AWAIT, TOKEN_BREAK, TOKEN_CASE, TOKEN_CATCH, TOKEN_CLASS, TOKEN_COLON, TOKEN_COMMA,
    TOKEN_CONST, TOKEN_CONTINUE, TOKEN_DEBUGGER, TOKEN_DEFAULT, TOKEN_DO, TOKEN_ELSE, TOKEN_ESCAPED_KEYWORD,
    TOKEN_FINALLY, TOKEN_FOR, TOKEN_FUNCTION, TOKEN_HIDDEN_OTHER, TOKEN_IDENTIFIER, TOKEN_IF, TOKEN_IN,
    TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET, TOKEN_LEFT_PARENTHESIS, TOKEN_LEGACY_OCTAL, TOKEN_LET, TOKEN_NOT, TOKEN_OF,
    TOKEN_RETURN, TOKEN_RIGHT_BRACE, TOKEN_RIGHT_PARENTHESIS, TOKEN_SEMICOLON, TOKEN_STRING, TOKEN_SWITCH, TOKEN_THROW,
    TOKEN_TRY, TOKEN_USING, TOKEN_VAR, TOKEN_WHILE, TOKEN_WITH, Token, TokenKind,
)
from jsengine.syntax.typescript.declarations cimport parse_typescript_statement, starts_typescript_statement
from jsengine.syntax.typescript.types cimport skip_annotation

cdef const char* MISPLACED_LEXICAL = "Lexical declaration cannot appear in a single-statement context"
cdef const char* MISPLACED_FUNCTION = (
    "In non-strict mode code, functions can only be declared at top level, inside a block, or as the body of an if "
    "statement."
)


cdef Node** parse_directives(Parser* parser, Node** tail) except NULL nogil:
    # https://tc39.es/ecma262/#sec-directive-prologues-and-the-use-strict-directive
    cdef FunctionNode* function = parser.code.function
    cdef Token token
    cdef Node* statement
    cdef int64_t octal_position = -1
    while parser.token.kind == TOKEN_STRING:
        token = parser.token
        statement = parse_statement(parser, False)
        tail = append_node(tail, statement)
        if statement.left.kind != NODE_STRING:
            break
        statement.flags |= NODE_DIRECTIVE
        if token.flags & TOKEN_LEGACY_OCTAL:
            octal_position = token.start
        if text_equals(text_slice(parser.source.text, token.start + 1, token.end - 1), ascii_text("use strict")):
            if not function.flags & SYNTAX_SIMPLE_PARAMETERS:
                reject_at(
                    parser, token.start, "Illegal 'use strict' directive in function with non-simple parameter list"
                )
            if octal_position >= 0:
                reject_at(parser, octal_position, "Octal escape sequences are not allowed in strict mode.")
            function.flags |= SYNTAX_STRICT
            parser.code.flags |= CONTEXT_STRICT
    return tail


cdef int parse_body(Parser* parser, Node** tail, TokenKind closer) except -1 nogil:
    return parse_statements(parser, parse_directives(parser, tail), closer)


cdef int parse_statements(Parser* parser, Node** tail, TokenKind closer) except -1 nogil:
    while parser.token.kind != <uint32_t>closer:
        tail = append_node(tail, parse_statement_or_declaration(parser))
    return 0


cdef int declaration_kind(Parser* parser, bint in_for) except -1 nogil:
    """The VariableKind that the statement at the current token declares, or VARIABLE_UNDECLARED."""
    cdef uint32_t kind = parser.token.kind
    cdef Token following
    if kind == TOKEN_VAR:
        return VARIABLE_VAR
    if kind == TOKEN_CONST:
        return VARIABLE_CONST
    if kind not in (TOKEN_LET, TOKEN_USING, TOKEN_AWAIT):
        return VARIABLE_UNDECLARED
    if kind == TOKEN_AWAIT and not (parser.code.flags & CODE_AWAITS and is_followed_by_using(parser)):
        return VARIABLE_UNDECLARED
    peek_token(parser, 2 if kind == TOKEN_AWAIT else 1, &following)
    if kind == TOKEN_LET:
        if following.kind >= TOKEN_ESCAPED_KEYWORD or following.kind in (TOKEN_LEFT_BRACKET, TOKEN_LEFT_BRACE):
            return VARIABLE_LET
        return VARIABLE_UNDECLARED
    if following.kind < TOKEN_IDENTIFIER or follows_newline(&following):
        return VARIABLE_UNDECLARED
    if kind == TOKEN_AWAIT:
        return VARIABLE_AWAIT_USING
    if in_for and following.kind == TOKEN_OF:
        peek_token(parser, 2, &following)
        return VARIABLE_USING if following.kind == TOKEN_ASSIGN else VARIABLE_UNDECLARED
    return VARIABLE_USING


cdef bint is_followed_by_using(Parser* parser) except -1 nogil:
    cdef Token following
    peek_token(parser, 1, &following)
    return following.kind == TOKEN_USING and not follows_newline(&following)


cdef bint starts_exportable_declaration(Parser* parser) except -1 nogil:
    if parser.token.kind in (TOKEN_VAR, TOKEN_LET, TOKEN_CONST, TOKEN_FUNCTION, TOKEN_CLASS):
        return True
    return starts_async_function(parser) or (parser.typescript and starts_typescript_statement(parser))


cdef Node* parse_statement_or_declaration(Parser* parser) except NULL nogil:
    cdef uint32_t kind = parser.token.kind
    cdef int declared
    if parser.typescript and starts_typescript_statement(parser):
        return parse_typescript_statement(parser, False)
    if kind in (TOKEN_CONST, TOKEN_LET, TOKEN_USING, TOKEN_AWAIT):
        declared = declaration_kind(parser, False)
        if declared != VARIABLE_UNDECLARED:
            return parse_declaration_statement(parser, <VariableKind>declared)
    elif kind == TOKEN_FUNCTION or (kind == TOKEN_ASYNC and starts_async_function(parser)):
        return parse_function_declaration(parser, NULL)
    elif kind == TOKEN_CLASS:
        return parse_class_declaration(parser, NULL)
    return parse_statement(parser, True)


cdef Node* parse_statement(Parser* parser, bint allow_labelled_function) except NULL nogil:
    cdef uint32_t kind = parser.token.kind
    check_stack(parser.limits)
    if kind == TOKEN_LEFT_BRACE:
        return parse_block(parser)
    elif kind == TOKEN_IF:
        return parse_if(parser)
    elif kind == TOKEN_RETURN:
        return parse_return(parser)
    elif kind == TOKEN_VAR:
        return parse_declaration_statement(parser, VARIABLE_VAR)
    elif kind == TOKEN_FOR:
        return parse_for(parser)
    elif kind == TOKEN_WHILE:
        return parse_while(parser)
    elif kind == TOKEN_DO:
        return parse_do_while(parser)
    elif kind in (TOKEN_BREAK, TOKEN_CONTINUE):
        return parse_jump(parser)
    elif kind == TOKEN_SWITCH:
        return parse_switch(parser)
    elif kind == TOKEN_THROW:
        return parse_throw(parser)
    elif kind == TOKEN_TRY:
        return parse_try(parser)
    elif kind == TOKEN_WITH:
        return parse_with(parser)
    elif kind == TOKEN_SEMICOLON:
        return finish_node(parser, start_statement(parser, NODE_EMPTY))
    elif kind == TOKEN_DEBUGGER:
        return end_statement(parser, start_statement(parser, NODE_DEBUGGER))
    elif kind in (TOKEN_FUNCTION, TOKEN_CLASS, TOKEN_ASYNC, TOKEN_LET):
        reject_declaration(parser)
    return parse_expression_or_label(parser, allow_labelled_function)


cdef int reject_declaration(Parser* parser) except -1 nogil:
    """Rejects a declaration where only a statement may stand, and lets an expression pass."""
    cdef uint32_t start = parser.token.start
    cdef Token following
    if parser.token.kind == TOKEN_CLASS:
        reject_token(parser)
    if parser.token.kind == TOKEN_FUNCTION:
        if in_strict_code(parser):
            reject_at(
                parser, start, "In strict mode code, functions can only be declared at top level or inside a block."
            )
        reject_at(parser, start, MISPLACED_FUNCTION)
    if starts_async_function(parser):
        reject_at(parser, start, "Async functions can only be declared at the top level or inside a block.")
    if declaration_kind(parser, False) == VARIABLE_LET:
        peek_token(parser, 1, &following)
        if following.kind == TOKEN_LEFT_BRACKET or not follows_newline(&following):
            reject_at(parser, start, MISPLACED_LEXICAL)
    return 0


cdef inline Node* start_statement(Parser* parser, NodeKind kind) except NULL nogil:
    """A node for the statement whose first token is the current one, which is consumed."""
    cdef Node* node = new_node(parser, kind, parser.token.start)
    next_token(parser)
    return node


cdef inline Node* end_statement(Parser* parser, Node* node) except NULL nogil:
    expect_semicolon(parser)
    return finish_node(parser, node)


cdef Node* parse_expression_or_label(Parser* parser, bint allow_labelled_function) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_EXPRESSION_STATEMENT, parser.token.start)
    node.left = parse_expression(parser, True)
    if parser.token.kind == TOKEN_COLON and node.left.kind == NODE_IDENTIFIER and node.left.start == node.start:
        parser.references.size -= sizeof(PendingReference)
        node.kind = NODE_LABELLED
        node.name = node.left.name
        node.left = NULL
        return parse_labelled(parser, node, allow_labelled_function)
    return end_statement(parser, node)


cdef Node* parse_legacy_function(Parser* parser) except NULL nogil:
    """A function declaration where only sloppy code may have one."""
    if in_strict_code(parser):
        reject_declaration(parser)
    cdef Node* node = parse_function_declaration(parser, NULL)
    if node.kind == NODE_FUNCTION_DECLARATION and node.data.function.flags & SYNTAX_GENERATOR:
        reject_at(parser, node.start, "Generators can only be declared at the top level or inside a block.")
    return node


cdef Node* parse_labelled(Parser* parser, Node* node, bint allow_function) except NULL nogil:
    cdef JumpTarget* other = parser.code.targets
    while other != NULL:
        if other.statement.name == node.name:
            reject_name(parser, node.start, "Label '%' has already been declared", node.name)
        other = other.outer
        poll(parser.limits, 1)
    next_token(parser)
    cdef JumpTarget target = JumpTarget(parser.code.targets, node, parser.token.start)
    parser.code.targets = &target
    if parser.token.kind == TOKEN_FUNCTION and allow_function:
        node.body = parse_legacy_function(parser)
    else:
        node.body = parse_statement(parser, allow_function)
    parser.code.targets = target.outer
    return finish_node(parser, node)


cdef Node* parse_block(Parser* parser) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_BLOCK, parser.token.start)
    node.data.scope = open_scope(parser, SCOPE_BLOCK)
    expect_token(parser, TOKEN_LEFT_BRACE)
    parse_statements(parser, &node.body, TOKEN_RIGHT_BRACE)
    next_token(parser)
    close_scope(parser)
    return finish_node(parser, node)


cdef int start_using(Parser* parser, VariableKind kind) except -1 nogil:
    cdef Scope* scope = parser.scope
    cdef bint is_script = scope.kind == SCOPE_SCRIPT and not scope.function.flags & SYNTAX_CELL
    if is_script or scope.kind in (SCOPE_EVAL, SCOPE_SWITCH):
        reject_at(parser, parser.token.start, "Using declarations are not allowed at the top level of a script or case")
    scope.flags |= SCOPE_HAS_USING
    if kind == VARIABLE_AWAIT_USING:
        scope.flags |= SCOPE_HAS_AWAIT_USING
        note_await(parser)
        next_token(parser)
    return 0


cdef Node* parse_declaration(Parser* parser, VariableKind kind, bint in_for) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_DECLARATION, parser.token.start)
    cdef Node** tail = &node.left
    cdef Node* declarator
    cdef Variable* last
    node.op = kind
    if kind >= VARIABLE_USING:
        start_using(parser, kind)
    while True:
        next_token(parser)
        last = parser.scope.last_variable
        declarator = new_node(parser, NODE_DECLARATOR, parser.token.start)
        if kind >= VARIABLE_USING and parser.token.kind < TOKEN_IDENTIFIER:
            reject_token(parser)
        declarator.left = parse_binding_target(parser, kind)
        if parser.typescript:
            if not follows_newline(&parser.token):
                accept_token(parser, TOKEN_NOT)
            skip_annotation(parser)
        if accept_token(parser, TOKEN_ASSIGN):
            declarator.right = parse_assignment(parser, not in_for)
        elif not (in_for and parser.token.kind in (TOKEN_IN, TOKEN_OF)):
            if declarator.left.kind != NODE_IDENTIFIER:
                reject_at(parser, declarator.start, "Missing initializer in destructuring declaration")
            if kind >= VARIABLE_CONST:
                reject_at(parser, declarator.start, "Missing initializer in const declaration")
            declarator.left.flags &= ~NODE_ASSIGNED
        if kind != VARIABLE_VAR:
            end_dead_zone(parser, last)
        tail = append_node(tail, finish_node(parser, declarator))
        if parser.token.kind != TOKEN_COMMA:
            return finish_node(parser, node)


cdef Node* parse_declaration_statement(Parser* parser, VariableKind kind) except NULL nogil:
    return end_statement(parser, parse_declaration(parser, kind, False))


cdef inline Node* parse_condition(Parser* parser) except NULL nogil:
    expect_token(parser, TOKEN_LEFT_PARENTHESIS)
    cdef Node* node = parse_expression(parser, True)
    expect_token(parser, TOKEN_RIGHT_PARENTHESIS)
    return node


cdef Node* parse_branch(Parser* parser) except NULL nogil:
    # https://tc39.es/ecma262/#sec-functiondeclarations-in-ifstatement-statement-clauses
    if parser.token.kind != TOKEN_FUNCTION:
        return parse_statement(parser, False)
    cdef Node* block = new_node(parser, NODE_BLOCK, parser.token.start)
    block.data.scope = open_scope(parser, SCOPE_BLOCK)
    block.body = parse_legacy_function(parser)
    close_scope(parser)
    return finish_node(parser, block)


cdef Node* parse_if(Parser* parser) except NULL nogil:
    cdef Node* first = start_statement(parser, NODE_IF)
    cdef Node* last = first
    while True:
        last.test = parse_condition(parser)
        last.left = parse_branch(parser)
        if not accept_token(parser, TOKEN_ELSE):
            break
        if parser.token.kind != TOKEN_IF:
            last.right = parse_branch(parser)
            break
        last.right = start_statement(parser, NODE_IF)
        last = last.right
    cdef Node* link = first
    while link != last:
        link = finish_node(parser, link).right
    finish_node(parser, last)
    return first


cdef int parse_loop_body(Parser* parser, Node* loop) except -1 nogil:
    cdef JumpTarget target = JumpTarget(parser.code.targets, loop, 0)
    parser.code.targets = &target
    parser.code.loop_depth += 1
    loop.body = parse_statement(parser, False)
    parser.code.loop_depth -= 1
    parser.code.targets = target.outer
    return 0


cdef Node* parse_while(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_WHILE)
    node.test = parse_condition(parser)
    parse_loop_body(parser, node)
    return finish_node(parser, node)


cdef Node* parse_do_while(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_DO_WHILE)
    parse_loop_body(parser, node)
    expect_token(parser, TOKEN_WHILE)
    node.test = parse_condition(parser)
    accept_token(parser, TOKEN_SEMICOLON)
    return finish_node(parser, node)


cdef int parse_for_declaration(Parser* parser, Node* loop, VariableKind kind) except -1 nogil:
    if kind != VARIABLE_VAR:
        loop.data.scope = open_scope(parser, SCOPE_BLOCK)
    parser.code.loop_depth += 1
    loop.left = parse_declaration(parser, kind, True)
    parser.code.loop_depth -= 1
    cdef Node* declarator = loop.left.left
    cdef bint is_in = parser.token.kind == TOKEN_IN
    if not is_in and parser.token.kind != TOKEN_OF:
        return 0
    if declarator.next != NULL:
        reject_at(parser, declarator.start, "Invalid left-hand side in for-loop: Must have a single binding.")
    if is_in and kind >= VARIABLE_USING:
        reject_at(parser, loop.left.start, "Invalid 'using' in for-in loop")
    cdef bint legacy = is_in and kind == VARIABLE_VAR and declarator.left.kind == NODE_IDENTIFIER
    if declarator.right != NULL and (in_strict_code(parser) or not legacy):
        if is_in:
            reject_at(parser, declarator.start, "for-in loop variable declaration may not have an initializer.")
        reject_at(parser, declarator.start, "for-of loop variable declaration may not have an initializer.")
    return 0


cdef int parse_for_expression(Parser* parser, Node* loop) except -1 nogil:
    cdef uint32_t first = parser.token.kind, pattern_only = parser.pattern_only_position
    loop.left = parse_left_hand_side(parser) if loop.flags & NODE_AWAITS else parse_expression_or_pattern(parser, False)
    if parser.token.kind in (TOKEN_IN, TOKEN_OF):
        if first == TOKEN_LET and parser.token.kind == TOKEN_OF:
            reject_at(parser, loop.left.start, "The left-hand side of a for-of loop may not be 'let'.")
        if is_pattern_literal(loop.left):
            convert_to_pattern(parser, loop.left)
            parser.pattern_only_position = pattern_only
        else:
            require_simple_target(parser, loop.left, True, "Invalid left-hand side in for-loop")
    return reject_pattern_only_syntax(parser, pattern_only)


cdef Node* parse_for(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_FOR)
    if parser.token.kind == TOKEN_AWAIT and parser.code.flags & CODE_AWAITS:
        node.flags |= NODE_AWAITS
        note_await(parser)
        next_token(parser)
    expect_token(parser, TOKEN_LEFT_PARENTHESIS)
    cdef int declared = declaration_kind(parser, True)
    if declared != VARIABLE_UNDECLARED:
        parse_for_declaration(parser, node, <VariableKind>declared)
    elif parser.token.kind != TOKEN_SEMICOLON:
        parse_for_expression(parser, node)
    if node.flags & NODE_AWAITS and parser.token.kind != TOKEN_OF:
        reject_token(parser)
    if parser.token.kind in (TOKEN_IN, TOKEN_OF):
        node.kind = NODE_FOR_IN if parser.token.kind == TOKEN_IN else NODE_FOR_OF
        next_token(parser)
        node.right = parse_expression(parser, True) if node.kind == NODE_FOR_IN else parse_assignment(parser, True)
        if node.data.scope != NULL:
            end_dead_zone(parser, NULL)
    else:
        expect_token(parser, TOKEN_SEMICOLON)
        if parser.token.kind != TOKEN_SEMICOLON:
            node.test = parse_expression(parser, True)
        expect_token(parser, TOKEN_SEMICOLON)
        if parser.token.kind != TOKEN_RIGHT_PARENTHESIS:
            node.right = parse_expression(parser, True)
    expect_token(parser, TOKEN_RIGHT_PARENTHESIS)
    parse_loop_body(parser, node)
    if node.data.scope != NULL:
        close_scope(parser)
    return finish_node(parser, node)


cdef Node* find_break_target(Parser* parser, const Node* jump) except NULL nogil:
    cdef JumpTarget* target = parser.code.targets
    while target != NULL:
        if target.statement.name == jump.name:
            return target.statement
        target = target.outer
        poll(parser.limits, 1)
    if jump.name != NULL:
        reject_name(parser, jump.position, "Undefined label '%'", jump.name)
    reject_at(parser, jump.start, "Illegal break statement")
    return NULL


cdef Node* find_continue_target(Parser* parser, const Node* jump) except NULL nogil:
    cdef JumpTarget* target = parser.code.targets
    cdef Node* loop = NULL
    cdef uint32_t loop_start = 0  # with the labels that are directly on it
    while target != NULL:
        if target.statement.kind == NODE_LABELLED:
            if target.body_start != loop_start:
                loop = NULL
        else:
            loop = target.statement if target.statement.kind != NODE_SWITCH else NULL
        loop_start = target.statement.start
        if target.statement.name == jump.name:
            if loop != NULL:
                return loop
            if jump.name != NULL:
                reject_name(
                    parser, jump.position, "Illegal continue statement: '%' does not denote an iteration statement",
                    jump.name,
                )
        target = target.outer
        poll(parser.limits, 1)
    if jump.name != NULL:
        reject_name(parser, jump.position, "Undefined label '%'", jump.name)
    reject_at(parser, jump.start, "Illegal continue statement: no surrounding iteration statement")
    return NULL


cdef Node* parse_jump(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_BREAK if parser.token.kind == TOKEN_BREAK else NODE_CONTINUE)
    if not at_statement_end(parser):
        node.position = parser.token.start
        node.name = parse_identifier(parser, False)
    if node.kind == NODE_BREAK:
        node.data.target = find_break_target(parser, node)
    else:
        node.data.target = find_continue_target(parser, node)
    return end_statement(parser, node)


cdef Node* parse_return(Parser* parser) except NULL nogil:
    if not parser.code.flags & CODE_RETURNS:
        reject_at(parser, parser.token.start, "Illegal return statement")
    cdef Node* node = start_statement(parser, NODE_RETURN)
    if not at_statement_end(parser):
        node.left = parse_expression(parser, True)
    return end_statement(parser, node)


cdef Node* parse_throw(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_THROW)
    if follows_newline(&parser.token):
        reject_at(parser, node.start, "Illegal newline after throw")
    node.left = parse_expression(parser, True)
    return end_statement(parser, node)


cdef Node* parse_case(Parser* parser) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_CASE, parser.token.start)
    cdef Node** tail = &node.body
    if not accept_token(parser, TOKEN_DEFAULT):
        expect_token(parser, TOKEN_CASE)
        node.test = parse_expression(parser, True)
    expect_token(parser, TOKEN_COLON)
    while parser.token.kind not in (TOKEN_CASE, TOKEN_DEFAULT, TOKEN_RIGHT_BRACE):
        tail = append_node(tail, parse_statement_or_declaration(parser))
    return finish_node(parser, node)


cdef Node* parse_switch(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_SWITCH)
    cdef Node** tail = &node.body
    cdef JumpTarget target = JumpTarget(parser.code.targets, node, 0)
    cdef bint has_default = False
    node.test = parse_condition(parser)
    node.data.scope = open_scope(parser, SCOPE_SWITCH)
    parser.code.targets = &target
    expect_token(parser, TOKEN_LEFT_BRACE)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        if parser.token.kind == TOKEN_DEFAULT:
            if has_default:
                reject_at(parser, parser.token.start, "More than one default clause in switch statement")
            has_default = True
        tail = append_node(tail, parse_case(parser))
    parser.code.targets = target.outer
    close_scope(parser)
    return finish_node(parser, node)


cdef Node* parse_catch(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_CATCH)
    node.data.scope = open_scope(parser, SCOPE_CATCH)
    if accept_token(parser, TOKEN_LEFT_PARENTHESIS):
        if parser.token.kind >= TOKEN_IDENTIFIER:
            node.left = parse_binding_target(parser, VARIABLE_CATCH)
        else:
            node.left = parse_binding_target(parser, VARIABLE_LET)
            end_dead_zone(parser, NULL)
        if parser.typescript:
            skip_annotation(parser)
        expect_token(parser, TOKEN_RIGHT_PARENTHESIS)
    node.body = parse_block(parser)
    close_scope(parser)
    return finish_node(parser, node)


cdef Node* parse_try(Parser* parser) except NULL nogil:
    cdef Node* node = start_statement(parser, NODE_TRY)
    node.body = parse_block(parser)
    if parser.token.kind == TOKEN_CATCH:
        node.left = parse_catch(parser)
    if accept_token(parser, TOKEN_FINALLY):
        node.right = parse_block(parser)
    elif node.left == NULL:
        reject_at(parser, parser.token.start, "Missing catch or finally after try")
    return finish_node(parser, node)


cdef Node* parse_with(Parser* parser) except NULL nogil:
    if in_strict_code(parser):
        reject_at(parser, parser.token.start, "Strict mode code may not include a with statement")
    cdef Node* node = start_statement(parser, NODE_WITH)
    node.left = parse_condition(parser)
    node.data.scope = open_scope(parser, SCOPE_WITH)
    node.data.scope.object = add_hidden_slot(parser, node.data.scope, TOKEN_HIDDEN_OTHER)
    node.body = parse_statement(parser, False)
    close_scope(parser)
    return finish_node(parser, node)
