"""The digits are the coefficients of polynomials. Their product is found modulo three primes by number-theoretic
transforms, and put together by the Chinese remainder theorem.

Products modulo a prime are Montgomery's, so a constant factor is kept multiplied by 2**64. Each prime is below 2**62,
which lets a residue be up to four times too large between steps (Harvey, "Faster arithmetic for number-theoretic
transforms").
"""

from libc.stdint cimport UINT64_MAX
from libc.string cimport memcpy, memset

from jsengine.base.digits cimport DIGIT_BITS, Digit, Digits, DoubleDigit
from jsengine.base.limits cimport Limits, poll
from jsengine.base.platform cimport leading_zeros64, trailing_zeros64

cdef enum:
    # A block of this many residues stays in the first cache through all its remaining steps.
    CACHED_LENGTH = 1024
    RESIDUES_PER_POLL_UNIT = 4

cdef struct Modulus:
    Digit prime
    Digit inverse  # of the prime, modulo 2**64
    Digit one  # as a factor
    Digit radix  # 2**64, as a factor

# Step by step, block n of a transform is split in two with `roots[n]`.
cdef struct Transform:
    Limits* limits
    Modulus modulus
    Digit* roots
    bint skips_last_quarter

# Each is one more than a multiple of 2**32. The second list has a number that is no square modulo each.
cdef const Digit* PRIMES = [0x3FFFFFA000000001ULL, 0x3FFFFFB400000001ULL, 0x3FFFFFEE00000001ULL]
cdef const Digit* NON_SQUARES = [3, 17, 3]


# Residues

cdef inline Digit below(Digit number, Digit bound) noexcept nogil:
    """For a number less than twice the bound."""
    return min(number, number - bound)


cdef inline Digit times(Digit number, Digit factor, Modulus modulus) noexcept nogil:
    """Less than twice the prime, if the plain product is less than the prime times 2**64."""
    cdef Digit multiple = number * (factor * modulus.inverse)
    cdef Digit high = <Digit>(<DoubleDigit>number * factor >> DIGIT_BITS)
    return high + modulus.prime - <Digit>(<DoubleDigit>multiple * modulus.prime >> DIGIT_BITS)


cdef inline Digit reduced_times(Digit number, Digit factor, Modulus modulus) noexcept nogil:
    return below(times(number, factor, modulus), modulus.prime)


cdef Modulus prepare_modulus(Digit prime) noexcept nogil:
    cdef Digit one = -prime % prime
    # The prime is 1 + x, where x * x is a multiple of 2**64.
    return Modulus(prime, 2 - prime, one, <Digit>(<DoubleDigit>one * one % prime))


cdef Digit power_as_factor(Digit base, Digit exponent, Modulus modulus) noexcept nogil:
    cdef Digit result = modulus.one
    base = reduced_times(base, modulus.radix, modulus)
    while exponent:
        if exponent & 1:
            result = reduced_times(result, base, modulus)
        base = reduced_times(base, base, modulus)
        exponent >>= 1
    return result


# Transforms

cdef int fill_roots(Transform* transform, size_t count, Digit non_square) except -1 nogil:
    """Powers of a root of unity, in the order of their exponents' reversed bits."""
    cdef Modulus modulus = transform.modulus
    cdef Digit* roots = transform.roots
    cdef Digit[DIGIT_BITS] steps
    cdef int level, levels = trailing_zeros64(count)
    cdef size_t index
    steps[levels] = power_as_factor(non_square, modulus.prime >> levels + 2, modulus)
    for level in range(levels - 1, -1, -1):
        steps[level] = reduced_times(steps[level + 1], steps[level + 1], modulus)
    roots[0] = modulus.one
    for level in range(levels):
        for index in range(<size_t>1 << level):
            roots[(<size_t>1 << level) + index] = reduced_times(roots[index], steps[level], modulus)
    return poll(transform.limits, count // RESIDUES_PER_POLL_UNIT)


cdef inline void split_block(Digit* low, size_t half, Digit root, Modulus modulus) noexcept nogil:
    """Takes and leaves residues below four times the prime."""
    cdef Digit twice = 2 * modulus.prime, left, right
    cdef size_t index
    for index in range(half):
        left = below(low[index], twice)
        right = times(low[half + index], root, modulus)
        low[index] = left + right
        low[half + index] = left - right + twice


cdef inline void join_block(Digit* low, size_t half, size_t block, Transform* transform) noexcept nogil:
    """Undoes split_block, but for a factor of two. Takes and leaves residues below twice the prime."""
    cdef Modulus modulus = transform.modulus
    cdef Digit twice = 2 * modulus.prime, left, right, negated_inverse = modulus.prime - modulus.one
    cdef size_t index
    if block:
        # Between two powers of two, the roots are each other's negated inverses in reverse order.
        negated_inverse = transform.roots[block ^ UINT64_MAX >> leading_zeros64(block) >> 1]
    for index in range(half):
        left, right = low[index], low[half + index]
        low[index] = below(left + right, twice)
        low[half + index] = times(right - left + twice, negated_inverse, modulus)


cdef int transform_forwards(Transform* transform, Digit* row, size_t length, size_t block) except -1 nogil:
    cdef Modulus modulus = transform.modulus
    cdef size_t half = length // 2, count = 1, index
    poll(transform.limits, length // RESIDUES_PER_POLL_UNIT)
    if length > CACHED_LENGTH:
        split_block(row, half, transform.roots[block], modulus)
        transform_forwards(transform, row, half, 2 * block)
        return transform_forwards(transform, row + half, half, 2 * block + 1)
    while half > 1:
        for index in range(count):
            split_block(row + 2 * half * index, half, transform.roots[block * count + index], modulus)
        half, count = half // 2, 2 * count
    return 0


cdef inline void multiply_pair(Digit* a, const Digit* b, Digit constant, Modulus modulus) noexcept nogil:
    """As polynomials modulo x**2 - constant. That is less work than splitting both once more."""
    cdef Digit twice = 2 * modulus.prime
    cdef Digit a0 = below(a[0], twice), a1 = below(a[1], twice), b0 = below(b[0], twice), b1 = below(b[1], twice)
    a[0] = below(times(a0, b0, modulus) + times(times(a1, constant, modulus), b1, modulus), twice)
    a[1] = below(times(a0, b1, modulus) + times(a1, b0, modulus), twice)


cdef int multiply_backwards(
    Transform* transform, Digit* row, Digit* other, size_t length, size_t block
) except -1 nogil:
    """Multiplies two transformed rows, and transforms their product back into the first."""
    cdef Modulus modulus = transform.modulus
    cdef size_t half = length // 2, count = length // 4, index
    cdef Digit root
    poll(transform.limits, length // RESIDUES_PER_POLL_UNIT)
    if length > CACHED_LENGTH:
        multiply_backwards(transform, row, other, half, 2 * block)
        multiply_backwards(transform, row + half, other + half, half, 2 * block + 1)
        join_block(row, half, block, transform)
        return 0
    for index in range(count):
        root = transform.roots[block * count + index]
        multiply_pair(row + 4 * index, other + 4 * index, root, modulus)
        multiply_pair(row + 4 * index + 2, other + 4 * index + 2, modulus.prime - root, modulus)
    half = 2
    while count:
        for index in range(count):
            join_block(row + 2 * half * index, half, block * count + index, transform)
        half, count = 2 * half, count // 2
    return 0


cdef int transform_digits(Transform* transform, Digit* row, size_t length, Digits a) except -1 nogil:
    cdef size_t half = length // 2, index
    for index in range(a.length):
        row[index] = below(a.data[index], 2 * transform.modulus.prime)
    memset(row + a.length, 0, (length - a.length) * sizeof(Digit))
    if not transform.skips_last_quarter:
        return transform_forwards(transform, row, length, 0)
    split_block(row, half, transform.roots[0], transform.modulus)
    split_block(row + half, half // 2, transform.roots[1], transform.modulus)
    transform_forwards(transform, row, half, 0)
    return transform_forwards(transform, row + half, half // 2, 2)


cdef int multiply_three_quarters(Transform* transform, Digit* row, Digit* other, size_t length) except -1 nogil:
    """Like multiply_backwards. The product's last quarter is zero, which makes up for that of the transforms."""
    cdef Modulus modulus = transform.modulus
    cdef size_t quarter = length // 4, index
    cdef Digit twice = 2 * modulus.prime, low, high, folded
    multiply_backwards(transform, row, other, 2 * quarter, 0)
    multiply_backwards(transform, row + 2 * quarter, other + 2 * quarter, quarter, 2)
    # With quarters A, B and C, these are A + C, B and A + iB - C, where i * i is -1; the first two times two.
    for index in range(quarter):
        low, high, folded = row[index], row[quarter + index], row[2 * quarter + index]
        folded = below(below(2 * folded, twice) + twice - times(high, transform.roots[1], modulus), twice)
        row[index] = below(low + folded, twice)
        row[quarter + index] = below(2 * high, twice)
        row[2 * quarter + index] = below(low + twice - folded, twice)
    return 0


# Products

cdef inline size_t transform_length(size_t product_length) noexcept nogil:
    return <size_t>2 << DIGIT_BITS - 1 - leading_zeros64(product_length - 2)


cdef size_t transform_scratch(size_t product_length) noexcept nogil:
    return transform_length(product_length) * 9 // 4 + product_length


cdef int combine_residues(Limits* limits, Digit* out, size_t count, Digit** rows, size_t length) except -1 nogil:
    """Garner's algorithm, and the carries. `out` may be the first row."""
    cdef Modulus[3] moduli
    cdef Digit[3] scales
    cdef Digit x, y, z
    cdef DoubleDigit carry = 0, low, upper
    cdef size_t index
    for index in range(3):
        # Each join doubled the residues, and multiplying the rows divided them by 2**64.
        moduli[index] = prepare_modulus(PRIMES[index])
        x = power_as_factor(length // 2, PRIMES[index] - 2, moduli[index])
        scales[index] = reduced_times(x, moduli[index].radix, moduli[index])
    cdef Modulus first = moduli[0], second = moduli[1], third = moduli[2]
    cdef Digit first_in_second = power_as_factor(first.prime, second.prime - 2, second)
    cdef Digit first_in_third = power_as_factor(first.prime, third.prime - 2, third)
    cdef Digit second_in_third = power_as_factor(second.prime, third.prime - 2, third)
    for index in range(count):
        # The coefficient is x + first.prime * (y + second.prime * z).
        x = reduced_times(rows[0][index], scales[0], first)
        y = reduced_times(times(rows[1][index], scales[1], second) + second.prime - x, first_in_second, second)
        z = times(times(rows[2][index], scales[2], third) + third.prime - x, first_in_third, third)
        z = reduced_times(z + third.prime - y, second_in_third, third)
        upper = <DoubleDigit>z * second.prime + y
        low = <DoubleDigit><Digit>upper * first.prime + x + carry
        out[index] = <Digit>low
        carry = (upper >> DIGIT_BITS) * first.prime + (low >> DIGIT_BITS)
        poll(limits, 1)
    out[count] = <Digit>carry
    return 0


cdef int multiply_by_transform(Limits* limits, Digit* out, Digits a, Digits b, Digit* scratch) except -1 nogil:
    cdef size_t count = a.length + b.length - 1, length = transform_length(a.length + b.length)
    cdef bint is_square = a.data == b.data and a.length == b.length
    cdef Digit* other = scratch if is_square else scratch + length
    cdef Transform transform
    transform.limits = limits
    transform.skips_last_quarter = count <= length // 4 * 3
    transform.roots = scratch + 2 * length
    cdef Digit* rows[3]
    rows[:] = [out, transform.roots + length // 4, scratch]
    cdef int index
    for index in range(3):
        transform.modulus = prepare_modulus(PRIMES[index])
        fill_roots(&transform, length // 4, NON_SQUARES[index])
        transform_digits(&transform, scratch, length, a)
        if not is_square:
            transform_digits(&transform, other, length, b)
        if transform.skips_last_quarter:
            multiply_three_quarters(&transform, scratch, other, length)
        else:
            multiply_backwards(&transform, scratch, other, length, 0)
        if rows[index] != scratch:
            memcpy(rows[index], scratch, count * sizeof(Digit))
    return combine_residues(limits, out, count, rows, length)
