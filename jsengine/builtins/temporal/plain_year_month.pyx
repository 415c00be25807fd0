"""https://tc39.es/proposal-temporal/#sec-temporal-plainyearmonth-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport require_new
from jsengine.builtins.temporal.arguments cimport read_rejects_overflow, to_truncated_integer
from jsengine.builtins.temporal.calendar_years cimport CalendarDate, describe_date
from jsengine.builtins.temporal.calendars cimport calendar_date_add
from jsengine.builtins.temporal.conversions cimport calendar_from_name
from jsengine.builtins.temporal.duration_records cimport InternalDuration, read_addend, time_with_days
from jsengine.builtins.temporal.objects cimport finish_construction, new_plain
from jsengine.builtins.temporal.prototypes cimport (
    TemporalClass, day_from_iso_numbers, define_conversion, define_temporal_class, direction_of, this_temporal,
)
from jsengine.builtins.temporal.units cimport WallTime
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport KIND_PLAIN_DATE, KIND_PLAIN_YEAR_MONTH, TemporalObject
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.errors cimport throw_range_error


cdef Value construct_plain_year_month(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plainyearmonth
    require_new(vm, args)
    cdef int64_t year = to_truncated_integer(vm, argument(args, 0))
    cdef int64_t month = to_truncated_integer(vm, argument(args, 1))
    cdef int calendar = calendar_from_name(vm, argument(args, 2))
    cdef int64_t day = 1 if argument(args, 3) == UNDEFINED else to_truncated_integer(vm, argument(args, 3))
    cdef WallTime wall = WallTime(day_from_iso_numbers(vm, year, month, day), 0)
    return finish_construction(vm, args, new_plain(vm, KIND_PLAIN_YEAR_MONTH, wall, calendar))


cdef TemporalObject* first_day_of(Isolate* vm, TemporalObject* month) except NULL nogil:
    cdef CalendarDate date
    describe_date(month.calendar, month.days, &date)
    return new_plain(vm, KIND_PLAIN_DATE, WallTime(month.days - date.day + 1, 0), month.calendar)


cdef Value add_to_year_month(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-adddurationtoyearmonth
    cdef TemporalObject* month = this_temporal(vm, args)
    cdef InternalDuration duration
    read_addend(vm, argument(args, 0), direction_of(args), &duration)
    cdef bint rejects = read_rejects_overflow(vm, argument(args, 1))
    if duration.date.weeks or time_with_days(duration) != 0:
        throw_range_error(vm, "Only years and months can be added to a Temporal.PlainYearMonth")
    cdef int64_t day = calendar_date_add(vm, month.calendar, first_day_of(vm, month).days, duration.date, rejects)
    return <Value>new_plain(vm, KIND_PLAIN_YEAR_MONTH, WallTime(day, 0), month.calendar)


cdef void install_plain_year_month(Isolate* vm) noexcept nogil:
    cdef TemporalClass owner = define_temporal_class(
        vm, KIND_PLAIN_YEAR_MONTH, construct_plain_year_month, 2, add_to_year_month
    )
    define_conversion(vm, &owner, "toPlainDate", KIND_PLAIN_DATE, 1)
