"""https://tc39.es/ecma402/#collator-objects"""

from libc.string cimport strcmp

from jsengine.base.collation cimport AsciiWeights, collate_texts, free_weights, weigh_ascii
from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    ucol_close, ucol_getAttribute, ucol_getKeywordValues, ucol_getKeywordValuesForLocale, ucol_open, ucol_setAttribute,
    uenum_close, uenum_next, uloc_toUnicodeLocaleType,
)
from jsengine.base.language_tags cimport LOCALE_SIZE, set_keyword
from jsengine.base.platform cimport keep_alive, unlikely
from jsengine.builtins.define cimport define_accessor, require_this
from jsengine.builtins.intl.environment cimport (
    LAST_COLLATOR, LAST_COMPARED_LOCALES, check_icu, keep_in_realm, recalled_in_realm,
)
from jsengine.builtins.intl.instances cimport (
    bind_once, bound_service, construct_service, define_service, describe_service, this_service,
)
from jsengine.builtins.intl.negotiation cimport (
    Resolution, choose_locale, finish_resolution, read_locale_matcher, resolve_keyword, service_for_call,
    start_resolution,
)
from jsengine.builtins.intl.service cimport handle_of, keep_handle, obtain_service
from jsengine.builtins.intl.words cimport (
    coerce_options, insert_word, is_word, read_flag, read_keyword, read_word, spell, word_at, word_index,
)
from jsengine.builtins.text.string_support cimport string_argument, this_string
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value
from jsengine.heap.intl_cells_gen cimport IntlObject, IntlService, KIND_COLLATOR
from jsengine.heap.value cimport TRUE, UNDEFINED, from_bool, from_int, is_string
from jsengine.objects.array cimport new_array
from jsengine.objects.intrinsics_gen cimport INTL_COLLATOR_CONSTRUCTOR, INTL_COLLATOR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport (
    NAME_caseFirst, NAME_collation, NAME_default, NAME_ignorePunctuation, NAME_numeric, NAME_search, NAME_sensitivity,
    NAME_sort, NAME_string, NAME_usage, NAME_variant,
)
from jsengine.objects.string cimport text_of

cdef enum:
    COLLATOR
    WEIGHTS

cdef enum:
    COLLATOR_BYTES = 2048
    # UColAttribute, and UColAttributeValue.
    UCOL_ALTERNATE_HANDLING = 1
    UCOL_CASE_FIRST = 2
    UCOL_CASE_LEVEL = 3
    UCOL_NORMALIZATION_MODE = 4
    UCOL_STRENGTH = 5
    UCOL_NUMERIC_COLLATION = 7
    UCOL_PRIMARY = 0
    UCOL_OFF = 16
    UCOL_ON = 17
    UCOL_SHIFTED = 20
    UCOL_NON_IGNORABLE = 21
    UCOL_LOWER_FIRST = 24
    UCOL_UPPER_FIRST = 25

cdef struct CollatorSettings:
    Value locale
    Value usage
    Value sensitivity
    Value ignore_punctuation
    Value collation
    Value numeric
    Value case_first
    Value icu_locale

# The first three are in the order of ICU's strengths.
cdef const char* SENSITIVITIES = "base accent variant case"
cdef const char* CASE_ORDERS = "upper lower false"


# Settings

cdef const char* next_collation(void* names, int* status) noexcept nogil:
    cdef const char* name = uenum_next(names, NULL, status)
    while name != NULL and (strcmp(name, "standard") == 0 or strcmp(name, "search") == 0):
        name = uenum_next(names, NULL, status)
    return uloc_toUnicodeLocaleType("co", name) if name != NULL else NULL


cdef Array* collations_of(Isolate* vm, const char* locale) except NULL nogil:
    cdef Array* collations = new_array(vm)
    cdef int status = U_ZERO_ERROR
    cdef void* names
    if locale == NULL:
        names = ucol_getKeywordValues("collation", &status)
    else:
        names = ucol_getKeywordValuesForLocale("collation", locale, False, &status)
    cdef const char* name = next_collation(names, &status)
    try:
        while name != NULL:
            insert_word(vm, collations, name)
            name = next_collation(names, &status)
    finally:
        uenum_close(names)
    return collations


cdef bint is_collation(const char* locale, const char* value) noexcept nogil:
    cdef int status = U_ZERO_ERROR
    cdef void* names = ucol_getKeywordValuesForLocale("collation", locale, False, &status)
    cdef const char* name = next_collation(names, &status)
    while name != NULL and strcmp(name, value):
        name = next_collation(names, &status)
    uenum_close(names)
    return name != NULL


cdef bint is_truth(const char* locale, const char* value) noexcept nogil:
    return strcmp(value, "true") == 0 or strcmp(value, "false") == 0


cdef bint is_case_order(const char* locale, const char* value) noexcept nogil:
    return strcmp(value, "upper") == 0 or strcmp(value, "lower") == 0 or strcmp(value, "false") == 0


cdef int take_locale_defaults(Isolate* vm, CollatorSettings* settings) except -1 nogil:
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR
    cdef void* collator = ucol_open(spell(settings.icu_locale, locale), &status)
    check_icu(vm, status)
    cdef int case_order = ucol_getAttribute(collator, UCOL_CASE_FIRST, &status)
    settings.case_first = word_at(vm, CASE_ORDERS, 2 if case_order == UCOL_OFF else case_order == UCOL_LOWER_FIRST)
    if settings.ignore_punctuation == UNDEFINED:
        settings.ignore_punctuation = from_bool(
            ucol_getAttribute(collator, UCOL_ALTERNATE_HANDLING, &status) == UCOL_SHIFTED
        )
    ucol_close(collator)
    return 0


cdef int resolve_collator_settings(Isolate* vm, void* asked) except -1 nogil:
    cdef CollatorSettings* settings = <CollatorSettings*>asked
    cdef Resolution resolution
    start_resolution(&resolution, settings.locale)
    if settings.usage == <Value>NAME_search:
        settings.collation = UNDEFINED
        set_keyword(&resolution.used, "co", "search")
    else:
        settings.collation = resolve_keyword(vm, &resolution, "co", settings.collation, is_collation)
    if settings.collation == UNDEFINED:
        settings.collation = <Value>NAME_default
    if settings.numeric != UNDEFINED:
        settings.numeric = word_at(vm, "false true", settings.numeric == TRUE)
    settings.numeric = from_bool(is_word(resolve_keyword(vm, &resolution, "kn", settings.numeric, is_truth), "true"))
    resolve_keyword(vm, &resolution, "kf", settings.case_first, is_case_order)
    finish_resolution(vm, &resolution, &settings.locale, &settings.icu_locale)
    return take_locale_defaults(vm, settings)


cdef IntlService* make_collator_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.collator
    cdef CollatorSettings settings
    settings.locale, settings.icu_locale = choose_locale(vm, locales), UNDEFINED
    options = coerce_options(vm, options)
    settings.usage = read_word(vm, options, NAME_usage, "sort search", NAME_sort)
    read_locale_matcher(vm, options)
    settings.collation = read_keyword(vm, options, NAME_collation)
    settings.numeric = read_flag(vm, options, NAME_numeric)
    settings.case_first = read_word(vm, options, NAME_caseFirst, CASE_ORDERS, UNDEFINED)
    settings.sensitivity = read_word(vm, options, NAME_sensitivity, SENSITIVITIES, NAME_variant)
    settings.ignore_punctuation = read_flag(vm, options, NAME_ignorePunctuation)
    return obtain_service(vm, KIND_COLLATOR, &settings, sizeof(settings), resolve_collator_settings)


# Comparing

cdef int open_collator(Isolate* vm, IntlService* service) except -1 nogil:
    cdef CollatorSettings* settings = <CollatorSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR, strength = word_index(settings.sensitivity, SENSITIVITIES)
    cdef bint only_case = is_word(settings.sensitivity, "case")
    cdef int punctuation = UCOL_SHIFTED if settings.ignore_punctuation == TRUE else UCOL_NON_IGNORABLE
    cdef void* collator = ucol_open(spell(settings.icu_locale, locale), &status)
    keep_handle(vm, service, COLLATOR, collator, &status, ucol_close, COLLATOR_BYTES)
    ucol_setAttribute(collator, UCOL_NORMALIZATION_MODE, UCOL_ON, &status)
    ucol_setAttribute(collator, UCOL_STRENGTH, UCOL_PRIMARY if only_case else strength, &status)
    ucol_setAttribute(collator, UCOL_CASE_LEVEL, UCOL_ON if only_case else UCOL_OFF, &status)
    ucol_setAttribute(collator, UCOL_ALTERNATE_HANDLING, punctuation, &status)
    cdef AsciiWeights* weights = weigh_ascii(collator, settings.numeric == TRUE)
    keep_handle(vm, service, WEIGHTS, weights, &status, free_weights, sizeof(AsciiWeights))
    return 0


cdef inline Value compare_strings(Isolate* vm, IntlService* service, String* left, String* right) except NULL nogil:
    # https://tc39.es/ecma402/#sec-collator-comparestrings
    cdef int order
    if unlikely(handle_of(service, WEIGHTS) == NULL):
        open_collator(vm, service)
    collate_texts(
        &vm.heap.limits, handle_of(service, COLLATOR), <AsciiWeights*>handle_of(service, WEIGHTS), text_of(left),
        text_of(right), &order,
    )
    keep_alive(service)
    return from_int(order)


cdef Value string_locale_compare(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sup-String.prototype.localeCompare
    cdef String* string = this_string(vm, args)
    cdef String* other = string_argument(vm, args, 0)
    cdef Value locales = argument(args, 1), options = argument(args, 2)
    if options == UNDEFINED and locales == recalled_in_realm(vm, LAST_COMPARED_LOCALES):
        return compare_strings(vm, <IntlService*>recalled_in_realm(vm, LAST_COLLATOR), string, other)
    cdef IntlService* service = service_for_call(vm, locales, options, make_collator_service, <Value>NAME_string)
    if options == UNDEFINED and (locales == UNDEFINED or is_string(locales)):
        keep_in_realm(vm, LAST_COMPARED_LOCALES, locales)
        keep_in_realm(vm, LAST_COLLATOR, service)
    return compare_strings(vm, service, string, other)


# The object

cdef Value collator_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return construct_service(vm, args, KIND_COLLATOR, INTL_COLLATOR_PROTOTYPE, make_collator_service)


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.collator.prototype.resolvedoptions
    cdef IntlService* service = this_service(vm, args, KIND_COLLATOR)
    return <Value>describe_service(
        vm, service, "locale usage sensitivity ignorePunctuation collation numeric caseFirst"
    )


cdef Value bound_compare(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-collator-compare-functions
    cdef String* left = string_argument(vm, args, 0)
    cdef String* right = string_argument(vm, args, 1)
    return compare_strings(vm, bound_service(vm, args), left, right)


cdef Value get_compare(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.collator.prototype.compare
    return bind_once(vm, <IntlObject*>require_this(vm, args, KIND_COLLATOR), bound_compare, 2)


cdef void install_collator(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_COLLATOR_CONSTRUCTOR, "Collator", collator_constructor, resolved_options
    )
    define_accessor(vm, prototype, "compare", get_compare, NULL)
