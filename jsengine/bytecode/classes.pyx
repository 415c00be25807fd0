"""Code for classes.

A private field is a property under a private name. Private methods stay in the slots of the class's scope, and one
private name, the brand, marks the instances that have them.
"""

from jsengine.base.limits cimport poll
from jsengine.bytecode.closures cimport close_home_scope, generate_closure, open_home_scope
from jsengine.bytecode.codegen cimport (
    Codegen, generate_undefined, invoke_helper, invoke_helper_on, push_accumulator, push_name, push_register,
    synthetic_name,
)
from jsengine.bytecode.constants_gen cimport CALL_SITE_WORDS, PROPERTY_SITE_WORDS, THIS_REGISTER
from jsengine.bytecode.emitter cimport load_accumulator, mark_position
from jsengine.bytecode.expressions cimport generate_named_value, push_value
from jsengine.bytecode.format cimport HOLE_BITS, TRUE_BITS
from jsengine.bytecode.helper_ids_gen cimport (
    HELPER_CREATE_CLASS_PROTOTYPE, HELPER_CREATE_PRIVATE_NAME, HELPER_LINK_CLASS, HELPER_NAME_FUNCTION,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_call0, emit_define_element, emit_define_private, emit_define_property, emit_load_special,
)
from jsengine.bytecode.literals cimport (
    generate_keyed_value, generate_method_closure, generate_method_definition, push_member_key,
)
from jsengine.bytecode.pool cimport pool_blank_site, pool_property_site
from jsengine.bytecode.references cimport find_key_name
from jsengine.bytecode.statements cimport generate_statement
from jsengine.bytecode.variables cimport (
    close_variable_scope, open_variable_scope, push_variable, write_scope_slot, write_variable,
)
from jsengine.syntax.ast cimport (
    ClassNode, FunctionNode, MEMBER_CONSTRUCTOR, MEMBER_FIELD, MEMBER_SETTER, MEMBER_STATIC_BLOCK, NODE_COMPUTED,
    NODE_PRIVATE_NAME, NODE_STATIC, Name, Node, Scope, VARIABLE_PRIVATE_FIELD, Variable,
)

# Registers.
cdef struct ClassParts:
    int heritage
    int prototype
    int constructor


cdef int create_private_name(Codegen* gen, Variable* variable, Name* description) except -1 nogil:
    invoke_helper(gen, HELPER_CREATE_PRIVATE_NAME, push_name(gen, description))
    return write_variable(gen, variable)


cdef int create_private_names(Codegen* gen, Scope* scope, Name* class_name) except -1 nogil:
    cdef Variable* variable = scope.variables
    while variable != NULL:
        if variable.kind == VARIABLE_PRIVATE_FIELD:
            create_private_name(gen, variable, variable.name)
        variable = variable.next
    if scope.brand != NULL:
        create_private_name(gen, scope.brand, class_name if class_name != NULL else synthetic_name(gen, "anonymous"))
    return 0


cdef int push_initializer(Codegen* gen, FunctionNode* function, int home, const char* name) except -1 nogil:
    open_home_scope(gen, function, home)
    generate_closure(gen, function, synthetic_name(gen, name))
    cdef int closure = push_accumulator(gen)
    close_home_scope(gen, function)
    return closure


cdef int push_constructor(Codegen* gen, Node* node, Name* name, int prototype) except -1 nogil:
    cdef ClassNode* definition = node.data.definition
    cdef FunctionNode* function = definition.constructor
    cdef int initializer = 0
    if definition.instance_initializer != NULL:
        initializer = push_initializer(gen, definition.instance_initializer, prototype, "<instance_initializer>")
        gen.pending.brand = definition.body_scope.brand
    open_home_scope(gen, function, prototype)
    if initializer != 0:
        load_accumulator(gen.out, initializer)
        write_variable(gen, function.home_scope.field_initializer)
    function.start = node.start
    function.end = node.end
    generate_closure(gen, function, name)
    cdef int constructor = push_accumulator(gen)
    close_home_scope(gen, function)
    return constructor


cdef int define_class_member(Codegen* gen, Node* member, ClassParts parts) except -1 nogil:
    # https://tc39.es/ecma262/#sec-static-semantics-classelementevaluation
    cdef int owner = parts.constructor if member.flags & NODE_STATIC else parts.prototype
    cdef Variable* variable
    if member.op == MEMBER_CONSTRUCTOR or member.op == MEMBER_STATIC_BLOCK:
        return 0
    if member.op == MEMBER_FIELD:
        if member.flags & NODE_COMPUTED:
            gen.next_register = push_member_key(gen, member)
            write_variable(gen, member.data.variable)
        return 0
    if member.left.kind != NODE_PRIVATE_NAME:
        return generate_method_definition(gen, member, owner, False)
    variable = member.left.data.variable
    generate_method_closure(gen, member, owner)
    return write_scope_slot(gen, variable.scope, variable.index + (member.op == MEMBER_SETTER))


cdef int push_class_parts(Codegen* gen, Node* node, Name* name, ClassParts* parts) except -1 nogil:
    cdef ClassNode* definition = node.data.definition
    if definition.heritage != NULL:
        parts.heritage = push_value(gen, definition.heritage)
        mark_position(gen.out, definition.heritage.start)
    else:
        emit_load_special(gen.out, HOLE_BITS)
        parts.heritage = push_accumulator(gen)
    invoke_helper_on(gen, HELPER_CREATE_CLASS_PROTOTYPE, parts.heritage)
    parts.prototype = push_accumulator(gen)
    open_variable_scope(gen, definition.body_scope)
    create_private_names(gen, definition.body_scope, name)
    parts.constructor = push_constructor(gen, node, name, parts.prototype)
    cdef int first = push_register(gen, parts.constructor)
    push_register(gen, parts.prototype)
    push_register(gen, parts.heritage)
    return invoke_helper(gen, HELPER_LINK_CLASS, first)


cdef int generate_class(Codegen* gen, Node* node, Name* name, int key) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation
    cdef ClassNode* definition = node.data.definition
    cdef ClassParts parts
    cdef int first = gen.next_register
    cdef int temporary
    cdef bint was_strict = gen.strict
    gen.strict = True
    open_variable_scope(gen, definition.scope)
    push_class_parts(gen, node, name, &parts)
    if key != 0:
        temporary = push_register(gen, parts.constructor)
        push_register(gen, key)
        invoke_helper(gen, HELPER_NAME_FUNCTION, temporary)
    cdef Node* member = definition.members
    while member != NULL:
        poll(gen.limits, 1)
        define_class_member(gen, member, parts)
        member = member.next
    load_accumulator(gen.out, parts.constructor)
    if definition.body_scope.static_brand != NULL:
        write_variable(gen, definition.body_scope.static_brand)
    if definition.binding != NULL:
        write_variable(gen, definition.binding)
    if definition.static_initializer != NULL:
        temporary = push_initializer(gen, definition.static_initializer, parts.constructor, "<static_initializer>")
        mark_position(gen.out, node.start)
        emit_call0(gen.out, temporary, parts.constructor, pool_blank_site(gen, CALL_SITE_WORDS))
    close_variable_scope(gen, definition.body_scope)
    close_variable_scope(gen, definition.scope)
    gen.strict = was_strict
    gen.next_register = first
    return load_accumulator(gen.out, parts.constructor)


cdef int stamp_brand(Codegen* gen, Variable* brand) except -1 nogil:
    cdef int key = push_variable(gen, brand)
    emit_load_special(gen.out, TRUE_BITS)
    gen.next_register = key
    return emit_define_private(gen.out, THIS_REGISTER, key, pool_blank_site(gen, PROPERTY_SITE_WORDS))


cdef int initialize_class_member(Codegen* gen, Node* member) except -1 nogil:
    # https://tc39.es/ecma262/#sec-definefield
    if member.op == MEMBER_STATIC_BLOCK:
        return generate_statement(gen, member.right)
    cdef int key = gen.next_register
    cdef bint is_private = member.left.kind == NODE_PRIVATE_NAME
    cdef Name* name = NULL
    if member.flags & NODE_COMPUTED:
        push_variable(gen, member.data.variable)
    else:
        find_key_name(gen, member.left, &name)
        if name == NULL:
            push_value(gen, member.left)
    if member.right == NULL:
        generate_undefined(gen)
    elif name != NULL or is_private:
        generate_named_value(gen, member.right, member.left.name)
    else:
        generate_keyed_value(gen, member.right, key)
    gen.next_register = key
    mark_position(gen.out, member.start)
    if is_private:
        return emit_define_private(gen.out, THIS_REGISTER, key, pool_blank_site(gen, PROPERTY_SITE_WORDS))
    if name != NULL:
        return emit_define_property(gen.out, THIS_REGISTER, pool_property_site(gen, name))
    return emit_define_element(gen.out, THIS_REGISTER, key)
