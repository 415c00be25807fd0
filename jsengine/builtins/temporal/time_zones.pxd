"""Between exact times and wall-clock times. The zones themselves are Date's and Intl's (intl/environment.pxd)."""

from libc.stdint cimport int32_t, int64_t

from jsengine.base.text cimport Text
from jsengine.builtins.intl.environment cimport NO_ZONE_OFFSET
from jsengine.builtins.temporal.duration_records cimport InternalDuration
from jsengine.builtins.temporal.parsing cimport OffsetForm
from jsengine.builtins.temporal.units cimport NO_TIME, Nanoseconds, WallTime
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Isolate

cdef enum Disambiguation:
    CHOOSE_COMPATIBLE
    CHOOSE_EARLIER
    CHOOSE_LATER
    CHOOSE_NONE

# What to do with an offset that comes with a wall-clock time.
cdef enum OffsetUse:
    PREFER_OFFSET
    USE_OFFSET
    IGNORE_OFFSET
    REQUIRE_OFFSET

cdef TimeZone* zone_from_identifier(Isolate* vm, Text identifier, Value source) except NULL nogil
cdef TimeZone* to_time_zone(Isolate* vm, Value value) except NULL nogil
cdef Nanoseconds check_epoch_time(Isolate* vm, Nanoseconds time) except NO_TIME nogil
# In seconds.
cdef int32_t offset_at(Isolate* vm, TimeZone* zone, Nanoseconds time) except NO_ZONE_OFFSET nogil
cdef Nanoseconds epoch_time_for(
    Isolate* vm, TimeZone* zone, WallTime wall, Disambiguation choice
) except NO_TIME nogil
cdef Nanoseconds start_of_day(Isolate* vm, TimeZone* zone, int64_t day) except NO_TIME nogil
cdef Nanoseconds interpret_offset(
    Isolate* vm, TimeZone* zone, WallTime wall, OffsetForm form, int64_t offset, OffsetUse use, Disambiguation choice
) except NO_TIME nogil
cdef Nanoseconds add_to_zoned(
    Isolate* vm, TemporalObject* start, InternalDuration duration, bint rejects
) except NO_TIME nogil
