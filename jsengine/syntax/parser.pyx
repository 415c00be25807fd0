"""Setting a parse up for its goal, and tearing it down."""

from libc.stdint cimport UINT32_MAX, uint32_t
from libc.string cimport memset

from jsengine.base.arena cimport arena_free, arena_init
from jsengine.base.buffer cimport Buffer, buffer_free, buffer_init
from jsengine.base.limits cimport Limits, refund_memory
from jsengine.syntax.ast cimport (
    FunctionNode, NODE_EXPRESSION_STATEMENT, SCOPE_EVAL, SCOPE_EXTENDED_BY_EVAL, SCOPE_MODULE, SCOPE_SCRIPT,
    SYNTAX_CELL, SYNTAX_EVAL, SYNTAX_MODULE, SYNTAX_SCRIPT, SYNTAX_SIMPLE_PARAMETERS, ScopeKind, SyntaxKind,
)
from jsengine.syntax.expressions cimport parse_expression
from jsengine.syntax.functions cimport (
    new_function_node, parse_commonjs_function, parse_dynamic_function, parse_lazy_function,
)
from jsengine.syntax.module_items cimport drop_type_imports, parse_cell_items, parse_module_items
from jsengine.syntax.names cimport free_name_table, init_names
from jsengine.syntax.scanner cimport seek_token
from jsengine.syntax.scopes cimport close_scope, open_scope
from jsengine.syntax.source cimport source_retain
from jsengine.syntax.state cimport CODE_AWAITS, CODE_RETURNS, Parser, finish_node, new_node, reject_token
from jsengine.syntax.statements cimport parse_body
from jsengine.syntax.storage cimport finish_scopes, restore_scopes
from jsengine.syntax.tokens cimport TOKEN_END
from jsengine.syntax.typescript.ambiguities cimport blame_jsx
from jsengine.syntax.typescript.namespaces cimport merge_namespaces


cdef FunctionNode* start_program(Parser* parser) except NULL nogil:
    cdef ParseGoal goal = parser.request.goal
    cdef SyntaxKind kind = SYNTAX_SCRIPT
    cdef ScopeKind scope_kind = SCOPE_SCRIPT
    cdef uint32_t flags = SYNTAX_SIMPLE_PARAMETERS
    parser.code.flags = parser.request.context
    if goal == GOAL_MODULE:
        kind, scope_kind = SYNTAX_MODULE, SCOPE_MODULE
        parser.code.flags = CONTEXT_STRICT | CONTEXT_MODULE | CODE_AWAITS
    elif goal == GOAL_AWAITING_SCRIPT:
        parser.code.flags |= CODE_AWAITS
    elif goal in (GOAL_CELL, GOAL_EXPRESSION_CELL):
        parser.code.flags |= CODE_AWAITS | CODE_RETURNS
        flags |= SYNTAX_CELL
    elif goal == GOAL_EVAL:
        kind, scope_kind = SYNTAX_EVAL, SCOPE_EVAL
    cdef FunctionNode* program = new_function_node(parser, kind, flags, 0)
    program.end = parser.length
    program.variable_scope = parser.scope
    while program.variable_scope != NULL and not program.variable_scope.flags & SCOPE_EXTENDED_BY_EVAL:
        program.variable_scope = program.variable_scope.parent
    parser.code.function = program
    program.scope = program.body_scope = parser.code.variable_scope = open_scope(parser, scope_kind)
    return program


cdef FunctionNode* parse_program(Parser* parser) except NULL nogil:
    cdef FunctionNode* program = start_program(parser)
    cdef ParseGoal goal = parser.request.goal
    seek_token(parser, 0)
    if goal == GOAL_MODULE:
        parse_module_items(parser, &program.body)
    elif goal == GOAL_CELL:
        parse_cell_items(parser, &program.body)
    elif goal in (GOAL_DYNAMIC_FUNCTION, GOAL_COMMONJS, GOAL_EXPRESSION_CELL):
        program.body = new_node(parser, NODE_EXPRESSION_STATEMENT, 0)
        if goal == GOAL_COMMONJS:
            program.body.left = parse_commonjs_function(parser)
        elif goal == GOAL_EXPRESSION_CELL:
            program.body.left = parse_expression(parser, True)
        else:
            program.body.left = parse_dynamic_function(parser)
        finish_node(parser, program.body)
        if parser.token.kind != TOKEN_END:
            reject_token(parser)
    else:
        parse_body(parser, &program.body, TOKEN_END)
    merge_namespaces(parser)
    close_scope(parser)
    if goal == GOAL_MODULE and parser.typescript:
        drop_type_imports(&parser.result.module, program.scope)
    return program


cdef int run_parser(Parser* parser) except -1 nogil:
    cdef const ParseRequest* request = parser.request
    cdef FunctionNode* function
    if request.outer != NULL and request.goal == GOAL_EVAL and parser.source.outer == NULL:
        parser.source.outer = request.outer.source
        source_retain(request.outer.source)
    if request.goal == GOAL_FUNCTION:
        parser.start = request.summary.start
        init_names(parser, request.summary.end - parser.start)
        restore_scopes(parser, request.outer)
        function = parse_lazy_function(parser, request.summary)
    else:
        init_names(parser, parser.length)
        restore_scopes(parser, request.outer)
        function = parse_program(parser)
    finish_scopes(parser)
    parser.result.function = function
    return 0


cdef int parse_source(Limits* limits, const ParseRequest* request, ParseResult* result) except -1 nogil:
    cdef Parser parser
    cdef Buffer* buffer
    cdef (Buffer*)[6] buffers = [
        &parser.references, &parser.block_functions, &parser.summaries, &parser.known_arrows, &parser.plain_colons,
        &parser.scratch,
    ]
    memset(result, 0, sizeof(ParseResult))
    memset(&parser, 0, sizeof(Parser))
    parser.limits = limits
    parser.request = request
    parser.result = result
    parser.source = request.source
    parser.bytes = request.source.bytes
    parser.length = request.source.text.length
    parser.token_log = request.tokens
    parser.typescript = request.source.is_typescript
    parser.eager_position = parser.consequent_start = UINT32_MAX
    arena_init(&parser.tree, limits)
    arena_init(&result.names, limits)
    for buffer in buffers:
        buffer_init(buffer, limits)
    try:
        return run_parser(&parser)
    finally:
        result.tree = parser.tree
        for buffer in buffers:
            buffer_free(buffer)
        free_name_table(&parser)
        refund_memory(limits, parser.stored_size)
        if result.error_message.data != NULL:
            blame_jsx(&parser)
            return 0


cdef void free_parse_result(ParseResult* result) noexcept nogil:
    arena_free(&result.tree)
    arena_free(&result.names)
