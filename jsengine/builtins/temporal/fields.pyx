"""Calendar Fields Records: https://tc39.es/proposal-temporal/#sec-temporal-calendar-fields-records"""

from libc.stdint cimport int64_t
from libc.string cimport memset

from jsengine.base.platform cimport trailing_zeros64
from jsengine.builtins.temporal.arguments cimport require_string, to_truncated_integer
from jsengine.builtins.temporal.calendar_years cimport (
    CalendarDate, CalendarYear, ISO_CALENDAR, day_in_year, describe_date, describe_year, month_length, year_length,
)
from jsengine.builtins.temporal.calendars cimport (
    REFERENCE_YEAR, calendar_identifier, check_date_range, constrain_field, describe_valid_year, has_eras,
    is_valid_month_code, month_code_of, month_day_reference, month_from_code, year_from_era,
)
from jsengine.builtins.temporal.objects cimport kind_has_calendar, kind_has_time, new_plain
from jsengine.builtins.temporal.parsing cimport NO_OFFSET, parse_month_code, parse_offset
from jsengine.builtins.temporal.time_zones cimport to_time_zone
from jsengine.builtins.temporal.units cimport (
    NO_DAY, NS_PER_HOUR, NS_PER_MICROSECOND, NS_PER_MILLISECOND, NS_PER_MINUTE, NS_PER_SECOND, WallTime,
)
from jsengine.heap.core_cells_gen cimport Key, Object, Value
from jsengine.heap.temporal_cells_gen cimport (
    KIND_PLAIN_DATE_TIME, KIND_PLAIN_MONTH_DAY, KIND_PLAIN_TIME, KIND_PLAIN_YEAR_MONTH, KIND_ZONED_DATE_TIME,
    TemporalObject,
)
from jsengine.heap.value cimport UNDEFINED, from_int64
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport (
    NAME_day, NAME_era, NAME_eraYear, NAME_hour, NAME_microsecond, NAME_millisecond, NAME_minute, NAME_month,
    NAME_monthCode, NAME_nanosecond, NAME_offset, NAME_second, NAME_timeZone, NAME_year,
)
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport PREFER_STRING, to_primitive, to_string
from jsengine.runtime.operations.properties cimport get_property


cdef int fields_of_kind(int kind) noexcept nogil:
    if kind == KIND_PLAIN_TIME:
        return TIME_FIELDS
    if kind == KIND_PLAIN_YEAR_MONTH:
        return YEAR_MONTH_FIELDS
    if kind == KIND_ZONED_DATE_TIME:
        return DATE_FIELDS | TIME_FIELDS | 1 << OFFSET_FIELD | 1 << TIME_ZONE_FIELD
    return DATE_FIELDS | (TIME_FIELDS if kind == KIND_PLAIN_DATE_TIME else 0)


cdef void start_fields(CalendarFields* fields, int calendar) noexcept nogil:
    memset(fields, 0, sizeof(CalendarFields))
    fields.calendar = calendar


cdef void copy_fields(CalendarFields* fields, TemporalObject* source, int wanted) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-isodatetofields
    cdef CalendarDate date
    cdef int64_t time = source.time
    start_fields(fields, source.calendar)
    if source.kind == KIND_PLAIN_MONTH_DAY:
        wanted &= ~(1 << YEAR_FIELD)
    elif source.kind == KIND_PLAIN_YEAR_MONTH:
        wanted &= ~(1 << DAY_FIELD)
    fields.present = wanted & ~(1 << MONTH_FIELD)
    if wanted & DATE_FIELDS:
        describe_date(source.calendar, source.days, &date)
        fields.numbers[YEAR_FIELD] = date.year.number
        fields.numbers[MONTH_CODE_FIELD] = month_code_of(&date.year, date.month)
        fields.numbers[DAY_FIELD] = date.day
    if wanted & TIME_FIELDS:
        fields.numbers[HOUR_FIELD] = time // NS_PER_HOUR
        fields.numbers[MINUTE_FIELD] = time // NS_PER_MINUTE % 60
        fields.numbers[SECOND_FIELD] = time // NS_PER_SECOND % 60
        fields.numbers[MILLISECOND_FIELD] = time // NS_PER_MILLISECOND % 1000
        fields.numbers[MICROSECOND_FIELD] = time // NS_PER_MICROSECOND % 1000
        fields.numbers[NANOSECOND_FIELD] = time % 1000
    fields.numbers[OFFSET_FIELD] = source.offset * NS_PER_SECOND
    fields.zone = source.zone


# Reading

cdef int convert_field(Isolate* vm, CalendarFields* fields, int field, Key name, Value value) except -1 nogil:
    cdef int64_t* number = &fields.numbers[field]
    cdef bint is_valid = True
    if field == ERA_FIELD:
        fields.era = to_string(vm, value)
    elif field == TIME_ZONE_FIELD:
        fields.zone = to_time_zone(vm, value)
    elif field == MONTH_CODE_FIELD:
        value = to_primitive(vm, value, PREFER_STRING)
        number[0] = parse_month_code(text_of(require_string(vm, value, "month code")))
        is_valid = number[0] >= 0
    elif field == OFFSET_FIELD:
        value = to_primitive(vm, value, PREFER_STRING)
        is_valid = parse_offset(text_of(require_string(vm, value, "UTC offset")), number) != NO_OFFSET
    else:
        number[0] = to_truncated_integer(vm, value)
        is_valid = number[0] > 0 or (field != DAY_FIELD and field != MONTH_FIELD)
    if not is_valid:
        throw_range_error(vm, "%v is not a valid %k", value, name)
    return 0


cdef int contradicted_fields(int given) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-calendarfieldkeystoignore
    # Copied fields never include an era, and so none is dropped.
    return (MONTH_FIELDS if given & MONTH_FIELDS else 0) | (1 << YEAR_FIELD if given & ERA_FIELDS else 0)


cdef int read_fields(Isolate* vm, CalendarFields* fields, Object* source, int wanted, int required) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-preparecalendarfields
    cdef Key[14] names = [
        NAME_day, NAME_era, NAME_eraYear, NAME_hour, NAME_microsecond, NAME_millisecond, NAME_minute, NAME_month,
        NAME_monthCode, NAME_nanosecond, NAME_offset, NAME_second, NAME_timeZone, NAME_year,
    ]
    cdef int field, given = 0
    cdef Value value
    if wanted >> YEAR_FIELD & 1 and has_eras(fields.calendar):
        wanted |= ERA_FIELDS
    while wanted:
        field = trailing_zeros64(wanted)
        wanted &= wanted - 1
        value = get_property(vm, source, names[field])
        if value != UNDEFINED:
            convert_field(vm, fields, field, names[field], value)
            given |= 1 << field
        elif required >> field & 1:
            throw_type_error(vm, "The property %k is required", names[field])
    fields.present = fields.present & ~contradicted_fields(given) | given
    return given


# Resolving

cdef int require_fields(Isolate* vm, CalendarFields* fields, int kind) except -1 nogil:
    cdef bint needs_year = kind != KIND_PLAIN_MONTH_DAY or (
        fields.calendar != ISO_CALENDAR and fields.present & MONTH_FIELDS != 1 << MONTH_CODE_FIELD
    )
    if has_field(fields, ERA_FIELD) != has_field(fields, ERA_YEAR_FIELD):
        throw_type_error(vm, "The properties era and eraYear must be given together")
    if needs_year and not has_field(fields, YEAR_FIELD) and not has_field(fields, ERA_FIELD):
        throw_type_error(vm, "The property year is required")
    if kind != KIND_PLAIN_YEAR_MONTH and not has_field(fields, DAY_FIELD):
        throw_type_error(vm, "The property day is required")
    if not fields.present & MONTH_FIELDS:
        throw_type_error(vm, "The property month or monthCode is required")
    return 0


cdef int resolve_era(Isolate* vm, CalendarFields* fields) except -1 nogil:
    cdef int64_t year
    if not year_from_era(fields.calendar, text_of(fields.era), fields.numbers[ERA_YEAR_FIELD], &year):
        throw_range_error(vm, "The %s calendar has no era %v", calendar_identifier(fields.calendar), fields.era)
    if has_field(fields, YEAR_FIELD) and fields.numbers[YEAR_FIELD] != year:
        throw_range_error(vm, "The year does not agree with the era and eraYear")
    fields.numbers[YEAR_FIELD] = year
    fields.present |= 1 << YEAR_FIELD
    return 0


cdef int resolve_month(Isolate* vm, CalendarFields* fields, CalendarYear* year, bint rejects) except -1 nogil:
    if not has_field(fields, MONTH_CODE_FIELD):
        return constrain_field(vm, fields.numbers[MONTH_FIELD], year.month_count, rejects, "month")
    cdef int code = fields.numbers[MONTH_CODE_FIELD], month = month_from_code(year, code)
    if has_field(fields, MONTH_FIELD) and fields.numbers[MONTH_FIELD] != month:
        throw_range_error(vm, "The month does not agree with the monthCode")
    if rejects and month_code_of(year, month) != code:
        throw_range_error(vm, "The year %v has no such leap month", from_int64(year.number))
    return month


cdef int64_t month_day_from_fields(Isolate* vm, CalendarFields* fields, bint rejects) except NO_DAY nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-calendarmonthdaytoisoreferencedate
    cdef int64_t number = fields.numbers[YEAR_FIELD], day = fields.numbers[DAY_FIELD]
    cdef int code = fields.numbers[MONTH_CODE_FIELD], month
    cdef CalendarYear year
    if fields.calendar == ISO_CALENDAR:
        describe_year(ISO_CALENDAR, number if has_field(fields, YEAR_FIELD) else REFERENCE_YEAR, &year)
    elif has_field(fields, YEAR_FIELD):
        describe_valid_year(vm, fields.calendar, number, &year)
        check_date_range(vm, year.first_day if number > 0 else year.first_day + year_length(&year) - 1)
    else:
        return month_day_reference(vm, fields.calendar, code, day, rejects)
    month = resolve_month(vm, fields, &year, rejects)
    day = constrain_field(vm, day, month_length(&year, month), rejects, "day")
    return month_day_reference(vm, fields.calendar, month_code_of(&year, month), day, rejects)


cdef int64_t day_from_fields(Isolate* vm, CalendarFields* fields, int kind, bint rejects) except NO_DAY nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-calendarresolvefields
    require_fields(vm, fields, kind)
    if has_field(fields, ERA_FIELD):
        resolve_era(vm, fields)
    cdef int code = fields.numbers[MONTH_CODE_FIELD]
    if has_field(fields, MONTH_CODE_FIELD) and not is_valid_month_code(fields.calendar, code):
        throw_range_error(vm, "The %s calendar has no such monthCode", calendar_identifier(fields.calendar))
    if kind == KIND_PLAIN_MONTH_DAY:
        return month_day_from_fields(vm, fields, rejects)
    cdef CalendarYear year
    describe_valid_year(vm, fields.calendar, fields.numbers[YEAR_FIELD], &year)
    cdef int month = resolve_month(vm, fields, &year, rejects)
    if kind == KIND_PLAIN_YEAR_MONTH:
        return day_in_year(&year, month, 1)
    cdef int day = constrain_field(vm, fields.numbers[DAY_FIELD], month_length(&year, month), rejects, "day")
    return check_date_range(vm, day_in_year(&year, month, day))


cdef int64_t time_from_clock_fields(Isolate* vm, CalendarFields* fields, bint rejects) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-regulatetime
    cdef int64_t* numbers = fields.numbers
    cdef int64_t time = constrain_field(vm, numbers[HOUR_FIELD], 23, rejects, "hour")
    time = 60 * time + constrain_field(vm, numbers[MINUTE_FIELD], 59, rejects, "minute")
    time = 60 * time + constrain_field(vm, numbers[SECOND_FIELD], 59, rejects, "second")
    time = 1000 * time + constrain_field(vm, numbers[MILLISECOND_FIELD], 999, rejects, "millisecond")
    time = 1000 * time + constrain_field(vm, numbers[MICROSECOND_FIELD], 999, rejects, "microsecond")
    return 1000 * time + constrain_field(vm, numbers[NANOSECOND_FIELD], 999, rejects, "nanosecond")


cdef int wall_time_from_fields(
    Isolate* vm, CalendarFields* fields, int kind, bint rejects, WallTime* wall
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-interprettemporaldatetimefields
    wall.days = day_from_fields(vm, fields, kind, rejects) if kind_has_calendar(kind) else 0
    wall.time = time_from_clock_fields(vm, fields, rejects) if kind_has_time(kind) else 0
    return 0


cdef TemporalObject* plain_from_fields(Isolate* vm, CalendarFields* fields, int kind, bint rejects) except NULL nogil:
    cdef WallTime wall
    wall_time_from_fields(vm, fields, kind, rejects, &wall)
    return new_plain(vm, kind, wall, fields.calendar)


cdef TemporalObject* plain_from_shared_fields(Isolate* vm, TemporalObject* source, int kind) except NULL nogil:
    cdef CalendarFields fields
    copy_fields(&fields, source, DATE_FIELDS)
    return plain_from_fields(vm, &fields, kind, False)
