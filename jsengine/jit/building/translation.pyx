# cython: infer_types=True
"""A translator reads the current instruction's operands, and gives the new accumulator if there is one."""

from jsengine.backend.workspace cimport append_to
from jsengine.bytecode.constants_gen cimport NEW_TARGET_REGISTER, SCOPE_REGISTER
from jsengine.bytecode.opcodes_gen cimport (
    OP_APPEND_ELEMENT, OP_BIT_NOT, OP_CALL, OP_CALL0, OP_CALL3, OP_CALL_HELPER, OP_CALL_WITH_ARRAY,
    OP_CHECK_CONSTRUCTING, OP_CHECK_INITIALIZED, OP_CLONE_ARRAY, OP_CLONE_SCOPE, OP_COERCE_THIS, OP_CONSTRUCT,
    OP_CONSTRUCT_WITH_ARRAY, OP_CREATE_ARRAY, OP_CREATE_CLOSURE, OP_CREATE_OBJECT, OP_DECREMENT, OP_DEFINE_ELEMENT,
    OP_DEFINE_PRIVATE, OP_DEFINE_PROPERTY, OP_DELETE, OP_EQUAL, OP_EXPONENTIATE, OP_FOR_IN_NEXT, OP_FOR_IN_PREPARE,
    OP_GET_ELEMENT, OP_GET_LENGTH, OP_GET_PRIVATE, OP_GET_PROPERTY, OP_GET_SUPER_PROPERTY, OP_GREATER_EQUAL, OP_IN,
    OP_INCREMENT, OP_INSTANCE_OF, OP_ITERATOR_CLOSE, OP_ITERATOR_OPEN, OP_ITERATOR_STEP, OP_JUMP, OP_JUMP_IF_EQUAL,
    OP_JUMP_IF_FALSY, OP_JUMP_IF_NULLISH, OP_JUMP_IF_SPECIAL, OP_JUMP_IF_TRUTHY, OP_LOAD_BOX, OP_LOAD_CONSTANT,
    OP_LOAD_FIXED_SLOT, OP_LOAD_GLOBAL, OP_LOAD_INT, OP_LOAD_REGISTER, OP_LOAD_SLOT, OP_LOAD_SPECIAL, OP_LOOP, OP_MOVE,
    OP_NEGATE, OP_NOT, OP_POP_SCOPE, OP_PUSH_SCOPE, OP_RETURN, OP_SET_ELEMENT, OP_SET_PRIVATE, OP_SET_PROPERTY,
    OP_SHIFT_RIGHT_UNSIGNED, OP_STORE_BOX, OP_STORE_GLOBAL, OP_STORE_REGISTER, OP_STORE_SLOT, OP_SUSPEND, OP_SWITCH,
    OP_TEST_TYPE, OP_THROW, OP_TO_NUMBER, OP_TO_PROPERTY_KEY, OP_TO_STRING, OP_TYPE_OF,
)
from jsengine.jit.building.arithmetic cimport (
    translate_arithmetic, translate_bit_not, translate_bitwise, translate_negation, translate_step, translate_to_key,
    translate_to_number,
)
from jsengine.jit.building.assembler cimport are_same, differ, no_values, store_traced, untouched_elements
from jsengine.jit.building.builder cimport (
    accumulator, builder_of, current_opcode, feedback_at, operand_at, read_operand, registers_of,
)
from jsengine.jit.building.calls cimport translate_call, translate_construction
from jsengine.jit.building.comparisons cimport translate_comparison, translate_instance_of, translate_type_test
from jsengine.jit.building.control cimport (
    fork_on_truth, jump_on, translate_not, translate_return, translate_suspend, translate_switch, translate_throw,
)
from jsengine.jit.building.creation cimport (
    build_array, translate_append, translate_closure, translate_helper, translate_object_literal,
)
from jsengine.jit.building.elements cimport translate_element
from jsengine.jit.building.enumeration cimport translate_for_in_next
from jsengine.jit.building.iteration cimport translate_iterator_close, translate_iterator_open, translate_iterator_step
from jsengine.jit.building.properties cimport (
    translate_length, translate_named_get, translate_private_get, translate_set,
)
from jsengine.jit.building.variables cimport (
    scope_at_depth, scope_slot, translate_clone_scope, translate_coerce_this, translate_load_box, translate_load_global,
    translate_load_slot, translate_push_scope, translate_store_global,
)
from jsengine.jit.building.walker cimport (
    all_registers, close_loop, continue_at, end_jump, instruction_at_offset, listed_operands, runtime1, runtime2,
    runtime3, strictness, throw_unless,
)
from jsengine.jit.graph.bytecode_map cimport ACCUMULATOR
from jsengine.jit.graph.image cimport report_fault
from jsengine.jit.graph.nodes cimport Graph, Node, emit1, int32_node, value_node
from jsengine.jit.graph.numbers_gen cimport DO_IS_NULLISH, TYPE_STRING
from jsengine.jit.graph.tables_gen cimport (
    RUN_CALL_WITH_ARRAY, RUN_CLONE_ARRAY, RUN_CONSTRUCT_WITH_ARRAY, RUN_DEFINE_KEYED, RUN_DEFINE_NAMED,
    RUN_DEFINE_PRIVATE, RUN_DELETE_KEYED, RUN_HAS_KEY, RUN_SET_BOX, RUN_START_ENUMERATION, RUN_STORE_NAMED,
    RUN_STORE_PRIVATE, RUN_TO_NUMBER, RUN_TO_NUMERIC, RUN_TO_STRING, RUN_TYPE_OF,
)


cdef Node* translate_variable(Graph* g, int opcode) noexcept nogil:
    if opcode == OP_PUSH_SCOPE:
        translate_push_scope(g, operand_at(g, 0))
    elif opcode == OP_POP_SCOPE:
        registers_of(g)[<int>SCOPE_REGISTER] = scope_at_depth(g, 1)
    elif opcode == OP_CLONE_SCOPE:
        translate_clone_scope(g)
    elif opcode in (OP_LOAD_SLOT, OP_LOAD_FIXED_SLOT):
        return translate_load_slot(g, scope_at_depth(g, operand_at(g, 0)), operand_at(g, 1))
    elif opcode == OP_STORE_SLOT:
        store_traced(g, scope_slot(g, operand_at(g, 1)), scope_at_depth(g, operand_at(g, 0)), accumulator(g))
    elif opcode == OP_LOAD_BOX:
        return translate_load_box(g, accumulator(g))
    elif opcode == OP_STORE_BOX:
        runtime2(g, RUN_SET_BOX, read_operand(g, 0), accumulator(g))
    elif opcode == OP_CHECK_INITIALIZED:
        throw_unless(g, differ(g, accumulator(g), g.hole))
        return accumulator(g)
    elif opcode == OP_STORE_GLOBAL:
        translate_store_global(g, operand_at(g, 0))
    else:
        return translate_load_global(g, operand_at(g, 0), opcode == OP_LOAD_GLOBAL)
    return NULL


cdef Node* translate_property(Graph* g, int opcode, Node* owner) noexcept nogil:
    if opcode == OP_GET_PROPERTY:
        return translate_named_get(g, owner, owner, operand_at(g, 1))
    elif opcode == OP_GET_SUPER_PROPERTY:
        return translate_named_get(g, owner, read_operand(g, 1), operand_at(g, 2))
    elif opcode == OP_GET_PRIVATE:
        return translate_private_get(g, owner, read_operand(g, 1), operand_at(g, 2))
    elif opcode == OP_GET_LENGTH:
        return translate_length(g, owner, operand_at(g, 1))
    elif opcode in (OP_SET_PROPERTY, OP_DEFINE_PROPERTY):
        function = RUN_STORE_NAMED if opcode == OP_SET_PROPERTY else RUN_DEFINE_NAMED
        translate_set(g, owner, NULL, operand_at(g, 1), function)
    elif opcode in (OP_SET_PRIVATE, OP_DEFINE_PRIVATE):
        function = RUN_STORE_PRIVATE if opcode == OP_SET_PRIVATE else RUN_DEFINE_PRIVATE
        translate_set(g, owner, read_operand(g, 1), operand_at(g, 2), function)
    elif opcode == OP_GET_ELEMENT:
        return translate_element(g, owner, accumulator(g), NULL)
    elif opcode == OP_SET_ELEMENT:
        translate_element(g, owner, read_operand(g, 1), accumulator(g))
    elif opcode == OP_DEFINE_ELEMENT:
        runtime3(g, RUN_DEFINE_KEYED, owner, read_operand(g, 1), accumulator(g))
    elif opcode == OP_DELETE:
        return runtime3(g, RUN_DELETE_KEYED, owner, accumulator(g), strictness(g))
    elif opcode == OP_IN:
        return runtime2(g, RUN_HAS_KEY, owner, accumulator(g))
    else:
        return translate_instance_of(g, owner, accumulator(g), operand_at(g, 1))
    return NULL


cdef Node* translate_operator(Graph* g, int opcode, Node* value) noexcept nogil:
    if opcode <= OP_EXPONENTIATE:
        return translate_arithmetic(g, read_operand(g, 0), value)
    elif opcode <= OP_SHIFT_RIGHT_UNSIGNED:
        return translate_bitwise(g, read_operand(g, 0), value)
    elif opcode <= OP_GREATER_EQUAL:
        return translate_comparison(g, opcode, read_operand(g, 0), value)
    elif opcode in (OP_INCREMENT, OP_DECREMENT):
        return translate_step(g, read_operand(g, 0), 1 if opcode == OP_INCREMENT else -1)
    elif opcode == OP_NEGATE:
        return translate_negation(g, value)
    elif opcode == OP_BIT_NOT:
        return translate_bit_not(g, value)
    elif opcode == OP_NOT:
        return translate_not(g, value)
    elif opcode == OP_TYPE_OF:
        return runtime1(g, RUN_TYPE_OF, value)
    elif opcode == OP_TEST_TYPE:
        return translate_type_test(g, value, operand_at(g, 0))
    elif opcode == OP_TO_STRING:
        return value if value.type == TYPE_STRING else runtime1(g, RUN_TO_STRING, value)
    elif opcode == OP_TO_PROPERTY_KEY:
        return translate_to_key(g, read_operand(g, 0), value)
    return translate_to_number(g, value, RUN_TO_NUMBER if opcode == OP_TO_NUMBER else RUN_TO_NUMERIC)


cdef void translate_control(Graph* g, int opcode, Node* value) noexcept nogil:
    if opcode == OP_JUMP:
        continue_at(g, instruction_at_offset(g, operand_at(g, 0)))
    elif opcode == OP_LOOP:
        close_loop(g, instruction_at_offset(g, operand_at(g, 0)))
    elif opcode in (OP_JUMP_IF_TRUTHY, OP_JUMP_IF_FALSY):
        end_jump(g, fork_on_truth(g, value, all_registers(g)), operand_at(g, 0), opcode == OP_JUMP_IF_TRUTHY)
    elif opcode == OP_JUMP_IF_SPECIAL:
        jump_on(g, are_same(g, value, value_node(g, <void*><size_t>operand_at(g, 0))), 1)
    elif opcode == OP_JUMP_IF_NULLISH:
        jump_on(g, emit1(g, DO_IS_NULLISH, value), 0)
    elif opcode == OP_SWITCH:
        translate_switch(g, value, operand_at(g, 0), operand_at(g, 1))
    elif opcode == OP_RETURN:
        translate_return(g, value)
    elif opcode == OP_THROW:
        translate_throw(g, value)
    else:
        jump_on(g, translate_comparison(g, opcode - OP_JUMP_IF_EQUAL + OP_EQUAL, read_operand(g, 0), value), 1)


cdef Node* translate_invocation(Graph* g, int opcode) noexcept nogil:
    arguments = no_values()
    if opcode <= OP_CALL3:
        for index in range(opcode - OP_CALL0):
            append_to(g.space, &arguments, read_operand(g, 2 + index))
    elif opcode in (OP_CALL, OP_CONSTRUCT):
        arguments = listed_operands(g, 2)
    elif untouched_elements(g, read_operand(g, 2)) != NULL:
        arguments = untouched_elements(g, read_operand(g, 2))[0]
    else:
        function = RUN_CALL_WITH_ARRAY if opcode == OP_CALL_WITH_ARRAY else RUN_CONSTRUCT_WITH_ARRAY
        return runtime3(g, function, read_operand(g, 0), read_operand(g, 1), read_operand(g, 2))
    slot = operand_at(g, builder_of(g).instruction.form.operand_count - 2)
    if opcode >= OP_CONSTRUCT:
        return translate_construction(g, read_operand(g, 0), read_operand(g, 1), arguments, slot)
    return translate_call(g, read_operand(g, 0), read_operand(g, 1), arguments, slot)


cdef Node* translate_other(Graph* g, int opcode) noexcept nogil:
    if opcode == OP_CALL_HELPER:
        return translate_helper(g, operand_at(g, 0), listed_operands(g, 1))
    elif opcode == OP_COERCE_THIS:
        translate_coerce_this(g)
    elif opcode == OP_CHECK_CONSTRUCTING:
        throw_unless(g, differ(g, registers_of(g)[<int>NEW_TARGET_REGISTER], g.undefined))
    elif opcode == OP_SUSPEND:
        translate_suspend(g, read_operand(g, 0), operand_at(g, 1))
    elif opcode == OP_CREATE_CLOSURE:
        return translate_closure(g, operand_at(g, 0))
    elif opcode == OP_CREATE_OBJECT:
        return translate_object_literal(g, operand_at(g, 0), listed_operands(g, 1))
    elif opcode == OP_CREATE_ARRAY:
        return build_array(g, listed_operands(g, 0))
    elif opcode == OP_CLONE_ARRAY:
        return runtime1(g, RUN_CLONE_ARRAY, value_node(g, feedback_at(g, operand_at(g, 0))))
    elif opcode == OP_APPEND_ELEMENT:
        translate_append(g, read_operand(g, 0), accumulator(g))
    elif opcode == OP_ITERATOR_OPEN:
        translate_iterator_open(g, operand_at(g, 0))
    elif opcode == OP_ITERATOR_STEP:
        return translate_iterator_step(g, operand_at(g, 0))
    elif opcode == OP_ITERATOR_CLOSE:
        translate_iterator_close(g, operand_at(g, 0), operand_at(g, 1))
    elif opcode == OP_FOR_IN_PREPARE:
        return runtime1(g, RUN_START_ENUMERATION, accumulator(g))
    elif opcode == OP_FOR_IN_NEXT:
        return translate_for_in_next(g, read_operand(g, 0))
    else:
        report_fault(g.image, "jsengine: the optimizer has no translator for an opcode")
    return NULL


cdef Node* translate_instruction(Graph* g) noexcept nogil:
    opcode = current_opcode(g)
    if opcode == OP_LOAD_REGISTER:
        return read_operand(g, 0)
    elif opcode == OP_STORE_REGISTER:
        registers_of(g)[operand_at(g, 0)] = accumulator(g)
    elif opcode == OP_MOVE:
        if operand_at(g, 1) != ACCUMULATOR:
            registers_of(g)[operand_at(g, 1)] = read_operand(g, 0)
    elif opcode == OP_LOAD_INT:
        return int32_node(g, operand_at(g, 0))
    elif opcode == OP_LOAD_SPECIAL:
        return value_node(g, <void*><size_t>operand_at(g, 0))
    elif opcode == OP_LOAD_CONSTANT:
        return value_node(g, feedback_at(g, operand_at(g, 0)))
    elif opcode <= OP_STORE_GLOBAL:
        return translate_variable(g, opcode)
    elif opcode <= OP_INSTANCE_OF:
        return translate_property(g, opcode, read_operand(g, 0))
    elif opcode <= OP_TO_PROPERTY_KEY:
        return translate_operator(g, opcode, accumulator(g))
    elif opcode <= OP_THROW:
        translate_control(g, opcode, accumulator(g))
    elif opcode <= OP_CONSTRUCT_WITH_ARRAY:
        return translate_invocation(g, opcode)
    else:
        return translate_other(g, opcode)
    return NULL
