"""Code for property accesses, private names, `super` properties and `delete`."""

from jsengine.bytecode.analysis cimport gives_primitive, may_run_code
from jsengine.bytecode.codegen cimport (
    Codegen, generate_fault, invoke_helper, invoke_helper_on_accumulator, push_accumulator, push_flag, push_name,
    push_register,
)
from jsengine.bytecode.constants_gen cimport CALL_SITE_WORDS, PROPERTY_SITE_WORDS
from jsengine.bytecode.destructuring cimport generate_pattern
from jsengine.bytecode.emitter cimport Label, bind_label, load_accumulator, mark_position, store_accumulator
from jsengine.bytecode.expressions cimport generate_effect, generate_operand, generate_value
from jsengine.bytecode.format cimport TRUE_BITS
from jsengine.bytecode.helper_ids_gen cimport (
    FAULT_INVALID_TARGET, FAULT_NOT_DEFINED, FAULT_PRIVATE_METHOD_WRITE, FAULT_PRIVATE_STATIC_RECEIVER,
    FAULT_PRIVATE_WITHOUT_GETTER, FAULT_PRIVATE_WITHOUT_SETTER, FAULT_SUPER_DELETED, HELPER_GET_SUPER_ELEMENT,
    HELPER_HAS_GLOBAL, HELPER_HAS_PRIVATE, HELPER_PROTOTYPE_OF, HELPER_SET_SUPER_ELEMENT,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_call0, emit_call1, emit_delete, emit_get_element, emit_get_length, emit_get_private, emit_get_property,
    emit_get_super_property, emit_jump, emit_jump_if_nullish, emit_jump_if_strict_equal, emit_jump_if_truthy,
    emit_load_constant, emit_load_special, emit_set_element, emit_set_private, emit_set_property, emit_to_property_key,
)
from jsengine.bytecode.pool cimport (
    MEANS_INDEX, MEANS_LENGTH, name_record, pool_blank_site, pool_load_site, pool_property_site, pool_string,
)
from jsengine.bytecode.variables cimport (
    delete_identifier, load_dynamic_reference, load_static_reference, push_variable, read_scope_slot, read_variable,
    resolve_dynamic_reference, store_dynamic_reference, store_static_reference,
)
from jsengine.syntax.ast cimport (
    NODE_ARRAY_PATTERN, NODE_DYNAMIC, NODE_IDENTIFIER, NODE_INDEX, NODE_MEMBER, NODE_OBJECT_PATTERN, NODE_OPTIONAL,
    NODE_OPTIONAL_CHAIN, NODE_PRIVATE_MEMBER, NODE_STRING, NODE_SUPER_MEMBER, NODE_THIS, Name, Node,
    VARIABLE_HAS_GETTER, VARIABLE_HAS_SETTER, VARIABLE_PRIVATE_FIELD, VARIABLE_PRIVATE_METHOD, VARIABLE_STATIC,
    VARIABLE_UNDECLARED, Variable,
)


cdef int find_key_name(Codegen* gen, Node* key, Name** name) except -1 nogil:
    name[0] = NULL
    if key.kind == NODE_STRING and name_record(gen, key.name).meaning != MEANS_INDEX:
        name[0] = key.name
    return 0


cdef int find_member_name(Codegen* gen, Node* node, Name** name) except -1 nogil:
    name[0] = node.name
    if node.kind == NODE_INDEX:
        find_key_name(gen, node.right, name)
    return 0


cdef int check_optional_link(Codegen* gen, Node* link, int register) except -1 nogil:
    if link.flags & NODE_OPTIONAL:
        load_accumulator(gen.out, register)
        emit_jump_if_nullish(gen.out, True, gen.chain_exit)
    return 0


cdef int load_named(Codegen* gen, Node* node, int owner, Name* name) except -1 nogil:
    cdef int site
    if node.left.kind == NODE_IDENTIFIER or node.left.kind == NODE_THIS:
        site = pool_load_site(gen, name, node.left.data.variable)
    else:
        site = pool_property_site(gen, name)
    mark_position(gen.out, node.position)
    if name_record(gen, name).meaning == MEANS_LENGTH:
        return emit_get_length(gen.out, owner, site)
    return emit_get_property(gen.out, owner, site)


cdef Variable* brand_of(Variable* method) noexcept nogil:
    return method.scope.static_brand if method.flags & VARIABLE_STATIC else method.scope.brand


cdef int load_private_field(Codegen* gen, Node* node, int owner, int key) except -1 nogil:
    mark_position(gen.out, node.position)
    return emit_get_private(gen.out, owner, key, pool_blank_site(gen, PROPERTY_SITE_WORDS))


cdef int check_brand(Codegen* gen, Node* node, int owner) except -1 nogil:
    cdef Variable* method = node.right.data.variable
    cdef Label branded = Label(0)
    read_variable(gen, brand_of(method))
    if method.flags & VARIABLE_STATIC:
        emit_jump_if_strict_equal(gen.out, owner, True, &branded)
        generate_fault(gen, FAULT_PRIVATE_STATIC_RECEIVER, node.right.name, node.position)
        bind_label(gen.out, &branded)
        return 0
    return load_private_field(gen, node, owner, push_accumulator(gen))


cdef int load_private(Codegen* gen, Node* node, int owner) except -1 nogil:
    cdef Variable* variable = node.right.data.variable
    cdef int first = gen.next_register
    if variable.kind == VARIABLE_PRIVATE_FIELD:
        load_private_field(gen, node, owner, push_variable(gen, variable))
        gen.next_register = first
        return 0
    check_brand(gen, node, owner)
    gen.next_register = first
    if variable.kind == VARIABLE_PRIVATE_METHOD:
        return read_variable(gen, variable)
    if not variable.flags & VARIABLE_HAS_GETTER:
        return generate_fault(gen, FAULT_PRIVATE_WITHOUT_GETTER, node.right.name, node.position)
    push_variable(gen, variable)
    gen.next_register = first
    return emit_call0(gen.out, first, owner, pool_blank_site(gen, CALL_SITE_WORDS))


cdef int store_private_method(Codegen* gen, Node* node, int owner) except -1 nogil:
    cdef Variable* variable = node.right.data.variable
    cdef int value = push_accumulator(gen)
    cdef int setter
    check_brand(gen, node, owner)
    if variable.kind == VARIABLE_PRIVATE_METHOD:
        generate_fault(gen, FAULT_PRIVATE_METHOD_WRITE, node.right.name, node.position)
    elif not variable.flags & VARIABLE_HAS_SETTER:
        generate_fault(gen, FAULT_PRIVATE_WITHOUT_SETTER, node.right.name, node.position)
    else:
        read_scope_slot(gen, variable.scope, variable.index + 1)
        setter = push_accumulator(gen)
        emit_call1(gen.out, setter, owner, value, pool_blank_site(gen, CALL_SITE_WORDS))
    gen.next_register = value
    return load_accumulator(gen.out, value)


cdef int prepare_super(Codegen* gen, Node* node, Node* later, AssignmentTarget* target) except -1 nogil:
    target.kind = TARGET_SUPER
    target.node = node
    target.owner = generate_operand(gen, node.left, NULL, NULL)
    if node.name == NULL:
        generate_value(gen, node.right)
        target.key = push_accumulator(gen)
    generate_value(gen, node.test)
    invoke_helper_on_accumulator(gen, HELPER_PROTOTYPE_OF)
    target.base = push_accumulator(gen)
    return 0


cdef int push_super_reference(Codegen* gen, const AssignmentTarget* target) except -1 nogil:
    push_register(gen, target.base)
    push_register(gen, target.owner)
    if target.node.name != NULL:
        return push_name(gen, target.node.name)
    return push_register(gen, target.key)


cdef int load_super(Codegen* gen, const AssignmentTarget* target) except -1 nogil:
    cdef int first = gen.next_register
    mark_position(gen.out, target.node.position)
    if target.node.name != NULL:
        return emit_get_super_property(gen.out, target.base, target.owner, pool_property_site(gen, target.node.name))
    push_super_reference(gen, target)
    return invoke_helper(gen, HELPER_GET_SUPER_ELEMENT, first)


cdef int generate_member(Codegen* gen, Node* node, Node* later) except -1 nogil:
    cdef AssignmentTarget target
    cdef Name* name
    if node.kind == NODE_SUPER_MEMBER:
        prepare_super(gen, node, later, &target)
        load_super(gen, &target)
        return target.owner
    cdef int owner = generate_operand(gen, node.left, node.right, later)
    check_optional_link(gen, node, owner)
    if node.kind == NODE_PRIVATE_MEMBER:
        load_private(gen, node, owner)
        return owner
    find_member_name(gen, node, &name)
    if name != NULL:
        load_named(gen, node, owner, name)
    else:
        generate_value(gen, node.right)
        mark_position(gen.out, node.position)
        emit_get_element(gen.out, owner)
    return owner


cdef int prepare_keyed(Codegen* gen, Node* node, Node* later, bint is_read, AssignmentTarget* target) except -1 nogil:
    target.kind = TARGET_KEYED
    if not is_read or gives_primitive(node.right):
        target.key = generate_operand(gen, node.right, later, NULL)
        return 0
    generate_value(gen, node.right)
    mark_position(gen.out, node.position)
    emit_to_property_key(gen.out, target.owner)
    target.key = push_accumulator(gen)
    return 0


cdef int prepare_target(Codegen* gen, Node* node, Node* later, bint is_read, AssignmentTarget* target) except -1 nogil:
    cdef Name* name
    target.node = node
    if node.kind == NODE_IDENTIFIER:
        target.kind = TARGET_VARIABLE
        if node.flags & NODE_DYNAMIC:
            target.kind = TARGET_DYNAMIC_VARIABLE
            target.owner = resolve_dynamic_reference(gen, node, 0)
        elif gen.strict and node.data.variable.kind == VARIABLE_UNDECLARED and not is_read and may_run_code(later):
            target.kind = TARGET_UNSURE_GLOBAL
            invoke_helper(gen, HELPER_HAS_GLOBAL, push_name(gen, node.name))
            target.owner = push_accumulator(gen)
    elif node.kind == NODE_MEMBER or node.kind == NODE_INDEX:
        target.kind = TARGET_NAMED
        target.owner = generate_operand(gen, node.left, node.right, later)
        find_member_name(gen, node, &name)
        if name == NULL:
            prepare_keyed(gen, node, later, is_read, target)
    elif node.kind == NODE_PRIVATE_MEMBER:
        target.kind = TARGET_PRIVATE
        target.owner = generate_operand(gen, node.left, later, NULL)
        if node.right.data.variable.kind == VARIABLE_PRIVATE_FIELD:
            target.key = push_variable(gen, node.right.data.variable)
    elif node.kind == NODE_SUPER_MEMBER:
        prepare_super(gen, node, later, target)
        if is_read and node.name == NULL:
            load_accumulator(gen.out, target.key)
            emit_to_property_key(gen.out, target.base)
            store_accumulator(gen.out, target.key)
    elif node.kind == NODE_ARRAY_PATTERN or node.kind == NODE_OBJECT_PATTERN:
        target.kind = TARGET_PATTERN
    else:
        target.kind = TARGET_INVALID
        generate_value(gen, node)
        generate_fault(gen, FAULT_INVALID_TARGET, NULL, node.start)
    return 0


cdef inline Name* name_of_member(Node* node) noexcept nogil:
    return node.name if node.kind == NODE_MEMBER else node.right.name


cdef int load_target(Codegen* gen, const AssignmentTarget* target) except -1 nogil:
    cdef Node* node = target.node
    if target.kind == TARGET_VARIABLE:
        load_static_reference(gen, node, False)
    elif target.kind == TARGET_DYNAMIC_VARIABLE:
        load_dynamic_reference(gen, node, target.owner, False)
    elif target.kind == TARGET_NAMED:
        load_named(gen, node, target.owner, name_of_member(node))
    elif target.kind == TARGET_KEYED:
        load_accumulator(gen.out, target.key)
        mark_position(gen.out, node.position)
        emit_get_element(gen.out, target.owner)
    elif target.kind == TARGET_PRIVATE:
        if node.right.data.variable.kind == VARIABLE_PRIVATE_FIELD:
            return load_private_field(gen, node, target.owner, target.key)
        load_private(gen, node, target.owner)
    elif target.kind == TARGET_SUPER:
        load_super(gen, target)
    return 0


cdef int store_unsure_global(Codegen* gen, Node* node, int existed) except -1 nogil:
    """Strict code may not assign to a global that only the right-hand side has created."""
    cdef Label resolved = Label(0)
    cdef int value = push_accumulator(gen)
    load_accumulator(gen.out, existed)
    emit_jump_if_truthy(gen.out, &resolved)
    generate_fault(gen, FAULT_NOT_DEFINED, node.name, node.start)
    bind_label(gen.out, &resolved)
    load_accumulator(gen.out, value)
    gen.next_register = value
    return store_static_reference(gen, node)


cdef int store_target(Codegen* gen, const AssignmentTarget* target) except -1 nogil:
    cdef Node* node = target.node
    cdef int value
    if target.kind == TARGET_VARIABLE:
        return store_static_reference(gen, node)
    if target.kind == TARGET_DYNAMIC_VARIABLE:
        return store_dynamic_reference(gen, node, target.owner)
    if target.kind == TARGET_UNSURE_GLOBAL:
        return store_unsure_global(gen, node, target.owner)
    mark_position(gen.out, node.position)
    if target.kind == TARGET_NAMED:
        emit_set_property(gen.out, target.owner, pool_property_site(gen, name_of_member(node)))
    elif target.kind == TARGET_KEYED:
        emit_set_element(gen.out, target.owner, target.key)
    elif target.kind == TARGET_PRIVATE:
        if node.right.data.variable.kind != VARIABLE_PRIVATE_FIELD:
            return store_private_method(gen, node, target.owner)
        emit_set_private(gen.out, target.owner, target.key, pool_blank_site(gen, PROPERTY_SITE_WORDS))
    elif target.kind == TARGET_SUPER:
        value = push_accumulator(gen)
        push_super_reference(gen, target)
        push_flag(gen, gen.strict)
        invoke_helper(gen, HELPER_SET_SUPER_ELEMENT, value)
    elif target.kind == TARGET_PATTERN:
        value = push_accumulator(gen)
        generate_pattern(gen, node, value, NULL)
        load_accumulator(gen.out, value)
        gen.next_register = value
    return 0


cdef int assign_accumulator(Codegen* gen, Node* node) except -1 nogil:
    if node.kind == NODE_IDENTIFIER and not node.flags & NODE_DYNAMIC:
        return store_static_reference(gen, node)
    cdef AssignmentTarget target
    cdef int value = push_accumulator(gen)
    prepare_target(gen, node, NULL, False, &target)
    if target.kind == TARGET_PATTERN:
        generate_pattern(gen, node, value, NULL)
    load_accumulator(gen.out, value)
    if target.kind != TARGET_PATTERN:
        store_target(gen, &target)
    gen.next_register = value
    return 0


cdef int generate_private_in(Codegen* gen, Node* node) except -1 nogil:
    cdef Variable* variable = node.left.data.variable
    generate_value(gen, node.right)
    cdef int first = push_accumulator(gen)
    push_variable(gen, variable if variable.kind == VARIABLE_PRIVATE_FIELD else brand_of(variable))
    mark_position(gen.out, node.position)
    return invoke_helper(gen, HELPER_HAS_PRIVATE, first)


cdef int delete_chain(Codegen* gen, Node* chain) except -1 nogil:
    cdef Label gave_up = Label(0), done = Label(0)
    cdef Label* outer_exit = gen.chain_exit
    gen.chain_exit = &gave_up
    generate_delete(gen, chain.left)
    gen.chain_exit = outer_exit
    emit_jump(gen.out, &done)
    bind_label(gen.out, &gave_up)
    emit_load_special(gen.out, TRUE_BITS)
    bind_label(gen.out, &done)
    return 0


cdef int generate_delete(Codegen* gen, Node* node) except -1 nogil:
    # https://tc39.es/ecma262/#sec-delete-operator-runtime-semantics-evaluation
    cdef int first = gen.next_register
    cdef int owner
    if node.kind == NODE_IDENTIFIER:
        delete_identifier(gen, node)
    elif node.kind == NODE_OPTIONAL_CHAIN:
        delete_chain(gen, node)
    elif node.kind == NODE_MEMBER or node.kind == NODE_INDEX:
        owner = generate_operand(gen, node.left, node.right, NULL)
        check_optional_link(gen, node, owner)
        if node.kind == NODE_MEMBER:
            emit_load_constant(gen.out, pool_string(gen, node.name))
        else:
            generate_value(gen, node.right)
        mark_position(gen.out, node.position)
        emit_delete(gen.out, owner)
    elif node.kind == NODE_SUPER_MEMBER:
        generate_effect(gen, node.left)
        if node.name == NULL:
            generate_effect(gen, node.right)
        generate_fault(gen, FAULT_SUPER_DELETED, NULL, node.start)
    else:
        generate_effect(gen, node)
        emit_load_special(gen.out, TRUE_BITS)
    gen.next_register = first
    return 0
