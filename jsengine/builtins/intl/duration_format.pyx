"""https://tc39.es/ecma402/#durationformat-objects

A duration is a list of numbers with units, of which the last may be a clock: `2 days, 1:30:05`.
"""

from libc.math cimport fabs
from libc.stdio cimport snprintf
from libc.string cimport strcat, strchr, strcpy, strrchr

from jsengine.base.icu cimport read_resource
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.intl.instances cimport construct_service, define_service, describe_service, this_service
from jsengine.builtins.intl.list_format cimport join_list, list_parts, list_service
from jsengine.builtins.intl.negotiation cimport (
    choose_locale, read_locale_matcher, resolve_numbered_locale, service_for_call,
)
from jsengine.builtins.intl.number_format cimport Quantity, number_service, push_quantity_parts, quantity_string
from jsengine.builtins.intl.number_options cimport NumberSettings, start_number_settings
from jsengine.builtins.intl.parts cimport push_part
from jsengine.builtins.intl.service cimport clear_settings, obtain_service
from jsengine.builtins.intl.words cimport (
    append_choice, is_word, read_count, read_keyword, read_word, require_options, spell, word, word_at,
)
from jsengine.builtins.temporal.duration_records cimport (
    duration_fields, internal_duration, sign_of_duration, to_temporal_duration,
)
from jsengine.builtins.temporal.units cimport HOUR_UNIT, MINUTE_UNIT, NANOSECOND_UNIT, SECOND_UNIT, TEMPORAL_UNIT_COUNT
from jsengine.heap.core_cells_gen cimport Array, BigInt, Key, Object, String, Value
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_DURATION_FORMAT
from jsengine.heap.temporal_cells_gen cimport DurationObject
from jsengine.heap.value cimport FALSE, MAX_SAFE_INTEGER, UNDEFINED, from_int
from jsengine.objects.array cimport array_push, new_array, set_item
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.intrinsics_gen cimport INTL_DURATION_FORMAT_CONSTRUCTOR, INTL_DURATION_FORMAT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport (
    NAME_always, NAME_auto, NAME_digital, NAME_duration, NAME_fractionalDigits, NAME_literal, NAME_never,
    NAME_numberingSystem, NAME_numeric, NAME_short, NAME_style, NAME_trunc, NAME_unit,
)
from jsengine.objects.string cimport concatenate, flatten
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_unit, finish_string, start_string,
)
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.bigint cimport bigint_apply, bigint_from_double, bigint_from_int64, bigint_to_string
from jsengine.runtime.operations.operators cimport OPERATOR_ADD, OPERATOR_MULTIPLY

cdef enum:
    PATH_SIZE = 64
    OPTION_NAME_SIZE = 24

cdef struct UnitSettings:
    Value style
    Value display

# Up to `icu_locale`, in the order of resolvedOptions. A unit below a second whose style is "numeric" is a fraction.
cdef struct DurationSettings:
    Value locale
    Value numbering_system
    Value style
    UnitSettings[10] units
    Value fractional_digits
    Value icu_locale
    Value separator

# `items` has the strings of the list, and `parts`, unless it is NULL, an array of parts for each.
cdef struct DurationWriter:
    DurationSettings* settings
    DurationObject* duration
    Array* items
    Array* parts
    bint has_shown_sign

cdef const char* UNITS = "year month week day hour minute second millisecond microsecond nanosecond"
cdef const char* CLOCK_STYLES = "numeric 2-digit"


# Settings

cdef int read_unit_options(Isolate* vm, DurationSettings* settings, Value options, int unit) except -1 nogil:
    # https://tc39.es/ecma402/#sec-getdurationunitoptions
    cdef char[OPTION_NAME_SIZE] name
    cdef const char* choices = "long short narrow"
    cdef bint is_on_clock = HOUR_UNIT <= unit <= SECOND_UNIT
    cdef bint follows_clock = unit > HOUR_UNIT and is_word(settings.units[unit - 1].style, CLOCK_STYLES)
    cdef Key usual_display = NAME_always
    if is_on_clock:
        choices = "long short narrow numeric 2-digit"
    elif unit > SECOND_UNIT:
        choices = "long short narrow numeric"
    cdef Key key = ascii_key(vm, strcat(append_choice(strcpy(name, ""), UNITS, unit), "s"))
    cdef Value style = read_word(vm, options, key, choices, UNDEFINED)
    if style == UNDEFINED:
        if settings.style == <Value>NAME_digital or follows_clock:
            style = <Value>(NAME_numeric if unit >= HOUR_UNIT else NAME_short)
            usual_display = NAME_always if is_on_clock else NAME_auto
        else:
            style, usual_display = settings.style, NAME_auto
    cdef bint is_fraction = style == <Value>NAME_numeric and unit > SECOND_UNIT
    cdef Value display = read_word(
        vm, options, ascii_key(vm, strcat(name, "Display")), "auto always", NAME_auto if is_fraction else usual_display
    )
    if is_fraction and display == <Value>NAME_always:
        throw_range_error(vm, "%k is shown as a fraction, so it cannot always be displayed", key)
    if follows_clock and not is_word(style, CLOCK_STYLES):
        throw_range_error(vm, "%k must be numeric, as the unit before it is", key)
    if follows_clock and is_on_clock:
        style = word(vm, "2-digit")
    settings.units[unit] = UnitSettings(style, display)
    return 0


cdef Value time_separator(Isolate* vm, DurationSettings* settings) noexcept nogil:
    cdef char[LOCALE_SIZE] locale
    cdef char[PATH_SIZE] path, separator
    snprintf(path, sizeof(path), "NumberElements/%s/symbols/timeSeparator", spell(settings.numbering_system, separator))
    if strchr(spell(settings.icu_locale, locale), c'@'):
        strchr(locale, c'@')[0] = 0
    while not read_resource(locale, path, separator, sizeof(separator)) and strrchr(locale, c'_'):
        strrchr(locale, c'_')[0] = 0
    return word_at(vm, ": .", separator[0] == c'.')


cdef int resolve_duration_settings(Isolate* vm, void* asked) except -1 nogil:
    cdef DurationSettings* settings = <DurationSettings*>asked
    resolve_numbered_locale(vm, &settings.locale, &settings.numbering_system, &settings.icu_locale)
    settings.separator = time_separator(vm, settings)
    return 0


cdef IntlService* make_duration_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.DurationFormat
    cdef DurationSettings settings
    cdef int unit
    clear_settings(&settings, sizeof(settings))
    settings.locale = choose_locale(vm, locales)
    read_locale_matcher(vm, require_options(vm, options))
    settings.numbering_system = read_keyword(vm, options, NAME_numberingSystem)
    settings.style = read_word(vm, options, NAME_style, "long short narrow digital", NAME_short)
    for unit in range(<int>TEMPORAL_UNIT_COUNT):
        read_unit_options(vm, &settings, options, unit)
    settings.fractional_digits = read_count(vm, options, NAME_fractionalDigits, 0, 9, UNDEFINED)
    return obtain_service(vm, KIND_DURATION_FORMAT, &settings, sizeof(settings), resolve_duration_settings)


# Formatting

cdef inline bint has_fraction(DurationSettings* settings, int unit) noexcept nogil:
    return SECOND_UNIT <= unit < NANOSECOND_UNIT and settings.units[unit + 1].style == <Value>NAME_numeric


cdef int amount_of(Isolate* vm, DurationWriter* writer, int unit, Quantity* amount) except -1 nogil:
    """Exactly, with the smaller units if they are its fraction."""
    cdef double* fields = duration_fields(writer.duration)
    cdef int smaller, last = NANOSECOND_UNIT if has_fraction(writer.settings, unit) else unit
    cdef BigInt* total
    cdef StringBuilder builder
    while last > unit and fields[last] == 0:
        last -= 1
    amount[0] = Quantity(fields[last], NULL)
    if last == unit and fabs(fields[unit]) <= MAX_SAFE_INTEGER:
        return 0
    total = bigint_from_double(vm, fields[unit])
    for smaller in range(unit + 1, last + 1):
        total = bigint_apply(vm, OPERATOR_MULTIPLY, total, bigint_from_int64(vm, 1000))
        total = bigint_apply(vm, OPERATOR_ADD, total, bigint_from_double(vm, fields[smaller]))
    start_string(&builder, vm)
    append_string(&builder, bigint_to_string(vm, total, 10))
    append_ascii(&builder, "E-")
    append_unit(&builder, c'0' + 3 * (last - unit))
    amount.decimal = finish_string(&builder)
    return 0


cdef IntlService* service_for_unit(Isolate* vm, DurationWriter* writer, int unit) except NULL nogil:
    cdef DurationSettings* settings = writer.settings
    cdef Value style = settings.units[unit].style
    cdef NumberSettings numbers
    start_number_settings(&numbers, settings.locale)
    numbers.numbering_system = settings.numbering_system
    if writer.has_shown_sign:
        numbers.sign_display = <Value>NAME_never
    if has_fraction(settings, unit):
        numbers.rounding_mode, numbers.maximum_fraction_digits = <Value>NAME_trunc, from_int(9)
        if settings.fractional_digits != UNDEFINED:
            numbers.minimum_fraction_digits = numbers.maximum_fraction_digits = settings.fractional_digits
    if is_word(style, CLOCK_STYLES):
        numbers.use_grouping, numbers.minimum_integer_digits = FALSE, from_int(1 + (style != <Value>NAME_numeric))
    else:
        numbers.style, numbers.unit, numbers.unit_display = <Value>NAME_unit, word_at(vm, UNITS, unit), style
    return number_service(vm, &numbers)


cdef int write_unit(Isolate* vm, DurationWriter* writer, int unit, Quantity amount, bint continues) except -1 nogil:
    """As an item of its own, unless it `continues` a clock."""
    cdef IntlService* service = service_for_unit(vm, writer, unit)
    if amount.number == 0 and not writer.has_shown_sign and sign_of_duration(internal_duration(writer.duration)) < 0:
        amount.number = -0.0
    writer.has_shown_sign = True
    cdef String* text = quantity_string(vm, service, amount)
    if continues:
        text = concatenate(vm, <String*>writer.settings.separator, text)
        text = concatenate(vm, <String*>writer.items.items[writer.items.count - 1], text)
        set_item(vm, writer.items, writer.items.count - 1, <Value>flatten(vm, text))
    else:
        array_push(vm, writer.items, <Value>text)
    if writer.parts == NULL:
        return 0
    if not continues:
        array_push(vm, writer.parts, <Value>new_array(vm))
    cdef Array* parts = <Array*>writer.parts.items[writer.parts.count - 1]
    if continues:
        push_part(vm, parts, <Value>NAME_literal, writer.settings.separator)
    return push_quantity_parts(vm, parts, service, amount, word_at(vm, UNITS, unit))


cdef bint is_shown(Isolate* vm, DurationWriter* writer, int unit, Quantity* amount) except -1 nogil:
    amount_of(vm, writer, unit, amount)
    return amount.number != 0 or writer.settings.units[unit].display == <Value>NAME_always


cdef int write_clock(Isolate* vm, DurationWriter* writer, int first) except -1 nogil:
    # https://tc39.es/ecma402/#sec-formatnumericunits
    cdef Quantity hours, minutes, seconds
    cdef bint has_hours = first == HOUR_UNIT and is_shown(vm, writer, HOUR_UNIT, &hours)
    cdef bint has_seconds = is_shown(vm, writer, SECOND_UNIT, &seconds)
    cdef bint has_minutes = first <= MINUTE_UNIT and is_shown(vm, writer, MINUTE_UNIT, &minutes)
    if has_hours:
        write_unit(vm, writer, HOUR_UNIT, hours, False)
        has_minutes = has_minutes or has_seconds
    if has_minutes:
        write_unit(vm, writer, MINUTE_UNIT, minutes, has_hours)
    if has_seconds:
        write_unit(vm, writer, SECOND_UNIT, seconds, has_minutes)
    return 0


cdef Value format_duration(
    Isolate* vm, IntlService* service, DurationObject* duration, bint gives_parts
) except NULL nogil:
    # https://tc39.es/ecma402/#sec-partitiondurationformatpattern
    cdef DurationSettings* settings = <DurationSettings*>service.settings
    cdef DurationWriter writer = DurationWriter(settings, duration, new_array(vm), NULL, False)
    cdef Quantity amount
    cdef int unit
    if gives_parts:
        writer.parts = new_array(vm)
    for unit in range(<int>TEMPORAL_UNIT_COUNT):
        if is_word(settings.units[unit].style, CLOCK_STYLES):
            write_clock(vm, &writer, unit)
            break
        if is_shown(vm, &writer, unit, &amount):
            write_unit(vm, &writer, unit, amount, False)
        if has_fraction(settings, unit):
            break
    cdef Value style = <Value>NAME_short if settings.style == <Value>NAME_digital else settings.style
    cdef IntlService* lists = list_service(vm, settings.locale, <Value>NAME_unit, style)
    if gives_parts:
        return <Value>list_parts(vm, lists, writer.items, writer.parts)
    return <Value>join_list(vm, lists, writer.items)


cdef Value duration_to_locale_string(Isolate* vm, Arguments* args, DurationObject* duration) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sup-temporal.duration.prototype.tolocalestring
    cdef IntlService* service = service_for_call(
        vm, argument(args, 0), argument(args, 1), make_duration_service, <Value>NAME_duration
    )
    return format_duration(vm, service, duration, False)


# The object

cdef Value duration_format_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return construct_service(vm, args, KIND_DURATION_FORMAT, INTL_DURATION_FORMAT_PROTOTYPE, make_duration_service)


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.DurationFormat.prototype.resolvedOptions
    return <Value>describe_service(
        vm, this_service(vm, args, KIND_DURATION_FORMAT),
        "locale numberingSystem style years yearsDisplay months monthsDisplay weeks weeksDisplay days daysDisplay "
        "hours hoursDisplay minutes minutesDisplay seconds secondsDisplay milliseconds millisecondsDisplay "
        "microseconds microsecondsDisplay nanoseconds nanosecondsDisplay fractionalDigits",
    )


cdef Value format_argument(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.DurationFormat.prototype.format; the variant says whether to give parts.
    cdef IntlService* service = this_service(vm, args, KIND_DURATION_FORMAT)
    return format_duration(vm, service, to_temporal_duration(vm, argument(args, 0)), variant_of(args))


cdef void install_duration_format(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_DURATION_FORMAT_CONSTRUCTOR, "DurationFormat", duration_format_constructor, resolved_options
    )
    define_method(vm, prototype, "format", format_argument, 1).variant = False
    define_method(vm, prototype, "formatToParts", format_argument, 1).variant = True
