"""BigInt values and their operators: signs and cells around the magnitudes of base/digits.

A result is allocated with the most room it could need and then given its length.
"""

from libc.math cimport INFINITY, isinf, isnan, trunc
from libc.stdint cimport INT64_MAX, UINT32_MAX, int64_t, uint64_t
from libc.string cimport memcpy

from jsengine.base.digits cimport (
    DIGITS_AND, DIGITS_OR, DIGITS_XOR, DIGIT_BITS, DOUBLE_DIGITS, Digit, Digits, DigitsLogic, DoubleDigit,
    MAX_BIGINT_DIGITS, SignedDoubleDigit, digits_add, digits_bit_length, digits_compare, digits_divide,
    digits_from_double, digits_logic, digits_multiply, digits_shift_left, digits_shift_right, digits_subtract,
    digits_to_double, digits_truncate, trimmed_digits,
)
from jsengine.base.digits_text cimport digits_text_room, format_digits, parse_digits, parsed_digits_room
from jsengine.base.limits cimport EXCESS_BIGINT_SIZE
from jsengine.base.number_text cimport CHARACTERS_PER_POLL_UNIT, NUMBER_TEXT_SIZE, find_integer_digits, format_integer
from jsengine.base.platform cimport leading_zeros64, likely, unlikely
from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport BigInt, KIND_BIGINT, String, Value
from jsengine.heap.heap cimport allocate, allocate_checked
from jsengine.heap.value cimport TRUE, UNDEFINED, is_bigint, is_boolean, is_object, is_string
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.string cimport allocate_string, flatten, new_string, substring, text_of
from jsengine.runtime.errors cimport throw_range_error, throw_syntax_error, throw_type_error
from jsengine.runtime.operations.conversions cimport PREFER_NUMBER, to_primitive
from jsengine.runtime.operations.operators cimport (
    OPERATOR_ADD, OPERATOR_BIT_AND, OPERATOR_BIT_OR, OPERATOR_BIT_XOR, OPERATOR_DIVIDE, OPERATOR_EXPONENTIATE,
    OPERATOR_MULTIPLY, OPERATOR_REMAINDER, OPERATOR_SHIFT_LEFT, OPERATOR_SHIFT_RIGHT, OPERATOR_SUBTRACT, ORDER_EQUAL,
    ORDER_GREATER, ORDER_LESS, ORDER_NONE, Operator, Ordering,
)


cdef Digits bigint_magnitude(BigInt* number) noexcept nogil:
    return Digits(&number.digits[0], number.length)


cdef inline BigInt* finish(BigInt* number, size_t length, bint negative) noexcept nogil:
    number.length = length
    number.not_shape = 1
    number.negative = negative and length != 0
    return number


cdef inline BigInt* allocate_digits(Isolate* vm, uint64_t room) except NULL nogil:
    cdef size_t size = sizeof(BigInt) + room * sizeof(Digit)
    if likely(room <= DOUBLE_DIGITS):
        return finish(<BigInt*>allocate(&vm.heap, KIND_BIGINT, size), 0, False)
    # One digit of slack, since most operations cannot tell beforehand whether they will carry.
    if room > MAX_BIGINT_DIGITS + 1:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_BIGINT_SIZE)
    poll_isolate(vm, room // DOUBLE_DIGITS)
    return finish(<BigInt*>allocate_checked(&vm.heap, KIND_BIGINT, size), 0, False)


cdef inline BigInt* from_digit(Isolate* vm, Digit digit, bint negative) noexcept nogil:
    cdef BigInt* number = <BigInt*>allocate(&vm.heap, KIND_BIGINT, sizeof(BigInt) + sizeof(Digit))
    number.digits[0] = digit
    return finish(number, digit != 0, negative)


# Conversions

cdef BigInt* bigint_from_int64(Isolate* vm, int64_t number) noexcept nogil:
    return from_digit(vm, -<Digit>number if number < 0 else <Digit>number, number < 0)


cdef BigInt* bigint_from_uint64(Isolate* vm, uint64_t number) noexcept nogil:
    return from_digit(vm, number, False)


cdef BigInt* bigint_from_digits(Isolate* vm, Digits magnitude, bint negative) except NULL nogil:
    cdef BigInt* number = allocate_digits(vm, magnitude.length)
    memcpy(number.digits, magnitude.data, magnitude.length * sizeof(Digit))
    return finish(number, trimmed_digits(magnitude.data, magnitude.length).length, negative)


cdef BigInt* bigint_from_double(Isolate* vm, double number) except NULL nogil:
    cdef Digit[DOUBLE_DIGITS] digits
    return bigint_from_digits(vm, Digits(&digits[0], digits_from_double(digits, number)), number < 0)


cdef Value bigint_from_text(Isolate* vm, Text text) except NULL nogil:
    cdef Text characters
    cdef int radix
    cdef bint negative
    poll_isolate(vm, text.length // CHARACTERS_PER_POLL_UNIT)
    if not find_integer_digits(&vm.heap.limits, text, &characters, &radix, &negative):
        return UNDEFINED
    cdef BigInt* number = allocate_digits(vm, parsed_digits_room(characters, radix))
    return <Value>finish(number, parse_digits(&vm.heap.limits, number.digits, characters, radix), negative)


cdef BigInt* to_bigint(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-tobigint
    cdef Value parsed
    if is_object(value):
        value = to_primitive(vm, value, PREFER_NUMBER)
    if is_bigint(value):
        return <BigInt*>value
    if is_boolean(value):
        return from_digit(vm, value == TRUE, False)
    if not is_string(value):
        return <BigInt*>throw_type_error(vm, "Cannot convert %v to a BigInt", value)
    parsed = bigint_from_text(vm, text_of(flatten(vm, <String*>value)))
    if parsed == UNDEFINED:
        throw_syntax_error(vm, "Cannot convert %t to a BigInt", value)
    return <BigInt*>parsed


cdef double bigint_to_double(BigInt* number) noexcept nogil:
    cdef double magnitude = INFINITY if number.length > DOUBLE_DIGITS else digits_to_double(bigint_magnitude(number), 0)
    return -magnitude if number.negative else magnitude


cdef uint64_t bigint_low_bits(BigInt* number) noexcept nogil:
    if not number.length:
        return 0
    return -number.digits[0] if number.negative else number.digits[0]


cdef String* bigint_to_string(Isolate* vm, BigInt* number, int radix) except NULL nogil:
    cdef char[NUMBER_TEXT_SIZE] on_stack
    if radix == 10 and fits_int64(number):
        return new_string(vm, Text(&on_stack[0], format_integer(bigint_low_bits(number), on_stack), False))
    cdef size_t room = digits_text_room(bigint_magnitude(number), radix) + 1
    cdef String* storage = allocate_string(vm, room, False)
    cdef char* characters = <char*>storage.data
    cdef size_t start = room - format_digits(&vm.heap.limits, characters, room, bigint_magnitude(number), radix)
    if number.negative:
        start -= 1
        characters[start] = c'-'
    return substring(vm, storage, start, room)


cdef BigInt* bigint_truncate(Isolate* vm, BigInt* number, uint64_t bits, bint is_signed) except NULL nogil:
    cdef Digits magnitude = bigint_magnitude(number)
    cdef Digit top
    if 0 < bits <= DIGIT_BITS:
        top = bigint_low_bits(number) << (DIGIT_BITS - bits)
        if is_signed:
            return bigint_from_int64(vm, <int64_t>top >> (DIGIT_BITS - bits))
        return from_digit(vm, top >> (DIGIT_BITS - bits), False)
    if digits_bit_length(magnitude) < bits and (is_signed or not number.negative):
        return number
    cdef BigInt* result = allocate_digits(vm, (bits + DIGIT_BITS - 1) // DIGIT_BITS)
    finish(result, digits_truncate(result.digits, magnitude, number.negative, bits), False)
    if is_signed and digits_bit_length(bigint_magnitude(result)) == bits:
        finish(result, digits_truncate(result.digits, bigint_magnitude(result), True, bits), True)
    return result


# Comparisons

cdef inline Ordering compare_signed(Digits left, bint left_negative, Digits right, bint right_negative) noexcept nogil:
    cdef int order = 1 if left_negative != right_negative else digits_compare(left, right)
    if not order:
        return ORDER_EQUAL
    return ORDER_LESS if (order < 0) != left_negative else ORDER_GREATER


cdef Ordering bigint_compare(Isolate* vm, BigInt* left, BigInt* right) noexcept nogil:
    if unlikely(left.length > DOUBLE_DIGITS) and vm.heap.limits.countdown > 0:
        # This cannot poll, but it brings the next poll nearer.
        vm.heap.limits.countdown -= left.length // DOUBLE_DIGITS
    return compare_signed(bigint_magnitude(left), left.negative, bigint_magnitude(right), right.negative)


cdef Ordering bigint_compare_double(BigInt* left, double right) noexcept nogil:
    cdef Digit[DOUBLE_DIGITS] digits
    cdef double whole = trunc(right)
    cdef Ordering order
    if isnan(right):
        return ORDER_NONE
    if isinf(right):
        return ORDER_LESS if right > 0 else ORDER_GREATER
    cdef Digits magnitude = Digits(&digits[0], digits_from_double(digits, whole))
    order = compare_signed(bigint_magnitude(left), left.negative, magnitude, whole < 0)
    if order == ORDER_EQUAL and whole != right:
        return ORDER_LESS if whole < right else ORDER_GREATER
    return order


# Arithmetic

cdef inline bint fits_int64(BigInt* number) noexcept nogil:
    return not number.length or (number.length == 1 and number.digits[0] <= <Digit>INT64_MAX)


cdef BigInt* add(Isolate* vm, Digits left, bint left_negative, Digits right, bint right_negative) except NULL nogil:
    cdef BigInt* result = allocate_digits(vm, max(left.length, right.length) + (left_negative == right_negative))
    if left_negative == right_negative:
        return finish(result, digits_add(result.digits, left, right), left_negative)
    if digits_compare(left, right) < 0:
        return finish(result, digits_subtract(result.digits, right, left), right_negative)
    return finish(result, digits_subtract(result.digits, left, right), left_negative)


cdef BigInt* multiply(Isolate* vm, BigInt* left, BigInt* right) except NULL nogil:
    cdef BigInt* result = allocate_digits(vm, left.length + right.length)
    cdef size_t length = digits_multiply(
        &vm.heap.limits, result.digits, bigint_magnitude(left), bigint_magnitude(right)
    )
    return finish(result, length, left.negative != right.negative)


cdef BigInt* divide(Isolate* vm, BigInt* left, BigInt* right, bint wants_remainder) except NULL nogil:
    if not right.length:
        throw_range_error(vm, "Division by zero")
    if left.length < right.length:
        return left if wants_remainder else from_digit(vm, 0, False)
    cdef size_t room = right.length if wants_remainder else left.length - right.length + 1
    cdef BigInt* result = allocate_digits(vm, room)
    cdef bint negative = left.negative
    if wants_remainder:
        digits_divide(&vm.heap.limits, NULL, result.digits, bigint_magnitude(left), bigint_magnitude(right))
    else:
        digits_divide(&vm.heap.limits, result.digits, NULL, bigint_magnitude(left), bigint_magnitude(right))
        negative ^= right.negative
    return finish(result, trimmed_digits(result.digits, room).length, negative)


cdef inline uint64_t saturated_count(BigInt* count) noexcept nogil:
    """The magnitude of a shift count or an exponent, or else one that is too large for any BigInt."""
    if not count.length:
        return 0
    return UINT32_MAX if count.length > 1 else min(count.digits[0], <uint64_t>UINT32_MAX)


cdef BigInt* shift_left(Isolate* vm, BigInt* number, uint64_t count) except NULL nogil:
    if not number.length:
        return number
    cdef BigInt* result = allocate_digits(vm, number.length + count // DIGIT_BITS + 1)
    return finish(result, digits_shift_left(result.digits, bigint_magnitude(number), count), number.negative)


cdef BigInt* shift_right(Isolate* vm, BigInt* number, uint64_t count) except NULL nogil:
    if count // DIGIT_BITS >= number.length:
        return from_digit(vm, number.negative, number.negative)
    cdef BigInt* result = allocate_digits(vm, number.length - count // DIGIT_BITS + number.negative)
    cdef size_t length = digits_shift_right(result.digits, bigint_magnitude(number), count, number.negative)
    return finish(result, length, number.negative)


cdef BigInt* power(Isolate* vm, BigInt* base, BigInt* exponent) except NULL nogil:
    cdef uint64_t count = saturated_count(exponent), bits = digits_bit_length(bigint_magnitude(base))
    if exponent.negative:
        throw_range_error(vm, "Exponent must be non-negative")
    if not count:
        return from_digit(vm, 1, False)
    cdef bint negative = base.negative and exponent.digits[0] & 1
    if bits <= 1:
        return from_digit(vm, bits, negative)
    if (bits - 1) * count >= <uint64_t>MAX_BIGINT_DIGITS * DIGIT_BITS:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_BIGINT_SIZE)
    if base.length == 1 and base.digits[0] & (base.digits[0] - 1) == 0:
        return shift_left(vm, from_digit(vm, 1, negative), (bits - 1) * count)
    cdef BigInt* result = base
    cdef int bit = DIGIT_BITS - 1 - leading_zeros64(count)
    while bit:
        bit -= 1
        result = multiply(vm, result, result)
        if count >> bit & 1:
            result = multiply(vm, result, base)
    return result


cdef BigInt* combine_bits(Isolate* vm, DigitsLogic logic, BigInt* left, BigInt* right) except NULL nogil:
    cdef Digits a = bigint_magnitude(left), b = bigint_magnitude(right)
    cdef bint negative = left.negative
    if logic == DIGITS_AND and not left.negative and not right.negative:
        a.length = b.length = min(a.length, b.length)
    cdef BigInt* result = allocate_digits(vm, max(a.length, b.length) + 1)
    cdef size_t length = digits_logic(result.digits, logic, a, &negative, b, right.negative)
    return finish(result, length, negative)


cdef inline BigInt* from_wide(Isolate* vm, SignedDoubleDigit number) noexcept nogil:
    cdef DoubleDigit magnitude = -number if number < 0 else number
    if not magnitude >> DIGIT_BITS:
        return from_digit(vm, <Digit>magnitude, number < 0)
    cdef BigInt* result = <BigInt*>allocate(&vm.heap, KIND_BIGINT, sizeof(BigInt) + sizeof(DoubleDigit))
    result.digits[0] = <Digit>magnitude
    result.digits[1] = magnitude >> DIGIT_BITS
    return finish(result, 2, number < 0)


cdef inline BigInt* apply_to_digits(Isolate* vm, Operator operator, BigInt* left, BigInt* right) noexcept nogil:
    """For operands of one digit each. NULL leaves the operation to the general case."""
    cdef Digit a = left.digits[0], b = right.digits[0]
    cdef SignedDoubleDigit x = -<SignedDoubleDigit>a if left.negative else <SignedDoubleDigit>a
    cdef SignedDoubleDigit y = -<SignedDoubleDigit>b if right.negative else <SignedDoubleDigit>b
    if operator == OPERATOR_ADD:
        return from_wide(vm, x + y)
    elif operator == OPERATOR_SUBTRACT:
        return from_wide(vm, x - y)
    elif operator == OPERATOR_MULTIPLY:
        return from_wide(vm, x * y) if a <= <Digit>INT64_MAX or b <= <Digit>INT64_MAX else NULL
    elif operator == OPERATOR_DIVIDE:
        return from_digit(vm, a // b, left.negative != right.negative)
    elif operator == OPERATOR_REMAINDER:
        return from_digit(vm, a % b, left.negative)
    elif operator == OPERATOR_BIT_AND:
        return from_wide(vm, x & y)
    elif operator == OPERATOR_BIT_OR:
        return from_wide(vm, x | y)
    elif operator == OPERATOR_BIT_XOR:
        return from_wide(vm, x ^ y)
    elif operator == OPERATOR_SHIFT_LEFT:
        return from_wide(vm, x << b) if 0 < y < DIGIT_BITS else NULL
    elif operator == OPERATOR_SHIFT_RIGHT:
        return from_wide(vm, x >> b) if 0 < y < DIGIT_BITS else NULL
    return NULL


cdef BigInt* bigint_apply(Isolate* vm, Operator operator, BigInt* left, BigInt* right) except NULL nogil:
    cdef BigInt* result
    if left.length == 1 and right.length == 1:
        result = apply_to_digits(vm, operator, left, right)
        if result:
            return result
    if operator in (OPERATOR_ADD, OPERATOR_SUBTRACT):
        return add(
            vm, bigint_magnitude(left), left.negative,
            bigint_magnitude(right), right.negative != (operator == OPERATOR_SUBTRACT),
        )
    elif operator == OPERATOR_MULTIPLY:
        return multiply(vm, left, right)
    elif operator in (OPERATOR_DIVIDE, OPERATOR_REMAINDER):
        return divide(vm, left, right, operator == OPERATOR_REMAINDER)
    elif operator == OPERATOR_EXPONENTIATE:
        return power(vm, left, right)
    elif operator == OPERATOR_BIT_AND:
        return combine_bits(vm, DIGITS_AND, left, right)
    elif operator == OPERATOR_BIT_OR:
        return combine_bits(vm, DIGITS_OR, left, right)
    elif operator == OPERATOR_BIT_XOR:
        return combine_bits(vm, DIGITS_XOR, left, right)
    elif operator in (OPERATOR_SHIFT_LEFT, OPERATOR_SHIFT_RIGHT):
        if right.negative == (operator == OPERATOR_SHIFT_RIGHT):
            return shift_left(vm, left, saturated_count(right))
        return shift_right(vm, left, saturated_count(right))
    return <BigInt*>throw_type_error(vm, "BigInts have no unsigned right shift, use >> instead")


cdef BigInt* bigint_negate(Isolate* vm, BigInt* number) except NULL nogil:
    return bigint_from_digits(vm, bigint_magnitude(number), not number.negative)


cdef BigInt* bigint_bit_not(Isolate* vm, BigInt* number) except NULL nogil:
    cdef Digit one = 1
    return add(vm, bigint_magnitude(number), not number.negative, Digits(&one, 1), True)
