"""https://tc39.es/ecma402/#intl-displaynames-objects"""

from libc.stdint cimport int32_t, uint16_t
from libc.string cimport strlen

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    udatpg_getFieldDisplayName, uldn_close, uldn_keyValueDisplayName, uldn_localeDisplayName, uldn_openForContext,
    uldn_regionDisplayName, uldn_scriptDisplayName, uloc_toLegacyType,
)
from jsengine.base.language_tags cimport (
    LOCALE_SIZE, LanguageTag, SUBTAG_REGION, SUBTAG_SCRIPT, SUBTAG_TYPE, is_subtag, lower_ascii, parse_language_tag,
    set_subtag, write_icu_locale, write_language_id,
)
from jsengine.base.text cimport Text, text_equals
from jsengine.builtins.define cimport define_method
from jsengine.builtins.intl.date_patterns cimport pattern_generator
from jsengine.builtins.intl.instances cimport construct_service, define_service, describe_service, this_service
from jsengine.builtins.intl.negotiation cimport canonical_tag, choose_locale, read_locale_matcher, resolve_plain_locale
from jsengine.builtins.intl.number_options cimport to_currency_code
from jsengine.builtins.intl.service cimport handle_of, keep_handle, obtain_service
from jsengine.builtins.intl.words cimport is_word, read_word, require_options, spell, word, word_at, word_index
from jsengine.builtins.text.string_support cimport string_argument
from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_DISPLAY_NAMES
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.intrinsics_gen cimport INTL_DISPLAY_NAMES_CONSTRUCTOR, INTL_DISPLAY_NAMES_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate
from jsengine.objects.names_gen cimport (
    NAME_code, NAME_dialect, NAME_fallback, NAME_language, NAME_languageDisplay, NAME_long, NAME_style, NAME_type,
)
from jsengine.objects.string cimport new_string, text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error

cdef enum:
    NAMES_BYTES = 4096
    LONGEST_NAME = 2048
    # UDisplayContext.
    UDISPCTX_STANDARD_NAMES = 0
    UDISPCTX_DIALECT_NAMES = 1
    UDISPCTX_CAPITALIZATION_NONE = 0x100
    UDISPCTX_LENGTH_FULL = 0x200
    UDISPCTX_LENGTH_SHORT = 0x201
    UDISPCTX_SUBSTITUTE = 0x300
    UDISPCTX_NO_SUBSTITUTE = 0x301

cdef enum NameType:
    NAMES_OF_LANGUAGES
    NAMES_OF_REGIONS
    NAMES_OF_SCRIPTS
    NAMES_OF_CURRENCIES
    NAMES_OF_CALENDARS
    NAMES_OF_FIELDS

cdef struct DisplayNamesSettings:
    Value locale
    Value style
    Value type
    Value fallback
    Value language_display
    Value icu_locale

cdef const char* TYPES = "language region script currency calendar dateTimeField"
# In the orders of UDateTimePGDisplayWidth and UDateTimePatternField.
cdef const char* STYLES = "long short narrow"
cdef const char* FIELDS = "era year quarter month weekOfYear weekday day dayPeriod hour minute second timeZoneName"
cdef int[12] FIELD_NUMBERS = [0, 1, 2, 3, 4, 6, 9, 10, 11, 12, 13, 15]


cdef int resolve_display_names_settings(Isolate* vm, void* asked) except -1 nogil:
    resolve_plain_locale(vm, &(<DisplayNamesSettings*>asked).locale, &(<DisplayNamesSettings*>asked).icu_locale)
    return 0


cdef IntlService* make_display_names_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.DisplayNames
    cdef DisplayNamesSettings settings
    settings.locale, settings.icu_locale = choose_locale(vm, locales), UNDEFINED
    read_locale_matcher(vm, require_options(vm, options))
    settings.style = read_word(vm, options, NAME_style, STYLES, NAME_long)
    settings.type = read_word(vm, options, NAME_type, TYPES, UNDEFINED)
    if settings.type == UNDEFINED:
        throw_type_error(vm, "Intl.DisplayNames needs the option type")
    settings.fallback = read_word(vm, options, NAME_fallback, "code none", NAME_code)
    settings.language_display = read_word(vm, options, NAME_languageDisplay, "dialect standard", NAME_dialect)
    if settings.type != <Value>NAME_language:
        settings.language_display = UNDEFINED
    return obtain_service(vm, KIND_DISPLAY_NAMES, &settings, sizeof(settings), resolve_display_names_settings)


cdef void* names_of(Isolate* vm, IntlService* service) except NULL nogil:
    cdef DisplayNamesSettings* settings = <DisplayNamesSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR
    if handle_of(service, 0) != NULL:
        return handle_of(service, 0)
    cdef bint substitutes = settings.fallback == <Value>NAME_code and settings.type == <Value>NAME_language
    cdef int[4] contexts = [
        UDISPCTX_LENGTH_FULL if settings.style == <Value>NAME_long else UDISPCTX_LENGTH_SHORT,
        UDISPCTX_DIALECT_NAMES if settings.language_display == <Value>NAME_dialect else UDISPCTX_STANDARD_NAMES,
        UDISPCTX_CAPITALIZATION_NONE,
        UDISPCTX_SUBSTITUTE if substitutes else UDISPCTX_NO_SUBSTITUTE,
    ]
    cdef void* names = uldn_openForContext(spell(settings.icu_locale, locale), contexts, 4, &status)
    return keep_handle(vm, service, 0, names, &status, uldn_close, NAMES_BYTES)


cdef Value canonical_code(Isolate* vm, NameType type, String* code) except NULL nogil:
    # https://tc39.es/ecma402/#sec-canonicalcodefordisplaynames
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] written
    if type == NAMES_OF_CURRENCIES:
        return to_currency_code(vm, code)
    if type == NAMES_OF_FIELDS and is_word(<Value>code, FIELDS):
        return <Value>code
    if type == NAMES_OF_CALENDARS and is_subtag(text_of(code), SUBTAG_TYPE):
        return word(vm, lower_ascii(spell(<Value>code, written)))
    if type == NAMES_OF_LANGUAGES and parse_language_tag(text_of(code), &tag):
        if strlen(write_language_id(&tag.base, written)) == code.length:
            return canonical_tag(vm, <Value>code)
    if type == NAMES_OF_REGIONS and set_subtag(&tag.base, SUBTAG_REGION, text_of(code)):
        return word(vm, tag.base.region)
    if type == NAMES_OF_SCRIPTS and set_subtag(&tag.base, SUBTAG_SCRIPT, text_of(code)):
        return word(vm, tag.base.script)
    return throw_range_error(vm, "%v is not a valid code for the type %t", code, word_at(vm, TYPES, type))


cdef int32_t write_name(Isolate* vm, IntlService* service, NameType type, Value code, uint16_t* out) except -1 nogil:
    """Returns the length, which is zero if there is no name."""
    cdef DisplayNamesSettings* settings = <DisplayNamesSettings*>service.settings
    cdef char[LOCALE_SIZE] name
    cdef int status = U_ZERO_ERROR
    cdef int32_t length
    spell(code, name)
    if type == NAMES_OF_FIELDS:
        length = udatpg_getFieldDisplayName(
            pattern_generator(vm, settings.icu_locale), FIELD_NUMBERS[word_index(code, FIELDS)],
            word_index(settings.style, STYLES), out, LONGEST_NAME, &status,
        )
    elif type == NAMES_OF_LANGUAGES:
        write_icu_locale(text_of(<String*>code), name)
        length = uldn_localeDisplayName(names_of(vm, service), name, out, LONGEST_NAME, &status)
    elif type == NAMES_OF_REGIONS:
        length = uldn_regionDisplayName(names_of(vm, service), name, out, LONGEST_NAME, &status)
    elif type == NAMES_OF_SCRIPTS:
        length = uldn_scriptDisplayName(names_of(vm, service), name, out, LONGEST_NAME, &status)
    elif type == NAMES_OF_CURRENCIES:
        length = uldn_keyValueDisplayName(names_of(vm, service), "currency", name, out, LONGEST_NAME, &status)
        if status <= U_ZERO_ERROR and text_equals(Text(out, length, True), text_of(<String*>code)):
            return 0
    else:
        length = uldn_keyValueDisplayName(
            names_of(vm, service), "calendar", uloc_toLegacyType("ca", name), out, LONGEST_NAME, &status
        )
    return length if status <= U_ZERO_ERROR else 0


cdef Value display_names_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return construct_service(vm, args, KIND_DISPLAY_NAMES, INTL_DISPLAY_NAMES_PROTOTYPE, make_display_names_service)


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.DisplayNames.prototype.resolvedOptions
    cdef IntlService* service = this_service(vm, args, KIND_DISPLAY_NAMES)
    return <Value>describe_service(vm, service, "locale style type fallback languageDisplay")


cdef Value name_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.DisplayNames.prototype.of
    cdef IntlService* service = this_service(vm, args, KIND_DISPLAY_NAMES)
    cdef DisplayNamesSettings* settings = <DisplayNamesSettings*>service.settings
    cdef uint16_t[LONGEST_NAME] name
    cdef NameType type = <NameType>word_index(settings.type, TYPES)
    cdef Value code = canonical_code(vm, type, string_argument(vm, args, 0))
    cdef int32_t length = write_name(vm, service, type, code, name)
    if length:
        return <Value>new_string(vm, Text(&name[0], length, True))
    return code if settings.fallback == <Value>NAME_code else UNDEFINED


cdef void install_display_names(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_DISPLAY_NAMES_CONSTRUCTOR, "DisplayNames", display_names_constructor, resolved_options
    )
    define_method(vm, prototype, "of", name_of, 1)
