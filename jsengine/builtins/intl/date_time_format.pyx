"""https://tc39.es/ecma402/#datetimeformat-objects, as https://tc39.es/proposal-temporal/#sec-temporal-intl amends it

ICU's formatters have no zone of their own here: each is given a calendar, which for Temporal's plain kinds is in UTC.
"""

from libc.math cimport isnan
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport strcmp, strcpy, strlen, strstr

from jsengine.base.calendar cimport time_clip
from jsengine.base.icu cimport U_BUFFER_OVERFLOW_ERROR, U_ZERO_ERROR, open_icu_calendar, widen_ascii
from jsengine.base.icu_gen cimport (
    ucal_close, ucal_getKeywordValuesForLocale, ucal_setMillis, udat_close, udat_formatCalendarForFields, udat_open,
    udatpg_getDefaultHourCycle, udatpg_getSkeleton, udtitvfmt_close, udtitvfmt_closeResult,
    udtitvfmt_formatCalendarToResult, udtitvfmt_open, udtitvfmt_openResult, udtitvfmt_resultAsValue, uenum_close,
    uenum_next, ufieldpositer_close, ufieldpositer_next, ufieldpositer_open, ufmtval_getString, uloc_setKeywordValue,
    uloc_toUnicodeLocaleType,
)
from jsengine.base.language_tags cimport (
    LOCALE_SIZE, LanguageId, LanguageTag, maximize_language_id, set_keyword, write_icu_locale, write_language_id,
)
from jsengine.base.platform cimport keep_alive, unlikely
from jsengine.base.text cimport Text, ascii_text
from jsengine.base.zones cimport ZONE_NAME_SIZE
from jsengine.builtins.define cimport define_accessor, define_method, variant_of
from jsengine.builtins.intl.date_patterns cimport (
    CALENDARS, COMPONENT_HOUR, DateForm, DatePattern, DateRequest, DateSettings, FORM_DATE, FORM_INSTANT,
    FORM_PLAIN_DATE_TIME, FORM_PLAIN_TIME, FORM_ZONED_DATE_TIME, HOUR_CYCLES, PATTERN_SIZE, REQUEST_DATE,
    REQUEST_DATE_AND_TIME, REQUEST_OF_CONSTRUCTOR, REQUEST_TIME, choose_pattern, pattern_generator,
    read_back_components, read_date_components,
)
from jsengine.builtins.intl.date_template cimport format_by_date_template, learn_from_date, new_date_template
from jsengine.builtins.intl.environment cimport (
    check_icu, context_zone, find_time_zone, require_icu, utc_zone, write_icu_zone,
)
from jsengine.builtins.intl.instances cimport (
    bind_once, bound_service, chain_legacy, construct_service, define_service, this_service, unwrap_legacy,
)
from jsengine.builtins.intl.negotiation cimport (
    Resolution, choose_locale, finish_resolution, read_locale_matcher, resolve_keyword, resolve_numbering_system,
    service_for_call, start_resolution,
)
from jsengine.builtins.intl.parts cimport (
    Parts, Span, UFIELD_CATEGORY_DATE, mark_field, mark_fields, push_parts, start_parts,
)
from jsengine.builtins.intl.service cimport (
    clear_settings, handle_of, keep_handle, obtain_service, recalled_by, remember_in,
)
from jsengine.builtins.intl.words cimport (
    coerce_options, describe, is_word, read_flag, read_keyword, read_word, spell, word, word_at,
)
from jsengine.builtins.options cimport get_option
from jsengine.builtins.temporal.calendar_years cimport ISO_CALENDAR
from jsengine.builtins.temporal.calendars cimport calendar_identifier, find_calendar
from jsengine.builtins.temporal.objects cimport epoch_milliseconds_of, is_temporal_object
from jsengine.builtins.text.string_support cimport to_flat_string
from jsengine.heap.core_cells_gen cimport Array, Cell, Key, Object, String, Value, Vector
from jsengine.heap.intl_cells_gen cimport IntlObject, IntlService, KIND_DATE_TIME_FORMAT, TimeZone
from jsengine.heap.temporal_cells_gen cimport (
    KIND_DURATION, KIND_PLAIN_DATE, KIND_PLAIN_MONTH_DAY, KIND_PLAIN_YEAR_MONTH, KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport (
    FALSE, NULL_VALUE, TRUE, UNDEFINED, as_double, as_int, from_bool, from_double, from_int, has_kind, is_int,
    is_number,
)
from jsengine.objects.array cimport new_array, new_array_from_values
from jsengine.objects.intrinsics_gen cimport INTL_DATE_TIME_FORMAT_CONSTRUCTOR, INTL_DATE_TIME_FORMAT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport (
    NAME_calendar, NAME_hour12, NAME_hourCycle, NAME_numberingSystem, NAME_source, NAME_timeZone,
)
from jsengine.objects.object cimport new_plain_object
from jsengine.objects.string cimport new_string, text_of
from jsengine.runtime.clock cimport read_clock
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_number

# The handles of a service. There is a formatter of each sort for each DateForm, and a calendar for each end of a range.
cdef enum:
    FORMATTERS = 0
    RANGE_FORMATTERS = 8
    ZONED_CALENDARS = 16
    PLAIN_CALENDARS = 18
    RANGE_RESULT = 20
    POSITIONS = 21

# What a service remembers: a template or false for each DateForm, and then an array of its resolved options.
cdef enum:
    RESOLVED_OPTIONS = 8
    DERIVED_COUNT

cdef enum:
    FORMATTER_BYTES = 32 * 1024
    CALENDAR_BYTES = 1024
    LONGEST_DATE = 512
    NARROW_NO_BREAK_SPACE = 0x202F

# A time in milliseconds, and what it is the time of.
cdef struct Moment:
    double time
    DateForm form

# By UDateFormatField.
cdef const char* PART_TYPES = (
    "era year month day hour hour minute second fractionalSecond weekday day unknown unknown unknown dayPeriod hour "
    "hour timeZoneName year weekday year unknown unknown timeZoneName timeZoneName weekday month unknown unknown "
    "timeZoneName yearName timeZoneName timeZoneName timeZoneName relatedYear dayPeriod dayPeriod literal"
)


# Settings

cdef bint is_calendar(const char* locale, const char* value) noexcept nogil:
    return find_calendar(ascii_text(value)) >= 0 or strcmp(value, "islamic") == 0 or strcmp(value, "islamic-rgsa") == 0


cdef bint is_hour_cycle(const char* locale, const char* value) noexcept nogil:
    return strlen(value) == 3 and strstr(HOUR_CYCLES, value) != NULL


cdef Value resolve_calendar(Isolate* vm, Resolution* resolution, Value option) noexcept nogil:
    cdef char[LOCALE_SIZE] tag, locale
    cdef int status = U_ZERO_ERROR
    cdef void* names
    cdef const char* name
    option = resolve_keyword(vm, resolution, "ca", option, is_calendar)
    if option == UNDEFINED:
        write_icu_locale(ascii_text(write_language_id(&resolution.shown.base, tag)), locale)
        names = ucal_getKeywordValuesForLocale("calendar", locale, True, &status)
        name = uenum_next(names, NULL, &status)
        option = word(vm, uloc_toUnicodeLocaleType("ca", name)) if name != NULL else word(vm, "gregory")
        uenum_close(names)
    if not is_word(option, CALENDARS):
        # The two that would need the moon to be sighted.
        option = word(vm, "islamic-tbla")
        set_keyword(&resolution.used, "ca", "islamic-tbla")
    return option


cdef int resolve_date_settings(Isolate* vm, void* asked) except -1 nogil:
    cdef DateSettings* settings = <DateSettings*>asked
    cdef Resolution resolution
    cdef LanguageId likely
    cdef int status = U_ZERO_ERROR, usual
    start_resolution(&resolution, settings.locale)
    settings.calendar = resolve_calendar(vm, &resolution, settings.calendar)
    settings.numbering_system = resolve_numbering_system(vm, &resolution, settings.numbering_system)
    cdef LanguageTag without_cycle = resolution.used
    cdef Value cycle = settings.hour_cycle if settings.hour12 == UNDEFINED else NULL_VALUE
    cycle = resolve_keyword(vm, &resolution, "hc", cycle, is_hour_cycle)
    resolution.used = without_cycle
    finish_resolution(vm, &resolution, &settings.locale, &settings.icu_locale)
    if settings.hour12 == TRUE:
        likely = resolution.shown.base
        maximize_language_id(&likely)
        cycle = word_at(vm, "h12 h11", strcmp(likely.region, "JP") == 0)
    elif settings.hour12 == FALSE:
        cycle = word(vm, "h23")
    elif cycle == UNDEFINED:
        usual = udatpg_getDefaultHourCycle(pattern_generator(vm, settings.icu_locale), &status)
        cycle = word_at(vm, HOUR_CYCLES, usual)
    settings.hour_cycle, settings.hour12 = cycle, from_bool(is_word(cycle, "h11 h12"))
    return check_icu(vm, status)


cdef Value read_time_zone(Isolate* vm, Value options, TimeZone* fixed) except NULL nogil:
    cdef Value given = get_option(vm, options, NAME_timeZone)
    if given == UNDEFINED:
        return <Value>(fixed if fixed != NULL else context_zone(vm)).identifier
    if fixed != NULL:
        return throw_type_error(vm, "A Temporal.ZonedDateTime is formatted in its own zone, so timeZone cannot be set")
    cdef String* name = to_flat_string(vm, given)
    cdef Value zone = find_time_zone(vm, text_of(name))
    if zone == UNDEFINED:
        return throw_range_error(vm, "Invalid time zone specified: %t", name)
    return <Value>(<TimeZone*>zone).identifier


cdef IntlService* date_service(
    Isolate* vm, Value locales, Value options, int request, TimeZone* fixed
) except NULL nogil:
    # https://tc39.es/ecma402/#sec-createdatetimeformat
    cdef DateSettings settings
    clear_settings(&settings, sizeof(settings))
    settings.locale, settings.request = choose_locale(vm, locales), from_int(request)
    options = coerce_options(vm, options)
    read_locale_matcher(vm, options)
    settings.calendar = read_keyword(vm, options, NAME_calendar)
    settings.numbering_system = read_keyword(vm, options, NAME_numberingSystem)
    settings.hour12 = read_flag(vm, options, NAME_hour12)
    settings.hour_cycle = read_word(vm, options, NAME_hourCycle, HOUR_CYCLES, UNDEFINED)
    settings.time_zone = read_time_zone(vm, options, fixed)
    if options != UNDEFINED:
        read_date_components(vm, &settings, options)
    return obtain_service(vm, KIND_DATE_TIME_FORMAT, &settings, sizeof(settings), resolve_date_settings)


cdef IntlService* make_date_service(Isolate* vm, Value locales, Value options, Value request) except NULL nogil:
    return date_service(vm, locales, options, as_int(request) if is_int(request) else REQUEST_OF_CONSTRUCTOR, NULL)


# ICU's objects

cdef inline bint is_plain(DateForm form) noexcept nogil:
    return form < FORM_ZONED_DATE_TIME or form == FORM_PLAIN_TIME


cdef char* write_zone_of_form(const DateSettings* settings, DateForm form, char* out) noexcept nogil:
    return strcpy(out, "UTC") if is_plain(form) else write_icu_zone(text_of(<String*>settings.time_zone), out)


cdef void* calendar_at(Isolate* vm, IntlService* service, Moment moment, int end) except NULL nogil:
    cdef DateSettings* settings = <DateSettings*>service.settings
    cdef int status = U_ZERO_ERROR, slot = (PLAIN_CALENDARS if is_plain(moment.form) else ZONED_CALENDARS) + end
    cdef char[LOCALE_SIZE] locale
    cdef char[ZONE_NAME_SIZE] zone
    cdef void* calendar = handle_of(service, slot)
    if unlikely(calendar == NULL):
        write_zone_of_form(settings, moment.form, zone)
        calendar = open_icu_calendar(zone, spell(settings.icu_locale, locale), &status)
        keep_handle(vm, service, slot, calendar, &status, ucal_close, CALENDAR_BYTES)
    ucal_setMillis(calendar, moment.time, &status)
    check_icu(vm, status)
    return calendar


cdef Value template_for(Isolate* vm, DateSettings* settings, DateForm form, DatePattern* pattern) except NULL nogil:
    cdef Value zone = <Value>utc_zone(vm)
    if not is_word(settings.calendar, "gregory") or not is_word(settings.numbering_system, "latn"):
        return FALSE
    if not is_plain(form):
        zone = find_time_zone(vm, text_of(<String*>settings.time_zone))
    return new_date_template(vm, pattern, <TimeZone*>zone) if zone != UNDEFINED else FALSE


cdef void* open_formatter(Isolate* vm, IntlService* service, DateForm form) except NULL nogil:
    cdef DateSettings* settings = <DateSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef uint16_t[4] zone
    cdef DatePattern pattern
    cdef int status = U_ZERO_ERROR
    choose_pattern(vm, settings, form, &pattern)
    cdef void* formatter = udat_open(
        pattern.time_style, pattern.date_style, spell(settings.icu_locale, locale), zone, widen_ascii("UTC", zone),
        pattern.units, pattern.length, &status,
    )
    keep_handle(vm, service, FORMATTERS + form, formatter, &status, udat_close, FORMATTER_BYTES)
    if recalled_by(service, form) == NULL:
        remember_in(vm, service, form, DERIVED_COUNT, template_for(vm, settings, form, &pattern))
    return formatter


cdef void* open_range_formatter(Isolate* vm, IntlService* service, DateForm form) except NULL nogil:
    cdef DateSettings* settings = <DateSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef char[ZONE_NAME_SIZE] name
    cdef uint16_t[ZONE_NAME_SIZE] zone
    cdef DatePattern pattern, skeleton
    cdef int status = U_ZERO_ERROR
    choose_pattern(vm, settings, form, &pattern)
    skeleton.length = udatpg_getSkeleton(NULL, pattern.units, pattern.length, skeleton.units, PATTERN_SIZE, &status)
    spell(settings.icu_locale, locale)
    uloc_setKeywordValue("hours", spell(settings.hour_cycle, name), locale, LOCALE_SIZE, &status)
    cdef int32_t zone_length = widen_ascii(write_zone_of_form(settings, form, name), zone)
    cdef void* formatter = udtitvfmt_open(locale, skeleton.units, skeleton.length, zone, zone_length, &status)
    return keep_handle(vm, service, RANGE_FORMATTERS + form, formatter, &status, udtitvfmt_close, 2 * FORMATTER_BYTES)


# Formatting

cdef Value to_formattable(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-todatetimeformattable
    return value if is_temporal_object(value) and not has_kind(value, KIND_DURATION) else to_number(vm, value)


cdef inline DateForm form_of(Value formattable) noexcept nogil:
    return FORM_DATE if is_number(formattable) else <DateForm>((<Cell*>formattable).kind - KIND_PLAIN_DATE)


cdef int check_calendar(Isolate* vm, IntlService* service, TemporalObject* source) except -1 nogil:
    cdef Value calendar = (<DateSettings*>service.settings).calendar
    cdef const char* own = calendar_identifier(source.calendar)
    if source.calendar == ISO_CALENDAR and source.kind not in (KIND_PLAIN_YEAR_MONTH, KIND_PLAIN_MONTH_DAY):
        return 0
    if not is_word(calendar, own):
        throw_range_error(vm, "Cannot format a date of the calendar %s in the calendar %t", own, calendar)
    return 0


cdef int to_moment(Isolate* vm, IntlService* service, Value formattable, Moment* moment) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-handledatetimevalue
    cdef TemporalObject* source = <TemporalObject*>formattable
    if is_number(formattable):
        moment[0] = Moment(time_clip(as_double(formattable)), FORM_DATE)
        if isnan(moment.time):
            throw_range_error(vm, "Invalid time value")
        return 0
    if source.kind == KIND_ZONED_DATE_TIME:
        throw_type_error(vm, "Intl.DateTimeFormat does not take a Temporal.ZonedDateTime; use its toLocaleString()")
    moment[0] = Moment(epoch_milliseconds_of(source), form_of(formattable))
    return check_calendar(vm, service, source)


cdef String* date_string(Isolate* vm, const uint16_t* units, int32_t length, int status) except NULL nogil:
    """Other engines give plain spaces too, since programs that read dates back expect them."""
    cdef uint16_t[2 * LONGEST_DATE] spaced
    cdef int32_t index
    check_icu(vm, status if length <= 2 * LONGEST_DATE else U_BUFFER_OVERFLOW_ERROR)
    for index in range(length):
        spaced[index] = c' ' if units[index] == NARROW_NO_BREAK_SPACE else units[index]
    return new_string(vm, Text(&spaced[0], length, True))


cdef String* format_by_icu(Isolate* vm, IntlService* service, Moment moment, void* positions) except NULL nogil:
    cdef uint16_t[LONGEST_DATE] units
    cdef int status = U_ZERO_ERROR
    cdef void* formatter = handle_of(service, FORMATTERS + moment.form) or open_formatter(vm, service, moment.form)
    cdef void* calendar = calendar_at(vm, service, moment, 0)
    cdef int32_t length = udat_formatCalendarForFields(formatter, calendar, units, LONGEST_DATE, positions, &status)
    keep_alive(service)
    return date_string(vm, units, length, status)


cdef Value name_date_field(Isolate* vm, int field, const Parts* parts, Span span, void* detail) noexcept nogil:
    return word_at(vm, PART_TYPES, field)


cdef Value date_parts(Isolate* vm, Parts* parts, Key extra) except NULL nogil:
    cdef Array* array = new_array(vm)
    push_parts(vm, array, parts, Span(0, parts.text.length), name_date_field, NULL, extra, NULL)
    return <Value>array


cdef Value parts_by_icu(Isolate* vm, IntlService* service, Moment moment, Key extra) except NULL nogil:
    cdef int status = U_ZERO_ERROR
    cdef Parts parts
    cdef Span span
    cdef void* positions = handle_of(service, POSITIONS)
    if positions == NULL:
        positions = ufieldpositer_open(&status)
        keep_handle(vm, service, POSITIONS, positions, &status, ufieldpositer_close, CALENDAR_BYTES)
    start_parts(vm, &parts, format_by_icu(vm, service, moment, positions))
    cdef int field = ufieldpositer_next(positions, &span.start, &span.end)
    while field >= 0:
        mark_field(&parts, field, span)
        field = ufieldpositer_next(positions, &span.start, &span.end)
    keep_alive(service)
    return date_parts(vm, &parts, extra)


cdef Value format_moment(Isolate* vm, IntlService* service, Moment moment, bint gives_parts) except NULL nogil:
    # https://tc39.es/ecma402/#sec-formatdatetimepattern
    cdef Value template = recalled_by(service, moment.form)
    cdef Value result
    if template != NULL and template != FALSE:
        result = format_by_date_template(vm, <Vector*>template, <int64_t>moment.time, gives_parts)
        if result != UNDEFINED:
            return result
        result = parts_by_icu(vm, service, moment, NULL)
        if not learn_from_date(vm, <Vector*>template, <int64_t>moment.time, <Array*>result):
            remember_in(vm, service, moment.form, DERIVED_COUNT, FALSE)
    return parts_by_icu(vm, service, moment, NULL) if gives_parts else <Value>format_by_icu(vm, service, moment, NULL)


cdef int format_moment_range(Isolate* vm, IntlService* service, Moment start, Moment end, Parts* parts) except -1 nogil:
    cdef int status = U_ZERO_ERROR
    cdef int32_t length = 0
    cdef void* formatter = handle_of(service, RANGE_FORMATTERS + start.form)
    formatter = formatter or open_range_formatter(vm, service, start.form)
    cdef void* result = handle_of(service, RANGE_RESULT)
    if result == NULL:
        result = udtitvfmt_openResult(&status)
        keep_handle(vm, service, RANGE_RESULT, result, &status, udtitvfmt_closeResult, CALENDAR_BYTES)
    cdef void* first = calendar_at(vm, service, start, 0)
    udtitvfmt_formatCalendarToResult(formatter, first, calendar_at(vm, service, end, 1), result, &status)
    cdef void* formatted = udtitvfmt_resultAsValue(result, &status)
    check_icu(vm, status)
    cdef const uint16_t* units = ufmtval_getString(formatted, &length, &status)
    start_parts(vm, parts, date_string(vm, units, length, status))
    return mark_fields(vm, parts, formatted, UFIELD_CATEGORY_DATE)


# The methods of other objects

cdef IntlService* service_for_date_call(Isolate* vm, Arguments* args, DateRequest request) except NULL nogil:
    return service_for_call(vm, argument(args, 0), argument(args, 1), make_date_service, from_int(request))


cdef Value date_to_locale_string(Isolate* vm, Arguments* args, double time, DateRequest request) except NULL nogil:
    # https://tc39.es/ecma402/#sup-date.prototype.tolocalestring and the like
    return format_moment(vm, service_for_date_call(vm, args, request), Moment(time, FORM_DATE), False)


cdef Value temporal_to_locale_string(Isolate* vm, Arguments* args, TemporalObject* source) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sup-temporal.plaindate.prototype.tolocalestring and the like
    cdef Moment moment = Moment(epoch_milliseconds_of(source), form_of(<Value>source))
    cdef IntlService* service
    if moment.form == FORM_ZONED_DATE_TIME:
        service = date_service(vm, argument(args, 0), argument(args, 1), REQUEST_DATE_AND_TIME, source.zone)
    elif moment.form in (FORM_PLAIN_DATE_TIME, FORM_INSTANT):
        service = service_for_date_call(vm, args, REQUEST_DATE_AND_TIME)
    else:
        service = service_for_date_call(vm, args, REQUEST_TIME if moment.form == FORM_PLAIN_TIME else REQUEST_DATE)
    check_calendar(vm, service, source)
    return format_moment(vm, service, moment, False)


# The object

cdef Value date_time_format_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    cdef int prototype = INTL_DATE_TIME_FORMAT_PROTOTYPE
    return chain_legacy(vm, args, construct_service(vm, args, KIND_DATE_TIME_FORMAT, prototype, make_date_service))


cdef IntlObject* this_format(Isolate* vm, Arguments* args) except NULL nogil:
    return unwrap_legacy(vm, args, KIND_DATE_TIME_FORMAT, INTL_DATE_TIME_FORMAT_CONSTRUCTOR)


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.datetimeformat.prototype.resolvedoptions
    cdef IntlService* service = this_format(vm, args).service
    cdef DateSettings settings = (<DateSettings*>service.settings)[0]
    cdef DatePattern pattern
    cdef Array* resolved
    if recalled_by(service, RESOLVED_OPTIONS) == NULL:
        require_icu(vm)
        if settings.date_style == settings.time_style == UNDEFINED:
            choose_pattern(vm, &settings, FORM_DATE, &pattern)
            read_back_components(vm, &settings, &pattern)
        if settings.time_style == settings.components[<int>COMPONENT_HOUR] == UNDEFINED:
            settings.hour_cycle = settings.hour12 = UNDEFINED
        resolved = new_array_from_values(vm, &settings.locale, sizeof(settings) // sizeof(Value))
        remember_in(vm, service, RESOLVED_OPTIONS, DERIVED_COUNT, resolved)
    cdef Object* options = new_plain_object(vm)
    describe(
        vm, options, (<Array*>recalled_by(service, RESOLVED_OPTIONS)).items,
        "locale calendar numberingSystem timeZone hourCycle hour12 weekday era year month day dayPeriod hour minute "
        "second fractionalSecondDigits timeZoneName dateStyle timeStyle",
    )
    return <Value>options


cdef int moment_of_argument(Isolate* vm, IntlService* service, Value given, Moment* moment) except -1 nogil:
    given = from_double(read_clock(vm)) if given == UNDEFINED else to_formattable(vm, given)
    return to_moment(vm, service, given, moment)


cdef Value bound_format(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-datetime-format-functions
    cdef IntlService* service = bound_service(vm, args)
    cdef Moment moment
    moment_of_argument(vm, service, argument(args, 0), &moment)
    return format_moment(vm, service, moment, False)


cdef Value get_format(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.datetimeformat.prototype.format
    return bind_once(vm, this_format(vm, args), bound_format, 1)


cdef Value format_to_parts(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.DateTimeFormat.prototype.formatToParts
    cdef IntlService* service = this_service(vm, args, KIND_DATE_TIME_FORMAT)
    cdef Moment moment
    moment_of_argument(vm, service, argument(args, 0), &moment)
    return format_moment(vm, service, moment, True)


cdef Value format_range(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-partitiondatetimerangepattern; the variant says whether to give parts.
    cdef IntlService* service = this_service(vm, args, KIND_DATE_TIME_FORMAT)
    cdef Moment start, end
    cdef Parts parts
    if argument(args, 0) == UNDEFINED or argument(args, 1) == UNDEFINED:
        return throw_type_error(vm, "A range needs a start and an end")
    cdef Value first = to_formattable(vm, args.values[0])
    cdef Value last = to_formattable(vm, args.values[1])
    if form_of(first) != form_of(last):
        return throw_type_error(vm, "The start and the end of a range must be of one kind")
    to_moment(vm, service, first, &start)
    to_moment(vm, service, last, &end)
    format_moment_range(vm, service, start, end, &parts)
    if parts.spans[0].end:
        return date_parts(vm, &parts, NAME_source) if variant_of(args) else <Value>parts.text
    # The two look alike.
    if variant_of(args):
        return parts_by_icu(vm, service, start, NAME_source)
    return format_moment(vm, service, start, False)


cdef void install_date_time_format(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_DATE_TIME_FORMAT_CONSTRUCTOR, "DateTimeFormat", date_time_format_constructor, resolved_options
    )
    define_accessor(vm, prototype, "format", get_format, NULL)
    define_method(vm, prototype, "formatToParts", format_to_parts, 1)
    define_method(vm, prototype, "formatRange", format_range, 2).variant = False
    define_method(vm, prototype, "formatRangeToParts", format_range, 2).variant = True
