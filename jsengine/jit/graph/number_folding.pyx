# cython: infer_types=True
"""A float that is certainly whole, and small enough not to have been rounded, may be computed as an integer."""

from libc.math cimport INFINITY, fabs, floor
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t

from jsengine.backend.low.ir cimport IS_GREATER, IS_LESS
from jsengine.base.platform cimport double_bits, leading_zeros64
from jsengine.heap.value cimport MAX_SAFE_INTEGER
from jsengine.jit.graph.nodes cimport (
    Graph, Node, emit1, emit2, emit3, emit_comparison, float_node, has_trait, input_of, int32_node, is_constant_int32,
    nodes_of, number_in, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_FLOAT, AS_INT32, DO_ADD, DO_BIT_AND, DO_BIT_OR, DO_BIT_XOR, DO_BOOL_TO_INT32, DO_CEILING,
    DO_CHECKED_ADD, DO_CHECKED_MULTIPLY, DO_CHECKED_SCALE, DO_CHECKED_SMALL_SCALE, DO_CHECKED_SUBTRACT,
    DO_CLAMP_TO_BYTE, DO_COMPARE_FLOAT, DO_COMPARE_INT32, DO_COMPARE_WORD, DO_CONSTANT, DO_EXACT_ADD, DO_EXACT_MULTIPLY,
    DO_EXACT_SUBTRACT, DO_FLOAT_ADD, DO_FLOAT_DIVIDE, DO_FLOAT_MULTIPLY, DO_FLOAT_REMAINDER, DO_FLOAT_SUBTRACT,
    DO_FLOAT_TO_INT32, DO_FLOOR, DO_MAXIMUM, DO_MINIMUM, DO_MULTIPLY, DO_ODDBALL_TO_NUMBER, DO_POWER_REMAINDER,
    DO_ROTATE_RIGHT, DO_ROUND, DO_SAME_INT32, DO_SELECT_INT32, DO_SHIFT_LEFT, DO_SHIFT_RIGHT, DO_SHIFT_RIGHT_UNSIGNED,
    DO_SIGN_EXTEND, DO_SMALL_MULTIPLY, DO_SUBTRACT, DO_TO_FLOAT, DO_TO_INT32, DO_TRUNCATE, DO_TRUNCATED_QUOTIENT,
    DO_TRUNCATED_REMAINDER, DO_TRUNCATE_FLOAT, DO_UNBOX_INT32, DO_UNSIGNED_REMAINDER, DO_UNSIGNED_TO_FLOAT,
    DO_UNSIGNED_TO_INT32, DO_WHOLE_PART, DO_WORD_TO_INT32, DO_ZERO_EXTEND, IS_MODULAR, MAY_EXIT, TYPE_NUMBER,
)
from jsengine.jit.graph.ranges cimport (
    exact_range, fits_int32, is_difference, is_product, is_sum, range_of, without_check,
)
from jsengine.runtime.operations.conversions cimport double_to_int32

cdef enum:
    EXACT_BITS = 53
    DEEPEST_SUM = 12
    LARGEST_SMALL_FACTOR = 64
    SMALL_PRODUCT_BITS = 31 + 7


cdef void become(Graph* g, Node* node, int op, Node* operand) noexcept nogil:
    node.op, node.inputs = op, nodes_of(g, 1, operand)


cdef Node* fold_to_int32(Graph* g, Node* node) noexcept nogil:
    value = input_of(node, 0)
    if value.rep == AS_INT32:
        return value
    if value.op == DO_UNSIGNED_TO_FLOAT and has_trait(node.op, MAY_EXIT):
        become(g, node, DO_UNSIGNED_TO_INT32, input_of(value, 0))
    elif value.rep == AS_FLOAT and node.op == DO_TO_INT32:
        node.op = DO_FLOAT_TO_INT32
    return NULL


cdef int bit_length(uint64_t magnitude) noexcept nogil:
    return 64 - leading_zeros64(magnitude) if magnitude else 0


cdef int modular_form(int op) noexcept nogil:
    if op == DO_FLOAT_ADD:
        return DO_ADD
    return DO_SUBTRACT if op == DO_FLOAT_SUBTRACT else DO_MULTIPLY if op == DO_FLOAT_MULTIPLY else op


cdef int integer_bits(Node* node, int depth) noexcept nogil:
    """A bound on the bits in the magnitude of a number that is certainly whole; otherwise more than EXACT_BITS."""
    op = node.op
    if op == DO_CONSTANT and node.rep in (AS_INT32, AS_FLOAT):
        size = fabs(number_in(node))
        return bit_length(<uint64_t>size) if size <= MAX_SAFE_INTEGER and size == floor(size) else EXACT_BITS + 1
    if op == DO_UNSIGNED_TO_FLOAT:
        return 32
    if op == DO_CHECKED_SMALL_SCALE:
        return SMALL_PRODUCT_BITS
    if node.rep == AS_INT32 and fits_int32(range_of(node)):
        return bit_length(max(-range_of(node).low, range_of(node).high))
    if depth and (op in (DO_CHECKED_ADD, DO_CHECKED_SUBTRACT) or modular_form(op) != op):
        left = integer_bits(input_of(node, 0), depth - 1)
        right = integer_bits(input_of(node, 1), depth // 2) if left <= EXACT_BITS else left
        return left + right if op == DO_FLOAT_MULTIPLY else max(left, right) + 1
    return EXACT_BITS + 1


cdef bint has_small_integers(Node* node) noexcept nogil:
    for number in node.inputs.items[:2]:
        if number.rep != AS_INT32 and integer_bits(number, 0) > 32:
            return False
    return True


cdef Node* widened(Graph* g, Node* number) noexcept nogil:
    if number.op == DO_CONSTANT:
        return word_node(g, <int64_t>number_in(number))
    if number.rep == AS_INT32:
        return emit1(g, DO_SIGN_EXTEND, number)
    return emit1(g, DO_ZERO_EXTEND, input_of(number, 0))


cdef Node* fold_truncation(Graph* g, Node* node) noexcept nogil:
    value = input_of(node, 0)
    if value.rep != AS_FLOAT:
        return value if value.rep == AS_INT32 else NULL
    if value.op == DO_CONSTANT:
        return int32_node(g, double_to_int32(number_in(value)))
    if value.op == DO_UNSIGNED_TO_FLOAT:
        return input_of(value, 0)
    if modular_form(value.op) != value.op and integer_bits(value, DEEPEST_SUM) <= EXACT_BITS:
        left = emit1(g, DO_TRUNCATE_FLOAT, input_of(value, 0))
        return emit2(g, modular_form(value.op), left, emit1(g, DO_TRUNCATE_FLOAT, input_of(value, 1)))
    if value.op in (DO_FLOAT_DIVIDE, DO_FLOAT_REMAINDER, DO_POWER_REMAINDER) and has_small_integers(value):
        op = DO_TRUNCATED_QUOTIENT if value.op == DO_FLOAT_DIVIDE else DO_TRUNCATED_REMAINDER
        return emit2(g, op, widened(g, input_of(value, 0)), widened(g, input_of(value, 1)))
    node.op = DO_TRUNCATE_FLOAT
    return NULL


cdef Node* fold_unsigned(Graph* g, Node* node) noexcept nogil:
    value = input_of(node, 0)
    if value.op == DO_CONSTANT and value.data < 0 and node.rep == AS_FLOAT:
        return float_node(g, <uint32_t>value.data)
    return value if range_of(value).low >= 0 else NULL


cdef Node* fold_float_remainder(Graph* g, Node* node) noexcept nogil:
    dividend, divisor = input_of(node, 0), input_of(node, 1)
    if divisor.op != DO_CONSTANT or not 1 <= number_in(divisor) < INFINITY:
        return NULL
    if dividend.op == DO_UNSIGNED_TO_FLOAT and divisor.rep == AS_INT32:
        return emit2(g, DO_UNSIGNED_REMAINDER, input_of(dividend, 0), divisor)
    if double_bits(number_in(divisor)) << 12 == 0:
        node.op = DO_POWER_REMAINDER
    return NULL


cdef Node* extreme_int32(Graph* g, Node* left, int relation, Node* right) noexcept nogil:
    return emit3(g, DO_SELECT_INT32, emit_comparison(g, DO_COMPARE_INT32, left, relation, right), left, right)


cdef Node* fold_float_comparison(Graph* g, Node* node) noexcept nogil:
    left, right = input_of(node, 0), input_of(node, 1)
    if left.rep == AS_INT32 and right.rep == AS_INT32:
        return emit_comparison(g, DO_COMPARE_INT32, left, node.data, right)
    if DO_UNSIGNED_TO_FLOAT in (left.op, right.op) and has_small_integers(node):
        return emit_comparison(g, DO_COMPARE_WORD, widened(g, left), node.data, widened(g, right))
    return NULL


cdef int64_t computed(int op, int64_t left, int64_t right) noexcept nogil:
    if is_sum(op):
        return left + right
    if is_difference(op):
        return left - right
    if is_product(op):
        return left * right
    if op in (DO_BIT_AND, DO_BIT_OR, DO_BIT_XOR):
        return left & right if op == DO_BIT_AND else left | right if op == DO_BIT_OR else left ^ right
    if op == DO_SHIFT_LEFT:
        return <uint32_t>left << right
    return left >> right if op == DO_SHIFT_RIGHT else <int64_t>(<uint32_t>left >> right)


cdef Node* fold_rotation(Graph* g, Node* one, Node* other) noexcept nogil:
    up, down = one if one.op == DO_SHIFT_LEFT else other, other if one.op == DO_SHIFT_LEFT else one
    if up.op != DO_SHIFT_LEFT or down.op != DO_SHIFT_RIGHT_UNSIGNED or input_of(up, 0) != input_of(down, 0):
        return NULL
    count = input_of(down, 1)
    if count.op != DO_CONSTANT or not is_constant_int32(input_of(up, 1), 32 - count.data):
        return NULL
    return emit2(g, DO_ROTATE_RIGHT, input_of(up, 0), count)


cdef Node* fold_integer_operation(Graph* g, Node* node) noexcept nogil:
    left, right, op = input_of(node, 0), input_of(node, 1), node.op
    if has_trait(op, MAY_EXIT) and fits_int32(exact_range(node)):
        node.op = DO_EXACT_ADD if is_sum(op) else DO_EXACT_SUBTRACT if is_difference(op) else DO_EXACT_MULTIPLY
        node.state = NULL
    if right.op != DO_CONSTANT:
        return fold_rotation(g, left, right) if op in (DO_BIT_OR, DO_BIT_XOR) else NULL
    if left.op == DO_CONSTANT:
        result = computed(op, left.data, right.data)
        return int32_node(g, result) if has_trait(op, IS_MODULAR) or result == <int32_t>result else NULL
    if op == DO_MULTIPLY or right.data != (-1 if op == DO_BIT_AND else <int>is_product(op)):
        return NULL
    # `x | 0` must stay in sight of a checked x, as it is what says that an overflow does not matter.
    if not has_trait(op, IS_MODULAR) or without_check(left.op) == left.op:
        return left
    become(g, node, DO_SAME_INT32, left)
    return NULL


cdef Node* fold_checked_multiply(Graph* g, Node* node) noexcept nogil:
    for index in range(2):
        one, other = input_of(node, index), input_of(node, 1 - index)
        if other.op == DO_CONSTANT and other.data > 0:
            node.op = DO_CHECKED_SMALL_SCALE if other.data <= LARGEST_SMALL_FACTOR else DO_CHECKED_SCALE
            node.inputs = nodes_of(g, 2, one, other)
            return fold_integer_operation(g, node)
    if range_of(input_of(node, 0)).low >= 0 and range_of(input_of(node, 1)).low >= 0:
        node.op = DO_CHECKED_SCALE
        return fold_integer_operation(g, node)
    if fits_int32(exact_range(node)):
        node.op = DO_SMALL_MULTIPLY
    return NULL


cdef Node* fold_number(Graph* g, Node* node) noexcept nogil:
    op, value = node.op, input_of(node, 0)
    if op in (DO_TO_INT32, DO_UNBOX_INT32, DO_FLOAT_TO_INT32):
        return fold_to_int32(g, node)
    elif op == DO_TO_FLOAT:
        return value if value.rep in (AS_INT32, AS_FLOAT) else NULL
    elif op == DO_ODDBALL_TO_NUMBER:
        if value.rep == AS_BOOL:
            return emit1(g, DO_BOOL_TO_INT32, value)
        return value if value.type == TYPE_NUMBER else NULL
    elif op in (DO_TRUNCATE, DO_TRUNCATE_FLOAT):
        return fold_truncation(g, node)
    elif op in (DO_UNSIGNED_TO_FLOAT, DO_UNSIGNED_TO_INT32):
        return fold_unsigned(g, node)
    elif op == DO_SIGN_EXTEND:
        return word_node(g, value.data) if value.op == DO_CONSTANT and value.data >= 0 else NULL
    elif op == DO_WORD_TO_INT32:
        return int32_node(g, value.data) if value.op == DO_CONSTANT and 0 <= value.data <= INT32_MAX else NULL
    elif op in (DO_FLOOR, DO_CEILING, DO_WHOLE_PART, DO_ROUND):
        return value if value.rep == AS_INT32 else NULL
    elif op == DO_FLOAT_REMAINDER:
        return fold_float_remainder(g, node)
    elif op in (DO_MAXIMUM, DO_MINIMUM):
        if value.rep == AS_INT32 and input_of(node, 1).rep == AS_INT32:
            return extreme_int32(g, value, IS_GREATER if op == DO_MAXIMUM else IS_LESS, input_of(node, 1))
    elif op == DO_CLAMP_TO_BYTE:
        if value.rep == AS_INT32:
            return extreme_int32(g, extreme_int32(g, value, IS_GREATER, int32_node(g, 0)), IS_LESS, int32_node(g, 0xFF))
    elif op == DO_COMPARE_FLOAT:
        return fold_float_comparison(g, node)
    elif op == DO_CHECKED_MULTIPLY:
        return fold_checked_multiply(g, node)
    elif DO_ADD <= op <= DO_CHECKED_SMALL_SCALE and op not in (DO_UNSIGNED_REMAINDER, DO_ROTATE_RIGHT):
        return fold_integer_operation(g, node)
    return NULL
