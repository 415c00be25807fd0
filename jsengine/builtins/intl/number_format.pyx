"""https://tc39.es/ecma402/#numberformat-objects"""

from libc.math cimport isfinite, isnan, signbit
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    unumf_close, unumf_closeResult, unumf_formatDecimal, unumf_formatDouble, unumf_formatInt,
    unumf_openForSkeletonAndLocale, unumf_openResult, unumf_resultAsValue, unumrf_close, unumrf_closeResult,
    unumrf_formatDecimalRange, unumrf_formatDoubleRange, unumrf_openForSkeletonWithCollapseAndIdentityFallback,
    unumrf_openResult, unumrf_resultAsValue,
)
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.base.platform cimport keep_alive, unlikely
from jsengine.base.text cimport Text, text_at, text_copy, text_slice
from jsengine.base.unicode cimport is_space_or_line_terminator
from jsengine.builtins.define cimport define_accessor, define_method, variant_of
from jsengine.builtins.intl.environment cimport check_icu
from jsengine.builtins.intl.instances cimport (
    bind_once, bound_service, chain_legacy, construct_service, define_service, describe_service, this_service,
    unwrap_legacy,
)
from jsengine.builtins.intl.negotiation cimport choose_locale, resolve_numbered_locale, service_for_call
from jsengine.builtins.intl.number_options cimport (
    NumberSettings, SKELETON_SIZE, read_number_options, start_number_settings, write_number_skeleton,
)
from jsengine.builtins.intl.number_template cimport format_by_number_template
from jsengine.builtins.intl.parts cimport (
    Parts, Span, UFIELD_CATEGORY_NUMBER, formatted_string, is_in_span, mark_fields, push_parts, start_parts,
)
from jsengine.builtins.intl.service cimport handle_of, keep_handle, obtain_service
from jsengine.builtins.intl.words cimport coerce_options, spell, word, word_at
from jsengine.heap.core_cells_gen cimport Array, BigInt, Key, Object, String, Value
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_NUMBER_FORMAT
from jsengine.heap.value cimport UNDEFINED, as_double, from_number, is_bigint, is_int, is_object, is_string
from jsengine.objects.array cimport new_array
from jsengine.objects.intrinsics_gen cimport INTL_NUMBER_FORMAT_CONSTRUCTOR, INTL_NUMBER_FORMAT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_number, NAME_source, NAME_unit
from jsengine.objects.string cimport allocate_string, flatten, new_ascii_string, text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.bigint cimport bigint_from_text, bigint_to_string
from jsengine.runtime.operations.conversions cimport PREFER_NUMBER, number_to_string, to_number, to_primitive

cdef enum:
    # ICU formats a number in one call, which cannot be interrupted.
    MOST_DECIMAL_DIGITS = 100000
    BITS_PER_DECIMAL_DIGIT = 4
    FORMATTER_BYTES = 8192
    RESULT_BYTES = 512
    UNUM_RANGE_COLLAPSE_AUTO = 0
    UNUM_RANGE_COLLAPSE_NONE = 1
    UNUM_IDENTITY_FALLBACK_APPROXIMATELY = 2
    UNUM_IDENTITY_FALLBACK_RANGE = 3
    UNUM_PERCENT_FIELD = 8
    UNUM_SIGN_FIELD = 10

# What the types of parts depend on, besides their fields.
cdef struct NumberFacts:
    double start
    double end
    bint is_unit

# By UNumberFormatFields.
cdef const char* PART_TYPES = (
    "integer fraction decimal exponentSeparator exponentMinusSign exponentInteger group currency percentSign literal "
    "plusSign unit compact approximatelySign"
)


cdef int resolve_number_settings(Isolate* vm, void* asked) except -1 nogil:
    cdef NumberSettings* settings = <NumberSettings*>asked
    resolve_numbered_locale(vm, &settings.locale, &settings.numbering_system, &settings.icu_locale)
    return 0


cdef IntlService* number_service(Isolate* vm, NumberSettings* settings) except NULL nogil:
    return obtain_service(vm, KIND_NUMBER_FORMAT, settings, sizeof(NumberSettings), resolve_number_settings)


cdef IntlService* make_number_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    cdef NumberSettings settings
    start_number_settings(&settings, choose_locale(vm, locales))
    if options != UNDEFINED:
        read_number_options(vm, &settings, coerce_options(vm, options))
    return number_service(vm, &settings)


# Formatting

cdef int refuse_digits(Isolate* vm) except -1 nogil:
    throw_range_error(vm, "Cannot format a number of more than %d digits", <void*><size_t>MOST_DECIMAL_DIGITS)
    return -1


cdef int bigint_quantity(Isolate* vm, BigInt* number, Quantity* quantity) except -1 nogil:
    if number.length > MOST_DECIMAL_DIGITS * BITS_PER_DECIMAL_DIGIT // 64:
        refuse_digits(vm)
    quantity[0] = Quantity(-1.0 if number.negative else 1.0, bigint_to_string(vm, number, 10))
    return 0


cdef int string_quantity(Isolate* vm, String* string, Quantity* quantity) except -1 nogil:
    cdef uint32_t start = 0, end = string.length
    quantity[0] = Quantity(as_double(to_number(vm, <Value>string)), NULL)
    if quantity.number == 0 or not isfinite(quantity.number):
        return 0
    if end > MOST_DECIMAL_DIGITS:
        refuse_digits(vm)
    while is_space_or_line_terminator(text_at(text_of(string), start)):
        start += 1
    while is_space_or_line_terminator(text_at(text_of(string), end - 1)):
        end -= 1
    cdef Text literal = text_slice(text_of(string), start, end)
    if literal.length > 2 and text_at(literal, 1) | 0x20 in (c'x', c'o', c'b'):
        return bigint_quantity(vm, <BigInt*>bigint_from_text(vm, literal), quantity)
    quantity.decimal = allocate_string(vm, literal.length, False)
    text_copy(quantity.decimal.data, False, literal)
    return 0


cdef int to_quantity(Isolate* vm, Value value, Quantity* quantity) except -1 nogil:
    # https://tc39.es/ecma402/#sec-tointlmathematicalvalue
    if is_object(value):
        value = to_primitive(vm, value, PREFER_NUMBER)
    if is_bigint(value):
        return bigint_quantity(vm, <BigInt*>value, quantity)
    if is_string(value):
        return string_quantity(vm, flatten(vm, <String*>value), quantity)
    quantity[0] = Quantity(as_double(to_number(vm, value)), NULL)
    return 0


cdef int to_quantity_range(Isolate* vm, Arguments* args, Quantity* start, Quantity* end) except -1 nogil:
    if argument(args, 0) == UNDEFINED or argument(args, 1) == UNDEFINED:
        throw_type_error(vm, "A range needs a start and an end")
    to_quantity(vm, args.values[0], start)
    return to_quantity(vm, args.values[1], end)


cdef int open_formatter(Isolate* vm, IntlService* service, bint for_ranges) except -1 nogil:
    cdef NumberSettings* settings = <NumberSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef uint16_t[SKELETON_SIZE] skeleton
    cdef int status = U_ZERO_ERROR
    cdef int32_t length = write_number_skeleton(settings, skeleton)
    cdef bint is_plural = settings.plural_type != UNDEFINED
    cdef void* formatter
    spell(settings.icu_locale, locale)
    if for_ranges:
        formatter = unumrf_openForSkeletonWithCollapseAndIdentityFallback(
            skeleton, length, UNUM_RANGE_COLLAPSE_NONE if is_plural else UNUM_RANGE_COLLAPSE_AUTO,
            UNUM_IDENTITY_FALLBACK_RANGE if is_plural else UNUM_IDENTITY_FALLBACK_APPROXIMATELY, locale, NULL, &status,
        )
        keep_handle(vm, service, NUMBER_RANGE_FORMATTER, formatter, &status, unumrf_close, 2 * FORMATTER_BYTES)
        formatter = unumrf_openResult(&status)
        keep_handle(vm, service, NUMBER_RANGE_RESULT, formatter, &status, unumrf_closeResult, RESULT_BYTES)
    else:
        formatter = unumf_openForSkeletonAndLocale(skeleton, length, locale, &status)
        keep_handle(vm, service, NUMBER_FORMATTER, formatter, &status, unumf_close, FORMATTER_BYTES)
        keep_handle(vm, service, NUMBER_RESULT, unumf_openResult(&status), &status, unumf_closeResult, RESULT_BYTES)
    return 0


cdef void* format_quantity(Isolate* vm, IntlService* service, Quantity quantity) except NULL nogil:
    cdef int status = U_ZERO_ERROR
    if unlikely(handle_of(service, NUMBER_RESULT) == NULL):
        open_formatter(vm, service, False)
    cdef void* formatter = handle_of(service, NUMBER_FORMATTER)
    cdef void* result = handle_of(service, NUMBER_RESULT)
    if quantity.decimal != NULL:
        unumf_formatDecimal(formatter, <char*>quantity.decimal.data, quantity.decimal.length, result, &status)
    elif is_int(from_number(quantity.number)):
        unumf_formatInt(formatter, <int64_t>quantity.number, result, &status)
    else:
        unumf_formatDouble(formatter, quantity.number, result, &status)
    check_icu(vm, status)
    return unumf_resultAsValue(result, &status)


cdef String* decimal_of(Isolate* vm, Quantity quantity) noexcept nogil:
    if quantity.decimal != NULL:
        return quantity.decimal
    if quantity.number == 0 and signbit(quantity.number):
        return new_ascii_string(vm, "-0")
    return number_to_string(vm, from_number(quantity.number))


cdef void* format_quantity_range(Isolate* vm, IntlService* service, Quantity start, Quantity end) except NULL nogil:
    cdef int status = U_ZERO_ERROR
    if isnan(start.number) or isnan(end.number):
        throw_range_error(vm, "A range cannot start or end with NaN")
    if handle_of(service, NUMBER_RANGE_RESULT) == NULL:
        open_formatter(vm, service, True)
    cdef void* formatter = handle_of(service, NUMBER_RANGE_FORMATTER)
    cdef void* result = handle_of(service, NUMBER_RANGE_RESULT)
    cdef Text first, last
    if start.decimal == NULL and end.decimal == NULL:
        unumrf_formatDoubleRange(formatter, start.number, end.number, result, &status)
    else:
        first, last = text_of(decimal_of(vm, start)), text_of(decimal_of(vm, end))
        unumrf_formatDecimalRange(
            formatter, <const char*>first.data, first.length, <const char*>last.data, last.length, result, &status
        )
    check_icu(vm, status)
    return unumrf_resultAsValue(result, &status)


cdef String* quantity_string(Isolate* vm, IntlService* service, Quantity quantity) except NULL nogil:
    cdef int status = U_ZERO_ERROR
    cdef Value string = format_by_number_template(vm, service, quantity.number) if not quantity.decimal else UNDEFINED
    if string == UNDEFINED:
        string = <Value>formatted_string(vm, format_quantity(vm, service, quantity), &status)
        keep_alive(service)
    return <String*>string


cdef Value number_to_locale_string(Isolate* vm, Value number, Value locales, Value options) except NULL nogil:
    # https://tc39.es/ecma402/#sup-number.prototype.tolocalestring
    cdef Quantity quantity
    cdef IntlService* service = service_for_call(vm, locales, options, make_number_service, <Value>NAME_number)
    to_quantity(vm, number, &quantity)
    return <Value>quantity_string(vm, service, quantity)


# Parts

cdef Value name_number_field(Isolate* vm, int field, const Parts* parts, Span span, void* detail) noexcept nogil:
    cdef NumberFacts* facts = <NumberFacts*>detail
    cdef double number = facts.end if is_in_span(parts, 1, span) else facts.start
    if field == UNUM_INTEGER_FIELD and not isfinite(number):
        return word(vm, "nan") if isnan(number) else word(vm, "infinity")
    if field == UNUM_SIGN_FIELD and signbit(number) and not isnan(number):
        return word(vm, "minusSign")
    if field == UNUM_PERCENT_FIELD and facts.is_unit:
        return <Value>NAME_unit
    return word_at(vm, PART_TYPES, field)


cdef int push_formatted_parts(
    Isolate* vm, Array* array, IntlService* service, void* formatted, double start, double end, Key extra, Value value
) except -1 nogil:
    cdef int status = U_ZERO_ERROR
    cdef NumberFacts facts = NumberFacts(start, end, (<NumberSettings*>service.settings).unit != UNDEFINED)
    cdef Parts parts
    start_parts(vm, &parts, formatted_string(vm, formatted, &status))
    mark_fields(vm, &parts, formatted, UFIELD_CATEGORY_NUMBER)
    keep_alive(service)
    return push_parts(vm, array, &parts, Span(0, parts.text.length), name_number_field, &facts, extra, value)


cdef int push_quantity_parts(
    Isolate* vm, Array* array, IntlService* service, Quantity quantity, Value unit
) except -1 nogil:
    cdef void* formatted = format_quantity(vm, service, quantity)
    cdef Key extra = NAME_unit if unit != NULL else NULL
    return push_formatted_parts(vm, array, service, formatted, quantity.number, quantity.number, extra, unit)


cdef int push_number_parts(Isolate* vm, Array* array, Parts* parts, Span within, Value unit) except -1 nogil:
    cdef NumberFacts facts = NumberFacts(0, 0, False)
    return push_parts(vm, array, parts, within, name_number_field, &facts, NAME_unit, unit)


# The object

cdef Value number_format_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return chain_legacy(
        vm, args, construct_service(vm, args, KIND_NUMBER_FORMAT, INTL_NUMBER_FORMAT_PROTOTYPE, make_number_service)
    )


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.numberformat.prototype.resolvedoptions
    return <Value>describe_service(
        vm, unwrap_legacy(vm, args, KIND_NUMBER_FORMAT, INTL_NUMBER_FORMAT_CONSTRUCTOR).service,
        "locale numberingSystem style currency currencyDisplay currencySign unit unitDisplay minimumIntegerDigits "
        "minimumFractionDigits maximumFractionDigits minimumSignificantDigits maximumSignificantDigits useGrouping "
        "notation compactDisplay signDisplay roundingIncrement roundingMode roundingPriority trailingZeroDisplay",
    )


cdef Value bound_format(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-number-format-functions
    cdef Quantity quantity
    to_quantity(vm, argument(args, 0), &quantity)
    return <Value>quantity_string(vm, bound_service(vm, args), quantity)


cdef Value get_format(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.numberformat.prototype.format
    return bind_once(vm, unwrap_legacy(vm, args, KIND_NUMBER_FORMAT, INTL_NUMBER_FORMAT_CONSTRUCTOR), bound_format, 1)


cdef Value format_to_parts(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.numberformat.prototype.formattoparts
    cdef IntlService* service = this_service(vm, args, KIND_NUMBER_FORMAT)
    cdef Array* parts = new_array(vm)
    cdef Quantity quantity
    to_quantity(vm, argument(args, 0), &quantity)
    push_quantity_parts(vm, parts, service, quantity, NULL)
    return <Value>parts


cdef Value format_range(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.numberformat.prototype.formatrange; the variant says whether to give parts.
    cdef IntlService* service = this_service(vm, args, KIND_NUMBER_FORMAT)
    cdef Quantity start, end
    cdef int status = U_ZERO_ERROR
    to_quantity_range(vm, args, &start, &end)
    cdef void* formatted = format_quantity_range(vm, service, start, end)
    if not variant_of(args):
        return <Value>formatted_string(vm, formatted, &status)
    cdef Array* parts = new_array(vm)
    push_formatted_parts(vm, parts, service, formatted, start.number, end.number, NAME_source, NULL)
    return <Value>parts


cdef void install_number_format(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_NUMBER_FORMAT_CONSTRUCTOR, "NumberFormat", number_format_constructor, resolved_options
    )
    define_accessor(vm, prototype, "format", get_format, NULL)
    define_method(vm, prototype, "formatToParts", format_to_parts, 1)
    define_method(vm, prototype, "formatRange", format_range, 2).variant = False
    define_method(vm, prototype, "formatRangeToParts", format_range, 2).variant = True
