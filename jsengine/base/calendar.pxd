"""The proleptic Gregorian calendar and the local time zone. A time is in milliseconds since 1970, or NaN."""

from libc.stdint cimport int32_t, int64_t

cdef enum:
    MS_PER_SECOND = 1000
    MS_PER_MINUTE = 60000
    MS_PER_HOUR = 3600000
    MS_PER_DAY = 86400000
    ZONE_SPAN_COUNT = 1024  # about 34 years
    ZONE_NAME_SIZE = 64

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

# A stretch of about twelve days, in which the zone's offset is taken to change at most once. In seconds.
cdef struct ZoneSpan:
    int64_t last_second
    int64_t change
    int32_t offset_before
    int32_t offset_after

# All zeros is an empty cache.
cdef struct LocalTimeCache:
    bint zone_is_loaded
    ZoneSpan[ZONE_SPAN_COUNT] spans

cdef double current_time() noexcept nogil
cdef double time_clip(double time) noexcept nogil
# MakeDate(MakeDay(...), MakeTime(...)) of the seven fields up to DATE_MILLISECOND, which may be any numbers.
cdef double time_from_fields(const double* fields) noexcept nogil
# Fills DATE_FIELD_COUNT fields.
cdef void fields_from_time(int64_t time, int32_t* fields) noexcept nogil
cdef int32_t field_from_time(int64_t time, DateField field) noexcept nogil

# The milliseconds to add to a UTC time to get the local time.
cdef int32_t local_offset(LocalTimeCache* cache, int64_t time) noexcept nogil
cdef double utc_from_local(LocalTimeCache* cache, double local) noexcept nogil
# Writes the zone's name at a UTC time, with a terminator, into ZONE_NAME_SIZE bytes.
cdef void local_zone_name(int64_t time, char* out) noexcept nogil
