"""Code for operators, as values and as conditions.

Chains such as a + b + c lean left and can be deeper than the stack. They are walked down with each node's unused `body`
set to its parent, and generated on the way back up.
"""

from libc.stdint cimport uint16_t, uint8_t

from jsengine.base.text cimport ascii_text, text_equals
from jsengine.bytecode.analysis cimport fold_constant, is_truthy_constant
from jsengine.bytecode.closures cimport generate_assigned_closure
from jsengine.bytecode.codegen cimport Codegen, enter_expression, generate_undefined, push_accumulator
from jsengine.bytecode.constants_gen cimport CALL_SITE_WORDS, TYPEOF_FUNCTION
from jsengine.bytecode.destructuring cimport generate_pattern
from jsengine.bytecode.emitter cimport (
    Label, bind_label, emit_comparing_jump, emit_operator, load_accumulator, mark_position, store_accumulator,
)
from jsengine.bytecode.expressions cimport (
    generate_constant, generate_effect, generate_into, generate_named_value, generate_operand, generate_value,
)
from jsengine.bytecode.format cimport CONSTANT_SPECIAL, Constant, FALSE_BITS, NULL_BITS, TRUE_BITS, UNDEFINED_BITS
from jsengine.bytecode.instructions_gen cimport (
    TESTED_TYPE_NAMES, emit_bit_not, emit_in, emit_instance_of, emit_jump, emit_jump_if_falsy, emit_jump_if_nullish,
    emit_jump_if_special, emit_jump_if_truthy, emit_load_special, emit_negate, emit_not, emit_test_type, emit_to_number,
    emit_to_numeric, emit_type_of,
)
from jsengine.bytecode.opcodes_gen cimport (
    OP_ADD, OP_DECREMENT, OP_EQUAL, OP_INCREMENT, OP_JUMP_IF_EQUAL, OP_LESS, OP_STRICT_EQUAL,
)
from jsengine.bytecode.pool cimport pool_blank_site
from jsengine.bytecode.references cimport (
    AssignmentTarget, TARGET_PATTERN, generate_delete, load_target, prepare_target, store_target,
)
from jsengine.bytecode.variables cimport is_plain_register, is_writable_register, load_identifier
from jsengine.syntax.ast cimport (
    NODE_BINARY, NODE_FUNCTION, NODE_IDENTIFIER, NODE_LOGICAL, NODE_MEMBER, NODE_NULL, NODE_PARENTHESIZED, NODE_PREFIX,
    NODE_SEQUENCE, NODE_STRING, NODE_UNARY, Name, Node, OPERATOR_ADD, OPERATOR_AND, OPERATOR_BIT_AND, OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR, OPERATOR_COALESCE, OPERATOR_DELETE, OPERATOR_EQUAL, OPERATOR_GREATER, OPERATOR_GREATER_EQUAL,
    OPERATOR_IN, OPERATOR_INCREMENT, OPERATOR_INSTANCEOF, OPERATOR_LESS, OPERATOR_LESS_EQUAL, OPERATOR_MULTIPLY,
    OPERATOR_NEGATE, OPERATOR_NONE, OPERATOR_NOT, OPERATOR_NOT_EQUAL, OPERATOR_OR, OPERATOR_PLUS,
    OPERATOR_SHIFT_RIGHT_UNSIGNED, OPERATOR_STRICT_EQUAL, OPERATOR_STRICT_NOT_EQUAL, OPERATOR_TYPEOF, OPERATOR_VOID,
    is_anonymous_definition,
)

cdef enum:
    NO_TYPE = -1


cdef uint16_t opcode_of(uint8_t operator) noexcept nogil:
    # The operators and the opcodes of each group are in the same order.
    if operator <= OPERATOR_SHIFT_RIGHT_UNSIGNED:
        return OP_ADD + (operator - OPERATOR_ADD)
    if operator <= OPERATOR_NOT_EQUAL:
        return OP_EQUAL
    if operator <= OPERATOR_STRICT_NOT_EQUAL:
        return OP_STRICT_EQUAL
    return OP_LESS + (operator - OPERATOR_LESS)


cdef inline bint is_equality(uint8_t operator) noexcept nogil:
    return OPERATOR_EQUAL <= operator <= OPERATOR_STRICT_NOT_EQUAL


cdef inline bint is_inequality(uint8_t operator) noexcept nogil:
    return operator == OPERATOR_NOT_EQUAL or operator == OPERATOR_STRICT_NOT_EQUAL


cdef uint8_t mirrored_operator(uint8_t operator) noexcept nogil:
    """The operator that gives the same for swapped operands, one of them a constant; or OPERATOR_NONE."""
    if operator == OPERATOR_LESS:
        return OPERATOR_GREATER
    if operator == OPERATOR_GREATER:
        return OPERATOR_LESS
    if operator == OPERATOR_LESS_EQUAL:
        return OPERATOR_GREATER_EQUAL
    if operator == OPERATOR_GREATER_EQUAL:
        return OPERATOR_LESS_EQUAL
    if is_equality(operator) or operator in (OPERATOR_MULTIPLY, OPERATOR_BIT_AND, OPERATOR_BIT_OR, OPERATOR_BIT_XOR):
        return operator
    return OPERATOR_NONE


cdef int move_constant_right(Codegen* gen, Node* node) except -1 nogil:
    """A constant on the right needs no register, and is where the special forms of comparison look for it."""
    cdef Constant constant
    if node.left.kind != NODE_BINARY and mirrored_operator(node.op) != OPERATOR_NONE:
        if fold_constant(gen, node.left, &constant):
            node.left, node.right = node.right, node.left
            node.op = mirrored_operator(node.op)
    return 0


cdef Node* descend_chain(Node* node, bint same_operator) noexcept nogil:
    """Returns the first operation of the chain that ends with `node`."""
    node.body = NULL
    while node.left.kind == node.kind and (node.left.op == node.op or not same_operator):
        node.left.body = node
        node = node.left
    return node


cdef int tested_type(Node* node) noexcept nogil:
    """For `typeof x === "name"` and its like, the operand of TestType."""
    if not is_equality(node.op) or node.right.kind != NODE_STRING:
        return NO_TYPE
    if node.left.kind != NODE_UNARY or node.left.op != OPERATOR_TYPEOF:
        return NO_TYPE
    cdef int index
    for index in range(TYPEOF_FUNCTION + 1):
        if text_equals(node.right.name.text, ascii_text(TESTED_TYPE_NAMES[index])):
            return index
    return NO_TYPE


cdef int generate_typeof_operand(Codegen* gen, Node* node) except -1 nogil:
    if node.kind == NODE_IDENTIFIER:
        return load_identifier(gen, node, True)
    return generate_value(gen, node)


cdef int generate_unary(Codegen* gen, Node* node) except -1 nogil:
    if node.op == OPERATOR_DELETE:
        return generate_delete(gen, node.left)
    if node.op == OPERATOR_VOID:
        generate_effect(gen, node.left)
        return generate_undefined(gen)
    if node.op == OPERATOR_TYPEOF:
        generate_typeof_operand(gen, node.left)
        return emit_type_of(gen.out)
    generate_value(gen, node.left)
    if node.op == OPERATOR_NOT:
        return emit_not(gen.out)
    mark_position(gen.out, node.position)
    if node.op == OPERATOR_PLUS:
        return emit_to_number(gen.out)
    if node.op == OPERATOR_NEGATE:
        return emit_negate(gen.out)
    return emit_bit_not(gen.out)


cdef int apply_operator(Codegen* gen, Node* node, int left) except -1 nogil:
    """Evaluates the right operand of a binary operator or a compound assignment, and combines the two."""
    generate_value(gen, node.right)
    mark_position(gen.out, node.position)
    if node.op == OPERATOR_IN:
        return emit_in(gen.out, left)
    if node.op == OPERATOR_INSTANCEOF:
        return emit_instance_of(gen.out, left, pool_blank_site(gen, CALL_SITE_WORDS))
    emit_operator(gen.out, opcode_of(node.op), left)
    if is_inequality(node.op):
        emit_not(gen.out)
    return 0


cdef int generate_nullish_test(Codegen* gen, Node* node) except -1 nogil:
    """Equal would take its slow path for nearly every operand."""
    cdef Label holds = Label(0), done = Label(0)
    generate_branch(gen, node, True, &holds)
    emit_load_special(gen.out, FALSE_BITS)
    emit_jump(gen.out, &done)
    bind_label(gen.out, &holds)
    emit_load_special(gen.out, TRUE_BITS)
    bind_label(gen.out, &done)
    return 0


cdef int start_binary_chain(Codegen* gen, Node* node) except -1 nogil:
    cdef Constant constant
    if fold_constant(gen, node, &constant):
        return generate_constant(gen, &constant)
    move_constant_right(gen, node)
    if node.right.kind == NODE_NULL and (node.op == OPERATOR_EQUAL or node.op == OPERATOR_NOT_EQUAL):
        return generate_nullish_test(gen, node)
    cdef int type_index = tested_type(node)
    if type_index == NO_TYPE:
        return apply_operator(gen, node, generate_operand(gen, node.left, node.right, NULL))
    generate_typeof_operand(gen, node.left.left)
    emit_test_type(gen.out, type_index)
    if is_inequality(node.op):
        emit_not(gen.out)
    return 0


cdef int generate_binary(Codegen* gen, Node* node) except -1 nogil:
    cdef int first = gen.next_register
    node = descend_chain(node, False)
    start_binary_chain(gen, node)
    while node.body != NULL:
        node = node.body
        gen.next_register = first
        apply_operator(gen, node, push_accumulator(gen))
    return 0


cdef int jump_if_decided(Codegen* gen, uint8_t operator, Label* target) except -1 nogil:
    if operator == OPERATOR_AND:
        return emit_jump_if_falsy(gen.out, target)
    if operator == OPERATOR_OR:
        return emit_jump_if_truthy(gen.out, target)
    return emit_jump_if_nullish(gen.out, False, target)


cdef int generate_logical(Codegen* gen, Node* node) except -1 nogil:
    cdef Label done = Label(0)
    node = descend_chain(node, True)
    generate_value(gen, node.left)
    while node != NULL:
        jump_if_decided(gen, node.op, &done)
        generate_value(gen, node.right)
        node = node.body
    bind_label(gen.out, &done)
    return 0


cdef Name* name_given_by(Node* target) noexcept nogil:
    return target.name if target.kind == NODE_IDENTIFIER and not target.flags & NODE_PARENTHESIZED else NULL


cdef int generate_plain_assignment(Codegen* gen, Node* target, Node* value, bint needs_value) except -1 nogil:
    cdef AssignmentTarget prepared
    cdef int source
    if not needs_value and is_writable_register(target) and not is_anonymous_definition(value):
        return generate_into(gen, value, target.data.variable.index)
    prepare_target(gen, target, value, False, &prepared)
    if prepared.kind != TARGET_PATTERN:
        if target.kind == NODE_MEMBER and value.kind == NODE_FUNCTION and is_anonymous_definition(value):
            generate_assigned_closure(gen, value.data.function, target.name)
        else:
            generate_named_value(gen, value, name_given_by(target))
        return store_target(gen, &prepared)
    source = generate_operand(gen, value, target, NULL)
    generate_pattern(gen, target, source, value)
    if needs_value:
        load_accumulator(gen.out, source)
    return 0


cdef int generate_assignment(Codegen* gen, Node* node, bint needs_value) except -1 nogil:
    # https://tc39.es/ecma262/#sec-assignment-operators-runtime-semantics-evaluation
    if node.op == OPERATOR_NONE:
        return generate_plain_assignment(gen, node.left, node.right, needs_value)
    cdef AssignmentTarget target
    cdef Label done = Label(0)
    prepare_target(gen, node.left, node.right, True, &target)
    if OPERATOR_AND <= node.op <= OPERATOR_COALESCE:
        load_target(gen, &target)
        jump_if_decided(gen, node.op, &done)
        generate_named_value(gen, node.right, name_given_by(node.left))
    elif is_plain_register(node.left):
        apply_operator(gen, node, generate_operand(gen, node.left, node.right, NULL))
    else:
        load_target(gen, &target)
        apply_operator(gen, node, push_accumulator(gen))
    store_target(gen, &target)
    bind_label(gen.out, &done)
    return 0


cdef int step_register(Codegen* gen, Node* node, int source) except -1 nogil:
    mark_position(gen.out, node.position)
    return emit_operator(gen.out, OP_INCREMENT if node.op == OPERATOR_INCREMENT else OP_DECREMENT, source)


cdef int push_numeric(Codegen* gen, Node* node) except -1 nogil:
    mark_position(gen.out, node.position)
    emit_to_numeric(gen.out)
    return push_accumulator(gen)


cdef int push_postfix_update(Codegen* gen, Node* node) except -1 nogil:
    cdef int variable = node.left.data.variable.index
    load_accumulator(gen.out, variable)
    cdef int old = push_numeric(gen, node)
    step_register(gen, node, old)
    store_accumulator(gen.out, variable)
    return old


cdef int generate_update(Codegen* gen, Node* node, bint needs_value) except -1 nogil:
    cdef AssignmentTarget target
    cdef bint needs_old = needs_value and not node.flags & NODE_PREFIX
    cdef int old
    prepare_target(gen, node.left, NULL, True, &target)
    if is_plain_register(node.left) and not needs_old:
        old = node.left.data.variable.index
    else:
        load_target(gen, &target)
        old = push_numeric(gen, node) if needs_old else push_accumulator(gen)
    step_register(gen, node, old)
    store_target(gen, &target)
    if needs_old:
        load_accumulator(gen.out, old)
    return 0


cdef int jump_on_truth(Codegen* gen, bint sense, Label* target) except -1 nogil:
    return emit_jump_if_truthy(gen.out, target) if sense else emit_jump_if_falsy(gen.out, target)


cdef bint branch_on_special(Codegen* gen, Node* node, bint sense, Label* target) except -1 nogil:
    cdef Constant constant
    if not is_equality(node.op) or not fold_constant(gen, node.right, &constant) or constant.kind != CONSTANT_SPECIAL:
        return False
    if node.op >= OPERATOR_STRICT_EQUAL:
        generate_value(gen, node.left)
        emit_jump_if_special(gen.out, constant.bits, sense, target)
    elif constant.bits == NULL_BITS or constant.bits == UNDEFINED_BITS:
        generate_value(gen, node.left)
        emit_jump_if_nullish(gen.out, sense, target)
    else:
        return False
    return True


cdef int branch_on_comparison(Codegen* gen, Node* node, bint sense, Label* target) except -1 nogil:
    move_constant_right(gen, node)
    sense = sense != is_inequality(node.op)
    cdef int type_index = tested_type(node)
    if type_index != NO_TYPE:
        generate_typeof_operand(gen, node.left.left)
        emit_test_type(gen.out, type_index)
        return jump_on_truth(gen, sense, target)
    if branch_on_special(gen, node, sense, target):
        return 0
    cdef int first = gen.next_register
    cdef int left = generate_operand(gen, node.left, node.right, NULL)
    generate_value(gen, node.right)
    mark_position(gen.out, node.position)
    gen.next_register = first
    return emit_comparing_jump(gen.out, OP_JUMP_IF_EQUAL + (opcode_of(node.op) - OP_EQUAL), left, sense, target)


cdef int branch_on_logical(Codegen* gen, Node* node, bint sense, Label* target) except -1 nogil:
    cdef Label skip = Label(0)
    cdef bint decisive = node.op == OPERATOR_OR
    cdef Label* decided = target if decisive == sense else &skip
    node = descend_chain(node, True)
    generate_branch(gen, node.left, decisive, decided)
    while node.body != NULL:
        generate_branch(gen, node.right, decisive, decided)
        node = node.body
    generate_branch(gen, node.right, sense, target)
    bind_label(gen.out, &skip)
    return 0


cdef int generate_branch(Codegen* gen, Node* node, bint sense, Label* target) except -1 nogil:
    cdef Constant constant
    enter_expression(gen, node)
    if node.kind == NODE_UNARY and node.op == OPERATOR_NOT:
        return generate_branch(gen, node.left, not sense, target)
    if node.kind == NODE_LOGICAL and node.op != OPERATOR_COALESCE:
        return branch_on_logical(gen, node, sense, target)
    if node.kind == NODE_BINARY and OPERATOR_EQUAL <= node.op <= OPERATOR_GREATER_EQUAL:
        return branch_on_comparison(gen, node, sense, target)
    if node.kind == NODE_SEQUENCE:
        node = node.left
        while node.next != NULL:
            generate_effect(gen, node)
            node = node.next
        return generate_branch(gen, node, sense, target)
    if not fold_constant(gen, node, &constant):
        generate_value(gen, node)
        return jump_on_truth(gen, sense, target)
    if is_truthy_constant(&constant) == sense:
        emit_jump(gen.out, target)
    return 0
