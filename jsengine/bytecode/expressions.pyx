"""The dispatch on kinds of expression, and the choice of registers for their values."""

from libc.stdint cimport int32_t, uint8_t

from jsengine.bytecode.analysis cimport fold_constant, is_int32_constant, might_assign
from jsengine.bytecode.classes cimport generate_class
from jsengine.bytecode.closures cimport generate_closure
from jsengine.bytecode.codegen cimport (
    Codegen, allocate_register, enter_expression, enter_node, generate_undefined, invoke_helper, push_register,
    take_note,
)
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, SCOPE_REGISTER, UNDEFINED_REGISTER
from jsengine.bytecode.emitter cimport (
    Label, bind_label, copy_register, discard_accumulator, mark_position, store_accumulator,
)
from jsengine.bytecode.format cimport CONSTANT_SPECIAL, Constant, HOLE_BITS, UNDEFINED_BITS
from jsengine.bytecode.helper_ids_gen cimport HELPER_IMPORT_META, HELPER_IMPORT_MODULE
from jsengine.bytecode.instructions_gen cimport emit_jump, emit_load_constant, emit_load_int, emit_load_special
from jsengine.bytecode.invocations cimport generate_call, generate_new, generate_super_call, generate_tagged_template
from jsengine.bytecode.literals cimport (
    generate_array_literal, generate_bigint_literal, generate_object_literal, generate_regexp_literal,
    generate_template_literal,
)
from jsengine.bytecode.notes cimport NOTE_EXPRESSION
from jsengine.bytecode.operators cimport (
    generate_assignment, generate_binary, generate_branch, generate_logical, generate_unary, generate_update,
    push_postfix_update,
)
from jsengine.bytecode.pool cimport pool_constant, pool_string
from jsengine.bytecode.references cimport generate_member, generate_private_in
from jsengine.bytecode.suspension cimport await_accumulator, generate_yield
from jsengine.bytecode.variables cimport is_plain_register, is_writable_register, load_identifier
from jsengine.syntax.ast cimport (
    NODE_ARRAY, NODE_ASSIGN, NODE_AWAIT, NODE_BIGINT, NODE_BINARY, NODE_CALL, NODE_CHECKS_HOLE, NODE_CLASS,
    NODE_CONDITIONAL, NODE_ELISION, NODE_FALSE, NODE_FUNCTION, NODE_HIDDEN, NODE_IDENTIFIER, NODE_IMPORT_META,
    NODE_INDEX, NODE_LOGICAL, NODE_MEMBER, NODE_NEW, NODE_NEW_TARGET, NODE_NULL, NODE_NUMBER, NODE_OBJECT,
    NODE_OPTIONAL_CHAIN, NODE_PREFIX, NODE_PRIVATE_IN, NODE_PRIVATE_MEMBER, NODE_PRIVATE_NAME, NODE_REGEXP,
    NODE_SEQUENCE, NODE_STRING, NODE_SUPER_CALL, NODE_SUPER_MEMBER, NODE_TAGGED_TEMPLATE, NODE_TEMPLATE, NODE_THIS,
    NODE_TRUE, NODE_UNARY, NODE_UPDATE, NODE_YIELD, Name, Node, OPERATOR_COALESCE, OPERATOR_NOT, OPERATOR_OR,
    OPERATOR_VOID, is_anonymous_definition,
)


cdef int generate_constant(Codegen* gen, const Constant* constant) except -1 nogil:
    if is_int32_constant(constant):
        return emit_load_int(gen.out, <int32_t>constant.payload.number)
    if constant.kind != CONSTANT_SPECIAL:
        return emit_load_constant(gen.out, pool_constant(gen, constant, 1))
    return emit_load_special(gen.out, constant.bits)


cdef int generate_conditional(Codegen* gen, Node* node) except -1 nogil:
    cdef Label otherwise = Label(0), done = Label(0)
    while node.kind == NODE_CONDITIONAL:
        generate_branch(gen, node.test, False, &otherwise)
        generate_value(gen, node.left)
        emit_jump(gen.out, &done)
        bind_label(gen.out, &otherwise)
        node = node.right
    generate_value(gen, node)
    bind_label(gen.out, &done)
    return 0


cdef int generate_optional_chain(Codegen* gen, Node* node) except -1 nogil:
    cdef Label gave_up = Label(0), done = Label(0)
    cdef Label* outer_exit = gen.chain_exit
    gen.chain_exit = &gave_up
    generate_value(gen, node.left)
    gen.chain_exit = outer_exit
    emit_jump(gen.out, &done)
    bind_label(gen.out, &gave_up)
    generate_undefined(gen)
    bind_label(gen.out, &done)
    return 0


cdef int generate_import(Codegen* gen, Node* node) except -1 nogil:
    cdef int first = push_register(gen, FUNCTION_REGISTER)
    push_register(gen, SCOPE_REGISTER)
    if node.kind == NODE_IMPORT_META:
        return invoke_helper(gen, HELPER_IMPORT_META, first)
    push_value(gen, node.left)
    if node.right != NULL:
        push_value(gen, node.right)
    else:
        push_register(gen, UNDEFINED_REGISTER)
    mark_position(gen.out, node.start)
    return invoke_helper(gen, HELPER_IMPORT_MODULE, first)


cdef int generate_value(Codegen* gen, Node* node) except -1 nogil:
    cdef Constant constant
    cdef int first = gen.next_register
    cdef uint8_t kind = node.kind
    enter_expression(gen, node)
    if kind in (NODE_NUMBER, NODE_NULL, NODE_TRUE, NODE_FALSE, NODE_IDENTIFIER, NODE_UNARY, NODE_BINARY):
        if fold_constant(gen, node, &constant):
            return generate_constant(gen, &constant)
    if kind in (NODE_IDENTIFIER, NODE_THIS, NODE_NEW_TARGET, NODE_HIDDEN, NODE_PRIVATE_NAME):
        load_identifier(gen, node, False)
    elif kind in (NODE_MEMBER, NODE_INDEX, NODE_PRIVATE_MEMBER, NODE_SUPER_MEMBER):
        generate_member(gen, node, NULL)
    elif kind == NODE_STRING:
        emit_load_constant(gen.out, pool_string(gen, node.name))
    elif kind == NODE_CALL:
        generate_call(gen, node)
    elif kind == NODE_BINARY:
        generate_binary(gen, node)
    elif kind == NODE_ASSIGN:
        generate_assignment(gen, node, True)
    elif kind == NODE_UNARY:
        generate_unary(gen, node)
    elif kind == NODE_UPDATE:
        generate_update(gen, node, True)
    elif kind == NODE_LOGICAL:
        generate_logical(gen, node)
    elif kind == NODE_CONDITIONAL:
        generate_conditional(gen, node)
    elif kind == NODE_SEQUENCE:
        node = node.left
        while node.next != NULL:
            generate_effect(gen, node)
            node = node.next
        generate_value(gen, node)
    elif kind == NODE_FUNCTION:
        generate_closure(gen, node.data.function, node.data.function.name)
    elif kind == NODE_OBJECT:
        generate_object_literal(gen, node)
    elif kind == NODE_ARRAY:
        generate_array_literal(gen, node.left)
    elif kind == NODE_NEW:
        generate_new(gen, node)
    elif kind == NODE_TEMPLATE:
        generate_template_literal(gen, node)
    elif kind == NODE_TAGGED_TEMPLATE:
        generate_tagged_template(gen, node)
    elif kind == NODE_REGEXP:
        generate_regexp_literal(gen, node)
    elif kind == NODE_BIGINT:
        generate_bigint_literal(gen, node)
    elif kind == NODE_CLASS:
        generate_class(gen, node, node.data.definition.name, 0)
    elif kind == NODE_SUPER_CALL:
        generate_super_call(gen, node)
    elif kind == NODE_OPTIONAL_CHAIN:
        generate_optional_chain(gen, node)
    elif kind == NODE_PRIVATE_IN:
        generate_private_in(gen, node)
    elif kind == NODE_YIELD:
        generate_yield(gen, node)
    elif kind == NODE_AWAIT:
        generate_value(gen, node.left)
        mark_position(gen.out, node.start)
        await_accumulator(gen)
    elif kind == NODE_ELISION:
        emit_load_special(gen.out, HOLE_BITS)
    else:
        generate_import(gen, node)
    gen.next_register = first
    return 0


cdef int generate_named_value(Codegen* gen, Node* node, Name* name) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-namedevaluation
    if not is_anonymous_definition(node):
        return generate_value(gen, node)
    if node.kind == NODE_FUNCTION:
        return generate_closure(gen, node.data.function, name)
    enter_node(gen)
    return generate_class(gen, node, name, 0)


cdef int generate_effect(Codegen* gen, Node* node) except -1 nogil:
    cdef Label otherwise = Label(0), done = Label(0)
    cdef int first = gen.next_register
    cdef uint8_t kind = node.kind
    enter_expression(gen, node)
    if kind == NODE_ASSIGN:
        generate_assignment(gen, node, False)
    elif kind == NODE_UPDATE:
        generate_update(gen, node, False)
    elif kind == NODE_SEQUENCE:
        node = node.left
        while node != NULL:
            generate_effect(gen, node)
            node = node.next
    elif kind == NODE_LOGICAL and node.op != OPERATOR_COALESCE:
        generate_branch(gen, node.left, node.op == OPERATOR_OR, &done)
        generate_effect(gen, node.right)
    elif kind == NODE_CONDITIONAL:
        while node.kind == NODE_CONDITIONAL:
            generate_branch(gen, node.test, False, &otherwise)
            generate_effect(gen, node.left)
            emit_jump(gen.out, &done)
            bind_label(gen.out, &otherwise)
            node = node.right
        generate_effect(gen, node)
    elif kind == NODE_UNARY and (node.op == OPERATOR_NOT or node.op == OPERATOR_VOID):
        generate_effect(gen, node.left)
    elif kind not in (NODE_NUMBER, NODE_STRING, NODE_NULL, NODE_TRUE, NODE_FALSE) and not is_plain_register(node):
        generate_value(gen, node)
    discard_accumulator(gen.out)
    bind_label(gen.out, &done)
    gen.next_register = first
    return 0


cdef int generate_into(Codegen* gen, Node* node, int destination) except -1 nogil:
    if is_plain_register(node):
        take_note(gen, NOTE_EXPRESSION, node)
        return copy_register(gen.out, node.data.variable.index, destination)
    cdef Label otherwise = Label(0), done = Label(0)
    if node.kind != NODE_CONDITIONAL:
        generate_value(gen, node)
        return store_accumulator(gen.out, destination)
    enter_expression(gen, node)
    while node.kind == NODE_CONDITIONAL:
        generate_branch(gen, node.test, False, &otherwise)
        generate_into(gen, node.left, destination)
        emit_jump(gen.out, &done)
        bind_label(gen.out, &otherwise)
        node = node.right
    generate_into(gen, node, destination)
    bind_label(gen.out, &done)
    return 0


cdef int push_value(Codegen* gen, Node* node) except -1 nogil:
    if node.kind == NODE_UPDATE and not node.flags & NODE_PREFIX and is_writable_register(node.left):
        return push_postfix_update(gen, node)
    # The register may serve as a temporary until the value is ready.
    generate_into(gen, node, gen.next_register)
    return allocate_register(gen)


cdef Node* variable_holding(Node* node) noexcept nogil:
    """The variable whose register has the value of the expression once it has run, or NULL."""
    if node.kind == NODE_ASSIGN or (node.kind == NODE_UPDATE and node.flags & NODE_PREFIX):
        return node.left if is_writable_register(node.left) else NULL
    return node if is_plain_register(node) else NULL


cdef int generate_operand(Codegen* gen, Node* node, Node* later, Node* even_later) except -1 nogil:
    if node.kind == NODE_THIS and gen.this_is_bound:
        node.flags &= ~NODE_CHECKS_HOLE
    cdef Node* holder = variable_holding(node)
    cdef Constant constant
    if holder != NULL:
        if not might_assign(later, holder.data.variable) and not might_assign(even_later, holder.data.variable):
            if holder != node:
                generate_effect(gen, node)
            return holder.data.variable.index
    elif node.kind == NODE_IDENTIFIER or node.kind == NODE_UNARY:
        if fold_constant(gen, node, &constant) and constant.kind == CONSTANT_SPECIAL:
            if constant.bits == UNDEFINED_BITS:
                return UNDEFINED_REGISTER
    return push_value(gen, node)
