"""Code for calls, `new`, `super(...)` and tagged templates."""

from libc.stdint cimport uint32_t
from libc.string cimport strlen

from jsengine.base.buffer cimport buffer_append
from jsengine.bytecode.analysis cimport count_nodes
from jsengine.bytecode.codegen cimport (
    Codegen, allocate_register, generate_fault, invoke_helper, invoke_helper_on, invoke_helper_on_accumulator,
    push_accumulator, push_integer, push_register,
)
from jsengine.bytecode.constants_gen cimport CALL_SITE_WORDS, FUNCTION_REGISTER, SCOPE_REGISTER, UNDEFINED_REGISTER
from jsengine.bytecode.emitter cimport (
    Label, bind_label, copy_register, load_accumulator, mark_culprit, store_accumulator,
)
from jsengine.bytecode.expressions cimport generate_constant, generate_operand, push_value
from jsengine.bytecode.format cimport Constant, HOLE_BITS, UNDEFINED_BITS
from jsengine.bytecode.helper_ids_gen cimport (
    FAULT_SUPER_CALLED_TWICE, HELPER_CALL_EVAL, HELPER_PROTOTYPE_OF, HELPER_TEMPLATE_OBJECT,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_call, emit_call0, emit_call1, emit_call2, emit_call3, emit_call_with_array, emit_construct,
    emit_construct_with_array, emit_create_array, emit_jump_if_special,
)
from jsengine.bytecode.literals cimport append_elements, generate_array_literal
from jsengine.bytecode.pool cimport pool_blank_site, set_list_constant, set_string_constant, special_constant
from jsengine.bytecode.references cimport check_optional_link, generate_member
from jsengine.bytecode.typescript cimport define_parameter_properties
from jsengine.bytecode.unit cimport EvalSite
from jsengine.bytecode.variables cimport (
    load_dynamic_reference, push_variable, read_variable, resolve_dynamic_reference, write_variable,
)
from jsengine.syntax.ast cimport (
    NODE_DIRECT_EVAL, NODE_DYNAMIC, NODE_HAS_SPREAD, NODE_IDENTIFIER, NODE_INDEX, NODE_MEMBER, NODE_NEW,
    NODE_OPTIONAL_CHAIN, NODE_PRIVATE_MEMBER, NODE_SUPER_MEMBER, Node,
)

cdef enum:
    # Up to here a call names each argument's register.
    MAX_SEPARATE_ARGUMENTS = 3
    # Beyond this the arguments go in an array, so that no call runs out of registers.
    MAX_REGISTER_ARGUMENTS = 128

# Both are registers.
cdef struct Callee:
    int function
    int receiver


cdef inline bint is_member(Node* node) noexcept nogil:
    return node.kind in (NODE_MEMBER, NODE_INDEX, NODE_PRIVATE_MEMBER, NODE_SUPER_MEMBER)


cdef int prepare_chain_callee(Codegen* gen, Node* chain, Callee* callee) except -1 nogil:
    """`(a?.b)()` passes `a` as the receiver, although the call is not part of the chain."""
    cdef Label gave_up = Label(0)
    cdef Label* outer_exit = gen.chain_exit
    callee.receiver = push_register(gen, UNDEFINED_REGISTER)
    callee.function = push_register(gen, UNDEFINED_REGISTER)
    gen.chain_exit = &gave_up
    cdef int owner = generate_member(gen, chain.left, NULL)
    gen.chain_exit = outer_exit
    store_accumulator(gen.out, callee.function)
    copy_register(gen.out, owner, callee.receiver)
    bind_label(gen.out, &gave_up)
    return 0


cdef int prepare_callee(Codegen* gen, Node* node, Node* arguments, Callee* callee) except -1 nogil:
    cdef int holder
    if is_member(node):
        callee.receiver = generate_member(gen, node, arguments)
        callee.function = push_accumulator(gen)
    elif node.kind == NODE_IDENTIFIER and node.flags & NODE_DYNAMIC:
        callee.receiver = allocate_register(gen)
        holder = resolve_dynamic_reference(gen, node, callee.receiver)
        load_dynamic_reference(gen, node, holder, False)
        callee.function = push_accumulator(gen)
    elif node.kind == NODE_OPTIONAL_CHAIN and is_member(node.left):
        prepare_chain_callee(gen, node, callee)
    else:
        callee.receiver = UNDEFINED_REGISTER
        callee.function = generate_operand(gen, node, arguments, NULL)
    return 0


cdef inline bint needs_argument_array(Node* node) noexcept nogil:
    return node.flags & NODE_HAS_SPREAD or node.data.count > MAX_REGISTER_ARGUMENTS


cdef int push_argument_array(Codegen* gen, Node* arguments) except -1 nogil:
    generate_array_literal(gen, arguments)
    return push_accumulator(gen)


cdef int push_arguments(Codegen* gen, Node* arguments) except -1 nogil:
    """Returns the first of their registers."""
    cdef int first = gen.next_register
    if arguments != NULL and arguments.next == NULL:
        return generate_operand(gen, arguments, NULL, NULL)
    while arguments != NULL:
        push_value(gen, arguments)
        arguments = arguments.next
    return first


cdef inline int blame_callee(Codegen* gen, Node* node) except -1 nogil:
    return mark_culprit(gen.out, node.position, node.left.start, node.left.end)


cdef int call_with_separate_arguments(Codegen* gen, Node* node, Callee callee) except -1 nogil:
    cdef int[MAX_SEPARATE_ARGUMENTS] operands
    cdef int count = 0
    cdef Node* argument = node.right
    while argument != NULL:
        operands[count] = generate_operand(gen, argument, argument.next, NULL)
        count += 1
        argument = argument.next
    cdef int site = pool_blank_site(gen, CALL_SITE_WORDS)
    blame_callee(gen, node)
    if count == 0:
        return emit_call0(gen.out, callee.function, callee.receiver, site)
    if count == 1:
        return emit_call1(gen.out, callee.function, callee.receiver, operands[0], site)
    if count == 2:
        return emit_call2(gen.out, callee.function, callee.receiver, operands[0], operands[1], site)
    return emit_call3(gen.out, callee.function, callee.receiver, operands[0], operands[1], operands[2], site)


cdef int call_eval(Codegen* gen, Node* node, Callee callee) except -1 nogil:
    cdef int first = push_register(gen, callee.function)
    push_register(gen, callee.receiver)
    push_argument_array(gen, node.right)
    push_register(gen, FUNCTION_REGISTER)
    push_register(gen, SCOPE_REGISTER)
    push_integer(gen, gen.eval_sites.size // sizeof(EvalSite))
    cdef EvalSite site = EvalSite(gen.scope.info, node.test.data.count)
    buffer_append(&gen.eval_sites, &site, sizeof(EvalSite))
    blame_callee(gen, node)
    return invoke_helper(gen, HELPER_CALL_EVAL, first)


cdef int call_with_array(Codegen* gen, Node* node, Callee callee, int array) except -1 nogil:
    blame_callee(gen, node)
    return emit_call_with_array(gen.out, callee.function, callee.receiver, array, pool_blank_site(gen, CALL_SITE_WORDS))


cdef int generate_call(Codegen* gen, Node* node) except -1 nogil:
    # https://tc39.es/ecma262/#sec-evaluatecall
    cdef Callee callee
    cdef int first
    prepare_callee(gen, node.left, node.right, &callee)
    check_optional_link(gen, node, callee.function)
    if node.flags & NODE_DIRECT_EVAL:
        return call_eval(gen, node, callee)
    if needs_argument_array(node):
        first = push_argument_array(gen, node.right)
        return call_with_array(gen, node, callee, first)
    if node.data.count <= MAX_SEPARATE_ARGUMENTS:
        return call_with_separate_arguments(gen, node, callee)
    first = push_arguments(gen, node.right)
    blame_callee(gen, node)
    return emit_call(
        gen.out, callee.function, callee.receiver, first, node.data.count, pool_blank_site(gen, CALL_SITE_WORDS)
    )


cdef int construct(Codegen* gen, Node* node, int function, int new_target) except -1 nogil:
    cdef bint uses_array = needs_argument_array(node)
    cdef int first = push_argument_array(gen, node.right) if uses_array else push_arguments(gen, node.right)
    if node.kind == NODE_NEW:
        blame_callee(gen, node)
    else:
        mark_culprit(gen.out, node.start, node.start, node.start + strlen("super"))
    if uses_array:
        return emit_construct_with_array(gen.out, function, new_target, first, pool_blank_site(gen, CALL_SITE_WORDS))
    return emit_construct(gen.out, function, new_target, first, node.data.count, pool_blank_site(gen, CALL_SITE_WORDS))


cdef int generate_new(Codegen* gen, Node* node) except -1 nogil:
    cdef int function = generate_operand(gen, node.left, node.right, NULL)
    return construct(gen, node, function, function)


cdef int initialize_instance(Codegen* gen, Node* initializer, int instance) except -1 nogil:
    if initializer == NULL or initializer.data.variable == NULL:
        return 0
    cdef int function = push_variable(gen, initializer.data.variable)
    gen.next_register = function
    return emit_call0(gen.out, function, instance, pool_blank_site(gen, CALL_SITE_WORDS))


cdef int generate_super_call(Codegen* gen, Node* node) except -1 nogil:
    # https://tc39.es/ecma262/#sec-super-keyword-runtime-semantics-evaluation
    cdef Node* this = node.left
    cdef Node* new_target = this.next
    cdef Node* active_function = new_target.next
    cdef Label unbound = Label(0)
    cdef int target = generate_operand(gen, new_target, NULL, NULL)
    invoke_helper_on(gen, HELPER_PROTOTYPE_OF, generate_operand(gen, active_function, NULL, NULL))
    construct(gen, node, push_accumulator(gen), target)
    cdef int instance = push_accumulator(gen)
    read_variable(gen, this.data.variable)
    emit_jump_if_special(gen.out, HOLE_BITS, True, &unbound)
    generate_fault(gen, FAULT_SUPER_CALLED_TWICE, NULL, node.start)
    bind_label(gen.out, &unbound)
    load_accumulator(gen.out, instance)
    write_variable(gen, this.data.variable)
    define_parameter_properties(gen, instance)
    initialize_instance(gen, active_function.next, instance)
    return load_accumulator(gen.out, instance)


cdef int load_template_object(Codegen* gen, Node* strings) except -1 nogil:
    cdef Constant constant
    cdef Constant* item = set_list_constant(gen, 1 + 2 * count_nodes(strings), &constant)
    item[0] = special_constant(UNDEFINED_BITS)
    while strings != NULL:
        if strings.name != NULL:
            set_string_constant(gen, strings.name, item + 1)
        else:
            item[1] = special_constant(UNDEFINED_BITS)
        set_string_constant(gen, strings.data.second_name, item + 2)
        item += 2
        strings = strings.next
    generate_constant(gen, &constant)
    return invoke_helper_on_accumulator(gen, HELPER_TEMPLATE_OBJECT)


cdef int generate_tagged_template(Codegen* gen, Node* node) except -1 nogil:
    cdef Callee callee
    cdef Node* substitution = node.right.right
    cdef uint32_t count = 1 + count_nodes(substitution)
    prepare_callee(gen, node.left, substitution, &callee)
    load_template_object(gen, node.right.left)
    cdef int first = push_accumulator(gen)
    if count > MAX_REGISTER_ARGUMENTS:
        emit_create_array(gen.out, first, 1)
        store_accumulator(gen.out, first)
        append_elements(gen, first, substitution)
        return call_with_array(gen, node, callee, first)
    while substitution != NULL:
        push_value(gen, substitution)
        substitution = substitution.next
    blame_callee(gen, node)
    return emit_call(gen.out, callee.function, callee.receiver, first, count, pool_blank_site(gen, CALL_SITE_WORDS))
