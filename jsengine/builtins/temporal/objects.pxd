"""Making Temporal's objects, each within the range of its kind. For the kinds, see tables/layouts/temporal.py."""

from libc.stdint cimport int64_t

from jsengine.builtins.temporal.units cimport (
    NS_PER_MILLISECOND, NS_PER_SECOND, Nanoseconds, SECONDS_PER_DAY, WallTime, join_wall_time,
)
from jsengine.heap.core_cells_gen cimport Cell, Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport (
    KIND_DURATION, KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport is_cell
from jsengine.objects.isolate cimport Arguments, Isolate


cdef inline bint is_temporal_object(Value value) noexcept nogil:
    return is_cell(value) and KIND_PLAIN_DATE <= (<Cell*>value).kind <= KIND_DURATION


cdef inline bint kind_has_calendar(int kind) noexcept nogil:
    return KIND_PLAIN_DATE <= kind <= KIND_ZONED_DATE_TIME


cdef inline bint kind_has_time(int kind) noexcept nogil:
    return kind == KIND_PLAIN_DATE_TIME or kind >= KIND_ZONED_DATE_TIME


cdef inline Nanoseconds epoch_time_of(TemporalObject* source) noexcept nogil:
    """What has no zone is taken to be in UTC."""
    return join_wall_time(source.days, source.time - source.offset * NS_PER_SECOND)


cdef inline int64_t epoch_milliseconds_of(TemporalObject* source) noexcept nogil:
    return (<int64_t>source.days * SECONDS_PER_DAY - source.offset) * 1000 + source.time // NS_PER_MILLISECOND


cdef inline WallTime wall_time_of(TemporalObject* source) noexcept nogil:
    return WallTime(source.days, source.time)


# "Temporal.PlainDate", say.
cdef const char* temporal_class_name(int kind) noexcept nogil
# With its kind's own prototype, and all fields zero.
cdef void* allocate_temporal(Isolate* vm, int kind) noexcept nogil
# Of a kind whose name starts with Plain. It keeps the parts that the kind has.
cdef TemporalObject* new_plain(Isolate* vm, int kind, WallTime wall, int calendar) except NULL nogil
cdef TemporalObject* new_instant(Isolate* vm, Nanoseconds time) except NULL nogil
cdef TemporalObject* new_zoned(Isolate* vm, Nanoseconds time, TimeZone* zone, int calendar) except NULL nogil
# Of the same kind, zone and calendar, and such that epoch_time_of gives that time.
cdef TemporalObject* with_epoch_time(Isolate* vm, TemporalObject* model, Nanoseconds time) except NULL nogil
# Gives a new object the prototype that `new` asks for.
cdef Value finish_construction(Isolate* vm, Arguments* args, void* created) except NULL nogil
