"""https://tc39.es/ecma402/#intl-object"""

from libc.stdint cimport int32_t, uint16_t

from jsengine.base.icu cimport U_ZERO_ERROR, widen_ascii
from jsengine.base.icu_gen cimport (
    ucurr_getName, ucurr_openISOCurrencies, uenum_close, uenum_next, unumsys_openAvailableNames,
)
from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.base.zones cimport primary_zone, zone_by_number, zone_count
from jsengine.builtins.define cimport define_intrinsic_object, define_method
from jsengine.builtins.intl.collator cimport collations_of
from jsengine.builtins.intl.date_patterns cimport CALENDARS
from jsengine.builtins.intl.environment cimport require_icu
from jsengine.builtins.intl.negotiation cimport KeywordTest, canonical_locale_list, is_numbering_system
from jsengine.builtins.intl.number_options cimport SANCTIONED_UNITS
from jsengine.builtins.intl.words cimport insert_word, word_array, word_index
from jsengine.builtins.text.string_support cimport string_argument
from jsengine.heap.core_cells_gen cimport Array, NativeFunction, Object, Value
from jsengine.objects.array cimport new_array
from jsengine.objects.intrinsics_gen cimport (
    INTL_COLLATOR_CONSTRUCTOR, INTL_DATE_TIME_FORMAT_CONSTRUCTOR, INTL_DISPLAY_NAMES_CONSTRUCTOR,
    INTL_DURATION_FORMAT_CONSTRUCTOR, INTL_LIST_FORMAT_CONSTRUCTOR, INTL_LOCALE_CONSTRUCTOR,
    INTL_NUMBER_FORMAT_CONSTRUCTOR, INTL_OBJECT, INTL_PLURAL_RULES_CONSTRUCTOR, INTL_RELATIVE_TIME_FORMAT_CONSTRUCTOR,
    INTL_SEGMENTER_CONSTRUCTOR,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, poll_isolate
from jsengine.objects.object cimport add_property
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.runtime.errors cimport throw_range_error

cdef enum:
    UCURR_ALL = 0x7FFFFFFF
    UCURR_LONG_NAME = 1

cdef enum ValueKind:
    VALUES_CALENDAR
    VALUES_COLLATION
    VALUES_CURRENCY
    VALUES_NUMBERING_SYSTEM
    VALUES_TIME_ZONE
    VALUES_UNIT


cdef Value get_canonical_locales(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.getcanonicallocales
    return <Value>canonical_locale_list(vm, argument(args, 0))


cdef bint is_named_currency(const char* locale, const char* code) noexcept nogil:
    cdef uint16_t[4] units
    cdef int status = U_ZERO_ERROR
    cdef int32_t length
    widen_ascii(code, units)
    return ucurr_getName(units, locale, UCURR_LONG_NAME, NULL, &length, &status) != &units[0]


cdef Array* listed_values(Isolate* vm, void* names, KeywordTest is_supported) except NULL nogil:
    cdef Array* values = new_array(vm)
    cdef int status = U_ZERO_ERROR
    cdef const char* name = uenum_next(names, NULL, &status)
    try:
        while name != NULL:
            if is_supported("en", name):
                insert_word(vm, values, name)
            name = uenum_next(names, NULL, &status)
    finally:
        uenum_close(names)
    return values


cdef Array* primary_zones(Isolate* vm) except NULL nogil:
    cdef Array* names = new_array(vm)
    cdef int32_t number
    for number in range(zone_count()):
        if primary_zone(zone_by_number(number)) == zone_by_number(number):
            insert_word(vm, names, zone_by_number(number).name)
    return names


cdef Value supported_values_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.supportedvaluesof
    cdef Value key = <Value>string_argument(vm, args, 0)
    cdef int status = U_ZERO_ERROR, kind = word_index(key, "calendar collation currency numberingSystem timeZone unit")
    if kind < 0:
        return throw_range_error(vm, "Invalid key : %v", key)
    if kind == VALUES_CALENDAR or kind == VALUES_UNIT:
        return <Value>word_array(vm, CALENDARS if kind == VALUES_CALENDAR else SANCTIONED_UNITS)
    require_icu(vm)
    poll_isolate(vm, POLL_INTERVAL)
    if kind == VALUES_COLLATION:
        return <Value>collations_of(vm, NULL)
    if kind == VALUES_CURRENCY:
        return <Value>listed_values(vm, ucurr_openISOCurrencies(UCURR_ALL, &status), is_named_currency)
    if kind == VALUES_NUMBERING_SYSTEM:
        return <Value>listed_values(vm, unumsys_openAvailableNames(&status), is_numbering_system)
    return <Value>primary_zones(vm)


cdef void define_member(Isolate* vm, Object* intl, int number) noexcept nogil:
    cdef NativeFunction* constructor = <NativeFunction*>intrinsic(vm, number)
    add_property(vm, intl, constructor.name, <Value>constructor, HIDDEN_ATTRIBUTES)


cdef void install_intl_object(Isolate* vm) noexcept nogil:
    cdef Object* intl = define_intrinsic_object(vm, INTL_OBJECT, "Intl")
    define_method(vm, intl, "getCanonicalLocales", get_canonical_locales, 1)
    define_method(vm, intl, "supportedValuesOf", supported_values_of, 1)
    define_member(vm, intl, INTL_COLLATOR_CONSTRUCTOR)
    define_member(vm, intl, INTL_DATE_TIME_FORMAT_CONSTRUCTOR)
    define_member(vm, intl, INTL_DISPLAY_NAMES_CONSTRUCTOR)
    define_member(vm, intl, INTL_DURATION_FORMAT_CONSTRUCTOR)
    define_member(vm, intl, INTL_LIST_FORMAT_CONSTRUCTOR)
    define_member(vm, intl, INTL_LOCALE_CONSTRUCTOR)
    define_member(vm, intl, INTL_NUMBER_FORMAT_CONSTRUCTOR)
    define_member(vm, intl, INTL_PLURAL_RULES_CONSTRUCTOR)
    define_member(vm, intl, INTL_RELATIVE_TIME_FORMAT_CONSTRUCTOR)
    define_member(vm, intl, INTL_SEGMENTER_CONSTRUCTOR)
