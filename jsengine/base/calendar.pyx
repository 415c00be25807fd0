"""Calendar arithmetic, and the step between UTC and local time."""

from libc.math cimport NAN, fabs, isfinite, trunc
from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.gregorian cimport GregorianDate, day_from_gregorian, floor_divide, floor_modulo, gregorian_from_day
from jsengine.base.system cimport epoch_milliseconds
from jsengine.base.zones cimport LocalZone, offset_in_zone

cdef enum:
    EPOCH_WEEKDAY = 4

cdef const double LAST_TIME = 8.64e15
# Far beyond the last time, since a negative count of days can bring a date back; and far from overflowing.
cdef const double LAST_YEAR_OR_MONTH = 1e14


cdef double current_time() noexcept nogil:
    return <double>epoch_milliseconds()


cdef double time_clip(double time) noexcept nogil:
    # https://tc39.es/ecma262/#sec-timeclip
    return <double><int64_t>time if fabs(time) <= LAST_TIME else NAN


cdef double time_from_fields(const double* fields) noexcept nogil:
    # https://tc39.es/ecma262/#sec-makedate fixes the order of these roundings.
    if not (fabs(fields[<int>DATE_YEAR]) < LAST_YEAR_OR_MONTH and fabs(fields[<int>DATE_MONTH]) < LAST_YEAR_OR_MONTH):
        return NAN
    cdef double day = day_from_gregorian(<int64_t>fields[<int>DATE_YEAR], <int64_t>fields[<int>DATE_MONTH] + 1, 1)
    day += trunc(fields[<int>DATE_DAY]) - 1
    cdef double time = trunc(fields[<int>DATE_HOUR]) * <double>MS_PER_HOUR
    time += trunc(fields[<int>DATE_MINUTE]) * <double>MS_PER_MINUTE
    time += trunc(fields[<int>DATE_SECOND]) * <double>MS_PER_SECOND
    time += trunc(fields[<int>DATE_MILLISECOND])
    time += day * <double>MS_PER_DAY
    return time if isfinite(time) else NAN


cdef inline void date_from_day(int64_t day, int32_t* fields) noexcept nogil:
    cdef GregorianDate date = gregorian_from_day(day)
    fields[<int>DATE_YEAR] = date.year
    fields[<int>DATE_MONTH] = date.month - 1
    fields[<int>DATE_DAY] = date.day


cdef inline void clock_from_time(int64_t time, int32_t* fields) noexcept nogil:
    cdef uint32_t within_day = floor_modulo(time, MS_PER_DAY)
    fields[<int>DATE_HOUR] = within_day // MS_PER_HOUR
    fields[<int>DATE_MINUTE] = within_day // MS_PER_MINUTE % 60
    fields[<int>DATE_SECOND] = within_day // MS_PER_SECOND % 60
    fields[<int>DATE_MILLISECOND] = within_day % MS_PER_SECOND
    fields[<int>DATE_WEEKDAY] = floor_modulo(floor_divide(time, MS_PER_DAY) + EPOCH_WEEKDAY, 7)


cdef void fields_from_time(int64_t time, int32_t* fields) noexcept nogil:
    date_from_day(floor_divide(time, MS_PER_DAY), fields)
    clock_from_time(time, fields)


cdef int32_t field_from_time(int64_t time, DateField field) noexcept nogil:
    cdef int32_t[<int>DATE_FIELD_COUNT] fields
    if field <= DATE_DAY:
        date_from_day(floor_divide(time, MS_PER_DAY), fields)
    else:
        clock_from_time(time, fields)
    return fields[<int>field]


cdef int32_t local_offset(LocalZone zone, int64_t time) noexcept nogil:
    if zone.named == NULL:
        return zone.offset * MS_PER_SECOND
    return offset_in_zone(zone.named, floor_divide(time, MS_PER_SECOND)) * MS_PER_SECOND


cdef double utc_from_local(LocalZone zone, double local) noexcept nogil:
    # https://tc39.es/ecma262/#sec-utc-t: a repeated or a skipped hour takes the offset from before the change.
    if not fabs(local) <= LAST_TIME + <double>MS_PER_DAY:
        return NAN
    if zone.named == NULL:
        return local - zone.offset * MS_PER_SECOND
    cdef int64_t time = <int64_t>local
    cdef int32_t earlier = local_offset(zone, time - MS_PER_DAY)
    cdef int32_t later = local_offset(zone, time - earlier)
    if later != earlier and local_offset(zone, time - later) == later:
        return local - later
    return local - earlier
