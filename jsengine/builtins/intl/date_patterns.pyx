"""The symbols are those of https://unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table"""

from libc.stdint cimport uint16_t
from libc.string cimport strchr

from jsengine.base.icu cimport U_ZERO_ERROR, narrow_ascii, widen_ascii
from jsengine.base.icu_gen cimport (
    udat_close, udat_open, udat_toPattern, udatpg_close, udatpg_getBestPatternWithOptions, udatpg_open,
)
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.base.platform cimport trailing_zeros64
from jsengine.builtins.intl.environment cimport check_icu
from jsengine.builtins.intl.parts cimport Span
from jsengine.builtins.intl.service cimport SERVICE_FOR_PATTERNS, clear_settings, handle_of, keep_handle, obtain_service
from jsengine.builtins.intl.words cimport append_choice, read_count, read_matcher, read_word, spell, word_at, word_index
from jsengine.builtins.temporal.objects cimport temporal_class_name
from jsengine.heap.core_cells_gen cimport Key, Value
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.heap.temporal_cells_gen cimport KIND_PLAIN_DATE
from jsengine.heap.value cimport UNDEFINED, as_int, from_int, is_int
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport (
    NAME_dateStyle, NAME_day, NAME_dayPeriod, NAME_era, NAME_formatMatcher, NAME_fractionalSecondDigits, NAME_hour,
    NAME_minute, NAME_month, NAME_second, NAME_timeStyle, NAME_timeZoneName, NAME_weekday, NAME_year,
)
from jsengine.runtime.errors cimport throw_type_error

# Sets of components.
cdef enum:
    SHOWS_ERA = 1 << 1
    SHOWS_YEAR_MONTH = 1 << 2 | 1 << 3
    SHOWS_MONTH_DAY = 1 << 3 | 1 << 4
    SHOWS_DATE = 1 << 2 | 1 << 3 | 1 << 4
    SHOWS_TIME = 1 << 6 | 1 << 7 | 1 << 8
    SHOWS_ZONE = 1 << 10
    ANY_OF_DATE = 1 << 0 | SHOWS_DATE
    ANY_OF_TIME = 1 << 5 | SHOWS_TIME | 1 << 9
    ANY_OF_EITHER = ANY_OF_DATE | ANY_OF_TIME
    EVERYTHING = ANY_OF_EITHER | SHOWS_ERA | SHOWS_ZONE

cdef enum:
    GENERATOR_BYTES = 48 * 1024
    UDAT_NONE = -1
    UDAT_PATTERN = -2
    UDATPG_MATCH_HOUR_FIELD_LENGTH = 1 << 11

# If the options have none of `required`, the format has `defaults`. It shows nothing but `allowed`.
cdef struct FormRule:
    int required
    int defaults
    int allowed

# The values of an option, and how a skeleton writes each. `symbols` are all that a pattern may have for it.
cdef struct ComponentRule:
    Key name
    const char* choices
    const char* spellings
    const char* symbols

CALENDARS = (
    "buddhist chinese coptic dangi ethioaa ethiopic gregory hebrew indian islamic-civil islamic-tbla islamic-umalqura "
    "iso8601 japanese persian roc"
)
HOUR_CYCLES = "h11 h12 h23 h24"
cdef const char* HOUR_SYMBOLS = "KhHk"
# In the order of UDateFormatStyle.
cdef const char* STYLES = "full long medium short"
cdef const char* WIDTHS = "short long narrow"
cdef const char* COUNTS = "numeric 2-digit"


cdef ComponentRule rule_of_component(int component) noexcept nogil:
    if component == COMPONENT_WEEKDAY:
        return ComponentRule(NAME_weekday, WIDTHS, "EEE EEEE EEEEE", "Eec")
    if component == COMPONENT_ERA:
        return ComponentRule(NAME_era, WIDTHS, "GGG GGGG GGGGG", "G")
    if component == COMPONENT_YEAR:
        return ComponentRule(NAME_year, COUNTS, "y yy", "yYuUr")
    if component == COMPONENT_MONTH:
        return ComponentRule(NAME_month, "numeric 2-digit short long narrow", "M MM MMM MMMM MMMMM", "ML")
    if component == COMPONENT_DAY:
        return ComponentRule(NAME_day, COUNTS, "d dd", "d")
    if component == COMPONENT_DAY_PERIOD:
        return ComponentRule(NAME_dayPeriod, WIDTHS, "B BBBB BBBBB", "Bb")
    if component == COMPONENT_HOUR:
        return ComponentRule(NAME_hour, COUNTS, "H HH", HOUR_SYMBOLS)
    if component == COMPONENT_MINUTE:
        return ComponentRule(NAME_minute, COUNTS, "m mm", "m")
    if component == COMPONENT_SECOND:
        return ComponentRule(NAME_second, COUNTS, "s ss", "s")
    if component == COMPONENT_FRACTION:
        return ComponentRule(NAME_fractionalSecondDigits, NULL, "S SS SSS", "S")
    return ComponentRule(
        NAME_timeZoneName, "short long shortOffset longOffset shortGeneric longGeneric", "z zzzz O OOOO v vvvv", "zOv"
    )


cdef FormRule rule_of_form(DateForm form, int request) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-getdatetimeformat
    if form == FORM_PLAIN_DATE:
        return FormRule(ANY_OF_DATE, SHOWS_DATE, ANY_OF_DATE | SHOWS_ERA)
    if form == FORM_PLAIN_YEAR_MONTH:
        return FormRule(SHOWS_YEAR_MONTH, SHOWS_YEAR_MONTH, SHOWS_YEAR_MONTH | SHOWS_ERA)
    if form == FORM_PLAIN_MONTH_DAY:
        return FormRule(SHOWS_MONTH_DAY, SHOWS_MONTH_DAY, SHOWS_MONTH_DAY)
    if form == FORM_PLAIN_TIME:
        return FormRule(ANY_OF_TIME, SHOWS_TIME, ANY_OF_TIME)
    if form == FORM_PLAIN_DATE_TIME:
        return FormRule(ANY_OF_EITHER, SHOWS_DATE | SHOWS_TIME, ANY_OF_EITHER | SHOWS_ERA)
    if form == FORM_ZONED_DATE_TIME:
        return FormRule(ANY_OF_EITHER, SHOWS_DATE | SHOWS_TIME | SHOWS_ZONE, EVERYTHING)
    if form == FORM_INSTANT or request == REQUEST_DATE_AND_TIME:
        return FormRule(ANY_OF_EITHER, SHOWS_DATE | SHOWS_TIME, EVERYTHING)
    if request == REQUEST_TIME:
        return FormRule(ANY_OF_TIME, SHOWS_TIME, EVERYTHING)
    return FormRule(ANY_OF_DATE if request == REQUEST_DATE else ANY_OF_EITHER, SHOWS_DATE, EVERYTHING)


cdef int hour_cycle_of_symbol(int symbol) noexcept nogil:
    return strchr(HOUR_SYMBOLS, symbol) - HOUR_SYMBOLS if 0 < symbol < 0x80 and strchr(HOUR_SYMBOLS, symbol) else -1


cdef int component_of_symbol(uint16_t symbol) noexcept nogil:
    """COMPONENT_COUNT if it stands for none."""
    cdef int component = 0
    while component < COMPONENT_COUNT and not strchr(rule_of_component(component).symbols, min(symbol, 0x7F)):
        component += 1
    return component


cdef void* pattern_generator(Isolate* vm, Value icu_locale) except NULL nogil:
    cdef IntlService* service = obtain_service(vm, SERVICE_FOR_PATTERNS, &icu_locale, sizeof(Value), NULL)
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR
    if handle_of(service, 0) == NULL:
        spell(icu_locale, locale)
        keep_handle(vm, service, 0, udatpg_open(locale, &status), &status, udatpg_close, GENERATOR_BYTES)
    return handle_of(service, 0)


# Options

cdef int asked_components(const DateSettings* settings) noexcept nogil:
    cdef int component, asked = 0
    for component in range(<int>COMPONENT_COUNT):
        asked |= (settings.components[component] != UNDEFINED) << component
    return asked


cdef int read_date_components(Isolate* vm, DateSettings* settings, Value options) except -1 nogil:
    # https://tc39.es/ecma402/#sec-createdatetimeformat
    cdef int component
    cdef ComponentRule rule
    for component in range(<int>COMPONENT_COUNT):
        rule = rule_of_component(component)
        if component == COMPONENT_FRACTION:
            settings.components[component] = read_count(vm, options, rule.name, 1, 3, UNDEFINED)
        else:
            settings.components[component] = read_word(vm, options, rule.name, rule.choices, UNDEFINED)
    read_matcher(vm, options, NAME_formatMatcher, "basic")
    settings.date_style = read_word(vm, options, NAME_dateStyle, STYLES, UNDEFINED)
    settings.time_style = read_word(vm, options, NAME_timeStyle, STYLES, UNDEFINED)
    if settings.date_style == settings.time_style == UNDEFINED:
        return 0
    if asked_components(settings):
        rule = rule_of_component(trailing_zeros64(asked_components(settings)))
        throw_type_error(vm, "Can't set option %k when dateStyle or timeStyle is used", rule.name)
    if settings.request == from_int(REQUEST_DATE) and settings.time_style != UNDEFINED:
        throw_type_error(vm, "Invalid option : timeStyle")
    if settings.request == from_int(REQUEST_TIME) and settings.date_style != UNDEFINED:
        throw_type_error(vm, "Invalid option : dateStyle")
    return 0


# Patterns

cdef bint next_field(const DatePattern* pattern, Span* field) noexcept nogil:
    cdef bint is_quoted = False
    cdef uint16_t unit
    for field.start in range(field.end, pattern.length):
        unit = pattern.units[field.start]
        is_quoted ^= unit == c'\''
        if not is_quoted and c'a' <= unit | 0x20 <= c'z':
            field.end = field.start
            while field.end < pattern.length and pattern.units[field.end] == unit:
                field.end += 1
            return True
    return False


cdef int best_pattern(Isolate* vm, const DateSettings* settings, char* skeleton, DatePattern* pattern) except -1 nogil:
    """With hours in the cycle of the settings, whatever the skeleton and the locale say."""
    cdef uint16_t[PATTERN_SIZE] units
    cdef char hour = HOUR_SYMBOLS[word_index(settings.hour_cycle, HOUR_CYCLES)]
    cdef int status = U_ZERO_ERROR, index, length = widen_ascii(skeleton, units)
    cdef Span field = Span(0, 0)
    for index in range(length):
        if hour_cycle_of_symbol(units[index]) >= 0:
            units[index] = hour
    pattern.date_style = pattern.time_style = UDAT_PATTERN
    pattern.length = udatpg_getBestPatternWithOptions(
        pattern_generator(vm, settings.icu_locale), units, length, UDATPG_MATCH_HOUR_FIELD_LENGTH, pattern.units,
        PATTERN_SIZE, &status,
    )
    check_icu(vm, status)
    while next_field(pattern, &field):
        if hour_cycle_of_symbol(pattern.units[field.start]) >= 0:
            for index in range(field.start, field.end):
                pattern.units[index] = hour
    return 0


cdef int refuse_form(Isolate* vm, DateForm form) except -1 nogil:
    throw_type_error(vm, "The options ask for nothing that a %s has", temporal_class_name(KIND_PLAIN_DATE + form))
    return -1


cdef int pattern_of_components(
    Isolate* vm, const DateSettings* settings, DateForm form, FormRule rule, DatePattern* pattern
) except -1 nogil:
    cdef char[PATTERN_SIZE] skeleton
    cdef int component, choice, shown = asked_components(settings) & rule.allowed
    cdef Value value
    if not shown & rule.required:
        if asked_components(settings) & ANY_OF_EITHER & ~rule.allowed:
            refuse_form(vm, form)
        shown |= rule.defaults
    skeleton[0] = 0
    for component in range(<int>COMPONENT_COUNT):
        if shown >> component & 1:
            value = settings.components[component]
            choice = as_int(value) - 1 if is_int(value) else word_index(value, rule_of_component(component).choices)
            append_choice(skeleton, rule_of_component(component).spellings, max(choice, 0))
    return best_pattern(vm, settings, skeleton, pattern)


cdef int pattern_of_styles(
    Isolate* vm, const DateSettings* settings, DateForm form, FormRule rule, DatePattern* pattern
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-adjustdatetimestyleformat
    cdef char[LOCALE_SIZE] text
    cdef int date_style = word_index(settings.date_style, STYLES) if rule.allowed & SHOWS_DATE else UDAT_NONE
    cdef int time_style = word_index(settings.time_style, STYLES) if rule.allowed & SHOWS_TIME else UDAT_NONE
    cdef int status = U_ZERO_ERROR, component, cycle, length = 0
    cdef uint16_t[4] zone
    cdef bint fits = True
    cdef Span field = Span(0, 0)
    if date_style == time_style == UDAT_NONE:
        refuse_form(vm, form)
    spell(settings.icu_locale, text)
    cdef void* formatter = udat_open(time_style, date_style, text, zone, widen_ascii("UTC", zone), NULL, 0, &status)
    pattern.length = udat_toPattern(formatter, False, pattern.units, PATTERN_SIZE, &status) if formatter else 0
    pattern.date_style, pattern.time_style = date_style, time_style
    udat_close(formatter)
    check_icu(vm, status)
    while next_field(pattern, &field):
        component = component_of_symbol(pattern.units[field.start])
        cycle = hour_cycle_of_symbol(pattern.units[field.start])
        if component < COMPONENT_COUNT and not rule.allowed >> component & 1:
            fits = False
        elif pattern.units[field.start] not in (c'a', c'b', c'B'):
            fits = fits and (cycle < 0 or cycle == word_index(settings.hour_cycle, HOUR_CYCLES))
            narrow_ascii(&pattern.units[field.start], field.end - field.start, &text[length], PATTERN_SIZE)
            length += field.end - field.start
    return 0 if fits else best_pattern(vm, settings, text, pattern)


cdef int choose_pattern(Isolate* vm, const DateSettings* settings, DateForm form, DatePattern* pattern) except -1 nogil:
    cdef FormRule rule = rule_of_form(form, as_int(settings.request))
    if settings.date_style == settings.time_style == UNDEFINED:
        return pattern_of_components(vm, settings, form, rule, pattern)
    return pattern_of_styles(vm, settings, form, rule, pattern)


cdef void read_back_components(Isolate* vm, DateSettings* settings, const DatePattern* pattern) noexcept nogil:
    cdef Span field = Span(0, 0)
    cdef int component, count, choice
    cdef uint16_t symbol
    cdef const char* choices
    clear_settings(settings.components, sizeof(settings.components))
    while next_field(pattern, &field):
        symbol, count = pattern.units[field.start], field.end - field.start
        component = component_of_symbol(symbol)
        choices = rule_of_component(component).choices
        if component == COMPONENT_FRACTION:
            settings.components[component] = from_int(count)
        elif component < COMPONENT_COUNT:
            if component == COMPONENT_ZONE:
                choice = 2 * (symbol == c'O') + 4 * (symbol == c'v') + (count == 4)
            elif component == COMPONENT_MONTH:
                choice = min(count - 1, 4)
            else:
                choice = count == 2 if choices == COUNTS else (count == 4) + 2 * (count == 5)
            settings.components[component] = word_at(vm, choices, choice)
