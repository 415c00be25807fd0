"""https://tc39.es/ecma402/#relativetimeformat-objects"""

from libc.math cimport fabs, isfinite, signbit, trunc

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    unum_open, unum_setAttribute, ureldatefmt_close, ureldatefmt_closeResult, ureldatefmt_formatNumericToResult,
    ureldatefmt_formatToResult, ureldatefmt_open, ureldatefmt_openResult, ureldatefmt_resultAsValue,
)
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.intl.environment cimport check_icu
from jsengine.builtins.intl.instances cimport construct_service, define_service, describe_service, this_service
from jsengine.builtins.intl.negotiation cimport choose_locale, read_locale_matcher, resolve_numbered_locale
from jsengine.builtins.intl.number_format cimport push_number_parts
from jsengine.builtins.intl.parts cimport (
    Parts, Span, UFIELD_CATEGORY_NUMBER, formatted_string, mark_fields, push_parts, start_parts,
)
from jsengine.builtins.intl.service cimport handle_of, keep_handle, obtain_service, recalled_by, remember_in
from jsengine.builtins.intl.words cimport coerce_options, read_keyword, read_word, spell, word_at, word_index
from jsengine.builtins.text.string_support cimport string_argument
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_RELATIVE_TIME_FORMAT
from jsengine.heap.value cimport UNDEFINED, as_double
from jsengine.objects.array cimport new_array
from jsengine.objects.intrinsics_gen cimport INTL_RELATIVE_TIME_FORMAT_CONSTRUCTOR, INTL_RELATIVE_TIME_FORMAT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport (
    NAME_always, NAME_auto, NAME_long, NAME_numberingSystem, NAME_numeric, NAME_style,
)
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.conversions cimport to_number

cdef enum:
    FORMATTER
    RESULT

cdef enum:
    FORMATTER_BYTES = 16384
    RESULT_BYTES = 512
    # The service remembers its strings for whole amounts below this, in each direction and unit.
    SMALL_AMOUNTS = 60
    UNIT_COUNT = 8
    UNUM_DECIMAL = 1
    UNUM_ROUNDING_MODE = 11
    UNUM_ROUND_HALFUP = 6
    UNUM_MINIMUM_GROUPING_DIGITS = 22
    UNUM_MINIMUM_GROUPING_DIGITS_AUTO = -2
    UDISPCTX_CAPITALIZATION_NONE = 0x100

cdef struct RelativeTimeSettings:
    Value locale
    Value style
    Value numeric
    Value numbering_system
    Value icu_locale

# In the orders of UDateRelativeDateTimeFormatterStyle and URelativeDateTimeUnit.
cdef const char* STYLES = "long short narrow"
cdef const char* UNITS = "year quarter month week day hour minute second"
cdef const char* PLURAL_UNITS = "years quarters months weeks days hours minutes seconds"


cdef int resolve_relative_time_settings(Isolate* vm, void* asked) except -1 nogil:
    cdef RelativeTimeSettings* settings = <RelativeTimeSettings*>asked
    resolve_numbered_locale(vm, &settings.locale, &settings.numbering_system, &settings.icu_locale)
    return 0


cdef IntlService* make_relative_time_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.RelativeTimeFormat
    cdef RelativeTimeSettings settings
    settings.locale, settings.icu_locale = choose_locale(vm, locales), UNDEFINED
    options = coerce_options(vm, options)
    read_locale_matcher(vm, options)
    settings.numbering_system = read_keyword(vm, options, NAME_numberingSystem)
    settings.style = read_word(vm, options, NAME_style, STYLES, NAME_long)
    settings.numeric = read_word(vm, options, NAME_numeric, "always auto", NAME_always)
    return obtain_service(vm, KIND_RELATIVE_TIME_FORMAT, &settings, sizeof(settings), resolve_relative_time_settings)


cdef int open_formatter(Isolate* vm, IntlService* service) except -1 nogil:
    cdef RelativeTimeSettings* settings = <RelativeTimeSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR, style = word_index(settings.style, STYLES)
    cdef void* numbers = unum_open(UNUM_DECIMAL, NULL, 0, spell(settings.icu_locale, locale), NULL, &status)
    check_icu(vm, status)
    unum_setAttribute(numbers, UNUM_MINIMUM_GROUPING_DIGITS, UNUM_MINIMUM_GROUPING_DIGITS_AUTO)
    unum_setAttribute(numbers, UNUM_ROUNDING_MODE, UNUM_ROUND_HALFUP)
    cdef void* formatter = ureldatefmt_open(locale, numbers, style, UDISPCTX_CAPITALIZATION_NONE, &status)
    keep_handle(vm, service, FORMATTER, formatter, &status, ureldatefmt_close, FORMATTER_BYTES)
    keep_handle(vm, service, RESULT, ureldatefmt_openResult(&status), &status, ureldatefmt_closeResult, RESULT_BYTES)
    return 0


cdef Value relative_time_format_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return construct_service(
        vm, args, KIND_RELATIVE_TIME_FORMAT, INTL_RELATIVE_TIME_FORMAT_PROTOTYPE, make_relative_time_service
    )


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.relativetimeformat.prototype.resolvedoptions
    cdef IntlService* service = this_service(vm, args, KIND_RELATIVE_TIME_FORMAT)
    return <Value>describe_service(vm, service, "locale style numeric numberingSystem")


cdef Array* relative_time_parts(Isolate* vm, String* text, void* formatted, Value unit) except NULL nogil:
    cdef Array* array = new_array(vm)
    cdef Span number = Span(0, text.length)
    cdef Parts parts
    start_parts(vm, &parts, text)
    mark_fields(vm, &parts, formatted, UFIELD_CATEGORY_NUMBER)
    while number.end and not parts.fields.data[number.end - 1]:
        number.end -= 1
    while number.start < number.end and not parts.fields.data[number.start]:
        number.start += 1
    push_parts(vm, array, &parts, Span(0, number.start), NULL, NULL, NULL, NULL)
    push_number_parts(vm, array, &parts, number, unit)
    push_parts(vm, array, &parts, Span(number.end, text.length), NULL, NULL, NULL, NULL)
    return array


cdef Value format_relative_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-PartitionRelativeTimePattern; the variant says whether to give parts.
    cdef IntlService* service = this_service(vm, args, KIND_RELATIVE_TIME_FORMAT)
    cdef double number = as_double(to_number(vm, argument(args, 0)))
    cdef Value name = <Value>string_argument(vm, args, 1)
    cdef int status = U_ZERO_ERROR, unit = word_index(name, UNITS)
    if unit < 0:
        unit = word_index(name, PLURAL_UNITS)
    if not isfinite(number):
        return throw_range_error(vm, "Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()")
    if unit < 0:
        return throw_range_error(vm, "Invalid unit argument for format() %v", name)
    cdef bint is_small = not variant_of(args) and fabs(number) == trunc(fabs(number)) < SMALL_AMOUNTS
    cdef size_t place = (2 * <size_t>fabs(number) + (signbit(number) != 0)) * UNIT_COUNT + unit if is_small else 0
    if is_small and recalled_by(service, place) != NULL:
        return recalled_by(service, place)
    if handle_of(service, RESULT) == NULL:
        open_formatter(vm, service)
    cdef void* result = handle_of(service, RESULT)
    # ICU would call 0.999 days "tomorrow".
    if (<RelativeTimeSettings*>service.settings).numeric == <Value>NAME_auto and number == trunc(number):
        ureldatefmt_formatToResult(handle_of(service, FORMATTER), number, unit, result, &status)
    else:
        ureldatefmt_formatNumericToResult(handle_of(service, FORMATTER), number, unit, result, &status)
    cdef void* formatted = ureldatefmt_resultAsValue(result, &status)
    cdef String* text = formatted_string(vm, formatted, &status)
    if variant_of(args):
        return <Value>relative_time_parts(vm, text, formatted, word_at(vm, UNITS, unit))
    return remember_in(vm, service, place, 2 * SMALL_AMOUNTS * UNIT_COUNT, text) if is_small else <Value>text


cdef void install_relative_time_format(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_RELATIVE_TIME_FORMAT_CONSTRUCTOR, "RelativeTimeFormat", relative_time_format_constructor,
        resolved_options,
    )
    define_method(vm, prototype, "format", format_relative_time, 2).variant = False
    define_method(vm, prototype, "formatToParts", format_relative_time, 2).variant = True
