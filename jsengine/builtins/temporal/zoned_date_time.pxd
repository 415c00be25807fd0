"""Temporal.ZonedDateTime: an exact time, in a time zone and a calendar."""

from jsengine.builtins.temporal.units cimport NO_TIME, Nanoseconds, TemporalRounding
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_zoned_date_time(Isolate* vm) noexcept nogil
cdef Nanoseconds round_zoned(Isolate* vm, TemporalObject* source, TemporalRounding* rounding) except NO_TIME nogil
# At the start of the day, if `time` is undefined.
cdef TemporalObject* zoned_on_day(Isolate* vm, TemporalObject* date, TimeZone* zone, Value time) except NULL nogil
# `withTimeZone`, and Instant's `toZonedDateTimeISO`.
cdef Value in_time_zone(Isolate* vm, Arguments* args) except NULL nogil
