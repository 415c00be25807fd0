"""Import and export declarations, and the entries that they make."""

from libc.stdint cimport UINT32_MAX, uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport poll
from jsengine.base.text cimport is_lead_surrogate, is_trail_surrogate, text_code_point_at
from jsengine.syntax.ast cimport (
    EntrySyntax, ModuleSyntax, NODE_ERASED, NODE_EXPORT, NODE_EXPORT_VALUE, NODE_EXPRESSION_STATEMENT, NODE_IDENTIFIER,
    NODE_IMPORT, NODE_IS_DEFAULT, NODE_PROPERTY, NODE_SPECIFIER, NODE_STAR, NODE_STRING, Name, Node, RequestSyntax,
    SYNTAX_ASYNC, SYNTAX_CELL, Scope, VARIABLE_CONST, VARIABLE_EXPORTED, VARIABLE_IMPORT, VARIABLE_NEEDS_HOLE,
    VARIABLE_USED, Variable,
)
from jsengine.syntax.classes cimport parse_class_declaration
from jsengine.syntax.expressions cimport parse_assignment
from jsengine.syntax.functions cimport parse_function_declaration, starts_async_function
from jsengine.syntax.literals cimport parse_string_literal
from jsengine.syntax.names cimport intern_ascii_name
from jsengine.syntax.patterns cimport parse_binding_identifier, visit_bound_names
from jsengine.syntax.primaries cimport parse_identifier_name
from jsengine.syntax.scanner cimport accept_token, expect_semicolon, expect_token, next_token, peek_token, seek_token
from jsengine.syntax.scopes cimport declare_binding
from jsengine.syntax.state cimport Parser, append_node, finish_node, new_node, reject_at, reject_name, reject_token
from jsengine.syntax.statements cimport parse_directives, parse_statement_or_declaration, starts_exportable_declaration
from jsengine.syntax.tokens cimport (
    TOKEN_AS, TOKEN_CLASS, TOKEN_COLON, TOKEN_COMMA, TOKEN_DEFAULT, TOKEN_DOT, TOKEN_END, TOKEN_EXPORT, TOKEN_FROM,
    TOKEN_FUNCTION, TOKEN_IDENTIFIER, TOKEN_IMPORT, TOKEN_LEFT_BRACE, TOKEN_LEFT_PARENTHESIS, TOKEN_MULTIPLY,
    TOKEN_RIGHT_BRACE, TOKEN_STRING, TOKEN_WITH, Token,
)
from jsengine.syntax.typescript.declarations cimport (
    accept_type_specifier, is_only_a_type, parse_typescript_statement, skip_abstract, starts_typescript_statement,
)

cdef struct ModuleBuilder:
    RequestSyntax** requests
    EntrySyntax** imports
    EntrySyntax** star_exports
    # Every named export. Until the end of the module, a local one keeps its local name in `import_name`.
    EntrySyntax* exports
    EntrySyntax** exports_tail


cdef EntrySyntax* add_entry(
    Parser* parser, EntrySyntax*** tail, Name* import_name, uint32_t position
) except NULL nogil:
    cdef EntrySyntax* entry = <EntrySyntax*>arena_allocate(&parser.tree, sizeof(EntrySyntax))
    entry.import_name = import_name
    entry.position = position
    append_entry(tail, entry)
    return entry


cdef inline void append_entry(EntrySyntax*** tail, EntrySyntax* entry) noexcept nogil:
    entry.next = NULL
    tail[0][0] = entry
    tail[0] = &entry.next


cdef int add_export(
    Parser* parser, ModuleBuilder* builder, Name* name, Name* exported, uint32_t position
) except -1 nogil:
    add_entry(parser, &builder.exports_tail, name, position).export_name = exported
    return 0


cdef Node* parse_word_or_string(Parser* parser) except NULL nogil:
    if parser.token.kind == TOKEN_STRING:
        return parse_string_literal(parser, True)
    cdef Node* node = new_node(parser, NODE_IDENTIFIER, parser.token.start)
    node.name = parse_identifier_name(parser)
    return finish_node(parser, node)


cdef Node* parse_export_name(Parser* parser) except NULL nogil:
    cdef Node* node = parse_word_or_string(parser)
    cdef uint32_t index = 0, code_point
    while index < node.name.text.length:
        code_point = text_code_point_at(node.name.text, index)
        if is_lead_surrogate(code_point) or is_trail_surrogate(code_point):
            reject_at(parser, node.start, "Invalid module export name: contains unpaired surrogate")
        index += 1 + (code_point > 0xFFFF)
    return node


cdef int parse_attributes(Parser* parser, Node* declaration) except -1 nogil:
    cdef Node** tail = &declaration.test
    cdef Node* attribute
    cdef Node* other
    expect_token(parser, TOKEN_LEFT_BRACE)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        attribute = new_node(parser, NODE_PROPERTY, parser.token.start)
        attribute.left = parse_word_or_string(parser)
        attribute.left.kind = NODE_STRING
        other = declaration.test
        while other != NULL:
            poll(parser.limits, 1)
            if other.left.name == attribute.left.name:
                reject_name(parser, attribute.start, "Import attribute has duplicated key '%'", other.left.name)
            other = other.next
        expect_token(parser, TOKEN_COLON)
        attribute.right = parse_string_literal(parser, True)
        tail = append_node(tail, finish_node(parser, attribute))
        if parser.token.kind != TOKEN_RIGHT_BRACE:
            expect_token(parser, TOKEN_COMMA)
    return 0


cdef int parse_request(
    Parser* parser, ModuleBuilder* builder, Node* declaration, EntrySyntax* entries, bint is_bare
) except -1 nogil:
    """The module specifier and its attributes, which are the request of `entries` and all after it."""
    cdef RequestSyntax* request = <RequestSyntax*>arena_allocate(&parser.tree, sizeof(RequestSyntax))
    declaration.right = parse_string_literal(parser, True)
    if accept_token(parser, TOKEN_WITH):
        parse_attributes(parser, declaration)
    request[0] = RequestSyntax(
        NULL, declaration.right.name, declaration.test, parser.result.module.request_count, declaration.right.start,
        is_bare,
    )
    parser.result.module.request_count += 1
    builder.requests[0] = request
    builder.requests = &request.next
    while entries != NULL:
        entries.request = request
        entries = entries.next
    return 0


cdef Node* parse_import_binding(
    Parser* parser, ModuleBuilder* builder, Node* specifier, Name* imported
) except NULL nogil:
    specifier.right = parse_binding_identifier(parser)
    declare_binding(parser, specifier.right, VARIABLE_IMPORT)
    cdef Variable* variable = specifier.right.data.variable
    variable.initialized_at = UINT32_MAX
    add_entry(parser, &builder.imports, imported, specifier.start).variable = variable
    return finish_node(parser, specifier)


cdef int parse_named_imports(Parser* parser, ModuleBuilder* builder, Node** tail) except -1 nogil:
    cdef Node* specifier
    expect_token(parser, TOKEN_LEFT_BRACE)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        if parser.typescript and accept_type_specifier(parser):
            continue
        specifier = new_node(parser, NODE_SPECIFIER, parser.token.start)
        specifier.left = parse_export_name(parser)
        if not accept_token(parser, TOKEN_AS):
            seek_token(parser, specifier.start)
        tail = append_node(tail, parse_import_binding(parser, builder, specifier, specifier.left.name))
        if parser.token.kind != TOKEN_RIGHT_BRACE:
            expect_token(parser, TOKEN_COMMA)
    return 0


cdef int parse_import_clause(Parser* parser, ModuleBuilder* builder, Node** tail) except -1 nogil:
    cdef Node* specifier
    if parser.token.kind >= TOKEN_IDENTIFIER:
        specifier = new_node(parser, NODE_SPECIFIER, parser.token.start)
        specifier.flags |= NODE_IS_DEFAULT
        tail = append_node(tail, parse_import_binding(parser, builder, specifier, intern_ascii_name(parser, "default")))
        if not accept_token(parser, TOKEN_COMMA):
            return 0
    if parser.token.kind != TOKEN_MULTIPLY:
        return parse_named_imports(parser, builder, tail)
    specifier = new_node(parser, NODE_SPECIFIER, parser.token.start)
    specifier.flags |= NODE_STAR
    next_token(parser)
    expect_token(parser, TOKEN_AS)
    append_node(tail, parse_import_binding(parser, builder, specifier, NULL))
    return 0


cdef Node* parse_import(Parser* parser, ModuleBuilder* builder) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_IMPORT, parser.token.start)
    cdef EntrySyntax** first = builder.imports
    next_token(parser)
    cdef bint is_bare = parser.token.kind == TOKEN_STRING
    if not is_bare:
        parse_import_clause(parser, builder, &node.left)
        expect_token(parser, TOKEN_FROM)
    parse_request(parser, builder, node, first[0], is_bare)
    expect_semicolon(parser)
    return finish_node(parser, node)


cdef int parse_star_export(Parser* parser, ModuleBuilder* builder, Node* node) except -1 nogil:
    cdef EntrySyntax* entry
    node.flags |= NODE_STAR
    next_token(parser)
    if accept_token(parser, TOKEN_AS):
        node.left = new_node(parser, NODE_SPECIFIER, parser.token.start)
        node.left.right = parse_export_name(parser)
        entry = add_entry(parser, &builder.exports_tail, NULL, node.left.start)
        entry.export_name = node.left.right.name
    else:
        entry = add_entry(parser, &builder.star_exports, NULL, node.start)
    expect_token(parser, TOKEN_FROM)
    parse_request(parser, builder, node, entry, False)
    return expect_semicolon(parser)


cdef int parse_named_exports(Parser* parser, ModuleBuilder* builder, Node* node) except -1 nogil:
    cdef EntrySyntax** first = builder.exports_tail
    cdef Node** tail = &node.left
    cdef Node* specifier
    cdef Token not_local
    not_local.kind = TOKEN_END
    next_token(parser)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        if parser.typescript and accept_type_specifier(parser):
            continue
        if parser.token.kind < TOKEN_IDENTIFIER:
            not_local = parser.token
        specifier = new_node(parser, NODE_SPECIFIER, parser.token.start)
        specifier.left = specifier.right = parse_export_name(parser)
        if accept_token(parser, TOKEN_AS):
            specifier.right = parse_export_name(parser)
        add_export(parser, builder, specifier.left.name, specifier.right.name, specifier.start)
        tail = append_node(tail, finish_node(parser, specifier))
        if parser.token.kind != TOKEN_RIGHT_BRACE:
            expect_token(parser, TOKEN_COMMA)
    if accept_token(parser, TOKEN_FROM):
        parse_request(parser, builder, node, first[0], False)
    elif not_local.kind != TOKEN_END:
        parser.token = not_local
        reject_token(parser)
    return expect_semicolon(parser)


cdef Node* parse_default_value(Parser* parser, Name* name, uint32_t start) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_EXPORT_VALUE, parser.token.start)
    cdef Node* value = parse_assignment(parser, True)
    expect_semicolon(parser)
    finish_node(parser, node)
    if parser.code.function.flags & SYNTAX_CELL:
        node.kind = NODE_EXPRESSION_STATEMENT
        node.left = value
        return node
    node.right = value
    node.left = new_node(parser, NODE_IDENTIFIER, start)
    node.left.name = name
    declare_binding(parser, node.left, VARIABLE_CONST)
    node.left.data.variable.initialized_at = node.end
    return node


cdef int parse_default_export(Parser* parser, ModuleBuilder* builder, Node* node) except -1 nogil:
    # The binding has the reserved word as its name, which is also what an anonymous function is to be called.
    cdef Name* name = parser.token.name
    node.flags |= NODE_IS_DEFAULT
    if name.binding != NULL:
        reject_name(parser, parser.token.start, "Duplicate export of '%'", name)
    next_token(parser)
    if parser.typescript:
        skip_abstract(parser)
    if parser.token.kind == TOKEN_FUNCTION or starts_async_function(parser):
        node.body = parse_function_declaration(parser, name)
    elif parser.token.kind == TOKEN_CLASS:
        node.body = parse_class_declaration(parser, name)
    else:
        node.body = parse_default_value(parser, name, node.start)
    if node.body.kind in (NODE_ERASED, NODE_EXPRESSION_STATEMENT):
        return 0
    return add_export(parser, builder, node.body.left.name, name, node.start)


cdef int export_bound_name(Parser* parser, Node* identifier, void* builder) except -1 nogil:
    return add_export(parser, <ModuleBuilder*>builder, identifier.name, identifier.name, identifier.start)


cdef Node* parse_export(Parser* parser, ModuleBuilder* builder) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_EXPORT, parser.token.start)
    next_token(parser)
    cdef uint32_t kind = parser.token.kind
    if kind == TOKEN_MULTIPLY:
        parse_star_export(parser, builder, node)
    elif kind == TOKEN_LEFT_BRACE:
        parse_named_exports(parser, builder, node)
    elif kind == TOKEN_DEFAULT:
        parse_default_export(parser, builder, node)
    elif starts_exportable_declaration(parser):
        node.body = parse_statement_or_declaration(parser)
        visit_bound_names(parser, node.body, export_bound_name, builder)
    else:
        reject_token(parser)
    return finish_node(parser, node)


cdef void drop_type_exports(EntrySyntax** link, Node* statement) noexcept nogil:
    """`export { T }` and `export default T`, where the name has turned out to be only a type's."""
    cdef Name* erased_default = NULL
    cdef Node* value
    while statement != NULL:
        if statement.kind == NODE_EXPORT and statement.body != NULL and statement.body.kind == NODE_EXPORT_VALUE:
            value = statement.body.right
            if value.kind == NODE_IDENTIFIER and is_only_a_type(value.name):
                erased_default = statement.body.left.name
                statement.body = NULL
        statement = statement.next
    while link[0] != NULL:
        if link[0].request == NULL and (is_only_a_type(link[0].import_name) or link[0].import_name == erased_default):
            link[0] = link[0].next
        else:
            link = &link[0].next


cdef void need_requests(EntrySyntax* entry) noexcept nogil:
    while entry != NULL:
        entry.request.is_needed = True
        entry = entry.next


cdef void drop_type_imports(ModuleSyntax* module, Scope* scope) noexcept nogil:
    cdef Variable** variables = &scope.variables
    cdef EntrySyntax** link = &module.imports
    cdef RequestSyntax** requests = &module.requests
    while link[0] != NULL:
        if link[0].variable.flags & VARIABLE_USED:
            link = &link[0].next
        else:
            link[0] = link[0].next
    while variables[0] != NULL:
        if variables[0].kind == VARIABLE_IMPORT and not variables[0].flags & VARIABLE_USED:
            variables[0] = variables[0].next
        else:
            variables = &variables[0].next
    need_requests(module.imports)
    need_requests(module.indirect_exports)
    need_requests(module.star_exports)
    module.request_count = 0
    while requests[0] != NULL:
        if requests[0].is_needed:
            requests[0].index = module.request_count
            module.request_count += 1
            requests = &requests[0].next
        else:
            requests[0] = requests[0].next


cdef int reject_duplicate_exports(Parser* parser, EntrySyntax* exports) except -1 nogil:
    cdef EntrySyntax* entry = exports
    while entry != NULL:
        entry.export_name.mark = False
        entry = entry.next
    while exports != NULL:
        if exports.export_name.mark:
            reject_name(parser, exports.position, "Duplicate export of '%'", exports.export_name)
        exports.export_name.mark = True
        exports = exports.next
    return 0


cdef int sort_exports(Parser* parser, EntrySyntax* exports) except -1 nogil:
    # https://tc39.es/ecma262/#sec-parsemodule
    cdef ModuleSyntax* module = &parser.result.module
    cdef EntrySyntax** local = &module.local_exports
    cdef EntrySyntax** indirect = &module.indirect_exports
    cdef EntrySyntax* entry = module.imports
    cdef EntrySyntax* imported
    cdef Variable* variable
    while entry != NULL:
        entry.variable.name.user = entry
        entry = entry.next
    while exports != NULL:
        entry, exports = exports, exports.next
        if entry.request == NULL:
            variable = entry.import_name.binding
            if variable == NULL:
                reject_name(parser, entry.position, "Export '%' is not defined in module", entry.import_name)
            if variable.kind == VARIABLE_IMPORT:
                imported = <EntrySyntax*>variable.name.user
                entry.request, entry.import_name = imported.request, imported.import_name
            else:
                entry.variable, entry.import_name = variable, NULL
                variable.flags |= VARIABLE_EXPORTED | VARIABLE_USED
                if variable.initialized_at:
                    variable.flags |= VARIABLE_NEEDS_HOLE
        append_entry(&local if entry.request == NULL else &indirect, entry)
    entry = module.imports
    while entry != NULL:
        entry.variable.name.user = NULL
        entry = entry.next
    return 0


cdef bint starts_import_declaration(Parser* parser) except -1 nogil:
    cdef Token following
    if parser.token.kind != TOKEN_IMPORT:
        return False
    peek_token(parser, 1, &following)
    return following.kind not in (TOKEN_LEFT_PARENTHESIS, TOKEN_DOT)


cdef void start_module(ModuleBuilder* builder, ModuleSyntax* module) noexcept nogil:
    builder[0] = ModuleBuilder(&module.requests, &module.imports, &module.star_exports, NULL, &builder.exports)


cdef Node* parse_item(Parser* parser, ModuleBuilder* builder) except NULL nogil:
    if parser.typescript and starts_typescript_statement(parser):
        return parse_typescript_statement(parser, False)
    if parser.token.kind == TOKEN_EXPORT:
        return parse_export(parser, builder)
    if starts_import_declaration(parser):
        return parse_import(parser, builder)
    return parse_statement_or_declaration(parser)


cdef int parse_cell_items(Parser* parser, Node** tail) except -1 nogil:
    cdef ModuleBuilder builder
    cdef Node* statements = NULL
    cdef Node** statements_tail = parse_directives(parser, &statements)
    cdef Node* item
    start_module(&builder, &parser.result.module)
    while parser.token.kind != TOKEN_END:
        item = parse_item(parser, &builder)
        if item.kind == NODE_IMPORT:
            parser.code.function.flags |= SYNTAX_ASYNC
            tail = append_node(tail, item)
        else:
            statements_tail = append_node(statements_tail, item)
    tail[0] = statements
    return 0


cdef int parse_module_items(Parser* parser, Node** body) except -1 nogil:
    cdef ModuleBuilder builder
    cdef Node** tail = body
    start_module(&builder, &parser.result.module)
    while parser.token.kind != TOKEN_END:
        tail = append_node(tail, parse_item(parser, &builder))
    if parser.typescript:
        drop_type_exports(&builder.exports, body[0])
    reject_duplicate_exports(parser, builder.exports)
    return sort_exports(parser, builder.exports)
