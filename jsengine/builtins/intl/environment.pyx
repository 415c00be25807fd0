"""A realm asks its host for its locale and zone when it first needs them, and then keeps to them."""

from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.stdio cimport snprintf
from libc.string cimport strcmp

from jsengine.base.icu cimport U_MEMORY_ALLOCATION_ERROR, U_ZERO_ERROR, icu_is_loaded, only_if, open_icu_calendar
from jsengine.base.icu_gen cimport u_errorName, ucal_close, ucal_getTimeZoneDisplayName
from jsengine.base.language_tags cimport LOCALE_SIZE, write_icu_locale
from jsengine.base.limits cimport EXCESS_MEMORY
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, ascii_text, text_at, text_equals
from jsengine.base.zones cimport (
    LocalZone, NamedZone, ZONE_NAME_SIZE, find_named_zone, find_next_transition, find_previous_transition,
    is_summer_time, offset_in_zone, parse_zone_offset, primary_zone, write_zone_offset,
)
from jsengine.heap.core_cells_gen cimport String, Value, Vector
from jsengine.heap.heap cimport allocate
from jsengine.heap.intl_cells_gen cimport KIND_TIME_ZONE, TimeZone
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.intrinsics_gen cimport ENVIRONMENT, ROOT_INTL_SERVICES, ROOT_TIME_ZONES
from jsengine.objects.isolate cimport Isolate, get_root, intrinsic, set_intrinsic, set_root, store
from jsengine.objects.string cimport new_ascii_string, new_string, text_of
from jsengine.objects.vector cimport grow_vector, new_old_vector
from jsengine.runtime.errors cimport throw_range_error

cdef enum:
    # ROOT_TIME_ZONES has UTC, and then the named zones that were used, by their numbers.
    ZONE_CACHE_SIZE = 1025
    LONGEST_NAME = 160
    UCAL_STANDARD = 0
    UCAL_DST = 2

cdef SettingReader read_setting


cdef void install_environment(Isolate* vm) noexcept nogil:
    set_intrinsic(vm, ENVIRONMENT, new_old_vector(vm, ENVIRONMENT_SIZE))


cdef void set_setting_reader(SettingReader reader) noexcept nogil:
    global read_setting
    read_setting = reader


cdef void forget_environment(Isolate* vm) noexcept nogil:
    set_intrinsic(vm, ENVIRONMENT, NULL)
    set_root(vm, ROOT_TIME_ZONES, NULL)
    set_root(vm, ROOT_INTL_SERVICES, NULL)


cdef void* keep_in_realm(Isolate* vm, int item, void* value) noexcept nogil:
    cdef Vector* environment = <Vector*>intrinsic(vm, ENVIRONMENT)
    store(vm, environment, &environment.items[item], value)
    return value


cdef int require_icu(Isolate* vm) except -1 nogil:
    if unlikely(not icu_is_loaded()):
        read_setting(vm, HOST_LOADS_ICU)
    return 0


cdef int check_icu(Isolate* vm, int status) except -1 nogil:
    if status == U_MEMORY_ALLOCATION_ERROR:
        return vm.heap.limits.exceed(&vm.heap.limits, EXCESS_MEMORY)
    if status > U_ZERO_ERROR:
        throw_range_error(vm, "ICU cannot do this: %s", u_errorName(status))
    return 0


cdef String* context_locale(Isolate* vm) except NULL nogil:
    cdef Value tag = recalled_in_realm(vm, DEFAULT_LOCALE)
    if tag == NULL:
        tag = read_setting(vm, HOST_LOCALE)
        tag = <Value>keep_in_realm(vm, DEFAULT_LOCALE, intern_text(vm, text_of(<String*>tag)))
    return <String*>tag


# Zones

cdef TimeZone* new_zone(Isolate* vm, const char* identifier, const char* primary, NamedZone* named) noexcept nogil:
    cdef TimeZone* zone = <TimeZone*>allocate(&vm.heap, KIND_TIME_ZONE, sizeof(TimeZone))
    zone.identifier, zone.primary = intern_text(vm, ascii_text(identifier)), intern_text(vm, ascii_text(primary))
    zone.is_fixed, zone.is_offset, zone.offset = named == NULL, False, 0
    zone.named = named
    return zone


cdef TimeZone* cached_zone(Isolate* vm, NamedZone* named) noexcept nogil:
    """NULL stands for UTC."""
    cdef Vector* zones = <Vector*>get_root(vm, ROOT_TIME_ZONES)
    cdef size_t number = named.number + 1 if named != NULL else 0
    cdef const char* primary = "UTC"
    cdef const char* name = "UTC"
    if unlikely(zones == NULL or zones.capacity <= number):
        zones = grow_vector(vm, zones, ZONE_CACHE_SIZE if number else 1, NULL)
        set_root(vm, ROOT_TIME_ZONES, zones)
    if unlikely(zones.items[number] == NULL):
        if named != NULL:
            name, primary = named.name, primary_zone(named).name
        store(vm, zones, &zones.items[number], new_zone(vm, name, primary, named if strcmp(primary, "UTC") else NULL))
    return <TimeZone*>zones.items[number]


cdef TimeZone* utc_zone(Isolate* vm) noexcept nogil:
    return cached_zone(vm, NULL)


cdef TimeZone* offset_zone(Isolate* vm, int32_t offset) noexcept nogil:
    cdef char[ZONE_NAME_SIZE] name
    write_zone_offset(offset, name)
    cdef TimeZone* zone = new_zone(vm, name, name, NULL)
    zone.is_offset, zone.offset = True, offset
    return zone


cdef Value find_time_zone(Isolate* vm, Text identifier) except NULL nogil:
    cdef int32_t offset
    if identifier.length == 3 and text_equals(identifier, ascii_text("UTC")):
        return <Value>utc_zone(vm)
    if parse_zone_offset(identifier, &offset):
        return <Value>offset_zone(vm, offset)
    require_icu(vm)
    cdef NamedZone* named = find_named_zone(identifier)
    return <Value>cached_zone(vm, named) if named != NULL else UNDEFINED


cdef TimeZone* context_zone(Isolate* vm) except NULL nogil:
    cdef Value zone = recalled_in_realm(vm, DEFAULT_ZONE)
    if unlikely(zone == NULL):
        zone = read_setting(vm, HOST_TIME_ZONE)
        zone = <Value>keep_in_realm(vm, DEFAULT_ZONE, find_time_zone(vm, text_of(<String*>zone)))
    return <TimeZone*>zone


cdef inline NamedZone* named_zone_of(Isolate* vm, TimeZone* zone) except NULL nogil:
    if unlikely(zone.named == NULL):
        require_icu(vm)
        zone.named = find_named_zone(text_of(zone.identifier))
        if zone.named == NULL:
            throw_range_error(vm, "Invalid time zone specified: %t", zone.identifier)
    return <NamedZone*>zone.named


cdef int32_t zone_offset_at(Isolate* vm, TimeZone* zone, int64_t second) except NO_ZONE_OFFSET nogil:
    return zone.offset if zone.is_fixed else offset_in_zone(named_zone_of(vm, zone), second)


cdef bint next_zone_transition(Isolate* vm, TimeZone* zone, int64_t second, int64_t* found) except -1 nogil:
    return not zone.is_fixed and find_next_transition(named_zone_of(vm, zone), second, found)


cdef bint previous_zone_transition(Isolate* vm, TimeZone* zone, int64_t second, int64_t* found) except -1 nogil:
    return not zone.is_fixed and find_previous_transition(named_zone_of(vm, zone), second, found)


cdef int read_local_zone(Isolate* vm, LocalZone* local) except -1 nogil:
    cdef TimeZone* zone = <TimeZone*>recalled_in_realm(vm, DEFAULT_ZONE)
    if unlikely(zone == NULL):
        zone = context_zone(vm)
    local[0] = LocalZone(<NamedZone*>zone.named, zone.offset)
    return 0


cdef char* write_icu_zone(Text name, char* out) noexcept nogil:
    snprintf(out, ZONE_NAME_SIZE, "%s%.*s", only_if(text_at(name, 0) < c'A', "GMT"), name.length, name.data)
    return out


cdef String* read_zone_name(Isolate* vm, TimeZone* zone, bint is_summer) except NULL nogil:
    cdef char[ZONE_NAME_SIZE] identifier
    cdef char[LOCALE_SIZE] locale
    cdef uint16_t[LONGEST_NAME] name
    cdef int status = U_ZERO_ERROR
    cdef Text tag = text_of(context_locale(vm))
    if text_equals(tag, ascii_text("en-US")) and text_equals(text_of(zone.identifier), ascii_text("UTC")):
        # Most servers are like this, and need not load ICU to print a date.
        return new_ascii_string(vm, "Coordinated Universal Time")
    require_icu(vm)
    write_icu_locale(tag, locale)
    cdef void* calendar = open_icu_calendar(write_icu_zone(text_of(zone.identifier), identifier), "", &status)
    cdef int style = UCAL_DST if is_summer else UCAL_STANDARD
    cdef int32_t length = ucal_getTimeZoneDisplayName(calendar, style, locale, name, LONGEST_NAME, &status)
    ucal_close(calendar)
    check_icu(vm, status)
    return new_string(vm, Text(&name[0], length, True))


cdef String* local_zone_name(Isolate* vm, int64_t second) except NULL nogil:
    cdef TimeZone* zone = context_zone(vm)
    cdef bint is_summer = not zone.is_fixed and is_summer_time(named_zone_of(vm, zone), second)
    cdef int item = SUMMER_NAME if is_summer else STANDARD_NAME
    if recalled_in_realm(vm, item) == NULL:
        keep_in_realm(vm, item, read_zone_name(vm, zone, is_summer))
    return <String*>recalled_in_realm(vm, item)
