"""Exits, handlers, finally blocks and resource disposal.

An exit that meets a barrier jumps to a stub behind the barrier's protected range, so what the clean-up throws is not
caught by the handlers that the exit has already left. The stub then carries on with the same exit.
"""

from libc.stdint cimport uint32_t, uint8_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport poll
from jsengine.bytecode.closures cimport instantiate_functions
from jsengine.bytecode.codegen cimport (
    BarrierExit, CONTROL_BARRIER, CONTROL_RETURN, Codegen, Control, ControlKind, allocate_register, invoke_helper,
    invoke_helper_on, push_accumulator, push_flag, push_register,
)
from jsengine.bytecode.constants_gen cimport SCOPE_REGISTER
from jsengine.bytecode.emitter cimport (
    Label, begin_handler, begin_loop, bind_label, end_loop, load_accumulator, pin_offset, store_accumulator,
)
from jsengine.bytecode.format cimport HOLE_BITS
from jsengine.bytecode.frames cimport leave_function
from jsengine.bytecode.helper_ids_gen cimport (
    HELPER_ADD_DISPOSABLE, HELPER_CREATE_DISPOSE_STACK, HELPER_DISPOSE_RESOURCES, HELPER_RECORD_DISPOSE_ERROR,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_jump, emit_jump_if_falsy, emit_jump_if_special, emit_jump_if_strict_equal, emit_load_int, emit_move,
    emit_throw,
)
from jsengine.bytecode.suspension cimport await_accumulator
from jsengine.bytecode.variables cimport close_variable_scope, open_variable_scope, pop_scopes_to
from jsengine.syntax.ast cimport (
    Node, SCOPE_HAS_AWAIT_USING, SCOPE_HAS_USING, Scope, VARIABLE_AWAIT_USING, VARIABLE_USING,
)

# The values of FinallyBlock.reason. The exits through the barrier follow in order.
cdef enum:
    ENDED_NORMALLY
    ENDED_BY_THROW


cdef void push_control(Codegen* gen, Control* control, ControlKind kind, Node* statement) noexcept nogil:
    control[0] = Control(gen.control, kind, gen.scope.depth, statement, Label(0), NULL)
    gen.control = control


cdef void pop_control(Codegen* gen, Control* control) noexcept nogil:
    gen.control = control.outer
    bind_label(gen.out, &control.label)


cdef Control* first_stop(Codegen* gen, ControlKind kind, Node* statement) noexcept nogil:
    cdef Control* control = gen.control
    while control != NULL and control.kind != CONTROL_BARRIER:
        # The next poll accounts for the search.
        gen.limits.countdown -= 1
        if control.kind == kind and control.statement == statement:
            break
        control = control.outer
    return control


cdef Label* direct_exit_label(Codegen* gen, ControlKind kind, Node* statement) noexcept nogil:
    cdef Control* control = first_stop(gen, kind, statement)
    if control.kind == CONTROL_BARRIER or control.depth != gen.scope.depth:
        return NULL
    return &control.label


cdef Label* barrier_label(Codegen* gen, Control* barrier, ControlKind kind, Node* statement) except NULL nogil:
    cdef BarrierExit* way = barrier.exits
    while way != NULL and not (way.kind == kind and way.statement == statement):
        poll(gen.limits, 1)
        way = way.next
    if way == NULL:
        way = <BarrierExit*>arena_allocate(gen.arena, sizeof(BarrierExit))
        way[0] = BarrierExit(barrier.exits, kind, statement, Label(0))
        barrier.exits = way
    return &way.label


cdef int generate_exit(Codegen* gen, ControlKind kind, Node* statement) except -1 nogil:
    if not gen.out.reachable:
        return 0
    cdef Control* control = first_stop(gen, kind, statement)
    if control == NULL:
        return leave_function(gen)
    pop_scopes_to(gen, control.depth)
    if control.kind == CONTROL_BARRIER:
        return emit_jump(gen.out, barrier_label(gen, control, kind, statement))
    return emit_jump(gen.out, &control.label)


cdef int resume_exits(Codegen* gen, Control* barrier, BarrierCleanup cleanup, int state) except -1 nogil:
    cdef BarrierExit* way = barrier.exits
    cdef int result
    while way != NULL:
        bind_label(gen.out, &way.label)
        if way.kind == CONTROL_RETURN:
            result = push_accumulator(gen)
            cleanup(gen, state)
            load_accumulator(gen.out, result)
            gen.next_register = result
        else:
            cleanup(gen, state)
        generate_exit(gen, way.kind, way.statement)
        way = way.next
    return 0


cdef int begin_protected_range(Codegen* gen, ProtectedRange* protection) except -1 nogil:
    protection.saved_scope = push_register(gen, SCOPE_REGISTER)
    protection.start = pin_offset(gen.out)
    return 0


cdef int begin_catching(Codegen* gen, ProtectedRange* protection, Label* done) except -1 nogil:
    cdef uint32_t end = pin_offset(gen.out)
    emit_jump(gen.out, done)
    begin_handler(gen.out, protection.start, end)
    gen.next_register = protection.saved_scope
    return emit_move(gen.out, protection.saved_scope, SCOPE_REGISTER)


cdef int begin_try_finally(Codegen* gen, FinallyBlock* block) except -1 nogil:
    block.reason = allocate_register(gen)
    block.payload = allocate_register(gen)
    push_control(gen, &block.barrier, CONTROL_BARRIER, NULL)
    return begin_protected_range(gen, &block.protection)


cdef int set_reason(Codegen* gen, FinallyBlock* block, int reason) except -1 nogil:
    emit_load_int(gen.out, reason)
    return store_accumulator(gen.out, block.reason)


cdef int begin_finalizer(Codegen* gen, FinallyBlock* block) except -1 nogil:
    cdef Label finalizer = Label(0)
    pop_control(gen, &block.barrier)
    set_reason(gen, block, ENDED_NORMALLY)
    begin_catching(gen, &block.protection, &finalizer)
    store_accumulator(gen.out, block.payload)
    cdef int reason = ENDED_BY_THROW
    set_reason(gen, block, reason)
    cdef BarrierExit* way = block.barrier.exits
    while way != NULL:
        emit_jump(gen.out, &finalizer)
        bind_label(gen.out, &way.label)
        if way.kind == CONTROL_RETURN:
            store_accumulator(gen.out, block.payload)
        reason += 1
        set_reason(gen, block, reason)
        way = way.next
    bind_label(gen.out, &finalizer)
    return 0


cdef int jump_unless_reason(Codegen* gen, FinallyBlock* block, int reason, Label* target) except -1 nogil:
    emit_load_int(gen.out, reason)
    return emit_jump_if_strict_equal(gen.out, block.reason, False, target)


cdef int end_finalizer(Codegen* gen, FinallyBlock* block) except -1 nogil:
    cdef Label done = Label(0), other = Label(0)
    load_accumulator(gen.out, block.reason)
    emit_jump_if_falsy(gen.out, &done)
    cdef int reason = ENDED_BY_THROW
    cdef BarrierExit* way = block.barrier.exits
    while way != NULL:
        reason += 1
        jump_unless_reason(gen, block, reason, &other)
        if way.kind == CONTROL_RETURN:
            load_accumulator(gen.out, block.payload)
        generate_exit(gen, way.kind, way.statement)
        bind_label(gen.out, &other)
        way = way.next
    load_accumulator(gen.out, block.payload)
    emit_throw(gen.out)
    bind_label(gen.out, &done)
    gen.next_register = block.reason
    return 0


cdef int begin_resources(Codegen* gen, Scope* scope, BlockState* block) except -1 nogil:
    block.scope = scope
    if not scope.flags & SCOPE_HAS_USING:
        return 0
    block.outer_dispose_stack = gen.dispose_stack
    invoke_helper(gen, HELPER_CREATE_DISPOSE_STACK, gen.next_register)
    gen.dispose_stack = push_accumulator(gen)
    return begin_try_finally(gen, &block.disposal)


cdef int record_dispose_error(Codegen* gen) except -1 nogil:
    cdef int first = push_register(gen, gen.dispose_stack)
    push_accumulator(gen)
    return invoke_helper(gen, HELPER_RECORD_DISPOSE_ERROR, first)


cdef int dispose_asynchronously(Codegen* gen) except -1 nogil:
    cdef Label done = Label(0), settled = Label(0)
    cdef uint32_t header = begin_loop(gen.out)
    invoke_helper_on(gen, HELPER_DISPOSE_RESOURCES, gen.dispose_stack)
    emit_jump_if_special(gen.out, HOLE_BITS, True, &done)
    cdef uint32_t start = pin_offset(gen.out)
    await_accumulator(gen)
    cdef uint32_t end = pin_offset(gen.out)
    emit_jump(gen.out, &settled)
    begin_handler(gen.out, start, end)
    record_dispose_error(gen)
    bind_label(gen.out, &settled)
    end_loop(gen.out, header)
    bind_label(gen.out, &done)
    return 0


cdef int end_resources(Codegen* gen, BlockState* block) except -1 nogil:
    # https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources
    if not block.scope.flags & SCOPE_HAS_USING:
        return 0
    cdef Label recorded = Label(0)
    begin_finalizer(gen, &block.disposal)
    jump_unless_reason(gen, &block.disposal, ENDED_BY_THROW, &recorded)
    load_accumulator(gen.out, block.disposal.payload)
    record_dispose_error(gen)
    bind_label(gen.out, &recorded)
    if block.scope.flags & SCOPE_HAS_AWAIT_USING:
        dispose_asynchronously(gen)
    else:
        invoke_helper_on(gen, HELPER_DISPOSE_RESOURCES, gen.dispose_stack)
    end_finalizer(gen, &block.disposal)
    gen.dispose_stack = block.outer_dispose_stack
    return 0


cdef int add_resource(Codegen* gen, uint8_t kind) except -1 nogil:
    if kind != VARIABLE_USING and kind != VARIABLE_AWAIT_USING:
        return 0
    cdef int first = push_register(gen, gen.dispose_stack)
    push_accumulator(gen)
    push_flag(gen, kind == VARIABLE_AWAIT_USING)
    return invoke_helper(gen, HELPER_ADD_DISPOSABLE, first)


cdef int begin_block(Codegen* gen, Scope* scope, BlockState* block) except -1 nogil:
    block.scope = scope
    block.first_register = gen.next_register
    if scope == NULL:
        return 0
    open_variable_scope(gen, scope)
    instantiate_functions(gen, scope)
    return begin_resources(gen, scope, block)


cdef int end_block(Codegen* gen, BlockState* block) except -1 nogil:
    if block.scope != NULL:
        end_resources(gen, block)
        close_variable_scope(gen, block.scope)
    gen.next_register = block.first_register
    return 0
