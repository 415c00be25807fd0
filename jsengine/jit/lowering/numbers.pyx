# cython: infer_types=True
"""In the turns of a bulk loop, an operation must be a few instructions that have vector forms, with no branch."""

from libc.math cimport NAN
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t

from jsengine.backend.low.division cimport is_handy_divisor, low_division
from jsengine.backend.low.ir cimport (
    IS_AT_LEAST, IS_BELOW, IS_EQUAL, IS_GREATER, IS_LESS, IS_NOT_ABOVE, IS_UNEQUAL, IS_UNORDERED, LOW_ABSOLUTE, LOW_ADD,
    LOW_AND, LOW_BITS_OF_SINGLE, LOW_CEILING, LOW_CHECKED_ADD, LOW_DIVIDE, LOW_FLOAT, LOW_FLOOR, LOW_INT32,
    LOW_LEADING_ZEROS, LOW_LOW_HALF, LOW_MAXIMUM, LOW_MINIMUM, LOW_MULTIPLY, LOW_NEGATE, LOW_OR, LOW_REINTERPRET,
    LOW_REMAINDER, LOW_REVERSE_BYTES, LOW_ROTATE_RIGHT, LOW_ROUND_EVEN, LOW_ROUND_INWARD, LOW_SHIFT_LEFT,
    LOW_SHIFT_RIGHT_UNSIGNED, LOW_SIGN_EXTEND, LOW_SINGLE_OF_BITS, LOW_SUBTRACT, LOW_TO_INTEGER, LOW_UNSIGNED_DIVIDE,
    LOW_UNSIGNED_REMAINDER, LOW_WORD, LOW_XOR, LOW_ZERO_EXTEND, LowFunction, LowValue, call_native, fall_into, jump_if,
    low_binary, low_copy, low_float, low_immediate, low_int32, low_select, low_test, low_unary, low_word, negated,
    new_low_block, test_against,
)
from jsengine.builtins.numbers.math cimport next_random
from jsengine.heap.value cimport DOUBLE_OFFSET, INT_TAG, UNDEFINED, from_number
from jsengine.jit.graph.nodes cimport Node, has_trait, input_of
from jsengine.jit.graph.numbers_gen cimport (
    DO_BITS_OF_DOUBLE, DO_BITS_OF_SINGLE, DO_BIT_AND, DO_CEILING, DO_CHECKED_DIVIDE, DO_CHECKED_MULTIPLY,
    DO_CHECKED_REMAINDER, DO_CLAMP_TO_BYTE, DO_DOUBLE_OF_BITS, DO_FLOAT_ADD, DO_FLOAT_NEGATE, DO_FLOAT_REMAINDER,
    DO_FLOAT_TO_INT32, DO_FLOOR, DO_LEADING_ZEROS, DO_MATH_FUNCTION, DO_ODDBALL_TO_NUMBER, DO_POWER, DO_POWER_REMAINDER,
    DO_RANDOM, DO_REVERSE_INT32, DO_REVERSE_WORD, DO_ROTATE_RIGHT, DO_ROUND, DO_ROUND_TO_SINGLE, DO_SIGN_EXTEND,
    DO_SINGLE_OF_BITS, DO_SMALL_MULTIPLY, DO_TO_FLOAT, DO_TO_INT32, DO_TRUNCATE, DO_TRUNCATED_QUOTIENT,
    DO_TRUNCATED_REMAINDER, DO_TRUNCATE_FLOAT, DO_UNBOX_INT32, DO_UNSIGNED_REMAINDER, DO_UNSIGNED_TO_FLOAT,
    DO_UNSIGNED_TO_INT32, DO_WHOLE_PART, DO_WORD_TO_INT32, DO_ZERO_EXTEND, MAY_EXIT,
)
from jsengine.jit.graph.ranges cimport is_difference, is_product, is_sum
from jsengine.jit.lowering.conditions cimport cell_test, check_test, int32_test, number_test
from jsengine.jit.lowering.exits cimport current_exit
from jsengine.jit.lowering.values cimport Lowering, bits_of_float, finish_with, float_of, operand_value, variable_from
from jsengine.runtime.operations.conversions cimport huge_double_to_int32
from jsengine.runtime.operations.operators cimport exponentiate, number_remainder


cdef extern from *:
    const double TWO_TO_THE_32 "4294967296.0"
    # Any float below it converts to 64 bits.
    const double CONVERTIBLE "9.0e18"


cdef LowValue* low_half(LowFunction* f, LowValue* word) noexcept nogil:
    return low_unary(f, LOW_LOW_HALF, LOW_INT32, word)


cdef LowValue* sign_extended(LowFunction* f, LowValue* small) noexcept nogil:
    if small.is_constant:
        return low_word(f, <int64_t><int32_t>small.bits)
    return low_unary(f, LOW_SIGN_EXTEND, LOW_WORD, small)


cdef LowValue* float_operation(LowFunction* f, int operation, LowValue* number) noexcept nogil:
    return low_unary(f, operation, LOW_FLOAT, number)


cdef LowValue* with_float(LowFunction* f, int operation, LowValue* left, double right) noexcept nogil:
    return low_binary(f, operation, left, low_float(f, right))


cdef LowValue* untagged_double(LowFunction* f, LowValue* value) noexcept nogil:
    return float_operation(f, LOW_REINTERPRET, low_immediate(f, LOW_ADD, value, -DOUBLE_OFFSET))


cdef LowValue* lower_to_float(Lowering* l, LowValue* value) noexcept nogil:
    f, done = l.function, new_low_block(l.function, False)
    bits = low_immediate(f, LOW_ADD, value, -DOUBLE_OFFSET)
    result = variable_from(f, float_operation(f, LOW_REINTERPRET, bits))
    jump_if(f, test_against(f, bits, IS_BELOW, INT_TAG - DOUBLE_OFFSET), done, True)
    check_test(l, test_against(f, bits, IS_BELOW, -DOUBLE_OFFSET))
    finish_with(f, result, float_of(f, low_half(f, bits)), done)
    return result


cdef LowValue* truncate_straight(LowFunction* f, LowValue* number) noexcept nogil:
    """The remainder by 2**32 is exact, and NaN for an infinity."""
    whole = float_operation(f, LOW_ROUND_INWARD, number)
    turns = float_operation(f, LOW_FLOOR, with_float(f, LOW_MULTIPLY, whole, 1 / TWO_TO_THE_32))
    rest = low_binary(f, LOW_SUBTRACT, whole, with_float(f, LOW_MULTIPLY, turns, TWO_TO_THE_32))
    rest = low_select(f, low_test(IS_UNORDERED, rest, rest), low_float(f, 0), rest)
    bits = low_unary(f, LOW_TO_INTEGER, LOW_INT32, with_float(f, LOW_SUBTRACT, rest, TWO_TO_THE_32 / 2))
    return low_immediate(f, LOW_XOR, bits, 1U << 31)


cdef LowValue* lower_float_truncation(Lowering* l, LowValue* number) noexcept nogil:
    f, done = l.function, new_low_block(l.function, False)
    if l.failure != NULL:
        return truncate_straight(f, number)
    result = variable_from(f, low_half(f, low_unary(f, LOW_TO_INTEGER, LOW_WORD, number)))
    jump_if(f, low_test(IS_LESS, float_operation(f, LOW_ABSOLUTE, number), low_float(f, CONVERTIBLE)), done, True)
    finish_with(f, result, call_native(f, LOW_INT32, <void*>huge_double_to_int32, number, NULL), done)
    return result


cdef LowValue* lower_truncation(Lowering* l, LowValue* value) noexcept nogil:
    f, done = l.function, new_low_block(l.function, False)
    result = variable_from(f, low_half(f, value))
    jump_if(f, int32_test(f, value), done, True)
    check_test(l, number_test(f, value))
    finish_with(f, result, lower_float_truncation(l, untagged_double(f, value)), done)
    return result


cdef LowValue* lower_oddball(Lowering* l, LowValue* value) noexcept nogil:
    f, done, result = l.function, new_low_block(l.function, False), variable_from(l.function, value)
    jump_if(f, number_test(f, value), done, False)
    check_test(l, negated(cell_test(f, value)))
    small = low_immediate(f, LOW_OR, low_immediate(f, LOW_AND, value, 1), INT_TAG)
    not_a_number = low_word(f, <uint64_t>from_number(NAN))
    is_undefined = test_against(f, value, IS_EQUAL, <uint64_t>UNDEFINED)
    finish_with(f, result, low_select(f, is_undefined, not_a_number, small), done)
    return result


cdef LowValue* lower_clamp(LowFunction* f, LowValue* number) noexcept nogil:
    number = low_select(f, low_test(IS_GREATER, number, low_float(f, 0)), number, low_float(f, 0))
    number = low_select(f, low_test(IS_LESS, number, low_float(f, 255)), number, low_float(f, 255))
    return low_unary(f, LOW_TO_INTEGER, LOW_INT32, float_operation(f, LOW_ROUND_EVEN, number))


cdef LowValue* lower_conversion(Lowering* l, int op, LowValue* value) noexcept nogil:
    f = l.function
    if op in (DO_TO_INT32, DO_UNBOX_INT32, DO_WORD_TO_INT32):
        if op != DO_UNBOX_INT32:
            fits = int32_test(f, value) if op == DO_TO_INT32 else test_against(f, value, IS_NOT_ABOVE, INT32_MAX)
            check_test(l, fits)
        return low_half(f, value)
    elif op == DO_TO_FLOAT:
        return lower_to_float(l, value)
    elif op == DO_TRUNCATE:
        return lower_truncation(l, value)
    elif op == DO_TRUNCATE_FLOAT:
        return lower_float_truncation(l, value)
    elif op == DO_ODDBALL_TO_NUMBER:
        return lower_oddball(l, value)
    elif op == DO_FLOAT_TO_INT32:
        whole = low_unary(f, LOW_TO_INTEGER, LOW_INT32, value)
        check_test(l, low_test(IS_EQUAL, bits_of_float(f, float_of(f, whole)), bits_of_float(f, value)))
        return whole
    elif op == DO_CLAMP_TO_BYTE:
        return lower_clamp(f, value)
    elif op == DO_UNSIGNED_TO_FLOAT:
        if l.failure != NULL:
            return with_float(f, LOW_ADD, float_of(f, low_immediate(f, LOW_XOR, value, 1U << 31)), TWO_TO_THE_32 / 2)
        return float_of(f, low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, value))
    elif op == DO_UNSIGNED_TO_INT32:
        check_test(l, test_against(f, value, IS_AT_LEAST, 0))
    elif op in (DO_SIGN_EXTEND, DO_ZERO_EXTEND):
        return low_unary(f, LOW_SIGN_EXTEND if op == DO_SIGN_EXTEND else LOW_ZERO_EXTEND, LOW_WORD, value)
    elif op in (DO_LEADING_ZEROS, DO_BITS_OF_SINGLE):
        return low_unary(f, LOW_LEADING_ZEROS if op == DO_LEADING_ZEROS else LOW_BITS_OF_SINGLE, LOW_INT32, value)
    elif op in (DO_SINGLE_OF_BITS, DO_DOUBLE_OF_BITS):
        return float_operation(f, LOW_SINGLE_OF_BITS if op == DO_SINGLE_OF_BITS else LOW_REINTERPRET, value)
    elif op == DO_BITS_OF_DOUBLE:
        return bits_of_float(f, value)
    elif op in (DO_REVERSE_INT32, DO_REVERSE_WORD):
        return low_unary(f, LOW_REVERSE_BYTES, value.type, value)
    return low_copy(f, value) if value.is_constant else value


cdef int integer_operation(int op) noexcept nogil:
    if is_sum(op) or is_difference(op):
        return LOW_ADD if is_sum(op) else LOW_SUBTRACT
    return LOW_MULTIPLY if is_product(op) else op - DO_BIT_AND + LOW_AND


cdef LowValue* lower_checked(Lowering* l, int operation, LowValue* left, LowValue* right) noexcept nogil:
    f = l.function
    if l.refusal == NULL:
        result = low_binary(f, operation - LOW_ADD + LOW_CHECKED_ADD, left, right)
        f.block.last.exit = current_exit(l)
        return result
    result = low_binary(f, operation, left, right)
    exact = low_binary(f, operation, sign_extended(f, left), sign_extended(f, right))
    check_test(l, low_test(IS_EQUAL, sign_extended(f, result), exact))
    return result


cdef void check_no_minus_zero(Lowering* l, LowValue* result, LowValue* first, LowValue* second) noexcept nogil:
    """A result of 0 is -0 if either of those is negative."""
    f, done = l.function, new_low_block(l.function, False)
    if l.failure != NULL:
        signs = low_binary(f, LOW_OR, first, second)
        signs = low_select(f, test_against(f, result, IS_EQUAL, 0), signs, low_int32(f, 0))
        check_test(l, test_against(f, signs, IS_AT_LEAST, 0))
        return
    jump_if(f, test_against(f, result, IS_UNEQUAL, 0), done, True)
    check_test(l, test_against(f, low_binary(f, LOW_OR, first, second), IS_AT_LEAST, 0))
    fall_into(f, done)


cdef LowValue* divided(Lowering* l, int operation, LowValue* left, LowValue* right) noexcept nogil:
    """LLVM knows better ways, and vector forms."""
    if l.graph.image.request.thorough:
        return low_binary(l.function, operation, left, right)
    return low_division(l.function, operation, left, right)


cdef LowValue* lower_division(Lowering* l, int op, LowValue* left, LowValue* right) noexcept nogil:
    f = l.function
    if not right.is_constant or <int32_t>right.bits <= 0:
        is_positive = test_against(f, right, IS_GREATER, 0)
        check_test(l, is_positive)
        # A trial goes on after a failure, and must not divide by zero then.
        right = low_select(f, is_positive, right, low_int32(f, 1)) if l.failure != NULL else right
    if op == DO_CHECKED_REMAINDER:
        result = divided(l, LOW_REMAINDER, left, right)
        check_no_minus_zero(l, result, left, left)
    else:
        result = divided(l, LOW_DIVIDE, left, right)
        check_test(l, low_test(IS_EQUAL, low_binary(f, LOW_MULTIPLY, result, right), left))
    return result


cdef LowValue* lower_truncated_division(Lowering* l, int op, LowValue* left, LowValue* right) noexcept nogil:
    cdef int operation = LOW_DIVIDE if op == DO_TRUNCATED_QUOTIENT else LOW_REMAINDER
    f, extension = l.function, input_of(l.node, 0).op
    if is_handy_divisor(right) and extension in (DO_SIGN_EXTEND, DO_ZERO_EXTEND) and not l.graph.image.request.thorough:
        if extension == DO_ZERO_EXTEND:
            operation = LOW_UNSIGNED_DIVIDE if op == DO_TRUNCATED_QUOTIENT else LOW_UNSIGNED_REMAINDER
        return low_division(f, operation, low_half(f, left), low_int32(f, right.bits))
    is_zero = test_against(f, right, IS_EQUAL, 0)
    if right.is_constant and right.bits:
        return low_half(f, low_binary(f, operation, left, right))
    result = low_half(f, low_binary(f, operation, left, low_select(f, is_zero, low_word(f, 1), right)))
    return low_select(f, is_zero, low_int32(f, 0), result)


cdef LowValue* lower_rotation(Lowering* l, LowValue* value, LowValue* count) noexcept nogil:
    f = l.function
    if not l.graph.image.request.thorough:
        return low_binary(f, LOW_ROTATE_RIGHT, value, count)
    lower = low_binary(f, LOW_SHIFT_RIGHT_UNSIGNED, value, count)
    return low_binary(f, LOW_OR, lower, low_immediate(f, LOW_SHIFT_LEFT, value, 32 - count.bits))


cdef LowValue* lower_integer(Lowering* l, int op, LowValue* left, LowValue* right) noexcept nogil:
    f = l.function
    if op in (DO_CHECKED_DIVIDE, DO_CHECKED_REMAINDER):
        return lower_division(l, op, left, right)
    if op in (DO_TRUNCATED_QUOTIENT, DO_TRUNCATED_REMAINDER):
        return lower_truncated_division(l, op, left, right)
    if op == DO_UNSIGNED_REMAINDER:
        return divided(l, LOW_UNSIGNED_REMAINDER, left, right)
    if op == DO_ROTATE_RIGHT:
        return lower_rotation(l, left, right)
    if has_trait(op, MAY_EXIT) and op != DO_SMALL_MULTIPLY:
        result = lower_checked(l, integer_operation(op), left, right)
    else:
        result = low_binary(f, integer_operation(op), left, right)
    if op in (DO_CHECKED_MULTIPLY, DO_SMALL_MULTIPLY):
        check_no_minus_zero(l, result, left, right)
    return result


cdef LowValue* lower_power_remainder(LowFunction* f, LowValue* left, LowValue* right) noexcept nogil:
    """Each step is exact. The result has the dividend's sign."""
    whole = float_operation(f, LOW_ROUND_INWARD, low_binary(f, LOW_DIVIDE, left, right))
    multiple = low_binary(f, LOW_MULTIPLY, whole, right)
    rest = float_operation(f, LOW_ABSOLUTE, low_binary(f, LOW_SUBTRACT, left, multiple))
    sign = low_immediate(f, LOW_AND, bits_of_float(f, left), 1ULL << 63)
    return float_operation(f, LOW_REINTERPRET, low_binary(f, LOW_OR, bits_of_float(f, rest), sign))


cdef LowValue* lower_float_binary(LowFunction* f, int op, LowValue* left, LowValue* right) noexcept nogil:
    cdef int[6] operations = [LOW_ADD, LOW_SUBTRACT, LOW_MULTIPLY, LOW_DIVIDE, LOW_MAXIMUM, LOW_MINIMUM]
    if op == DO_POWER_REMAINDER:
        return lower_power_remainder(f, left, right)
    if op in (DO_FLOAT_REMAINDER, DO_POWER):
        function = <void*>exponentiate if op == DO_POWER else <void*>number_remainder
        return call_native(f, LOW_FLOAT, function, left, right)
    return low_binary(f, operations[op - DO_FLOAT_ADD], left, right)


cdef LowValue* lower_float_unary(LowFunction* f, Node* node, LowValue* number) noexcept nogil:
    op = node.op
    if op == DO_ROUND:
        above = float_operation(f, LOW_CEILING, number)
        is_far = low_test(IS_GREATER, with_float(f, LOW_SUBTRACT, above, 0.5), number)
        return low_select(f, is_far, with_float(f, LOW_SUBTRACT, above, 1), above)
    elif op == DO_ROUND_TO_SINGLE:
        return float_operation(f, LOW_SINGLE_OF_BITS, low_unary(f, LOW_BITS_OF_SINGLE, LOW_INT32, number))
    elif op in (DO_MATH_FUNCTION, DO_RANDOM):
        return call_native(f, LOW_FLOAT, <void*>next_random if op == DO_RANDOM else <void*>node.data, number, NULL)
    elif op in (DO_FLOOR, DO_CEILING, DO_WHOLE_PART):
        return float_operation(f, op - DO_FLOOR + LOW_FLOOR, number)
    return float_operation(f, op - DO_FLOAT_NEGATE + LOW_NEGATE, number)


cdef LowValue* lower_number(Lowering* l, Node* node, int op) noexcept nogil:
    first = operand_value(l, node, 0)
    if op <= DO_REVERSE_WORD:
        return lower_conversion(l, op, first)
    if op >= DO_FLOAT_NEGATE:
        return lower_float_unary(l.function, node, first)
    second = operand_value(l, node, 1)
    if op < DO_FLOAT_ADD:
        return lower_integer(l, op, first, second)
    return lower_float_binary(l.function, op, first, second)
