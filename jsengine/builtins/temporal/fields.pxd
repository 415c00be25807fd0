"""Objects such as `{year: 2024, month: 3, day: 4}`, and the dates and times that they stand for."""

from libc.stdint cimport int64_t

from jsengine.builtins.temporal.units cimport WallTime
from jsengine.heap.core_cells_gen cimport Object, String
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Isolate

# In the order in which they are read, which is their names'.
cdef enum:
    DAY_FIELD
    ERA_FIELD
    ERA_YEAR_FIELD
    HOUR_FIELD
    MICROSECOND_FIELD
    MILLISECOND_FIELD
    MINUTE_FIELD
    MONTH_FIELD
    MONTH_CODE_FIELD
    NANOSECOND_FIELD
    OFFSET_FIELD
    SECOND_FIELD
    TIME_ZONE_FIELD
    YEAR_FIELD
    CALENDAR_FIELD_COUNT

# Sets of fields.
cdef enum:
    MONTH_FIELDS = 1 << MONTH_FIELD | 1 << MONTH_CODE_FIELD
    ERA_FIELDS = 1 << ERA_FIELD | 1 << ERA_YEAR_FIELD
    YEAR_MONTH_FIELDS = 1 << YEAR_FIELD | MONTH_FIELDS
    DATE_FIELDS = YEAR_MONTH_FIELDS | 1 << DAY_FIELD
    SUBSECOND_FIELDS = 1 << MILLISECOND_FIELD | 1 << MICROSECOND_FIELD | 1 << NANOSECOND_FIELD
    TIME_FIELDS = 1 << HOUR_FIELD | 1 << MINUTE_FIELD | 1 << SECOND_FIELD | SUBSECOND_FIELDS

# Absent numbers are zero. The offset is in nanoseconds.
cdef struct CalendarFields:
    int calendar
    int present
    int64_t[14] numbers
    String* era
    TimeZone* zone


cdef inline bint has_field(CalendarFields* fields, int field) noexcept nogil:
    return fields.present >> field & 1


# Those that an object may give for a kind.
cdef int fields_of_kind(int kind) noexcept nogil
cdef void start_fields(CalendarFields* fields, int calendar) noexcept nogil
# Those of the source's fields that are among `wanted`.
cdef void copy_fields(CalendarFields* fields, TemporalObject* source, int wanted) noexcept nogil
# Lets the object's properties replace those fields that they contradict, and gives the set of them.
cdef int read_fields(Isolate* vm, CalendarFields* fields, Object* source, int wanted, int required) except -1 nogil
# The date is not checked against the range of the kind.
cdef int wall_time_from_fields(
    Isolate* vm, CalendarFields* fields, int kind, bint rejects, WallTime* wall
) except -1 nogil
cdef TemporalObject* plain_from_fields(Isolate* vm, CalendarFields* fields, int kind, bint rejects) except NULL nogil
# The object of that kind with the fields that it shares with the source.
cdef TemporalObject* plain_from_shared_fields(Isolate* vm, TemporalObject* source, int kind) except NULL nogil
cdef int64_t time_from_clock_fields(Isolate* vm, CalendarFields* fields, bint rejects) except -1 nogil
