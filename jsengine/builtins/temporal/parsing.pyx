"""The grammar of RFC 9557 and ISO 8601: https://tc39.es/proposal-temporal/#sec-temporal-iso8601grammar

A function named `read_` says whether the text goes on with its production. If not, the reader may have moved.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.gregorian cimport GregorianDate, gregorian_month_length
from jsengine.base.text cimport Text, text_at, text_slice
from jsengine.builtins.temporal.calendars cimport REFERENCE_YEAR
from jsengine.builtins.temporal.units cimport (
    ABSENT_UNIT, DAY_UNIT, HOUR_UNIT, NS_PER_HOUR, NS_PER_MINUTE, NS_PER_SECOND, SECOND_UNIT, TEMPORAL_UNIT_COUNT,
    TemporalUnit, YEAR_UNIT, unit_length,
)
from jsengine.objects.isolate cimport Isolate, poll_isolate

cdef enum:
    # No date, time and offset are longer than this.
    LONGEST_DATE_TIME = 64

cdef struct Reader:
    Text text
    uint32_t position

ctypedef bint (*CharacterClass)(int character) noexcept nogil


cdef inline int lower_case(int character) noexcept nogil:
    return character + (c'a' - c'A') if c'A' <= character <= c'Z' else character


cdef inline bint is_digit(int character) noexcept nogil:
    return c'0' <= character <= c'9'


cdef bint is_alphanumeric(int character) noexcept nogil:
    return is_digit(character) or c'a' <= lower_case(character) <= c'z'


cdef bint is_key_character(int character) noexcept nogil:
    return is_digit(character) or c'a' <= character <= c'z' or character == c'_' or character == c'-'


cdef bint is_zone_character(int character) noexcept nogil:
    return is_key_character(lower_case(character)) or character == c'.' or character == c'+'


cdef bint is_inside_annotation(int character) noexcept nogil:
    return character >= 0 and character != c']' and character != c'='


cdef bint spells_in_any_case(Text text, const char* word) noexcept nogil:
    cdef uint32_t index
    for index in range(text.length):
        if word[index] == 0 or lower_case(text_at(text, index)) != word[index]:
            return False
    return word[text.length] == 0


cdef inline bint at_end(Reader* reader) noexcept nogil:
    return reader.position == reader.text.length


cdef inline int peek(Reader* reader) noexcept nogil:
    return -1 if at_end(reader) else text_at(reader.text, reader.position)


cdef inline bint take(Reader* reader, char wanted) noexcept nogil:
    """A letter may have either case."""
    if lower_case(peek(reader)) != wanted:
        return False
    reader.position += 1
    return True


cdef inline int take_sign(Reader* reader) noexcept nogil:
    return 1 if take(reader, c'+') else -1 if take(reader, c'-') else 0


cdef inline int64_t take_all(Isolate* vm, Reader* reader, CharacterClass belongs) except -1 nogil:
    """Gives how many there were."""
    cdef uint32_t start = reader.position
    while belongs(peek(reader)):
        reader.position += 1
        poll_isolate(vm, 1)
    return reader.position - start


cdef inline bint read_number(Reader* reader, int digits, int least, int most, int32_t* number) noexcept nogil:
    number[0] = 0
    for _ in range(digits):
        if not is_digit(peek(reader)):
            return False
        number[0] = 10 * number[0] + peek(reader) - c'0'
        reader.position += 1
    return least <= number[0] <= most


cdef int64_t take_fraction(Reader* reader) noexcept nogil:
    """In billionths; -1 if there is none, and then the reader stays."""
    cdef uint32_t start = reader.position
    cdef int64_t fraction = 0, scale = NS_PER_SECOND
    if take(reader, c'.') or take(reader, c','):
        while scale > 1 and is_digit(peek(reader)):
            scale //= 10
            fraction += scale * (peek(reader) - c'0')
            reader.position += 1
    if scale == NS_PER_SECOND:
        reader.position = start
        return -1
    return fraction


# Dates and times

cdef bint read_year(Reader* reader, int32_t* year) noexcept nogil:
    cdef int sign = take_sign(reader)
    if sign == 0:
        return read_number(reader, 4, 0, 9999, year)
    if not read_number(reader, 6, sign < 0, 999999, year):
        return False
    year[0] *= sign
    return True


cdef bint read_day(Reader* reader, GregorianDate* date) noexcept nogil:
    return read_number(reader, 2, 1, gregorian_month_length(date.year, date.month), &date.day)


cdef bint read_date(Reader* reader, GregorianDate* date) noexcept nogil:
    if not read_year(reader, &date.year):
        return False
    cdef bint is_extended = take(reader, c'-')
    return read_number(reader, 2, 1, 12, &date.month) and take(reader, c'-') == is_extended and read_day(reader, date)


cdef bint is_year_month(Text text, GregorianDate* date) noexcept nogil:
    cdef Reader reader = Reader(text, 0)
    if not read_year(&reader, &date.year):
        return False
    take(&reader, c'-')
    date.day = 1
    return read_number(&reader, 2, 1, 12, &date.month) and at_end(&reader)


cdef bint is_month_day(Text text, GregorianDate* date) noexcept nogil:
    cdef Reader reader = Reader(text, 0)
    date.year = REFERENCE_YEAR
    if (take(&reader, c'-') and not take(&reader, c'-')) or not read_number(&reader, 2, 1, 12, &date.month):
        return False
    take(&reader, c'-')
    return read_day(&reader, date) and at_end(&reader)


cdef int read_clock_parts(Reader* reader, int last_second, int64_t* time) noexcept nogil:
    """Gives how many of the hours, minutes and seconds there are, or 0 if they are wrong."""
    cdef int32_t number
    if not read_number(reader, 2, 0, 23, &number):
        return 0
    time[0] = number * NS_PER_HOUR
    cdef bint is_extended = take(reader, c':')
    if not is_extended and not is_digit(peek(reader)):
        return 1
    if not read_number(reader, 2, 0, 59, &number):
        return 0
    time[0] += number * NS_PER_MINUTE
    if not (take(reader, c':') if is_extended else is_digit(peek(reader))):
        return 2
    if not read_number(reader, 2, 0, last_second, &number):
        return 0
    time[0] += min(number, 59) * NS_PER_SECOND + max(take_fraction(reader), 0)
    return 3


cdef OffsetForm parse_offset(Text text, int64_t* offset) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-parsedatetimeutcoffset
    cdef Reader reader = Reader(text, 0)
    cdef int sign = take_sign(&reader)
    cdef int parts = read_clock_parts(&reader, 59, offset) if sign else 0
    if parts == 0 or not at_end(&reader):
        return NO_OFFSET
    offset[0] *= sign
    return EXACT_OFFSET if parts == 3 else OFFSET_IN_MINUTES


cdef bint read_time_to_end(Reader* reader, ParsedDateTime* parsed) noexcept nogil:
    parsed.has_time = True
    if not read_clock_parts(reader, 60, &parsed.time):
        return False
    if take(reader, c'z'):
        parsed.offset_form = UTC_DESIGNATOR
    elif not at_end(reader):
        parsed.offset_form = parse_offset(text_slice(reader.text, reader.position, reader.text.length), &parsed.offset)
        return parsed.offset_form != NO_OFFSET
    return at_end(reader)


cdef inline void forget_time(ParsedDateTime* parsed) noexcept nogil:
    parsed.has_time = False
    parsed.time = parsed.offset = 0
    parsed.offset_form = NO_OFFSET


cdef bint is_date_time(Text text, int syntaxes, ParsedDateTime* parsed) noexcept nogil:
    cdef Reader reader = Reader(text, 0)
    forget_time(parsed)
    if not read_date(&reader, &parsed.date):
        return False
    if not at_end(&reader) and not ((take(&reader, c't') or take(&reader, c' ')) and read_time_to_end(&reader, parsed)):
        return False
    if (syntaxes & ZONED_SYNTAX and parsed.zone.length) or (syntaxes & INSTANT_SYNTAX and parsed.offset_form):
        return True
    if parsed.offset_form == UTC_DESIGNATOR:
        return False
    return syntaxes & (DATE_TIME_SYNTAX | MONTH_DAY_SYNTAX | YEAR_MONTH_SYNTAX) or (
        syntaxes & TIME_SYNTAX and parsed.has_time
    )


cdef bint is_time(Text text, ParsedDateTime* parsed) noexcept nogil:
    cdef Reader reader = Reader(text, 0)
    forget_time(parsed)
    if not take(&reader, c't') and (is_month_day(text, &parsed.date) or is_year_month(text, &parsed.date)):
        return False
    return read_time_to_end(&reader, parsed) and parsed.offset_form != UTC_DESIGNATOR


# Annotations

cdef bint is_zone_name(Isolate* vm, Text text) except -1 nogil:
    cdef Reader reader = Reader(text, 0)
    while not is_digit(peek(&reader)) and not take_sign(&reader) and take_all(vm, &reader, is_zone_character):
        if not take(&reader, c'/'):
            return at_end(&reader)
    return False


cdef bint is_annotation_key(Isolate* vm, Text text) except -1 nogil:
    cdef Reader reader = Reader(text, 0)
    if is_digit(peek(&reader)) or peek(&reader) == c'-':
        return False
    return take_all(vm, &reader, is_key_character) and at_end(&reader)


cdef bint read_annotation_value(Isolate* vm, Reader* reader) except -1 nogil:
    while take_all(vm, reader, is_alphanumeric):
        if not take(reader, c'-'):
            return True
    return False


cdef bint are_annotations(Isolate* vm, Text text, ParsedDateTime* parsed) except -1 nogil:
    cdef Reader reader = Reader(text, 0)
    cdef bint is_critical, is_first = True, calendar_is_critical = False
    cdef uint32_t start
    cdef int64_t offset
    cdef Text name
    parsed.zone = parsed.calendar = Text(NULL, 0, False)
    while take(&reader, c'['):
        is_critical = take(&reader, c'!')
        start = reader.position
        take_all(vm, &reader, is_inside_annotation)
        name = text_slice(text, start, reader.position)
        if take(&reader, c'='):
            start = reader.position
            if not is_annotation_key(vm, name) or not read_annotation_value(vm, &reader):
                return False
            if spells(name, "u-ca") and parsed.calendar.length == 0:
                parsed.calendar = text_slice(text, start, reader.position)
                calendar_is_critical = is_critical
            elif is_critical or (calendar_is_critical and spells(name, "u-ca")):
                return False
        elif is_first and (parse_offset(name, &offset) == OFFSET_IN_MINUTES or is_zone_name(vm, name)):
            parsed.zone = name
        else:
            return False
        if not take(&reader, c']'):
            return False
        is_first = False
    return at_end(&reader)


cdef bint parse_date_time(Isolate* vm, Text text, int syntaxes, ParsedDateTime* parsed) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-parseisodatetime
    cdef uint32_t length = 0
    while length < min(text.length, <uint32_t>LONGEST_DATE_TIME) and text_at(text, length) != c'[':
        length += 1
    if not are_annotations(vm, text_slice(text, length, text.length), parsed):
        return False
    cdef Text head = text_slice(text, 0, length)
    if is_date_time(head, syntaxes, parsed) or (syntaxes & TIME_SYNTAX and is_time(head, parsed)):
        return True
    forget_time(parsed)
    # Only the ISO calendar can do without the rest of the date.
    if parsed.calendar.length and not spells_in_any_case(parsed.calendar, "iso8601"):
        return False
    return (syntaxes & MONTH_DAY_SYNTAX and is_month_day(head, &parsed.date)) or (
        syntaxes & YEAR_MONTH_SYNTAX and is_year_month(head, &parsed.date)
    )


cdef int parse_month_code(Text text) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-parsemonthcode
    cdef Reader reader = Reader(text, 1)
    cdef bint is_leap = text.length == 4 and text_at(text, 3) == c'L'
    cdef int32_t number
    if text.length != 3 + is_leap or text_at(text, 0) != c'M' or not read_number(&reader, 2, not is_leap, 99, &number):
        return -1
    return 2 * number + is_leap


# Durations

cdef TemporalUnit take_designator(Reader* reader, TemporalUnit first, TemporalUnit last) noexcept nogil:
    cdef const char* designators = "ymwdhms"
    cdef TemporalUnit unit
    for unit in range(first, last + 1):
        if take(reader, designators[unit]):
            return unit
    return ABSENT_UNIT


cdef bint parse_duration(Isolate* vm, Text text, double* fields) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-parsetemporaldurationstring
    cdef Reader reader = Reader(text, 0)
    cdef int sign = take_sign(&reader) or 1
    cdef TemporalUnit unit = YEAR_UNIT, last = DAY_UNIT
    cdef int64_t fraction
    cdef double number
    if not take(&reader, c'p'):
        return False
    while True:
        if last == DAY_UNIT and take(&reader, c't'):
            unit, last = HOUR_UNIT, SECOND_UNIT
        if not is_digit(peek(&reader)):
            return False
        # A number too large for this to be exact is too large for a duration.
        number = 0
        while is_digit(peek(&reader)):
            number = 10 * number + (peek(&reader) - c'0')
            reader.position += 1
            poll_isolate(vm, 1)
        fraction = take_fraction(&reader) if last == SECOND_UNIT else -1
        unit = take_designator(&reader, unit, last)
        if unit == ABSENT_UNIT:
            return False
        fields[unit] = sign * number
        if fraction >= 0 or at_end(&reader):
            break
        unit += 1
    if fraction > 0:
        fraction *= unit_length(unit) // NS_PER_SECOND
        for unit in range(unit + 1, TEMPORAL_UNIT_COUNT):
            fields[unit] = sign * (fraction // unit_length(unit))
            fraction %= unit_length(unit)
    return at_end(&reader)
