"""https://tc39.es/ecma402/#pluralrules-objects

The category of a number depends on the digits that are shown, so it is formatted first.
"""

from libc.math cimport isfinite, trunc
from libc.stdint cimport int32_t, uint16_t

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    uenum_close, uenum_next, uplrules_close, uplrules_getKeywords, uplrules_openForType, uplrules_selectForRange,
    uplrules_selectFormatted,
)
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.base.text cimport Text
from jsengine.builtins.define cimport define_method
from jsengine.builtins.intl.environment cimport check_icu
from jsengine.builtins.intl.instances cimport construct_service, define_service, describe_service, this_service
from jsengine.builtins.intl.negotiation cimport choose_locale, read_locale_matcher, resolve_plain_locale
from jsengine.builtins.intl.number_format cimport (
    NUMBER_HANDLE_COUNT, NUMBER_RANGE_RESULT, NUMBER_RESULT, Quantity, format_quantity, format_quantity_range,
    to_quantity, to_quantity_range,
)
from jsengine.builtins.intl.number_options cimport (
    NumberSettings, read_compact_display, read_digit_options, read_notation, start_number_settings,
)
from jsengine.builtins.intl.service cimport handle_of, keep_handle, obtain_service, recalled_by, remember_in
from jsengine.builtins.intl.words cimport coerce_options, describe, read_word, spell, word, word_at, word_index
from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_PLURAL_RULES
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.intrinsics_gen cimport INTL_PLURAL_RULES_CONSTRUCTOR, INTL_PLURAL_RULES_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_cardinal, NAME_type

cdef enum:
    PLURAL_RULES = NUMBER_HANDLE_COUNT
    RULES_BYTES = 4096
    LONGEST_CATEGORY = 16
    # The service remembers the categories of this many whole numbers.
    SMALL_COUNTS = 128

cdef const char* CATEGORIES = "zero one two few many other"


cdef int resolve_plural_settings(Isolate* vm, void* asked) except -1 nogil:
    resolve_plain_locale(vm, &(<NumberSettings*>asked).locale, &(<NumberSettings*>asked).icu_locale)
    return 0


cdef IntlService* make_plural_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.pluralrules
    cdef NumberSettings settings
    start_number_settings(&settings, choose_locale(vm, locales))
    options = coerce_options(vm, options)
    read_locale_matcher(vm, options)
    settings.plural_type = read_word(vm, options, NAME_type, "cardinal ordinal", NAME_cardinal)
    settings.notation = read_notation(vm, options)
    settings.compact_display = read_compact_display(vm, options, settings.notation)
    read_digit_options(vm, &settings, options, 0, 3)
    return obtain_service(vm, KIND_PLURAL_RULES, &settings, sizeof(settings), resolve_plural_settings)


cdef void* rules_of(Isolate* vm, IntlService* service) except NULL nogil:
    cdef NumberSettings* settings = <NumberSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR
    cdef void* rules = handle_of(service, PLURAL_RULES)
    if rules != NULL:
        return rules
    spell(settings.icu_locale, locale)
    rules = uplrules_openForType(locale, settings.plural_type != <Value>NAME_cardinal, &status)
    return keep_handle(vm, service, PLURAL_RULES, rules, &status, uplrules_close, RULES_BYTES)


cdef Value plural_rules_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return construct_service(vm, args, KIND_PLURAL_RULES, INTL_PLURAL_RULES_PROTOTYPE, make_plural_service)


cdef Array* categories_of(Isolate* vm, IntlService* service) except NULL nogil:
    cdef int status = U_ZERO_ERROR, present = 0, index
    cdef void* names = uplrules_getKeywords(rules_of(vm, service), &status)
    cdef const char* name = uenum_next(names, NULL, &status)
    cdef Array* categories = new_array(vm)
    while name != NULL:
        present |= 1 << word_index(word(vm, name), CATEGORIES)
        name = uenum_next(names, NULL, &status)
    uenum_close(names)
    check_icu(vm, status)
    for index in range(6):
        if present >> index & 1:
            array_push(vm, categories, word_at(vm, CATEGORIES, index))
    return categories


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.pluralrules.prototype.resolvedoptions
    cdef IntlService* service = this_service(vm, args, KIND_PLURAL_RULES)
    cdef NumberSettings* settings = <NumberSettings*>service.settings
    cdef Value categories = <Value>categories_of(vm, service)
    cdef Object* options = describe_service(vm, service, "locale")
    describe(vm, options, &settings.plural_type, "type")
    describe(vm, options, &settings.notation, "notation compactDisplay")
    describe(
        vm, options, &settings.minimum_integer_digits,
        "minimumIntegerDigits minimumFractionDigits maximumFractionDigits minimumSignificantDigits "
        "maximumSignificantDigits",
    )
    describe(vm, options, &categories, "pluralCategories")
    describe(
        vm, options, &settings.rounding_increment, "roundingIncrement roundingMode roundingPriority trailingZeroDisplay"
    )
    return <Value>options


cdef Value select(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.pluralrules.prototype.select
    cdef IntlService* service = this_service(vm, args, KIND_PLURAL_RULES)
    cdef uint16_t[LONGEST_CATEGORY] name
    cdef int status = U_ZERO_ERROR
    cdef Quantity quantity
    to_quantity(vm, argument(args, 0), &quantity)
    if not isfinite(quantity.number):
        return word(vm, "other")
    cdef bint is_small = quantity.decimal == NULL and 0 <= quantity.number == trunc(quantity.number) < SMALL_COUNTS
    if is_small and recalled_by(service, <size_t>quantity.number) != NULL:
        return recalled_by(service, <size_t>quantity.number)
    format_quantity(vm, service, quantity)
    cdef void* result = handle_of(service, NUMBER_RESULT)
    cdef int32_t length = uplrules_selectFormatted(rules_of(vm, service), result, name, LONGEST_CATEGORY, &status)
    check_icu(vm, status)
    cdef Value category = <Value>intern_text(vm, Text(&name[0], length, True))
    return remember_in(vm, service, <size_t>quantity.number, SMALL_COUNTS, category) if is_small else category


cdef Value select_range(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.pluralrules.prototype.selectrange
    cdef IntlService* service = this_service(vm, args, KIND_PLURAL_RULES)
    cdef uint16_t[LONGEST_CATEGORY] name
    cdef int status = U_ZERO_ERROR
    cdef Quantity start, end
    to_quantity_range(vm, args, &start, &end)
    format_quantity_range(vm, service, start, end)
    cdef void* result = handle_of(service, NUMBER_RANGE_RESULT)
    cdef int32_t length = uplrules_selectForRange(rules_of(vm, service), result, name, LONGEST_CATEGORY, &status)
    check_icu(vm, status)
    return <Value>intern_text(vm, Text(&name[0], length, True))


cdef void install_plural_rules(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_PLURAL_RULES_CONSTRUCTOR, "PluralRules", plural_rules_constructor, resolved_options
    )
    define_method(vm, prototype, "select", select, 1)
    define_method(vm, prototype, "selectRange", select_range, 2)
