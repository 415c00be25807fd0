"""The specification's ToTemporal operations, which differ only in the fields and the grammar of their kinds."""

from jsengine.base.gregorian cimport day_from_gregorian
from jsengine.base.text cimport Text
from jsengine.builtins.temporal.arguments cimport (
    read_disambiguation, read_offset_use, read_rejects_overflow, require_string,
)
from jsengine.builtins.temporal.calendar_years cimport ISO_CALENDAR
from jsengine.builtins.temporal.calendars cimport find_calendar, month_day_reference
from jsengine.builtins.temporal.fields cimport (
    CalendarFields, OFFSET_FIELD, TIME_ZONE_FIELD, fields_of_kind, has_field, plain_from_fields,
    plain_from_shared_fields, read_fields, start_fields, wall_time_from_fields,
)
from jsengine.builtins.temporal.objects cimport (
    epoch_time_of, kind_has_calendar, new_instant, new_plain, new_zoned, temporal_class_name, wall_time_of,
)
from jsengine.builtins.temporal.parsing cimport (
    ANY_TEMPORAL_SYNTAX, DATE_TIME_SYNTAX, EXACT_OFFSET, INSTANT_SYNTAX, MONTH_DAY_SYNTAX, NO_OFFSET, OffsetForm,
    ParsedDateTime, TIME_SYNTAX, YEAR_MONTH_SYNTAX, ZONED_SYNTAX, parse_date_time,
)
from jsengine.builtins.temporal.time_zones cimport (
    Disambiguation, OffsetUse, REQUIRE_OFFSET, interpret_offset, start_of_day, zone_from_identifier,
)
from jsengine.builtins.temporal.units cimport Nanoseconds, WallTime, join_wall_time
from jsengine.heap.core_cells_gen cimport Cell, Object, Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport (
    KIND_INSTANT, KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_MONTH_DAY, KIND_PLAIN_TIME, KIND_PLAIN_YEAR_MONTH,
    KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport UNDEFINED, has_kind, is_cell, is_object
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport NAME_calendar, NAME_relativeTo
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport PREFER_STRING, to_primitive
from jsengine.runtime.operations.properties cimport get_property

# Calendars

cdef int require_calendar(Isolate* vm, Text name, Value source) except -1 nogil:
    cdef int calendar = find_calendar(name)
    if calendar < 0:
        throw_range_error(vm, "Unknown calendar in %v", source)
    return calendar


cdef inline int annotated_calendar(Isolate* vm, ParsedDateTime* parsed, Value source) except -1 nogil:
    return require_calendar(vm, parsed.calendar, source) if parsed.calendar.length else ISO_CALENDAR


cdef int calendar_from_name(Isolate* vm, Value name) except -1 nogil:
    if name == UNDEFINED:
        return ISO_CALENDAR
    return require_calendar(vm, text_of(require_string(vm, name, "calendar")), name)


cdef inline bint has_calendar(Value value) noexcept nogil:
    return is_cell(value) and kind_has_calendar((<Cell*>value).kind)


cdef int to_calendar(Isolate* vm, Value value) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-totemporalcalendaridentifier
    if has_calendar(value):
        return (<TemporalObject*>value).calendar
    cdef Text text = text_of(require_string(vm, value, "calendar"))
    cdef ParsedDateTime parsed
    if parse_date_time(vm, text, ANY_TEMPORAL_SYNTAX, &parsed):
        return annotated_calendar(vm, &parsed, value)
    return require_calendar(vm, text, value)


cdef int calendar_of_item(Isolate* vm, Value item) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-gettemporalcalendaridentifierwithisodefault
    cdef Value calendar = item if has_calendar(item) else get_property(vm, <Object*>item, NAME_calendar)
    return ISO_CALENDAR if calendar == UNDEFINED else to_calendar(vm, calendar)


# Objects

cdef struct FromOptions:
    Disambiguation choice
    OffsetUse offset_use
    bint rejects


cdef int read_from_options(
    Isolate* vm, int kind, Value options, OffsetUse default, FromOptions* settings
) except -1 nogil:
    if kind == KIND_ZONED_DATE_TIME:
        settings.choice = <Disambiguation>read_disambiguation(vm, options)
        settings.offset_use = <OffsetUse>read_offset_use(vm, options, default)
    settings.rejects = kind != KIND_INSTANT and read_rejects_overflow(vm, options)
    return 0


cdef TemporalObject* object_from_fields(
    Isolate* vm, CalendarFields* fields, int kind, Value options, OffsetUse default
) except NULL nogil:
    cdef FromOptions settings
    read_from_options(vm, kind, options, default, &settings)
    if kind != KIND_ZONED_DATE_TIME:
        return plain_from_fields(vm, fields, kind, settings.rejects)
    cdef WallTime wall
    cdef OffsetForm form = EXACT_OFFSET if has_field(fields, OFFSET_FIELD) else NO_OFFSET
    wall_time_from_fields(vm, fields, kind, settings.rejects, &wall)
    cdef Nanoseconds time = interpret_offset(
        vm, fields.zone, wall, form, fields.numbers[OFFSET_FIELD], settings.offset_use, settings.choice
    )
    return new_zoned(vm, time, fields.zone, fields.calendar)


cdef TemporalObject* from_property_bag(Isolate* vm, int kind, Value item, Value options) except NULL nogil:
    cdef CalendarFields fields
    start_fields(&fields, calendar_of_item(vm, item) if kind_has_calendar(kind) else ISO_CALENDAR)
    if not read_fields(vm, &fields, <Object*>item, fields_of_kind(kind), 1 << TIME_ZONE_FIELD):
        if kind == KIND_PLAIN_TIME:
            throw_type_error(vm, "A time needs at least one property, such as hour")
    return object_from_fields(vm, &fields, kind, options, REQUIRE_OFFSET)


cdef bint converts_directly(int source, int kind) noexcept nogil:
    if kind == KIND_INSTANT:
        return source == kind or source == KIND_ZONED_DATE_TIME
    if kind != KIND_PLAIN_DATE and kind != KIND_PLAIN_DATE_TIME and kind != KIND_PLAIN_TIME:
        return source == kind
    if source == KIND_PLAIN_DATE:
        return kind != KIND_PLAIN_TIME
    return source == kind or source == KIND_PLAIN_DATE_TIME or source == KIND_ZONED_DATE_TIME


# Strings

cdef int syntax_of_kind(int kind) noexcept nogil:
    if kind == KIND_PLAIN_DATE or kind == KIND_PLAIN_DATE_TIME:
        return DATE_TIME_SYNTAX
    if kind == KIND_ZONED_DATE_TIME:
        return ZONED_SYNTAX
    if kind == KIND_INSTANT:
        return INSTANT_SYNTAX
    if kind == KIND_PLAIN_TIME:
        return TIME_SYNTAX
    return MONTH_DAY_SYNTAX if kind == KIND_PLAIN_MONTH_DAY else YEAR_MONTH_SYNTAX


cdef int parse_item(Isolate* vm, Value item, int kind, int syntaxes, ParsedDateTime* parsed) except -1 nogil:
    if not parse_date_time(vm, text_of(require_string(vm, item, temporal_class_name(kind))), syntaxes, parsed):
        throw_range_error(vm, "%v is not a valid string for a %s", item, temporal_class_name(kind))
    return 0


cdef inline WallTime parsed_wall_time(ParsedDateTime* parsed) noexcept nogil:
    return WallTime(day_from_gregorian(parsed.date.year, parsed.date.month, parsed.date.day), parsed.time)


cdef TemporalObject* zoned_from_parsed(
    Isolate* vm, ParsedDateTime* parsed, Value item, Value options
) except NULL nogil:
    cdef TimeZone* zone = zone_from_identifier(vm, parsed.zone, item)
    cdef int calendar = annotated_calendar(vm, parsed, item)
    cdef WallTime wall = parsed_wall_time(parsed)
    cdef FromOptions settings
    read_from_options(vm, KIND_ZONED_DATE_TIME, options, REQUIRE_OFFSET, &settings)
    if not parsed.has_time:
        return new_zoned(vm, start_of_day(vm, zone, wall.days), zone, calendar)
    cdef Nanoseconds time = interpret_offset(
        vm, zone, wall, parsed.offset_form, parsed.offset, settings.offset_use, settings.choice
    )
    return new_zoned(vm, time, zone, calendar)


cdef TemporalObject* from_string(Isolate* vm, int kind, Value item, Value options) except NULL nogil:
    cdef ParsedDateTime parsed
    parse_item(vm, item, kind, syntax_of_kind(kind), &parsed)
    if kind == KIND_ZONED_DATE_TIME:
        return zoned_from_parsed(vm, &parsed, item, options)
    if kind == KIND_PLAIN_TIME:
        read_rejects_overflow(vm, options)
        return new_plain(vm, kind, WallTime(0, parsed.time), ISO_CALENDAR)
    cdef WallTime wall = parsed_wall_time(&parsed)
    if kind == KIND_INSTANT:
        return new_instant(vm, join_wall_time(wall.days, wall.time - parsed.offset))
    cdef int calendar = annotated_calendar(vm, &parsed, item)
    read_rejects_overflow(vm, options)
    if kind == KIND_PLAIN_MONTH_DAY and calendar == ISO_CALENDAR:
        wall.days = month_day_reference(vm, calendar, 2 * parsed.date.month, parsed.date.day, False)
    cdef TemporalObject* created = new_plain(vm, kind, wall, calendar)
    if kind == KIND_PLAIN_MONTH_DAY or kind == KIND_PLAIN_YEAR_MONTH:
        return plain_from_shared_fields(vm, created, kind)
    return created


cdef TemporalObject* to_temporal_object(Isolate* vm, int kind, Value item, Value options) except NULL nogil:
    cdef TemporalObject* source = <TemporalObject*>item
    cdef FromOptions unused
    if not is_object(item):
        return from_string(vm, kind, item, options)
    if not converts_directly(source.kind, kind):
        if kind == KIND_INSTANT:
            return from_string(vm, kind, to_primitive(vm, item, PREFER_STRING), options)
        return from_property_bag(vm, kind, item, options)
    if options != UNDEFINED:
        read_from_options(vm, kind, options, REQUIRE_OFFSET, &unused)
    if source.kind == kind:
        return source
    if kind == KIND_INSTANT:
        return new_instant(vm, epoch_time_of(source))
    return new_plain(vm, kind, wall_time_of(source), source.calendar)


cdef Value read_relative_to(Isolate* vm, Value options) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-gettemporalrelativetooption
    cdef Value value = get_property(vm, <Object*>options, NAME_relativeTo) if is_object(options) else UNDEFINED
    cdef CalendarFields fields
    cdef ParsedDateTime parsed
    if value == UNDEFINED or has_kind(value, KIND_ZONED_DATE_TIME):
        return value
    if has_kind(value, KIND_PLAIN_DATE) or has_kind(value, KIND_PLAIN_DATE_TIME):
        return <Value>to_temporal_object(vm, KIND_PLAIN_DATE, value, UNDEFINED)
    if is_object(value):
        start_fields(&fields, calendar_of_item(vm, value))
        read_fields(vm, &fields, <Object*>value, fields_of_kind(KIND_ZONED_DATE_TIME), 0)
        if fields.zone == NULL:
            return <Value>plain_from_fields(vm, &fields, KIND_PLAIN_DATE, False)
        return <Value>object_from_fields(vm, &fields, KIND_ZONED_DATE_TIME, UNDEFINED, REQUIRE_OFFSET)
    parse_item(vm, value, KIND_PLAIN_DATE, DATE_TIME_SYNTAX | ZONED_SYNTAX, &parsed)
    if parsed.zone.length:
        return <Value>zoned_from_parsed(vm, &parsed, value, UNDEFINED)
    return <Value>new_plain(vm, KIND_PLAIN_DATE, parsed_wall_time(&parsed), annotated_calendar(vm, &parsed, value))
