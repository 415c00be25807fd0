"""https://tc39.es/ecma402/#locale-objects

A Locale holds only its canonical tag, which each method parses again.
"""

from libc.stdint cimport uint32_t
from libc.stdio cimport snprintf
from libc.string cimport strchr, strcpy, strlen

from jsengine.base.icu cimport UCAL_ZONE_TYPE_CANONICAL_LOCATION, U_ZERO_ERROR, open_icu_calendar, read_resource
from jsengine.base.icu_gen cimport (
    ucal_close, ucal_getAttribute, ucal_getDayOfWeekType, ucal_getKeywordValuesForLocale,
    ucal_openTimeZoneIDEnumeration, uenum_close, uenum_next, uloc_isRightToLeft, uloc_toUnicodeLocaleType,
)
from jsengine.base.language_tags cimport (
    LOCALE_SIZE, LanguageId, LanguageTag, SUBTAG_REGION, SUBTAG_VARIANT, SubtagKind, find_available_locale,
    find_keyword, maximize_language_id, minimize_language_id, parse_language_tag, set_keyword, set_subtag, subtag_of,
    write_icu_locale, write_language_id,
)
from jsengine.base.text cimport Text, ascii_text, text_at
from jsengine.base.zones cimport find_named_zone, primary_zone
from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_method, require_new, require_this, variant_of,
)
from jsengine.builtins.intl.collator cimport collations_of
from jsengine.builtins.intl.date_patterns cimport CALENDARS, CALENDAR_COUNT, HOUR_CYCLES, hour_cycle_of_symbol
from jsengine.builtins.intl.environment cimport check_icu, require_icu
from jsengine.builtins.intl.negotiation cimport canonical_tag, default_numbering_system, finish_tag
from jsengine.builtins.intl.words cimport (
    coerce_options, describe, insert_word, is_word, read_flag, read_word, spell, to_keyword, word, word_at, word_index,
)
from jsengine.builtins.options cimport get_option
from jsengine.heap.core_cells_gen cimport Array, Key, Object, String, Value
from jsengine.heap.intl_cells_gen cimport KIND_LOCALE, LocaleObject
from jsengine.heap.value cimport TRUE, UNDEFINED, from_bool, from_int, has_kind, is_object, is_string
from jsengine.objects.array cimport array_push, new_array, new_array_from_values, new_array_with_capacity
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.intrinsics_gen cimport INTL_LOCALE_CONSTRUCTOR, INTL_LOCALE_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic
from jsengine.objects.object cimport new_object, new_plain_object
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_string

cdef enum:
    PATH_SIZE = 64
    UCAL_FIRST_DAY_OF_WEEK = 1
    UCAL_WEEKDAY = 0

# The variants of the getter for keywords.
cdef enum Keyword:
    KEYWORD_CALENDAR
    KEYWORD_COLLATION
    KEYWORD_FIRST_DAY
    KEYWORD_HOUR_CYCLE
    KEYWORD_CASE_FIRST
    KEYWORD_NUMERIC
    KEYWORD_NUMBERING_SYSTEM

cdef const char** KEYS = ["ca", "co", "fw", "hc", "kf", "kn", "nu"]
cdef const char** KEYWORD_NAMES = [
    "calendar", "collation", "firstDayOfWeek", "hourCycle", "caseFirst", "numeric", "numberingSystem",
]
# By SubtagKind.
cdef const char** SUBTAG_NAMES = ["language", "script", "region", "variants"]
cdef const char* WEEKDAYS = "sun mon tue wed thu fri sat sun"


cdef Value new_locale(Isolate* vm, Object* prototype, Value tag) noexcept nogil:
    cdef LocaleObject* locale = <LocaleObject*>new_object(vm, KIND_LOCALE, prototype)
    locale.tag = <String*>tag
    return <Value>locale


cdef int this_tag(Isolate* vm, Arguments* args, LanguageTag* tag) except -1 nogil:
    parse_language_tag(text_of((<LocaleObject*>require_this(vm, args, KIND_LOCALE)).tag), tag)
    return require_icu(vm)


# The constructor

cdef int update_language_id(Isolate* vm, LanguageTag* tag, Value options) except -1 nogil:
    # https://tc39.es/ecma402/#sec-updatelanguageid
    cdef int kind
    cdef Value given
    for kind in range(<int>SUBTAG_VARIANT + 1):
        given = get_option(vm, options, ascii_key(vm, SUBTAG_NAMES[kind]))
        if given != UNDEFINED:
            given = <Value>to_string(vm, given)
            if not set_subtag(&tag.base, <SubtagKind>kind, text_of(<String*>given)):
                throw_range_error(vm, "Invalid %s : %v", SUBTAG_NAMES[kind], given)
    return 0


cdef Value read_keyword_option(Isolate* vm, Value options, int keyword) except NULL nogil:
    cdef Key name = ascii_key(vm, KEYWORD_NAMES[keyword])
    cdef Value given
    if keyword == KEYWORD_HOUR_CYCLE:
        return read_word(vm, options, name, HOUR_CYCLES, UNDEFINED)
    if keyword == KEYWORD_CASE_FIRST:
        return read_word(vm, options, name, "upper lower false", UNDEFINED)
    if keyword == KEYWORD_NUMERIC:
        given = read_flag(vm, options, name)
        return given if given == UNDEFINED else word_at(vm, "false true", given == TRUE)
    given = get_option(vm, options, name)
    if keyword == KEYWORD_FIRST_DAY and given != UNDEFINED:
        given = <Value>to_string(vm, given)
        if is_word(given, "0 1 2 3 4 5 6 7"):
            return word_at(vm, WEEKDAYS, text_at(text_of(<String*>given), 0) - c'0')
    return to_keyword(vm, given, name)


cdef Value locale_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.Locale
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] written
    cdef int keyword
    require_new(vm, args)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, INTL_LOCALE_PROTOTYPE)
    cdef Value given = argument(args, 0)
    if not is_string(given) and not is_object(given):
        return throw_type_error(vm, "First argument to Intl.Locale constructor can't be empty or missing")
    given = given if has_kind(given, KIND_LOCALE) else <Value>to_string(vm, given)
    cdef Value options = coerce_options(vm, argument(args, 1))
    cdef Value canonical = canonical_tag(vm, given)
    if options == UNDEFINED:
        return new_locale(vm, prototype, canonical)
    parse_language_tag(text_of(<String*>canonical), &tag)
    update_language_id(vm, &tag, options)
    canonical = finish_tag(vm, &tag)
    for keyword in range(<int>KEYWORD_NUMBERING_SYSTEM + 1):
        given = read_keyword_option(vm, options, keyword)
        if given != UNDEFINED:
            set_keyword(&tag, KEYS[keyword], spell(given, written))
            canonical = finish_tag(vm, &tag)
    return new_locale(vm, prototype, canonical)


# Parts of the tag

cdef Value locale_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.Locale.prototype.toString
    return <Value>(<LocaleObject*>require_this(vm, args, KIND_LOCALE)).tag


cdef Value adjust_likely_subtags(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.Locale.prototype.maximize, or minimize if the variant is false.
    cdef LanguageTag tag
    this_tag(vm, args, &tag)
    if variant_of(args):
        maximize_language_id(&tag.base)
    else:
        minimize_language_id(&tag.base)
    cdef Value adjusted = finish_tag(vm, &tag)
    return new_locale(vm, intrinsic(vm, INTL_LOCALE_PROTOTYPE), adjusted)


cdef Value get_base_name(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.Locale.prototype.baseName
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] written
    this_tag(vm, args, &tag)
    return word(vm, write_language_id(&tag.base, written))


cdef Value get_subtag(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.Locale.prototype.language and the like; the variant is the SubtagKind.
    cdef LanguageTag tag
    this_tag(vm, args, &tag)
    cdef const char* subtag = subtag_of(&tag.base, <SubtagKind>variant_of(args))
    return word(vm, subtag + (subtag[0] == c'-')) if subtag[0] else UNDEFINED


cdef Value get_keyword(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.Locale.prototype.calendar and the like
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] value
    this_tag(vm, args, &tag)
    cdef bint is_present = find_keyword(&tag, KEYS[variant_of(args)], value)
    if variant_of(args) == KEYWORD_NUMERIC:
        return from_bool(is_present and value[0] == 0)
    return word(vm, value) if is_present else UNDEFINED


# What is usual in the locale

cdef bint find_subdivision_region(const LanguageTag* tag, const char* key, char* out) noexcept nogil:
    cdef char[LOCALE_SIZE] value
    cdef LanguageId base
    if not find_keyword(tag, key, value) or strchr(value, c'-'):
        return False
    cdef uint32_t length = 3 if value[0] <= c'9' else 2
    if not length < strlen(value) <= length + 4 or not set_subtag(&base, SUBTAG_REGION, Text(&value[0], length, False)):
        return False
    return strcpy(out, base.region) != NULL


cdef bint has_region_data(const char* table, const char* region) noexcept nogil:
    cdef char[PATH_SIZE] path
    snprintf(path, sizeof(path), "%s/%s", table, region)
    return read_resource("supplementalData", path, NULL, 0)


cdef char* write_preferred_region(const LanguageTag* tag, const char* table, char* out) noexcept nogil:
    # https://tc39.es/proposal-intl-locale-info/#sec-regionpreference
    cdef LanguageId likely = tag.base
    if find_subdivision_region(tag, "rg", out) and has_region_data(table, out):
        return out
    if not likely.region[0] and find_subdivision_region(tag, "sd", out):
        return out
    if not likely.region[0]:
        maximize_language_id(&likely)
    return strcpy(out, likely.region) if likely.region[0] else strcpy(out, "001")


cdef char* write_regional_locale(const LanguageTag* tag, const char* table, char* out) noexcept nogil:
    write_preferred_region(tag, table, strcpy(out, "und_") + 4)
    return out


cdef Array* usual_calendars(Isolate* vm, const LanguageTag* tag) except NULL nogil:
    cdef char[PATH_SIZE] locale
    cdef int status = U_ZERO_ERROR
    cdef Array* calendars = new_array_with_capacity(vm, CALENDAR_COUNT)
    write_regional_locale(tag, "calendarPreferenceData", locale)
    cdef void* names = ucal_getKeywordValuesForLocale("calendar", locale, True, &status)
    cdef const char* name = uenum_next(names, NULL, &status)
    while name != NULL:
        if is_word(word(vm, uloc_toUnicodeLocaleType("ca", name)), CALENDARS):
            array_push(vm, calendars, word(vm, uloc_toUnicodeLocaleType("ca", name)))
        name = uenum_next(names, NULL, &status)
    uenum_close(names)
    return calendars


cdef Value usual_hour_cycle(Isolate* vm, const LanguageTag* tag) noexcept nogil:
    cdef char[PATH_SIZE] region, path, symbol
    write_preferred_region(tag, "timeData", region)
    snprintf(path, sizeof(path), "timeData/%s_%s/preferred", tag.base.language, region)
    if not read_resource("supplementalData", path, symbol, sizeof(symbol)):
        snprintf(path, sizeof(path), "timeData/%s/preferred", region)
        read_resource("supplementalData", path, symbol, sizeof(symbol))
    return word_at(vm, HOUR_CYCLES, hour_cycle_of_symbol(symbol[0] or c'H'))


cdef Value get_usual_values(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-intl-locale-info/#sec-Intl.Locale.prototype.getCalendars and the like
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] value, locale
    cdef int keyword = variant_of(args)
    cdef Value only
    this_tag(vm, args, &tag)
    if not find_available_locale(write_language_id(&tag.base, value)):
        strcpy(value, "und")
    write_icu_locale(ascii_text(value), locale)
    if find_keyword(&tag, KEYS[keyword], value):
        only = word(vm, value)
    elif keyword == KEYWORD_CALENDAR:
        return <Value>usual_calendars(vm, &tag)
    elif keyword == KEYWORD_COLLATION:
        return <Value>collations_of(vm, locale)
    else:
        only = usual_hour_cycle(vm, &tag) if keyword == KEYWORD_HOUR_CYCLE else default_numbering_system(vm, locale)
    return <Value>new_array_from_values(vm, &only, 1)


cdef Value get_time_zones(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-intl-locale-info/#sec-Intl.Locale.prototype.getTimeZones
    cdef LanguageTag tag
    cdef int status = U_ZERO_ERROR
    this_tag(vm, args, &tag)
    if not tag.base.region[0]:
        return UNDEFINED
    cdef Array* zones = new_array(vm)
    cdef void* names = ucal_openTimeZoneIDEnumeration(UCAL_ZONE_TYPE_CANONICAL_LOCATION, tag.base.region, NULL, &status)
    cdef const char* name = uenum_next(names, NULL, &status)
    try:
        while name != NULL:
            if find_named_zone(ascii_text(name)) != NULL:
                insert_word(vm, zones, primary_zone(find_named_zone(ascii_text(name))).name)
            name = uenum_next(names, NULL, &status)
    finally:
        uenum_close(names)
    return <Value>zones


cdef Value get_text_info(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-intl-locale-info/#sec-Intl.Locale.prototype.getTextInfo
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] written, locale
    this_tag(vm, args, &tag)
    write_icu_locale(ascii_text(write_language_id(&tag.base, written)), locale)
    cdef Value direction = word_at(vm, "ltr rtl", uloc_isRightToLeft(locale))
    cdef Object* information = new_plain_object(vm)
    describe(vm, information, &direction, "direction")
    return <Value>information


cdef Value get_week_info(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-intl-locale-info/#sec-Intl.Locale.prototype.getWeekInfo; ICU counts from Sunday.
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] written
    cdef int status = U_ZERO_ERROR, day
    this_tag(vm, args, &tag)
    cdef Array* weekend = new_array_with_capacity(vm, 7)
    cdef void* calendar = open_icu_calendar("UTC", write_regional_locale(&tag, "weekData", written), &status)
    check_icu(vm, status)
    cdef int first = ucal_getAttribute(calendar, UCAL_FIRST_DAY_OF_WEEK) - 1
    for day in range(1, 8):
        if ucal_getDayOfWeekType(calendar, day % 7 + 1, &status) != UCAL_WEEKDAY:
            array_push(vm, weekend, from_int(day))
    ucal_close(calendar)
    if find_keyword(&tag, "fw", written) and is_word(word(vm, written), WEEKDAYS):
        first = word_index(word(vm, written), WEEKDAYS)
    cdef Value[2] values = [from_int(first or 7), <Value>weekend]
    cdef Object* information = new_plain_object(vm)
    describe(vm, information, values, "firstDay weekend")
    return <Value>information


cdef void install_locale(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, INTL_LOCALE_PROTOTYPE, "Intl.Locale")
    cdef int variant
    define_constructor(vm, INTL_LOCALE_CONSTRUCTOR, "Locale", locale_constructor, 1, prototype)
    define_method(vm, prototype, "toString", locale_to_string, 0)
    define_method(vm, prototype, "maximize", adjust_likely_subtags, 0).variant = True
    define_method(vm, prototype, "minimize", adjust_likely_subtags, 0).variant = False
    define_accessor(vm, prototype, "baseName", get_base_name, NULL)
    for variant in range(<int>SUBTAG_VARIANT + 1):
        define_accessor(vm, prototype, SUBTAG_NAMES[variant], get_subtag, NULL).variant = variant
    for variant in range(<int>KEYWORD_NUMBERING_SYSTEM + 1):
        define_accessor(vm, prototype, KEYWORD_NAMES[variant], get_keyword, NULL).variant = variant
    define_method(vm, prototype, "getCalendars", get_usual_values, 0).variant = KEYWORD_CALENDAR
    define_method(vm, prototype, "getCollations", get_usual_values, 0).variant = KEYWORD_COLLATION
    define_method(vm, prototype, "getHourCycles", get_usual_values, 0).variant = KEYWORD_HOUR_CYCLE
    define_method(vm, prototype, "getNumberingSystems", get_usual_values, 0).variant = KEYWORD_NUMBERING_SYSTEM
    define_method(vm, prototype, "getTimeZones", get_time_zones, 0)
    define_method(vm, prototype, "getTextInfo", get_text_info, 0)
    define_method(vm, prototype, "getWeekInfo", get_week_info, 0)
