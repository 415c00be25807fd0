"""Units of time, and exact arithmetic on counts of nanoseconds, which need more than 64 bits."""

from libc.stdint cimport int64_t


cdef extern from *:
    # Never a field of a cell, which is not aligned for it.
    ctypedef long long Nanoseconds "__int128"
    # What a function that gives a time, or a day, returns when it has thrown.
    const Nanoseconds NO_TIME "((__int128)1 << 126)"
    const int64_t NO_DAY "INT64_MIN"
    const int64_t NS_PER_MICROSECOND "1000LL"
    const int64_t NS_PER_MILLISECOND "1000000LL"
    const int64_t NS_PER_SECOND "1000000000LL"
    const int64_t NS_PER_MINUTE "60000000000LL"
    const int64_t NS_PER_HOUR "3600000000000LL"
    const int64_t NS_PER_DAY "86400000000000LL"

cdef enum:
    # Exact times lie within this many days of 1970.
    LAST_EPOCH_DAY = 100000000
    SECONDS_PER_DAY = 86400

# From the largest to the smallest, as the fields of a Duration are.
ctypedef int TemporalUnit
cdef enum:
    YEAR_UNIT
    MONTH_UNIT
    WEEK_UNIT
    DAY_UNIT
    HOUR_UNIT
    MINUTE_UNIT
    SECOND_UNIT
    MILLISECOND_UNIT
    MICROSECOND_UNIT
    NANOSECOND_UNIT
    TEMPORAL_UNIT_COUNT
    AUTO_UNIT = 10
    ABSENT_UNIT = 11

# Each mode that has a direction is followed by its opposite.
cdef enum TemporalRoundingMode:
    TOWARDS_CEIL
    TOWARDS_FLOOR
    TOWARDS_HALF_CEIL
    TOWARDS_HALF_FLOOR
    TOWARDS_EXPAND
    TOWARDS_TRUNC
    TOWARDS_HALF_EXPAND
    TOWARDS_HALF_TRUNC
    TOWARDS_HALF_EVEN

cdef struct TemporalRounding:
    TemporalUnit largest
    TemporalUnit smallest
    int64_t increment
    TemporalRoundingMode mode

# Days since 1970, and nanoseconds since midnight.
cdef struct WallTime:
    int64_t days
    int64_t time


cdef inline int sign_of_time(Nanoseconds time) noexcept nogil:
    return (time > 0) - (time < 0)


cdef inline Nanoseconds absolute_time(Nanoseconds time) noexcept nogil:
    return time * sign_of_time(time)


cdef inline Nanoseconds join_wall_time(int64_t days, int64_t time) noexcept nogil:
    return <Nanoseconds>days * NS_PER_DAY + time


cdef inline bint is_valid_epoch_time(Nanoseconds time) noexcept nogil:
    return join_wall_time(-LAST_EPOCH_DAY, 0) <= time <= join_wall_time(LAST_EPOCH_DAY, 0)


cdef inline bint is_valid_wall_time(Nanoseconds time) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-isodatetimewithinlimits
    return join_wall_time(-LAST_EPOCH_DAY - 1, 0) < time < join_wall_time(LAST_EPOCH_DAY + 1, 0)


# For a day or a smaller unit.
cdef int64_t unit_length(TemporalUnit unit) noexcept nogil
# How many of a unit below a day make the next larger one.
cdef int units_in_next(TemporalUnit unit) noexcept nogil
# Towards zero.
cdef Nanoseconds divide_time(Nanoseconds time, int64_t divisor) noexcept nogil
cdef WallTime split_wall_time(Nanoseconds time) noexcept nogil
# The number must be whole, and below 2**94.
cdef Nanoseconds time_from_double(double number) noexcept nogil
# The double nearest to the exact quotient.
cdef double exact_quotient(Nanoseconds dividend, int64_t divisor) noexcept nogil
# Whether a magnitude that is `part` of `whole` past a multiple of its increment goes up to the next.
cdef bint rounds_away(
    TemporalRoundingMode mode, bint is_negative, Nanoseconds part, Nanoseconds whole, bint multiple_is_odd
) noexcept nogil
cdef Nanoseconds round_to_increment(
    Nanoseconds time, TemporalUnit unit, int64_t increment, TemporalRoundingMode mode
) noexcept nogil
cdef Nanoseconds round_as_if_positive(
    Nanoseconds time, TemporalUnit unit, int64_t increment, TemporalRoundingMode mode
) noexcept nogil
