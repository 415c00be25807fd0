"""What Date, Intl and Temporal share: ICU itself, time zones, and the locale and zone of the current context.

An instant is in whole seconds since 1970, and an offset in seconds ahead of UTC.
"""

from libc.stdint cimport int32_t, int64_t

from jsengine.base.text cimport Text
from jsengine.base.zones cimport LocalZone
from jsengine.heap.core_cells_gen cimport String, Value, Vector
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.objects.intrinsics_gen cimport ENVIRONMENT
from jsengine.objects.isolate cimport Isolate

cdef enum:
    NO_ZONE_OFFSET = 1000000

# The items of a realm's ENVIRONMENT, each NULL until it is needed.
cdef enum:
    DEFAULT_LOCALE
    DEFAULT_ZONE
    STANDARD_NAME
    SUMMER_NAME
    # The `locales` that localeCompare was last given with no options, and its service.
    LAST_COMPARED_LOCALES
    LAST_COLLATOR
    # Of `{type, value}`.
    PART_SHAPE
    ENVIRONMENT_SIZE

cdef enum HostSetting:
    HOST_LOADS_ICU
    HOST_LOCALE
    HOST_TIME_ZONE

# Gives the locale or zone that the context was made with, as a checked string.
ctypedef Value (*SettingReader)(Isolate* vm, HostSetting setting) except NULL nogil


cdef inline Value recalled_in_realm(Isolate* vm, int item) noexcept nogil:
    cdef Vector* environment = <Vector*>vm.realm.intrinsics[ENVIRONMENT]
    return environment.items[item] if environment != NULL else NULL


cdef void* keep_in_realm(Isolate* vm, int item, void* value) noexcept nogil
cdef void install_environment(Isolate* vm) noexcept nogil
cdef void set_setting_reader(SettingReader reader) noexcept nogil
# Before a snapshot is taken, whose copies have keywords of their own.
cdef void forget_environment(Isolate* vm) noexcept nogil

# Comes before any call of ICU's.
cdef int require_icu(Isolate* vm) except -1 nogil
# Throws if a UErrorCode is a failure.
cdef int check_icu(Isolate* vm, int status) except -1 nogil

# An interned canonical tag.
cdef String* context_locale(Isolate* vm) except NULL nogil
cdef TimeZone* context_zone(Isolate* vm) except NULL nogil
# Neither of these loads ICU. The offset is a whole number of minutes, and less than a day.
cdef TimeZone* utc_zone(Isolate* vm) noexcept nogil
cdef TimeZone* offset_zone(Isolate* vm, int32_t offset) noexcept nogil
# The TimeZone of an IANA name in any case, or of an offset such as "+01", "-0130" or "+01:30"; or else undefined.
cdef Value find_time_zone(Isolate* vm, Text identifier) except NULL nogil
cdef int32_t zone_offset_at(Isolate* vm, TimeZone* zone, int64_t second) except NO_ZONE_OFFSET nogil
# The first instant after `second` at which the offset changes, and the last before it. False if there is none.
cdef bint next_zone_transition(Isolate* vm, TimeZone* zone, int64_t second, int64_t* found) except -1 nogil
cdef bint previous_zone_transition(Isolate* vm, TimeZone* zone, int64_t second, int64_t* found) except -1 nogil
# The context's zone, for base/calendar.pxd.
cdef int read_local_zone(Isolate* vm, LocalZone* local) except -1 nogil
# What the context's locale calls its zone at an instant: "Japan Standard Time".
cdef String* local_zone_name(Isolate* vm, int64_t second) except NULL nogil
# Writes what ICU calls the zone with that identifier into ZONE_NAME_SIZE bytes.
cdef char* write_icu_zone(Text name, char* out) noexcept nogil
