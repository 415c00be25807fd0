"""Code for array and object patterns."""

from libc.stdint cimport uint32_t

from jsengine.base.limits cimport poll
from jsengine.bytecode.codegen cimport (
    Codegen, allocate_register, enter_node, invoke_helper, invoke_helper_on, push_accumulator, push_register,
)
from jsengine.bytecode.constants_gen cimport UNDEFINED_REGISTER
from jsengine.bytecode.emitter cimport (
    Label, begin_loop, bind_label, end_loop, load_accumulator, mark_culprit, mark_position, store_accumulator,
)
from jsengine.bytecode.expressions cimport generate_named_value
from jsengine.bytecode.format cimport UNDEFINED_BITS
from jsengine.bytecode.helper_ids_gen cimport HELPER_CHECK_DESTRUCTURABLE, HELPER_REST_PROPERTIES
from jsengine.bytecode.instructions_gen cimport (
    emit_append_element, emit_create_array, emit_get_element, emit_get_property, emit_jump, emit_jump_if_special,
    emit_move,
)
from jsengine.bytecode.iterating cimport (
    IterationGuard, begin_iteration_guard, close_sync_iteration, end_iteration_guard, open_sync_iteration,
    step_sync_iteration,
)
from jsengine.bytecode.literals cimport push_member_key
from jsengine.bytecode.operators cimport name_given_by
from jsengine.bytecode.pool cimport pool_property_site
from jsengine.bytecode.references cimport AssignmentTarget, TARGET_PATTERN, find_key_name, prepare_target, store_target
from jsengine.bytecode.variables cimport is_writable_register
from jsengine.syntax.ast cimport (
    NODE_ARRAY_PATTERN, NODE_COMPUTED, NODE_DEFAULT, NODE_DYNAMIC, NODE_ELISION, NODE_HAS_SPREAD, NODE_IDENTIFIER,
    NODE_INITIALIZES, NODE_PROPERTY, NODE_REST, Name, Node, VARIABLE_NEEDS_HOLE,
)


cdef int apply_default(Codegen* gen, Node* element) except -1 nogil:
    cdef Label defined = Label(0)
    if element.kind == NODE_DEFAULT:
        emit_jump_if_special(gen.out, UNDEFINED_BITS, False, &defined)
        generate_named_value(gen, element.right, name_given_by(element.left))
        bind_label(gen.out, &defined)
    return 0


cdef int prepare_element(Codegen* gen, Node* element, AssignmentTarget* target) except -1 nogil:
    cdef Node* default = element.right if element.kind == NODE_DEFAULT else NULL
    return prepare_target(gen, target_of_element(element), default, False, target)


cdef int finish_element(Codegen* gen, Node* element, AssignmentTarget* target) except -1 nogil:
    apply_default(gen, element)
    if target.kind == TARGET_PATTERN:
        return generate_pattern(gen, target.node, push_accumulator(gen), NULL)
    return store_target(gen, target)


cdef int step_into(Codegen* gen, int iteration, int destination) except -1 nogil:
    cdef Label done = Label(0)
    emit_move(gen.out, UNDEFINED_REGISTER, destination)
    step_sync_iteration(gen, iteration, &done)
    store_accumulator(gen.out, destination)
    bind_label(gen.out, &done)
    return 0


cdef int load_next_element(Codegen* gen, int iteration) except -1 nogil:
    cdef int value = allocate_register(gen)
    step_into(gen, iteration, value)
    gen.next_register = value
    return load_accumulator(gen.out, value)


cdef int load_remaining_elements(Codegen* gen, int iteration) except -1 nogil:
    cdef Label done = Label(0)
    emit_create_array(gen.out, gen.next_register, 0)
    cdef int array = push_accumulator(gen)
    cdef uint32_t header = begin_loop(gen.out)
    step_sync_iteration(gen, iteration, &done)
    emit_append_element(gen.out, array)
    end_loop(gen.out, header)
    bind_label(gen.out, &done)
    gen.next_register = array
    return load_accumulator(gen.out, array)


cdef int take_element(Codegen* gen, Node* element, int iteration) except -1 nogil:
    cdef AssignmentTarget target
    cdef Label done = Label(0)
    if element.kind == NODE_ELISION:
        step_sync_iteration(gen, iteration, &done)
        bind_label(gen.out, &done)
        return 0
    if is_writable_register(element) and element.flags & NODE_INITIALIZES:
        # Nothing can see the variable if the step throws.
        if not element.data.variable.flags & VARIABLE_NEEDS_HOLE:
            return step_into(gen, iteration, element.data.variable.index)
    prepare_element(gen, element, &target)
    if element.kind == NODE_REST:
        load_remaining_elements(gen, iteration)
    else:
        load_next_element(gen, iteration)
    return finish_element(gen, element, &target)


cdef int destructure_array(Codegen* gen, Node* pattern, int source, Node* culprit) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-iteratordestructuringassignmentevaluation
    cdef IterationGuard guard
    cdef Label done = Label(0)
    load_accumulator(gen.out, source)
    if culprit != NULL:
        mark_culprit(gen.out, culprit.start, culprit.start, culprit.end)
    else:
        mark_position(gen.out, pattern.start)
    cdef int iteration = open_sync_iteration(gen)
    cdef int first = gen.next_register
    begin_iteration_guard(gen, &guard)
    cdef Node* element = pattern.left
    while element != NULL:
        poll(gen.limits, 1)
        take_element(gen, element, iteration)
        gen.next_register = first
        element = element.next
    close_sync_iteration(gen, iteration)
    emit_jump(gen.out, &done)
    end_iteration_guard(gen, &guard, iteration, False)
    bind_label(gen.out, &done)
    return 0


cdef int take_property(Codegen* gen, Node* member, int source, int excluded, Node* culprit) except -1 nogil:
    """`excluded` is the register of an array that collects the keys for a rest property, or zero."""
    cdef AssignmentTarget target
    cdef Name* name
    cdef int key = 0
    find_key_name(gen, member.left, &name)
    if name == NULL or excluded != 0:
        key = push_member_key(gen, member)
    if excluded != 0:
        emit_append_element(gen.out, excluded)
    prepare_element(gen, member.right, &target)
    if name != NULL:
        mark_culprit(gen.out, member.start, culprit.start, culprit.end)
        emit_get_property(gen.out, source, pool_property_site(gen, name))
    else:
        load_accumulator(gen.out, key)
        mark_position(gen.out, member.start)
        emit_get_element(gen.out, source)
    return finish_element(gen, member.right, &target)


cdef int take_rest_properties(Codegen* gen, Node* rest, int source, int excluded) except -1 nogil:
    cdef AssignmentTarget target
    prepare_element(gen, rest, &target)
    cdef int first = push_register(gen, source)
    push_register(gen, excluded)
    mark_position(gen.out, rest.start)
    invoke_helper(gen, HELPER_REST_PROPERTIES, first)
    return finish_element(gen, rest, &target)


cdef bint starts_with_load(Node* member) noexcept nogil:
    """Whether the first thing that can be observed is a property load, which rejects a nullish source by itself."""
    if member == NULL or member.kind != NODE_PROPERTY or member.flags & NODE_COMPUTED:
        return False
    cdef Node* target = target_of_element(member.right)
    return target.kind == NODE_IDENTIFIER and not target.flags & NODE_DYNAMIC


cdef int destructure_object(Codegen* gen, Node* pattern, int source, Node* culprit) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-destructuringassignmentevaluation
    cdef Node* member = pattern.left
    cdef int excluded = 0
    if not starts_with_load(member):
        mark_position(gen.out, pattern.start)
        invoke_helper_on(gen, HELPER_CHECK_DESTRUCTURABLE, source)
    if pattern.flags & NODE_HAS_SPREAD:
        emit_create_array(gen.out, gen.next_register, 0)
        excluded = push_accumulator(gen)
    cdef int first = gen.next_register
    while member != NULL:
        poll(gen.limits, 1)
        if member.kind == NODE_REST:
            take_rest_properties(gen, member, source, excluded)
        else:
            take_property(gen, member, source, excluded, culprit)
        gen.next_register = first
        member = member.next
    return 0


cdef int generate_pattern(Codegen* gen, Node* pattern, int source, Node* culprit) except -1 nogil:
    cdef int first = gen.next_register
    enter_node(gen)
    if pattern.kind == NODE_ARRAY_PATTERN:
        destructure_array(gen, pattern, source, culprit)
    else:
        destructure_object(gen, pattern, source, culprit if culprit != NULL else pattern)
    gen.next_register = first
    return 0
