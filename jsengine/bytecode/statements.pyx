"""The dispatch on kinds of statement, and code for those that do not loop."""

from libc.stdint cimport INT32_MAX, INT32_MIN, UINT16_MAX, int32_t, int64_t, uint32_t, uint8_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport poll
from jsengine.bytecode.analysis cimport count_nodes, fold_constant, is_int32_constant, might_assign
from jsengine.bytecode.classes cimport generate_class, initialize_class_member
from jsengine.bytecode.closures cimport declared_name, hoist_block_function
from jsengine.bytecode.codegen cimport (
    CONTROL_BREAK, CONTROL_CONTINUE, CONTROL_RETURN, Codegen, Control, end_note, enter_expression, enter_node,
    generate_undefined, invoke_helper, invoke_helper_on_accumulator, push_accumulator, push_register, take_note,
)
from jsengine.bytecode.constants_gen cimport SINK_REGISTER, UNDEFINED_REGISTER
from jsengine.bytecode.control cimport (
    BlockState, FinallyBlock, ProtectedRange, add_resource, begin_block, begin_catching, begin_finalizer,
    begin_protected_range, begin_try_finally, direct_exit_label, end_block, end_finalizer, generate_exit, pop_control,
    push_control,
)
from jsengine.bytecode.declarations cimport generate_cell_import
from jsengine.bytecode.emitter cimport Label, bind_label, copy_register, load_accumulator, mark_position
from jsengine.bytecode.expressions cimport (
    generate_constant, generate_effect, generate_into, generate_named_value, generate_value, push_value,
)
from jsengine.bytecode.format cimport Constant, UNDEFINED_BITS
from jsengine.bytecode.helper_ids_gen cimport HELPER_FIND_CASE, HELPER_TO_OBJECT
from jsengine.bytecode.instructions_gen cimport (
    emit_jump, emit_jump_if_strict_equal, emit_load_special, emit_move, emit_switch, emit_throw,
)
from jsengine.bytecode.loops cimport generate_loop
from jsengine.bytecode.notes cimport NOTE_CAUGHT, NOTE_CLAUSE, NOTE_FOLDED_JUMP, NOTE_STATEMENT
from jsengine.bytecode.operators cimport generate_branch, generate_plain_assignment
from jsengine.bytecode.pool cimport set_list_constant, set_string_constant, special_constant
from jsengine.bytecode.references cimport assign_accumulator
from jsengine.bytecode.suspension cimport await_accumulator
from jsengine.bytecode.typescript cimport generate_alias, generate_namespace
from jsengine.bytecode.variables cimport is_plain_register, store_static_reference, write_variable
from jsengine.syntax.ast cimport (
    NODE_ALIAS, NODE_BLOCK, NODE_BREAK, NODE_CLASS_DECLARATION, NODE_CONDITIONAL, NODE_CONTINUE, NODE_DEBUGGER,
    NODE_DECLARATION, NODE_DO_WHILE, NODE_ERASED, NODE_EXPORT, NODE_EXPORT_VALUE, NODE_EXPRESSION_STATEMENT, NODE_FOR,
    NODE_FOR_IN, NODE_FOR_OF, NODE_FUNCTION_DECLARATION, NODE_IF, NODE_IMPORT, NODE_INITIALIZE_MEMBER, NODE_LABELLED,
    NODE_NAMESPACE, NODE_RETURN, NODE_STRING, NODE_SWITCH, NODE_THROW, NODE_TRY, NODE_WHILE, NODE_WITH, Node,
    SYNTAX_ASYNC, SYNTAX_CELL, SYNTAX_GENERATOR, VARIABLE_AWAIT_USING, VARIABLE_USING, VARIABLE_VAR, Variable,
)

cdef enum:
    # Below this, comparing case by case is as fast as a table.
    MIN_TABLE_CASES = 4
    # Likewise for strings, which are first looked up by their hash.
    MIN_STRING_CASES = 24
    # How many entries a jump table may have for each case.
    MAX_TABLE_SPARSENESS = 8

# The values that the cases of a switch span.
cdef struct CaseRange:
    int64_t low
    int64_t high


cdef int reset_completion(Codegen* gen) except -1 nogil:
    if gen.completion != 0:
        copy_register(gen.out, UNDEFINED_REGISTER, gen.completion)
    return 0


cdef int generate_declaration(Codegen* gen, Node* node) except -1 nogil:
    cdef Node* declarator = node.left
    cdef int first = gen.next_register
    while declarator != NULL:
        poll(gen.limits, 1)
        take_note(gen, NOTE_CLAUSE, declarator)
        if declarator.right == NULL:
            if node.op != VARIABLE_VAR:
                emit_load_special(gen.out, UNDEFINED_BITS)
                store_static_reference(gen, declarator.left)
        elif node.op == VARIABLE_USING or node.op == VARIABLE_AWAIT_USING:
            generate_named_value(gen, declarator.right, declarator.left.name)
            mark_position(gen.out, declarator.start)
            add_resource(gen, node.op)
            store_static_reference(gen, declarator.left)
        else:
            generate_plain_assignment(gen, declarator.left, declarator.right, False)
        end_note(gen)
        gen.next_register = first
        declarator = declarator.next
    return 0


cdef Label* label_of_lone_jump(Codegen* gen, Node* node) noexcept nogil:
    """Where the statement goes, if all it does is jump."""
    if node.kind == NODE_BLOCK and node.body != NULL and node.body.next == NULL:
        node = node.body
    if node.kind == NODE_BREAK:
        return direct_exit_label(gen, CONTROL_BREAK, node.data.target)
    if node.kind == NODE_CONTINUE:
        return direct_exit_label(gen, CONTROL_CONTINUE, node.data.target)
    return NULL


cdef int generate_if(Codegen* gen, Node* node) except -1 nogil:
    cdef Label otherwise = Label(0), done = Label(0)
    cdef Label* jump
    reset_completion(gen)
    while node != NULL and node.kind == NODE_IF:
        jump = label_of_lone_jump(gen, node.left)
        take_note(gen, NOTE_CLAUSE, node)
        if jump != NULL:
            take_note(gen, NOTE_FOLDED_JUMP, node.left)
            generate_branch(gen, node.test, True, jump)
            end_note(gen)
            end_note(gen)
        else:
            generate_branch(gen, node.test, False, &otherwise)
            end_note(gen)
            generate_statement(gen, node.left)
            if node.right != NULL:
                emit_jump(gen.out, &done)
            bind_label(gen.out, &otherwise)
        node = node.right
    if node != NULL:
        generate_statement(gen, node)
    bind_label(gen.out, &done)
    return 0


cdef bint find_case_range(Codegen* gen, Node* case, CaseRange* span) except -1 nogil:
    """Whether the cases are integers that lie close enough together for a table."""
    cdef Constant constant
    cdef int64_t count = 0
    span[0] = CaseRange(INT32_MAX, INT32_MIN)
    while case != NULL:
        if case.test != NULL:
            if not fold_constant(gen, case.test, &constant) or not is_int32_constant(&constant):
                return False
            span.low = min(span.low, <int64_t>constant.payload.number)
            span.high = max(span.high, <int64_t>constant.payload.number)
            count += 1
        case = case.next
    return count >= MIN_TABLE_CASES and span.high - span.low < min(count * MAX_TABLE_SPARSENESS, <int64_t>UINT16_MAX)


cdef int dispatch_by_table(Codegen* gen, Node* case, Label* label, Label* default, CaseRange span) except -1 nogil:
    cdef Constant constant
    cdef int count = span.high - span.low + 1
    cdef int index
    cdef Label** table = <Label**>arena_allocate(gen.arena, count * sizeof(Label*))
    while case != NULL:
        if case.test != NULL:
            fold_constant(gen, case.test, &constant)
            index = <int64_t>constant.payload.number - span.low
            if table[index] == NULL:
                table[index] = label
        case = case.next
        label += 1
    return emit_table(gen, table, span.low, count, default)


cdef int emit_table(Codegen* gen, Label** table, int32_t low, int count, Label* default) except -1 nogil:
    cdef int index
    if not gen.out.reachable:
        return 0
    emit_switch(gen.out, low, count)
    for index in range(count):
        emit_jump(gen.out, table[index] if table[index] != NULL else default)
        gen.out.reachable = True
    return 0


cdef uint32_t count_string_cases(Node* case) noexcept nogil:
    """Zero unless all are string literals."""
    cdef uint32_t count = 0
    while case != NULL:
        if case.test != NULL and case.test.kind != NODE_STRING:
            return 0
        count += case.test != NULL
        case = case.next
    return count


cdef int dispatch_by_string(Codegen* gen, Node* case, Label* label, Label* default, int subject) except -1 nogil:
    cdef Constant strings
    cdef uint32_t count = count_string_cases(case), index = 0
    cdef Label** table = <Label**>arena_allocate(gen.arena, count * sizeof(Label*))
    cdef Constant* items = set_list_constant(gen, 1 + count, &strings)
    items[0] = special_constant(UNDEFINED_BITS)
    while case != NULL:
        if case.test != NULL:
            table[index] = label
            index += 1
            set_string_constant(gen, case.test.name, &items[index])
        case = case.next
        label += 1
    load_accumulator(gen.out, subject)
    cdef int first = push_accumulator(gen)
    generate_constant(gen, &strings)
    push_accumulator(gen)
    invoke_helper(gen, HELPER_FIND_CASE, first)
    return emit_table(gen, table, 0, count, default)


cdef int dispatch_by_comparing(Codegen* gen, Node* case, Label* label, int subject) except -1 nogil:
    while case != NULL:
        if case.test != NULL:
            generate_value(gen, case.test)
            emit_jump_if_strict_equal(gen.out, subject, True, label)
        case = case.next
        label += 1
    return 0


cdef bint cases_might_assign(Node* case, Variable* variable) noexcept nogil:
    while case != NULL and not might_assign(case.test, variable):
        case = case.next
    return case != NULL


cdef int generate_switch(Codegen* gen, Node* node) except -1 nogil:
    cdef BlockState block
    cdef Control control
    cdef CaseRange span
    cdef int subject
    reset_completion(gen)
    if is_plain_register(node.test) and not cases_might_assign(node.body, node.test.data.variable):
        subject = node.test.data.variable.index
    else:
        subject = push_value(gen, node.test)
    begin_block(gen, node.data.scope, &block)
    push_control(gen, &control, CONTROL_BREAK, node)
    cdef Label* labels = <Label*>arena_allocate(gen.arena, count_nodes(node.body) * sizeof(Label))
    cdef Label* label = labels
    cdef Node* case = node.body
    while case != NULL and case.test != NULL:
        case = case.next
        label += 1
    cdef Label* default = label if case != NULL else &control.label
    if find_case_range(gen, node.body, &span):
        load_accumulator(gen.out, subject)
        dispatch_by_table(gen, node.body, labels, default, span)
    elif MIN_STRING_CASES <= count_string_cases(node.body) < UINT16_MAX:
        dispatch_by_string(gen, node.body, labels, default, subject)
    else:
        dispatch_by_comparing(gen, node.body, labels, subject)
    emit_jump(gen.out, default)
    case = node.body
    while case != NULL:
        bind_label(gen.out, labels)
        generate_statements(gen, case.body)
        case = case.next
        labels += 1
    pop_control(gen, &control)
    return end_block(gen, &block)


cdef int generate_catch(Codegen* gen, Node* node) except -1 nogil:
    cdef BlockState block
    cdef int error = push_accumulator(gen)
    begin_block(gen, node.data.scope, &block)
    if node.left != NULL:
        load_accumulator(gen.out, error)
        assign_accumulator(gen, node.left)
    reset_completion(gen)
    generate_statement(gen, node.body)
    return end_block(gen, &block)


cdef int generate_try_catch(Codegen* gen, Node* node) except -1 nogil:
    if node.left == NULL:
        return generate_statement(gen, node.body)
    cdef ProtectedRange protection
    cdef Label done = Label(0)
    begin_protected_range(gen, &protection)
    take_note(gen, NOTE_CAUGHT, node)
    generate_statement(gen, node.body)
    end_note(gen)
    begin_catching(gen, &protection, &done)
    generate_catch(gen, node.left)
    bind_label(gen.out, &done)
    gen.next_register = protection.saved_scope
    return 0


cdef int generate_try(Codegen* gen, Node* node) except -1 nogil:
    # https://tc39.es/ecma262/#sec-try-statement-runtime-semantics-evaluation
    reset_completion(gen)
    if node.right == NULL:
        return generate_try_catch(gen, node)
    cdef FinallyBlock block
    cdef int completion = 0
    begin_try_finally(gen, &block)
    generate_try_catch(gen, node)
    begin_finalizer(gen, &block)
    if gen.completion != 0:
        completion = push_register(gen, gen.completion)
        reset_completion(gen)
    generate_statement(gen, node.right)
    if gen.completion != 0:
        copy_register(gen.out, completion, gen.completion)
    return end_finalizer(gen, &block)


cdef int generate_with(Codegen* gen, Node* node) except -1 nogil:
    cdef BlockState block
    reset_completion(gen)
    generate_value(gen, node.left)
    mark_position(gen.out, node.start)
    invoke_helper_on_accumulator(gen, HELPER_TO_OBJECT)
    begin_block(gen, node.data.scope, &block)
    if node.data.scope.object != NULL:
        write_variable(gen, node.data.scope.object)
    generate_statement(gen, node.body)
    return end_block(gen, &block)


cdef int return_value(Codegen* gen, Node* node) except -1 nogil:
    cdef Label otherwise = Label(0)
    enter_expression(gen, node)
    while node.kind == NODE_CONDITIONAL:
        generate_branch(gen, node.test, False, &otherwise)
        return_value(gen, node.left)
        bind_label(gen.out, &otherwise)
        node = node.right
    generate_value(gen, node)
    if gen.function.flags & SYNTAX_ASYNC and gen.function.flags & SYNTAX_GENERATOR:
        await_accumulator(gen)
    return generate_exit(gen, CONTROL_RETURN, NULL)


cdef int generate_statement(Codegen* gen, Node* node) except -1 nogil:
    if not gen.out.reachable:
        return 0
    cdef BlockState block
    cdef Control control
    cdef int first = gen.next_register
    cdef uint8_t kind = node.kind
    enter_node(gen)
    take_note(gen, NOTE_STATEMENT, node)
    if kind not in (NODE_BLOCK, NODE_FUNCTION_DECLARATION, NODE_ERASED):
        mark_position(gen.out, node.start)
    if kind == NODE_EXPRESSION_STATEMENT:
        if gen.completion != 0:
            generate_into(gen, node.left, gen.completion)
        else:
            generate_effect(gen, node.left)
    elif kind == NODE_DECLARATION:
        generate_declaration(gen, node)
    elif kind == NODE_IF:
        generate_if(gen, node)
    elif kind == NODE_BLOCK:
        begin_block(gen, node.data.scope, &block)
        generate_statements(gen, node.body)
        end_block(gen, &block)
    elif kind == NODE_RETURN:
        if node.left != NULL:
            return_value(gen, node.left)
        else:
            generate_undefined(gen)
            generate_exit(gen, CONTROL_RETURN, NULL)
    elif kind in (NODE_WHILE, NODE_DO_WHILE, NODE_FOR, NODE_FOR_IN, NODE_FOR_OF):
        generate_loop(gen, node)
    elif kind == NODE_BREAK:
        generate_exit(gen, CONTROL_BREAK, node.data.target)
    elif kind == NODE_CONTINUE:
        generate_exit(gen, CONTROL_CONTINUE, node.data.target)
    elif kind == NODE_SWITCH:
        generate_switch(gen, node)
    elif kind == NODE_THROW:
        generate_value(gen, node.left)
        mark_position(gen.out, node.start)
        emit_throw(gen.out)
    elif kind == NODE_TRY:
        generate_try(gen, node)
    elif kind == NODE_LABELLED:
        push_control(gen, &control, CONTROL_BREAK, node)
        generate_statement(gen, node.body)
        pop_control(gen, &control)
    elif kind == NODE_FUNCTION_DECLARATION:
        if node.right != NULL:
            hoist_block_function(gen, node)
    elif kind == NODE_CLASS_DECLARATION:
        generate_class(gen, node, declared_name(gen, node.data.definition.name), 0)
        store_static_reference(gen, node.left)
    elif kind == NODE_WITH:
        generate_with(gen, node)
    elif kind == NODE_INITIALIZE_MEMBER:
        initialize_class_member(gen, node.data.target)
    elif kind == NODE_EXPORT:
        if node.body != NULL:
            generate_statement(gen, node.body)
    elif kind == NODE_EXPORT_VALUE:
        generate_named_value(gen, node.right, declared_name(gen, NULL))
        write_variable(gen, node.left.data.variable)
    elif kind == NODE_IMPORT:
        if gen.function.flags & SYNTAX_CELL:
            generate_cell_import(gen, node)
    elif kind == NODE_NAMESPACE:
        generate_namespace(gen, node)
    elif kind == NODE_ALIAS:
        generate_alias(gen, node)
    elif kind == NODE_DEBUGGER:
        # A debugger needs an instruction to stop at.
        emit_move(gen.out, UNDEFINED_REGISTER, SINK_REGISTER)
    gen.next_register = first
    return end_note(gen)


cdef int generate_statements(Codegen* gen, Node* node) except -1 nogil:
    while node != NULL:
        generate_statement(gen, node)
        node = node.next
    return 0
