"""Durations: as objects, whose ten fields are numbers, and as the exact records that arithmetic uses."""

from libc.stdint cimport int64_t

from jsengine.builtins.temporal.calendars cimport DateDuration
from jsengine.builtins.temporal.units cimport NO_TIME, Nanoseconds, TemporalUnit, join_wall_time, sign_of_time
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport DurationObject
from jsengine.objects.isolate cimport Isolate

# All its parts have one sign.
cdef struct InternalDuration:
    DateDuration date
    Nanoseconds time


cdef inline double* duration_fields(DurationObject* duration) noexcept nogil:
    """By TemporalUnit."""
    return &duration.years


cdef inline int sign_of_date_duration(DateDuration date) noexcept nogil:
    cdef int64_t total = date.years + date.months + date.weeks + date.days
    return (total > 0) - (total < 0)


cdef inline int sign_of_duration(InternalDuration duration) noexcept nogil:
    return sign_of_date_duration(duration.date) or sign_of_time(duration.time)


cdef inline InternalDuration scale_duration(InternalDuration duration, int sign) noexcept nogil:
    cdef DateDuration date = duration.date
    date = DateDuration(date.years * sign, date.months * sign, date.weeks * sign, date.days * sign)
    return InternalDuration(date, duration.time * sign)


cdef inline InternalDuration internal_duration(DurationObject* duration) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-tointernaldurationrecord
    cdef DateDuration date = DateDuration(
        <int64_t>duration.years, <int64_t>duration.months, <int64_t>duration.weeks, <int64_t>duration.days
    )
    return InternalDuration(date, (<Nanoseconds>duration.time_high << 64) + duration.time_low)


cdef inline InternalDuration duration_of_time(Nanoseconds time) noexcept nogil:
    return InternalDuration(DateDuration(0, 0, 0, 0), time)


cdef inline Nanoseconds time_with_days(InternalDuration duration) noexcept nogil:
    """Its days, as 24 hours each, and its time."""
    return duration.time + join_wall_time(duration.date.days, 0)


cdef TemporalUnit largest_unit_of(DurationObject* duration) noexcept nogil
cdef Nanoseconds check_duration_time(Isolate* vm, Nanoseconds time) except NO_TIME nogil
# Of ten whole numbers. Throws unless they are a valid duration.
cdef DurationObject* new_duration(Isolate* vm, const double* fields) except NULL nogil
# Spreads the time over the units up to `largest`, or up to days.
cdef DurationObject* duration_from_internal(
    Isolate* vm, InternalDuration duration, TemporalUnit largest
) except NULL nogil
cdef int to_duration_field(Isolate* vm, Value value, double* field) except -1 nogil
# Replaces the fields that the object has.
cdef int read_duration_fields(Isolate* vm, Value item, double* fields) except -1 nogil
# It may give the item itself.
cdef DurationObject* to_temporal_duration(Isolate* vm, Value item) except NULL nogil
# The argument of `add`, or with a sign of -1 that of `subtract`.
cdef int read_addend(Isolate* vm, Value item, int sign, InternalDuration* duration) except -1 nogil
