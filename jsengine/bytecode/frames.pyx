"""Code for the start and end of functions, scripts and modules."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport poll
from jsengine.bytecode.classes cimport stamp_brand
from jsengine.bytecode.closures cimport instantiate_functions
from jsengine.bytecode.codegen cimport (
    CONTROL_BARRIER, Codegen, Control, allocate_register, generate_undefined, invoke_helper, invoke_helper_on,
    push_accumulator, push_integer, push_register, synthetic_name, take_note,
)
from jsengine.bytecode.constants_gen cimport (
    CALL_SITE_WORDS, FIRST_PARAMETER_REGISTER, FUNCTION_REGISTER, NEW_TARGET_REGISTER, SCOPE_REGISTER, THIS_REGISTER,
)
from jsengine.bytecode.control cimport BlockState, begin_resources, end_resources, pop_control, push_control
from jsengine.bytecode.declarations cimport declare_module_variables, declare_script_variables
from jsengine.bytecode.destructuring cimport generate_pattern, target_of_element
from jsengine.bytecode.emitter cimport (
    Label, begin_handler, bind_label, copy_register, load_accumulator, mark_position, pin_offset, store_accumulator,
)
from jsengine.bytecode.expressions cimport generate_constant, generate_named_value
from jsengine.bytecode.format cimport Bytecode, Constant, UNDEFINED_BITS
from jsengine.bytecode.helper_ids_gen cimport (
    HELPER_CREATE_MAPPED_ARGUMENTS, HELPER_CREATE_REST, HELPER_CREATE_SLOPPY_ARGUMENTS, HELPER_CREATE_STRICT_ARGUMENTS,
    HELPER_DERIVED_RESULT, HELPER_PROTOTYPE_OF, HELPER_REJECT_ASYNC, HELPER_RESOLVE_ASYNC, HELPER_START_ASYNC, HelperId,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_check_constructing, emit_check_initialized, emit_coerce_this, emit_construct_with_array, emit_jump_if_special,
    emit_return,
)
from jsengine.bytecode.invocations cimport initialize_instance
from jsengine.bytecode.notes cimport NOTE_RETURN
from jsengine.bytecode.operators cimport name_given_by
from jsengine.bytecode.pool cimport number_constant, pool_blank_site, pool_string, set_list_constant
from jsengine.bytecode.statements cimport generate_statement
from jsengine.bytecode.suspension cimport suspend_new_generator
from jsengine.bytecode.typescript cimport define_parameter_properties
from jsengine.bytecode.variables cimport (
    VARIABLE_PLACED, open_variable_scope, place_variable, push_variable, read_variable, write_variable,
)
from jsengine.syntax.ast cimport (
    FunctionNode, LOCATION_GLOBAL, LOCATION_REGISTER, NODE_DEFAULT, NODE_EXPRESSION_STATEMENT, NODE_IDENTIFIER,
    NODE_REST, NODE_SEQUENCE, NODE_SUPER_CALL, Node, SYNTAX_ASYNC, SYNTAX_BASE_CONSTRUCTOR, SYNTAX_DEFAULT_CONSTRUCTOR,
    SYNTAX_DERIVED_CONSTRUCTOR, SYNTAX_EVAL, SYNTAX_GENERATOR, SYNTAX_HAS_REST, SYNTAX_MAPS_ARGUMENTS, SYNTAX_MODULE,
    SYNTAX_SCRIPT, SYNTAX_SIMPLE_PARAMETERS, SYNTAX_STRICT, VARIABLE_NEEDS_HOLE, Variable,
)

cdef enum:
    # In the list for a mapped arguments object: a later parameter has the same name.
    UNMAPPED_SLOT = -1


cdef inline bint settles_promise(FunctionNode* function) noexcept nogil:
    return function.flags & (SYNTAX_ASYNC | SYNTAX_GENERATOR) == SYNTAX_ASYNC


cdef inline bint forwards_arguments(FunctionNode* function) noexcept nogil:
    return function.kind == SYNTAX_DERIVED_CONSTRUCTOR and function.flags & SYNTAX_DEFAULT_CONSTRUCTOR


cdef int settle_promise(Codegen* gen, HelperId helper) except -1 nogil:
    cdef int first = allocate_register(gen)
    push_accumulator(gen)
    copy_register(gen.out, gen.coroutine, first)
    return invoke_helper(gen, helper, first)


cdef int leave_function(Codegen* gen) except -1 nogil:
    take_note(gen, NOTE_RETURN, NULL)
    if settles_promise(gen.function):
        settle_promise(gen, HELPER_RESOLVE_ASYNC)
    return emit_return(gen.out)


cdef int begin_settling(Codegen* gen) except -1 nogil:
    """Starts the code whose outcome, in an async function, settles its promise. Returns the offset."""
    if settles_promise(gen.function):
        invoke_helper_on(gen, HELPER_START_ASYNC, FUNCTION_REGISTER)
        store_accumulator(gen.out, gen.coroutine)
    return pin_offset(gen.out)


cdef int end_settling(Codegen* gen, uint32_t start) except -1 nogil:
    leave_function(gen)
    if settles_promise(gen.function):
        begin_handler(gen.out, start, pin_offset(gen.out))
        settle_promise(gen, HELPER_REJECT_ASYNC)
        emit_return(gen.out)
    return 0


cdef void place_in(Variable* variable, int register) noexcept nogil:
    if variable != NULL and variable.location == LOCATION_REGISTER:
        place_variable(variable, register)


cdef void place_incoming_variables(FunctionNode* function) noexcept nogil:
    """Lets variables stay in the registers that their values arrive in."""
    place_in(function.this_variable, THIS_REGISTER)
    place_in(function.new_target, NEW_TARGET_REGISTER)
    place_in(function.active_function, FUNCTION_REGISTER)
    place_in(function.own_name, FUNCTION_REGISTER)
    cdef Node* parameter = function.parameters
    cdef Node* target
    cdef uint32_t index
    for index in range(function.parameter_count):
        target = target_of_element(parameter)
        if target.kind == NODE_IDENTIFIER and not target.data.variable.flags & VARIABLE_NEEDS_HOLE:
            place_in(target.data.variable, FIRST_PARAMETER_REGISTER + index)
        parameter = parameter.next


cdef int initialize_from(Codegen* gen, Variable* variable, int register) except -1 nogil:
    if variable == NULL or variable.flags & VARIABLE_PLACED or variable.location == LOCATION_GLOBAL:
        return 0
    load_accumulator(gen.out, register)
    return write_variable(gen, variable)


cdef int push_mapped_slots(Codegen* gen) except -1 nogil:
    cdef Constant constant
    cdef Constant* items = set_list_constant(gen, gen.function.parameter_count, &constant)
    cdef uint32_t* latest = <uint32_t*>arena_allocate(gen.arena, gen.scope.slot_count * sizeof(uint32_t))
    cdef Node* parameter = gen.function.parameters
    cdef uint32_t index
    cdef int32_t slot
    for index in range(gen.function.parameter_count):
        slot = parameter.data.variable.index
        if latest[slot] != 0:
            items[latest[slot] - 1] = number_constant(UNMAPPED_SLOT)
        latest[slot] = index + 1
        items[index] = number_constant(slot)
        parameter = parameter.next
    generate_constant(gen, &constant)
    return push_accumulator(gen)


cdef int create_arguments(Codegen* gen, int argument_list) except -1 nogil:
    cdef FunctionNode* function = gen.function
    cdef int first
    if function.flags & SYNTAX_STRICT or not function.flags & SYNTAX_SIMPLE_PARAMETERS:
        invoke_helper_on(gen, HELPER_CREATE_STRICT_ARGUMENTS, argument_list)
    else:
        first = push_register(gen, argument_list)
        push_register(gen, FUNCTION_REGISTER)
        if function.flags & SYNTAX_MAPS_ARGUMENTS and function.parameter_count != 0:
            push_register(gen, SCOPE_REGISTER)
            push_mapped_slots(gen)
            invoke_helper(gen, HELPER_CREATE_MAPPED_ARGUMENTS, first)
        else:
            invoke_helper(gen, HELPER_CREATE_SLOPPY_ARGUMENTS, first)
    return write_variable(gen, function.arguments)


cdef int create_rest(Codegen* gen, int argument_list) except -1 nogil:
    """Returns the register of the array."""
    if gen.function.parameter_count == 0 and gen.function.arguments == NULL:
        return argument_list
    cdef int first = push_register(gen, argument_list)
    push_integer(gen, gen.function.parameter_count)
    push_integer(gen, gen.function.arguments != NULL)
    invoke_helper(gen, HELPER_CREATE_REST, first)
    return push_accumulator(gen)


cdef int bind_parameter(Codegen* gen, Node* parameter, int register) except -1 nogil:
    cdef Node* target = target_of_element(parameter)
    cdef Label defined = Label(0)
    poll(gen.limits, 1)
    if parameter.kind == NODE_DEFAULT:
        load_accumulator(gen.out, register)
        emit_jump_if_special(gen.out, UNDEFINED_BITS, False, &defined)
        generate_named_value(gen, parameter.right, name_given_by(target))
        store_accumulator(gen.out, register)
        bind_label(gen.out, &defined)
    if target.kind == NODE_IDENTIFIER:
        return initialize_from(gen, target.data.variable, register)
    return generate_pattern(gen, target, register, NULL)


cdef int bind_parameters(Codegen* gen) except -1 nogil:
    # https://tc39.es/ecma262/#sec-functiondeclarationinstantiation
    cdef FunctionNode* function = gen.function
    cdef int first = gen.next_register
    cdef int argument_list = FIRST_PARAMETER_REGISTER + function.parameter_count
    # The arguments object takes over the list, so the rest is copied out first.
    cdef int rest = create_rest(gen, argument_list) if function.flags & SYNTAX_HAS_REST else 0
    if function.arguments != NULL:
        create_arguments(gen, argument_list)
    cdef Node* parameter = function.parameters
    cdef int register = FIRST_PARAMETER_REGISTER
    while parameter != NULL:
        bind_parameter(gen, parameter, rest if parameter.kind == NODE_REST else register)
        parameter = parameter.next
        register += 1
    gen.next_register = first
    return 0


cdef int open_function_scope(Codegen* gen, Variable* brand) except -1 nogil:
    cdef FunctionNode* function = gen.function
    if function.this_variable != NULL and not gen.strict:
        emit_coerce_this(gen.out)
    open_variable_scope(gen, function.scope)
    initialize_from(gen, function.this_variable, THIS_REGISTER)
    initialize_from(gen, function.new_target, NEW_TARGET_REGISTER)
    initialize_from(gen, function.active_function, FUNCTION_REGISTER)
    initialize_from(gen, function.own_name, FUNCTION_REGISTER)
    if brand != NULL:
        stamp_brand(gen, brand)
    cdef bint is_base = function.kind == SYNTAX_BASE_CONSTRUCTOR
    if is_base and function.parameter_properties == NULL:
        initialize_instance(gen, function.field_initializer, THIS_REGISTER)
    bind_parameters(gen)
    if is_base and function.parameter_properties != NULL:
        define_parameter_properties(gen, THIS_REGISTER)
        initialize_instance(gen, function.field_initializer, THIS_REGISTER)
    if function.body_scope != function.scope:
        open_variable_scope(gen, function.body_scope)
    return instantiate_functions(gen, function.body_scope)


cdef bint starts_with_super_call(Node* node) noexcept nogil:
    return (node.left if node.kind == NODE_SEQUENCE else node).kind == NODE_SUPER_CALL


cdef int generate_body(Codegen* gen) except -1 nogil:
    cdef BlockState block
    begin_resources(gen, gen.scope, &block)
    cdef Node* statement = gen.function.body
    while statement != NULL:
        generate_statement(gen, statement)
        if statement.kind == NODE_EXPRESSION_STATEMENT and starts_with_super_call(statement.left):
            gen.this_is_bound = True
        statement = statement.next
    return end_resources(gen, &block)


cdef int generate_forwarding_constructor(Codegen* gen) except -1 nogil:
    open_variable_scope(gen, gen.function.scope)
    invoke_helper_on(gen, HELPER_PROTOTYPE_OF, FUNCTION_REGISTER)
    cdef int parent = push_accumulator(gen), site = pool_blank_site(gen, CALL_SITE_WORDS)
    emit_construct_with_array(gen.out, parent, NEW_TARGET_REGISTER, FIRST_PARAMETER_REGISTER, site)
    cdef int instance = push_accumulator(gen)
    initialize_instance(gen, gen.function.field_initializer, instance)
    load_accumulator(gen.out, instance)
    return emit_return(gen.out)


cdef int generate_derived_body(Codegen* gen) except -1 nogil:
    """The result is checked behind a barrier, where none of the constructor's own handlers apply."""
    cdef Control barrier
    cdef int first
    push_control(gen, &barrier, CONTROL_BARRIER, NULL)
    generate_body(gen)
    pop_control(gen, &barrier)
    read_variable(gen, gen.function.this_variable)
    if not gen.this_is_bound:
        mark_position(gen.out, gen.function.end - 1)
        emit_check_initialized(gen.out, pool_string(gen, synthetic_name(gen, "super")))
    take_note(gen, NOTE_RETURN, NULL)
    emit_return(gen.out)
    if barrier.exits == NULL:
        return 0
    bind_label(gen.out, &barrier.exits.label)
    first = push_accumulator(gen)
    push_variable(gen, gen.function.this_variable)
    invoke_helper(gen, HELPER_DERIVED_RESULT, first)
    take_note(gen, NOTE_RETURN, NULL)
    return emit_return(gen.out)


cdef int generate_callable(Codegen* gen, Variable* brand) except -1 nogil:
    """A function or a module."""
    cdef FunctionNode* function = gen.function
    if function.kind == SYNTAX_MODULE:
        declare_module_variables(gen)
    if function.flags & (SYNTAX_ASYNC | SYNTAX_GENERATOR):
        gen.coroutine = allocate_register(gen)
    cdef uint32_t start = begin_settling(gen)
    if function.kind != SYNTAX_MODULE:
        open_function_scope(gen, brand)
    if function.flags & SYNTAX_GENERATOR:
        suspend_new_generator(gen)
    if function.kind == SYNTAX_DERIVED_CONSTRUCTOR:
        return generate_derived_body(gen)
    generate_body(gen)
    generate_undefined(gen)
    return end_settling(gen, start)


cdef int generate_script(Codegen* gen) except -1 nogil:
    gen.completion = allocate_register(gen)
    declare_script_variables(gen)
    initialize_from(gen, gen.function.this_variable, THIS_REGISTER)
    if settles_promise(gen.function):
        gen.coroutine = allocate_register(gen)
    cdef uint32_t start = begin_settling(gen)
    generate_body(gen)
    load_accumulator(gen.out, gen.completion)
    return end_settling(gen, start)


cdef int generate_function(Codegen* gen, Variable* brand, Bytecode* bytecode) except -1 nogil:
    cdef FunctionNode* function = gen.function
    cdef uint32_t _
    bytecode.parameter_count = 1 if function.kind == SYNTAX_MODULE else function.parameter_count
    bytecode.needs_argument_list = (
        function.arguments != NULL or function.flags & SYNTAX_HAS_REST != 0 or forwards_arguments(function)
    )
    for _ in range(bytecode.parameter_count + bytecode.needs_argument_list):
        allocate_register(gen)
    place_incoming_variables(function)
    mark_position(gen.out, function.start)
    if function.kind == SYNTAX_SCRIPT or function.kind == SYNTAX_EVAL:
        return generate_script(gen)
    if function.kind == SYNTAX_BASE_CONSTRUCTOR or function.kind == SYNTAX_DERIVED_CONSTRUCTOR:
        emit_check_constructing(gen.out)
    if forwards_arguments(function):
        return generate_forwarding_constructor(gen)
    return generate_callable(gen, brand)
