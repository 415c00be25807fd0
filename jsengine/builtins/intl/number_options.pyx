"""Skeletons are described at https://unicode-org.github.io/icu/userguide/format_parse/numbers/skeletons.html"""

from libc.stdint cimport int32_t, uint16_t
from libc.stdio cimport snprintf
from libc.string cimport memmove, memset, strcat, strcpy, strlen, strstr

from jsengine.base.icu cimport U_ZERO_ERROR, only_if, widen_ascii
from jsengine.base.icu_gen cimport ucurr_getDefaultFractionDigits
from jsengine.base.text cimport Text, text_at, text_fits_latin1
from jsengine.builtins.intl.environment cimport check_icu
from jsengine.builtins.intl.negotiation cimport read_locale_matcher
from jsengine.builtins.intl.service cimport SERVICE_FOR_CURRENCY, clear_settings, obtain_service
from jsengine.builtins.intl.words cimport (
    append_choice, is_word, read_count, read_keyword, read_word, spell, to_count, to_word, word_index,
)
from jsengine.builtins.options cimport get_option
from jsengine.builtins.text.string_support cimport to_flat_string
from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.heap.value cimport FALSE, TRUE, UNDEFINED, as_int, from_int
from jsengine.objects.atoms cimport intern_text, string_key
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport (
    NAME_always, NAME_auto, NAME_compact, NAME_compactDisplay, NAME_currency, NAME_currencyDisplay, NAME_currencySign,
    NAME_decimal, NAME_halfExpand, NAME_maximumFractionDigits, NAME_maximumSignificantDigits, NAME_min2,
    NAME_minimumFractionDigits, NAME_minimumIntegerDigits, NAME_minimumSignificantDigits, NAME_morePrecision,
    NAME_notation, NAME_numberingSystem, NAME_percent, NAME_roundingIncrement, NAME_roundingMode, NAME_roundingPriority,
    NAME_short, NAME_signDisplay, NAME_standard, NAME_style, NAME_symbol, NAME_trailingZeroDisplay, NAME_unit,
    NAME_unitDisplay, NAME_useGrouping,
)
from jsengine.objects.string cimport substring, text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean

cdef enum:
    MOST_FRACTION_DIGITS = 100
    MOST_DIGITS = 21
    LARGEST_INCREMENT = 5000
    LONGEST_UNIT = 48

cdef struct CurrencySettings:
    Value code
    Value digits

SANCTIONED_UNITS = (
    "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare hour "
    "inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian "
    "milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit "
    "terabyte week yard year"
)
cdef const char* ROUNDING_MODES = "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven"
cdef const char* ICU_ROUNDING_MODES = "ceiling floor up down half-ceiling half-floor half-up half-down half-even"
cdef const char* SIGN_DISPLAYS = "auto never always exceptZero negative"
cdef const char* ICU_SIGNS = "auto never always except-zero negative"
cdef const char* ICU_ACCOUNTING_SIGNS = (
    "accounting never accounting-always accounting-except-zero accounting-negative"
)
cdef const char* CURRENCY_DISPLAYS = "symbol narrowSymbol name code"
cdef const char* UNIT_DISPLAYS = "short narrow long"
cdef const char* ICU_WIDTHS = "short narrow full-name iso-code"


cdef void start_number_settings(NumberSettings* settings, Value locale) noexcept nogil:
    clear_settings(settings, sizeof(NumberSettings))
    settings.locale, settings.style, settings.notation = locale, <Value>NAME_decimal, <Value>NAME_standard
    settings.minimum_integer_digits = settings.rounding_increment = from_int(1)
    settings.minimum_fraction_digits, settings.maximum_fraction_digits = from_int(0), from_int(3)
    settings.use_grouping = settings.sign_display = <Value>NAME_auto
    settings.rounding_priority = settings.trailing_zero_display = <Value>NAME_auto
    settings.rounding_mode = <Value>NAME_halfExpand


# Currencies and units

cdef Value to_currency_code(Isolate* vm, String* code) except NULL nogil:
    cdef char[3] letters
    cdef int index
    cdef uint16_t unit
    for index in range(3):
        unit = text_at(text_of(code), index) & ~0x20 if code.length == 3 else 0
        if not c'A' <= unit <= c'Z':
            return throw_range_error(vm, "Invalid currency code : %v", code)
        letters[index] = <char>unit
    return <Value>intern_text(vm, Text(&letters[0], 3, False))


cdef int resolve_currency(Isolate* vm, void* asked) except -1 nogil:
    cdef CurrencySettings* settings = <CurrencySettings*>asked
    cdef char[4] letters
    cdef uint16_t[4] units
    cdef int status = U_ZERO_ERROR
    widen_ascii(spell(settings.code, letters), units)
    settings.digits = from_int(ucurr_getDefaultFractionDigits(units, &status))
    return check_icu(vm, status)


cdef int currency_digits(Isolate* vm, Value code) except -1 nogil:
    cdef CurrencySettings settings = CurrencySettings(code, UNDEFINED)
    cdef IntlService* service = obtain_service(vm, SERVICE_FOR_CURRENCY, &settings, sizeof(settings), resolve_currency)
    return as_int((<CurrencySettings*>service.settings).digits)


cdef Value to_unit(Isolate* vm, String* unit) except NULL nogil:
    # https://tc39.es/ecma402/#sec-iswellformedunitidentifier
    cdef char[LONGEST_UNIT + 1] name
    cdef char* per = NULL
    if is_word(<Value>unit, SANCTIONED_UNITS):
        return <Value>string_key(vm, unit)
    if unit.length <= LONGEST_UNIT and text_fits_latin1(text_of(unit)):
        per = strstr(spell(<Value>unit, name), "-per-")
    if per != NULL and is_word(<Value>substring(vm, unit, 0, per - &name[0]), SANCTIONED_UNITS):
        if is_word(<Value>substring(vm, unit, per - &name[0] + strlen("-per-"), unit.length), SANCTIONED_UNITS):
            return <Value>string_key(vm, unit)
    return throw_range_error(vm, "Invalid unit argument for Intl.NumberFormat() %v", unit)


cdef int read_unit_options(Isolate* vm, NumberSettings* settings, Value options) except -1 nogil:
    # https://tc39.es/ecma402/#sec-setnumberformatunitoptions
    settings.style = read_word(vm, options, NAME_style, "decimal percent currency unit", NAME_decimal)
    cdef Value currency = get_option(vm, options, NAME_currency)
    if currency != UNDEFINED:
        currency = to_currency_code(vm, to_flat_string(vm, currency))
    elif settings.style == <Value>NAME_currency:
        throw_type_error(vm, "Currency code is required with currency style.")
    cdef Value currency_display = read_word(vm, options, NAME_currencyDisplay, CURRENCY_DISPLAYS, NAME_symbol)
    cdef Value currency_sign = read_word(vm, options, NAME_currencySign, "standard accounting", NAME_standard)
    cdef Value unit = get_option(vm, options, NAME_unit)
    if unit != UNDEFINED:
        unit = to_unit(vm, to_flat_string(vm, unit))
    elif settings.style == <Value>NAME_unit:
        throw_type_error(vm, "Unit is required with unit style.")
    cdef Value unit_display = read_word(vm, options, NAME_unitDisplay, UNIT_DISPLAYS, NAME_short)
    if settings.style == <Value>NAME_currency:
        settings.currency, settings.currency_display, settings.currency_sign = currency, currency_display, currency_sign
    elif settings.style == <Value>NAME_unit:
        settings.unit, settings.unit_display = unit, unit_display
    return 0


# Digits

cdef int set_fraction_digits(
    Isolate* vm, NumberSettings* settings, Value minimum, Value maximum, int least, int most
) except -1 nogil:
    minimum = to_count(vm, minimum, NAME_minimumFractionDigits, 0, MOST_FRACTION_DIGITS, UNDEFINED)
    maximum = to_count(vm, maximum, NAME_maximumFractionDigits, 0, MOST_FRACTION_DIGITS, UNDEFINED)
    if minimum == UNDEFINED:
        minimum = from_int(least if maximum == UNDEFINED else min(least, as_int(maximum)))
    if maximum == UNDEFINED:
        maximum = from_int(max(most, as_int(minimum)))
    if as_int(minimum) > as_int(maximum):
        throw_range_error(vm, "maximumFractionDigits value is out of range.")
    settings.minimum_fraction_digits, settings.maximum_fraction_digits = minimum, maximum
    return 0


cdef int read_rounding_options(Isolate* vm, NumberSettings* settings, Value options) except -1 nogil:
    settings.rounding_increment = read_count(vm, options, NAME_roundingIncrement, 1, LARGEST_INCREMENT, from_int(1))
    if as_int(settings.rounding_increment) not in (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000):
        throw_range_error(vm, "roundingIncrement value is out of range.")
    settings.rounding_mode = read_word(vm, options, NAME_roundingMode, ROUNDING_MODES, NAME_halfExpand)
    settings.rounding_priority = read_word(
        vm, options, NAME_roundingPriority, "auto morePrecision lessPrecision", NAME_auto
    )
    settings.trailing_zero_display = read_word(vm, options, NAME_trailingZeroDisplay, "auto stripIfInteger", NAME_auto)
    return 0


cdef int read_digit_options(Isolate* vm, NumberSettings* settings, Value options, int least, int most) except -1 nogil:
    # https://tc39.es/ecma402/#sec-setnfdigitoptions
    settings.minimum_integer_digits = read_count(vm, options, NAME_minimumIntegerDigits, 1, MOST_DIGITS, from_int(1))
    cdef Value least_fraction = get_option(vm, options, NAME_minimumFractionDigits)
    cdef Value most_fraction = get_option(vm, options, NAME_maximumFractionDigits)
    cdef Value least_significant = get_option(vm, options, NAME_minimumSignificantDigits)
    cdef Value most_significant = get_option(vm, options, NAME_maximumSignificantDigits)
    read_rounding_options(vm, settings, options)
    cdef bint has_increment = settings.rounding_increment != from_int(1)
    cdef bint needs_both = settings.rounding_priority != <Value>NAME_auto
    cdef bint has_significant = least_significant != UNDEFINED or most_significant != UNDEFINED
    cdef bint has_fraction = least_fraction != UNDEFINED or most_fraction != UNDEFINED
    settings.minimum_fraction_digits = settings.maximum_fraction_digits = UNDEFINED
    if needs_both or has_significant:
        least_significant = to_count(vm, least_significant, NAME_minimumSignificantDigits, 1, MOST_DIGITS, from_int(1))
        settings.minimum_significant_digits = least_significant
        settings.maximum_significant_digits = to_count(
            vm, most_significant, NAME_maximumSignificantDigits, as_int(least_significant), MOST_DIGITS,
            from_int(MOST_DIGITS),
        )
    if needs_both or (not has_significant and (has_fraction or settings.notation != <Value>NAME_compact)):
        set_fraction_digits(vm, settings, least_fraction, most_fraction, least, least if has_increment else most)
    elif not has_significant:
        settings.minimum_fraction_digits = settings.maximum_fraction_digits = from_int(0)
        settings.minimum_significant_digits, settings.maximum_significant_digits = from_int(1), from_int(2)
        settings.rounding_priority = <Value>NAME_morePrecision
    if has_increment and settings.minimum_significant_digits != UNDEFINED:
        throw_type_error(vm, "roundingIncrement cannot be used with significant digits")
    if has_increment and settings.minimum_fraction_digits != settings.maximum_fraction_digits:
        throw_range_error(vm, "maximumFractionDigits value is out of range.")
    return 0


# The rest

cdef Value read_notation(Isolate* vm, Value options) except NULL nogil:
    return read_word(vm, options, NAME_notation, "standard scientific engineering compact", NAME_standard)


cdef Value read_compact_display(Isolate* vm, Value options, Value notation) except NULL nogil:
    cdef Value display = read_word(vm, options, NAME_compactDisplay, "short long", NAME_short)
    return display if notation == <Value>NAME_compact else UNDEFINED


cdef Value read_grouping(Isolate* vm, Value options, Value notation) except NULL nogil:
    cdef Value given = get_option(vm, options, NAME_useGrouping)
    if given == TRUE:
        return <Value>NAME_always
    if given != UNDEFINED:
        if not to_boolean(given):
            return FALSE
        given = to_word(vm, given, NAME_useGrouping, "min2 auto always true false")
    if is_word(given, "min2 auto always"):
        return given
    return <Value>(NAME_min2 if notation == <Value>NAME_compact else NAME_auto)


cdef int read_number_options(Isolate* vm, NumberSettings* settings, Value options) except -1 nogil:
    # https://tc39.es/ecma402/#sec-intl.numberformat
    cdef int least = 0, most = 3
    read_locale_matcher(vm, options)
    settings.numbering_system = read_keyword(vm, options, NAME_numberingSystem)
    read_unit_options(vm, settings, options)
    settings.notation = read_notation(vm, options)
    if settings.style == <Value>NAME_currency and settings.notation == <Value>NAME_standard:
        least = most = currency_digits(vm, settings.currency)
    elif settings.style == <Value>NAME_percent:
        most = 0
    read_digit_options(vm, settings, options, least, most)
    settings.compact_display = read_compact_display(vm, options, settings.notation)
    settings.use_grouping = read_grouping(vm, options, settings.notation)
    settings.sign_display = read_word(vm, options, NAME_signDisplay, SIGN_DISPLAYS, NAME_auto)
    return 0


# The skeleton

cdef char* append_repeated(char* out, char character, int count) noexcept nogil:
    cdef char* end = out + strlen(out)
    memset(end, character, count)
    end[count] = 0
    return out


cdef char* append_digit_counts(char* out, char required, Value least, Value most) noexcept nogil:
    return append_repeated(append_repeated(out, required, as_int(least)), c'#', as_int(most) - as_int(least))


cdef void append_increment(char* out, int increment, int fraction_digits) noexcept nogil:
    strcat(out, " precision-increment/")
    snprintf(out + strlen(out), MOST_FRACTION_DIGITS + 8, "%0*d", fraction_digits + 1, increment)
    cdef char* point = out + strlen(out) - fraction_digits
    if fraction_digits:
        memmove(point + 1, point, fraction_digits + 1)
        point[0] = c'.'


cdef void append_precision(char* out, const NumberSettings* settings) noexcept nogil:
    cdef bint has_fraction = settings.minimum_fraction_digits != UNDEFINED
    if settings.rounding_increment != from_int(1):
        append_increment(out, as_int(settings.rounding_increment), as_int(settings.maximum_fraction_digits))
    elif has_fraction:
        append_digit_counts(strcat(out, " ."), c'0', settings.minimum_fraction_digits, settings.maximum_fraction_digits)
    if settings.minimum_significant_digits != UNDEFINED:
        append_repeated(out, c'/' if has_fraction else c' ', 1)
        append_digit_counts(out, c'@', settings.minimum_significant_digits, settings.maximum_significant_digits)
        append_repeated(out, c'r' if settings.rounding_priority == <Value>NAME_morePrecision else c's', has_fraction)
    strcat(out, only_if(settings.trailing_zero_display != <Value>NAME_auto, "/w"))


cdef void append_unit_stems(char* out, const NumberSettings* settings) noexcept nogil:
    cdef char[LONGEST_UNIT + 1] name
    if settings.style == <Value>NAME_percent:
        strcat(out, " percent scale/100")
    elif settings.style == <Value>NAME_currency:
        strcat(strcat(strcat(out, " currency/"), spell(settings.currency, name)), " unit-width-")
        append_choice(out, ICU_WIDTHS, word_index(settings.currency_display, CURRENCY_DISPLAYS))
    elif settings.style == <Value>NAME_unit:
        strcat(strcat(strcat(out, " unit/"), spell(settings.unit, name)), " unit-width-")
        append_choice(out, ICU_WIDTHS, word_index(settings.unit_display, UNIT_DISPLAYS))


cdef int32_t write_number_skeleton(const NumberSettings* settings, uint16_t* out) noexcept nogil:
    cdef char[SKELETON_SIZE] stems
    cdef char[LONGEST_UNIT] name
    cdef const char* signs = ICU_ACCOUNTING_SIGNS if is_word(settings.currency_sign, "accounting") else ICU_SIGNS
    cdef int grouping = word_index(settings.use_grouping, "min2 auto always") + 1
    strcpy(stems, "rounding-mode-")
    append_choice(stems, ICU_ROUNDING_MODES, word_index(settings.rounding_mode, ROUNDING_MODES))
    append_choice(strcat(stems, " sign-"), signs, word_index(settings.sign_display, SIGN_DISPLAYS))
    append_choice(strcat(stems, " group-"), "off min2 auto on-aligned", grouping)
    append_repeated(strcat(stems, " integer-width/*"), c'0', as_int(settings.minimum_integer_digits))
    append_unit_stems(stems, settings)
    append_precision(stems, settings)
    if settings.notation == <Value>NAME_compact:
        strcat(strcat(stems, " compact-"), spell(settings.compact_display, name))
    elif settings.notation != <Value>NAME_standard:
        strcat(strcat(stems, " "), spell(settings.notation, name))
    return widen_ascii(stems, out)
