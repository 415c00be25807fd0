"""Exact conversions between doubles and text.

The C++ library finds the digits; this module lays them out as JavaScript does and rounds ties away from zero, where
the library would round to even. Nothing here allocates, however long the input.
"""

from libc.math cimport INFINITY, NAN, fabs, floor, isfinite, isinf, isnan
from libc.stdint cimport INT64_MAX, UINT32_MAX, UINT64_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memmove, memset, strlen

from jsengine.base.digits cimport DIGIT_BITS, DoubleDigit
from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport bits_double, double_bits, trailing_zeros64
from jsengine.base.text cimport Text, ascii_text, text_at, text_equals, text_slice, text_to_index
from jsengine.base.text_search cimport poll_at
from jsengine.base.unicode cimport is_space_or_line_terminator


cdef extern from "decimal.h" nogil:
    char* js_write_shortest(char* out, char* limit, double number) noexcept
    char* js_write_scientific(char* out, char* limit, double number, int fraction_digits) noexcept
    char* js_write_fixed(char* out, char* limit, double number, int fraction_digits) noexcept
    double js_read_decimal(const char* start, const char* end, double otherwise) noexcept

cdef enum:
    MANTISSA_BITS = 52
    # The exponent of a subnormal double's lowest bit.
    LEAST_EXPONENT = -1074
    # No double, and no midpoint of two, has more significant decimal digits than this.
    MOST_DIGITS = 770
    # As many decimal digits as always fit 64 bits.
    WORD_DIGITS = 19
    # As many as always survive the trip through a double.
    SAFE_DIGITS = 15
    # Numbers with no more decimals than this are written without searching for their shortest digits.
    FEW_DECIMALS = 6
    # The last power of ten that a double holds exactly.
    LAST_EXACT_POWER = 22
    # Numbers switch to exponents outside of 10**-7 < magnitude < 10**21.
    LEAST_PLAIN_POINT = -5
    MOST_PLAIN_POINT = 21
    # A decimal exponent that takes any digits out of the range of doubles.
    HUGE_EXPONENT = 9999

cdef const double EXACT_INTEGER_LIMIT = 9007199254740992.0
cdef const double LEAST_NORMAL = 2.2250738585072014e-308
cdef double[23] POWERS_OF_TEN = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
]
cdef const char* DIGIT_PAIRS = (
    "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
    "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
    "8081828384858687888990919293949596979899"
)

# The number 0.digits * 10**point.
cdef struct Decimal:
    int count
    int point
    char[LONG_NUMBER_TEXT_SIZE] digits


# Finding digits

cdef int lowest_bit_exponent(double positive) noexcept nogil:
    cdef uint64_t bits = double_bits(positive)
    cdef int biased = bits >> MANTISSA_BITS
    return max(biased - 1, 0) + LEAST_EXPONENT + trailing_zeros64(bits | 1ULL << MANTISSA_BITS)


cdef void read_scientific(Decimal* decimal, const char* end) noexcept nogil:
    """Takes apart the d.ddde+xx that stands in `decimal.digits`."""
    cdef const char* sign = end - 1
    cdef int exponent = 0, scale = 1
    while sign[0] >= c'0':
        exponent += (sign[0] - c'0') * scale
        scale *= 10
        sign -= 1
    decimal.point = 1 + (-exponent if sign[0] == c'-' else exponent)
    decimal.count = max(<int>(sign - &decimal.digits[0]) - 2, 1)
    memmove(decimal.digits + 1, decimal.digits + 2, decimal.count - 1)


cdef void find_shortest_digits(Decimal* decimal, double magnitude) noexcept nogil:
    read_scientific(decimal, js_write_shortest(decimal.digits, decimal.digits + LONG_NUMBER_TEXT_SIZE, magnitude))


cdef void find_digits(Decimal* decimal, double magnitude, int count) noexcept nogil:
    cdef char* limit = decimal.digits + LONG_NUMBER_TEXT_SIZE
    read_scientific(decimal, js_write_scientific(decimal.digits, limit, magnitude, count - 1))


cdef void round_half_up(Decimal* decimal, int count) noexcept nogil:
    """Keeps at most `count` digits. Trailing zeros may go too."""
    if count >= decimal.count:
        return
    if count >= 0 and decimal.digits[count] >= c'5':
        while count and decimal.digits[count - 1] == c'9':
            count -= 1
        if count:
            decimal.digits[count - 1] += 1
        else:
            decimal.digits[0] = c'1'
            decimal.point += 1
            count = 1
    decimal.count = max(count, 0)


cdef void find_rounded_digits(Decimal* decimal, double magnitude, int count) noexcept nogil:
    if count < SAFE_DIGITS and magnitude >= LEAST_NORMAL:
        # The shortest digits are quicker to find. No midpoint lies between them and the number, as it would be
        # shorter or closer; so they round as the number does, unless they are a midpoint themselves.
        find_shortest_digits(decimal, magnitude)
        if decimal.count != count + 1 or decimal.digits[count] != c'5':
            round_half_up(decimal, count)
            return
    find_digits(decimal, magnitude, count + 1)
    if decimal.digits[count] == c'5':
        # That five may have been rounded up from a four, which only the complete expansion shows.
        find_digits(decimal, magnitude, max(decimal.point + max(-lowest_bit_exponent(magnitude), 0), count + 1))
    round_half_up(decimal, count)


# Laying digits out

cdef inline char* write_ascii(char* out, const char* characters) noexcept nogil:
    memcpy(out, characters, strlen(characters))
    return out + strlen(characters)


cdef inline char* write_sign(char* out, bint negative) noexcept nogil:
    out[0] = c'-'
    return out + negative


cdef inline char* write_digits(char* out, const Decimal* decimal, int start, int end) noexcept nogil:
    """Positions outside of the digits are zeros."""
    cdef int position
    for position in range(start, end):
        out[0] = decimal.digits[position] if 0 <= position < decimal.count else c'0'
        out += 1
    return out


cdef char* write_plain(char* out, const Decimal* decimal, int count) noexcept nogil:
    out = write_digits(out, decimal, min(decimal.point - 1, 0), decimal.point)
    if count > decimal.point:
        out = write_digits(write_ascii(out, "."), decimal, decimal.point, count)
    return out


cdef char* write_exponential(char* out, const Decimal* decimal, int count) noexcept nogil:
    out = write_digits(out, decimal, 0, 1)
    if count > 1:
        out = write_digits(write_ascii(out, "."), decimal, 1, count)
    out = write_ascii(out, "e")
    if decimal.point > 0:
        out = write_ascii(out, "+")
    return out + format_integer(decimal.point - 1, out)


cdef int format_integer(int64_t integer, char* out) noexcept nogil:
    cdef uint64_t rest = -<uint64_t>integer if integer < 0 else <uint64_t>integer
    cdef uint64_t bound = 10
    cdef int length = 1 + (integer < 0)
    while rest >= bound:
        bound *= 10
        length += 1
    out[0] = c'-'
    out += length
    while rest >= 10:
        out -= 2
        memcpy(out, DIGIT_PAIRS + rest % 100 * 2, 2)
        rest //= 100
    if rest or not integer:
        (out - 1)[0] = c'0' + rest
    return length


cdef char* write_scaled(char* out, int64_t scaled, int decimals) noexcept nogil:
    """Writes scaled / 10**decimals with all those decimals."""
    cdef int64_t unit = <int64_t>POWERS_OF_TEN[decimals]
    out += format_integer(scaled // unit, out)
    if not decimals:
        return out
    # The leading one keeps the zeros after the point, and then makes way for it.
    format_integer(unit + scaled % unit, out)
    out[0] = c'.'
    return out + 1 + decimals


cdef inline char* write_few_decimals(char* out, double magnitude) noexcept nogil:
    """For a number that is no integer; NULL unless it is the nearest double to a short decimal."""
    cdef double unit = POWERS_OF_TEN[<int>FEW_DECIMALS]
    if not magnitude * unit < POWERS_OF_TEN[<int>SAFE_DIGITS]:
        return NULL
    cdef int64_t scaled = <int64_t>(magnitude * unit + 0.5)
    if scaled / unit != magnitude:
        return NULL
    out = write_scaled(out, scaled, FEW_DECIMALS)
    while (out - 1)[0] == c'0':
        out -= 1
    return out


cdef int format_number(double number, char* out) noexcept nogil:
    # https://tc39.es/ecma262/#sec-numeric-types-number-tostring
    cdef Decimal decimal
    if fabs(number) < EXACT_INTEGER_LIMIT and <double><int64_t>number == number:
        return format_integer(<int64_t>number, out)
    cdef char* start = write_sign(out, number < 0)
    cdef char* end = write_few_decimals(start, fabs(number))
    if end:
        return end - out
    if isnan(number):
        return write_ascii(start, "NaN") - out
    if isinf(number):
        return write_ascii(start, "Infinity") - out
    find_shortest_digits(&decimal, fabs(number))
    if LEAST_PLAIN_POINT <= decimal.point <= MOST_PLAIN_POINT:
        return write_plain(start, &decimal, decimal.count) - out
    return write_exponential(start, &decimal, decimal.count) - out


cdef int64_t scale_exactly(double magnitude, int decimals) noexcept nogil:
    """magnitude * 10**decimals, rounded half up; or -1 where two words do not hold the work."""
    cdef uint64_t bits = double_bits(magnitude)
    cdef int shift = 1 - LEAST_EXPONENT - <int>(bits >> MANTISSA_BITS)
    if decimals > SAFE_DIGITS or not 0 < shift < 2 * DIGIT_BITS:
        return -1
    cdef DoubleDigit scaled = bits & ((1ULL << MANTISSA_BITS) - 1) | 1ULL << MANTISSA_BITS
    scaled = ((scaled * <uint64_t>POWERS_OF_TEN[decimals] >> (shift - 1)) + 1) >> 1
    return <int64_t>scaled if scaled <= <uint64_t>INT64_MAX else -1


cdef int format_fixed(double number, int fraction_digits, char* out) noexcept nogil:
    cdef double magnitude = fabs(number)
    cdef char* limit = out + LONG_NUMBER_TEXT_SIZE
    cdef char* start = write_sign(out, number < 0)
    cdef char* end
    cdef int64_t scaled = scale_exactly(magnitude, fraction_digits)
    if scaled >= 0:
        return write_scaled(start, scaled, fraction_digits) - out
    if lowest_bit_exponent(magnitude) != -fraction_digits - 1:
        return js_write_fixed(start, limit, magnitude, fraction_digits) - out
    # A tie that is left has decimals. It ends in 25 or 75, so rounding it up carries nothing.
    end = js_write_fixed(start, limit, magnitude, fraction_digits + 1) - 1
    (end - 1)[0] += 1
    return end - out


cdef int format_exponential(double number, int fraction_digits, char* out) noexcept nogil:
    cdef Decimal decimal
    if fraction_digits < 0:
        find_shortest_digits(&decimal, fabs(number))
        fraction_digits = decimal.count - 1
    else:
        find_rounded_digits(&decimal, fabs(number), fraction_digits + 1)
    return write_exponential(write_sign(out, number < 0), &decimal, fraction_digits + 1) - out


cdef int format_precision(double number, int precision, char* out) noexcept nogil:
    cdef Decimal decimal
    find_rounded_digits(&decimal, fabs(number), precision)
    if LEAST_PLAIN_POINT <= decimal.point <= precision:
        return write_plain(write_sign(out, number < 0), &decimal, precision) - out
    return write_exponential(write_sign(out, number < 0), &decimal, precision) - out


cdef int format_rounded(double magnitude, int exponent, int least, int most, char* out) noexcept nogil:
    cdef Decimal decimal
    cdef int fraction = 0
    find_shortest_digits(&decimal, magnitude)
    decimal.point += exponent if magnitude else 0
    round_half_up(&decimal, decimal.point + most)
    while decimal.count and decimal.digits[decimal.count - 1] == c'0':
        decimal.count -= 1
    if decimal.count:
        fraction = decimal.count - decimal.point
    fraction = max(fraction, least)
    cdef char* end = write_digits(out, &decimal, min(decimal.point - 1, 0), decimal.point)
    if fraction:
        end = write_digits(write_ascii(end, "."), &decimal, decimal.point, decimal.point + fraction)
    return end - out


# Other radixes

cdef int find_fraction_digits(double magnitude, int radix, uint8_t* digits, bint* carry) noexcept nogil:
    """Finds digits after the point until they tell the number from its neighbours, and returns their count."""
    cdef double rest = magnitude - floor(magnitude)
    cdef double slack = max((bits_double(double_bits(magnitude) + 1) - magnitude) / 2, bits_double(1))
    cdef int count = 0
    carry[0] = False
    while rest >= slack and not carry[0]:
        rest *= radix
        slack *= radix
        digits[count] = <uint8_t>rest
        rest -= digits[count]
        carry[0] = (rest > 0.5 or (rest == 0.5 and digits[count] & 1)) and rest + slack > 1
        count += 1
    while carry[0] and count:
        digits[count - 1] += 1
        if digits[count - 1] < radix:
            carry[0] = False
        else:
            count -= 1
    return count


cdef char* write_digits_in_radix(char* out, uint64_t rest, int radix) noexcept nogil:
    cdef char[64] backwards
    cdef int count = 0
    cdef bint binary = radix & (radix - 1) == 0
    cdef int digit_bits = trailing_zeros64(radix)
    while rest or not count:
        backwards[count] = digit_character(rest & (radix - 1) if binary else rest % <uint64_t>radix)
        rest = rest >> digit_bits if binary else rest // <uint64_t>radix
        count += 1
    while count:
        count -= 1
        out[0] = backwards[count]
        out += 1
    return out


cdef char* write_integer_in_radix(char* out, double integer, int radix) noexcept nogil:
    cdef int zeros = 0
    # Digits beyond the precision of a double are zeros; in a power of two that is exact.
    while integer / radix >= EXACT_INTEGER_LIMIT:
        integer /= radix
        zeros += 1
    out = write_digits_in_radix(out, <uint64_t>integer, radix)
    memset(out, c'0', zeros)
    return out + zeros


cdef int format_number_in_radix(double number, int radix, char* out) noexcept nogil:
    cdef uint8_t[LONG_NUMBER_TEXT_SIZE] fraction
    cdef bint carry
    cdef int index
    if radix == 10 or not isfinite(number):
        return format_number(number, out)
    if 0 <= number < EXACT_INTEGER_LIMIT and number == <int64_t>number:
        return write_digits_in_radix(out, <int64_t>number, radix) - out
    cdef int count = find_fraction_digits(fabs(number), radix, fraction, &carry)
    cdef char* end = write_integer_in_radix(write_sign(out, number < 0), floor(fabs(number)) + carry, radix)
    if count:
        end = write_ascii(end, ".")
        for index in range(count):
            end[index] = digit_character(fraction[index])
    return end + count - out


# Reading

cdef double exact_power_of_ten(int exponent) noexcept nogil:
    return POWERS_OF_TEN[exponent]


cdef inline uint32_t unit_or_zero(Text text, uint32_t index) noexcept nogil:
    return text_at(text, index) if index < text.length else 0


cdef inline bint is_sign(uint32_t unit) noexcept nogil:
    return unit == c'+' or unit == c'-'


cdef inline bint is_blank(uint32_t unit) noexcept nogil:
    return not c' ' < unit < 0x80 and is_space_or_line_terminator(unit)


cdef int read_exponent(Limits* limits, Text literal, uint32_t start, int64_t* result) except -1 nogil:
    cdef int64_t exponent = 0
    cdef uint32_t index, digit
    for index in range(start, literal.length):
        poll_at(limits, index)
        digit = text_at(literal, index) - c'0'
        # Larger exponents outweigh the longest text.
        if digit < 10 and exponent <= UINT32_MAX:
            exponent = exponent * 10 + digit
    result[0] = -exponent if unit_or_zero(literal, start) == c'-' else exponent
    return 0


cdef double decimal_text_to_number(Limits* limits, Text literal) except -1 nogil:
    cdef double number = NAN
    if not literal.wide and SAFE_DIGITS < literal.length < NUMBER_TEXT_SIZE:
        number = js_read_decimal(<const char*>literal.data, <const char*>literal.data + literal.length, NAN)
    return read_any_decimal(limits, literal) if isnan(number) else number


cdef double read_any_decimal(Limits* limits, Text literal) except -1 nogil:
    cdef char[MOST_DIGITS + NUMBER_TEXT_SIZE] digits
    cdef int count = 0
    cdef int64_t exponent = 0, written_exponent = 0
    cdef uint64_t word = 0
    cdef bint in_fraction = False, dropped_nonzero = False
    cdef uint32_t index, unit
    for index in range(literal.length):
        poll_at(limits, index)
        unit = text_at(literal, index)
        if c'0' <= unit <= c'9':
            exponent -= in_fraction
            if count == MOST_DIGITS:
                exponent += 1
                dropped_nonzero |= unit != c'0'
            elif count or unit != c'0':
                digits[count] = unit
                count += 1
                word = word * 10 + (unit - c'0')
        elif unit == c'.':
            in_fraction = True
        elif unit != c'_':
            read_exponent(limits, literal, index + 1, &written_exponent)
            exponent += written_exponent
            break
    if not count:
        return 0
    if count <= WORD_DIGITS and not exponent:
        return <double>word
    if count <= WORD_DIGITS and word <= 1ULL << MANTISSA_BITS + 1 and -LAST_EXACT_POWER <= exponent <= LAST_EXACT_POWER:
        # Both operands are exact, so the one rounding is the right one.
        return word / POWERS_OF_TEN[-exponent] if exponent < 0 else word * POWERS_OF_TEN[exponent]
    if dropped_nonzero:
        digits[count] = c'1'
        count += 1
        exponent -= 1
    cdef double if_out_of_range = INFINITY if count + exponent > 0 else 0
    digits[count] = c'e'
    count += 1 + format_integer(max(min(exponent, <int64_t>HUGE_EXPONENT), <int64_t>-HUGE_EXPONENT), digits + count + 1)
    return js_read_decimal(digits, digits + count, if_out_of_range)


cdef double radix_text_to_number(Limits* limits, Text digits, int radix) except -1 nogil:
    cdef uint64_t word = 0
    cdef double scale = 1
    cdef uint32_t index, digit
    if radix == 10:
        return decimal_text_to_number(limits, digits)
    for index in range(digits.length):
        poll_at(limits, index)
        digit = digit_value(text_at(digits, index))
        if digit == NOT_A_DIGIT:
            continue
        if word < UINT64_MAX // NOT_A_DIGIT:
            word = word * radix + digit
        else:
            # The word has more bits than a double keeps, so its lowest can stand for all that follow.
            word |= digit != 0
            scale *= radix
    return <double>word * scale


cdef inline int32_t skip_digits(Limits* limits, Text text, uint32_t index, uint32_t radix) except -1 nogil:
    while index < text.length and digit_value(text_at(text, index)) < radix:
        poll_at(limits, index)
        index += 1
    return index


cdef inline int32_t skip_blanks(Limits* limits, Text text, uint32_t index) except -1 nogil:
    while index < text.length and is_blank(text_at(text, index)):
        poll_at(limits, index)
        index += 1
    return index


cdef int32_t read_signed_decimal(Limits* limits, Text text, uint32_t first, double* number) except -1 nogil:
    """The longest StrDecimalLiteral that starts at `first`, or NaN if there is none. Returns where it ends."""
    cdef double sign = -1 if unit_or_zero(text, first) == c'-' else 1
    cdef uint32_t start = first + is_sign(unit_or_zero(text, first))
    cdef uint32_t end = skip_digits(limits, text, start, 10), exponent_start
    cdef bint has_point = unit_or_zero(text, end) == c'.'
    if has_point:
        end = skip_digits(limits, text, end + 1, 10)
    if end - start == has_point:
        end = min(start + <uint32_t>strlen("Infinity"), text.length)
        number[0] = sign * INFINITY if text_equals(text_slice(text, start, end), ascii_text("Infinity")) else NAN
        return end
    if unit_or_zero(text, end) | 0x20 == c'e':
        exponent_start = end + 1 + is_sign(unit_or_zero(text, end + 1))
        if digit_value(unit_or_zero(text, exponent_start)) < 10:
            end = skip_digits(limits, text, exponent_start, 10)
    number[0] = sign * decimal_text_to_number(limits, text_slice(text, start, end))
    return end


cdef int radix_of_prefix(Text text, uint32_t start) noexcept nogil:
    cdef uint32_t letter = unit_or_zero(text, start + 1) | 0x20
    if unit_or_zero(text, start) != c'0':
        return 10
    return 16 if letter == c'x' else 8 if letter == c'o' else 2 if letter == c'b' else 10


cdef int text_to_number(Limits* limits, Text text, double* number) except -1 nogil:
    # https://tc39.es/ecma262/#sec-stringtonumber
    cdef int64_t index = text_to_index(text)
    if index >= 0:
        number[0] = index
        return 0
    cdef uint32_t start = skip_blanks(limits, text, 0), end = start
    cdef int radix = radix_of_prefix(text, start)
    if start == text.length:
        number[0] = 0
    elif radix == 10:
        end = read_signed_decimal(limits, text, start, number)
    else:
        end = skip_digits(limits, text, start + 2, radix)
        number[0] = radix_text_to_number(limits, text_slice(text, start + 2, end), radix) if end > start + 2 else NAN
    if skip_blanks(limits, text, end) != text.length:
        number[0] = NAN
    return 0


cdef double short_text_to_number(Text text) noexcept nogil:
    cdef double number = NAN
    try:
        text_to_number(NULL, text, &number)
    finally:
        return number


cdef bint find_integer_digits(Limits* limits, Text text, Text* digits, int* radix, bint* negative) except -1 nogil:
    # https://tc39.es/ecma262/#sec-stringtobigint
    cdef uint32_t first = skip_blanks(limits, text, 0)
    radix[0] = radix_of_prefix(text, first)
    negative[0] = unit_or_zero(text, first) == c'-'
    cdef uint32_t start = first + (2 if radix[0] != 10 else <int>is_sign(unit_or_zero(text, first)))
    cdef uint32_t end = skip_digits(limits, text, start, radix[0])
    digits[0] = text_slice(text, start, end)
    return (end > start or start == first) and skip_blanks(limits, text, end) == text.length


cdef int parse_float_prefix(Limits* limits, Text text, double* number) except -1 nogil:
    # https://tc39.es/ecma262/#sec-parsefloat-string
    return read_signed_decimal(limits, text, skip_blanks(limits, text, 0), number)


cdef int parse_integer_prefix(Limits* limits, Text text, int radix, double* number) except -1 nogil:
    # https://tc39.es/ecma262/#sec-parseint-string-radix
    cdef uint32_t start = skip_blanks(limits, text, 0)
    cdef double sign = -1 if unit_or_zero(text, start) == c'-' else 1
    start += is_sign(unit_or_zero(text, start))
    if radix in (0, 16) and radix_of_prefix(text, start) == 16:
        radix = 16
        start += 2
    elif radix == 0:
        radix = 10
    cdef uint32_t end = skip_digits(limits, text, start, radix) if 2 <= radix <= NOT_A_DIGIT else start
    number[0] = sign * radix_text_to_number(limits, text_slice(text, start, end), radix) if end > start else NAN
    return 0
