"""https://tc39.es/proposal-temporal/#sec-temporal-timezone-abstract-ops"""

from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.text cimport Text, text_at, text_equals
from jsengine.builtins.intl.environment cimport (
    NO_ZONE_OFFSET, find_time_zone, next_zone_transition, offset_zone, utc_zone, zone_offset_at,
)
from jsengine.builtins.temporal.arguments cimport require_string
from jsengine.builtins.temporal.calendars cimport calendar_date_add
from jsengine.builtins.temporal.duration_records cimport InternalDuration, sign_of_date_duration
from jsengine.builtins.temporal.objects cimport epoch_time_of
from jsengine.builtins.temporal.parsing cimport (
    ANY_TEMPORAL_SYNTAX, NO_OFFSET, OFFSET_IN_MINUTES, OffsetForm, ParsedDateTime, UTC_DESIGNATOR, is_zone_name,
    parse_date_time, parse_offset,
)
from jsengine.builtins.temporal.units cimport (
    MINUTE_UNIT, NO_TIME, NS_PER_SECOND, Nanoseconds, SECONDS_PER_DAY, TOWARDS_HALF_EXPAND, WallTime,
    is_valid_epoch_time, join_wall_time, round_to_increment, split_wall_time,
)
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport KIND_ZONED_DATE_TIME, TemporalObject
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.objects.intrinsics_gen cimport ROOT_RECENT_ZONES
from jsengine.objects.isolate cimport Isolate, get_root, set_root, store
from jsengine.objects.string cimport text_of
from jsengine.objects.vector cimport new_old_vector
from jsengine.runtime.errors cimport throw_range_error

cdef enum:
    RECENT_ZONE_COUNT = 64

# The exact times at which a zone's clocks show one wall-clock time, in order, and the offsets on either side of them.
cdef struct Candidates:
    int count
    Nanoseconds[2] times
    int64_t offset_before
    int64_t offset_after


cdef inline Value* recent_zone_slot(Isolate* vm, Text identifier) noexcept nogil:
    if get_root(vm, ROOT_RECENT_ZONES) == NULL:
        set_root(vm, ROOT_RECENT_ZONES, new_old_vector(vm, RECENT_ZONE_COUNT))
    cdef uint32_t length = identifier.length
    cdef uint32_t mixed = length + 3 * text_at(identifier, length - 1) + 7 * text_at(identifier, length * 3 // 4)
    return &(<Vector*>get_root(vm, ROOT_RECENT_ZONES)).items[mixed % RECENT_ZONE_COUNT]


cdef TimeZone* recent_zone(Isolate* vm, Text identifier) noexcept nogil:
    """Programs name a few zones again and again. Gives NULL for any other."""
    cdef TimeZone* zone = <TimeZone*>recent_zone_slot(vm, identifier)[0] if identifier.length else NULL
    return zone if zone != NULL and text_equals(identifier, text_of(zone.identifier)) else NULL


cdef TimeZone* zone_from_identifier(Isolate* vm, Text identifier, Value source) except NULL nogil:
    cdef Value zone = <Value>recent_zone(vm, identifier)
    if zone == NULL:
        zone = find_time_zone(vm, identifier)
        if zone == UNDEFINED:
            throw_range_error(vm, "Unknown time zone in %v", source)
        store(vm, get_root(vm, ROOT_RECENT_ZONES), recent_zone_slot(vm, identifier), zone)
    return <TimeZone*>zone


cdef TimeZone* to_time_zone(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-totemporaltimezoneidentifier
    if has_kind(value, KIND_ZONED_DATE_TIME):
        return (<TemporalObject*>value).zone
    cdef Text text = text_of(require_string(vm, value, "time zone"))
    cdef TimeZone* known = recent_zone(vm, text)
    cdef ParsedDateTime parsed
    if known != NULL:
        return known
    if parse_offset(text, &parsed.offset) == OFFSET_IN_MINUTES or is_zone_name(vm, text):
        return zone_from_identifier(vm, text, value)
    if parse_date_time(vm, text, ANY_TEMPORAL_SYNTAX, &parsed):
        if parsed.zone.length:
            return zone_from_identifier(vm, parsed.zone, value)
        if parsed.offset_form == UTC_DESIGNATOR:
            return utc_zone(vm)
        if parsed.offset_form == OFFSET_IN_MINUTES:
            return offset_zone(vm, parsed.offset // NS_PER_SECOND)
    return <TimeZone*>throw_range_error(vm, "Invalid time zone: %v", value)


cdef Nanoseconds check_epoch_time(Isolate* vm, Nanoseconds time) except NO_TIME nogil:
    if not is_valid_epoch_time(time):
        throw_range_error(vm, "The time is outside the range of Temporal")
    return time


cdef inline int64_t second_of(WallTime wall) noexcept nogil:
    return wall.days * SECONDS_PER_DAY + wall.time // NS_PER_SECOND


cdef int32_t offset_at(Isolate* vm, TimeZone* zone, Nanoseconds time) except NO_ZONE_OFFSET nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-getoffsetnanosecondsfor
    return zone_offset_at(vm, zone, second_of(split_wall_time(time)))


cdef inline Nanoseconds time_at_offset(Isolate* vm, WallTime wall, int64_t offset) except NO_TIME nogil:
    return check_epoch_time(vm, join_wall_time(wall.days, wall.time - offset * NS_PER_SECOND))


cdef int find_candidates(Isolate* vm, TimeZone* zone, WallTime wall, Candidates* found) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-getpossibleepochnanoseconds
    # No offset is as long as a day, and no zone has changed its offset twice in two days.
    cdef int64_t second = second_of(wall), offset
    found.count = 0
    found.offset_before = zone_offset_at(vm, zone, second - SECONDS_PER_DAY)
    found.offset_after = zone_offset_at(vm, zone, second + SECONDS_PER_DAY)
    cdef bint is_steady = found.offset_before == found.offset_after
    cdef int side
    for side in range(1 if is_steady else 2):
        offset = found.offset_after if side else found.offset_before
        if is_steady or zone_offset_at(vm, zone, second - offset) == offset:
            found.times[found.count] = time_at_offset(vm, wall, offset)
            found.count += 1
    return 0


cdef Nanoseconds epoch_time_for(
    Isolate* vm, TimeZone* zone, WallTime wall, Disambiguation choice
) except NO_TIME nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-disambiguatepossibleepochnanoseconds
    cdef Candidates found
    find_candidates(vm, zone, wall, &found)
    if found.count != 1 and choice == CHOOSE_NONE:
        if found.count:
            throw_range_error(vm, "That wall-clock time occurs twice in %t", zone.identifier)
        throw_range_error(vm, "That wall-clock time is skipped in %t", zone.identifier)
    if found.count:
        return found.times[found.count - 1 if choice == CHOOSE_LATER else 0]
    return time_at_offset(vm, wall, found.offset_after if choice == CHOOSE_EARLIER else found.offset_before)


cdef Nanoseconds start_of_day(Isolate* vm, TimeZone* zone, int64_t day) except NO_TIME nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-getstartofday
    cdef Candidates found
    cdef int64_t second
    find_candidates(vm, zone, WallTime(day, 0), &found)
    if found.count:
        return found.times[0]
    next_zone_transition(vm, zone, (day - 1) * SECONDS_PER_DAY, &second)
    return check_epoch_time(vm, <Nanoseconds>second * NS_PER_SECOND)


cdef Nanoseconds interpret_offset(
    Isolate* vm, TimeZone* zone, WallTime wall, OffsetForm form, int64_t offset, OffsetUse use, Disambiguation choice
) except NO_TIME nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-interpretisodatetimeoffset
    cdef Nanoseconds local = join_wall_time(wall.days, wall.time), actual
    cdef Candidates found
    cdef int index
    if form == NO_OFFSET or (form != UTC_DESIGNATOR and use == IGNORE_OFFSET):
        return epoch_time_for(vm, zone, wall, choice)
    if form == UTC_DESIGNATOR or use == USE_OFFSET:
        return check_epoch_time(vm, local - offset)
    check_epoch_time(vm, join_wall_time(wall.days, 0))
    find_candidates(vm, zone, wall, &found)
    for index in range(found.count):
        actual = local - found.times[index]
        if form == OFFSET_IN_MINUTES:
            actual = round_to_increment(actual, MINUTE_UNIT, 1, TOWARDS_HALF_EXPAND)
        if actual == offset:
            return found.times[index]
    if use == REQUIRE_OFFSET:
        throw_range_error(vm, "%t does not have that offset at that time", zone.identifier)
    return epoch_time_for(vm, zone, wall, choice)


cdef Nanoseconds add_to_zoned(
    Isolate* vm, TemporalObject* start, InternalDuration duration, bint rejects
) except NO_TIME nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-addzoneddatetime
    cdef Nanoseconds time = epoch_time_of(start)
    cdef int64_t day
    if sign_of_date_duration(duration.date):
        day = calendar_date_add(vm, start.calendar, start.days, duration.date, rejects)
        time = epoch_time_for(vm, start.zone, WallTime(day, start.time), CHOOSE_COMPATIBLE)
    return check_epoch_time(vm, time + duration.time)
