"""Scope analysis, done while parsing.

Name.binding and Variable.shadowed chain the declarations of a name in the open scopes, innermost first. References
wait on one stack; closing a scope resolves those that it declares, and leaves the rest to its parent. Until the
scopes are laid out, Scope.depth counts every enclosing scope.
"""

from libc.stdint cimport UINT32_MAX, uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport buffer_append
from jsengine.base.limits cimport poll
from jsengine.syntax.ast cimport (
    FunctionNode, LOCATION_HOISTED, NODE_ASSIGNED, NODE_CHECKS_HOLE, NODE_DYNAMIC, NODE_IDENTIFIER, NODE_INITIALIZES,
    NODE_ONLY_READ, Name, Node, NodeKind, SCOPE_BODY, SCOPE_CATCH, SCOPE_EVAL, SCOPE_EXTENDED_BY_EVAL, SCOPE_FUNCTION,
    SCOPE_HOME, SCOPE_MODULE, SCOPE_ONLY_PARAMETERS, SCOPE_SEEN_BY_EVAL, SCOPE_SWITCH, SYNTAX_ARROW,
    SYNTAX_BINDS_OWN_NAME, SYNTAX_CONTAINS_EVAL, SYNTAX_DERIVED_CONSTRUCTOR, SYNTAX_EVAL, SYNTAX_MAPS_ARGUMENTS,
    SYNTAX_SIMPLE_PARAMETERS, SYNTAX_STRICT, Scope, ScopeKind, VARIABLE_ARGUMENTS, VARIABLE_ASSIGNED,
    VARIABLE_BLOCK_FUNCTION, VARIABLE_CAPTURED, VARIABLE_CATCH, VARIABLE_CONST, VARIABLE_ESCAPES, VARIABLE_FUNCTION,
    VARIABLE_FUNCTION_NAME, VARIABLE_HIDDEN, VARIABLE_NEEDS_HOLE, VARIABLE_ONLY_ANNEX_B, VARIABLE_PARAMETER,
    VARIABLE_REDECLARABLE, VARIABLE_USED, VARIABLE_VAR, VARIABLE_WRITTEN, Variable, VariableKind, is_constant_variable,
    is_lexical_variable,
)
from jsengine.syntax.names cimport hidden_name, intern_ascii_name
from jsengine.syntax.parser cimport (
    CONTEXT_NEW_TARGET, CONTEXT_NO_ARGUMENTS, CONTEXT_STRICT, CONTEXT_SUPER_CALL, CONTEXT_SUPER_PROPERTY,
)
from jsengine.syntax.state cimport Parser, in_strict_code, new_node, reject_at, reject_name
from jsengine.syntax.storage cimport find_stored_variable, restore_variable
from jsengine.syntax.summary cimport StoredVariable
from jsengine.syntax.tokens cimport (
    TOKEN_ARGUMENTS, TOKEN_HIDDEN_FIELDS, TOKEN_HIDDEN_FUNCTION, TOKEN_HIDDEN_HOME, TOKEN_HIDDEN_NEW_TARGET,
    TOKEN_HIDDEN_OTHER, TOKEN_HIDDEN_THIS, TOKEN_LET, TOKEN_PRIVATE_NAME, TokenKind,
)

cdef const char* REDECLARED = "Identifier '%' has already been declared"


cdef Scope* open_scope(Parser* parser, ScopeKind kind) except NULL nogil:
    cdef Scope* scope = <Scope*>arena_allocate(&parser.tree, sizeof(Scope))
    scope.kind = kind
    scope.parent = parser.scope
    scope.function = parser.code.function
    scope.start = parser.token.start
    scope.depth = parser.scope.depth + 1 if parser.scope != NULL else 0
    scope.next = parser.last_scope
    parser.last_scope = scope
    reopen_scope(parser, scope)
    return scope


cdef void reopen_scope(Parser* parser, Scope* scope) noexcept nogil:
    scope.first_reference = reference_count(parser)
    scope.first_block_function = parser.block_functions.size // sizeof(Node*)
    parser.scope = scope


cdef Variable* add_variable(Parser* parser, Scope* scope, Name* name, VariableKind kind) except NULL nogil:
    cdef Variable* variable = <Variable*>arena_allocate(&parser.tree, sizeof(Variable))
    variable.name = name
    variable.scope = scope
    variable.kind = kind
    if scope.last_variable == NULL:
        scope.variables = variable
    else:
        scope.last_variable.next = variable
    scope.last_variable = variable
    return variable


cdef Variable* add_hidden_slot(Parser* parser, Scope* scope, TokenKind name) except NULL nogil:
    cdef Variable* variable = add_variable(parser, scope, hidden_name(parser, name), VARIABLE_HIDDEN)
    variable.flags = VARIABLE_CAPTURED | VARIABLE_USED
    return variable


cdef inline Variable* bind_at(
    Parser* parser, Variable** link, Scope* scope, Name* name, VariableKind kind
) except NULL nogil:
    cdef Variable* variable = add_variable(parser, scope, name, kind)
    variable.shadowed = link[0]
    link[0] = variable
    return variable


cdef Variable* bind_variable(Parser* parser, Name* name, VariableKind kind, uint32_t position) except NULL nogil:
    cdef Variable* variable = bind_at(parser, &name.binding, parser.scope, name, kind)
    variable.position = position
    return variable


cdef inline Variable* binding_in(const Scope* scope, const Name* name) noexcept nogil:
    """The variable of the innermost open scope with this name, or NULL."""
    return name.binding if name.binding != NULL and name.binding.scope == scope else NULL


cdef inline bint is_sloppy_eval_scope(const Scope* scope) noexcept nogil:
    return scope.kind == SCOPE_EVAL and not scope.function.flags & SYNTAX_STRICT


cdef bint hoist_out_of_eval(Parser* parser, Name* name, Variable** existing) except -1 nogil:
    """Whether nothing between a sloppy eval and its variable scope forbids a var; finds the one already there."""
    # https://tc39.es/ecma262/#sec-evaldeclarationinstantiation
    cdef FunctionNode* function = parser.code.function
    cdef Scope* scope = function.scope.parent
    cdef const StoredVariable* stored
    while scope != NULL:
        stored = find_stored_variable(scope.info, name)
        if stored != NULL and stored.kind not in (VARIABLE_CATCH, VARIABLE_FUNCTION_NAME):
            if stored.kind >= VARIABLE_BLOCK_FUNCTION or scope.flags & SCOPE_ONLY_PARAMETERS:
                return False
            existing[0] = restore_variable(parser, scope, name, stored)
        if scope == function.variable_scope:
            break
        scope = scope.parent
        poll(parser.limits, 1)
    return True


cdef Variable* declare_var(Parser* parser, Name* name, uint32_t position) except NULL nogil:
    cdef Scope* scope = parser.code.variable_scope
    cdef Variable** link = &name.binding
    while link[0] != NULL and link[0].scope.depth > scope.depth:
        if link[0].kind != VARIABLE_CATCH:
            reject_name(parser, position, REDECLARED, name)
        link = &link[0].shadowed
        poll(parser.limits, 1)
    cdef Variable* variable = link[0]
    if variable == NULL or variable.scope != scope:
        variable = bind_at(parser, link, scope, name, VARIABLE_VAR)
        if is_sloppy_eval_scope(scope):
            variable.location = LOCATION_HOISTED
            if not hoist_out_of_eval(parser, name, &variable.outer):
                reject_name(parser, position, REDECLARED, name)
    elif is_lexical_variable(variable):
        reject_name(parser, position, REDECLARED, name)
    variable.position = position
    return variable


cdef bint conflicts_with_lexical(const Parser* parser, const Variable* other) noexcept nogil:
    cdef Scope* scope = parser.scope
    if other.scope == scope:
        return True
    if other.scope == scope.parent and (other.scope.kind == SCOPE_CATCH or other.scope.flags & SCOPE_ONLY_PARAMETERS):
        return True
    while other != NULL and other.kind == VARIABLE_CATCH:
        other = other.shadowed
    # A var that was declared in this scope, and hoisted out of it.
    return other != NULL and other.scope == parser.code.variable_scope and other.position >= scope.start


cdef Variable* declare_lexical(Parser* parser, Name* name, VariableKind kind, uint32_t position) except NULL nogil:
    if name.binding != NULL and conflicts_with_lexical(parser, name.binding):
        reject_name(parser, position, REDECLARED, name)
    return bind_variable(parser, name, kind, position)


cdef int declare_binding(Parser* parser, Node* identifier, VariableKind kind) except -1 nogil:
    cdef Name* name = identifier.name
    cdef uint32_t position = identifier.start
    cdef Variable* variable
    if kind == VARIABLE_VAR:
        # The name may mean something else here: a catch parameter, or a property of a `with` object.
        declare_var(parser, name, position)
        identifier.flags |= NODE_ASSIGNED
        return add_reference(
            parser, name, identifier, position, 0 if parser.code.loop_depth else REFERENCE_INITIALIZES_VAR
        )
    if kind == VARIABLE_PARAMETER:
        variable = binding_in(parser.scope, name)
        if variable == NULL:
            variable = bind_variable(parser, name, kind, position)
        else:
            parser.code.duplicate_parameter = position
    else:
        if name.token == TOKEN_LET and kind != VARIABLE_CATCH and parser.scope.kind != SCOPE_CATCH:
            reject_at(parser, position, "let is disallowed as a lexically bound name")
        variable = declare_lexical(parser, name, kind, position)
    identifier.data.variable = variable
    identifier.flags |= NODE_INITIALIZES
    return 0


cdef int declare_function(Parser* parser, Node* declaration, bint plain) except -1 nogil:
    """`plain` means neither async nor a generator."""
    cdef Scope* scope = parser.scope
    cdef Node* identifier = declaration.left
    cdef Variable* variable = binding_in(scope, identifier.name)
    cdef bint legacy = plain and not in_strict_code(parser)
    if scope == parser.code.variable_scope and scope.kind != SCOPE_MODULE:
        variable = declare_var(parser, identifier.name, identifier.start)
        if variable.kind == VARIABLE_PARAMETER:
            variable.flags |= VARIABLE_ASSIGNED
        else:
            variable.kind = VARIABLE_FUNCTION
    else:
        if not (legacy and variable != NULL and variable.flags & VARIABLE_REDECLARABLE):
            variable = declare_lexical(parser, identifier.name, VARIABLE_BLOCK_FUNCTION, identifier.start)
        if legacy:
            variable.flags |= VARIABLE_REDECLARABLE
            buffer_append(&parser.block_functions, &declaration, sizeof(Node*))
    identifier.data.variable = variable
    identifier.flags |= NODE_INITIALIZES
    if scope.last_function == NULL:
        scope.functions = declaration
    else:
        scope.last_function.test = declaration
    scope.last_function = declaration
    return 0


cdef void end_dead_zone(Parser* parser, Variable* last) noexcept nogil:
    cdef Variable* variable = parser.scope.variables if last == NULL else last.next
    while variable != NULL:
        if variable.kind != VARIABLE_HIDDEN:
            variable.initialized_at = parser.previous_end
        variable = variable.next


cdef Node* new_hidden_reference(Parser* parser, NodeKind kind, TokenKind name, uint32_t start) except NULL nogil:
    return new_reference(parser, kind, hidden_name(parser, name), start)


cdef int note_direct_eval(Parser* parser, uint32_t position) except -1 nogil:
    """Keeps alive whatever the evaluated code could name."""
    cdef uint32_t context = parser.code.flags
    cdef Scope* scope = parser.code.variable_scope
    parser.scope.flags |= SCOPE_SEEN_BY_EVAL
    if not context & CONTEXT_STRICT and scope.kind in (SCOPE_FUNCTION, SCOPE_BODY) and scope.object == NULL:
        scope.flags |= SCOPE_EXTENDED_BY_EVAL
        scope.object = add_hidden_slot(parser, scope, TOKEN_HIDDEN_OTHER)
    add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_THIS), NULL, position, 0)
    if context & CONTEXT_NEW_TARGET:
        add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_NEW_TARGET), NULL, position, 0)
        if not context & CONTEXT_NO_ARGUMENTS:
            add_reference(parser, intern_ascii_name(parser, "arguments"), NULL, position, 0)
    if context & CONTEXT_SUPER_PROPERTY:
        add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_HOME), NULL, position, 0)
    if context & CONTEXT_SUPER_CALL:
        add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_FUNCTION), NULL, position, 0)
    return 0


cdef int hoist_block_function(Parser* parser, Scope* scope, Node* declaration) except -1 nogil:
    # https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics
    cdef Name* name = declaration.left.name
    cdef Variable* variable = binding_in(scope, name)
    cdef Variable* existing = NULL
    cdef Variable* other = name.binding if variable == NULL else variable.shadowed
    if variable != NULL and variable.kind not in (VARIABLE_VAR, VARIABLE_FUNCTION):
        return 0
    if other != NULL and other.kind == VARIABLE_PARAMETER and other.scope.function == scope.function:
        return 0
    if name.token == TOKEN_ARGUMENTS and scope.function.kind > SYNTAX_EVAL and scope.function.kind != SYNTAX_ARROW:
        return 0
    if variable == NULL:
        if is_sloppy_eval_scope(scope) and not hoist_out_of_eval(parser, name, &existing):
            return 0
        variable = declare_var(parser, name, declaration.start)
        variable.flags |= VARIABLE_ONLY_ANNEX_B
    variable.flags |= VARIABLE_ASSIGNED | VARIABLE_USED
    declaration.left.data.variable.flags |= VARIABLE_USED
    declaration.right = new_node(parser, NODE_IDENTIFIER, declaration.left.start)
    declaration.right.name = name
    declaration.right.data.variable = variable
    return 0


cdef int settle_block_functions(Parser* parser, Scope* scope) except -1 nogil:
    """Hoists the functions of inner blocks that have reached their variable scope; drops those that `scope` blocks."""
    cdef Node** declarations = <Node**>parser.block_functions.data
    cdef size_t index, kept = scope.first_block_function
    cdef Variable* variable
    for index in range(scope.first_block_function, parser.block_functions.size // sizeof(Node*)):
        poll(parser.limits, 1)
        variable = binding_in(scope, declarations[index].left.name)
        if scope == parser.code.variable_scope:
            hoist_block_function(parser, scope, declarations[index])
        elif variable == NULL or variable.kind == VARIABLE_CATCH or variable == declarations[index].left.data.variable:
            declarations[kept] = declarations[index]
            kept += 1
    parser.block_functions.size = kept * sizeof(Node*)
    return 0


cdef int link_body_to_parameters(Parser* parser, Scope* body) except -1 nogil:
    """A var in the body starts with the value of the parameter, or the arguments object, that it hides."""
    cdef Variable* variable = body.variables
    cdef FunctionNode* function = body.function
    while variable != NULL:
        if variable.kind == VARIABLE_VAR:
            if variable.shadowed != NULL and variable.shadowed.scope == body.parent:
                variable.outer = variable.shadowed
            elif variable.name.token == TOKEN_ARGUMENTS and function.kind != SYNTAX_ARROW:
                provide(parser, body.parent, &function.arguments, variable.name, VARIABLE_ARGUMENTS)
                variable.outer = function.arguments
            if variable.outer != NULL:
                variable.outer.flags |= VARIABLE_USED | VARIABLE_ESCAPES
                variable.flags |= VARIABLE_WRITTEN
        variable = variable.next
    return 0


cdef inline int provide(Parser* parser, Scope* scope, Variable** place, Name* name, VariableKind kind) except -1 nogil:
    if place[0] == NULL:
        place[0] = add_variable(parser, scope, name, kind)
    return 0


cdef int find_implicit_variable(Parser* parser, Scope* scope, Name* name, Variable** found) except -1 nogil:
    """The variables that a function, module or method's home declares only once something refers to them."""
    cdef FunctionNode* function = scope.function
    cdef Variable** place = NULL
    cdef VariableKind kind = VARIABLE_HIDDEN
    if scope.kind == SCOPE_HOME:
        place = &scope.home_object if name.token == TOKEN_HIDDEN_HOME else NULL
    elif function.kind == SYNTAX_ARROW:
        return 0
    elif name.token == TOKEN_HIDDEN_THIS:
        place = &function.this_variable
    elif scope.kind == SCOPE_MODULE:
        return 0
    elif name.token == TOKEN_HIDDEN_NEW_TARGET:
        place = &function.new_target
    elif name.token == TOKEN_HIDDEN_FUNCTION:
        place = &function.active_function
    elif name.token == TOKEN_ARGUMENTS:
        place, kind = &function.arguments, VARIABLE_ARGUMENTS
    elif name == function.name and function.flags & SYNTAX_BINDS_OWN_NAME:
        place, kind = &function.own_name, VARIABLE_FUNCTION_NAME
    if place != NULL:
        provide(parser, scope, place, name, kind)
        found[0] = place[0]
        if name.token == TOKEN_HIDDEN_THIS and function.kind == SYNTAX_DERIVED_CONSTRUCTOR:
            found[0].initialized_at = UINT32_MAX
    return 0


cdef inline void resolve(const PendingReference* reference, Variable* variable) noexcept nogil:
    cdef Node* node = reference.node
    cdef uint32_t flags = VARIABLE_USED
    if reference.flags & REFERENCE_FROM_INNER_FUNCTION:
        flags |= VARIABLE_CAPTURED | VARIABLE_ESCAPES
    elif node == NULL or not node.flags & NODE_ONLY_READ:
        flags |= VARIABLE_ESCAPES
    if reference_assigns(reference) and not is_constant_variable(variable):
        if reference.flags == REFERENCE_INITIALIZES_VAR and variable.kind == VARIABLE_VAR:
            flags |= VARIABLE_ASSIGNED if variable.flags & VARIABLE_WRITTEN else VARIABLE_WRITTEN
        else:
            flags |= VARIABLE_ASSIGNED
    if reference.position < variable.initialized_at:
        flags |= VARIABLE_NEEDS_HOLE
    variable.flags |= flags
    if node != NULL:
        node.data.variable = variable
        if flags & VARIABLE_NEEDS_HOLE:
            node.flags |= NODE_CHECKS_HOLE


cdef int resolve_references(Parser* parser, Scope* scope) except -1 nogil:
    cdef PendingReference* reference = reference_at(parser, scope.first_reference)
    cdef PendingReference* end = reference_at(parser, reference_count(parser))
    cdef PendingReference* kept = reference
    cdef bint has_implicit = scope.kind in (SCOPE_FUNCTION, SCOPE_HOME, SCOPE_MODULE)
    cdef Name* own_name = scope.function.name
    cdef Variable* variable
    cdef Variable* implicit
    cdef Name* name
    poll(parser.limits, (end - reference) // 8)
    while reference < end:
        name = reference.name
        variable = binding_in(scope, name)
        if variable == NULL and has_implicit and (name.token >= TOKEN_ARGUMENTS or name == own_name):
            implicit = NULL
            find_implicit_variable(parser, scope, name, &implicit)
            variable = implicit
        if scope.object != NULL and reference.node != NULL and reference.node.kind == NODE_IDENTIFIER:
            if variable == NULL or variable.kind == VARIABLE_FUNCTION_NAME:
                reference.node.flags |= NODE_DYNAMIC
        if variable != NULL and variable.location != LOCATION_HOISTED:
            resolve(reference, variable)
        elif scope.kind == SCOPE_HOME and name.token == TOKEN_HIDDEN_FIELDS:
            # Whether there is anything to refer to is known only at the end of the class.
            if reference.node != NULL:
                reference.node.body = parser.initializer_uses
                parser.initializer_uses = reference.node
        else:
            kept[0] = reference[0]
            kept += 1
        reference += 1
    parser.references.size = <char*>kept - parser.references.data
    return 0


cdef void expose_to_eval(Variable* variable) noexcept nogil:
    variable.flags |= VARIABLE_CAPTURED | VARIABLE_USED | VARIABLE_ESCAPES
    if variable.kind < VARIABLE_CONST:
        variable.flags |= VARIABLE_ASSIGNED
    if variable.initialized_at:
        variable.flags |= VARIABLE_NEEDS_HOLE


cdef void settle_arguments(FunctionNode* function) noexcept nogil:
    """Decides whether the arguments object has to alias the parameters."""
    if function.flags & (SYNTAX_STRICT | SYNTAX_SIMPLE_PARAMETERS) != SYNTAX_SIMPLE_PARAMETERS:
        return
    cdef bint observable = function.arguments.flags & VARIABLE_ESCAPES
    cdef Node* parameter = function.parameters
    while parameter != NULL:
        observable = observable or parameter.data.variable.flags & VARIABLE_ASSIGNED
        parameter = parameter.next
    parameter = function.parameters
    while observable and parameter != NULL:
        function.flags |= SYNTAX_MAPS_ARGUMENTS
        parameter.data.variable.flags |= VARIABLE_CAPTURED | VARIABLE_ASSIGNED | VARIABLE_USED
        parameter = parameter.next


cdef int prepare_to_resolve(Parser* parser, Scope* scope) except -1 nogil:
    cdef FunctionNode* function = scope.function
    cdef Variable* variable = scope.variables
    if scope.kind == SCOPE_SWITCH:
        # Any case may be reached without passing the declaration.
        while variable != NULL:
            if variable.initialized_at:
                variable.initialized_at = UINT32_MAX
            variable = variable.next
    elif scope.kind == SCOPE_BODY and scope.parent.flags & SCOPE_ONLY_PARAMETERS:
        link_body_to_parameters(parser, scope)
    elif scope.kind == SCOPE_FUNCTION and function.kind != SYNTAX_ARROW:
        while variable != NULL:
            if variable.name.token == TOKEN_ARGUMENTS and variable.kind == VARIABLE_VAR:
                function.arguments = variable
                variable.flags |= VARIABLE_WRITTEN
            variable = variable.next
        if scope.flags & SCOPE_SEEN_BY_EVAL and function.flags & SYNTAX_BINDS_OWN_NAME:
            add_reference(parser, function.name, NULL, scope.start, 0)
    return 0


cdef int close_scope(Parser* parser) except -1 nogil:
    cdef Scope* scope = parser.scope
    if parser.block_functions.size > scope.first_block_function * sizeof(Node*):
        settle_block_functions(parser, scope)
    if scope.variables != NULL or scope.kind in (SCOPE_FUNCTION, SCOPE_HOME, SCOPE_MODULE):
        prepare_to_resolve(parser, scope)
        resolve_references(parser, scope)
    cdef Variable* variable = scope.variables
    while variable != NULL:
        if variable.name.binding == variable:
            variable.name.binding = variable.shadowed
        if scope.flags & SCOPE_SEEN_BY_EVAL:
            expose_to_eval(variable)
        variable = variable.next
    if scope.kind == SCOPE_FUNCTION and scope.function.arguments != NULL:
        settle_arguments(scope.function)
    if scope.flags & SCOPE_SEEN_BY_EVAL:
        scope.function.flags |= SYNTAX_CONTAINS_EVAL
        if scope.parent != NULL:
            scope.parent.flags |= SCOPE_SEEN_BY_EVAL
    parser.scope = scope.parent
    return 0


cdef void leave_function_references(Parser* parser, uint32_t first, uint32_t position) noexcept nogil:
    cdef PendingReference* reference
    cdef uint32_t index
    for index in range(first, reference_count(parser)):
        reference = reference_at(parser, index)
        reference.flags |= REFERENCE_FROM_INNER_FUNCTION
        # A private name has no dead zone, and keeps its position for the error if it is undeclared.
        if reference.name.token != TOKEN_PRIVATE_NAME:
            reference.position = position
