"""A getter's variant is its class's kind, plus its property times 256."""

from libc.stdint cimport int32_t, int64_t

from jsengine.base.gregorian cimport GregorianDate, day_from_gregorian, floor_modulo, gregorian_from_day
from jsengine.builtins.define cimport define_accessor
from jsengine.builtins.temporal.arguments cimport epoch_nanoseconds_value
from jsengine.builtins.temporal.calendar_years cimport (
    CalendarDate, ISO_CALENDAR, describe_date, is_leap_year, month_length, year_length,
)
from jsengine.builtins.temporal.calendars cimport calendar_identifier, era_of_date, has_eras, month_code_of
from jsengine.builtins.temporal.formatting cimport month_code_string, offset_string
from jsengine.builtins.temporal.objects cimport epoch_milliseconds_of, epoch_time_of
from jsengine.builtins.temporal.prototypes cimport own_variant, this_temporal
from jsengine.builtins.temporal.time_zones cimport start_of_day
from jsengine.builtins.temporal.units cimport (
    HOUR_UNIT, NS_PER_HOUR, NS_PER_SECOND, Nanoseconds, TemporalUnit, exact_quotient, unit_length, units_in_next,
)
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.temporal_cells_gen cimport (
    KIND_INSTANT, KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_MONTH_DAY, KIND_PLAIN_TIME, KIND_PLAIN_YEAR_MONTH,
    KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport UNDEFINED, from_bool, from_int, from_int64, from_number
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.isolate cimport Arguments, Entry, Isolate

cdef enum:
    GET_CALENDAR_ID
    GET_TIME_ZONE_ID
    GET_ERA
    GET_ERA_YEAR
    GET_YEAR
    GET_MONTH
    GET_MONTH_CODE
    GET_DAY
    GET_HOUR
    GET_MINUTE
    GET_SECOND
    GET_MILLISECOND
    GET_MICROSECOND
    GET_NANOSECOND
    GET_EPOCH_MILLISECONDS
    GET_EPOCH_NANOSECONDS
    GET_DAY_OF_WEEK
    GET_DAY_OF_YEAR
    GET_WEEK_OF_YEAR
    GET_YEAR_OF_WEEK
    GET_HOURS_IN_DAY
    GET_DAYS_IN_WEEK
    GET_DAYS_IN_MONTH
    GET_DAYS_IN_YEAR
    GET_MONTHS_IN_YEAR
    GET_IN_LEAP_YEAR
    GET_OFFSET_NANOSECONDS
    GET_OFFSET
    GETTER_COUNT

# Sets of classes, with a bit for each kind.
cdef enum:
    ZONED = 1 << KIND_ZONED_DATE_TIME - KIND_PLAIN_DATE
    WITH_DATE = ZONED | 1 | 1 << KIND_PLAIN_DATE_TIME - KIND_PLAIN_DATE
    WITH_YEAR = WITH_DATE | 1 << KIND_PLAIN_YEAR_MONTH - KIND_PLAIN_DATE
    WITH_DAY = WITH_DATE | 1 << KIND_PLAIN_MONTH_DAY - KIND_PLAIN_DATE
    WITH_CLOCK = ZONED | 1 << KIND_PLAIN_DATE_TIME - KIND_PLAIN_DATE | 1 << KIND_PLAIN_TIME - KIND_PLAIN_DATE
    EXACT = ZONED | 1 << KIND_INSTANT - KIND_PLAIN_DATE

cdef enum:
    THURSDAY = 4

cdef struct Getter:
    const char* name
    Entry entry
    int classes


cdef inline int day_of_week(int64_t day) noexcept nogil:
    return floor_modulo(day + THURSDAY - 1, 7) + 1


cdef Value get_date_part(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-calendarisotodate
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef int part = own_variant(args)
    cdef CalendarDate date
    cdef int64_t era_year
    cdef const char* era
    describe_date(source.calendar, source.days, &date)
    if part == GET_YEAR:
        return from_int(<int32_t>date.year.number)
    if part == GET_MONTH:
        return from_int(date.month)
    if part == GET_DAY:
        return from_int(date.day)
    if part == GET_MONTH_CODE:
        return month_code_string(vm, month_code_of(&date.year, date.month))
    if part == GET_DAY_OF_YEAR:
        return from_int(source.days - date.year.first_day + 1)
    if part == GET_DAYS_IN_MONTH:
        return from_int(month_length(&date.year, date.month))
    if part == GET_DAYS_IN_YEAR:
        return from_int(year_length(&date.year))
    if part == GET_MONTHS_IN_YEAR:
        return from_int(date.year.month_count)
    if part == GET_IN_LEAP_YEAR:
        return from_bool(is_leap_year(&date.year))
    if not has_eras(source.calendar):
        return UNDEFINED
    era = era_of_date(&date, &era_year)
    return <Value>ascii_key(vm, era) if part == GET_ERA else from_int64(era_year)


cdef Value get_date_number(Isolate* vm, Arguments* args) except NULL nogil:
    """The year, month or day, which the ISO calendar gives without describing the whole year."""
    cdef TemporalObject* source = this_temporal(vm, args)
    if source.calendar != ISO_CALENDAR:
        return get_date_part(vm, args)
    cdef int part = own_variant(args)
    cdef GregorianDate date = gregorian_from_day(source.days)
    return from_int(date.year if part == GET_YEAR else date.month if part == GET_MONTH else date.day)


cdef Value get_week_part(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-isoweekofyear: a week belongs to the year of its Thursday.
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef int part = own_variant(args)
    if part == GET_DAYS_IN_WEEK:
        return from_int(7)
    if part == GET_DAY_OF_WEEK:
        return from_int(day_of_week(source.days))
    if source.calendar != ISO_CALENDAR:
        return UNDEFINED
    cdef int64_t thursday = source.days + THURSDAY - day_of_week(source.days)
    cdef int32_t year = gregorian_from_day(thursday).year
    return from_int(year if part == GET_YEAR_OF_WEEK else (thursday - day_from_gregorian(year, 1, 1)) // 7 + 1)


cdef Value get_clock_part(Isolate* vm, Arguments* args) except NULL nogil:
    cdef TemporalUnit unit = HOUR_UNIT + own_variant(args) - GET_HOUR
    return from_int(this_temporal(vm, args).time // unit_length(unit) % units_in_next(unit))


cdef Value get_other_part(Isolate* vm, Arguments* args) except NULL nogil:
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef int part = own_variant(args)
    cdef Nanoseconds start
    if part == GET_EPOCH_MILLISECONDS:
        return from_int64(epoch_milliseconds_of(source))
    if part == GET_EPOCH_NANOSECONDS:
        return epoch_nanoseconds_value(vm, epoch_time_of(source))
    if part == GET_CALENDAR_ID:
        return <Value>ascii_key(vm, calendar_identifier(source.calendar))
    if part == GET_TIME_ZONE_ID:
        return <Value>source.zone.identifier
    if part == GET_OFFSET_NANOSECONDS:
        return from_int64(source.offset * NS_PER_SECOND)
    if part == GET_OFFSET:
        return offset_string(vm, source.offset * NS_PER_SECOND)
    start = start_of_day(vm, source.zone, source.days)
    return from_number(exact_quotient(start_of_day(vm, source.zone, source.days + 1) - start, NS_PER_HOUR))


cdef void define_temporal_getters(Isolate* vm, Object* prototype, int kind) noexcept nogil:
    cdef Getter[28] getters = [
        Getter("calendarId", get_other_part, WITH_YEAR | WITH_DAY),
        Getter("timeZoneId", get_other_part, ZONED),
        Getter("era", get_date_part, WITH_YEAR),
        Getter("eraYear", get_date_part, WITH_YEAR),
        Getter("year", get_date_number, WITH_YEAR),
        Getter("month", get_date_number, WITH_YEAR),
        Getter("monthCode", get_date_part, WITH_YEAR | WITH_DAY),
        Getter("day", get_date_number, WITH_DAY),
        Getter("hour", get_clock_part, WITH_CLOCK),
        Getter("minute", get_clock_part, WITH_CLOCK),
        Getter("second", get_clock_part, WITH_CLOCK),
        Getter("millisecond", get_clock_part, WITH_CLOCK),
        Getter("microsecond", get_clock_part, WITH_CLOCK),
        Getter("nanosecond", get_clock_part, WITH_CLOCK),
        Getter("epochMilliseconds", get_other_part, EXACT),
        Getter("epochNanoseconds", get_other_part, EXACT),
        Getter("dayOfWeek", get_week_part, WITH_DATE),
        Getter("dayOfYear", get_date_part, WITH_DATE),
        Getter("weekOfYear", get_week_part, WITH_DATE),
        Getter("yearOfWeek", get_week_part, WITH_DATE),
        Getter("hoursInDay", get_other_part, ZONED),
        Getter("daysInWeek", get_week_part, WITH_DATE),
        Getter("daysInMonth", get_date_part, WITH_YEAR),
        Getter("daysInYear", get_date_part, WITH_YEAR),
        Getter("monthsInYear", get_date_part, WITH_YEAR),
        Getter("inLeapYear", get_date_part, WITH_YEAR),
        Getter("offsetNanoseconds", get_other_part, ZONED),
        Getter("offset", get_other_part, ZONED),
    ]
    cdef int part
    for part in range(GETTER_COUNT):
        if getters[part].classes >> kind - KIND_PLAIN_DATE & 1:
            define_accessor(vm, prototype, getters[part].name, getters[part].entry, NULL).variant = kind | part << 8
