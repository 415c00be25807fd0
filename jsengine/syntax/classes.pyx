"""Classes, their private names, and the functions that their fields and static blocks become."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport check_stack
from jsengine.base.text cimport ascii_text, text_equals
from jsengine.syntax.ast cimport (
    ClassNode, FunctionNode, MEMBER_CONSTRUCTOR, MEMBER_FIELD, MEMBER_GETTER, MEMBER_METHOD, MEMBER_SETTER,
    MEMBER_STATIC_BLOCK, MEMBER_VALUE, NODE_BLOCK, NODE_CLASS, NODE_CLASS_DECLARATION, NODE_COMPUTED, NODE_IDENTIFIER,
    NODE_INITIALIZE_MEMBER, NODE_PRIVATE_NAME, NODE_PROPERTY, NODE_STATIC, Name, Node, SCOPE_BLOCK, SCOPE_BODY,
    SCOPE_CLASS, SCOPE_FUNCTION, SCOPE_HOME, SCOPE_OF_CONSTRUCTOR, SYNTAX_ASYNC, SYNTAX_BASE_CONSTRUCTOR,
    SYNTAX_DEFAULT_CONSTRUCTOR, SYNTAX_DERIVED_CONSTRUCTOR, SYNTAX_GENERATOR, SYNTAX_INITIALIZER, SYNTAX_METHOD,
    SYNTAX_SIGNATURE, SYNTAX_SIMPLE_PARAMETERS, Scope, SyntaxKind, VARIABLE_CAPTURED, VARIABLE_CONST,
    VARIABLE_HAS_GETTER, VARIABLE_HAS_SETTER, VARIABLE_LET, VARIABLE_PRIVATE_ACCESSOR, VARIABLE_PRIVATE_FIELD,
    VARIABLE_PRIVATE_METHOD, VARIABLE_STATIC, VARIABLE_USED, Variable, VariableKind,
)
from jsengine.syntax.expressions cimport parse_assignment, parse_left_hand_side, reject_pattern_only_syntax
from jsengine.syntax.functions cimport add_constructor_references, enter_function_code, new_function_node, parse_method
from jsengine.syntax.names cimport hidden_name
from jsengine.syntax.parser cimport CONTEXT_STRICT
from jsengine.syntax.patterns cimport parse_binding_identifier
from jsengine.syntax.primaries cimport is_key_named, parse_member_head
from jsengine.syntax.scanner cimport accept_token, expect_semicolon, expect_token, next_token, peek_token
from jsengine.syntax.scopes cimport (
    add_hidden_slot, add_reference, bind_variable, close_scope, declare_binding, end_dead_zone,
    leave_function_references, open_scope, reopen_scope,
)
from jsengine.syntax.state cimport (
    CODE_RESERVES_AWAIT, CodeState, Parser, append_node, finish_node, new_node, reject_at, reject_name,
)
from jsengine.syntax.statements cimport parse_statements
from jsengine.syntax.tokens cimport (
    TOKEN_ASSIGN, TOKEN_CONSTRUCTOR, TOKEN_EXTENDS, TOKEN_HIDDEN_FIELDS, TOKEN_HIDDEN_OTHER, TOKEN_HIDDEN_THIS,
    TOKEN_LEFT_BRACE, TOKEN_LEFT_PARENTHESIS, TOKEN_LESS, TOKEN_PROTOTYPE, TOKEN_RIGHT_BRACE, TOKEN_SEMICOLON,
    TOKEN_STATIC, Token, WORD_IMPLEMENTS,
)
from jsengine.syntax.typescript.members cimport (
    MODIFIER_AMBIENT, MODIFIER_STATIC, accept_index_signature, parse_modifiers, skip_ambient_value,
    skip_implemented_types,
)
from jsengine.syntax.typescript.types cimport skip_annotation, skip_type_parameters, word_of

# A synthetic function, which gains a statement for each field or static block as the class is read.
cdef struct Initializer:
    FunctionNode* function
    Node** tail

cdef struct ClassBuilder:
    ClassNode* definition
    uint32_t start
    Initializer instance
    Initializer statics
    Node* initializer_uses


cdef int enter_initializer(Parser* parser, Initializer* initializer, uint32_t start) except -1 nogil:
    cdef FunctionNode* function = initializer.function
    if function != NULL:
        reopen_scope(parser, function.outer_scope)
        enter_function_code(parser, function, parser.code.flags)
        reopen_scope(parser, function.scope)
        return 0
    open_scope(parser, SCOPE_HOME)
    function = new_function_node(parser, SYNTAX_INITIALIZER, SYNTAX_SIMPLE_PARAMETERS, start)
    function.parameters_start = function.body_start = start
    initializer[0] = Initializer(function, &function.body)
    enter_function_code(parser, function, parser.code.flags)
    function.scope = function.body_scope = parser.code.variable_scope = open_scope(parser, SCOPE_FUNCTION)
    return add_reference(parser, hidden_name(parser, TOKEN_HIDDEN_THIS), NULL, start, 0)


cdef int leave_synthetic_function(Parser* parser, FunctionNode* function, const CodeState* outer) except -1 nogil:
    close_scope(parser)
    leave_function_references(parser, function.scope.first_reference, function.start)
    parser.code = outer[0]
    close_scope(parser)
    function.end = parser.previous_end
    if function.outer_scope.variables != NULL:
        function.home_scope = function.outer_scope
    return 0


cdef Node* parse_static_block(Parser* parser) except NULL nogil:
    cdef Node* block = new_node(parser, NODE_BLOCK, parser.token.start)
    parser.code.flags |= CODE_RESERVES_AWAIT
    block.data.scope = parser.code.variable_scope = open_scope(parser, SCOPE_BODY)
    next_token(parser)
    parse_statements(parser, &block.body, TOKEN_RIGHT_BRACE)
    next_token(parser)
    close_scope(parser)
    return finish_node(parser, block)


cdef int parse_initialized_member(Parser* parser, ClassBuilder* builder, Node* member) except -1 nogil:
    """The rest of a field or static block."""
    cdef CodeState outer = parser.code
    cdef Initializer* initializer = &builder.statics if member.flags & NODE_STATIC else &builder.instance
    cdef Node* statement = new_node(parser, NODE_INITIALIZE_MEMBER, member.start)
    enter_initializer(parser, initializer, member.start)
    if member.op == MEMBER_STATIC_BLOCK:
        member.right = parse_static_block(parser)
    else:
        if accept_token(parser, TOKEN_ASSIGN):
            member.right = parse_assignment(parser, True)
        expect_semicolon(parser)
    statement.data.target = member
    initializer.tail = append_node(initializer.tail, finish_node(parser, statement))
    return leave_synthetic_function(parser, initializer.function, &outer)


cdef int declare_private_name(Parser* parser, Node* member) except -1 nogil:
    cdef Scope* scope = parser.scope
    cdef Node* key = member.left
    cdef Variable* variable = key.name.binding
    cdef uint32_t placement = VARIABLE_STATIC if member.flags & NODE_STATIC else 0, half = 0
    cdef VariableKind kind = VARIABLE_PRIVATE_FIELD if member.op == MEMBER_FIELD else VARIABLE_PRIVATE_METHOD
    cdef Variable** brand = &scope.static_brand if placement else &scope.brand
    if text_equals(key.name.text, ascii_text("#constructor")):
        reject_at(parser, key.start, "Classes may not have a field named '#constructor'")
    if member.op in (MEMBER_GETTER, MEMBER_SETTER):
        kind = VARIABLE_PRIVATE_ACCESSOR
        half = VARIABLE_HAS_GETTER if member.op == MEMBER_GETTER else VARIABLE_HAS_SETTER
    if variable == NULL or variable.scope != scope:
        variable = bind_variable(parser, key.name, kind, key.start)
    elif not half or variable.kind != kind or variable.flags & (half | VARIABLE_STATIC) != placement:
        reject_name(parser, key.start, "Identifier '%' has already been declared", key.name)
    variable.flags |= placement | half | VARIABLE_CAPTURED | VARIABLE_USED
    key.data.variable = variable
    if kind != VARIABLE_PRIVATE_FIELD and brand[0] == NULL:
        brand[0] = add_hidden_slot(parser, scope, TOKEN_HIDDEN_OTHER)
    return 0


cdef inline bint is_signature(const Node* method) noexcept nogil:
    return method.right.data.function.flags & SYNTAX_SIGNATURE != 0


cdef int parse_constructor(Parser* parser, ClassBuilder* builder, Node* member, uint32_t flags) except -1 nogil:
    cdef ClassNode* definition = builder.definition
    if member.op != MEMBER_METHOD:
        reject_at(parser, member.left.start, "Class constructor may not be an accessor")
    if flags & SYNTAX_GENERATOR:
        reject_at(parser, member.left.start, "Class constructor may not be a generator")
    if flags & SYNTAX_ASYNC:
        reject_at(parser, member.left.start, "Class constructor may not be an async method")
    member.op = MEMBER_CONSTRUCTOR
    member.right = parse_method(parser, member, member.start, flags, constructor_kind(definition))
    if is_signature(member):
        return 0
    if definition.constructor != NULL:
        reject_at(parser, member.left.start, "A class may only have one constructor")
    adopt_constructor(parser, builder, member.right.data.function)
    return 0


cdef inline SyntaxKind constructor_kind(const ClassNode* definition) noexcept nogil:
    return SYNTAX_BASE_CONSTRUCTOR if definition.heritage == NULL else SYNTAX_DERIVED_CONSTRUCTOR


cdef void adopt_constructor(Parser* parser, ClassBuilder* builder, FunctionNode* function) noexcept nogil:
    function.outer_scope.flags |= SCOPE_OF_CONSTRUCTOR
    builder.definition.constructor = function
    builder.initializer_uses = parser.initializer_uses
    parser.initializer_uses = NULL


cdef bint accept_static(Parser* parser) except -1 nogil:
    """Consumes `static` unless it is the member's name."""
    cdef Token following
    if parser.token.kind != TOKEN_STATIC:
        return False
    peek_token(parser, 1, &following)
    if following.kind in (TOKEN_LEFT_PARENTHESIS, TOKEN_ASSIGN, TOKEN_SEMICOLON, TOKEN_RIGHT_BRACE):
        return False
    next_token(parser)
    return True


cdef int parse_field(Parser* parser, ClassBuilder* builder, Node* member) except -1 nogil:
    member.op = MEMBER_FIELD
    if is_key_named(member, TOKEN_CONSTRUCTOR):
        reject_at(parser, member.left.start, "Classes may not have a field named 'constructor'")
    if member.flags & NODE_COMPUTED:
        member.data.variable = add_hidden_slot(parser, parser.scope, TOKEN_HIDDEN_OTHER)
    builder.definition.field_count += not member.flags & NODE_STATIC
    if parser.typescript:
        skip_annotation(parser)
    return parse_initialized_member(parser, builder, member)


cdef bint parse_class_member(Parser* parser, ClassBuilder* builder, Node* member) except -1 nogil:
    """False if TypeScript only describes it."""
    cdef int modifiers = parse_modifiers(parser) if parser.typescript else MODIFIER_STATIC * accept_static(parser)
    cdef bint is_static = modifiers & MODIFIER_STATIC
    cdef uint32_t start = parser.token.start
    if parser.typescript and accept_index_signature(parser):
        return False
    if is_static:
        member.flags |= NODE_STATIC
        if parser.token.kind == TOKEN_LEFT_BRACE:
            member.op = MEMBER_STATIC_BLOCK
            parse_initialized_member(parser, builder, member)
            return True
    cdef uint32_t flags = parse_member_head(parser, member, True) | (SYNTAX_SIGNATURE if parser.typescript else 0)
    if member.op == MEMBER_VALUE and modifiers & MODIFIER_AMBIENT:
        skip_ambient_value(parser)
        expect_semicolon(parser)
        return False
    if is_static and is_key_named(member, TOKEN_PROTOTYPE):
        reject_at(parser, member.left.start, "Classes may not have a static property named 'prototype'")
    if member.op == MEMBER_VALUE:
        parse_field(parser, builder, member)
    elif not is_static and is_key_named(member, TOKEN_CONSTRUCTOR):
        parse_constructor(parser, builder, member, flags)
    else:
        member.right = parse_method(parser, member, start, flags, SYNTAX_METHOD)
    if member.op != MEMBER_FIELD and is_signature(member):
        return False
    if member.left.kind == NODE_PRIVATE_NAME:
        declare_private_name(parser, member)
    return True


cdef int add_default_constructor(Parser* parser, ClassBuilder* builder) except -1 nogil:
    cdef CodeState outer = parser.code
    open_scope(parser, SCOPE_HOME)
    cdef FunctionNode* function = new_function_node(
        parser, constructor_kind(builder.definition), SYNTAX_DEFAULT_CONSTRUCTOR | SYNTAX_SIMPLE_PARAMETERS,
        builder.start
    )
    function.parameters_start = function.body_start = builder.start
    enter_function_code(parser, function, outer.flags)
    function.scope = function.body_scope = open_scope(parser, SCOPE_FUNCTION)
    add_constructor_references(parser, function)
    leave_synthetic_function(parser, function, &outer)
    adopt_constructor(parser, builder, function)
    return 0


cdef int connect_initializers(Parser* parser, ClassBuilder* builder) except -1 nogil:
    cdef CodeState outer = parser.code
    cdef ClassNode* definition = builder.definition
    cdef Scope* home = definition.constructor.outer_scope
    cdef Node* use = builder.initializer_uses
    if builder.instance.function == NULL and definition.body_scope.brand != NULL:
        enter_initializer(parser, &builder.instance, builder.start)
        leave_synthetic_function(parser, builder.instance.function, &outer)
    definition.instance_initializer = builder.instance.function
    definition.static_initializer = builder.statics.function
    if definition.instance_initializer != NULL:
        home.field_initializer = add_hidden_slot(parser, home, TOKEN_HIDDEN_FIELDS)
        definition.constructor.home_scope = home
    while use != NULL:
        use.data.variable = home.field_initializer
        use.body, use = NULL, use.body
    return 0


cdef int parse_class_body(Parser* parser, ClassNode* definition, uint32_t start) except -1 nogil:
    cdef ClassBuilder builder
    cdef Node** tail = &definition.members
    cdef Node* member
    cdef size_t references
    memset(&builder, 0, sizeof(ClassBuilder))
    builder.definition = definition
    builder.start = start
    definition.body_start = parser.token.start
    definition.body_scope = open_scope(parser, SCOPE_CLASS)
    expect_token(parser, TOKEN_LEFT_BRACE)
    while not accept_token(parser, TOKEN_RIGHT_BRACE):
        if accept_token(parser, TOKEN_SEMICOLON):
            continue
        member = new_node(parser, NODE_PROPERTY, parser.token.start)
        references = parser.references.size
        if parse_class_member(parser, &builder, member):
            tail = append_node(tail, finish_node(parser, member))
        else:
            parser.references.size = references
    if definition.constructor == NULL:
        add_default_constructor(parser, &builder)
    connect_initializers(parser, &builder)
    return close_scope(parser)


cdef inline bint lacks_name(const Parser* parser) noexcept nogil:
    if parser.token.kind in (TOKEN_EXTENDS, TOKEN_LEFT_BRACE):
        return True
    return parser.typescript and (parser.token.kind == TOKEN_LESS or word_of(&parser.token) == WORD_IMPLEMENTS)


cdef int parse_class(Parser* parser, Node* node, bint needs_name) except -1 nogil:
    """Leaves the name, if there is one, in `node.left`."""
    cdef ClassNode* definition = <ClassNode*>arena_allocate(&parser.tree, sizeof(ClassNode))
    cdef uint32_t flags = parser.code.flags, pattern_only = parser.pattern_only_position
    check_stack(parser.limits)
    node.data.definition = definition
    parser.code.flags |= CONTEXT_STRICT
    next_token(parser)
    definition.scope = open_scope(parser, SCOPE_BLOCK)
    if needs_name or not lacks_name(parser):
        node.left = parse_binding_identifier(parser)
        definition.name = node.left.name
        definition.binding = bind_variable(parser, definition.name, VARIABLE_CONST, node.left.start)
    if parser.typescript:
        skip_type_parameters(parser)
    if accept_token(parser, TOKEN_EXTENDS):
        definition.heritage = parse_left_hand_side(parser)
        reject_pattern_only_syntax(parser, pattern_only)
    if parser.typescript:
        skip_implemented_types(parser)
    parse_class_body(parser, definition, node.start)
    end_dead_zone(parser, NULL)
    close_scope(parser)
    parser.code.flags = flags
    finish_node(parser, node)
    return 0


cdef Node* parse_class_expression(Parser* parser) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_CLASS, parser.token.start)
    parse_class(parser, node, False)
    return node


cdef Node* parse_class_declaration(Parser* parser, Name* default_name) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_CLASS_DECLARATION, parser.token.start)
    parse_class(parser, node, default_name == NULL)
    if node.left == NULL:
        node.left = new_node(parser, NODE_IDENTIFIER, node.start)
        node.left.name = default_name
    declare_binding(parser, node.left, VARIABLE_LET)
    node.left.data.variable.initialized_at = node.end
    return node
