"""Arithmetic on magnitudes: schoolbook methods for short ones, Karatsuba and recursive division for long ones, and
transforms (digits_transform.pyx) for the products of the longest.

The private functions work on rows, which are digit arrays that may have leading zeros.
"""

from libc.math cimport fabs, frexp, ldexp
from libc.stdint cimport UINT64_MAX, int64_t, uint64_t
from libc.string cimport memset

from jsengine.base.digits_transform cimport multiply_by_transform, transform_scratch
from jsengine.base.limits cimport Limits, metered_allocate, metered_free, poll
from jsengine.base.platform cimport leading_zeros64, unlikely

cdef enum:
    # The lengths, in digits, from which splitting pays.
    KARATSUBA_LENGTH = 32
    RECURSIVE_DIVISION_LENGTH = 64
    TRANSFORM_LENGTH = 600
    RECIPROCAL_LENGTH = 6000
    # Divisions that need no more scratch digits than this take them from the stack.
    STACK_SCRATCH = 256
    DIGITS_PER_POLL_UNIT = 16
    SIGNIFICAND_BITS = 53

# A digit with its top bit set, prepared so that dividing by it takes two multiplications (Möller and Granlund).
cdef struct Divisor:
    Digit digit
    Digit reciprocal


# Rows

cdef inline Digit add_rows(Digit* out, const Digit* a, const Digit* b, size_t length) noexcept nogil:
    cdef Digit carry = 0, partial, total
    cdef size_t index
    for index in range(length):
        partial = a[index] + b[index]
        total = partial + carry
        carry = (partial < b[index]) + (total < partial)
        out[index] = total
    return carry


cdef inline Digit subtract_rows(Digit* out, const Digit* a, const Digit* b, size_t length) noexcept nogil:
    cdef Digit borrow = 0, partial, total
    cdef size_t index
    for index in range(length):
        partial = a[index] - b[index]
        total = partial - borrow
        borrow = (a[index] < b[index]) + (partial < borrow)
        out[index] = total
    return borrow


cdef inline Digit add_carry(Digit* out, const Digit* a, size_t length, Digit carry) noexcept nogil:
    cdef size_t index
    for index in range(length):
        if not carry and out == a:
            break
        out[index] = a[index] + carry
        carry = out[index] < carry
    return carry


cdef inline Digit subtract_borrow(Digit* out, const Digit* a, size_t length, Digit borrow) noexcept nogil:
    cdef size_t index
    cdef Digit digit
    for index in range(length):
        if not borrow and out == a:
            break
        digit = a[index]
        out[index] = digit - borrow
        borrow = digit < borrow
    return borrow


cdef Digit add_shorter(Digit* out, Digits a, Digits b) noexcept nogil:
    cdef Digit carry = add_rows(out, a.data, b.data, b.length)
    return add_carry(out + b.length, a.data + b.length, a.length - b.length, carry)


cdef Digit subtract_shorter(Digit* out, Digits a, Digits b) noexcept nogil:
    cdef Digit borrow = subtract_rows(out, a.data, b.data, b.length)
    return subtract_borrow(out + b.length, a.data + b.length, a.length - b.length, borrow)


cdef inline Digit scale_row(Digit* out, Digits a, Digit factor, Digit carry) noexcept nogil:
    cdef DoubleDigit product
    cdef size_t index
    for index in range(a.length):
        product = <DoubleDigit>a.data[index] * factor + carry
        out[index] = <Digit>product
        carry = product >> DIGIT_BITS
    return carry


cdef inline Digit shift_row(Digit* out, Digits a, int shift) noexcept nogil:
    cdef Digit carry = 0, digit
    cdef size_t index
    for index in range(a.length):
        digit = a.data[index]
        out[index] = digit << shift | carry
        carry = digit >> 1 >> (DIGIT_BITS - 1 - shift)
    return carry


cdef inline Digit add_scaled_row(Digit* out, Digits a, Digit factor) noexcept nogil:
    cdef DoubleDigit product
    cdef Digit carry = 0, low, high
    cdef size_t index
    for index in range(a.length):
        product = <DoubleDigit>a.data[index] * factor
        low = <Digit>product + out[index]
        high = <Digit>(product >> DIGIT_BITS) + (low < out[index])
        low += carry
        carry = high + (low < carry)
        out[index] = low
    return carry


cdef inline Digit subtract_scaled_row(Digit* out, Digits a, Digit factor) noexcept nogil:
    cdef DoubleDigit product
    cdef Digit borrow = 0, low, high
    cdef size_t index
    for index in range(a.length):
        product = <DoubleDigit>a.data[index] * factor
        low, high = <Digit>product + borrow, <Digit>(product >> DIGIT_BITS)
        borrow = high + (low < borrow) + (out[index] < low)
        out[index] -= low
    return borrow


cdef inline Digit digit_or_zero(Digits a, size_t index) noexcept nogil:
    return a.data[index] if index < a.length else 0


cdef inline Digit bits_at(Digits a, uint64_t position) noexcept nogil:
    cdef size_t index = position // DIGIT_BITS
    return (<DoubleDigit>digit_or_zero(a, index + 1) << DIGIT_BITS | a.data[index]) >> position % DIGIT_BITS


cdef bint has_bits_below(Digits a, uint64_t position) noexcept nogil:
    if digit_or_zero(a, position // DIGIT_BITS) & ((<Digit>1 << position % DIGIT_BITS) - 1):
        return True
    return trimmed_digits(a.data, position // DIGIT_BITS).length != 0


# Linear operations

cdef int digits_compare(Digits a, Digits b) noexcept nogil:
    cdef size_t index = a.length
    if a.length != b.length:
        return -1 if a.length < b.length else 1
    while index:
        index -= 1
        if a.data[index] != b.data[index]:
            return -1 if a.data[index] < b.data[index] else 1
    return 0


cdef size_t digits_add(Digit* out, Digits a, Digits b) noexcept nogil:
    if a.length < b.length:
        a, b = b, a
    out[a.length] = add_shorter(out, a, b)
    return a.length + out[a.length]


cdef size_t digits_subtract(Digit* out, Digits a, Digits b) noexcept nogil:
    subtract_shorter(out, a, b)
    return trimmed_digits(out, a.length).length


cdef size_t digits_scale(Digit* out, Digits a, Digit factor, Digit addend) noexcept nogil:
    out[a.length] = scale_row(out, a, factor, addend)
    return trimmed_digits(out, a.length + 1).length


cdef size_t digits_shift_left(Digit* out, Digits a, uint64_t shift) noexcept nogil:
    cdef size_t whole = shift // DIGIT_BITS
    if whole:
        memset(out, 0, whole * sizeof(Digit))
    out[whole + a.length] = shift_row(out + whole, a, shift % DIGIT_BITS)
    return trimmed_digits(out, whole + a.length + 1).length


cdef size_t digits_shift_right(Digit* out, Digits a, uint64_t shift, bint round_up) noexcept nogil:
    cdef size_t length = a.length - shift // DIGIT_BITS, index
    for index in range(length):
        out[index] = bits_at(a, shift + index * DIGIT_BITS)
    if round_up and has_bits_below(a, shift):
        out[length] = add_carry(out, out, length, 1)
        length += 1
    return trimmed_digits(out, length).length


cdef inline Digit next_complement(Digit digit, bint negate, Digit* carry) noexcept nogil:
    """One step of negating a row from its low end; `carry` starts as one."""
    if negate:
        digit = ~digit + carry[0]
        carry[0] &= digit == 0
    return digit


cdef inline Digit apply_logic(DigitsLogic logic, Digit a, Digit b) noexcept nogil:
    return a & b if logic == DIGITS_AND else a | b if logic == DIGITS_OR else a ^ b


cdef size_t digits_logic(Digit* out, DigitsLogic logic, Digits a, bint* negative, Digits b, bint b_sign) noexcept nogil:
    cdef bint a_sign = negative[0]
    cdef Digit a_carry = 1, b_carry = 1, carry = 1, left, right
    cdef size_t length = max(a.length, b.length) + 1, index
    negative[0] = apply_logic(logic, a_sign, b_sign)
    for index in range(length):
        left = next_complement(digit_or_zero(a, index), a_sign, &a_carry)
        right = next_complement(digit_or_zero(b, index), b_sign, &b_carry)
        out[index] = next_complement(apply_logic(logic, left, right), negative[0], &carry)
    return trimmed_digits(out, length).length


cdef size_t digits_truncate(Digit* out, Digits a, bint negate, uint64_t bits) noexcept nogil:
    cdef size_t length = (bits + DIGIT_BITS - 1) // DIGIT_BITS, index
    cdef Digit carry = 1
    for index in range(length):
        out[index] = next_complement(digit_or_zero(a, index), negate, &carry)
    if bits % DIGIT_BITS:
        out[length - 1] &= (<Digit>1 << bits % DIGIT_BITS) - 1
    return trimmed_digits(out, length).length


# Multiplication

cdef inline bint has_room(Limits* limits, size_t digits) noexcept nogil:
    """The quickest methods take the most scratch. Where it would pass the limit, slower ones split the work first."""
    return limits.memory_used + digits * sizeof(Digit) <= limits.memory_limit


cdef void multiply_schoolbook(Digit* out, Digits a, Digits b) noexcept nogil:
    cdef size_t index
    out[a.length] = scale_row(out, a, b.data[0], 0)
    for index in range(1, b.length):
        out[a.length + index] = add_scaled_row(out + index, a, b.data[index])


cdef int multiply_rows(Limits* limits, Digit* out, Digits a, Digits b, Digit* scratch) except -1 nogil:
    """Takes rows that are not empty, and multiplication_scratch() digits of scratch."""
    if a.length < b.length:
        a, b = b, a
    if b.length < KARATSUBA_LENGTH:
        multiply_schoolbook(out, a, b)
        return poll(limits, a.length * b.length // DIGITS_PER_POLL_UNIT)
    if b.length <= (a.length + 1) // 2:
        return multiply_in_blocks(limits, out, a, b, scratch)
    if b.length < TRANSFORM_LENGTH or not has_room(limits, transform_scratch(a.length + b.length)):
        return multiply_karatsuba(limits, out, a, b, scratch)
    cdef size_t size = transform_scratch(a.length + b.length) * sizeof(Digit)
    scratch = <Digit*>metered_allocate(limits, size)
    try:
        return multiply_by_transform(limits, out, a, b, scratch)
    finally:
        metered_free(limits, scratch, size)


cdef int multiply_in_blocks(Limits* limits, Digit* out, Digits a, Digits b, Digit* scratch) except -1 nogil:
    cdef size_t start = b.length, length
    multiply_rows(limits, out, Digits(a.data, b.length), b, scratch)
    while start < a.length:
        length = min(b.length, a.length - start)
        multiply_rows(limits, scratch, Digits(a.data + start, length), b, scratch + 2 * b.length)
        add_shorter(out + start, Digits(scratch, length + b.length), Digits(out + start, b.length))
        start += length
    return 0


cdef int multiply_karatsuba(Limits* limits, Digit* out, Digits a, Digits b, Digit* scratch) except -1 nogil:
    cdef size_t half = (a.length + 1) // 2, total = a.length + b.length
    cdef Digits a_low = Digits(a.data, half), a_high = Digits(a.data + half, a.length - half)
    cdef Digits b_low = Digits(b.data, half), b_high = Digits(b.data + half, b.length - half)
    cdef Digit* middle = scratch
    cdef size_t middle_length = 2 * half + 2
    scratch += middle_length

    # The two sums wait in `out`, which is long enough and not yet needed.
    out[half] = add_shorter(out, a_low, a_high)
    out[2 * half + 1] = add_shorter(out + half + 1, b_low, b_high)
    multiply_rows(limits, middle, Digits(out, half + 1), Digits(out + half + 1, half + 1), scratch)
    multiply_rows(limits, out, a_low, b_low, scratch)
    multiply_rows(limits, out + 2 * half, a_high, b_high, scratch)
    subtract_shorter(middle, Digits(middle, middle_length), Digits(out, 2 * half))
    subtract_shorter(middle, Digits(middle, middle_length), Digits(out + 2 * half, total - 2 * half))
    add_shorter(out + half, Digits(out + half, total - half), trimmed_digits(middle, middle_length))
    return 0


cdef inline size_t multiplication_scratch(size_t longer, size_t shorter) noexcept nogil:
    """Each level of splitting takes at most its length and three digits, and then about halves the length."""
    return 2 * min(longer, 2 * shorter) + 8 * DIGIT_BITS


cdef int64_t digits_multiply(Limits* limits, Digit* out, Digits a, Digits b) except -1 nogil:
    cdef size_t size
    cdef Digit* scratch
    if a.length < b.length:
        a, b = b, a
    if not b.length:
        memset(out, 0, a.length * sizeof(Digit))
    elif b.length < KARATSUBA_LENGTH:
        multiply_rows(limits, out, a, b, NULL)
    else:
        size = multiplication_scratch(a.length, b.length) * sizeof(Digit)
        scratch = <Digit*>metered_allocate(limits, size)
        try:
            multiply_rows(limits, out, a, b, scratch)
        finally:
            metered_free(limits, scratch, size)
    return trimmed_digits(out, a.length + b.length).length


# Division

cdef inline Divisor prepare_divisor(Digit digit) noexcept nogil:
    return Divisor(digit, <Digit>((<DoubleDigit>~digit << DIGIT_BITS | UINT64_MAX) // digit))


cdef inline Digit divide_pair(Digit* high, Digit low, Divisor divisor) noexcept nogil:
    """Divides high:low, where high is less than the divisor, and leaves the remainder in `high`."""
    cdef DoubleDigit estimate = <DoubleDigit>divisor.reciprocal * high[0] + (<DoubleDigit>high[0] << DIGIT_BITS | low)
    cdef Digit quotient = <Digit>(estimate >> DIGIT_BITS) + 1
    cdef Digit remainder = low - quotient * divisor.digit
    cdef Digit overshot = -<Digit>(remainder > <Digit>estimate)
    quotient += overshot
    remainder += overshot & divisor.digit
    if unlikely(remainder >= divisor.digit):
        quotient += 1
        remainder -= divisor.digit
    high[0] = remainder
    return quotient


cdef Digit digits_divide_by_digit(Digit* quotient, Digits a, Digit divisor) noexcept nogil:
    cdef int shift = leading_zeros64(divisor)
    cdef Divisor prepared = prepare_divisor(divisor << shift)
    cdef Digit remainder = 0, digit
    cdef size_t index = a.length
    while index:
        index -= 1
        # The remainder stays shifted, so its low bits are free for what the shift pushes out of the digit.
        remainder |= a.data[index] >> 1 >> (DIGIT_BITS - 1 - shift)
        digit = divide_pair(&remainder, a.data[index] << shift, prepared)
        if quotient:
            quotient[index] = digit
    return remainder >> shift


cdef inline Digit estimate_quotient(const Digit* top, Divisor divisor, Digit second) noexcept nogil:
    """From the three leading digits of a dividend and two of a divisor; at most one too large."""
    cdef Digit remainder = top[2]
    if remainder == divisor.digit:
        return UINT64_MAX
    cdef Digit quotient = divide_pair(&remainder, top[1], divisor)
    while <DoubleDigit>quotient * second > (<DoubleDigit>remainder << DIGIT_BITS | top[0]):
        quotient -= 1
        remainder += divisor.digit
        if remainder < divisor.digit:
            break
    return quotient


cdef int divide_schoolbook(Limits* limits, Digit* quotient, size_t count, Digit* a, Digits b) except -1 nogil:
    """Knuth's algorithm D, with the same contract as divide_rows."""
    cdef Divisor divisor = prepare_divisor(b.data[b.length - 1])
    cdef Digit digit, top
    while count:
        count -= 1
        digit = estimate_quotient(a + count + b.length - 2, divisor, b.data[b.length - 2])
        top = a[count + b.length] - subtract_scaled_row(a + count, b, digit)
        while top:
            digit -= 1
            top += add_rows(a + count, a + count, b.data, b.length)
        quotient[count] = digit
        poll(limits, b.length // DIGITS_PER_POLL_UNIT)
    return 0


cdef int divide_rows(Limits* limits, Digit* quotient, size_t count, Digit* a, Digits b, Digit* scratch) except -1 nogil:
    """Divides the count + b.length digits of `a`, whose low b.length digits become the remainder.

    The top bit of b is set, and the quotient fits `count` digits.
    """
    cdef size_t step
    if min(count, b.length) < RECURSIVE_DIVISION_LENGTH:
        return divide_schoolbook(limits, quotient, count, a, b)
    if min(count, b.length) >= RECIPROCAL_LENGTH and has_room(limits, 4 * transform_scratch(b.length)):
        return divide_by_reciprocal(limits, quotient, count, a, b, scratch)
    while count:
        step = min(count, (b.length + 1) // 2)
        count -= step
        divide_by_leading_digits(limits, quotient + count, step, a + count, b, scratch)
    return 0


cdef int divide_by_leading_digits(
    Limits* limits, Digit* quotient, size_t count, Digit* a, Digits b, Digit* scratch
) except -1 nogil:
    """Finds a short quotient from as many leading digits of b, and corrects it (Burnikel and Ziegler)."""
    if count < RECURSIVE_DIVISION_LENGTH:
        return divide_schoolbook(limits, quotient, count, a, b)
    cdef Digits low = Digits(b.data, b.length - count), high = Digits(b.data + low.length, count)
    cdef Digit top = 0
    if digits_compare(Digits(a + b.length, count), high) < 0:
        divide_rows(limits, quotient, count, a + low.length, high, scratch)
    else:
        memset(quotient, 0xFF, count * sizeof(Digit))
        top = add_rows(a + low.length, a + low.length, high.data, count)
    multiply_rows(limits, scratch, Digits(quotient, count), low, scratch + b.length)
    top -= subtract_rows(a, a, scratch, b.length)
    while top:
        subtract_borrow(quotient, quotient, count, 1)
        top += add_rows(a, a, b.data, b.length)
    return 0


cdef int divide_by_estimate(
    Limits* limits, Digit* quotient, size_t count, Digit* a, Digits b, Digits reciprocal, Digit* product, Digit* scratch
) except -1 nogil:
    """Barrett's method, for a quotient no longer than the reciprocal. The estimate is off by a few at most."""
    cdef size_t length = count + b.length
    multiply_rows(limits, product, Digits(a + b.length, count), reciprocal, scratch)
    if add_rows(quotient, a + b.length, product + reciprocal.length, count):
        memset(quotient, 0xFF, count * sizeof(Digit))
    multiply_rows(limits, product, Digits(quotient, count), b, scratch)
    cdef Digit is_negative = subtract_rows(a, a, product, length)
    while is_negative:
        subtract_borrow(quotient, quotient, count, 1)
        is_negative -= add_shorter(a, Digits(a, length), b)
    while digits_compare(trimmed_digits(a, length), b) >= 0:
        add_carry(quotient, quotient, count, 1)
        subtract_shorter(a, Digits(a, length), b)
    return 0


cdef int divide_by_reciprocal(
    Limits* limits, Digit* quotient, size_t count, Digit* a, Digits b, Digit* scratch
) except -1 nogil:
    """Finds the quotient in equal parts, from one reciprocal of as many leading digits of b."""
    cdef size_t parts = (count - 1) // b.length + 2, length = (count + parts - 1) // parts, step, index
    cdef size_t size = (2 * length + b.length) * sizeof(Digit)
    cdef Digits high = Digits(b.data + b.length - length, length)
    cdef Digit* reciprocal = <Digit*>metered_allocate(limits, size)
    cdef Digit* product = reciprocal + length
    try:
        # The reciprocal is a row of ones, twice as long as `high`, divided by it. Its leading one is left out.
        for index in range(length):
            product[index], product[length + index] = UINT64_MAX, ~high.data[index]
        divide_rows(limits, reciprocal, length, product, high, scratch)
        while count:
            step = min(count, length)
            count -= step
            divide_by_estimate(
                limits, quotient + count, step, a + count, b, Digits(reciprocal, length), product, scratch
            )
    finally:
        metered_free(limits, reciprocal, size)
    return 0


cdef int digits_divide(Limits* limits, Digit* quotient, Digit* remainder, Digits a, Digits b) except -1 nogil:
    cdef Digit[STACK_SCRATCH] on_stack
    cdef Digit rest
    if b.length == 1:
        rest = digits_divide_by_digit(quotient, a, b.data[0])
        if remainder:
            remainder[0] = rest
        return poll(limits, a.length // DIGITS_PER_POLL_UNIT)

    cdef int shift = leading_zeros64(b.data[b.length - 1])
    cdef size_t count = a.length - b.length + 1
    cdef size_t fixed = (a.length + 1) + (b.length + 1) + count, needed = fixed
    if b.length >= RECURSIVE_DIVISION_LENGTH:
        needed += b.length + multiplication_scratch(b.length, b.length)
    cdef Digit* dividend = on_stack
    if needed > STACK_SCRATCH:
        dividend = <Digit*>metered_allocate(limits, needed * sizeof(Digit))
    cdef Digit* divisor = dividend + a.length + 1
    try:
        dividend[a.length] = shift_row(dividend, a, shift)
        shift_row(divisor, b, shift)
        if not quotient:
            quotient = divisor + b.length + 1
        divide_rows(limits, quotient, count, dividend, Digits(divisor, b.length), dividend + fixed)
        if remainder:
            digits_shift_right(remainder, Digits(dividend, b.length), shift, False)
    finally:
        if needed > STACK_SCRATCH:
            metered_free(limits, dividend, needed * sizeof(Digit))
    return 0


# Doubles

cdef double digits_to_double(Digits a, int exponent) noexcept nogil:
    if not a.length:
        return 0
    cdef int shift = max(<int>digits_bit_length(a) - DIGIT_BITS, 0)
    # The lowest of the leading 64 bits stands for all below, so that converting them rounds correctly.
    return ldexp(<double>(bits_at(a, shift) | has_bits_below(a, shift)), shift + exponent)


cdef size_t digits_from_double(Digit* out, double number) noexcept nogil:
    cdef int exponent
    cdef double fraction = frexp(fabs(number), &exponent)
    if exponent <= DIGIT_BITS:
        out[0] = <Digit>fabs(number)
        return out[0] != 0
    cdef Digit significand = <Digit>ldexp(fraction, SIGNIFICAND_BITS)
    return digits_shift_left(out, Digits(&significand, 1), exponent - SIGNIFICAND_BITS)
