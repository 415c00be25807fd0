"""Each `write_` function appends to a buffer that has room for any text, and gives the new end."""

from libc.math cimport fabs
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, strlen

from jsengine.base.gregorian cimport GregorianDate, gregorian_from_day
from jsengine.base.text cimport Text, ascii_text, text_copy
from jsengine.builtins.temporal.arguments cimport (
    AUTO_PRECISION, MINUTE_PRECISION, SHOW_ALWAYS, SHOW_AUTO, SHOW_CRITICAL, SHOW_NEVER, check_unit, read_precision,
    read_rounding_mode, read_show_option, read_unit,
)
from jsengine.builtins.temporal.calendar_years cimport ISO_CALENDAR
from jsengine.builtins.temporal.calendars cimport calendar_identifier
from jsengine.builtins.temporal.duration_records cimport (
    InternalDuration, duration_from_internal, internal_duration, largest_unit_of, sign_of_duration,
)
from jsengine.builtins.temporal.objects cimport (
    epoch_time_of, kind_has_calendar, kind_has_time, new_zoned, with_epoch_time,
)
from jsengine.builtins.temporal.time_zones cimport to_time_zone
from jsengine.builtins.temporal.units cimport (
    ABSENT_UNIT, MINUTE_UNIT, NANOSECOND_UNIT, NS_PER_HOUR, NS_PER_MINUTE, NS_PER_SECOND, Nanoseconds, SECOND_UNIT,
    TOWARDS_HALF_EXPAND, TOWARDS_TRUNC, TemporalRoundingMode, TemporalUnit, absolute_time, divide_time,
    round_as_if_positive, round_to_increment, time_from_double,
)
from jsengine.heap.core_cells_gen cimport Cell, Object, Value
from jsengine.heap.temporal_cells_gen cimport (
    DurationObject, KIND_DURATION, KIND_INSTANT, KIND_PLAIN_MONTH_DAY, KIND_PLAIN_TIME, KIND_PLAIN_YEAR_MONTH,
    KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport (
    NAME_calendarName, NAME_offset, NAME_smallestUnit, NAME_timeZone, NAME_timeZoneName,
)
from jsengine.objects.string cimport new_latin1_string, text_of
from jsengine.runtime.operations.properties cimport get_property

cdef enum:
    # A date, time and offset, a zone and a calendar; or a duration with all its fields at their longest.
    LONGEST_TEXT = 192

cdef struct TextOptions:
    int precision
    TemporalUnit unit
    int64_t increment
    TemporalRoundingMode mode
    int show_calendar
    int show_offset
    int show_zone

cdef const int* POWERS_OF_TEN = [1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000]


cdef inline char* write_character(char* out, char character) noexcept nogil:
    out[0] = character
    return out + 1


cdef inline char* write_padded(char* out, uint64_t number, int width) noexcept nogil:
    cdef int index
    for index in range(width - 1, -1, -1):
        out[index] = c'0' + number % 10
        number //= 10
    return out + width


cdef char* write_number(char* out, uint64_t number) noexcept nogil:
    cdef int width = 1
    cdef uint64_t rest = number // 10
    while rest:
        width += 1
        rest //= 10
    return write_padded(out, number, width)


cdef char* write_date(char* out, int64_t day, bint with_year, bint with_day) noexcept nogil:
    cdef GregorianDate date = gregorian_from_day(day)
    if with_year:
        if 0 <= date.year <= 9999:
            out = write_padded(out, date.year, 4)
        else:
            out = write_padded(write_character(out, c'+' if date.year > 0 else c'-'), max(date.year, -date.year), 6)
        out = write_character(out, c'-')
    out = write_padded(out, date.month, 2)
    return write_padded(write_character(out, c'-'), date.day, 2) if with_day else out


cdef char* write_fraction(char* out, int64_t nanoseconds, int precision) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-formatfractionalseconds
    if precision == 0 or (precision == AUTO_PRECISION and nanoseconds == 0):
        return out
    cdef char* end = write_padded(write_character(out, c'.'), nanoseconds, 9)
    if precision != AUTO_PRECISION:
        return out + 1 + precision
    while end[-1] == c'0':
        end -= 1
    return end


cdef char* write_time(char* out, int64_t time, int precision) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-formattimestring
    out = write_padded(out, time // NS_PER_HOUR, 2)
    out = write_padded(write_character(out, c':'), time // NS_PER_MINUTE % 60, 2)
    if precision == MINUTE_PRECISION:
        return out
    out = write_padded(write_character(out, c':'), time // NS_PER_SECOND % 60, 2)
    return write_fraction(out, time % NS_PER_SECOND, precision)


cdef char* write_offset(char* out, int64_t offset) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-formatutcoffsetnanoseconds
    out = write_character(out, c'-' if offset < 0 else c'+')
    return write_time(out, max(offset, -offset), 0 if offset % NS_PER_MINUTE else MINUTE_PRECISION)


cdef char* write_annotation(char* out, int show, const char* key, Text value) noexcept nogil:
    if show == SHOW_NEVER:
        return out
    out = write_character(out, c'[')
    if show == SHOW_CRITICAL:
        out = write_character(out, c'!')
    memcpy(out, key, strlen(key))
    text_copy(out + strlen(key), False, value)
    return write_character(out + strlen(key) + value.length, c']')


cdef char* write_object(char* out, TemporalObject* source, TextOptions* options) noexcept nogil:
    cdef int kind = source.kind
    cdef bint is_whole = source.calendar != ISO_CALENDAR or options.show_calendar >= SHOW_CRITICAL
    if kind == KIND_PLAIN_TIME:
        return write_time(out, source.time, options.precision)
    out = write_date(
        out, source.days, is_whole or kind != KIND_PLAIN_MONTH_DAY, is_whole or kind != KIND_PLAIN_YEAR_MONTH
    )
    if kind_has_time(kind):
        out = write_time(write_character(out, c'T'), source.time, options.precision)
    if kind == KIND_INSTANT:
        return write_character(out, c'Z')
    if kind == KIND_ZONED_DATE_TIME:
        if options.show_offset != SHOW_NEVER:
            out = write_offset(
                out, <int64_t>round_to_increment(source.offset * NS_PER_SECOND, MINUTE_UNIT, 1, TOWARDS_HALF_EXPAND)
            )
        out = write_annotation(out, options.show_zone, "", text_of(source.zone.identifier))
    if is_whole:
        out = write_annotation(out, options.show_calendar, "u-ca=", ascii_text(calendar_identifier(source.calendar)))
    return out


cdef char* write_duration_fields(char* out, double* fields, const char* designators) noexcept nogil:
    cdef size_t index
    for index in range(strlen(designators)):
        if fields[index]:
            out = write_character(write_number(out, <uint64_t>fabs(fields[index])), designators[index])
    return out


cdef char* write_duration(char* out, DurationObject* duration, int precision) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-temporaldurationtostring
    cdef InternalDuration internal = internal_duration(duration)
    cdef Nanoseconds minutes = time_from_double(duration.hours) * 60 + time_from_double(duration.minutes)
    cdef Nanoseconds rest = absolute_time(internal.time - minutes * NS_PER_MINUTE)
    cdef Nanoseconds seconds = divide_time(rest, NS_PER_SECOND)
    cdef bint has_seconds = rest != 0 or sign_of_duration(internal) == 0 or precision != AUTO_PRECISION
    if sign_of_duration(internal) < 0:
        out = write_character(out, c'-')
    out = write_duration_fields(write_character(out, c'P'), &duration.years, "YMWD")
    if minutes != 0 or has_seconds:
        out = write_duration_fields(write_character(out, c'T'), &duration.hours, "HM")
    if has_seconds:
        out = write_fraction(write_number(out, <uint64_t>seconds), <int64_t>(rest - seconds * NS_PER_SECOND), precision)
        out = write_character(out, c'S')
    return out


cdef Value offset_string(Isolate* vm, int64_t offset) noexcept nogil:
    cdef char[LONGEST_TEXT] text
    return <Value>new_latin1_string(vm, text, write_offset(text, offset) - text)


cdef Value month_code_string(Isolate* vm, int code) noexcept nogil:
    cdef char[4] text
    write_character(write_padded(write_character(text, c'M'), code // 2, 2), c'L')
    return <Value>new_latin1_string(vm, text, 3 + code % 2)


# Options

cdef void settle_precision(TextOptions* options) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-tosecondsstringprecisionrecord
    if options.unit != ABSENT_UNIT:
        options.precision = MINUTE_PRECISION if options.unit == MINUTE_UNIT else 3 * (options.unit - SECOND_UNIT)
        return
    options.unit = NANOSECOND_UNIT
    if options.precision != AUTO_PRECISION:
        options.increment = POWERS_OF_TEN[9 - options.precision]


cdef Value read_text_options(Isolate* vm, int kind, Value given, TextOptions* options) except NULL nogil:
    """Gives an Instant's `timeZone`, or undefined."""
    cdef Value zone = UNDEFINED
    if kind_has_calendar(kind):
        options.show_calendar = read_show_option(vm, given, NAME_calendarName, SHOW_ALWAYS)
    if not kind_has_time(kind):
        return zone
    options.precision = read_precision(vm, given)
    if kind == KIND_ZONED_DATE_TIME:
        options.show_offset = read_show_option(vm, given, NAME_offset, SHOW_NEVER)
    options.mode = <TemporalRoundingMode>read_rounding_mode(vm, given, TOWARDS_TRUNC)
    options.unit = read_unit(vm, given, NAME_smallestUnit, False)
    if kind == KIND_ZONED_DATE_TIME:
        options.show_zone = read_show_option(vm, given, NAME_timeZoneName, SHOW_CRITICAL)
    elif kind == KIND_INSTANT:
        zone = get_property(vm, <Object*>given, NAME_timeZone)
    check_unit(vm, options.unit, NAME_smallestUnit, MINUTE_UNIT + (kind == KIND_DURATION), NANOSECOND_UNIT)
    settle_precision(options)
    return zone


cdef Value round_for_text(Isolate* vm, Value value, TextOptions* options) except NULL nogil:
    cdef TemporalObject* source = <TemporalObject*>value
    cdef InternalDuration duration
    cdef TemporalUnit largest
    if source.kind == KIND_DURATION:
        duration = internal_duration(<DurationObject*>value)
        duration.time = round_to_increment(duration.time, options.unit, options.increment, options.mode)
        largest = min(largest_unit_of(<DurationObject*>value), <int>SECOND_UNIT)
        return <Value>duration_from_internal(vm, duration, largest)
    cdef Nanoseconds time = round_as_if_positive(epoch_time_of(source), options.unit, options.increment, options.mode)
    return <Value>with_epoch_time(vm, source, time)


cdef Value temporal_to_string(Isolate* vm, Value value, Value given) except NULL nogil:
    cdef TextOptions options = TextOptions(
        AUTO_PRECISION, NANOSECOND_UNIT, 1, TOWARDS_TRUNC, SHOW_AUTO, SHOW_AUTO, SHOW_AUTO
    )
    cdef int kind = (<Cell*>value).kind
    cdef Value zone = read_text_options(vm, kind, given, &options) if given != UNDEFINED else UNDEFINED
    cdef char[LONGEST_TEXT] text
    cdef char* end
    if options.unit != NANOSECOND_UNIT or options.increment != 1:
        value = round_for_text(vm, value, &options)
    if zone != UNDEFINED:
        value = <Value>new_zoned(vm, epoch_time_of(<TemporalObject*>value), to_time_zone(vm, zone), ISO_CALENDAR)
        options.show_zone = SHOW_NEVER
    if kind == KIND_DURATION:
        end = write_duration(text, <DurationObject*>value, options.precision)
    else:
        end = write_object(text, <TemporalObject*>value, &options)
    return <Value>new_latin1_string(vm, text, end - text)
