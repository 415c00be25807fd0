"""https://tc39.es/proposal-temporal/#sec-temporal-plainmonthday-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport require_new
from jsengine.builtins.temporal.arguments cimport to_truncated_integer
from jsengine.builtins.temporal.calendars cimport REFERENCE_YEAR
from jsengine.builtins.temporal.conversions cimport calendar_from_name
from jsengine.builtins.temporal.objects cimport finish_construction, new_plain
from jsengine.builtins.temporal.prototypes cimport (
    TemporalClass, day_from_iso_numbers, define_conversion, define_temporal_class,
)
from jsengine.builtins.temporal.units cimport WallTime
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport KIND_PLAIN_DATE, KIND_PLAIN_MONTH_DAY
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.isolate cimport Arguments, Isolate, argument


cdef Value construct_plain_month_day(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plainmonthday
    require_new(vm, args)
    cdef int64_t month = to_truncated_integer(vm, argument(args, 0))
    cdef int64_t day = to_truncated_integer(vm, argument(args, 1))
    cdef int calendar = calendar_from_name(vm, argument(args, 2))
    cdef Value given_year = argument(args, 3)
    cdef int64_t year = REFERENCE_YEAR if given_year == UNDEFINED else to_truncated_integer(vm, given_year)
    cdef WallTime wall = WallTime(day_from_iso_numbers(vm, year, month, day), 0)
    return finish_construction(vm, args, new_plain(vm, KIND_PLAIN_MONTH_DAY, wall, calendar))


cdef void install_plain_month_day(Isolate* vm) noexcept nogil:
    cdef TemporalClass owner = define_temporal_class(vm, KIND_PLAIN_MONTH_DAY, construct_plain_month_day, 2, NULL)
    define_conversion(vm, &owner, "toPlainDate", KIND_PLAIN_DATE, 1)
