"""Code for while, do, for, for-in, for-of and for-await."""

from libc.stdint cimport uint32_t

from jsengine.bytecode.codegen cimport (
    CONTROL_BREAK, CONTROL_CONTINUE, Codegen, Control, end_note, push_accumulator, take_note,
)
from jsengine.bytecode.control cimport BlockState, add_resource, begin_block, end_block, pop_control, push_control
from jsengine.bytecode.emitter cimport (
    begin_loop, discard_accumulator, end_loop, load_accumulator, mark_culprit, mark_position,
)
from jsengine.bytecode.expressions cimport generate_effect, generate_value
from jsengine.bytecode.instructions_gen cimport emit_clone_scope, emit_for_in_next, emit_for_in_prepare
from jsengine.bytecode.iterating cimport (
    IterationGuard, begin_iteration_guard, end_iteration_guard, open_async_iteration, open_sync_iteration,
    step_async_iteration, step_sync_iteration,
)
from jsengine.bytecode.notes cimport NOTE_CLAUSE
from jsengine.bytecode.operators cimport generate_branch
from jsengine.bytecode.references cimport assign_accumulator
from jsengine.bytecode.statements cimport generate_statement, reset_completion
from jsengine.bytecode.variables cimport close_variable_scope, open_variable_scope
from jsengine.syntax.ast cimport (
    NODE_AWAITS, NODE_DECLARATION, NODE_DO_WHILE, NODE_FOR, NODE_FOR_IN, NODE_WHILE, Node, SCOPE_HAS_USING, Scope,
    VARIABLE_LET, VARIABLE_NEEDS_HOLE, Variable,
)


cdef int generate_loop_body(Codegen* gen, Node* node) except -1 nogil:
    cdef Control control
    push_control(gen, &control, CONTROL_CONTINUE, node)
    generate_statement(gen, node.body)
    pop_control(gen, &control)
    return 0


cdef int close_loop(Codegen* gen, Node* node, uint32_t header) except -1 nogil:
    mark_position(gen.out, node.start)
    return end_loop(gen.out, header)


cdef int leave_unless(Codegen* gen, Node* test, Control* loop) except -1 nogil:
    take_note(gen, NOTE_CLAUSE, test)
    generate_branch(gen, test, False, &loop.label)
    return end_note(gen)


cdef int generate_clause(Codegen* gen, Node* node) except -1 nogil:
    take_note(gen, NOTE_CLAUSE, node)
    generate_effect(gen, node)
    return end_note(gen)


cdef int generate_do_while(Codegen* gen, Node* node) except -1 nogil:
    cdef Control control
    push_control(gen, &control, CONTROL_BREAK, node)
    cdef uint32_t header = begin_loop(gen.out)
    generate_loop_body(gen, node)
    leave_unless(gen, node.test, &control)
    close_loop(gen, node, header)
    pop_control(gen, &control)
    return 0


cdef int repeat_while(Codegen* gen, Node* node, bint copies_scope) except -1 nogil:
    cdef Control control
    push_control(gen, &control, CONTROL_BREAK, node)
    if copies_scope:
        emit_clone_scope(gen.out)
    cdef uint32_t header = begin_loop(gen.out)
    if node.test != NULL:
        leave_unless(gen, node.test, &control)
    generate_loop_body(gen, node)
    if copies_scope:
        emit_clone_scope(gen.out)
    if node.right != NULL:
        generate_clause(gen, node.right)
    close_loop(gen, node, header)
    pop_control(gen, &control)
    return 0


cdef int generate_for(Codegen* gen, Node* node) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-forloopevaluation
    cdef BlockState block
    cdef Node* start = node.left
    cdef bint copies_scope = False
    begin_block(gen, node.data.scope, &block)
    if start != NULL and start.kind == NODE_DECLARATION:
        generate_statement(gen, start)
        copies_scope = start.op == VARIABLE_LET and node.data.scope != NULL and node.data.scope.slot_count != 0
    elif start != NULL:
        generate_clause(gen, start)
    repeat_while(gen, node, copies_scope)
    return end_block(gen, &block)


cdef int load_subject(Codegen* gen, Node* node) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-forinofheadevaluation
    cdef int first = gen.next_register
    if node.left.kind == NODE_DECLARATION and node.left.left.right != NULL:
        generate_statement(gen, node.left)
    if node.data.scope != NULL:
        open_variable_scope(gen, node.data.scope)
    take_note(gen, NOTE_CLAUSE, node.right)
    generate_value(gen, node.right)
    end_note(gen)
    if node.data.scope != NULL:
        close_variable_scope(gen, node.data.scope)
    gen.next_register = first
    return mark_culprit(gen.out, node.right.start, node.right.start, node.right.end)


cdef bint opening_keeps_accumulator(Scope* scope) noexcept nogil:
    if scope == NULL:
        return True
    cdef Variable* variable = scope.variables
    while variable != NULL and not variable.flags & VARIABLE_NEEDS_HOLE:
        variable = variable.next
    return variable == NULL and not scope.flags & SCOPE_HAS_USING


cdef int generate_turn(Codegen* gen, Node* node) except -1 nogil:
    """Binds the accumulator and runs the body."""
    cdef BlockState block
    cdef int first = gen.next_register
    if opening_keeps_accumulator(node.data.scope):
        begin_block(gen, node.data.scope, &block)
    else:
        push_accumulator(gen)
        begin_block(gen, node.data.scope, &block)
        load_accumulator(gen.out, first)
    if node.left.kind == NODE_DECLARATION:
        add_resource(gen, node.left.op)
        assign_accumulator(gen, node.left.left.left)
    else:
        assign_accumulator(gen, node.left)
    discard_accumulator(gen.out)
    generate_loop_body(gen, node)
    end_block(gen, &block)
    gen.next_register = first
    return 0


cdef int generate_for_in(Codegen* gen, Node* node) except -1 nogil:
    cdef Control control
    load_subject(gen, node)
    emit_for_in_prepare(gen.out)
    cdef int enumerator = push_accumulator(gen)
    push_control(gen, &control, CONTROL_BREAK, node)
    cdef uint32_t header = begin_loop(gen.out)
    take_note(gen, NOTE_CLAUSE, node.left)
    emit_for_in_next(gen.out, enumerator, &control.label)
    end_note(gen)
    generate_turn(gen, node)
    close_loop(gen, node, header)
    pop_control(gen, &control)
    return 0


cdef int generate_for_of(Codegen* gen, Node* node) except -1 nogil:
    cdef Control control
    cdef IterationGuard guard
    cdef bint is_async = node.flags & NODE_AWAITS != 0
    load_subject(gen, node)
    cdef int iteration = open_async_iteration(gen) if is_async else open_sync_iteration(gen)
    push_control(gen, &control, CONTROL_BREAK, node)
    cdef uint32_t header = begin_loop(gen.out)
    take_note(gen, NOTE_CLAUSE, node.left)
    if is_async:
        step_async_iteration(gen, iteration, &control.label)
        begin_iteration_guard(gen, &guard)
    else:
        # The iteration knows when a step has thrown, so the guard may cover it, and the value folds into the step.
        begin_iteration_guard(gen, &guard)
        step_sync_iteration(gen, iteration, &control.label)
    end_note(gen)
    generate_turn(gen, node)
    close_loop(gen, node, header)
    end_iteration_guard(gen, &guard, iteration, is_async)
    pop_control(gen, &control)
    return 0


cdef int generate_loop(Codegen* gen, Node* node) except -1 nogil:
    reset_completion(gen)
    if node.kind == NODE_FOR:
        return generate_for(gen, node)
    if node.kind == NODE_WHILE:
        return repeat_while(gen, node, False)
    if node.kind == NODE_DO_WHILE:
        return generate_do_while(gen, node)
    if node.kind == NODE_FOR_IN:
        return generate_for_in(gen, node)
    return generate_for_of(gen, node)
