"""Code for variables.

Scope analysis is static. A name that a `with` object or an eval's variables may hide is first looked up in each of
those objects, and otherwise handled like any other.
"""

from libc.stdint cimport UINT16_MAX, int32_t, uint32_t

from jsengine.base.limits cimport EXCESS_STACK, poll
from jsengine.base.platform cimport unlikely
from jsengine.bytecode.codegen cimport (
    Codegen, allocate_register, generate_fault, generate_undefined, invoke_helper, push_accumulator, push_flag,
    push_name, push_register, synthetic_name, take_note,
)
from jsengine.bytecode.constants_gen cimport UNDEFINED_REGISTER
from jsengine.bytecode.emitter cimport (
    Label, bind_label, copy_register, load_accumulator, mark_position, store_accumulator,
)
from jsengine.bytecode.format cimport FALSE_BITS, HOLE_BITS
from jsengine.bytecode.helper_ids_gen cimport (
    FAULT_CONSTANT_ASSIGNMENT, HELPER_CREATE_EVAL_VARIABLES, HELPER_DEFINE_CELL_LEXICAL, HELPER_DELETE_GLOBAL,
    HELPER_GET_BINDING, HELPER_GLOBAL_THIS, HELPER_HAS_BINDING, HELPER_INITIALIZE_GLOBAL, HELPER_SET_BINDING,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_call_helper, emit_check_initialized, emit_delete, emit_jump, emit_jump_if_nullish, emit_jump_if_truthy,
    emit_load_box, emit_load_constant, emit_load_fixed_slot, emit_load_global, emit_load_global_or_undefined,
    emit_load_slot, emit_load_special, emit_pop_scope, emit_push_scope, emit_store_box, emit_store_global,
    emit_store_slot,
)
from jsengine.bytecode.notes cimport NOTE_SCOPE
from jsengine.bytecode.pool cimport pool_global_load_site, pool_global_site, pool_global_store_site, pool_string
from jsengine.bytecode.typescript cimport load_namespace_member, store_namespace_member
from jsengine.syntax.ast cimport (
    LOCATION_GLOBAL, LOCATION_HOISTED, LOCATION_MODULE, LOCATION_REGISTER, LOCATION_SLOT, NODE_CHECKS_HOLE,
    NODE_DYNAMIC, NODE_INITIALIZES, NODE_THIS, Name, Node, SCOPE_EXTENDED_BY_EVAL, SCOPE_WITH, SYNTAX_CELL, Scope,
    VARIABLE_ASSIGNED, VARIABLE_FUNCTION_NAME, VARIABLE_IMPORT, VARIABLE_MEMBER, VARIABLE_NEEDS_HOLE, VARIABLE_VAR,
    Variable, is_constant_variable, is_lexical_variable,
)


cdef void place_variable(Variable* variable, int register) noexcept nogil:
    variable.index = register
    variable.flags |= VARIABLE_PLACED


cdef int start_variable(Codegen* gen, Variable* variable) except -1 nogil:
    if variable.location in (LOCATION_GLOBAL, LOCATION_HOISTED) or variable.kind == VARIABLE_MEMBER:
        return 0
    cdef bint in_register = variable.location == LOCATION_REGISTER
    cdef bint is_cleared = in_register and gen.next_register == gen.register_count
    if in_register:
        if variable.flags & VARIABLE_PLACED:
            return 0
        variable.index = allocate_register(gen)
    if variable.kind == VARIABLE_VAR:
        if variable.outer != NULL:
            read_variable(gen, variable.outer)
            write_variable(gen, variable)
        elif not is_cleared:
            generate_undefined(gen)
            write_variable(gen, variable)
    elif in_register and variable.flags & VARIABLE_NEEDS_HOLE:
        emit_load_special(gen.out, HOLE_BITS)
        write_variable(gen, variable)
    return 0


cdef int open_variable_scope(Codegen* gen, Scope* scope) except -1 nogil:
    if scope.slot_count != 0:
        emit_push_scope(gen.out, scope.slot_count)
    gen.scope = scope
    cdef Variable* variable = scope.variables
    while variable != NULL:
        start_variable(gen, variable)
        variable = variable.next
    if scope.flags & SCOPE_EXTENDED_BY_EVAL and scope.object != NULL:
        invoke_helper(gen, HELPER_CREATE_EVAL_VARIABLES, gen.next_register)
        write_variable(gen, scope.object)
    return take_note(gen, NOTE_SCOPE, NULL)


cdef int close_variable_scope(Codegen* gen, Scope* scope) except -1 nogil:
    if scope.slot_count != 0:
        emit_pop_scope(gen.out)
    gen.scope = scope.parent
    return take_note(gen, NOTE_SCOPE, NULL)


cdef int pop_scopes_to(Codegen* gen, uint32_t depth) except -1 nogil:
    cdef uint32_t _
    for _ in range(depth, gen.scope.depth):
        poll(gen.limits, 1)
        emit_pop_scope(gen.out)
    return 0


cdef int links_to(Codegen* gen, Scope* scope) except -1 nogil:
    cdef uint32_t links = gen.scope.depth - scope.depth
    if unlikely(links > UINT16_MAX):
        gen.limits.exceed(gen.limits, EXCESS_STACK)
    return links


cdef int read_scope_slot(Codegen* gen, Scope* scope, int32_t index) except -1 nogil:
    return emit_load_fixed_slot(gen.out, links_to(gen, scope), index)


cdef int write_scope_slot(Codegen* gen, Scope* scope, int32_t index) except -1 nogil:
    return emit_store_slot(gen.out, links_to(gen, scope), index)


cdef int read_variable(Codegen* gen, Variable* variable) except -1 nogil:
    if variable.location == LOCATION_REGISTER:
        return load_accumulator(gen.out, variable.index)
    if variable.location == LOCATION_MODULE:
        read_scope_slot(gen, variable.scope, variable.index)
        return emit_load_box(gen.out)
    if variable.flags & VARIABLE_ASSIGNED:
        return emit_load_slot(gen.out, links_to(gen, variable.scope), variable.index)
    return read_scope_slot(gen, variable.scope, variable.index)


cdef int push_variable(Codegen* gen, Variable* variable) except -1 nogil:
    read_variable(gen, variable)
    return push_accumulator(gen)


cdef int write_variable(Codegen* gen, Variable* variable) except -1 nogil:
    if variable.location == LOCATION_REGISTER:
        return store_accumulator(gen.out, variable.index)
    if variable.location == LOCATION_SLOT:
        return write_scope_slot(gen, variable.scope, variable.index)
    cdef int value = push_accumulator(gen)
    read_scope_slot(gen, variable.scope, variable.index)
    cdef int box = push_accumulator(gen)
    load_accumulator(gen.out, value)
    gen.next_register = value
    return emit_store_box(gen.out, box)


cdef int load_global(Codegen* gen, Node* node, bint for_typeof) except -1 nogil:
    if node.kind == NODE_THIS:
        return invoke_helper(gen, HELPER_GLOBAL_THIS, gen.next_register)
    mark_position(gen.out, node.start)
    if for_typeof:
        return emit_load_global_or_undefined(gen.out, pool_global_site(gen, node.name))
    return emit_load_global(gen.out, pool_global_load_site(gen, node.name))


cdef int load_static_reference(Codegen* gen, Node* node, bint for_typeof) except -1 nogil:
    if node.data.variable.location == LOCATION_GLOBAL:
        return load_global(gen, node, for_typeof)
    if unlikely(node.data.variable.kind == VARIABLE_MEMBER):
        return load_namespace_member(gen, node)
    read_variable(gen, node.data.variable)
    if not node.flags & NODE_CHECKS_HOLE or (node.kind == NODE_THIS and gen.this_is_bound):
        return 0
    cdef Name* name = node.name if node.kind != NODE_THIS else synthetic_name(gen, "this")
    mark_position(gen.out, node.start)
    return emit_check_initialized(gen.out, pool_string(gen, name))


cdef int store_global(Codegen* gen, Node* node) except -1 nogil:
    mark_position(gen.out, node.start)
    if not (node.flags & NODE_INITIALIZES and is_lexical_variable(node.data.variable)):
        return emit_store_global(gen.out, pool_global_store_site(gen, node.name))
    cdef int first = push_accumulator(gen)
    push_name(gen, node.name)
    if not gen.function.flags & SYNTAX_CELL:
        return invoke_helper(gen, HELPER_INITIALIZE_GLOBAL, first)
    push_flag(gen, is_constant_variable(node.data.variable))
    return invoke_helper(gen, HELPER_DEFINE_CELL_LEXICAL, first)


cdef int store_static_reference(Codegen* gen, Node* node) except -1 nogil:
    cdef Variable* variable = node.data.variable
    cdef int value
    if variable.location == LOCATION_GLOBAL:
        return store_global(gen, node)
    if unlikely(variable.kind == VARIABLE_MEMBER):
        return store_namespace_member(gen, node)
    if node.flags & NODE_INITIALIZES:
        return write_variable(gen, variable)
    if node.flags & NODE_CHECKS_HOLE and variable.kind != VARIABLE_IMPORT:
        value = push_accumulator(gen)
        load_static_reference(gen, node, False)
        load_accumulator(gen.out, value)
        gen.next_register = value
    if is_constant_variable(variable) or (variable.kind == VARIABLE_FUNCTION_NAME and gen.strict):
        return generate_fault(gen, FAULT_CONSTANT_ASSIGNMENT, NULL, node.start)
    if variable.kind != VARIABLE_FUNCTION_NAME:
        write_variable(gen, variable)
    return 0


cdef int resolve_dynamic_reference(Codegen* gen, Node* node, int receiver) except -1 nogil:
    cdef Variable* variable = node.data.variable
    cdef Scope* last = variable.scope
    if variable.location == LOCATION_GLOBAL:
        last = NULL
    elif variable.kind == VARIABLE_FUNCTION_NAME:
        last = last.parent
    cdef Label found = Label(0)
    cdef int holder = allocate_register(gen)
    cdef int name = push_name(gen, node.name)
    cdef Scope* scope = gen.scope
    mark_position(gen.out, node.start)
    while scope != last and scope != NULL:
        poll(gen.limits, 1)
        if scope.object != NULL:
            read_variable(gen, scope.object)
            store_accumulator(gen.out, holder)
            if receiver != 0:
                copy_register(gen.out, holder if scope.kind == SCOPE_WITH else UNDEFINED_REGISTER, receiver)
            emit_call_helper(gen.out, HELPER_HAS_BINDING, holder, 2)
            emit_jump_if_truthy(gen.out, &found)
        scope = scope.parent
    copy_register(gen.out, UNDEFINED_REGISTER, holder)
    if receiver != 0:
        copy_register(gen.out, UNDEFINED_REGISTER, receiver)
    bind_label(gen.out, &found)
    gen.next_register = name
    return holder


cdef int jump_unless_held(Codegen* gen, int holder, Label* target) except -1 nogil:
    load_accumulator(gen.out, holder)
    return emit_jump_if_nullish(gen.out, True, target)


cdef int load_dynamic_reference(Codegen* gen, Node* node, int holder, bint for_typeof) except -1 nogil:
    cdef Label static = Label(0), done = Label(0)
    jump_unless_held(gen, holder, &static)
    cdef int first = push_register(gen, holder)
    push_name(gen, node.name)
    push_flag(gen, gen.strict)
    invoke_helper(gen, HELPER_GET_BINDING, first)
    emit_jump(gen.out, &done)
    bind_label(gen.out, &static)
    load_static_reference(gen, node, for_typeof)
    bind_label(gen.out, &done)
    return 0


cdef int store_dynamic_reference(Codegen* gen, Node* node, int holder) except -1 nogil:
    cdef Label static = Label(0), done = Label(0)
    cdef int value = push_accumulator(gen)
    jump_unless_held(gen, holder, &static)
    push_register(gen, holder)
    push_name(gen, node.name)
    push_flag(gen, gen.strict)
    invoke_helper(gen, HELPER_SET_BINDING, value)
    emit_jump(gen.out, &done)
    bind_label(gen.out, &static)
    load_accumulator(gen.out, value)
    store_static_reference(gen, node)
    bind_label(gen.out, &done)
    return 0


cdef int load_identifier(Codegen* gen, Node* node, bint for_typeof) except -1 nogil:
    if not node.flags & NODE_DYNAMIC:
        return load_static_reference(gen, node, for_typeof)
    cdef int holder = resolve_dynamic_reference(gen, node, 0)
    load_dynamic_reference(gen, node, holder, for_typeof)
    gen.next_register = holder
    return 0


cdef int delete_identifier(Codegen* gen, Node* node) except -1 nogil:
    cdef Label static = Label(0), done = Label(0)
    cdef int holder
    if node.flags & NODE_DYNAMIC:
        holder = resolve_dynamic_reference(gen, node, 0)
        jump_unless_held(gen, holder, &static)
        emit_load_constant(gen.out, pool_string(gen, node.name))
        emit_delete(gen.out, holder)
        emit_jump(gen.out, &done)
        bind_label(gen.out, &static)
        gen.next_register = holder
    if node.data.variable.location == LOCATION_GLOBAL:
        invoke_helper(gen, HELPER_DELETE_GLOBAL, push_name(gen, node.name))
    else:
        emit_load_special(gen.out, FALSE_BITS)
    bind_label(gen.out, &done)
    return 0
