"""The en-US forms of numbers and dates.

Numbers take `style` (decimal, percent, currency), `currency`, `useGrouping` and the two bounds on fraction digits.
Dates take `dateStyle`, `timeStyle`, `hour12`, a width for each field from `weekday` to `second`, and UTC as `timeZone`.
"""

from libc.math cimport fabs, isinf, isnan, signbit
from libc.stdint cimport int32_t, int64_t, uint16_t

from jsengine.base.calendar cimport (
    DATE_DAY, DATE_FIELD_COUNT, DATE_HOUR, DATE_MINUTE, DATE_MONTH, DATE_SECOND, DATE_WEEKDAY, DATE_YEAR, DateField,
    fields_from_time,
)
from jsengine.base.collation cimport COLLATE_ACCENT, COLLATE_BASE, COLLATE_CASE, COLLATE_NUMERIC
from jsengine.base.number_text cimport (
    LONG_NUMBER_TEXT_SIZE, LocalizedForm, NUMBER_TEXT_SIZE, format_integer, format_localized,
)
from jsengine.base.text cimport Text, ascii_text, text_equals
from jsengine.builtins.intl.environment cimport context_zone, zone_offset_at
from jsengine.builtins.options cimport get_choice, get_option
from jsengine.heap.core_cells_gen cimport Key, String, Value
from jsengine.heap.value cimport UNDEFINED, as_double
from jsengine.objects.intrinsics_gen cimport RANGE_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport (
    NAME_currency, NAME_dateStyle, NAME_day, NAME_hour, NAME_hour12, NAME_maximumFractionDigits,
    NAME_minimumFractionDigits, NAME_minute, NAME_month, NAME_numeric, NAME_second, NAME_sensitivity, NAME_style,
    NAME_timeStyle, NAME_timeZone, NAME_useGrouping, NAME_weekday, NAME_year,
)
from jsengine.objects.string cimport text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_text, append_unit, finish_string, start_string,
)
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean, to_number, to_string

cdef enum:
    MOST_FRACTION_DIGITS = 100
    INFINITY_SIGN = 0x221E
    NO_BREAK_SPACE = 0xA0
    SHORT_NAME_LENGTH = 3

cdef enum NumberStyle:
    STYLE_DECIMAL
    STYLE_PERCENT
    STYLE_CURRENCY

cdef enum Width:
    ABSENT
    NUMERIC
    TWO_DIGIT
    NARROW
    SHORT
    LONG

cdef enum Preset:
    NO_PRESET
    PRESET_SHORT
    PRESET_MEDIUM
    PRESET_LONG
    PRESET_FULL

cdef struct DateWriter:
    StringBuilder* builder
    int[<int>DATE_FIELD_COUNT] widths
    int32_t[<int>DATE_FIELD_COUNT] fields
    bint twelve_hours

cdef const char** SENSITIVITY_NAMES = ["variant", "base", "accent", "case", NULL]
cdef int[4] SENSITIVITY_FLAGS = [COLLATE_ACCENT | COLLATE_CASE, 0, COLLATE_ACCENT, COLLATE_CASE]
# These three are in the order of their enums.
cdef const char** STYLE_NAMES = ["decimal", "percent", "currency", NULL]
cdef const char** WIDTH_NAMES = ["", "numeric", "2-digit", "narrow", "short", "long", NULL]
cdef const char** PRESET_NAMES = ["", "short", "medium", "long", "full", NULL]
# A currency's code, and its sign as a code unit.
cdef const char** CURRENCY_CODES = ["USD", "EUR", "GBP", "INR", "JPY"]
cdef uint16_t[5] CURRENCY_SIGNS = [0x24, 0x20AC, 0xA3, 0x20B9, 0xA5]
cdef const char** WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
cdef const char** MONTHS = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
]


# Numbers

cdef int fraction_option(Isolate* vm, Value options, Key name, int default) except -1 nogil:
    cdef Value option = get_option(vm, options, name)
    if option == UNDEFINED:
        return default
    cdef double digits = as_double(to_number(vm, option))
    if not 0 <= digits <= MOST_FRACTION_DIGITS:
        throw_range_error(vm, "%k value is out of range.", name)
    return <int>digits


cdef int write_currency(StringBuilder* builder, Value options) except -1 nogil:
    """Returns the currency's usual number of fraction digits."""
    cdef Value option = get_option(builder.vm, options, NAME_currency)
    cdef size_t index
    if option == UNDEFINED:
        throw_type_error(builder.vm, "Currency code is required with currency style.")
    cdef Text code = text_of(to_string(builder.vm, option))
    for index in range(sizeof(CURRENCY_SIGNS) // sizeof(uint16_t)):
        if text_equals(code, ascii_text(CURRENCY_CODES[index])):
            append_unit(builder, CURRENCY_SIGNS[index])
            return 0 if text_equals(code, ascii_text("JPY")) else 2
    append_text(builder, code)
    append_unit(builder, NO_BREAK_SPACE)
    return 2


cdef String* number_in_locale(Isolate* vm, double number, Value options) except NULL nogil:
    cdef StringBuilder builder
    cdef char[LONG_NUMBER_TEXT_SIZE] digits
    cdef LocalizedForm form = LocalizedForm(0, 3, 0, True)
    cdef int style = get_choice(vm, options, NAME_style, STYLE_NAMES, RANGE_ERROR_PROTOTYPE)
    start_string(&builder, vm)
    if signbit(number) and not isnan(number):
        append_unit(&builder, c'-')
    if style == STYLE_CURRENCY:
        form.least_fraction = form.most_fraction = write_currency(&builder, options)
    elif style == STYLE_PERCENT:
        form.most_fraction, form.exponent = 0, 2

    cdef int least = fraction_option(vm, options, NAME_minimumFractionDigits, 0)
    form.most_fraction = fraction_option(vm, options, NAME_maximumFractionDigits, max(least, form.most_fraction))
    form.least_fraction = fraction_option(
        vm, options, NAME_minimumFractionDigits, min(form.least_fraction, form.most_fraction)
    )
    if form.most_fraction < form.least_fraction:
        throw_range_error(vm, "maximumFractionDigits value is out of range.")
    cdef Value grouping = get_option(vm, options, NAME_useGrouping)
    form.grouped = grouping == UNDEFINED or to_boolean(grouping)

    if isnan(number):
        append_ascii(&builder, "NaN")
    elif isinf(number):
        append_unit(&builder, INFINITY_SIGN)
    else:
        append_text(&builder, Text(&digits[0], format_localized(fabs(number), form, digits), False))
    if style == STYLE_PERCENT:
        append_unit(&builder, c'%')
    return finish_string(&builder)


# The options of dates

cdef bint read_width(Isolate* vm, Value options, Key name, int* width) except -1 nogil:
    width[0] = get_choice(vm, options, name, WIDTH_NAMES, RANGE_ERROR_PROTOTYPE)
    return width[0] != ABSENT


cdef int read_widths(Isolate* vm, Value options, int default_parts, int* widths) except -1 nogil:
    cdef bint has_date = read_width(vm, options, NAME_weekday, &widths[<int>DATE_WEEKDAY])
    has_date |= read_width(vm, options, NAME_year, &widths[<int>DATE_YEAR])
    has_date |= read_width(vm, options, NAME_month, &widths[<int>DATE_MONTH])
    has_date |= read_width(vm, options, NAME_day, &widths[<int>DATE_DAY])
    cdef bint has_time = read_width(vm, options, NAME_hour, &widths[<int>DATE_HOUR])
    has_time |= read_width(vm, options, NAME_minute, &widths[<int>DATE_MINUTE])
    has_time |= read_width(vm, options, NAME_second, &widths[<int>DATE_SECOND])
    cdef int date_preset = get_choice(vm, options, NAME_dateStyle, PRESET_NAMES, RANGE_ERROR_PROTOTYPE)
    cdef int time_preset = get_choice(vm, options, NAME_timeStyle, PRESET_NAMES, RANGE_ERROR_PROTOTYPE)
    if date_preset or time_preset:
        apply_presets(widths, date_preset, time_preset)
    elif not (has_date and default_parts & LOCALE_DATE_PART or has_time and default_parts & LOCALE_TIME_PART):
        if default_parts & LOCALE_DATE_PART:
            widths[<int>DATE_YEAR] = widths[<int>DATE_MONTH] = widths[<int>DATE_DAY] = NUMERIC
        if default_parts & LOCALE_TIME_PART:
            widths[<int>DATE_HOUR] = widths[<int>DATE_MINUTE] = widths[<int>DATE_SECOND] = NUMERIC
    return 0


cdef void apply_presets(int* widths, int date, int time) noexcept nogil:
    if date:
        widths[<int>DATE_WEEKDAY] = LONG if date == PRESET_FULL else ABSENT
        widths[<int>DATE_YEAR] = TWO_DIGIT if date == PRESET_SHORT else NUMERIC
        widths[<int>DATE_MONTH] = NUMERIC if date == PRESET_SHORT else SHORT if date == PRESET_MEDIUM else LONG
        widths[<int>DATE_DAY] = NUMERIC
    if time:
        widths[<int>DATE_HOUR] = widths[<int>DATE_MINUTE] = NUMERIC
        widths[<int>DATE_SECOND] = ABSENT if time == PRESET_SHORT else NUMERIC


cdef bint wants_utc(Isolate* vm, Value options) except -1 nogil:
    cdef Value zone = get_option(vm, options, NAME_timeZone)
    if zone == UNDEFINED:
        return False
    cdef Text name = text_of(to_string(vm, zone))
    if not text_equals(name, ascii_text("UTC")) and not text_equals(name, ascii_text("Etc/UTC")):
        throw_range_error(vm, "Unsupported time zone %v: only the local zone and UTC are available", zone)
    return True


# Writing dates

cdef bint write_field(DateWriter* writer, const char* separator, DateField field, int width) except -1 nogil:
    """Writes the separator too, unless the field comes first. False if the field is absent."""
    cdef char[NUMBER_TEXT_SIZE] digits
    cdef int32_t value = writer.fields[<int>field]
    cdef Text text
    if width == ABSENT:
        return False
    if writer.builder.length:
        append_ascii(writer.builder, separator)
    if field == DATE_WEEKDAY or (field == DATE_MONTH and width >= NARROW):
        text = ascii_text(WEEKDAYS[value] if field == DATE_WEEKDAY else MONTHS[value])
        if width != LONG:
            text.length = 1 if width == NARROW else SHORT_NAME_LENGTH
    elif width == TWO_DIGIT:
        text = Text(&digits[1], format_integer(100 + (value + (field == DATE_MONTH)) % 100, digits) - 1, False)
    else:
        text = Text(&digits[0], format_integer(value + (field == DATE_MONTH), digits), False)
    append_text(writer.builder, text)
    return True


cdef bint write_calendar_date(DateWriter* writer) except -1 nogil:
    """False if it wrote at most a weekday."""
    cdef const int* widths = writer.widths
    cdef bint in_words = widths[<int>DATE_MONTH] >= NARROW
    if writer.fields[<int>DATE_YEAR] <= 0:
        writer.fields[<int>DATE_YEAR] = 1 - writer.fields[<int>DATE_YEAR]
    write_field(writer, "", DATE_WEEKDAY, widths[<int>DATE_WEEKDAY])
    cdef bint has_month = write_field(writer, ", ", DATE_MONTH, widths[<int>DATE_MONTH])
    cdef const char* separator = "/" if has_month and not in_words else " "
    cdef bint has_day = write_field(writer, separator, DATE_DAY, widths[<int>DATE_DAY])
    if in_words and has_day:
        separator = ", "
    return write_field(writer, separator, DATE_YEAR, widths[<int>DATE_YEAR]) or has_month or has_day


cdef int write_clock_time(DateWriter* writer, const char* separator) except -1 nogil:
    cdef int* widths = writer.widths
    cdef int32_t hour = writer.fields[<int>DATE_HOUR]
    cdef bint is_clock = (widths[<int>DATE_HOUR] != ABSENT) + (widths[<int>DATE_MINUTE] != ABSENT) + (
        widths[<int>DATE_SECOND] != ABSENT
    ) > 1
    cdef int field, width
    if writer.twelve_hours:
        writer.fields[<int>DATE_HOUR] = (hour + 11) % 12 + 1
    elif widths[<int>DATE_HOUR]:
        widths[<int>DATE_HOUR] = TWO_DIGIT
    for field in range(DATE_HOUR, DATE_SECOND + 1):
        if widths[field]:
            width = widths[field] if field == DATE_HOUR else <int>(TWO_DIGIT if is_clock else NUMERIC)
            write_field(writer, separator, <DateField>field, width)
            separator = ":"
    if widths[<int>DATE_HOUR] and writer.twelve_hours:
        append_ascii(writer.builder, " AM" if hour < 12 else " PM")
    return 0


cdef String* date_in_locale(Isolate* vm, double time, int default_parts, Value options) except NULL nogil:
    cdef StringBuilder builder
    cdef DateWriter writer
    cdef Value twelve_hours = get_option(vm, options, NAME_hour12)
    fields_from_time(<int64_t>time + (0 if wants_utc(vm, options) else 1000 * zone_offset_at(vm, context_zone(vm), <int64_t>time // 1000)), writer.fields)
    read_widths(vm, options, default_parts, writer.widths)
    writer.twelve_hours = twelve_hours == UNDEFINED or to_boolean(twelve_hours)
    writer.builder = &builder
    start_string(&builder, vm)
    cdef const char* separator = " "
    if write_calendar_date(&writer):
        separator = " at " if writer.widths[<int>DATE_MONTH] == LONG else ", "
    write_clock_time(&writer, separator)
    return finish_string(&builder)


cdef int collation_flags(Isolate* vm, Value options) except -1 nogil:
    cdef bint numeric = to_boolean(get_option(vm, options, NAME_numeric))
    cdef int sensitivity = get_choice(vm, options, NAME_sensitivity, SENSITIVITY_NAMES, RANGE_ERROR_PROTOTYPE)
    return COLLATE_BASE | SENSITIVITY_FLAGS[sensitivity] | (COLLATE_NUMERIC if numeric else 0)
