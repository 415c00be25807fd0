"""Enums and namespaces.

Each is a block that fills an object. A name that stands for a property of that object is a VARIABLE_MEMBER of the
block's scope, so functions inside resolve it like any other, however late they are parsed.
"""

from libc.stdint cimport uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport check_stack, poll
from jsengine.syntax.ast cimport (
    NODE_ASSIGN, NODE_CLASS_DECLARATION, NODE_DECLARATION, NODE_EMPTY, NODE_ENUM_MEMBER, NODE_ERASED,
    NODE_FUNCTION_DECLARATION, NODE_IDENTIFIER, NODE_NAMESPACE, NODE_NAMESPACE_MEMBER, NODE_OBJECT, Name, Node,
    OPERATOR_OR, SCOPE_BLOCK, SCOPE_BODY, SCOPE_SCRIPT, SYNTAX_CELL, Scope, VARIABLE_CAPTURED, VARIABLE_ESCAPES,
    VARIABLE_LET, VARIABLE_MEMBER, VARIABLE_USED, VARIABLE_VAR, Variable, VariableKind,
)
from jsengine.syntax.expressions cimport parse_assignment
from jsengine.syntax.literals cimport parse_string_literal
from jsengine.syntax.patterns cimport parse_binding_identifier, visit_bound_names
from jsengine.syntax.primaries cimport parse_identifier_name
from jsengine.syntax.scanner cimport accept_token, expect_token, next_token
from jsengine.syntax.scopes cimport (
    PendingReference, add_variable, bind_variable, close_scope, declare_binding, new_reference, open_scope,
    reference_at, reference_count,
)
from jsengine.syntax.state cimport (
    Namespace, Parser, append_node, finish_node, new_node, reject_at, reject_name, reject_token,
)
from jsengine.syntax.statements cimport parse_statement_or_declaration, starts_exportable_declaration
from jsengine.syntax.tokens cimport (
    TOKEN_ASSIGN, TOKEN_COMMA, TOKEN_CONST, TOKEN_DOT, TOKEN_EXPORT, TOKEN_HIDDEN_THIS, TOKEN_IDENTIFIER,
    TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACE, TOKEN_RIGHT_BRACKET, TOKEN_STRING,
)
from jsengine.syntax.typescript.declarations cimport (
    at_top_level, parse_typescript_statement, starts_typescript_statement,
)


cdef Namespace* find_namespace(Parser* parser, Name* name, bint is_member) except NULL nogil:
    """The record that all the blocks of this name share."""
    cdef const void* owner = <void*>parser.open_namespace if is_member else <void*>parser.scope
    cdef Namespace* namespace = <Namespace*>name.namespaces
    cdef bint has_new_owner = not is_member or parser.open_namespace.blocks == NULL
    while namespace != NULL and namespace.owner != owner:
        poll(parser.limits, 1)
        # The latest come first, and none that is older than its owner can be the one.
        if has_new_owner and (namespace.blocks == NULL or namespace.blocks.start < parser.scope.start):
            namespace = NULL
        else:
            namespace = namespace.namesake
    if namespace == NULL:
        namespace = <Namespace*>arena_allocate(&parser.tree, sizeof(Namespace))
        namespace.owner = owner
        # The tree of a function may be thrown away, and this record with it.
        if at_top_level(parser):
            namespace.namesake, name.namespaces = <Namespace*>name.namespaces, namespace
            namespace.earlier, parser.last_namespace = parser.last_namespace, namespace
    return namespace


cdef int note_export(Parser* parser, Namespace* namespace, Name* name) except -1 nogil:
    cdef Node* entry = new_node(parser, NODE_IDENTIFIER, parser.previous_end)
    entry.name = name
    entry.next, namespace.exports = namespace.exports, entry
    return 0


cdef int close_block(Parser* parser, Node* block, Namespace* namespace) except -1 nogil:
    cdef Variable* variable = block.data.scope.variables
    close_scope(parser)
    while variable != NULL:
        if variable.kind == VARIABLE_MEMBER and variable.flags & VARIABLE_USED:
            variable.flags |= VARIABLE_CAPTURED
        variable = variable.next
    block.test, namespace.blocks = namespace.blocks, finish_node(parser, block)
    return 0


cdef int bind_object(Parser* parser, Node* block, Node* identifier, bint is_member) except -1 nogil:
    """Gives the block the expression for its object, and declares the name unless something already has."""
    cdef Name* name = identifier.name
    cdef VariableKind kind = VARIABLE_VAR if at_top_level(parser) and parser.open_namespace == NULL else VARIABLE_LET
    if name.binding != NULL and name.binding.scope == parser.scope:
        block.right = new_reference(parser, NODE_IDENTIFIER, name, identifier.start)
        return 0
    declare_binding(parser, identifier, kind)
    if kind == VARIABLE_LET:
        name.binding.initialized_at = block.start
    block.left = identifier
    block.right = finish_node(parser, new_node(parser, NODE_ASSIGN, identifier.start))
    block.right.left = identifier
    block.right.right = finish_node(parser, new_node(parser, NODE_OBJECT, identifier.start))
    # An earlier block of the enclosing namespace, or an earlier script, may have made it. A cell starts afresh.
    if is_member or (parser.scope.kind == SCOPE_SCRIPT and not parser.code.function.flags & SYNTAX_CELL):
        block.right.op = OPERATOR_OR
    return 0


# Enums

cdef Node* parse_enum_member(Parser* parser, Namespace* namespace) except NULL nogil:
    cdef Node* member = new_node(parser, NODE_ENUM_MEMBER, parser.token.start)
    cdef bint in_brackets = accept_token(parser, TOKEN_LEFT_BRACKET)
    if in_brackets or parser.token.kind == TOKEN_STRING:
        member.name = parse_string_literal(parser, True).name
    else:
        member.name = parse_identifier_name(parser)
    if in_brackets:
        expect_token(parser, TOKEN_RIGHT_BRACKET)
    if member.name.binding != NULL and member.name.binding.scope == parser.scope:
        reject_name(parser, member.start, "Identifier '%' has already been declared", member.name)
    if TOKEN_IDENTIFIER <= member.name.token < TOKEN_HIDDEN_THIS:
        bind_variable(parser, member.name, VARIABLE_MEMBER, member.start)
        note_export(parser, namespace, member.name)
    if accept_token(parser, TOKEN_ASSIGN):
        member.right = parse_assignment(parser, True)
    return finish_node(parser, member)


cdef Node* parse_enum(Parser* parser, bint is_member) except NULL nogil:
    cdef Node* block = new_node(parser, NODE_NAMESPACE, parser.token.start)
    cdef Node** tail = &block.body
    accept_token(parser, TOKEN_CONST)
    next_token(parser)
    cdef Node* identifier = parse_binding_identifier(parser)
    cdef Namespace* namespace = find_namespace(parser, identifier.name, is_member)
    block.data.scope = open_scope(parser, SCOPE_BLOCK)
    expect_token(parser, TOKEN_LEFT_BRACE)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        tail = append_node(tail, parse_enum_member(parser, namespace))
        if parser.token.kind != TOKEN_RIGHT_BRACE:
            expect_token(parser, TOKEN_COMMA)
    close_block(parser, block, namespace)
    bind_object(parser, block, identifier, is_member)
    return block


# Namespaces

cdef int export_variable(Parser* parser, Node* identifier, void* unused) except -1 nogil:
    cdef Variable* variable = identifier.name.binding
    variable.kind = VARIABLE_MEMBER
    variable.flags |= VARIABLE_USED
    return note_export(parser, parser.open_namespace, identifier.name)


cdef Node** export_declaration(Parser* parser, Node* declaration, Node** tail) except NULL nogil:
    """A function or class keeps its own variable, and is copied. Any other variable is the property itself."""
    cdef Node* copy
    tail = append_node(tail, declaration)
    if declaration.kind not in (NODE_FUNCTION_DECLARATION, NODE_CLASS_DECLARATION):
        if declaration.kind == NODE_DECLARATION:
            declaration.op = VARIABLE_VAR
        visit_bound_names(parser, declaration, export_variable, NULL)
        return tail
    copy = finish_node(parser, new_node(parser, NODE_NAMESPACE_MEMBER, declaration.start))
    copy.name = declaration.left.name
    copy.right = new_reference(parser, NODE_IDENTIFIER, copy.name, declaration.start)
    note_export(parser, parser.open_namespace, copy.name)
    return append_node(tail, copy)


cdef int parse_namespace_body(Parser* parser, Node** tail) except -1 nogil:
    """Leaves out what is erased."""
    cdef Node* statement
    cdef bint is_exported
    expect_token(parser, TOKEN_LEFT_BRACE)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        is_exported = not starts_typescript_statement(parser) and accept_token(parser, TOKEN_EXPORT)
        if starts_typescript_statement(parser):
            statement = parse_typescript_statement(parser, is_exported)
        elif is_exported and not starts_exportable_declaration(parser):
            reject_token(parser)
        else:
            statement = parse_statement_or_declaration(parser)
        if statement.kind not in (NODE_ERASED, NODE_EMPTY):
            tail = export_declaration(parser, statement, tail) if is_exported else append_node(tail, statement)
    return 0


cdef Node* parse_namespace(Parser* parser, bint is_member) except NULL nogil:
    """From its keyword, or from the dot before an inner part of its name."""
    cdef Node* block = new_node(parser, NODE_NAMESPACE, parser.token.start)
    cdef Namespace* outer = parser.open_namespace
    cdef Node* inner
    check_stack(parser.limits)
    if not at_top_level(parser):
        reject_at(parser, block.start, "A namespace is only valid at the top level of a file or namespace")
    next_token(parser)
    cdef Node* identifier = parse_binding_identifier(parser)
    cdef Namespace* namespace = find_namespace(parser, identifier.name, is_member)
    parser.open_namespace = namespace
    block.data.scope = parser.code.variable_scope = open_scope(parser, SCOPE_BODY)
    if parser.token.kind == TOKEN_DOT:
        inner = parse_namespace(parser, True)
        if inner.kind != NODE_ERASED:
            export_declaration(parser, inner, &block.body)
    else:
        parse_namespace_body(parser, &block.body)
    close_block(parser, block, namespace)
    parser.code.variable_scope = parser.scope
    parser.open_namespace = outer
    if block.body == NULL:
        block.kind = NODE_ERASED
        identifier.name.is_erased = True
    else:
        bind_object(parser, block, identifier, is_member)
    return block


# Merging

cdef Variable* member_of_block(Parser* parser, Scope* scope, Name* name) except NULL nogil:
    cdef Variable* variable = scope.variables
    while variable != NULL and variable.name != name:
        poll(parser.limits, 1)
        variable = variable.next
    if variable == NULL:
        variable = add_variable(parser, scope, name, VARIABLE_MEMBER)
        variable.flags = VARIABLE_CAPTURED | VARIABLE_USED | VARIABLE_ESCAPES
    return variable


cdef bint resolve_in_blocks(Parser* parser, const PendingReference* reference, Node* block) except -1 nogil:
    while block != NULL and not block.data.scope.start <= reference.position < block.end:
        poll(parser.limits, 1)
        block = block.test
    if block == NULL:
        return False
    cdef Variable* variable = member_of_block(parser, block.data.scope, reference.name)
    if reference.node != NULL:
        reference.node.data.variable = variable
    return True


cdef void mark_exports(Namespace* namespace, void* mark) noexcept nogil:
    cdef Node* entry = namespace.exports
    while entry != NULL:
        entry.name.user = mark
        entry = entry.next


cdef int merge_blocks(Parser* parser, Namespace* namespace) except -1 nogil:
    cdef uint32_t index, kept = 0
    cdef PendingReference* reference
    mark_exports(namespace, namespace)
    poll(parser.limits, reference_count(parser) // 8)
    for index in range(reference_count(parser)):
        reference = reference_at(parser, index)
        if reference.name.user == NULL or not resolve_in_blocks(parser, reference, namespace.blocks):
            reference_at(parser, kept)[0] = reference[0]
            kept += 1
    parser.references.size = kept * sizeof(PendingReference)
    mark_exports(namespace, NULL)
    return 0


cdef int merge_namespaces(Parser* parser) except -1 nogil:
    # The latest come first, and so an inner one before the one around it.
    while parser.last_namespace != NULL:
        if parser.last_namespace.blocks.test != NULL:
            merge_blocks(parser, parser.last_namespace)
        parser.last_namespace = parser.last_namespace.earlier
    return 0
