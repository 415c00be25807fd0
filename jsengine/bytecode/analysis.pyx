"""Constant folding, and the search for assignments that lets a variable's own register serve as an operand."""

from libc.math cimport INFINITY, NAN, isnan
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, uint32_t, uint8_t

from jsengine.base.platform cimport double_bits
from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.format cimport (
    CONSTANT_NUMBER, CONSTANT_STRING, Constant, FALSE_BITS, NULL_BITS, TRUE_BITS, UNDEFINED_BITS,
)
from jsengine.bytecode.pool cimport (
    MEANS_INFINITY, MEANS_NAN, MEANS_UNDEFINED, NameMeaning, name_record, number_constant, set_string_constant,
    special_constant,
)
from jsengine.syntax.ast cimport (
    LOCATION_GLOBAL, NODE_ASSIGNED, NODE_BIGINT, NODE_BINARY, NODE_CLASS, NODE_DYNAMIC, NODE_FALSE, NODE_FUNCTION,
    NODE_IDENTIFIER, NODE_INITIALIZES, NODE_NULL, NODE_NUMBER, NODE_STRING, NODE_TEMPLATE, NODE_TRUE, NODE_UNARY,
    NODE_UPDATE, Node, OPERATOR_ADD, OPERATOR_BIT_AND, OPERATOR_BIT_NOT, OPERATOR_BIT_OR, OPERATOR_DIVIDE,
    OPERATOR_MULTIPLY, OPERATOR_NEGATE, OPERATOR_NOT, OPERATOR_PLUS, OPERATOR_SHIFT_LEFT, OPERATOR_SUBTRACT,
    OPERATOR_VOID, VARIABLE_ASSIGNED, VARIABLE_HIDDEN, VARIABLE_PARAMETER, Variable, is_constant_variable,
)

cdef enum:
    MAX_FOLDING_DEPTH = 4
    # A larger expression is taken to assign everything, which costs one Move.
    MAX_SEARCHED_NODES = 64
    SHIFT_MASK = 31


cdef bint is_int32_constant(const Constant* constant) noexcept nogil:
    if constant.kind != CONSTANT_NUMBER:
        return False
    cdef double number = constant.payload.number
    return INT32_MIN <= number <= INT32_MAX and double_bits(<double><int32_t>number) == double_bits(number)


cdef bint is_truthy_constant(const Constant* constant) noexcept nogil:
    if constant.kind == CONSTANT_NUMBER:
        return constant.payload.number != 0 and not isnan(constant.payload.number)
    if constant.kind == CONSTANT_STRING:
        return constant.payload.text.length != 0
    return constant.bits == TRUE_BITS


cdef bint fold_global(Codegen* gen, Node* node, Constant* constant) except -1 nogil:
    """Three globals can be neither changed nor shadowed by a script's own declarations."""
    if node.data.variable.location != LOCATION_GLOBAL or node.flags & NODE_DYNAMIC:
        return False
    cdef NameMeaning meaning = name_record(gen, node.name).meaning
    if meaning == MEANS_UNDEFINED:
        constant[0] = special_constant(UNDEFINED_BITS)
    elif meaning == MEANS_NAN:
        constant[0] = number_constant(NAN)
    elif meaning == MEANS_INFINITY:
        constant[0] = number_constant(INFINITY)
    else:
        return False
    return True


cdef bint fold_unary(uint8_t operator, Constant* constant) noexcept nogil:
    if operator == OPERATOR_VOID:
        constant[0] = special_constant(UNDEFINED_BITS)
    elif operator == OPERATOR_NOT:
        constant[0] = special_constant(FALSE_BITS if is_truthy_constant(constant) else TRUE_BITS)
    elif operator == OPERATOR_NEGATE and constant.kind == CONSTANT_NUMBER and not isnan(constant.payload.number):
        constant.payload.number = -constant.payload.number
    elif operator == OPERATOR_BIT_NOT and is_int32_constant(constant):
        constant.payload.number = ~<int32_t>constant.payload.number
    else:
        return operator == OPERATOR_PLUS and constant.kind == CONSTANT_NUMBER
    return True


cdef bint fold_binary(uint8_t operator, Constant* left, const Constant* right) noexcept nogil:
    if left.kind != CONSTANT_NUMBER or right.kind != CONSTANT_NUMBER:
        return False
    cdef double a = left.payload.number
    cdef double b = right.payload.number
    if operator == OPERATOR_ADD:
        a += b
    elif operator == OPERATOR_SUBTRACT:
        a -= b
    elif operator == OPERATOR_MULTIPLY:
        a *= b
    elif operator == OPERATOR_DIVIDE:
        a /= b
    elif not is_int32_constant(left) or not is_int32_constant(right):
        return False
    elif operator == OPERATOR_BIT_OR:
        a = <int32_t>a | <int32_t>b
    elif operator == OPERATOR_BIT_AND:
        a = <int32_t>a & <int32_t>b
    elif operator == OPERATOR_SHIFT_LEFT:
        a = <int32_t>(<uint32_t><int32_t>a << (<int32_t>b & SHIFT_MASK))
    else:
        return False
    left.payload.number = NAN if isnan(a) else a
    return True


cdef bint fold_within(Codegen* gen, Node* node, Constant* constant, int depth) except -1 nogil:
    cdef Constant right
    if node.kind == NODE_IDENTIFIER:
        return fold_global(gen, node, constant)
    elif node.kind == NODE_NUMBER:
        constant[0] = number_constant(node.data.number)
    elif node.kind == NODE_STRING:
        set_string_constant(gen, node.name, constant)
    elif node.kind == NODE_NULL:
        constant[0] = special_constant(NULL_BITS)
    elif node.kind == NODE_TRUE:
        constant[0] = special_constant(TRUE_BITS)
    elif node.kind == NODE_FALSE:
        constant[0] = special_constant(FALSE_BITS)
    elif node.kind == NODE_UNARY:
        return depth > 0 and fold_within(gen, node.left, constant, depth - 1) and fold_unary(node.op, constant)
    elif node.kind == NODE_BINARY:
        return (
            depth > 0
            and fold_within(gen, node.left, constant, depth - 1)
            and fold_within(gen, node.right, &right, depth - 1)
            and fold_binary(node.op, constant, &right)
        )
    else:
        return False
    return True


cdef bint fold_constant(Codegen* gen, Node* node, Constant* constant) except -1 nogil:
    return fold_within(gen, node, constant, MAX_FOLDING_DEPTH)


cdef bint search_assignment(Node* node, Variable* variable, int* budget) noexcept nogil:
    while node != NULL:
        budget[0] -= 1
        if budget[0] < 0 or node.kind == NODE_CLASS:
            return True
        if node.kind == NODE_IDENTIFIER:
            if node.data.variable == variable and node.flags & (NODE_ASSIGNED | NODE_INITIALIZES):
                return True
        elif (
            search_assignment(node.left, variable, budget)
            or search_assignment(node.right, variable, budget)
            or search_assignment(node.test, variable, budget)
        ):
            return True
        node = node.next
    return False


cdef bint might_assign(Node* node, Variable* variable) noexcept nogil:
    # No inner function can reach a register, so only an assignment in plain sight can write one.
    if node == NULL or variable.kind == VARIABLE_HIDDEN or is_constant_variable(variable):
        return False
    if variable.kind == VARIABLE_PARAMETER and not variable.flags & VARIABLE_ASSIGNED:
        return False
    cdef int budget = MAX_SEARCHED_NODES
    return search_assignment(node, variable, &budget)


cdef bint may_run_code(Node* node) noexcept nogil:
    if node == NULL or node.kind <= NODE_FALSE or node.kind == NODE_FUNCTION:
        return False
    return node.kind != NODE_IDENTIFIER or node.data.variable.location == LOCATION_GLOBAL or node.flags & NODE_DYNAMIC


cdef bint gives_primitive(Node* node) noexcept nogil:
    return node.kind in (
        NODE_NUMBER, NODE_STRING, NODE_BIGINT, NODE_NULL, NODE_TRUE, NODE_FALSE, NODE_TEMPLATE, NODE_UNARY, NODE_UPDATE,
        NODE_BINARY,
    )


cdef uint32_t count_nodes(Node* node) noexcept nogil:
    cdef uint32_t count = 0
    while node != NULL:
        count += 1
        node = node.next
    return count
