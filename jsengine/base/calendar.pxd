"""The proleptic Gregorian calendar and local time. A time is in milliseconds since 1970, or NaN."""

from libc.stdint cimport int32_t, int64_t

from jsengine.base.zones cimport LocalZone

cdef enum:
    MS_PER_SECOND = 1000
    MS_PER_MINUTE = 60000
    MS_PER_HOUR = 3600000
    MS_PER_DAY = 86400000

# In the order of the Date constructor's arguments. Months count from zero, and weekdays from Sunday.
cdef enum DateField:
    DATE_YEAR
    DATE_MONTH
    DATE_DAY
    DATE_HOUR
    DATE_MINUTE
    DATE_SECOND
    DATE_MILLISECOND
    DATE_WEEKDAY
    DATE_FIELD_COUNT

cdef double current_time() noexcept nogil
cdef double time_clip(double time) noexcept nogil
# MakeDate(MakeDay(...), MakeTime(...)) of the seven fields up to DATE_MILLISECOND, which may be any numbers.
cdef double time_from_fields(const double* fields) noexcept nogil
# Fills DATE_FIELD_COUNT fields.
cdef void fields_from_time(int64_t time, int32_t* fields) noexcept nogil
cdef int32_t field_from_time(int64_t time, DateField field) noexcept nogil

# The milliseconds to add to a UTC time to get the local time.
cdef int32_t local_offset(LocalZone zone, int64_t time) noexcept nogil
cdef double utc_from_local(LocalZone zone, double local) noexcept nogil
