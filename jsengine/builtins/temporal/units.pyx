"""Dividing and rounding nanoseconds. Most counts fit 64 bits, and then cost one machine division.

Of the compiler's routines for 128 bits only unsigned division is used, as in base/digits.pyx.
"""

from libc.math cimport fabs, ldexp, trunc
from libc.stdint cimport int64_t, uint64_t

from jsengine.base.digits cimport DoubleDigit
from jsengine.base.platform cimport leading_zeros64, likely
from jsengine.heap.value cimport MAX_SAFE_INTEGER

cdef enum:
    # A quotient of this many bits, whose last says whether anything remained, rounds to a double as the exact one does.
    STICKY_QUOTIENT_BITS = 62


cdef int64_t unit_length(TemporalUnit unit) noexcept nogil:
    if unit == DAY_UNIT:
        return NS_PER_DAY
    if unit == HOUR_UNIT:
        return NS_PER_HOUR
    if unit == MINUTE_UNIT:
        return NS_PER_MINUTE
    if unit == SECOND_UNIT:
        return NS_PER_SECOND
    if unit == MILLISECOND_UNIT:
        return NS_PER_MILLISECOND
    return NS_PER_MICROSECOND if unit == MICROSECOND_UNIT else 1


cdef int units_in_next(TemporalUnit unit) noexcept nogil:
    return 24 if unit == HOUR_UNIT else 60 if unit <= SECOND_UNIT else 1000


cdef Nanoseconds divide_time(Nanoseconds time, int64_t divisor) noexcept nogil:
    if likely(time == <int64_t>time):
        return <int64_t>time // divisor
    return <Nanoseconds>(<DoubleDigit>absolute_time(time) // <uint64_t>divisor) * sign_of_time(time)


cdef WallTime split_wall_time(Nanoseconds time) noexcept nogil:
    cdef int64_t days = <int64_t>divide_time(time, NS_PER_DAY)
    cdef int64_t rest = <int64_t>(time - join_wall_time(days, 0))
    return WallTime(days - 1, rest + NS_PER_DAY) if rest < 0 else WallTime(days, rest)


cdef Nanoseconds time_from_double(double number) noexcept nogil:
    if likely(fabs(number) < 9e18):
        return <int64_t>number
    cdef double high = trunc(ldexp(number, -32))
    return (<Nanoseconds><int64_t>high << 32) + <int64_t>(number - ldexp(high, 32))


cdef inline int bit_length(DoubleDigit nonzero) noexcept nogil:
    cdef uint64_t high = <uint64_t>(nonzero >> 64)
    return 128 - leading_zeros64(high) if high else 64 - leading_zeros64(<uint64_t>nonzero)


cdef double exact_quotient(Nanoseconds dividend, int64_t divisor) noexcept nogil:
    cdef DoubleDigit magnitude = <DoubleDigit>absolute_time(dividend), scaled_divisor = <DoubleDigit>divisor
    if magnitude == 0 or (magnitude <= <uint64_t>MAX_SAFE_INTEGER and divisor <= MAX_SAFE_INTEGER):
        return <double><int64_t>dividend / <double>divisor
    cdef int shift = STICKY_QUOTIENT_BITS + bit_length(scaled_divisor) - bit_length(magnitude)
    if shift > 0:
        magnitude <<= shift
    else:
        scaled_divisor <<= -shift
    cdef DoubleDigit quotient = magnitude // scaled_divisor
    cdef int64_t sticky = <int64_t>quotient | (quotient * scaled_divisor != magnitude)
    return ldexp(<double>sticky, -shift) * sign_of_time(dividend)


cdef bint rounds_away(
    TemporalRoundingMode mode, bint is_negative, Nanoseconds part, Nanoseconds whole, bint multiple_is_odd
) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-applyunsignedroundingmode
    if part == 0 or part == whole:
        return part != 0
    if mode != TOWARDS_CEIL and mode != TOWARDS_FLOOR and mode != TOWARDS_EXPAND and mode != TOWARDS_TRUNC:
        if 2 * part != whole:
            return 2 * part > whole
    if mode == TOWARDS_CEIL or mode == TOWARDS_HALF_CEIL:
        return not is_negative
    if mode == TOWARDS_FLOOR or mode == TOWARDS_HALF_FLOOR:
        return is_negative
    if mode == TOWARDS_HALF_EVEN:
        return multiple_is_odd
    return mode == TOWARDS_EXPAND or mode == TOWARDS_HALF_EXPAND


cdef Nanoseconds round_to_increment(
    Nanoseconds time, TemporalUnit unit, int64_t increment, TemporalRoundingMode mode
) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-roundnumbertoincrement
    if unit == NANOSECOND_UNIT and increment == 1:
        return time
    cdef Nanoseconds magnitude = absolute_time(time), step = <Nanoseconds>unit_length(unit) * increment
    cdef Nanoseconds multiple = divide_time(divide_time(magnitude, unit_length(unit)), increment)
    multiple += rounds_away(mode, time < 0, magnitude - multiple * step, step, <int>multiple & 1)
    return multiple * step * sign_of_time(time)


cdef Nanoseconds round_as_if_positive(
    Nanoseconds time, TemporalUnit unit, int64_t increment, TemporalRoundingMode mode
) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-roundnumbertoincrementasifpositive
    # The step divides a day, so an even number of days is an even number of steps.
    cdef Nanoseconds bias = join_wall_time(LAST_EPOCH_DAY + 2, 0) * (time < 0)
    return round_to_increment(time + bias, unit, increment, mode) - bias
