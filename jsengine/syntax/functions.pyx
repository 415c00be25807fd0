"""Functions, and laziness.

There is one grammar. A function that is not needed yet is parsed like any other, then reduced to a FunctionSummary
and its tree thrown away. When it is parsed again, the summaries of its inner functions let the parser jump over them.
"""

from libc.stdint cimport uint32_t

from jsengine.base.arena cimport Arena, arena_allocate, arena_rewind
from jsengine.base.buffer cimport Buffer, buffer_extend
from jsengine.base.limits cimport check_stack
from jsengine.base.platform cimport unlikely
from jsengine.syntax.ast cimport (
    FunctionNode, MEMBER_GETTER, MEMBER_SETTER, NODE_DEFAULT, NODE_ERASED, NODE_FUNCTION, NODE_FUNCTION_DECLARATION,
    NODE_HIDDEN, NODE_IDENTIFIER, NODE_RETURN, Name, Node, SCOPE_BODY, SCOPE_FUNCTION, SCOPE_HOME,
    SCOPE_ONLY_PARAMETERS, SYNTAX_ARROW, SYNTAX_ASYNC, SYNTAX_BASE_CONSTRUCTOR, SYNTAX_BINDS_OWN_NAME,
    SYNTAX_CALLS_SUPER, SYNTAX_DEFAULT_CONSTRUCTOR, SYNTAX_DERIVED_CONSTRUCTOR, SYNTAX_EXPRESSION_BODY, SYNTAX_FUNCTION,
    SYNTAX_GENERATOR, SYNTAX_GETTER, SYNTAX_HAS_REST, SYNTAX_INITIALIZER, SYNTAX_METHOD, SYNTAX_PARAMETER_EXPRESSIONS,
    SYNTAX_SETTER, SYNTAX_SIGNATURE, SYNTAX_SIMPLE_PARAMETERS, SYNTAX_STRICT, Scope, SyntaxKind, VARIABLE_PARAMETER,
    Variable,
)
from jsengine.syntax.expressions cimport parse_last_operand
from jsengine.syntax.names cimport hidden_name, intern_ascii_name
from jsengine.syntax.parser cimport (
    CONTEXT_MODULE, CONTEXT_NEW_TARGET, CONTEXT_NO_ARGUMENTS, CONTEXT_NO_IN, CONTEXT_STRICT, CONTEXT_SUPER_CALL,
    CONTEXT_SUPER_PROPERTY, GOAL_DYNAMIC_FUNCTION,
)
from jsengine.syntax.patterns cimport parse_binding_element, parse_binding_identifier, parse_binding_rest
from jsengine.syntax.primaries cimport check_identifier, parse_identifier, starts_parameters
from jsengine.syntax.scanner cimport (
    accept_token, expect_semicolon, expect_token, follows_newline, next_token, peek_token, seek_token,
)
from jsengine.syntax.scopes cimport (
    PendingReference, add_reference, close_scope, declare_binding, declare_function, end_dead_zone,
    leave_function_references, new_hidden_reference, open_scope, reference_at, reference_count,
)
from jsengine.syntax.state cimport (
    CODE_AWAITS, CODE_CONTEXT_MASK, CODE_IN_PARAMETERS, CODE_ONLY_CHECKED, CODE_RESERVES_AWAIT, CODE_RETURNS,
    CODE_YIELDS, CodeState, Parser, append_node, finish_node, in_strict_code, is_remembered, new_node, reject_at,
    reject_token, remember_position,
)
from jsengine.syntax.statements cimport parse_body
from jsengine.syntax.storage cimport find_inner_summary, replay_summary, summarize_function
from jsengine.syntax.summary cimport FunctionSummary
from jsengine.syntax.tokens cimport (
    TOKEN_ARROW, TOKEN_ASYNC, TOKEN_COMMA, TOKEN_ELLIPSIS, TOKEN_END, TOKEN_FUNCTION, TOKEN_HIDDEN_FIELDS,
    TOKEN_HIDDEN_FUNCTION, TOKEN_HIDDEN_NEW_TARGET, TOKEN_HIDDEN_THIS, TOKEN_IDENTIFIER, TOKEN_LEFT_BRACE,
    TOKEN_LEFT_PARENTHESIS, TOKEN_LESS, TOKEN_MULTIPLY, TOKEN_RIGHT_BRACE, TOKEN_RIGHT_PARENTHESIS, Token,
)
from jsengine.syntax.typescript.ambiguities cimport starts_generic_arrow
from jsengine.syntax.typescript.members cimport parse_typed_parameter, skip_this_parameter
from jsengine.syntax.typescript.namespaces cimport merge_namespaces
from jsengine.syntax.typescript.types cimport skip_annotation, skip_return_annotation, skip_type_parameters


cdef FunctionNode* new_function_node(Parser* parser, SyntaxKind kind, uint32_t flags, uint32_t start) except NULL nogil:
    cdef FunctionNode* function = <FunctionNode*>arena_allocate(&parser.tree, sizeof(FunctionNode))
    function.kind = kind
    function.flags = flags | (SYNTAX_STRICT if in_strict_code(parser) else 0)
    function.start = start
    function.outer_scope = parser.scope
    return function


cdef inline uint32_t operators_of(uint32_t syntax_flags) noexcept nogil:
    return (CODE_AWAITS if syntax_flags & SYNTAX_ASYNC else 0) | (CODE_YIELDS if syntax_flags & SYNTAX_GENERATOR else 0)


cdef void enter_function_code(Parser* parser, FunctionNode* function, uint32_t outer_flags) noexcept nogil:
    cdef uint32_t flags = outer_flags & (CONTEXT_STRICT | CONTEXT_MODULE | CODE_ONLY_CHECKED)
    flags |= operators_of(function.flags)
    if function.kind == SYNTAX_ARROW:
        flags |= outer_flags & CODE_CONTEXT_MASK & ~CONTEXT_NO_IN
    else:
        flags |= CONTEXT_NEW_TARGET
    if function.kind >= SYNTAX_METHOD:
        flags |= CONTEXT_SUPER_PROPERTY
    if function.kind == SYNTAX_DERIVED_CONSTRUCTOR:
        flags |= CONTEXT_SUPER_CALL
    if function.kind == SYNTAX_INITIALIZER:
        flags |= CONTEXT_NO_ARGUMENTS
    else:
        flags |= CODE_RETURNS
    parser.code = CodeState(function, function.scope, NULL, parser.code.summary, flags, 0, 0)


cdef int add_constructor_references(Parser* parser, FunctionNode* function) except -1 nogil:
    cdef uint32_t start = function.start
    add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_THIS), NULL, start, 0)
    if function.kind == SYNTAX_BASE_CONSTRUCTOR or function.flags & SYNTAX_DEFAULT_CONSTRUCTOR:
        function.field_initializer = new_hidden_reference(parser, NODE_HIDDEN, TOKEN_HIDDEN_FIELDS, start)
    if function.kind == SYNTAX_DERIVED_CONSTRUCTOR and function.flags & SYNTAX_DEFAULT_CONSTRUCTOR:
        add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_NEW_TARGET), NULL, start, 0)
        add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_FUNCTION), NULL, start, 0)
    return 0


cdef int parse_parameter_list(Parser* parser, FunctionNode* function) except -1 nogil:
    cdef Node** tail = &function.parameters
    cdef Node* parameter
    cdef Variable* last
    cdef bint counts_for_length = True
    cdef Node** properties = &function.parameter_properties
    if parser.typescript:
        skip_type_parameters(parser)
    expect_token(parser, TOKEN_LEFT_PARENTHESIS)
    if parser.typescript:
        skip_this_parameter(parser)
    while parser.token.kind != TOKEN_RIGHT_PARENTHESIS:
        last = parser.scope.last_variable
        if parser.token.kind == TOKEN_ELLIPSIS:
            function.flags |= SYNTAX_HAS_REST
            parameter = parse_binding_rest(parser, VARIABLE_PARAMETER)
            if parser.typescript:
                skip_annotation(parser)
            if parser.token.kind != TOKEN_RIGHT_PARENTHESIS:
                reject_at(parser, parameter.start, "Rest parameter must be last formal parameter")
        else:
            if parser.typescript:
                parameter = parse_typed_parameter(parser, function, &properties)
            else:
                parameter = parse_binding_element(parser, VARIABLE_PARAMETER)
            function.parameter_count += 1
            counts_for_length = counts_for_length and parameter.kind != NODE_DEFAULT
            function.length += counts_for_length
        if parameter.kind != NODE_IDENTIFIER:
            function.flags &= ~SYNTAX_SIMPLE_PARAMETERS
        if function.flags & SYNTAX_PARAMETER_EXPRESSIONS:
            end_dead_zone(parser, last)
        tail = append_node(tail, parameter)
        if parser.token.kind != TOKEN_RIGHT_PARENTHESIS and not accept_token(parser, TOKEN_COMMA):
            reject_at(parser, parser.token.start, "missing ) after formal parameters")
    if parser.request.goal == GOAL_DYNAMIC_FUNCTION and function.start == 0:
        if parser.token.start != parser.request.parameters_end:
            reject_at(parser, parser.token.start, "Arg string terminates parameters early")
    next_token(parser)
    return skip_return_annotation(parser) if parser.typescript else 0


cdef int parse_parameters(Parser* parser, FunctionNode* function, uint32_t outer_flags) except -1 nogil:
    cdef uint32_t body_flags = parser.code.flags
    function.flags |= SYNTAX_SIMPLE_PARAMETERS
    parser.code.flags |= CODE_IN_PARAMETERS
    if function.kind == SYNTAX_ARROW:
        parser.code.flags |= outer_flags & (CODE_YIELDS | CODE_AWAITS | CODE_RESERVES_AWAIT)
    if function.kind == SYNTAX_ARROW and not starts_parameters(parser):
        function.parameters = parse_binding_identifier(parser)
        function.parameter_count = function.length = 1
        declare_binding(parser, function.parameters, VARIABLE_PARAMETER)
    else:
        parse_parameter_list(parser, function)
    parser.code.flags = body_flags
    if function.kind == SYNTAX_GETTER and function.parameters != NULL:
        reject_at(parser, function.parameters_start, "Getter must not have any formal parameters.")
    if function.kind == SYNTAX_SETTER and (function.parameter_count != 1 or function.flags & SYNTAX_HAS_REST):
        reject_at(parser, function.parameters_start, "Setter must have exactly one formal parameter.")
    return 0


cdef int check_signature(Parser* parser, FunctionNode* function, bint became_strict) except -1 nogil:
    """The rules that a "use strict" in the body can bring into force."""
    cdef Node* parameter = function.parameters
    cdef uint32_t flags = parser.code.flags
    cdef bint lenient = function.flags & (SYNTAX_STRICT | SYNTAX_SIMPLE_PARAMETERS) == SYNTAX_SIMPLE_PARAMETERS
    if parser.code.duplicate_parameter and not (lenient and function.kind == SYNTAX_FUNCTION):
        reject_at(parser, parser.code.duplicate_parameter, "Duplicate parameter name not allowed in this context")
    if function.parameter_properties != NULL and function.kind == SYNTAX_DERIVED_CONSTRUCTOR:
        if not function.flags & SYNTAX_CALLS_SUPER:
            reject_at(parser, function.start, "A constructor with parameter properties must itself call super()")
    if became_strict:
        parser.code.flags = CONTEXT_STRICT
        if function.name != NULL:
            check_identifier(parser, function.name, function.start, True)
        while parameter != NULL:
            check_identifier(parser, parameter.name, parameter.start, True)
            parameter = parameter.next
        parser.code.flags = flags
    return 0


cdef int parse_parameters_and_body(Parser* parser, FunctionNode* function, uint32_t outer_flags) except -1 nogil:
    function.scope = function.body_scope = parser.code.variable_scope = open_scope(parser, SCOPE_FUNCTION)
    if function.kind in (SYNTAX_BASE_CONSTRUCTOR, SYNTAX_DERIVED_CONSTRUCTOR):
        add_constructor_references(parser, function)
    parse_parameters(parser, function, outer_flags)
    if unlikely(function.flags & SYNTAX_SIGNATURE):
        if parser.token.kind != TOKEN_LEFT_BRACE:
            expect_semicolon(parser)
            return close_scope(parser)
        function.flags &= ~SYNTAX_SIGNATURE
    if function.kind == SYNTAX_ARROW:
        if follows_newline(&parser.token):
            reject_token(parser)
        expect_token(parser, TOKEN_ARROW)
    function.body_start = parser.token.start
    if function.flags & SYNTAX_PARAMETER_EXPRESSIONS:
        function.scope.flags |= SCOPE_ONLY_PARAMETERS
        function.body_scope = parser.code.variable_scope = open_scope(parser, SCOPE_BODY)
    if function.kind == SYNTAX_ARROW and parser.token.kind != TOKEN_LEFT_BRACE:
        function.flags |= SYNTAX_EXPRESSION_BODY
        function.body = new_node(parser, NODE_RETURN, parser.token.start)
        function.body.left = parse_last_operand(parser, function.start, not outer_flags & CONTEXT_NO_IN)
        finish_node(parser, function.body)
    else:
        expect_token(parser, TOKEN_LEFT_BRACE)
        parse_body(parser, &function.body, TOKEN_RIGHT_BRACE)
        next_token(parser)
    function.end = parser.previous_end
    check_signature(parser, function, function.flags & SYNTAX_STRICT and not outer_flags & CONTEXT_STRICT)
    if function.body_scope != function.scope:
        close_scope(parser)
    return close_scope(parser)


cdef void forget_tree(FunctionNode* function) noexcept nogil:
    function.parameters = function.body = function.field_initializer = function.parameter_properties = NULL
    function.scope = function.body_scope = NULL
    function.this_variable = function.new_target = function.active_function = NULL
    function.own_name = function.arguments = NULL


cdef int parse_function(
    Parser* parser, FunctionNode* function, uint32_t name_start, uint32_t runs_from, bint allow_in
) except -1 nogil:
    """From the parameters on. `runs_from` is the earliest position at which a closure of it can exist."""
    cdef CodeState outer = parser.code
    cdef uint32_t outer_flags = outer.flags | (0 if allow_in else CONTEXT_NO_IN)
    cdef uint32_t first_reference = reference_count(parser)
    cdef size_t first_summary = parser.summaries.size
    cdef Arena mark = parser.tree
    cdef Scope* last_scope = parser.last_scope
    cdef const FunctionSummary* summary = find_inner_summary(parser, function.start)
    cdef bint keep = parser.request.eager or (
        function.start == parser.eager_position and not outer.flags & CODE_ONLY_CHECKED
    )
    check_stack(parser.limits)
    function.parameters_start = parser.token.start
    if summary != NULL and not keep:
        replay_summary(parser, function, summary)
    else:
        enter_function_code(parser, function, outer_flags | (0 if keep else CODE_ONLY_CHECKED))
        parser.code.summary = summary
        parse_parameters_and_body(parser, function, outer_flags)
        parser.code = outer
        if unlikely(function.flags & SYNTAX_SIGNATURE):
            parser.references.size = first_reference * sizeof(PendingReference)
        elif not keep:
            summary = summarize_function(
                parser, function, outer_flags & CODE_CONTEXT_MASK, name_start, first_reference, first_summary
            )
        if not keep:
            forget_tree(function)
            parser.last_scope = last_scope
            arena_rewind(&parser.tree, &mark)
        parser.summaries.size = first_summary
        if unlikely(function.flags & SYNTAX_SIGNATURE):
            return 0
    if not keep:
        function.summary = summary
        if outer.flags & CODE_ONLY_CHECKED:
            (<const FunctionSummary**>buffer_extend(&parser.summaries, sizeof(void*)))[0] = summary
    leave_function_references(parser, first_reference, runs_from)
    return 0


cdef Node* function_expression_of(Parser* parser, FunctionNode* function, uint32_t start) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_FUNCTION, start)
    node.data.function = function
    return finish_node(parser, node)


cdef bint starts_async_function(Parser* parser) except -1 nogil:
    cdef Token following
    if parser.token.kind != TOKEN_ASYNC:
        return False
    peek_token(parser, 1, &following)
    return following.kind == TOKEN_FUNCTION and not follows_newline(&following)


cdef FunctionNode* parse_function_keywords(Parser* parser) except NULL nogil:
    cdef FunctionNode* function = new_function_node(parser, SYNTAX_FUNCTION, 0, parser.token.start)
    if accept_token(parser, TOKEN_ASYNC):
        function.flags |= SYNTAX_ASYNC
    expect_token(parser, TOKEN_FUNCTION)
    if accept_token(parser, TOKEN_MULTIPLY):
        function.flags |= SYNTAX_GENERATOR
    return function


cdef Node* parse_function_expression(Parser* parser) except NULL nogil:
    cdef FunctionNode* function = parse_function_keywords(parser)
    cdef uint32_t flags = parser.code.flags, name_start = 0
    if not starts_parameters(parser):
        # The name belongs to the function itself, so its own kind decides about `yield` and `await`.
        name_start = parser.token.start
        parser.code.flags = flags & (CONTEXT_STRICT | CONTEXT_MODULE) | operators_of(function.flags)
        function.name = parse_identifier(parser, True)
        function.flags |= SYNTAX_BINDS_OWN_NAME
        parser.code.flags = flags
    parse_function(parser, function, name_start, function.start, True)
    return function_expression_of(parser, function, function.start)


cdef Node* parse_function_declaration(Parser* parser, Name* default_name) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_FUNCTION_DECLARATION, parser.token.start)
    cdef FunctionNode* function = parse_function_keywords(parser)
    cdef uint32_t name_start = 0
    if not starts_parameters(parser):
        name_start = parser.token.start
        node.left = parse_binding_identifier(parser)
        function.name = node.left.name
    elif default_name != NULL:
        node.left = new_node(parser, NODE_IDENTIFIER, node.start)
        node.left.name = default_name
    else:
        reject_at(parser, node.start, "Function statements require a function name")
    node.data.function = function
    if parser.typescript:
        function.flags |= SYNTAX_SIGNATURE
    parse_function(parser, function, name_start, parser.scope.start, True)
    if function.flags & SYNTAX_SIGNATURE:
        node.kind = NODE_ERASED
        node.left = NULL
    else:
        declare_function(parser, node, not function.flags & (SYNTAX_ASYNC | SYNTAX_GENERATOR))
    return finish_node(parser, node)


cdef Node* parse_method(
    Parser* parser, const Node* member, uint32_t start, uint32_t flags, SyntaxKind kind
) except NULL nogil:
    cdef uint32_t parameters_start = parser.token.start
    if member.op in (MEMBER_GETTER, MEMBER_SETTER):
        kind = SYNTAX_GETTER if member.op == MEMBER_GETTER else SYNTAX_SETTER
    cdef Scope* home = open_scope(parser, SCOPE_HOME)
    cdef FunctionNode* function = new_function_node(parser, kind, flags, start)
    parse_function(parser, function, 0, start, True)
    close_scope(parser)
    if home.variables != NULL:
        function.home_scope = home
    return function_expression_of(parser, function, parameters_start)


cdef bint starts_arrow_function(Parser* parser) except -1 nogil:
    cdef Token following
    if is_remembered(parser, &parser.known_arrows, parser.token.start):
        return True
    if parser.token.kind != TOKEN_ASYNC:
        return False
    peek_token(parser, 1, &following)
    if follows_newline(&following):
        return False
    if following.kind == TOKEN_LESS and parser.typescript:
        return starts_generic_arrow(parser)
    return following.kind >= TOKEN_IDENTIFIER


cdef int go_back_to_arrow(Parser* parser, uint32_t start, bint nested) except -1 nogil:
    cdef Buffer* summaries = &parser.summaries
    while parser.references.size and reference_at(parser, reference_count(parser) - 1).position >= start:
        parser.references.size -= sizeof(PendingReference)
    while summaries.size and (<FunctionSummary**>(summaries.data + summaries.size))[-1].start >= start:
        summaries.size -= sizeof(void*)
    while parser.last_scope != parser.scope and parser.last_scope.start >= start:
        parser.last_scope = parser.last_scope.next
    if nested:
        # Otherwise arrows nested in parameters would each double the work.
        remember_position(parser, &parser.known_arrows, start)
    return seek_token(parser, start)


cdef Node* parse_arrow_function(Parser* parser, bint allow_in) except NULL nogil:
    cdef FunctionNode* function = new_function_node(parser, SYNTAX_ARROW, 0, parser.token.start)
    cdef Token following
    parser.arrow_count += 1
    if parser.token.kind == TOKEN_ASYNC:
        peek_token(parser, 1, &following)
        if following.kind != TOKEN_ARROW and not follows_newline(&following):
            function.flags |= SYNTAX_ASYNC
            next_token(parser)
    parse_function(parser, function, 0, function.start, allow_in)
    return function_expression_of(parser, function, function.start)


cdef Node* parse_dynamic_function(Parser* parser) except NULL nogil:
    cdef FunctionNode* function = parse_function_keywords(parser)
    function.name = parse_identifier(parser, True)
    parser.eager_position = function.start
    parse_function(parser, function, 0, function.start, True)
    return function_expression_of(parser, function, function.start)


cdef Node* parse_commonjs_function(Parser* parser) except NULL nogil:
    """Its head is in no source, so its tree is always kept."""
    cdef (const char*)[5] names = ["exports", "require", "module", "__filename", "__dirname"]
    cdef FunctionNode* function = new_function_node(parser, SYNTAX_FUNCTION, SYNTAX_SIMPLE_PARAMETERS, 0)
    cdef CodeState outer = parser.code
    cdef Node** tail = &function.parameters
    cdef Node* parameter
    cdef const char* name
    enter_function_code(parser, function, outer.flags)
    function.scope = function.body_scope = parser.code.variable_scope = open_scope(parser, SCOPE_FUNCTION)
    for name in names:
        parameter = new_node(parser, NODE_IDENTIFIER, 0)
        parameter.name = intern_ascii_name(parser, name)
        declare_binding(parser, parameter, VARIABLE_PARAMETER)
        tail = append_node(tail, parameter)
        function.parameter_count += 1
    function.length = function.parameter_count
    parse_body(parser, &function.body, TOKEN_END)
    function.end = parser.length
    tail = &function.body
    while tail[0] != NULL:
        tail = &tail[0].next
    tail[0] = parser.export_assignment
    merge_namespaces(parser)
    close_scope(parser)
    parser.code = outer
    leave_function_references(parser, 0, 0)
    return function_expression_of(parser, function, 0)


cdef FunctionNode* parse_lazy_function(Parser* parser, const FunctionSummary* summary) except NULL nogil:
    parser.code.flags = summary.context
    cdef uint32_t flags = summary.flags & (SYNTAX_ASYNC | SYNTAX_GENERATOR | SYNTAX_BINDS_OWN_NAME)
    cdef FunctionNode* function = new_function_node(parser, <SyntaxKind>summary.kind, flags, summary.start)
    if summary.name_start:
        seek_token(parser, summary.name_start)
        function.name = parser.token.name
    function.parameters_start = summary.parameters_start
    seek_token(parser, summary.parameters_start)
    parser.code.summary = summary
    enter_function_code(parser, function, summary.context)
    parse_parameters_and_body(parser, function, summary.context)
    return function
