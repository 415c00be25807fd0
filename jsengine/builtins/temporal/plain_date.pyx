"""https://tc39.es/proposal-temporal/#sec-temporal-plaindate-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport require_new
from jsengine.builtins.temporal.arguments cimport read_rejects_overflow, to_truncated_integer
from jsengine.builtins.temporal.calendars cimport calendar_date_add
from jsengine.builtins.temporal.conversions cimport calendar_from_name
from jsengine.builtins.temporal.duration_records cimport InternalDuration, read_addend
from jsengine.builtins.temporal.objects cimport finish_construction, new_plain
from jsengine.builtins.temporal.plain_date_time cimport at_plain_time
from jsengine.builtins.temporal.prototypes cimport (
    TemporalClass, day_from_iso_numbers, define_conversion, define_temporal_class, define_temporal_method, direction_of,
    this_temporal,
)
from jsengine.builtins.temporal.time_zones cimport to_time_zone
from jsengine.builtins.temporal.units cimport NS_PER_DAY, WallTime, divide_time
from jsengine.builtins.temporal.zoned_date_time cimport zoned_on_day
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport (
    KIND_PLAIN_DATE, KIND_PLAIN_MONTH_DAY, KIND_PLAIN_YEAR_MONTH, TemporalObject,
)
from jsengine.heap.value cimport UNDEFINED, is_object
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_plainTime, NAME_timeZone
from jsengine.runtime.operations.properties cimport get_property


cdef Value construct_plain_date(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindate
    require_new(vm, args)
    cdef int64_t year = to_truncated_integer(vm, argument(args, 0))
    cdef int64_t month = to_truncated_integer(vm, argument(args, 1))
    cdef int64_t day = to_truncated_integer(vm, argument(args, 2))
    cdef int calendar = calendar_from_name(vm, argument(args, 3))
    cdef WallTime wall = WallTime(day_from_iso_numbers(vm, year, month, day), 0)
    return finish_construction(vm, args, new_plain(vm, KIND_PLAIN_DATE, wall, calendar))


cdef Value add_to_date(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-adddurationtodate
    cdef TemporalObject* date = this_temporal(vm, args)
    cdef InternalDuration duration
    read_addend(vm, argument(args, 0), direction_of(args), &duration)
    cdef bint rejects = read_rejects_overflow(vm, argument(args, 1))
    duration.date.days += <int64_t>divide_time(duration.time, NS_PER_DAY)
    cdef int64_t day = calendar_date_add(vm, date.calendar, date.days, duration.date, rejects)
    return <Value>new_plain(vm, KIND_PLAIN_DATE, WallTime(day, 0), date.calendar)


cdef Value date_to_zoned(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindate.prototype.tozoneddatetime
    cdef TemporalObject* date = this_temporal(vm, args)
    cdef Value item = argument(args, 0)
    cdef Value named_zone = get_property(vm, <Object*>item, NAME_timeZone) if is_object(item) else UNDEFINED
    cdef TimeZone* zone = to_time_zone(vm, item if named_zone == UNDEFINED else named_zone)
    cdef Value time = UNDEFINED if named_zone == UNDEFINED else get_property(vm, <Object*>item, NAME_plainTime)
    return <Value>zoned_on_day(vm, date, zone, time)


cdef void install_plain_date(Isolate* vm) noexcept nogil:
    cdef TemporalClass owner = define_temporal_class(vm, KIND_PLAIN_DATE, construct_plain_date, 3, add_to_date)
    define_conversion(vm, &owner, "toPlainYearMonth", KIND_PLAIN_YEAR_MONTH, 0)
    define_conversion(vm, &owner, "toPlainMonthDay", KIND_PLAIN_MONTH_DAY, 0)
    define_temporal_method(vm, &owner, "toPlainDateTime", at_plain_time, 0)
    define_temporal_method(vm, &owner, "toZonedDateTime", date_to_zoned, 1)
