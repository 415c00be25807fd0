"""The specification's CreateTemporal operations."""

from libc.stdint cimport int32_t

from jsengine.builtins.temporal.calendar_years cimport ISO_CALENDAR
from jsengine.builtins.temporal.calendars cimport check_date_range
from jsengine.builtins.temporal.time_zones cimport check_epoch_time, offset_at
from jsengine.builtins.temporal.units cimport (
    NS_PER_SECOND, Nanoseconds, WallTime, is_valid_wall_time, join_wall_time, split_wall_time,
)
from jsengine.heap.core_cells_gen cimport Cell, Object, Shape, Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport (
    KIND_INSTANT, KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_TIME, KIND_PLAIN_YEAR_MONTH, KIND_ZONED_DATE_TIME,
    TemporalObject,
)
from jsengine.objects.intrinsics_gen cimport TEMPORAL_PLAIN_DATE_PROTOTYPE, TEMPORAL_PLAIN_DATE_SHAPE
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic
from jsengine.objects.object cimport new_object_with_shape, set_shape
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.calls cimport prototype_from_constructor

cdef enum:
    # The first and last days of the months that have a valid date.
    FIRST_YEAR_MONTH_DAY = -100000019
    LAST_YEAR_MONTH_DAY = 100000017

cdef const char** CLASS_NAMES = [
    "Temporal.PlainDate", "Temporal.PlainDateTime", "Temporal.PlainYearMonth", "Temporal.PlainMonthDay",
    "Temporal.ZonedDateTime", "Temporal.PlainTime", "Temporal.Instant", "Temporal.Duration",
]


cdef const char* temporal_class_name(int kind) noexcept nogil:
    return CLASS_NAMES[kind - KIND_PLAIN_DATE]


cdef void* allocate_temporal(Isolate* vm, int kind) noexcept nogil:
    return new_object_with_shape(vm, <Shape*>intrinsic(vm, TEMPORAL_PLAIN_DATE_SHAPE + kind - KIND_PLAIN_DATE))


cdef TemporalObject* new_from_parts(Isolate* vm, int kind, WallTime wall, int calendar) noexcept nogil:
    cdef TemporalObject* created = <TemporalObject*>allocate_temporal(vm, kind)
    created.days = <int32_t>wall.days
    created.time = wall.time
    created.calendar = calendar
    return created


cdef TemporalObject* new_plain(Isolate* vm, int kind, WallTime wall, int calendar) except NULL nogil:
    if kind == KIND_PLAIN_TIME:
        return new_from_parts(vm, kind, WallTime(0, wall.time), ISO_CALENDAR)
    if kind == KIND_PLAIN_DATE_TIME:
        if not is_valid_wall_time(join_wall_time(wall.days, wall.time)):
            throw_range_error(vm, "The date and time are outside the range of Temporal")
        return new_from_parts(vm, kind, wall, calendar)
    if kind != KIND_PLAIN_YEAR_MONTH or not FIRST_YEAR_MONTH_DAY <= wall.days <= LAST_YEAR_MONTH_DAY:
        check_date_range(vm, wall.days)
    return new_from_parts(vm, kind, WallTime(wall.days, 0), calendar)


cdef TemporalObject* new_instant(Isolate* vm, Nanoseconds time) except NULL nogil:
    return new_from_parts(vm, KIND_INSTANT, split_wall_time(check_epoch_time(vm, time)), ISO_CALENDAR)


cdef TemporalObject* new_zoned(Isolate* vm, Nanoseconds time, TimeZone* zone, int calendar) except NULL nogil:
    cdef int32_t offset = offset_at(vm, zone, check_epoch_time(vm, time))
    cdef WallTime wall = split_wall_time(time + offset * NS_PER_SECOND)
    cdef TemporalObject* created = new_from_parts(vm, KIND_ZONED_DATE_TIME, wall, calendar)
    created.zone = zone
    created.offset = offset
    return created


cdef TemporalObject* with_epoch_time(Isolate* vm, TemporalObject* model, Nanoseconds time) except NULL nogil:
    if model.kind == KIND_ZONED_DATE_TIME:
        return new_zoned(vm, time, model.zone, model.calendar)
    if model.kind == KIND_INSTANT:
        return new_instant(vm, time)
    return new_plain(vm, model.kind, split_wall_time(time), model.calendar)


cdef Value finish_construction(Isolate* vm, Arguments* args, void* created) except NULL nogil:
    cdef int kind = (<Cell*>created).kind
    cdef Object* prototype
    if args.new_target != <Value>args.callee:
        prototype = prototype_from_constructor(
            vm, args.new_target, TEMPORAL_PLAIN_DATE_PROTOTYPE + kind - KIND_PLAIN_DATE
        )
        set_shape(vm, <Object*>created, root_shape(vm, prototype, kind, 0))
    return <Value>created
