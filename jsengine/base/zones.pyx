"""Each zone's transitions are read from ICU once, into a table in which an offset is found in a few nanoseconds.

Tables never change. Threads that need one at the same time each make it, and all but one throw theirs away.
"""

from libc.stdint cimport INT64_MAX, INT64_MIN, int32_t, int64_t, uint16_t, uint32_t
from libc.stdio cimport snprintf
from libc.stdlib cimport getenv, qsort
from libc.string cimport strcmp, strcpy, strlen, strncmp, strstr

from jsengine.base.icu cimport (
    UCAL_DST_OFFSET, UCAL_ZONE_OFFSET, UCAL_ZONE_TYPE_ANY, UCAL_ZONE_TYPE_CANONICAL_LOCATION, U_ZERO_ERROR,
    open_icu_calendar, publish_once, widen_ascii,
)
from jsengine.base.icu_gen cimport (
    ucal_close, ucal_get, ucal_getHostTimeZone, ucal_getIanaTimeZoneID, ucal_getTimeZoneTransitionDate,
    ucal_openTimeZoneIDEnumeration, ucal_setMillis, uenum_close, uenum_next,
)
from jsengine.base.platform cimport atomic_load_pointer, fatal, unlikely
from jsengine.base.reserve cimport make_vital_room, vital_resize, vital_zeroed
from jsengine.base.system cimport epoch_milliseconds, load_time_zone, zone_at
from jsengine.base.text cimport Text, ascii_text, text_at, text_equals

cdef enum:
    # More than ICU allocates to list the zones, or to read one.
    ICU_ROOM = 1 << 20
    MOST_ZONES = 1024
    MOST_TRANSITIONS = 2048
    # Of 194 days each, from FIRST_SECOND to CYCLE_END.
    BUCKET_SHIFT = 24
    BUCKET_COUNT = 1320
    UCAL_TZ_TRANSITION_NEXT = 0
    SECONDS_PER_DAY = 86400


cdef extern from *:
    # The starts of 1800, before any transition; of 2060; and of 2500. From 2100 on, zones repeat with the calendar.
    const int64_t FIRST_SECOND "(-5364662400LL)"
    const int64_t NEAR_END "2840140800LL"
    const int64_t CYCLE_END "16725225600LL"
    const int64_t CYCLE_SECONDS "12622780800LL"

# A stretch of time with one offset and one name. The first starts before all time, and the last after it.
cdef struct Period:
    int64_t start
    int32_t offset
    bint is_summer

# `buckets` has the number of the period in which each one starts.
cdef struct Transitions:
    uint16_t[BUCKET_COUNT] buckets
    int32_t count
    Period[0] periods

cdef struct ZoneList:
    int32_t count
    NamedZone[MOST_ZONES] zones

# ICU has these for the sake of Java and of old programs. IANA does not.
cdef const char* FOREIGN_NAMES = (
    " ACT AET AGT ART AST BET BST CAT CNT CST CTT EAT ECT IET IST JST MIT NET NST PLT PNT PRT PST SST VST "
    "Canada/East-Saskatchewan US/Pacific-New Factory "
)

cdef void* zone_list


# Names

cdef inline int lower_case(int unit) noexcept nogil:
    return unit | 0x20 if c'A' <= unit <= c'Z' else unit


cdef int compare_names(Text given, const char* name) noexcept nogil:
    cdef uint32_t index
    for index in range(given.length):
        if name[index] == 0 or lower_case(text_at(given, index)) != lower_case(name[index]):
            return 1 if name[index] == 0 else lower_case(text_at(given, index)) - lower_case(name[index])
    return -(name[given.length] != 0)


cdef int compare_zones(const void* left, const void* right) noexcept nogil:
    return compare_names(ascii_text((<NamedZone*>left).name), (<NamedZone*>right).name)


cdef bint is_iana_name(const char* name) noexcept nogil:
    cdef char[ZONE_NAME_SIZE + 2] word
    snprintf(word, sizeof(word), " %s ", name)
    return strlen(name) < ZONE_NAME_SIZE and strncmp(name, "SystemV/", 8) != 0 and not strstr(FOREIGN_NAMES, word)


cdef ZoneList* all_zones() noexcept nogil:
    cdef ZoneList* listed = <ZoneList*>atomic_load_pointer(&zone_list)
    if listed != NULL:
        return listed
    cdef int status = U_ZERO_ERROR, number
    make_vital_room(ICU_ROOM)
    cdef void* names = ucal_openTimeZoneIDEnumeration(UCAL_ZONE_TYPE_ANY, NULL, NULL, &status)
    cdef const char* name = uenum_next(names, NULL, &status)
    listed = <ZoneList*>vital_zeroed(sizeof(ZoneList))
    while name != NULL and listed.count < MOST_ZONES:
        if is_iana_name(name):
            strcpy(listed.zones[listed.count].name, name)
            listed.count += 1
        name = uenum_next(names, NULL, &status)
    uenum_close(names)
    if status > U_ZERO_ERROR:
        fatal("jsengine: ICU cannot list the time zones")
    qsort(listed.zones, listed.count, sizeof(NamedZone), compare_zones)
    for number in range(listed.count):
        listed.zones[number].number = number
    return <ZoneList*>publish_once(&zone_list, listed)


cdef int32_t zone_count() noexcept nogil:
    return all_zones().count


cdef NamedZone* zone_by_number(int32_t number) noexcept nogil:
    return &all_zones().zones[number]


cdef NamedZone* find_named_zone(Text name) noexcept nogil:
    cdef ZoneList* listed = all_zones()
    cdef int low = 0, high = listed.count, middle, order
    while low < high:
        middle = (low + high) // 2
        order = compare_names(name, listed.zones[middle].name)
        if order == 0:
            return &listed.zones[middle]
        if order < 0:
            high = middle
        else:
            low = middle + 1
    return NULL


cdef NamedZone* primary_zone(NamedZone* zone) noexcept nogil:
    # https://tc39.es/ecma402/#sec-availablenamedtimezoneidentifiers
    cdef uint16_t[ZONE_NAME_SIZE] given, found
    cdef int status = U_ZERO_ERROR
    cdef int32_t length = ucal_getIanaTimeZoneID(given, widen_ascii(zone.name, given), found, ZONE_NAME_SIZE, &status)
    cdef Text name = Text(&found[0], length if status <= U_ZERO_ERROR else 0, True)
    if text_equals(name, ascii_text("Etc/UTC")) or text_equals(name, ascii_text("Etc/GMT")):
        name = ascii_text("UTC")
    return find_named_zone(name) or zone


# Offsets

cdef Period period_from(void* calendar, double time, int* status) noexcept nogil:
    ucal_setMillis(calendar, time, status)
    cdef int32_t saving = ucal_get(calendar, UCAL_DST_OFFSET, status)
    return Period(<int64_t>time // 1000, (ucal_get(calendar, UCAL_ZONE_OFFSET, status) + saving) // 1000, saving != 0)


cdef Transitions* read_transitions(NamedZone* zone, int64_t end) noexcept nogil:
    """Up to the first one after `end`."""
    cdef Transitions* table = <Transitions*>vital_zeroed(sizeof(Transitions) + MOST_TRANSITIONS * sizeof(Period))
    cdef int status = U_ZERO_ERROR, bucket, count = 1, current = 0
    make_vital_room(ICU_ROOM)
    cdef void* calendar = open_icu_calendar(zone.name, "", &status)
    cdef double time
    table.periods[0] = period_from(calendar, FIRST_SECOND * 1000.0, &status)
    while table.periods[count - 1].start < end and count < MOST_TRANSITIONS - 1:
        if not ucal_getTimeZoneTransitionDate(calendar, UCAL_TZ_TRANSITION_NEXT, &time, &status):
            break
        table.periods[count] = period_from(calendar, time, &status)
        count += 1
    ucal_close(calendar)
    if status > U_ZERO_ERROR:
        fatal("jsengine: ICU cannot read a time zone")
    table.count, table.periods[0].start, table.periods[count].start = count, INT64_MIN, INT64_MAX
    for bucket in range(<int>BUCKET_COUNT):
        while table.periods[current + 1].start <= FIRST_SECOND + (<int64_t>bucket << BUCKET_SHIFT):
            current += 1
        table.buckets[bucket] = current
    return <Transitions*>vital_resize(table, sizeof(Transitions) + (count + 1) * sizeof(Period))


cdef inline int64_t cycles_beyond(int64_t second) noexcept nogil:
    """What to take from an instant for it to lie in a table, in seconds."""
    return 0 if second < CYCLE_END else ((second - CYCLE_END) // CYCLE_SECONDS + 1) * CYCLE_SECONDS


cdef inline Period* period_at(NamedZone* zone, int64_t second) noexcept nogil:
    cdef void** place = &zone.near if second < NEAR_END else &zone.far
    cdef Transitions* table = <Transitions*>atomic_load_pointer(place)
    if unlikely(table == NULL):
        table = <Transitions*>publish_once(place, read_transitions(zone, NEAR_END if second < NEAR_END else CYCLE_END))
    second -= cycles_beyond(second)
    cdef Period* period = &table.periods[table.buckets[max(second - FIRST_SECOND, 0) >> BUCKET_SHIFT]]
    while period[1].start <= second:
        period += 1
    return period


cdef int32_t offset_in_zone(NamedZone* zone, int64_t second) noexcept nogil:
    return period_at(zone, second).offset


cdef bint is_summer_time(NamedZone* zone, int64_t second) noexcept nogil:
    return period_at(zone, second).is_summer


cdef bint find_next_transition(NamedZone* zone, int64_t second, int64_t* found) noexcept nogil:
    cdef int32_t offset = offset_in_zone(zone, second)
    cdef int64_t start
    while True:
        start = period_at(zone, second)[1].start
        if start == INT64_MAX:
            return False
        second = found[0] = start + cycles_beyond(second)
        if offset_in_zone(zone, second) != offset:
            return True


cdef bint find_previous_transition(NamedZone* zone, int64_t second, int64_t* found) noexcept nogil:
    cdef Period* period
    while True:
        period = period_at(zone, second - 1)
        if period.start == INT64_MIN:
            return False
        # The last transition of a zone that has given them up does not come round again.
        second = found[0] = period.start + (0 if period[1].start == INT64_MAX else cycles_beyond(second - 1))
        if period[-1].offset != period.offset:
            return True


# Zones that are an offset

cdef inline int two_digits(Text text, uint32_t index, int limit) noexcept nogil:
    cdef uint32_t tens = text_at(text, index) - <uint32_t>c'0', ones = text_at(text, index + 1) - <uint32_t>c'0'
    return <int>(tens * 10 + ones) if tens < 10 and ones < 10 and tens * 10 + ones < <uint32_t>limit else -1


cdef bint parse_zone_offset(Text text, int32_t* offset) noexcept nogil:
    if text.length not in (3, 5, 6) or text_at(text, 0) not in (c'+', c'-'):
        return False
    cdef int hours = two_digits(text, 1, 24)
    cdef int minutes = 0 if text.length == 3 else two_digits(text, text.length - 2, 60)
    offset[0] = (hours * 60 + minutes) * (60 if text_at(text, 0) == c'+' else -60)
    return hours >= 0 and minutes >= 0 and (text.length != 6 or text_at(text, 3) == c':')


cdef char* write_zone_offset(int32_t offset, char* out) noexcept nogil:
    cdef int minutes = max(offset, -offset) // 60
    snprintf(out, ZONE_NAME_SIZE, "%c%02d:%02d", c'-' if offset <= -60 else c'+', minutes // 60, minutes % 60)
    return out


# The process's zone

cdef bint process_zone_is_utc() noexcept nogil:
    cdef char[ZONE_NAME_SIZE] name
    cdef const char* variable = getenv("TZ")
    if variable != NULL:
        return variable[0] == 0 or strcmp(variable, "UTC") == 0
    load_time_zone()
    return zone_at(0, name, sizeof(name)) == 0 and strcmp(name, "UTC") == 0


cdef bint follows_system(NamedZone* zone, int64_t now) noexcept nogil:
    cdef int64_t day
    for day in range(366):
        if offset_in_zone(zone, now + day * SECONDS_PER_DAY) != zone_at(now + day * SECONDS_PER_DAY, NULL, 0):
            return False
    return True


cdef NamedZone* zone_like_system(int64_t now) noexcept nogil:
    """For a TZ that spells out its rules, as in CET-1CEST,M3.5.0,M10.5.0/3."""
    cdef int32_t first = zone_at(now, NULL, 0), second = zone_at(now + 183 * SECONDS_PER_DAY, NULL, 0)
    cdef int32_t standard = min(first, second) * 1000
    cdef int status = U_ZERO_ERROR
    cdef NamedZone* zone = NULL
    cdef void* names = ucal_openTimeZoneIDEnumeration(UCAL_ZONE_TYPE_CANONICAL_LOCATION, NULL, &standard, &status)
    cdef const char* name = uenum_next(names, NULL, &status) if first != second else NULL
    while name != NULL and zone == NULL:
        zone = find_named_zone(ascii_text(name))
        if zone != NULL and not follows_system(zone, now):
            zone = NULL
        name = uenum_next(names, NULL, &status)
    uenum_close(names)
    return zone


cdef char* write_process_zone(char* out) noexcept nogil:
    cdef uint16_t[ZONE_NAME_SIZE] units
    cdef int status = U_ZERO_ERROR
    cdef int64_t now = epoch_milliseconds() // 1000
    cdef const char* variable = getenv("TZ")
    cdef NamedZone* zone = NULL
    cdef int32_t length
    if variable != NULL:
        # A name is taken at its word, since the C library may have no file for it.
        variable = strstr(variable, "zoneinfo/") + 9 if strstr(variable, "zoneinfo/") else variable
        zone = find_named_zone(ascii_text(variable + (variable[0] == c':')))
    if zone == NULL:
        load_time_zone()
        length = ucal_getHostTimeZone(units, ZONE_NAME_SIZE, &status)
        zone = find_named_zone(Text(&units[0], length if status <= U_ZERO_ERROR else 0, True))
        if zone == NULL or (variable != NULL and not follows_system(zone, now)):
            zone = zone_like_system(now)
    if zone != NULL:
        return strcpy(out, primary_zone(zone).name)
    return write_zone_offset(zone_at(now, NULL, 0), out) if zone_at(now, NULL, 0) else strcpy(out, "UTC")
