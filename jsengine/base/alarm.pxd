"""Cuts the poll countdown short when time passes, so that an interrupt is never far off however slow each turn is."""

from libc.stdint cimport int32_t

cdef enum AlarmState:
    ALARM_OFF
    ALARM_SET
    ALARM_RUNG

cdef struct Alarm:
    int32_t* countdown
    AlarmState state
    Alarm* next
    Alarm** link


# Zeroes the countdown within 10 ms. Call it after each reset of the countdown; it is cheap until the alarm has rung.
cdef void set_alarm(Alarm* alarm) noexcept nogil
# Makes that 1 ms, for the next few rings. It is cheap to call this again and again.
cdef void hurry_alarms() noexcept nogil
cdef void cancel_alarm(Alarm* alarm) noexcept nogil
