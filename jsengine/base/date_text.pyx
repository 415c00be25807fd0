"""Reading and writing dates.

A text is first tried as the ISO format that the specification defines. The rest is left to implementations, and
libraries rely on what V8 accepts: "Jan 5, 2024 10:00 PM", "2024/01/05", "Fri, 05 Jan 2024 10:00:00 +0100".
"""

from libc.math cimport NAN, isnan
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcpy, memset, strlen

from jsengine.base.calendar cimport (
    DATE_DAY, DATE_FIELD_COUNT, DATE_HOUR, DATE_MILLISECOND, DATE_MINUTE, DATE_MONTH, DATE_SECOND, DATE_WEEKDAY,
    DATE_YEAR, MS_PER_MINUTE, MS_PER_SECOND, fields_from_time, local_offset, time_from_fields,
)
from jsengine.base.number_text cimport NUMBER_TEXT_SIZE, format_integer
from jsengine.base.text cimport Text, text_at
from jsengine.base.unicode cimport is_space_or_line_terminator
from jsengine.base.zones cimport LocalZone

cdef enum:
    LONGEST_DATE_TEXT = 1 << 16
    NAME_LENGTH = 3
    # Longer runs of digits are read without changing the value, which is out of any range by then.
    LARGEST_NUMBER = 99999999
    END_OF_TEXT = 0x10000

cdef const char* WEEKDAY_NAMES = "SunMonTueWedThuFriSat"
cdef const char* MONTH_NAMES = "JanFebMarAprMayJunJulAugSepOctNovDec"
cdef const char* ZONE_WORDS = "Z  UT UTCGMTEDTESTCDTCSTMDTMSTPDTPST"
cdef int[12] ZONE_HOURS = [0, 0, 0, 0, -4, -5, -5, -6, -6, -7, -7, -8]
cdef const char* HALF_DAY_WORDS = "AM PM "

cdef struct DateReader:
    Text text
    uint32_t position
    double[<int>DATE_FIELD_COUNT] fields
    bint has_offset
    int64_t offset_minutes

# What a free-form date has shown so far.
cdef struct LooseDate:
    int[3] numbers
    int number_count
    int named_month
    int half_day
    # The next field of the clock to fill: DATE_HOUR before the clock, and DATE_WEEKDAY after it.
    int clock_field
    bint seen_number
    bint year_is_negative


# Writing

cdef char* write_padded(char* out, uint32_t number, int width, char suffix) noexcept nogil:
    cdef char[NUMBER_TEXT_SIZE] digits
    cdef int count = format_integer(number, digits), index
    for index in range(min(count - width, 0), count):
        out[0] = c'0' if index < 0 else digits[index]
        out += 1
    out[0] = suffix
    return out + (suffix != 0)


cdef inline char* write_text(char* out, const char* characters) noexcept nogil:
    memcpy(out, characters, strlen(characters))
    return out + strlen(characters)


cdef char* write_name(char* out, const char* names, int index, const char* suffix) noexcept nogil:
    memcpy(out, names + index * NAME_LENGTH, NAME_LENGTH)
    return write_text(out + NAME_LENGTH, suffix)


cdef char* write_year(char* out, int32_t year, int width, char suffix) noexcept nogil:
    if year < 0:
        return write_padded(write_text(out, "-"), -year, width, suffix)
    return write_padded(out, year, width, suffix)


cdef char* write_clock(char* out, const int32_t* fields, char suffix) noexcept nogil:
    out = write_padded(out, fields[<int>DATE_HOUR], 2, c':')
    out = write_padded(out, fields[<int>DATE_MINUTE], 2, c':')
    return write_padded(out, fields[<int>DATE_SECOND], 2, suffix)


cdef char* write_iso(char* out, const int32_t* fields) noexcept nogil:
    # https://tc39.es/ecma262/#sec-date-time-string-format
    cdef int32_t year = fields[<int>DATE_YEAR]
    if year > 9999:
        out = write_text(out, "+")
    out = write_year(out, year, 4 if 0 <= year <= 9999 else 6, c'-')
    out = write_padded(out, fields[<int>DATE_MONTH] + 1, 2, c'-')
    out = write_padded(out, fields[<int>DATE_DAY], 2, c'T')
    out = write_clock(out, fields, c'.')
    return write_padded(out, fields[<int>DATE_MILLISECOND], 3, c'Z')


cdef char* write_utc(char* out, const int32_t* fields) noexcept nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.toutcstring
    out = write_name(out, WEEKDAY_NAMES, fields[<int>DATE_WEEKDAY], ", ")
    out = write_padded(out, fields[<int>DATE_DAY], 2, c' ')
    out = write_name(out, MONTH_NAMES, fields[<int>DATE_MONTH], " ")
    out = write_year(out, fields[<int>DATE_YEAR], 4, c' ')
    return write_text(write_clock(out, fields, c' '), "GMT")


cdef char* write_date(char* out, const int32_t* fields) noexcept nogil:
    # https://tc39.es/ecma262/#sec-datestring
    out = write_name(out, WEEKDAY_NAMES, fields[<int>DATE_WEEKDAY], " ")
    out = write_name(out, MONTH_NAMES, fields[<int>DATE_MONTH], " ")
    out = write_padded(out, fields[<int>DATE_DAY], 2, c' ')
    return write_year(out, fields[<int>DATE_YEAR], 4, 0)


cdef char* write_time(char* out, const int32_t* fields, int32_t offset) noexcept nogil:
    # https://tc39.es/ecma262/#sec-timezoneestring
    cdef uint32_t minutes = max(offset, -offset) // MS_PER_MINUTE
    out = write_text(write_clock(out, fields, c' '), "GMT-" if offset < 0 else "GMT+")
    return write_padded(out, minutes // 60 * 100 + minutes % 60, 4, 0)


cdef int format_date(LocalZone zone, double time, DateStyle style, char* out) noexcept nogil:
    cdef int32_t[<int>DATE_FIELD_COUNT] fields
    if isnan(time):
        return write_text(out, "Invalid Date") - out
    cdef int32_t offset = 0 if style in (DATE_STYLE_UTC, DATE_STYLE_ISO) else local_offset(zone, <int64_t>time)
    fields_from_time(<int64_t>time + offset, fields)
    if style == DATE_STYLE_FULL:
        return write_time(write_text(write_date(out, fields), " "), fields, offset) - out
    elif style == DATE_STYLE_DATE:
        return write_date(out, fields) - out
    elif style == DATE_STYLE_TIME:
        return write_time(out, fields, offset) - out
    elif style == DATE_STYLE_UTC:
        return write_utc(out, fields) - out
    return write_iso(out, fields) - out


# Reading

cdef void start_reading(DateReader* reader, Text text) noexcept nogil:
    memset(reader, 0, sizeof(DateReader))
    reader.text = text
    reader.fields[<int>DATE_DAY] = 1


cdef inline uint32_t peek(const DateReader* reader) noexcept nogil:
    return <uint32_t>text_at(reader.text, reader.position) if reader.position < reader.text.length else END_OF_TEXT


cdef inline bint accept(DateReader* reader, uint32_t unit) noexcept nogil:
    if peek(reader) != unit:
        return False
    reader.position += 1
    return True


cdef inline int accept_sign(DateReader* reader) noexcept nogil:
    return 1 if accept(reader, c'+') else -1 if accept(reader, c'-') else 0


cdef inline bint at_digit(const DateReader* reader) noexcept nogil:
    return c'0' <= peek(reader) <= c'9'


cdef inline bint at_space(const DateReader* reader) noexcept nogil:
    return is_space_or_line_terminator(peek(reader))


cdef inline bint at_letter(const DateReader* reader) noexcept nogil:
    return c'A' <= peek(reader) < END_OF_TEXT and not at_space(reader)


cdef int read_number(DateReader* reader, uint32_t* length) noexcept nogil:
    cdef int number = 0
    length[0] = 0
    while at_digit(reader):
        if number <= LARGEST_NUMBER:
            number = number * 10 + (peek(reader) - c'0')
        reader.position += 1
        length[0] += 1
    return number


cdef double read_field(DateReader* reader, uint32_t width, int least, int most) noexcept nogil:
    """NaN unless the number has that width and range."""
    cdef uint32_t length
    cdef int number = read_number(reader, &length)
    return number if length == width and least <= number <= most else NAN


cdef double read_milliseconds(DateReader* reader) noexcept nogil:
    cdef int milliseconds = 0, weight = 100
    if not at_digit(reader):
        return NAN
    while at_digit(reader):
        milliseconds += (peek(reader) - c'0') * weight
        weight //= 10
        reader.position += 1
    return milliseconds


cdef bint read_iso_offset(DateReader* reader) noexcept nogil:
    cdef uint32_t length
    cdef int sign = accept_sign(reader), hours
    cdef double minutes = NAN
    reader.has_offset = sign or accept(reader, c'Z') or accept(reader, c'z')
    if not sign:
        return True
    hours = read_number(reader, &length)
    if length == 4:
        minutes = hours % 100
        hours //= 100
    elif length == 2 and accept(reader, c':'):
        minutes = read_field(reader, 2, 0, 59)
    if not (hours < 24 and minutes < 60):
        return False
    reader.offset_minutes = sign * (hours * 60 + <int>minutes)
    return True


cdef bint read_iso_clock(DateReader* reader) noexcept nogil:
    cdef double* fields = reader.fields
    fields[<int>DATE_HOUR] = read_field(reader, 2, 0, 24)
    fields[<int>DATE_MINUTE] = read_field(reader, 2, 0, 59) if accept(reader, c':') else NAN
    if accept(reader, c':'):
        fields[<int>DATE_SECOND] = read_field(reader, 2, 0, 59)
        if accept(reader, c'.'):
            fields[<int>DATE_MILLISECOND] = read_milliseconds(reader)
    return read_iso_offset(reader)


cdef bint read_iso_date(DateReader* reader) noexcept nogil:
    """False if the text should be tried as a free-form date. A field is NaN if it is no date at all."""
    cdef double* fields = reader.fields
    cdef int sign = accept_sign(reader)
    fields[<int>DATE_YEAR] = sign * read_field(reader, 6, 0, 999999) if sign else read_field(reader, 4, 0, 9999)
    if sign < 0 and fields[<int>DATE_YEAR] == 0:
        fields[<int>DATE_YEAR] = NAN
        return True
    if accept(reader, c'-'):
        fields[<int>DATE_MONTH] = read_field(reader, 2, 1, 12) - 1
        if accept(reader, c'-'):
            fields[<int>DATE_DAY] = read_field(reader, 2, 1, 31)
    if isnan(fields[<int>DATE_YEAR] + fields[<int>DATE_MONTH] + fields[<int>DATE_DAY]):
        return False
    if accept(reader, c'T') or accept(reader, c't'):
        if not read_iso_clock(reader) or peek(reader) != END_OF_TEXT:
            fields[<int>DATE_HOUR] = NAN
        return True
    reader.has_offset = True
    return peek(reader) == END_OF_TEXT


cdef int find_word(const char* words, const char* word) noexcept nogil:
    """The index of a lower-case word among names of NAME_LENGTH characters, or -1."""
    cdef int index = 0
    while words[0]:
        if words[0] | 0x20 == word[0] and words[1] | 0x20 == word[1] and words[2] | 0x20 == word[2]:
            return index
        words += NAME_LENGTH
        index += 1
    return -1


cdef bint read_loose_word(DateReader* reader, LooseDate* date) noexcept nogil:
    cdef char[NAME_LENGTH] word
    cdef uint32_t length = 0
    memset(word, c' ', NAME_LENGTH)
    while at_letter(reader):
        if length < NAME_LENGTH:
            word[length] = peek(reader) | 0x20 if peek(reader) < 0x80 else c'?'
        length += 1
        reader.position += 1
    cdef int zone = find_word(ZONE_WORDS, word) if length <= NAME_LENGTH else -1
    if find_word(MONTH_NAMES, word) >= 0:
        date.named_month = find_word(MONTH_NAMES, word) + 1
        accept(reader, c'-')
    elif find_word(HALF_DAY_WORDS, word) >= 0 and date.clock_field > DATE_HOUR:
        date.half_day = find_word(HALF_DAY_WORDS, word) + 1
    elif zone >= 0 and date.seen_number:
        reader.has_offset = True
        reader.offset_minutes = ZONE_HOURS[zone] * 60
    else:
        # Other words, such as weekdays, may stand apart before the first number.
        return not date.seen_number and not at_digit(reader)
    return True


cdef bint read_loose_number(DateReader* reader, LooseDate* date) noexcept nogil:
    cdef uint32_t length
    cdef int number = read_number(reader, &length)
    cdef int field = date.clock_field
    date.seen_number = True
    if accept(reader, c':'):
        if field > DATE_MILLISECOND:
            return False
        reader.fields[field] = number
        date.clock_field += 1
        return True
    cdef bint has_point = accept(reader, c'.')
    if DATE_HOUR < field <= DATE_MILLISECOND and number < (MS_PER_SECOND if field == DATE_MILLISECOND else 60):
        reader.fields[field] = number
        date.clock_field = DATE_WEEKDAY
        if has_point:
            reader.fields[min(field + 1, <int>DATE_MILLISECOND)] = read_milliseconds(reader)
            return True
        return at_space(reader) or peek(reader) in (END_OF_TEXT, c'Z', c'z', c'+', c'-')
    if date.number_count == 3:
        return False
    date.numbers[date.number_count] = number
    date.number_count += 1
    accept(reader, c'-')
    return True


cdef bint read_loose_sign(DateReader* reader, LooseDate* date) noexcept nogil:
    cdef int sign = accept_sign(reader)
    cdef uint32_t length
    if date.clock_field == DATE_HOUR and not (reader.has_offset and reader.offset_minutes == 0):
        # What toString writes for a year before zero must be read back.
        date.year_is_negative = sign < 0 and date.named_month and date.number_count == 1
        return date.year_is_negative or not date.seen_number
    cdef int64_t hours = read_number(reader, &length), minutes = 0
    if accept(reader, c':'):
        minutes = read_number(reader, &length)
    elif length in (3, 4):
        minutes = hours % 100
        hours //= 100
    elif length not in (1, 2):
        return False
    date.seen_number = reader.has_offset = True
    reader.offset_minutes = sign * (hours * 60 + minutes)
    return True


cdef void skip_comment(DateReader* reader) noexcept nogil:
    cdef uint32_t depth = 1
    while depth and peek(reader) != END_OF_TEXT:
        depth += (peek(reader) == c'(') - (peek(reader) == c')')
        reader.position += 1


cdef bint resolve_loose_date(const LooseDate* date, double* fields) noexcept nogil:
    """Decides which number is which: the year comes first only if it could not be a day."""
    cdef const int* numbers = date.numbers
    cdef bint year_is_first = not 1 <= numbers[0] <= 31
    cdef int year, month = date.named_month, day
    if month:
        year, day = numbers[not year_is_first], numbers[year_is_first]
    elif year_is_first:
        year, month, day = numbers[0], numbers[1], numbers[2]
    else:
        month, day, year = numbers[0], numbers[1], numbers[2]
    if date.year_is_negative:
        year = -year
    elif year < 100:
        year += 2000 if year < 50 else 1900
    fields[<int>DATE_YEAR], fields[<int>DATE_MONTH], fields[<int>DATE_DAY] = year, month - 1, day
    if date.half_day:
        if fields[<int>DATE_HOUR] > 12:
            return False
        fields[<int>DATE_HOUR] = <int>fields[<int>DATE_HOUR] % 12 + (date.half_day - 1) * 12
    return date.number_count and 1 <= month <= 12 and 1 <= day <= 31


cdef bint read_loose_date(DateReader* reader) noexcept nogil:
    cdef LooseDate date
    cdef bint valid = True
    memset(&date, 0, sizeof(date))
    date.numbers[0] = date.numbers[1] = date.numbers[2] = 1
    date.clock_field = DATE_HOUR
    while valid and peek(reader) != END_OF_TEXT:
        if at_digit(reader):
            valid = read_loose_number(reader, &date)
        elif at_letter(reader):
            valid = read_loose_word(reader, &date)
        elif peek(reader) in (c'+', c'-'):
            valid = read_loose_sign(reader, &date)
        elif accept(reader, c'('):
            skip_comment(reader)
        else:
            valid = peek(reader) != c')' or not date.seen_number
            reader.position += 1
    return valid and resolve_loose_date(&date, reader.fields)


cdef bint clock_is_valid(const double* fields) noexcept nogil:
    cdef double minute = fields[<int>DATE_MINUTE], second = fields[<int>DATE_SECOND]
    if fields[<int>DATE_HOUR] == 24:
        return minute + second + fields[<int>DATE_MILLISECOND] == 0
    return fields[<int>DATE_HOUR] < 24 and minute < 60 and second < 60


cdef double parse_date(Text text, bint* is_local) noexcept nogil:
    # https://tc39.es/ecma262/#sec-date.parse
    cdef DateReader reader
    if text.length > LONGEST_DATE_TEXT:
        return NAN
    start_reading(&reader, text)
    if not read_iso_date(&reader):
        start_reading(&reader, text)
        if not read_loose_date(&reader):
            return NAN
    if not clock_is_valid(reader.fields):
        return NAN
    cdef double time = time_from_fields(reader.fields)
    is_local[0] = not reader.has_offset
    return time - reader.offset_minutes * MS_PER_MINUTE if reader.has_offset else time
