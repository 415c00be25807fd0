"""Both of the specification's matchers look for the longest start of a tag that ICU has data for."""

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport strcat, strcmp, strcpy

from jsengine.base.icu cimport U_ZERO_ERROR, only_if
from jsengine.base.icu_gen cimport (
    unumsys_close, unumsys_getName, unumsys_isAlgorithmic, unumsys_open, unumsys_openByName,
)
from jsengine.base.language_tags cimport (
    LOCALE_SIZE, LONGEST_TAG, LanguageTag, canonicalize_keyword_value, canonicalize_language_tag, find_available_locale,
    find_keyword, parse_language_tag, set_keyword, write_icu_locale, write_language_id, write_language_tag,
)
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport ascii_text
from jsengine.builtins.intl.environment cimport context_locale, context_zone
from jsengine.builtins.intl.service cimport SERVICE_FOR_CALL, SERVICE_FOR_TAG, obtain_service
from jsengine.builtins.intl.words cimport coerce_options, read_matcher, spell, word
from jsengine.builtins.text.string_support cimport to_flat_string
from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, Key, Object, String, Value
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_LOCALE, LocaleObject
from jsengine.heap.value cimport (
    NULL_VALUE, TRUE, UNDEFINED, from_bool, has_kind, index_key, is_index_key, is_int, is_object, is_string,
)
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport string_key
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_localeMatcher
from jsengine.objects.object cimport add_computed_property, new_object
from jsengine.objects.string cimport STRING_HAS_ATOM, text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_object
from jsengine.runtime.operations.properties cimport get_index, has_index, has_own_property, length_of_array_like

cdef struct TagSettings:
    Value tag
    Value is_available

cdef struct CallSettings:
    Value locales
    Value fallback
    Value zone
    Value detail


cdef Value refuse_tag(Isolate* vm, Value given) except NULL nogil:
    if (<String*>given).length > LONGEST_TAG:
        return throw_range_error(vm, "A language tag may have at most %d characters", <void*><size_t>LONGEST_TAG)
    return throw_range_error(vm, "Invalid language tag: %t", given)


cdef Value finish_tag(Isolate* vm, LanguageTag* tag) except NULL nogil:
    cdef char[LOCALE_SIZE] written
    canonicalize_language_tag(tag)
    cdef Value canonical = word(vm, write_language_tag(tag, written))
    return canonical if (<String*>canonical).length <= LONGEST_TAG else refuse_tag(vm, canonical)


cdef int resolve_tag(Isolate* vm, void* asked) except -1 nogil:
    cdef TagSettings* settings = <TagSettings*>asked
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] written
    if not parse_language_tag(text_of(<String*>settings.tag), &tag):
        refuse_tag(vm, settings.tag)
    settings.tag = finish_tag(vm, &tag)
    settings.is_available = from_bool(find_available_locale(write_language_id(&tag.base, written)))
    return 0


cdef TagSettings* examine_tag(Isolate* vm, Value given) except NULL nogil:
    cdef String* string = (<LocaleObject*>given).tag if has_kind(given, KIND_LOCALE) else to_flat_string(vm, given)
    cdef Key key = string_key(vm, string) if string.length <= LONGEST_TAG else index_key(0)
    if is_index_key(key):
        refuse_tag(vm, <Value>string)
    cdef TagSettings settings = TagSettings(<Value>key, UNDEFINED)
    return <TagSettings*>obtain_service(vm, SERVICE_FOR_TAG, &settings, sizeof(settings), resolve_tag).settings


cdef Value canonical_tag(Isolate* vm, Value given) except NULL nogil:
    return examine_tag(vm, given).tag


cdef Array* canonical_locale_list(Isolate* vm, Value locales) except NULL nogil:
    # https://tc39.es/ecma402/#sec-canonicalizelocalelist
    cdef Array* tags = new_array(vm)
    cdef Value tag
    cdef int64_t index
    if is_string(locales) or has_kind(locales, KIND_LOCALE):
        array_push(vm, tags, canonical_tag(vm, locales))
    if tags.count or locales == UNDEFINED:
        return tags
    cdef Object* source = to_object(vm, locales)
    cdef Object* seen = new_object(vm, KIND_OBJECT, NULL)
    for index in range(length_of_array_like(vm, source)):
        poll_isolate(vm, 1)
        if not has_index(vm, source, index):
            continue
        tag = get_index(vm, source, index)
        if not is_string(tag) and not is_object(tag):
            throw_type_error(vm, "Language ID should be string or object.")
        tag = canonical_tag(vm, tag)
        if not has_own_property(vm, seen, <Key>tag):
            add_computed_property(vm, seen, <Key>tag, TRUE)
            array_push(vm, tags, tag)
    return tags


cdef Value choose_locale(Isolate* vm, Value locales) except NULL nogil:
    cdef Array* tags
    cdef uint32_t index
    cdef TagSettings* examined
    if is_string(locales):
        examined = examine_tag(vm, locales)
        if examined.is_available == TRUE:
            return examined.tag
    elif locales != UNDEFINED:
        tags = canonical_locale_list(vm, locales)
        for index in range(tags.count):
            if examine_tag(vm, tags.items[index]).is_available == TRUE:
                return tags.items[index]
    return <Value>context_locale(vm)


cdef int read_locale_matcher(Isolate* vm, Value options) except -1 nogil:
    return read_matcher(vm, options, NAME_localeMatcher, "lookup")


cdef Value supported_locales_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-filterlocales
    cdef Array* tags = canonical_locale_list(vm, argument(args, 0))
    cdef Array* supported = new_array(vm)
    cdef uint32_t index
    read_locale_matcher(vm, coerce_options(vm, argument(args, 1)))
    for index in range(tags.count):
        if examine_tag(vm, tags.items[index]).is_available == TRUE:
            array_push(vm, supported, tags.items[index])
    return <Value>supported


cdef IntlService* service_for_call(
    Isolate* vm, Value locales, Value options, ServiceMaker make, Value detail
) except NULL nogil:
    cdef CallSettings settings = CallSettings(locales, <Value>context_locale(vm), UNDEFINED, detail)
    if is_int(detail):
        settings.zone = <Value>context_zone(vm).identifier
    if is_string(locales) and (<String*>locales).flags & STRING_HAS_ATOM:
        settings.locales = <Value>(<String*>locales).owner
    elif locales != UNDEFINED:
        return make(vm, locales, options, detail)
    if options != UNDEFINED:
        return make(vm, locales, options, detail)
    cdef IntlService* call = obtain_service(vm, SERVICE_FOR_CALL, &settings, sizeof(settings), NULL)
    if unlikely(call.derived == NULL):
        store(vm, call, &call.derived, make(vm, locales, options, detail))
    return <IntlService*>call.derived


# https://tc39.es/ecma402/#sec-resolvelocale

cdef void start_resolution(Resolution* resolution, Value locale) noexcept nogil:
    cdef char[LOCALE_SIZE] written
    parse_language_tag(text_of(<String*>locale), &resolution.requested)
    find_available_locale(write_language_id(&resolution.requested.base, written))
    parse_language_tag(ascii_text(written), &resolution.shown)
    resolution.used = resolution.shown


cdef Value resolve_keyword(
    Isolate* vm, Resolution* resolution, const char* key, Value option, KeywordTest is_supported
) noexcept nogil:
    cdef char[LOCALE_SIZE] locale, own, given
    write_icu_locale(ascii_text(write_language_id(&resolution.shown.base, own)), locale)
    cdef bint has_own = option != NULL_VALUE and find_keyword(&resolution.requested, key, own)
    has_own = has_own and is_supported(locale, strcat(own, only_if(own[0] == 0, "true")))
    cdef bint has_option = is_string(option)
    has_option = has_option and is_supported(locale, canonicalize_keyword_value(key, spell(option, given)))
    if has_own and (not has_option or strcmp(own, given) == 0):
        set_keyword(&resolution.shown, key, only_if(strcmp(own, "true"), own))
        strcpy(given, own)
    elif not has_option:
        return UNDEFINED
    set_keyword(&resolution.used, key, given)
    return word(vm, given)


cdef bint is_numbering_system(const char* locale, const char* value) noexcept nogil:
    cdef int status = U_ZERO_ERROR
    cdef void* system = unumsys_openByName(value, &status)
    cdef bint has_digits = status <= U_ZERO_ERROR and not unumsys_isAlgorithmic(system)
    unumsys_close(system)
    return has_digits


cdef Value default_numbering_system(Isolate* vm, const char* locale) noexcept nogil:
    cdef int status = U_ZERO_ERROR
    cdef void* system = unumsys_open(locale, &status)
    cdef Value name = word(vm, unumsys_getName(system)) if status <= U_ZERO_ERROR else word(vm, "latn")
    unumsys_close(system)
    return name


cdef Value resolve_numbering_system(Isolate* vm, Resolution* resolution, Value option) noexcept nogil:
    cdef char[LOCALE_SIZE] tag, locale
    option = resolve_keyword(vm, resolution, "nu", option, is_numbering_system)
    if option != UNDEFINED:
        return option
    write_icu_locale(ascii_text(write_language_id(&resolution.shown.base, tag)), locale)
    return default_numbering_system(vm, locale)


cdef void finish_resolution(Isolate* vm, Resolution* resolution, Value* locale, Value* icu_locale) noexcept nogil:
    cdef char[LOCALE_SIZE] tag, name
    locale[0] = word(vm, write_language_tag(&resolution.shown, tag))
    icu_locale[0] = word(vm, write_icu_locale(ascii_text(write_language_tag(&resolution.used, tag)), name))


cdef void resolve_plain_locale(Isolate* vm, Value* locale, Value* icu_locale) noexcept nogil:
    cdef Resolution resolution
    start_resolution(&resolution, locale[0])
    finish_resolution(vm, &resolution, locale, icu_locale)


cdef void resolve_numbered_locale(Isolate* vm, Value* locale, Value* numbering, Value* icu_locale) noexcept nogil:
    cdef Resolution resolution
    start_resolution(&resolution, locale[0])
    numbering[0] = resolve_numbering_system(vm, &resolution, numbering[0])
    finish_resolution(vm, &resolution, locale, icu_locale)
