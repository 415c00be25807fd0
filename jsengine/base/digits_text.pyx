"""Magnitudes to and from text.

Characters are grouped into chunks, each as many as fit one digit. Long magnitudes are split in halves by repeated
squares of the chunk's base, so a conversion costs about as much as a few multiplications.
"""

from libc.math cimport log2
from libc.stdint cimport UINT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy, memset

from jsengine.base.arena cimport Arena, arena_allocate, arena_free, arena_init, arena_rewind
from jsengine.base.digits cimport (
    DIGIT_BITS, Digit, Digits, DoubleDigit, digits_add, digits_bit_length, digits_divide, digits_divide_by_digit,
    digits_multiply, digits_scale, trimmed_digits,
)
from jsengine.base.limits cimport Limits, poll
from jsengine.base.number_text cimport digit_character, digit_value
from jsengine.base.platform cimport leading_zeros32, trailing_zeros64
from jsengine.base.text cimport Text, text_at

cdef enum:
    # The length, in digits, from which splitting pays.
    SPLIT_LENGTH = 24
    MOST_LEVELS = 32

cdef struct Conversion:
    Limits* limits
    Arena arena
    Digit radix
    size_t chunk_length
    Digit chunk_base
    # powers[level] is chunk_base ** 2 ** level.
    Digits[MOST_LEVELS] powers


cdef void start_conversion(Conversion* conversion, Limits* limits, Digit radix) noexcept nogil:
    cdef Digit base = radix, last_base = UINT64_MAX // radix
    conversion.chunk_length = 1
    while base <= last_base:
        base *= radix
        conversion.chunk_length += 1
    conversion.limits = limits
    conversion.radix = radix
    conversion.chunk_base = base
    conversion.powers[0] = Digits(&conversion.chunk_base, 1)
    arena_init(&conversion.arena, limits)


cdef inline Digit* new_row(Conversion* conversion, size_t length) except NULL nogil:
    return <Digit*>arena_allocate(&conversion.arena, length * sizeof(Digit))


cdef int find_powers(Conversion* conversion, size_t length) except -1 nogil:
    """Finds the powers that split up to `length` chunks, and returns the level of the last."""
    cdef int level = 0
    cdef Digits power
    cdef Digit* square
    while <size_t>2 << level < length:
        power = conversion.powers[level]
        square = new_row(conversion, 2 * power.length)
        level += 1
        conversion.powers[level] = Digits(square, digits_multiply(conversion.limits, square, power, power))
    return level


cdef inline bint is_power_of_two(int radix) noexcept nogil:
    return radix & (radix - 1) == 0


# Writing. These fill backwards from `end`, over characters that are zeros already.

cdef inline void write_chunk(char* end, Digit chunk, Digit radix) noexcept nogil:
    while chunk:
        end -= 1
        end[0] = digit_character(chunk % radix)
        chunk //= radix


cdef void write_short(Conversion* conversion, char* end, Digits a) noexcept nogil:
    cdef Digit[SPLIT_LENGTH] rest
    cdef Digit chunk
    while a.length:
        chunk = digits_divide_by_digit(rest, a, conversion.chunk_base)
        a = trimmed_digits(rest, a.length)
        # Dividing by a constant is several times faster.
        if conversion.radix == 10:
            write_chunk(end, chunk, 10)
        else:
            write_chunk(end, chunk, conversion.radix)
        end -= conversion.chunk_length


cdef int write_halves(Conversion* conversion, char* end, Digits a, int level) except -1 nogil:
    if a.length <= SPLIT_LENGTH:
        write_short(conversion, end, a)
        return 0
    while conversion.powers[level].length * 3 > a.length * 2:
        level -= 1
    cdef Digits power = conversion.powers[level]
    cdef size_t count = a.length - power.length + 1
    cdef Arena mark = conversion.arena
    cdef Digit* quotient = new_row(conversion, count + power.length)
    digits_divide(conversion.limits, quotient, quotient + count, a, power)
    write_halves(conversion, end, trimmed_digits(quotient + count, power.length), level)
    write_halves(conversion, end - (conversion.chunk_length << level), trimmed_digits(quotient, count), level)
    arena_rewind(&conversion.arena, &mark)
    return 0


cdef int write_bits(Limits* limits, char* end, Digits a, int width) except -1 nogil:
    cdef uint64_t position = 0, total = digits_bit_length(a)
    cdef size_t index
    cdef DoubleDigit window
    while position < total:
        index = position // DIGIT_BITS
        poll(limits, 1)
        window = a.data[index]
        if index + 1 < a.length:
            window |= <DoubleDigit>a.data[index + 1] << DIGIT_BITS
        end -= 1
        end[0] = digit_character(<Digit>(window >> position % DIGIT_BITS) & ((1 << width) - 1))
        position += width
    return 0


cdef size_t digits_text_room(Digits a, int radix) noexcept nogil:
    return <size_t>(digits_bit_length(a) / log2(radix)) + 2


cdef int64_t format_digits(Limits* limits, char* out, size_t room, Digits a, int radix) except -1 nogil:
    cdef Conversion conversion
    cdef size_t start = 0
    cdef int level
    memset(out, c'0', room)
    if is_power_of_two(radix):
        write_bits(limits, out + room, a, trailing_zeros64(radix))
    else:
        start_conversion(&conversion, limits, radix)
        try:
            level = find_powers(&conversion, a.length * 2 // 3) if a.length > SPLIT_LENGTH else 0
            write_halves(&conversion, out + room, a, level)
        finally:
            arena_free(&conversion.arena)
    while start + 1 < room and out[start] == c'0':
        start += 1
    poll(limits, a.length)
    return room - start


# Reading

cdef int64_t read_bits(Limits* limits, Digit* out, Text text, int width) except -1 nogil:
    cdef DoubleDigit window = 0
    cdef size_t index = text.length, length = 0
    cdef int filled = 0
    while index:
        index -= 1
        if text_at(text, index) != c'_':
            window |= <DoubleDigit>digit_value(text_at(text, index)) << filled
            filled += width
        if filled >= DIGIT_BITS:
            out[length] = <Digit>window
            length += 1
            window >>= DIGIT_BITS
            filled -= DIGIT_BITS
            poll(limits, 1)
    out[length] = <Digit>window
    return trimmed_digits(out, length + 1).length


cdef int64_t read_chunks(const Conversion* conversion, Digit* chunks, Text text) except -1 nogil:
    """Writes the chunks, least significant first, and returns their count."""
    cdef size_t index = text.length, count = 0
    cdef Digit weight = conversion.chunk_base
    while index:
        index -= 1
        if text_at(text, index) == c'_':
            continue
        if weight == conversion.chunk_base:
            chunks[count] = 0
            count += 1
            weight = 1
            poll(conversion.limits, 1)
        chunks[count - 1] += weight * digit_value(text_at(text, index))
        weight *= conversion.radix
    return count


cdef int join_chunks(Conversion* conversion, Digit* row, size_t count, int level) except -1 nogil:
    """Turns a row of chunks into the row of digits that has the same value."""
    cdef Digit[SPLIT_LENGTH] joined
    cdef size_t length = 0, index
    if count <= SPLIT_LENGTH:
        for index in range(count):
            length = digits_scale(joined, Digits(&joined[0], length), conversion.chunk_base, row[count - 1 - index])
        memset(row, 0, count * sizeof(Digit))
        memcpy(row, joined, length * sizeof(Digit))
        return 0
    while <size_t>1 << level >= count:
        level -= 1
    cdef size_t half = <size_t>1 << level
    join_chunks(conversion, row, half, level)
    join_chunks(conversion, row + half, count - half, level)
    cdef Arena mark = conversion.arena
    cdef Digit* total = new_row(conversion, count + 1)
    cdef Digits high = trimmed_digits(row + half, count - half)
    length = digits_multiply(conversion.limits, total, high, conversion.powers[level])
    digits_add(total, Digits(total, length), trimmed_digits(row, half))
    memcpy(row, total, count * sizeof(Digit))
    arena_rewind(&conversion.arena, &mark)
    return 0


cdef size_t parsed_digits_room(Text text, int radix) noexcept nogil:
    # A chunk holds at least this many characters.
    return text.length // ((DIGIT_BITS - 1) // (32 - leading_zeros32(radix - 1))) + 1


cdef int64_t parse_digits(Limits* limits, Digit* out, Text text, int radix) except -1 nogil:
    cdef Conversion conversion
    cdef int level
    if is_power_of_two(radix):
        return read_bits(limits, out, text, trailing_zeros64(radix))
    start_conversion(&conversion, limits, radix)
    cdef size_t count = trimmed_digits(out, read_chunks(&conversion, out, text)).length
    try:
        level = find_powers(&conversion, count) if count > SPLIT_LENGTH else 0
        join_chunks(&conversion, out, count, level)
    finally:
        arena_free(&conversion.arena)
    return trimmed_digits(out, count).length
