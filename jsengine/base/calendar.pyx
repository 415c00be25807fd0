"""Calendar arithmetic, and the step between UTC and local time."""

from libc.math cimport NAN, fabs, isfinite, trunc
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.base.gregorian cimport DAYS_PER_ERA, YEARS_PER_ERA, day_from_gregorian, floor_divide, gregorian_from_day
from jsengine.base.system cimport epoch_milliseconds
from jsengine.base.zones cimport LocalZone, offset_in_zone

cdef enum:
    EPOCH_WEEKDAY = 4
    # More than any time lies before it.
    ERAS_BEFORE_EPOCH = 700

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


cdef inline int32_t find_field(int64_t time, DateField field) noexcept nogil:
    # Divisions are cheaper where nothing is negative. An era is a whole number of weeks.
    cdef uint64_t later = time + <int64_t>ERAS_BEFORE_EPOCH * DAYS_PER_ERA * MS_PER_DAY
    cdef uint32_t day = later // <uint64_t>MS_PER_DAY
    cdef uint32_t within_day = later - <uint64_t>day * MS_PER_DAY
    if field == DATE_YEAR:
        return gregorian_from_day(day).year - <int>ERAS_BEFORE_EPOCH * YEARS_PER_ERA
    elif field == DATE_MONTH:
        return gregorian_from_day(day).month - 1
    elif field == DATE_DAY:
        return gregorian_from_day(day).day
    elif field == DATE_HOUR:
        return within_day // MS_PER_HOUR
    elif field == DATE_MINUTE:
        return within_day // MS_PER_MINUTE % 60
    elif field == DATE_SECOND:
        return within_day // MS_PER_SECOND % 60
    elif field == DATE_MILLISECOND:
        return within_day % MS_PER_SECOND
    return (day + EPOCH_WEEKDAY) % 7


cdef void fields_from_time(int64_t time, int32_t* fields) noexcept nogil:
    # With no loop, the C compiler shares the work among them.
    fields[<int>DATE_YEAR] = find_field(time, DATE_YEAR)
    fields[<int>DATE_MONTH] = find_field(time, DATE_MONTH)
    fields[<int>DATE_DAY] = find_field(time, DATE_DAY)
    fields[<int>DATE_HOUR] = find_field(time, DATE_HOUR)
    fields[<int>DATE_MINUTE] = find_field(time, DATE_MINUTE)
    fields[<int>DATE_SECOND] = find_field(time, DATE_SECOND)
    fields[<int>DATE_MILLISECOND] = find_field(time, DATE_MILLISECOND)
    fields[<int>DATE_WEEKDAY] = find_field(time, DATE_WEEKDAY)


cdef int32_t field_from_time(int64_t time, DateField field) noexcept nogil:
    return find_field(time, field)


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
